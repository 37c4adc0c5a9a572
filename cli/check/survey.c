#include "check/survey.h"

#include <string.h>

#include "base/integer.h"
#include "base/text.h"
#include "check/worker.h"
#include "options.h"
#include "process.h"
#include "report.h"

enum { MAX_WORKERS = 16, WAIT_SECONDS = 60 };

// For a context and the largest case.
#define BYTES_PER_WORKER ((int64_t)2 << 30)

// A worker keeps to one entry until that is done, since an entry's cases share their kernels.
typedef struct worker {
  cli_child child;
  check_entry *entry; // NULL if there is no more to do
  int index;          // the case that it is running
} worker;

typedef struct crew {
  check_survey *survey;
  int waiting; // entries; the last go first, because they take longest
  int64_t done, total, failures;
} crew;

static check_job job_for(const check_survey *survey, const check_entry *entry, int index) {
  check_job job = {.setting = survey->setting,
                   .routine = (int)(entry->routine - check_routines),
                   .type = entry->type,
                   .index = index};
  for (int family = 0; family < HN_FAMILY_COUNT; family++)
    if (survey->pins[family])
      hn_append(job.pins[family], sizeof job.pins[family], "%s", survey->pins[family]);
  return job;
}

static hone_status send_next_case(crew *c, worker *w) {
  w->index++;
  while (!w->entry || w->index >= w->entry->cases) {
    if (c->waiting == 0) {
      w->entry = NULL;
      cli_child_stop(&w->child);
      return HONE_SUCCESS;
    }
    w->entry = &c->survey->entries[--c->waiting];
    w->index = 0;
  }
  static const char *const arguments[] = {"hone", "check", CHECK_WORKER_FLAG, NULL};
  if (!w->child.id)
    HN_TRY(cli_child_start(&w->child, arguments, false));
  const check_job job = job_for(c->survey, w->entry, w->index);
  cli_send(w->child.channel, &job, sizeof job); // a worker that is gone shows in the answer
  return HONE_SUCCESS;
}

static void describe_crash(const crew *c, worker *w, char failure[CHECK_FAILURE_BYTES]) {
  const check_setting *setting = &c->survey->setting;
  const check_routine *routine = w->entry->routine;
  check_trial trial;
  check_draw(&trial, setting, routine, w->entry->type, w->index,
             check_variant(setting, routine, w->index));
  check_fail(&trial, "the process ended (%s)", cli_child_stop(&w->child));
  memcpy(failure, trial.failure, CHECK_FAILURE_BYTES);
}

static void take_answer(crew *c, worker *w) {
  char failure[CHECK_FAILURE_BYTES];
  if (!cli_receive(w->child.channel, failure, sizeof failure))
    describe_crash(c, w, failure);
  if (failure[0] && w->entry->failures++ == 0) {
    w->entry->first_failure = w->index;
    memcpy(w->entry->failure, failure, sizeof failure);
  }
  // After a fault a GPU's context may fail every later call, so the next case gets a new one.
  if (strstr(failure, "OpenCL failed"))
    cli_child_stop(&w->child);
  c->failures += failure[0] != '\0';
  cli_progress("%lld of %lld cases, %lld wrong", (long long)++c->done, (long long)c->total,
               (long long)c->failures);
}

static hone_status run_workers(crew *c, worker *workers, int count) {
  const cli_child *children[MAX_WORKERS];
  for (int i = 0; i < count; i++) {
    children[i] = &workers[i].child;
    HN_TRY(send_next_case(c, &workers[i]));
  }
  while (c->done < c->total) {
    bool ready[MAX_WORKERS];
    cli_await_children(children, count, WAIT_SECONDS, ready);
    for (int i = 0; i < count; i++)
      if (ready[i] && workers[i].entry) {
        take_answer(c, &workers[i]);
        HN_TRY(send_next_case(c, &workers[i]));
      }
  }
  return HONE_SUCCESS;
}

hone_status check_run_survey(hone_handle handle, check_survey *survey) {
  crew c = {.survey = survey, .waiting = survey->entry_count};
  for (int i = 0; i < survey->entry_count; i++) {
    const check_job job = job_for(survey, &survey->entries[i], 0);
    if (survey->entries[i].cases > 0)
      HN_TRY(check_pin(handle, &job));
    c.total += survey->entries[i].cases;
  }
  if (survey->selector)
    cli_set_variable("HONE_DEVICE", survey->selector);

  const int64_t room = cli_device_of(handle)->global_bytes / BYTES_PER_WORKER;
  const int count = (int)hn_clamp(hn_min(cli_cores(), room), 1, MAX_WORKERS);
  worker workers[MAX_WORKERS] = {0};
  const hone_status status = run_workers(&c, workers, count);
  for (int i = 0; i < count; i++)
    cli_child_stop(&workers[i].child);
  cli_progress_clear();
  return status;
}
