#include "tune/session.h"

#include <math.h>
#include <stdlib.h>

#include "device.h"
#include "devices/profile.h"
#include "plan/solver.h"
#include "report.h"
#include "tune/profile.h"
#include "tune/schedule.h"
#include "tune/summary.h"

// Saving rewrites the whole file, and is kept to about the first share of the time; to the second,
// where that would leave results unsaved for long.
static const double saving_share = 0.03, largest_saving_share = 0.2;
// Opening the results reads the file twice. A save does that too, and prints it twice.
static const double save_over_opening = 2;
static const double longest_unsaved = 3;
static const double longest_wait = 0.1;
// Compiling the profile's kernels takes a CPU's driver several seconds, which a short run lacks.
static const double least_budget_for_profile = 30, profile_share = 0.5, longest_profile = 60;

typedef struct session {
  hn_device device; // with the profile that the workers plan by
  arena shared;
  schedule times;
  progress clock;
  pool workers;
  double next_save;
  double save_seconds; // kept back for the last one
  bool new_winner;     // since the last save
} session;

static double time_left(const session *run) {
  return progress_left(&run->clock) - run->save_seconds;
}

static void plan_next_save(session *run, double seconds) {
  run->save_seconds = seconds;
  run->next_save = hn_now() + fmax(fmin(seconds / saving_share, longest_unsaved - seconds),
                                   seconds / largest_saving_share);
}

static hone_status take(session *run, task *done) {
  progress_note(&run->clock, done);
  const hone_status status = schedule_take(&run->times, done);
  run->new_winner |= done->kind == TASK_VERIFY || done->kind == TASK_FINAL;
  free(done);
  return status;
}

static hone_status save_if_due(session *run) {
  const double start = hn_now();
  if (start < run->next_save || time_left(run) < run->save_seconds ||
      !tune_results_have_changed(run->shared.results))
    return HONE_SUCCESS;
  HN_TRY(tune_results_save(run->shared.results));
  plan_next_save(run, hn_now() - start);
  run->workers.edition += run->new_winner;
  run->new_winner = false;
  return HONE_SUCCESS;
}

static void show_progress(session *run) {
  int visited = 0;
  int faster = 0;
  for (int i = 0; i < run->shared.count; i++) {
    const contest *match = &run->shared.contests[i];
    visited += match->book.count > 0;
    faster += match->speedup > 1 || contest_gain(match) > 1;
  }
  char state[128];
  snprintf(state, sizeof state, "%d of %d cases visited, %d faster%s", visited, run->shared.count,
           faster, run->times.closing ? "; checking the winners" : "");
  progress_show(&run->clock, state);
}

static hone_status work_until_done(session *run) {
  HN_TRY(cli_use_stored_profile(&run->device));
  while (time_left(run) > 0 && !cli_interrupted()) {
    bool more = false;
    HN_TRY(schedule_work(&run->times, time_left(run), &more));
    if (!more && pool_is_idle(&run->workers))
      break;
    task *done = NULL;
    HN_TRY(pool_run(&run->workers, more ? 0 : fmin(longest_wait, fmax(time_left(run), 0)), &done));
    if (done)
      HN_TRY(take(run, done));
    HN_TRY(save_if_due(run));
    if (progress_is_due(&run->clock))
      show_progress(run);
  }
  return HONE_SUCCESS;
}

// The workers start after this, so they plan by the profile that later programs will have.
static void measure_profile_once(const session_settings *settings) {
  const double budget = settings->clock.budget;
  if (budget < least_budget_for_profile || profile_is_saved(settings->device))
    return;
  if (profile_measure(settings->device, fmin(budget * profile_share, longest_profile)) !=
          HONE_SUCCESS &&
      !cli_interrupted())
    cli_warn("the profile was not measured: %s", hone_error_message());
}

// Close the session whatever the status.
static hone_status open_session(session *run, const session_settings *settings,
                                const hn_case *cases, int count) {
  *run = (session){.device = *settings->device,
                   .shared = {.device = &run->device,
                              .for_workload = cases[0].exact,
                              .half_as_single = settings->half_as_single,
                              .barred = settings->barred},
                   .clock = settings->clock};
  run->times = (schedule){
      .shared = &run->shared, .waiting = &run->workers.waiting, .budget = run->clock.budget};
  const double start = hn_now();
  HN_TRY(tune_results_open(settings->device, hn_all_spaces(), &run->shared.results));
  plan_next_save(run, (hn_now() - start) * save_over_opening);
  contest *contests = run->shared.contests = calloc((size_t)count, sizeof *contests);
  if (!contests)
    return hn_fail_memory();
  run->shared.count = count;
  for (int i = 0; i < count; i++) {
    contest_init(&contests[i], &run->shared, &cases[i]);
    contests[i].earlier_trials = tune_results_row_count(run->shared.results, &cases[i]);
  }
  return pool_open(&run->workers, settings->device, settings->selector, settings->jobs);
}

static void close_session(session *run) {
  for (int i = 0; i < run->shared.count; i++)
    contest_destroy(&run->shared.contests[i]);
  free(run->shared.contests);
  tune_results_close(run->shared.results);
}

// What was found is saved even after a failure.
static hone_status work_and_save(session *run) {
  const hone_status status = work_until_done(run);
  const hone_status saved = tune_results_save(run->shared.results);
  pool_close(&run->workers);
  cli_progress_clear();
  return saved == HONE_SUCCESS ? status : saved;
}

static int run_session(session *run, const session_settings *settings) {
  fprintf(stderr, "Tuning %d %s on %s, for %g s at most.\n", run->shared.count,
          run->shared.count == 1 ? "case" : "cases", settings->device->name, run->clock.budget);
  measure_profile_once(settings);
  const int code = cli_exit_code(work_and_save(run));
  if (code != CLI_DONE)
    return code;
  if (settings->prints_json) {
    progress_print_json(&run->clock, settings->device, "hone-tune", summary_pack(&run->shared));
  } else {
    summary_print(&run->shared);
    progress_print_statistics(&run->clock, &run->workers, stdout);
  }
  if (cli_interrupted())
    return cli_end_with(CLI_INTERRUPTED, "interrupted; the same command goes on from here");
  for (int i = 0; i < run->shared.count; i++)
    if (run->shared.contests[i].book.count > 0)
      return CLI_DONE;
  return cli_fail("no case could be timed within the budget: give a longer one");
}

static hone_status print_profile(const session_settings *settings, const char *path) {
  hn_device device = *settings->device;
  HN_TRY(cli_use_stored_profile(&device));
  if (settings->prints_json) {
    cli_json_print("hone-tune-profile",
                   json_pack("{so so so}", "device", cli_json_device(&device), "path",
                             cli_json_text(path), "profile", cli_json_profile(&device.profile)));
  } else {
    cli_print_profile(&device.profile, 0, 11);
    printf("\nThe profile is in %s.\n", path);
  }
  return HONE_SUCCESS;
}

hone_status session_profile_quietly(const session_settings *settings) {
  pool workers; // for its variables and its temporary cache
  HN_TRY(pool_open(&workers, settings->device, settings->selector, 0));
  const hone_status status = profile_measure(settings->device, progress_left(&settings->clock));
  pool_close(&workers);
  return status;
}

int session_profile(const session_settings *settings) {
  tune_results *results = NULL;
  if (tune_results_open(settings->device, hn_all_spaces(), &results) != HONE_SUCCESS)
    return cli_fail("%s", hone_error_message());
  const hone_status status = session_profile_quietly(settings);
  const int code =
      status == HONE_SUCCESS ? cli_exit_code(print_profile(settings, tune_results_path(results)))
      : cli_interrupted()    ? cli_end_with(CLI_INTERRUPTED, "interrupted")
                             : cli_fail("the profile was not measured: %s", hone_error_message());
  tune_results_close(results);
  return code;
}

int session_tune(const session_settings *settings, const hn_case *cases, int count) {
  session run;
  const int code = open_session(&run, settings, cases, count) == HONE_SUCCESS
                       ? run_session(&run, settings)
                       : cli_fail("%s", hone_error_message());
  close_session(&run);
  return code;
}

hone_status session_tune_quietly(const session_settings *settings, const hn_case *cases, int count,
                                 json_t **report) {
  session run;
  *report = NULL;
  hone_status status = open_session(&run, settings, cases, count);
  if (status == HONE_SUCCESS) {
    status = work_and_save(&run);
    *report = progress_pack(&run.clock, summary_pack(&run.shared));
  }
  close_session(&run);
  return status;
}
