#include "tune/queue.h"

bool queue_has_room(const queue *waiting) {
  return waiting->count < 2 * waiting->jobs + 2;
}

static bool stays_ahead(const task *other, const task *work) {
  return other->kind == work->kind ? other->worth >= work->worth : other->kind < work->kind;
}

void queue_add(queue *waiting, task *work) {
  task **link = &waiting->tasks;
  while (*link && stays_ahead(*link, work))
    link = &(*link)->next;
  work->next = *link;
  *link = work;
  waiting->count++;
}

void queue_remove(queue *waiting, const task *work) {
  task **link = &waiting->tasks;
  while (*link != work)
    link = &(*link)->next;
  *link = work->next;
  waiting->count--;
}

// What another worker is compiling will soon be in the cache.
static bool compiles_the_same(const task *work, const task *other) {
  return task_action(work) != WORKER_TIME && task_action(work) == task_action(other) &&
         hn_same_precision(work->tuned.precision, other->tuned.precision) &&
         task_config(work)->space && hn_same_kernel(task_config(work), task_config(other));
}

static bool must_wait(const queue *waiting, const task *work) {
  for (const task *other = waiting->tasks; other; other = other->next)
    if ((work->kind == TASK_VERIFY && waiting->finals_first && other->kind == TASK_FINAL) ||
        (other->running && compiles_the_same(work, other)))
      return true;
  return false;
}

static bool others_disturb(const queue *waiting, bool timing) {
  for (const task *other = waiting->tasks; waiting->alternating && other; other = other->next)
    if (other->running && (task_action(other) == WORKER_TIME) != timing)
      return true;
  return false;
}

// Where they take turns, a final would otherwise wait for every verification.
static bool yields_to_timer(const queue *waiting) {
  const task *first = waiting->tasks;
  return waiting->alternating && first && first->kind == TASK_FINAL &&
         task_action(first) == WORKER_TIME;
}

task *queue_next(const queue *waiting, bool timing) {
  if (others_disturb(waiting, timing) || (!timing && yields_to_timer(waiting)))
    return NULL;
  for (task *work = waiting->tasks; work; work = work->next)
    if (!work->running && (task_action(work) == WORKER_TIME) == timing && !must_wait(waiting, work))
      return work;
  return NULL;
}
