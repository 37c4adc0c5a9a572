#include "check/survey.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "base/integer.h"
#include "base/log.h"
#include "base/text.h"
#include "check/solvers.h"
#include "device.h"
#include "process.h"
#include "report.h"

enum { MOST_HANGS = 3, CASE_ON_SVM = 2 };

// For a context and the largest case.
#define BYTES_PER_WORKER ((int64_t)2 << 30)

typedef struct worker {
  cli_child child;
  check_share *share; // without an entry if there is no more to do
  double since;       // when it got its case
} worker;

typedef struct crew {
  check_survey *survey;
  const hn_device *device;
  int64_t done, total, failures;
  int hangs; // since the last answer
} crew;

static check_job job_for(const crew *c, const check_entry *entry, int index) {
  check_job job = {.setting = c->survey->setting, .precision = entry->precision, .index = index};
  if (entry->solver) {
    check_solver_job(c->device, entry->solver, &job);
    return job;
  }
  job.routine = (int)(entry->routine - check_routines);
  if (!c->survey->is_memory_named && c->device->profile.has_svm && index == CASE_ON_SVM &&
      hn_same_precision(entry->precision, hn_precision_of(HONE_F32)))
    job.setting.memory = HONE_SVM;
  job.variant = check_variant(&job.setting, entry->routine, index);
  for (int family = 0; family < HN_FAMILY_COUNT; family++)
    if (c->survey->pins[family])
      hn_append(job.pins[family], sizeof job.pins[family], "%s", c->survey->pins[family]);
  return job;
}

// Of one rank the last go first, because they take longest.
static check_entry *next_entry(const crew *c) {
  const check_survey *survey = c->survey;
  check_entry *next = NULL;
  int lowest = INT_MAX;
  for (int i = survey->entry_count - 1; i >= 0; i--) {
    check_entry *entry = &survey->entries[i];
    if (entry->handed_out == entry->cases)
      continue;
    const int rank = survey->rank ? survey->rank(entry, c->device) : 0;
    if (rank < lowest) {
      next = entry;
      lowest = rank;
    }
  }
  return next;
}

static check_share take_share(const crew *c) {
  check_entry *entry = next_entry(c);
  if (!entry)
    return (check_share){0};
  const int first = entry->handed_out;
  entry->handed_out =
      entry->solver ? (int)hn_min(first + CHECK_SWEEP_CYCLE, entry->cases) : entry->cases;
  return (check_share){.entry = entry, .index = first, .end = entry->handed_out};
}

static hone_status send_next_case(crew *c, worker *w) {
  if (w->share->index == w->share->end)
    *w->share = take_share(c);
  if (!w->share->entry) {
    cli_child_stop(&w->child);
    return HONE_SUCCESS;
  }
  static const char *const arguments[] = {"hone", "internal", "check-worker", NULL};
  if (!w->child.id)
    HN_TRY(
        cli_child_start(&w->child, arguments, c->survey->is_quiet && !hn_log_enabled(HN_LOG_INFO)));
  const check_job job = job_for(c, w->share->entry, w->share->index);
  w->since = hn_now();
  cli_send(w->child.channel, &job, sizeof job); // a worker that is gone shows in the answer
  return HONE_SUCCESS;
}

static check_answer describe_end(const crew *c, worker *w, bool hung) {
  check_job job = job_for(c, w->share->entry, w->share->index);
  check_trial trial;
  check_draw_job(&trial, &job);
  const char *end = cli_child_stop(&w->child);
  if (hung)
    check_fail(&trial, "no answer within %g s", c->survey->timeout);
  else
    check_fail(&trial, "the process ended (%s)", end);
  check_answer answer = {.solver_ran = true};
  memcpy(answer.failure, trial.failure, sizeof answer.failure);
  return answer;
}

static void note_failure(crew *c, const worker *w, const check_answer *answer) {
  check_entry *entry = w->share->entry;
  c->failures++;
  if (entry->failures++ > 0 && entry->first_failure < w->share->index)
    return;
  entry->first_failure = w->share->index;
  memcpy(entry->failure, answer->failure, sizeof entry->failure);
  if (entry->solver) {
    const check_job job = job_for(c, entry, w->share->index);
    memcpy(entry->parameters, job.pins[entry->solver->family], sizeof entry->parameters);
  }
}

static void take_answer(crew *c, worker *w, bool hung) {
  check_answer answer;
  if (hung || !cli_receive(w->child.channel, &answer, sizeof answer))
    answer = describe_end(c, w, hung);
  c->hangs = hung ? c->hangs + 1 : 0;
  w->share->entry->solver_runs += answer.solver_ran;
  if (answer.failure[0])
    note_failure(c, w, &answer);
  // After a fault a GPU's context may fail every later call, so the next case gets a new one.
  if (strstr(answer.failure, "OpenCL failed"))
    cli_child_stop(&w->child);
  w->share->entry->done++;
  w->share->index++;
  c->done++;
}

static void show_progress(const crew *c) {
  if (c->done == 0)
    cli_progress("compiling the first kernels");
  else
    cli_progress("%lld of %lld cases, %lld wrong", (long long)c->done, (long long)c->total,
                 (long long)c->failures);
}

static double time_left(const check_survey *survey) {
  return cli_interrupted() ? 0 : survey->deadline > 0 ? survey->deadline - hn_now() : INFINITY;
}

static hone_status run_workers(crew *c, worker *workers, int count) {
  const cli_child *children[CHECK_MAX_WORKERS];
  for (int i = 0; i < count; i++) {
    children[i] = &workers[i].child;
    HN_TRY(send_next_case(c, &workers[i]));
  }
  while (c->done < c->total && time_left(c->survey) > 0) {
    show_progress(c);
    bool ready[CHECK_MAX_WORKERS];
    cli_await_children(children, count, fmin(fmin(1, c->survey->timeout), time_left(c->survey)),
                       ready);
    for (int i = 0; i < count; i++) {
      worker *w = &workers[i];
      if (!w->share->entry || (!ready[i] && hn_now() < w->since + c->survey->timeout))
        continue;
      take_answer(c, w, !ready[i]);
      if (c->hangs == MOST_HANGS + count)
        return hn_fail(HONE_OPENCL_ERROR, NULL,
                       "the driver has hung %d times in a row, so the check stops; first in %s",
                       c->hangs, w->share->entry->failure);
      HN_TRY(send_next_case(c, w));
    }
  }
  return HONE_SUCCESS;
}

hone_status check_run_survey(hone_handle handle, check_survey *survey) {
  crew c = {.survey = survey, .device = cli_device_of(handle)};
  for (int i = 0; i < survey->entry_count; i++) {
    const check_job job = job_for(&c, &survey->entries[i], 0);
    if (survey->entries[i].cases > 0)
      HN_TRY(check_pin(handle, &job, true));
    c.total += survey->entries[i].cases;
    c.done += survey->entries[i].done;
    c.failures += survey->entries[i].failures;
  }
  if (survey->selector)
    cli_set_variable("HONE_DEVICE", survey->selector);

  // Cases shrink with the device's memory, so two always fit.
  const int64_t room = hn_max(c.device->global_bytes / BYTES_PER_WORKER, 2);
  const int count = (int)hn_clamp(hn_min(hn_cores(), room), 1, CHECK_MAX_WORKERS);
  worker workers[CHECK_MAX_WORKERS] = {0};
  for (int i = 0; i < count; i++)
    workers[i].share = &survey->shares[i];
  const hone_status status = run_workers(&c, workers, count);
  for (int i = 0; i < count; i++) {
    cli_child_kill(&workers[i].child);
    survey->shares[i].seconds = workers[i].child.id ? hn_now() - workers[i].since : 0;
  }
  for (int i = 0; i < count; i++)
    cli_child_stop(&workers[i].child);
  cli_progress_clear();
  return status;
}
