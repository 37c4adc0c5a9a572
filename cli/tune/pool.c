#include "tune/pool.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "base/log.h"
#include "base/text.h"

enum { TIMER = 0, START_SECONDS = 120, MOST_DEFAULT_JOBS = 32, MOST_KILLS = 3 };

static const char *const cache_variables[POOL_VARIABLES] = {
    "XDG_CACHE_HOME", "CUDA_CACHE_PATH", "CUDA_CACHE_MAXSIZE", "CUDA_CACHE_DISABLE"};

int pool_default_jobs(const hn_device *device) {
  // Each worker's context takes up to half a gigabyte of the device, and the timer needs a core.
  const int64_t affordable = device->global_bytes >> 30;
  const int cores = hn_cores() - (device->kind != HN_CPU);
  return (int)hn_clamp(hn_min(cores, hn_max(affordable, 2)), 1, MOST_DEFAULT_JOBS);
}

hone_status pool_open(pool *workers, const hn_device *device, const char *selector, int jobs) {
  *workers = (pool){.jobs = jobs, .waiting = {.jobs = jobs, .alternating = device->kind == HN_CPU}};
  HN_TRY(cli_folder_make(&workers->folder));
  // Thousands of kernels that lost must not fill the user's caches, nor push others out of them.
  char driver_cache[HN_PATH_BYTES] = "";
  hn_append(driver_cache, sizeof driver_cache, "%s/nvidia", workers->folder.path);
  hn_make_folder(driver_cache);
  const char *const values[POOL_VARIABLES] = {workers->folder.path, driver_cache, "4000000000",
                                              NULL};
  for (int i = 0; i < POOL_VARIABLES; i++) {
    const char *former = hn_variable(cache_variables[i]);
    workers->former_values[i] = former ? strdup(former) : NULL;
    cli_set_variable(cache_variables[i], values[i]);
  }
  cli_set_variable("HONE_RECORD", NULL);
  if (selector)
    cli_set_variable("HONE_DEVICE", selector);
  return HONE_SUCCESS;
}

static void free_tasks(task *list) {
  while (list) {
    task *next = list->next;
    free(list);
    list = next;
  }
}

void pool_close(pool *workers) {
  for (int i = 0; i <= workers->jobs; i++)
    cli_child_kill(&workers->seats[i].child);
  for (int i = 0; i <= workers->jobs; i++)
    cli_child_stop(&workers->seats[i].child);
  free_tasks(workers->waiting.tasks);
  free_tasks(workers->done);
  cli_folder_remove(&workers->folder);
  for (int i = 0; i < POOL_VARIABLES; i++) {
    cli_set_variable(cache_variables[i], workers->former_values[i]);
    free(workers->former_values[i]);
  }
}

static hone_status start(pool_seat *seat) {
  static const char *const arguments[] = {"hone", "internal", "tune-worker", NULL};
  seat->deadline = hn_now() + START_SECONDS;
  return cli_child_start(&seat->child, arguments, !hn_log_enabled(HN_LOG_INFO));
}

static hone_status dispatch(pool *workers) {
  for (int i = 0; i <= workers->jobs; i++) {
    pool_seat *seat = &workers->seats[i];
    if (!seat->child.id && !seat->retired)
      HN_TRY(start(seat));
    if (!seat->ready || seat->work)
      continue;
    task *work = queue_next(&workers->waiting, i == TIMER);
    if (!work)
      continue;
    if (work->step == 0)
      work->edition = workers->edition;
    const worker_request request = task_request(work);
    if (!cli_send(seat->child.channel, &request, sizeof request))
      continue; // it died while idle, and is about to be replaced
    work->running = true;
    seat->work = work;
    seat->since = hn_now();
    seat->deadline = seat->since + task_patience(work);
  }
  return HONE_SUCCESS;
}

static void finish_request(pool *workers, pool_seat *seat, const worker_reply *reply) {
  task *work = seat->work;
  const worker_action action = task_action(work);
  const double seconds = hn_now() - seat->since;
  workers->statistics.requests[action]++;
  workers->statistics.seconds[action] += seconds;
  if (action == WORKER_TIME)
    workers->statistics.load_seconds += reply->load_seconds;
  seat->work = NULL;
  work->running = false;
  if (!task_advance(work, reply, seconds))
    return;
  queue_remove(&workers->waiting, work);
  work->next = workers->done;
  workers->done = work;
}

static hone_status retire(pool *workers, pool_seat *seat, const char *reason) {
  seat->retired = true;
  bool any_compiles = false;
  for (int i = TIMER + 1; i <= workers->jobs; i++)
    any_compiles |= !workers->seats[i].retired;
  if (any_compiles && !workers->seats[TIMER].retired)
    return HONE_SUCCESS;
  return hn_fail(HONE_OPENCL_ERROR, NULL, "a worker cannot open the device: %s", reason);
}

// Deals with a worker that has spoken or died, or else is past its deadline.
static hone_status attend(pool *workers, pool_seat *seat, bool spoke) {
  worker_reply reply;
  if (!spoke) {
    reply = (worker_reply){.outcome = HN_HANG, .message = "no answer before the deadline"};
  } else if (!cli_receive(seat->child.channel, &reply, sizeof reply)) {
    reply = (worker_reply){.outcome = HN_CRASH};
    hn_append(reply.message, sizeof reply.message, "%s", cli_child_stop(&seat->child));
    // That says nothing of the candidate, unless it recurs, as when the candidate exhausts memory.
    if (seat->child.was_killed && seat->work && ++seat->work->kills < MOST_KILLS) {
      seat->work->running = false;
      seat->work = NULL;
    }
  }

  // After any other outcome its context, or the operands in it, may be spoilt.
  const bool was_ready = seat->ready;
  seat->ready =
      reply.outcome == HN_TIMED || reply.outcome == HN_REFUSED || reply.outcome == HN_COMPILE_ERROR;
  if (!seat->ready)
    cli_child_stop(&seat->child);
  if (seat->work)
    finish_request(workers, seat, &reply);
  const bool killed_at_start = !was_ready && reply.outcome == HN_CRASH && seat->child.was_killed &&
                               ++seat->kills < MOST_KILLS;
  return was_ready || seat->ready || killed_at_start ? HONE_SUCCESS
                                                     : retire(workers, seat, reply.message);
}

hone_status pool_run(pool *workers, double seconds, task **done) {
  *done = NULL;
  HN_TRY(dispatch(workers));
  const cli_child *children[CLI_MAX_CHILDREN];
  bool spoke[CLI_MAX_CHILDREN];
  for (int i = 0; i <= workers->jobs; i++)
    children[i] = &workers->seats[i].child;
  cli_await_children(children, workers->jobs + 1, workers->done ? 0 : seconds, spoke);

  const double now = hn_now();
  for (int i = 0; i <= workers->jobs; i++) {
    pool_seat *seat = &workers->seats[i];
    const bool awaited = seat->child.id && (seat->work || !seat->ready);
    if (spoke[i] || (awaited && now > seat->deadline))
      HN_TRY(attend(workers, seat, spoke[i]));
  }
  // The workers go on while the caller thinks.
  HN_TRY(dispatch(workers));
  if (workers->done) {
    *done = workers->done;
    workers->done = (*done)->next;
  }
  return HONE_SUCCESS;
}
