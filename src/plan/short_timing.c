#include "plan/short_timing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "plan/cost_model.h"
#include "plan/self_test.h"
#include "plan/solver.h"
#include "runtime/launcher.h"

enum { ORDER_STEP = 256, MEDIUM_ORDER = 512, LARGEST_ORDER = 2048, ROUNDS = 4 };
enum { SOLVER, PORTABLE, SIDES };

static const double wanted_seconds = 4e-3;

// A smaller lead may be noise, and does not repay the risk.
static const double least_lead = 1.05;

static int64_t order_for(const hn_device *device, hn_precision precision) {
  const double by_time = cbrt(wanted_seconds * hn_rate_in(device->profile.rate, precision.sum));
  const double by_memory = sqrt((double)device->max_buffer_bytes / hn_size(precision.sum));
  const int64_t most = (int64_t)fmin(LARGEST_ORDER, fmin(by_time, by_memory));
  return hn_max(1, most / ORDER_STEP) * ORDER_STEP;
}

static hn_shape square(hn_precision precision, int64_t order) {
  return (hn_shape){HN_GEMM, precision, order, order, order, 1, false, false};
}

// On a slow device that order is small, and a solver may serve only larger classes.
static hn_shape shape_for(const hn_device *device, const hn_space *solver, hn_precision precision) {
  const hn_shape shape = square(precision, order_for(device, precision));
  const hn_class shape_class = hn_classify_on(device, &shape);
  const bool is_served = hn_presets_of(solver, device, precision, shape_class, &(hn_config){0}, 1);
  return is_served ? shape : square(precision, hn_max(shape.m, MEDIUM_ORDER));
}

// The least of a few rounds, in turns, so that both sides meet the same clock.
static hone_status time_rounds(hn_launcher *launcher, const hn_plan *const plans[SIDES],
                               double least[SIDES]) {
  for (int turn = 0; turn < ROUNDS * SIDES; turn++) {
    double seconds = 0;
    HN_TRY(hn_timer_start(&launcher->timer, launcher->queue));
    HN_TRY(hn_launch(launcher, &plans[turn % SIDES]->steps, (hn_events){0}));
    HN_TRY(hn_timer_stop(&launcher->timer, &seconds));
    least[turn % SIDES] = fmin(least[turn % SIDES], seconds);
  }
  return HONE_SUCCESS;
}

static hone_status time_plans(const hn_plan *const plans[SIDES], double seconds[SIDES]) {
  const hn_planner *planner = plans[SOLVER]->planner;
  cl_int error = CL_SUCCESS;
  cl_command_queue queue =
      clCreateCommandQueue(planner->context, planner->device.id, CL_QUEUE_PROFILING_ENABLE, &error);
  if (!queue)
    return hn_fail_opencl(error, "create a queue");
  hn_launcher launcher;
  hone_status status = hn_launcher_init(&launcher, queue, planner->context, &planner->device);
  if (status == HONE_SUCCESS) {
    status = time_rounds(&launcher, plans, seconds);
    hn_launcher_destroy(&launcher);
  }
  clReleaseCommandQueue(queue);
  return status;
}

static hone_status compete(hn_attempt *attempt, hn_plan *rival, const hn_problem *problem,
                           const hn_space *solver) {
  const hn_space *portable = hn_space_find(hn_all_spaces(), HN_GEMM, "tiled");
  attempt->plan.pinned = false; // the solver's self-test goes first
  HN_TRY(hn_choose_within(&attempt->plan, problem, solver));
  HN_TRY(hn_choose_within(rival, problem, portable));
  double seconds[SIDES] = {INFINITY, INFINITY};
  HN_TRY(time_plans((const hn_plan *const[]){&attempt->plan, rival}, seconds));
  const double lead = seconds[SOLVER] > 0 ? seconds[PORTABLE] / seconds[SOLVER] : 0;
  attempt->stage = lead < least_lead ? HN_OUTRUN : HN_LAUNCHED;
  // In hundredths, since the program's locale may have a decimal comma.
  const int percent = (int)fmin(100 * lead, 1e6);
  if (lead < least_lead)
    return hn_fail(HONE_UNSUPPORTED, NULL, "it lost a short timing, at %d%% of %s's speed", percent,
                   portable->name);
  hn_append(attempt->finding->remark, sizeof attempt->finding->remark,
            "won a short timing, at %d%% of %s's speed", percent, portable->name);
  return HONE_SUCCESS;
}

// Its bytes make a modest number in every type.
static hone_status create_filled(cl_context context, size_t bytes, cl_mem *buffer) {
  void *values = malloc(bytes);
  if (!values)
    return hn_fail_memory();
  memset(values, 0x3c, bytes);
  cl_int error = CL_SUCCESS;
  *buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, values, &error);
  free(values);
  return *buffer ? HONE_SUCCESS : hn_fail_opencl(error, "create a buffer");
}

static hone_status run(hn_attempt *attempt, const hn_self_test *test) {
  hn_planner *planner = attempt->plan.planner;
  const hn_shape shape = shape_for(&planner->device, test->config.space, test->precision);
  const size_t bytes = (size_t)(shape.m * shape.n * hn_size(hn_result_type(test->precision)));
  cl_mem inputs = NULL;
  cl_mem results = NULL;
  hn_plan rival;
  hn_plan_init(&rival, planner, attempt->plan.pins);
  rival.depth = attempt->plan.depth;
  hone_status status = create_filled(planner->context, bytes, &inputs);
  if (status == HONE_SUCCESS)
    status = create_filled(planner->context, bytes, &results);
  if (status == HONE_SUCCESS) {
    const hn_problem problem = hn_problem_from_shape(&shape, (cl_mem[]){inputs, inputs, results});
    status = compete(attempt, &rival, &problem, test->config.space);
  }
  hn_plan_destroy(&rival);
  if (inputs)
    clReleaseMemObject(inputs);
  if (results)
    clReleaseMemObject(results);
  return status;
}

hone_status hn_require_short_timing(const hn_plan *plan, const hn_space *solver,
                                    hn_precision precision) {
  // The verdict lasts as long as the solver's version, and holds for all its parameters.
  static const hn_source any_source = {"", "", ""};
  const hn_self_test test = {.config = {.space = solver},
                             .kind = "short timing",
                             .precision = hn_unmixed(precision),
                             .source = &any_source,
                             .run = run};
  const hn_finding *finding = NULL;
  HN_TRY(hn_find_verdict(plan, &test, &finding));
  if (*finding->failure)
    return hn_fail(HONE_UNSUPPORTED, NULL, "%s", finding->failure);
  hn_note_verdict(plan->explanation, finding->remark);
  return HONE_SUCCESS;
}
