#include "check/worker.h"

#include <string.h>

#include "api/handle.h"
#include "commands.h"
#include "device.h"
#include "process.h"
#include "report.h"

hn_precision check_pinned_precision(hn_family family, hn_precision precision) {
  return family == HN_FEW ? hn_family_precision(family, hn_precision_by(HONE_Q4_0, precision.b))
                          : precision;
}

// fp8 by fp8 is among the cases of half precision, but has pins of its own. Parameters that cannot
// run in fp8 leave it to the database.
static void pin_fp8(hone_handle handle, const char *parameters) {
  for (hone_type type = HONE_F8_E4M3; type <= HONE_F8_E5M2; type++)
    if (hn_pin_precision(handle, HN_GEMM, hn_precision_of(type), parameters) != HONE_SUCCESS)
      hn_pin_precision(handle, HN_GEMM, hn_precision_of(type), NULL);
}

hone_status check_pin(hone_handle handle, const check_job *job, bool pinned) {
  for (hn_family family = 0; family < HN_FAMILY_COUNT; family++)
    if (job->pins[family][0])
      HN_TRY(hn_pin_precision(handle, family, check_pinned_precision(family, job->precision),
                              pinned ? job->pins[family] : NULL));
  if (job->pins[HN_GEMM][0] && hn_same_precision(job->precision, hn_precision_of(HONE_F16)))
    pin_fp8(handle, pinned ? job->pins[HN_GEMM] : NULL);
  return HONE_SUCCESS;
}

void check_draw_job(check_trial *trial, check_job *job) {
  job->setting.focus = job->sweep.precision.a ? &job->sweep : NULL;
  check_draw(trial, &job->setting, &check_routines[job->routine], job->precision, job->index,
             job->variant);
}

static check_answer run_job(hone_handle *handle, check_job *job) {
  check_answer answer = {0};
  check_trial trial;
  check_draw_job(&trial, job);
  if ((*handle || cli_open_handle(NULL, handle) == HONE_SUCCESS) &&
      check_pin(*handle, job, true) == HONE_SUCCESS) {
    atomic_uint *taken = &(*handle)->pins.taken[job->sweep.family];
    *taken = 0;
    check_run(&trial, *handle);
    // The library passes over such a preset, as over a solver that declines.
    const bool is_passed_over = job->sweep.precision.a && cli_exceeds_limits(trial.status);
    if (is_passed_over)
      trial.failure[0] = '\0';
    answer.solver_ran = *taken > 0 && !is_passed_over;
    check_pin(*handle, job, false);
  } else {
    check_fail(&trial, "%s", hone_error_message());
  }
  check_release(&trial);
  memcpy(answer.failure, trial.failure, sizeof answer.failure);
  return answer;
}

static int serve(const cli_arguments *arguments) {
  (void)arguments;
  const int channel = cli_join_parent();
  if (channel < 0)
    return cli_bad_usage("only \"hone check\" starts this command");
  hone_handle handle = NULL;
  check_job job;
  check_answer answer;
  do {
    if (!cli_receive(channel, &job, sizeof job))
      break;
    answer = run_job(&handle, &job);
  } while (cli_send(channel, &answer, sizeof answer));
  hone_destroy(handle);
  return CLI_DONE;
}

const cli_command cli_check_worker = {
    .name = "hone internal check-worker",
    .description = "Runs cases for \"hone check\" on the default device, until that hangs up.",
    .options = cli_help_alone,
    .run = serve};
