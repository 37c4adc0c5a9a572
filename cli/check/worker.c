#include "check/worker.h"

#include <stdio.h>

#include "options.h"
#include "process.h"
#include "report.h"

hone_status check_pin(hone_handle handle, const check_job *job) {
  for (int family = 0; family < HN_FAMILY_COUNT; family++)
    if (job->pins[family][0])
      HN_TRY(hone_pin(handle, hn_family_name((hn_family)family), job->type, job->pins[family]));
  return HONE_SUCCESS;
}

static void answer(hone_handle *handle, const check_job *job, char failure[CHECK_FAILURE_BYTES]) {
  const check_routine *routine = &check_routines[job->routine];
  check_trial trial;
  check_draw(&trial, &job->setting, routine, job->type, job->index,
             check_variant(&job->setting, routine, job->index));
  if ((*handle || cli_open_handle(NULL, handle) == HONE_SUCCESS) &&
      check_pin(*handle, job) == HONE_SUCCESS)
    check_run(&trial, *handle);
  else
    check_fail(&trial, "%s", hone_error_message());
  check_release(&trial);
  snprintf(failure, CHECK_FAILURE_BYTES, "%s", trial.failure);
}

int check_serve(void) {
  const int channel = cli_join_parent();
  if (channel < 0)
    return cli_bad_usage("check", "there is no option \"%s\"", CHECK_WORKER_FLAG);
  hone_handle handle = NULL;
  check_job job;
  char failure[CHECK_FAILURE_BYTES] = "";
  do {
    if (!cli_receive(channel, &job, sizeof job))
      break;
    answer(&handle, &job, failure);
  } while (cli_send(channel, failure, sizeof failure));
  hone_destroy(handle);
  return CLI_DONE;
}
