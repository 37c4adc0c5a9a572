#include "tune/worker.h"

#include <math.h>
#include <string.h>

#include "api/explain.h"
#include "api/handle.h"
#include "base/text.h"
#include "commands.h"
#include "device.h"
#include "plan/solver.h"
#include "process.h"
#include "report.h"
#include "spot_check.h"
#include "tuning/shape_text.h"

enum { BATCHES = 3, MOST_KERNELS_KEPT = 512, VERIFIED_CASES = 24, VERIFIED_WORK = 2000000 };
enum { WORK_WITH_WEIGHTS = 1 << 22 };

// Getting kernels takes longer than this only if they are compiled.
static const double compile_threshold = 0.05;

typedef struct worker {
  cli_workbench bench;
  spot_checker checker;
  int edition;
} worker;

static bool on_cpu(const worker *self) {
  return cli_device_of(self->bench.handle)->kind == HN_CPU;
}

static void forget_kernels(worker *self) {
  hn_planner *planner = self->bench.handle->planner;
  hn_kernel_cache_destroy(&planner->kernels);
  hn_kernel_cache_init(&planner->kernels, planner->context, &planner->device);
}

// A solve calls other families, whose winners change while it is tuned.
static void read_results_again(worker *self, int edition) {
  hn_planner *planner = self->bench.handle->planner;
  hn_advisor *advisor = NULL;
  if (edition > self->edition &&
      hn_advisor_open(&planner->advised_device, hn_all_spaces(), &advisor) == HONE_SUCCESS) {
    hn_advisor_close(planner->advisor);
    planner->advisor = advisor;
    self->edition = edition;
  }
}

static hn_outcome outcome_of(hone_status status) {
  switch (status) {
  case HONE_SUCCESS:
    return HN_TIMED;
  case HONE_BUILD_FAILED:
    return cli_exceeds_limits(status) ? HN_REFUSED : HN_COMPILE_ERROR;
  case HONE_OPENCL_ERROR:
    return HN_CRASH;
  default:
    return HN_REFUSED;
  }
}

static hone_status load(worker *self, const worker_request *request, worker_reply *reply) {
  char problem[HN_SHAPE_TEXT_BYTES];
  hn_shape_format(&request->shape, problem);
  const hn_spec spec = hn_shape_spec(&request->shape);
  hn_explanation explanation = {0};
  const double start = hn_now();
  const hone_status status = hn_explain(self->bench.handle, &spec, &explanation);
  reply->load_seconds += hn_now() - start;
  const hn_noted_choice *chosen = hn_main_choice(&explanation);
  reply->parameters[0] = '\0';
  if (chosen)
    hn_config_format(request->parameters[0] ? &chosen->candidate.config : &chosen->tuned,
                     reply->parameters);
  hn_explanation_destroy(&explanation);
  HN_TRY(status);
  if (request->parameters[0] && strcmp(reply->parameters, request->parameters) != 0)
    return hn_fail(HONE_UNSUPPORTED, NULL, "the solver declines %s", problem);
  return HONE_SUCCESS;
}

static hone_status time_one_call(worker *self, double *seconds) {
  const cli_subject subject = cli_workbench_subject(&self->bench);
  return cli_time_batch(&subject, 1, seconds);
}

// Drivers put work off: NVIDIA's compiles a saved binary again when it first loads it, and PoCL
// compiles more at the first launch. Both keep the result, so doing it here spares the timer.
static hn_outcome build(worker *self, const worker_request *request, worker_reply *reply) {
  hone_status status = load(self, request, reply);
  if (status != HONE_SUCCESS || reply->load_seconds < compile_threshold)
    return outcome_of(status);
  if (!cli_device_of(self->bench.handle)->profile.quirks.caches_builds) {
    forget_kernels(self);
    status = load(self, request, reply);
  }
  double seconds = 0;
  if (status == HONE_SUCCESS && on_cpu(self) && cli_bytes(&request->shape) < 0x1p29 &&
      cli_workbench_prepare(&self->bench, &request->shape) == HONE_SUCCESS)
    status = time_one_call(self, &seconds);
  return outcome_of(status);
}

// Other processes only ever add time, so the fastest batch counts. *seconds comes in as the time of
// the first call, which may include one-off costs.
static hone_status time_batches(worker *self, double cutoff, double *seconds) {
  const double one_off_costs = on_cpu(self) ? 2 : 0.1;
  const double disturbance = on_cpu(self) ? 10e-3 : 3e-3;
  const double batch_seconds = on_cpu(self) ? 3e-3 : 1e-3;
  if (*seconds > cutoff + one_off_costs)
    return HONE_SUCCESS;
  const cli_subject subject = cli_workbench_subject(&self->bench);
  for (int batch = 0; batch <= BATCHES; batch++) {
    const int64_t calls = batch ? cli_calls_lasting(&subject, batch_seconds, *seconds) : 1;
    double taken = 0;
    HN_TRY(cli_time_batch(&subject, calls, &taken));
    *seconds = fmin(*seconds, taken);
    if (*seconds > cutoff + (batch ? 0 : disturbance) || (batch && *seconds > disturbance))
      break;
  }
  return HONE_SUCCESS;
}

static hn_outcome measure(worker *self, const worker_request *request, worker_reply *reply) {
  if (cli_workbench_prepare(&self->bench, &request->shape) != HONE_SUCCESS)
    return HN_UNMEASURED;
  hone_status status = load(self, request, reply);
  if (status == HONE_SUCCESS)
    status = time_one_call(self, &reply->seconds);
  bool right = false;
  if (status == HONE_SUCCESS)
    status = spot_check(&self->checker, &self->bench, &right);
  if (status == HONE_SUCCESS && !right)
    return HN_WRONG_RESULT;
  if (status == HONE_SUCCESS)
    status = time_batches(self, request->cutoff, &reply->seconds);
  return outcome_of(status);
}

static hn_outcome verify(worker *self, const worker_request *request, worker_reply *reply) {
  hn_config config;
  const hone_status status =
      hn_config_parse(hn_all_spaces(), request->shape.family, request->parameters, &config);
  if (status != HONE_SUCCESS)
    return outcome_of(status);
  check_sweep sweep = check_sweep_of(request->shape.family, request->shape.precision);
  sweep.seed = 1;
  sweep.cases = VERIFIED_CASES;
  sweep.variants = worker_verified_variants(request->shape.family);
  check_aim_sweep(&sweep, &config);
  // Enough for two tiles each way, and for weights to reach their family.
  sweep.max_work = hn_max(sweep.weights ? WORK_WITH_WEIGHTS : VERIFIED_WORK,
                          8 * sweep.edge_m * sweep.edge_n * sweep.edge_k);
  bool right = check_family(self->bench.handle, &sweep, reply->message);
  if (right && sweep.precision.math == HONE_MATH_SPLIT) {
    sweep.routine = "gemm_accuracy";
    sweep.variants = 1;
    sweep.max_work = 0;
    right = check_family(self->bench.handle, &sweep, reply->message);
  }
  return right ? HN_TIMED : HN_WRONG_RESULT;
}

static worker_reply answer(worker *self, const worker_request *request) {
  static hn_outcome (*const actions[WORKER_ACTIONS])(worker *, const worker_request *,
                                                     worker_reply *) = {build, measure, verify};
  hone_handle handle = self->bench.handle;
  const hn_family family = request->shape.family;
  if (hn_families[family].calls)
    read_results_again(self, request->edition);
  if (handle->planner->kernels.object_count >= MOST_KERNELS_KEPT)
    forget_kernels(self);

  worker_reply reply = {.outcome = HN_REFUSED};
  // Even without a pin the handle then keeps no plans, so all timings include planning.
  if (hn_pin_precision(handle, family, request->shape.precision,
                       request->parameters[0] ? request->parameters : NULL) == HONE_SUCCESS)
    reply.outcome = actions[request->action](self, request, &reply);
  if (reply.outcome != HN_TIMED && !reply.message[0])
    hn_append(reply.message, sizeof reply.message, "%s", hone_error_message());
  hn_pin_precision(handle, family, request->shape.precision, NULL);
  return reply;
}

static int serve(const cli_arguments *arguments) {
  (void)arguments;
  const int channel = cli_join_parent();
  if (channel < 0)
    return cli_bad_usage("only \"hone tune\" starts this command");
  worker self = {0};
  worker_reply reply = {.outcome = HN_TIMED};
  if (cli_open_handle(NULL, &self.bench.handle) != HONE_SUCCESS) {
    reply.outcome = HN_UNMEASURED;
    hn_append(reply.message, sizeof reply.message, "%s", hone_error_message());
  }
  worker_request request;
  while (cli_send(channel, &reply, sizeof reply) && self.bench.handle &&
         cli_receive(channel, &request, sizeof request))
    reply = answer(&self, &request);
  spot_checker_destroy(&self.checker);
  cli_workbench_destroy(&self.bench);
  hone_destroy(self.bench.handle);
  return CLI_DONE;
}

const cli_command cli_tune_worker = {
    .name = "hone internal tune-worker",
    .description =
        "Answers the requests of \"hone tune\" on the default device, until that is gone.",
    .options = cli_help_alone,
    .run = serve};
