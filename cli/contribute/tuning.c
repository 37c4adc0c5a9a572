// Measures the profile and tunes, as "hone tune" does, into the user's own results.
#include <math.h>
#include <stdlib.h>

#include "contribute/contribution.h"
#include "contribute/run.h"
#include "device.h"
#include "pin.h"
#include "plan/solver.h"
#include "tune/cases.h"
#include "tune/session.h"
#include "tuning/stored_profile.h"

static const double longest_profile = 60;

static session_settings settings_for(const contribute_run *run, double deadline) {
  const double now = hn_now();
  return (session_settings){.device = &run->subject.device,
                            .jobs = pool_default_jobs(&run->subject.device),
                            .clock = {.start = now, .budget = deadline - now, .under_bar = true}};
}

hone_status contribute_profiled_device(const contribute_run *run, hn_device *device) {
  *device = *cli_device_of(run->handle);
  return cli_use_stored_profile(device);
}

hone_status contribute_profile(contribute_run *run, double deadline, bool *is_whole) {
  HN_TRY(hn_device_require_tunable(&run->subject.device));
  const session_settings settings = settings_for(run, fmin(deadline, hn_now() + longest_profile));
  const hone_status status = session_profile_quietly(&settings);
  *is_whole = status == HONE_SUCCESS;
  return cli_interrupted() || progress_left(&settings.clock) <= 0 ? HONE_SUCCESS : status;
}

static void list_failed_solvers(const contribute_run *run, const hn_space **barred) {
  json_t *failed = contribution_failed_solvers(run->body);
  for (hn_spaces solver = hn_all_spaces(); *solver; solver++)
    if (json_object_get(failed, cli_name_solver(*solver).text))
      *barred++ = *solver;
  *barred = NULL;
  json_decref(failed);
}

hone_status contribute_tune(contribute_run *run, double deadline, bool *is_whole) {
  HN_TRY(hn_device_require_tunable(&run->subject.device));
  hn_case *cases = calloc(CLI_MAX_CLASS_CASES, sizeof *cases);
  if (!cases)
    return hn_fail_memory();
  const int count = cases_of_classes(&(cli_selection){0}, &run->subject.device, cases);
  const hn_space *barred[HN_MAX_SOLVERS + 1];
  list_failed_solvers(run, barred);
  session_settings settings = settings_for(run, deadline);
  settings.barred = barred;
  settings.half_as_single = true; // for the matrix units
  settings.clock.failed = json_array();
  json_t *report = NULL;
  const hone_status status = session_tune_quietly(&settings, cases, count, &report);
  free(cases);
  json_object_del(report, "path");
  json_object_set_new(report, "failed_candidates", settings.clock.failed);
  // A search has no end but its budget.
  *is_whole = !cli_interrupted() && (json_array_size(json_object_get(report, "results")) > 0 ||
                                     progress_left(&settings.clock) > 0);
  json_object_set_new(run->body, "tuner", report ? report : json_null());
  return status;
}
