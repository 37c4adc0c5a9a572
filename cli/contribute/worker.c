#include "contribute/worker.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "api/explain.h"
#include "api/handle.h"
#include "base/log.h"
#include "bench/contest.h"
#include "bench/formats.h"
#include "commands.h"
#include "contribute/contribution.h"
#include "device.h"
#include "plan/short_timing.h"
#include "plan/solver.h"
#include "report.h"
#include "tuning/shape_text.h"

typedef struct server {
  cli_contest contest;
  cli_results results;
  bool has_looked_for_peers;
  const hn_verdict *last_told;
} server;

static json_t *warnings; // of the present job

static void keep_warning(const char *message) {
  json_array_append_new(warnings, cli_json_text(message));
}

static json_t *pack_verdict(const hn_verdict *verdict) {
  const hn_space *space = verdict->config.space;
  const hn_finding *finding = &verdict->finding;
  const bool is_solver = hn_space_find(hn_all_spaces(), space->family, space->name) == space;
  // A short timing holds for all of a solver's parameters, and so has none.
  const bool has_parameters = !hn_config_equal(&verdict->config, &(hn_config){.space = space});
  char parameters[HN_CONFIG_TEXT_BYTES];
  hn_config_format(&verdict->config, parameters);
  const verdict_outcome outcome = verdict->attempts_left > 0 ? VERDICT_UNFINISHED
                                  : finding->failure[0]      ? VERDICT_FAILED
                                                             : VERDICT_PASSED;
  const char *message = finding->failure[0] ? finding->failure : finding->remark;
  return json_pack(
      "{ss ss ss ss so* ss*}", "solver", is_solver ? cli_name_solver(space).text : space->name,
      "precision", hn_precision_prefix(verdict->precision).text, "test",
      is_solver && !has_parameters ? CONTRIBUTION_SHORT_TIMING : CONTRIBUTION_SELF_TEST, "outcome",
      verdict_outcome_names[outcome], "message", *message ? cli_json_text(message) : NULL,
      "parameters", has_parameters ? parameters : NULL);
}

static json_t *pack_new_verdicts(server *self) {
  json_t *list = json_array();
  hone_handle handle = self->contest.bench.handle;
  const hn_verdict *latest = handle ? atomic_load(&handle->planner->verdicts) : NULL;
  for (const hn_verdict *each = latest; each && each != self->last_told; each = each->next)
    json_array_insert_new(list, 0, pack_verdict(each));
  self->last_told = latest;
  return list;
}

static hone_status explain(hone_handle handle, const hn_shape *shape, json_t *answer) {
  const hn_spec spec = hn_shape_spec(shape);
  hone_choice choice;
  HN_TRY(hn_explain_choice(handle, &spec, &choice));
  json_t *passed_over = json_array();
  for (char *line = strtok(choice.passed_over, "\n"); line; line = strtok(NULL, "\n"))
    json_array_append_new(passed_over, cli_json_text(line));
  json_object_set_new(
      answer, "choice",
      json_pack("{ss so}", "parameters", choice.parameters, "passed_over", passed_over));
  return HONE_SUCCESS;
}

// A pin of the solver alone leaves its self-test in force.
static hone_status run_self_test(hone_handle handle, const contribute_job *job, json_t *answer) {
  const hn_shape *shape = &job->shape;
  HN_TRY(hn_pin_precision(handle, HN_GEMM, shape->precision, hn_all_spaces()[job->solver]->name));
  const hone_status status = explain(handle, shape, answer);
  hn_pin_precision(handle, HN_GEMM, shape->precision, NULL);
  return status;
}

// The library would skip it where the database has a measurement.
static void run_short_timing(hone_handle handle, const contribute_job *job) {
  hn_plan plan;
  hn_start_plan(handle, &plan);
  hn_require_short_timing(&plan, hn_all_spaces()[job->solver], job->shape.precision);
  hn_plan_destroy(&plan);
}

static void time_problem(server *self, const contribute_job *job, json_t *answer) {
  if (job->with_peers && !self->has_looked_for_peers)
    cli_contest_add_installed_peers(&self->contest, NULL);
  self->has_looked_for_peers |= job->with_peers;
  const hn_spec spec = hn_shape_spec(&job->shape);
  cli_row row = cli_row_for(&spec);
  cli_contest_run(&self->contest, &row);
  cli_results one_row = self->results;
  one_row.rows = &row;
  one_row.row_count = 1;
  json_object_set_new(answer, "timings", cli_pack_results(&one_row));
  cli_row_destroy(&row);
}

static hone_status run_job(server *self, const contribute_job *job, json_t *answer) {
  if (!self->contest.bench.handle)
    HN_TRY(cli_contest_open(&self->contest, NULL, &self->results));
  hone_handle handle = self->contest.bench.handle;
  switch (job->kind) {
  case JOB_SELF_TEST:
    return run_self_test(handle, job, answer);
  case JOB_SHORT_TIMING:
    run_short_timing(handle, job);
    return HONE_SUCCESS;
  case JOB_EXPLAIN:
    return explain(handle, &job->shape, answer);
  default:
    time_problem(self, job, answer);
    return HONE_SUCCESS;
  }
}

static bool answer_job(server *self, const contribute_job *job, int channel) {
  warnings = json_array();
  json_t *answer = json_pack("{so}", "warnings", warnings);
  if (run_job(self, job, answer) != HONE_SUCCESS)
    json_object_set_new(answer, "error", cli_json_text(hone_error_message()));
  json_object_set_new(answer, "verdicts", pack_new_verdicts(self));
  char *text = json_dumps(answer, 0);
  const size_t size = strlen(text);
  const bool sent = cli_send(channel, &size, sizeof size) && cli_send(channel, text, size);
  free(text);
  json_decref(answer);
  return sent;
}

static int serve(const cli_arguments *arguments) {
  (void)arguments;
  const int channel = cli_join_parent();
  if (channel < 0)
    return cli_bad_usage("only \"hone contribute\" starts this command");
  server self = {0};
  cli_listen(keep_warning);
  for (contribute_job job; cli_receive(channel, &job, sizeof job);)
    if (!answer_job(&self, &job, channel))
      break;
  cli_listen(NULL);
  cli_contest_close(&self.contest);
  cli_results_destroy(&self.results);
  return CLI_DONE;
}

const cli_command cli_contribute_worker = {
    .name = "hone internal contribute-worker",
    .description = "Runs self-tests and timings for \"hone contribute\" on the default device, "
                   "until that hangs up.",
    .options = cli_help_alone,
    .run = serve};

static json_t *receive_answer(int channel) {
  size_t size = 0;
  char *text = cli_receive(channel, &size, sizeof size) ? malloc(size) : NULL;
  json_t *answer =
      text && cli_receive(channel, text, size) ? json_loadb(text, size, 0, NULL) : NULL;
  free(text);
  const json_t *said = json_object_get(answer, "warnings");
  for (size_t i = 0; i < json_array_size(said); i++)
    cli_warn("%s", json_string_value(json_array_get(said, i)));
  return answer;
}

job_ending contribute_ask(cli_child *worker, const contribute_job *job, const char *title,
                          double timeout, double deadline, json_t **answer) {
  static const char *const arguments[] = {"hone", "internal", "contribute-worker", NULL};
  *answer = NULL;
  if (!worker->id &&
      cli_child_start(worker, arguments, !hn_log_enabled(HN_LOG_INFO)) != HONE_SUCCESS)
    return JOB_CUT_SHORT;
  cli_send(worker->channel, job, sizeof *job); // a worker that is gone shows in the answer
  const double end = fmin(hn_now() + timeout, deadline);
  bool spoke = false;
  while (!spoke && !cli_interrupted() && hn_now() < end) {
    cli_progress("%s", title);
    cli_await_children((const cli_child *[]){worker}, 1, fmin(end - hn_now(), 0.25), &spoke);
  }
  if (spoke && (*answer = receive_answer(worker->channel)))
    return JOB_ANSWERED;
  const char *how = cli_child_stop(worker);
  if (spoke) {
    hn_set_error(NULL, "the process ended (%s)", how);
    return worker->was_killed ? JOB_CUT_SHORT : JOB_CRASHED;
  }
  if (cli_interrupted() || end == deadline) {
    hn_set_error(NULL, "%s", cli_interrupted() ? "interrupted" : "the time ran out");
    return JOB_CUT_SHORT;
  }
  hn_set_error(NULL, "no answer within %.0f s", timeout);
  return JOB_HUNG;
}
