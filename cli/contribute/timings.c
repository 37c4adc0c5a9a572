// Times Hone beside its peers on the problems of "hone bench", shrunk where the device is slow.
#include <math.h>

#include "base/text.h"
#include "bench/defaults.h"
#include "bench/formats.h"
#include "contribute/run.h"
#include "contribute/worker.h"
#include "plan/cost_model.h"
#include "report.h"
#include "timing.h"
#include "tune/shrink.h"
#include "workbench.h"

// At the profile's peak rates. A problem takes some dozens of calls, and a desktop's watchdog
// resets a GPU that is busy for seconds.
static const double longest_call = 0.04, calls_per_problem = 100;

enum { MOST_SHARES = 4 }; // of the time, that one problem may take

typedef struct timer {
  contribute_run *run;
  cli_child worker;
  double deadline, timeout;
  bool is_cut; // by the deadline or an interrupt
  cli_results results;
} timer;

static double least_seconds(const hn_profile *profile, const hn_shape *shape) {
  return fmax(cli_flops(shape) / (2 * hn_rate_in(profile->rate, shape->precision.sum)),
              cli_bytes(shape) / profile->bandwidth);
}

static hn_shape fitted(const hn_device *device, hn_shape shape, double seconds) {
  hn_case problem = {.precision = shape.precision, .problem_count = 1, .problems = {shape}};
  shrink_to_fit(&problem, device);
  while (least_seconds(&device->profile, problem.problems) > seconds && shrink_case(&problem)) {
  }
  return problem.problems[0];
}

// The matrix units' types come first, in case the time runs out.
static hone_status list_problems(const hn_device *device, workload *problems) {
  static const hone_type narrow[] = {HONE_F16, HONE_BF16, HONE_I8};
  workload usual = {.of_shapes = true};
  hone_status status = cli_default_problems(device, false, &usual);
  for (int i = 0; i < usual.count; i++) {
    hn_shape shape = workload_shape(&usual, i);
    const bool is_half_gemm = shape.family == HN_GEMM && shape.precision.a == HONE_F16;
    for (int type = 0; is_half_gemm && type < HN_COUNT(narrow) && status == HONE_SUCCESS; type++) {
      shape.precision = hn_precision_of(narrow[type]);
      status = workload_add_shape(problems, &shape);
    }
  }
  for (int i = 0; i < usual.count && status == HONE_SUCCESS; i++) {
    const hn_shape shape = workload_shape(&usual, i);
    status = workload_add_shape(problems, &shape);
  }
  workload_free(&usual);
  return status;
}

static hone_status ask(timer *t, const contribute_job *job, job_ending *ending) {
  char problem[HN_SHAPE_TEXT_BYTES];
  hn_shape_format(&job->shape, problem);
  json_t *answer = NULL;
  *ending = contribute_ask(&t->worker, job, problem, t->timeout, t->deadline, &answer);
  t->is_cut = *ending == JOB_CUT_SHORT;
  if (*ending == JOB_CRASHED || *ending == JOB_HUNG)
    cli_warn("%s, %s: %s", problem, job->with_peers ? "with the peers" : "Hone alone",
             hone_error_message());
  contribute_keep_verdicts(t->run, answer);
  json_t *timings = json_object_get(answer, "timings");
  const hone_status status =
      timings  ? cli_unpack_results(&t->results, timings)
      : answer ? hn_fail(HONE_OPENCL_ERROR, NULL, "%s", cli_json_text_at(answer, "error"))
               : HONE_SUCCESS;
  json_decref(answer);
  return status;
}

static hone_status time_alone(timer *t, const hn_shape *shape) {
  job_ending ending = JOB_CUT_SHORT;
  HN_TRY(ask(t, &(contribute_job){.kind = JOB_TIME, .shape = *shape}, &ending));
  if (ending == JOB_ANSWERED || ending == JOB_CUT_SHORT)
    return HONE_SUCCESS;
  cli_row *row = NULL;
  const hn_spec spec = hn_shape_spec(shape);
  HN_TRY(cli_results_row(&t->results, &spec, &row));
  row->timings[0].outcome = CLI_ERROR;
  return HONE_SUCCESS;
}

// A peer that hangs, or compiles for too long, is likely to do so for the whole family.
static hone_status time_beside_peers(timer *t) {
  bool has_hung[HN_FAMILY_COUNT] = {false};
  for (int i = 0; i < t->results.row_count && !t->is_cut; i++) {
    const cli_row *row = &t->results.rows[i];
    contribute_job job = {.kind = JOB_TIME, .with_peers = true};
    HN_TRY(hn_spec_shape(&row->spec, &job.shape));
    if (row->timings[0].outcome != CLI_RIGHT || has_hung[job.shape.family])
      continue;
    job_ending ending = JOB_CUT_SHORT;
    HN_TRY(ask(t, &job, &ending));
    has_hung[job.shape.family] = ending == JOB_HUNG;
    if (ending == JOB_ANSWERED && t->results.entrant_count == 1)
      break; // none is installed
  }
  return HONE_SUCCESS;
}

// Hone runs alone first, so that a slow or broken peer costs none of its figures.
static hone_status time_problems(timer *t, workload *problems) {
  hn_device device;
  HN_TRY(contribute_profiled_device(t->run, &device));
  HN_TRY(cli_results_start(&t->results, &device));
  HN_TRY(list_problems(&device, problems));
  const double share = (t->deadline - hn_now()) / fmax(problems->count, 1);
  t->timeout = fmax(t->run->timeout / 2, MOST_SHARES * share);
  for (int i = 0; i < problems->count && !t->is_cut; i++) {
    const hn_shape shape =
        fitted(&device, workload_shape(problems, i), fmin(longest_call, share / calls_per_problem));
    HN_TRY(time_alone(t, &shape));
  }
  return time_beside_peers(t);
}

hone_status contribute_time(contribute_run *run, double deadline, bool *is_whole) {
  timer t = {.run = run, .deadline = deadline};
  workload problems = {.of_shapes = true};
  const hone_status status = time_problems(&t, &problems);
  *is_whole = !t.is_cut;
  cli_child_stop(&t.worker);
  // Whole, so that "hone bench --from" takes it.
  if (t.results.row_count > 0)
    json_object_set_new(run->body, "timings",
                        cli_json_with_format(CLI_BENCH_FORMAT, cli_pack_results(&t.results)));
  cli_results_destroy(&t.results);
  workload_free(&problems);
  return status;
}
