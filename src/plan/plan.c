#include "plan/plan.h"

#include <string.h>

#include "base/log.h"
#include "base/text.h"
#include "plan/solver.h"
#include "runtime/scratch.h"
#include "tuning/record.h"
#include "tuning/shape_text.h"

// The widest vector load is 16 doubles.
enum { SCRATCH_ALIGNMENT = 128 };

enum { LLVMPIPE_TERMS = 48 << 10 };

void hn_plan_init(hn_plan *plan, hn_planner *planner, hn_pins *pins) {
  plan->planner = planner;
  plan->device = &planner->device;
  plan->pins = pins;
  plan->counters = NULL;
  plan->scratch_used = plan->scratch_uncapped = 0;
  plan->explanation = NULL;
  plan->depth = 0;
  plan->pinned = false;
  hn_steps_init(&plan->steps);
}

void hn_plan_destroy(hn_plan *plan) {
  hn_steps_destroy(&plan->steps);
}

hone_status hn_emit(hn_plan *plan, const hn_variant *variant, int64_t groups,
                    const hn_argument *arguments, int argument_count) {
  if (variant->count > HN_MAX_DEFINES)
    return hn_fail(HONE_BUILD_FAILED, NULL, "the kernel %s has %d defines, and the limit is %d",
                   variant->source->name, variant->count, HN_MAX_DEFINES);
  hn_kernel *kernel = NULL;
  HN_TRY(hn_kernel_cache_get(&plan->planner->kernels, variant, &kernel));
  return hn_steps_add(&plan->steps, kernel, groups, arguments, argument_count);
}

hn_operand hn_scratch(hn_plan *plan, hone_type type, int64_t rows, int64_t cols, int64_t batch,
                      bool aligned) {
  hn_operand operand = hn_dense(NULL, type, aligned ? hn_aligned_stride(rows) : rows, cols);
  operand.rows = rows;
  operand.at.offset = plan->scratch_used / hn_size(type);
  const int64_t bytes = hn_product(hn_product(operand.at.batch_stride, batch), hn_size(type));
  plan->scratch_used += hn_round_up(bytes, SCRATCH_ALIGNMENT);
  plan->steps.scratch_bytes = hn_max(plan->steps.scratch_bytes, plan->scratch_used);
  return operand;
}

int64_t hn_scratch_room(const hn_plan *plan) {
  const int64_t most =
      hn_min(hn_scratch_cap(plan->device) + plan->scratch_uncapped, plan->device->max_buffer_bytes);
  return hn_max(0, most - plan->scratch_used - SCRATCH_ALIGNMENT);
}

void hn_note_passed_over(hn_explanation *explanation, const hn_space *solver, const char *reason) {
  char line[sizeof explanation->passed_over / 2] = "";
  hn_append(line, sizeof line, "%s: %.*s", solver->name, (int)strcspn(reason, "\n"), reason);
  const char *notes = explanation->passed_over;
  for (const char *known = notes; (known = strstr(known, line)); known++)
    if (known == notes || known[-1] == '\n')
      return;
  hn_append(explanation->passed_over, sizeof explanation->passed_over, "%s\n", line);
}

static void trace(const hn_shape *shape, const hn_candidate *candidate) {
  char problem[HN_SHAPE_TEXT_BYTES];
  char parameters[HN_CONFIG_TEXT_BYTES];
  hn_shape_format(shape, problem);
  hn_config_format(&candidate->config, parameters);
  hn_log(HN_LOG_TRACE, "%s: %s (%s)", problem, parameters, candidate->origin);
}

// Leaves the plan as it was if the candidate fails.
static hone_status try_candidate(hn_plan *plan, const hn_problem *problem, const hn_shape *shape,
                                 const hn_candidate *candidate) {
  const int64_t step_count = plan->steps.count;
  const int64_t scratch_bytes = plan->steps.scratch_bytes;
  const int64_t scratch_used = plan->scratch_used;
  plan->depth++;
  const hone_status status =
      hn_solver_of(candidate->config.space)->plan(plan, problem, candidate->config.values);
  plan->depth--;
  plan->scratch_used = scratch_used;
  if (status != HONE_SUCCESS) {
    plan->steps.count = step_count;
    plan->steps.scratch_bytes = scratch_bytes;
    if (plan->explanation && plan->depth == 0)
      hn_note_passed_over(plan->explanation, candidate->config.space, hone_error_message());
    return status;
  }
  if (plan->explanation)
    plan->explanation->chosen = *candidate;
  if (hn_log_enabled(HN_LOG_TRACE))
    trace(shape, candidate);
  return HONE_SUCCESS;
}

static bool lets_another_try(hone_status status) {
  return status == HONE_UNSUPPORTED || status == HONE_BUILD_FAILED;
}

static hone_status try_fitted(hn_plan *plan, const hn_problem *problem, const hn_shape *shape,
                              const hn_candidate *candidate) {
  const hn_solver *solver = hn_solver_of(candidate->config.space);
  if (solver->fit) {
    hn_candidate fitted = *candidate;
    if (solver->fit(plan->device, problem, fitted.config.values)) {
      if (plan->explanation || hn_log_enabled(HN_LOG_TRACE))
        hn_append(fitted.origin, sizeof fitted.origin, "; fitted to this shape");
      const hone_status status = try_candidate(plan, problem, shape, &fitted);
      if (!lets_another_try(status))
        return status;
    }
  }
  return try_candidate(plan, problem, shape, candidate);
}

// Takes the database's first candidate that works, among those of one solver unless it is NULL.
static hone_status try_advice(hn_plan *plan, const hn_problem *problem, const hn_shape *shape,
                              const hn_space *solver) {
  const hn_advice *advice = NULL;
  HN_TRY(hn_advise(plan->planner->advisor, shape, &advice));
  if (advice->count == 0)
    return hn_fail(HONE_UNSUPPORTED, NULL, "no %s kernel fits the limits of %s",
                   hn_family_name(shape->family), plan->device->name);
  hone_status status = HONE_UNSUPPORTED;
  const hn_candidate *unbuilt = NULL;
  for (int i = 0; i < advice->count && lets_another_try(status); i++) {
    const hn_candidate *candidate = &advice->candidates[i];
    if (solver && candidate->config.space != solver)
      continue;
    status = (advice->exact ? try_candidate : try_fitted)(plan, problem, shape, candidate);
    unbuilt = status == HONE_BUILD_FAILED ? candidate : unbuilt;
  }
  // If the last declined, the cause is still the kernel that did not build. It fails again at once.
  return status == HONE_UNSUPPORTED && unbuilt ? try_candidate(plan, problem, shape, unbuilt)
                                               : status;
}

static hone_status try_pin(hn_plan *plan, const hn_problem *problem, const hn_shape *shape,
                           const hn_pin *pin) {
  if (pin->solver_only) {
    const hone_status status = try_advice(plan, problem, shape, pin->config.space);
    if (!lets_another_try(status) || hn_why_unsupported(&pin->config, plan->device, shape->type))
      return status;
  }
  // Whoever pins parameters answers for them. The tuner does, and self-tests would slow it down.
  const bool was_pinned = plan->pinned;
  plan->pinned |= !pin->solver_only;
  const hone_status status =
      try_candidate(plan, problem, shape, &(hn_candidate){pin->config, "pinned by the program"});
  plan->pinned = was_pinned;
  return status;
}

// One thread may add all the terms of a product's sum. A reduction always shares them out.
static hone_status check_sum_length(const hn_device *device, const hn_shape *shape) {
  const int64_t terms = shape->family == HN_GEMM                                 ? shape->k
                        : shape->family == HN_GEMV_N                             ? shape->n
                        : shape->family == HN_GEMV_T || shape->family == HN_SYMV ? shape->m
                                                                                 : 0;
  if (!device->profile.quirks.cuts_long_loops || terms <= LLVMPIPE_TERMS)
    return HONE_SUCCESS;
  return hn_fail(HONE_UNSUPPORTED, NULL,
                 "llvmpipe cuts long loops short, so a sum has at most %d terms there, not %lld",
                 LLVMPIPE_TERMS, (long long)terms);
}

hone_status hn_choose_solver(hn_plan *plan, const hn_problem *problem, const hn_space *solver) {
  const hn_shape shape = hn_problem_shape(problem);
  HN_TRY(check_sum_length(plan->device, &shape));
  // Neither what is only explained, nor the pieces that a solver cuts its problem into.
  if (!plan->explanation && plan->depth == 0)
    hn_record(&shape);

  // A pinned solver may decline a problem, but if it does not compile, whoever pinned it is told.
  hn_pin pin;
  if (hn_pins_get(plan->pins, shape.family, shape.type, &pin)) {
    if (solver && pin.config.space != solver)
      return HONE_UNSUPPORTED;
    const hone_status status = try_pin(plan, problem, &shape, &pin);
    plan->pins->taken[shape.family] += status == HONE_SUCCESS;
    if (status != HONE_UNSUPPORTED || solver)
      return status;
  }
  return try_advice(plan, problem, &shape, solver);
}

hone_status hn_choose(hn_plan *plan, const hn_problem *problem) {
  return hn_choose_solver(plan, problem, NULL);
}

hone_status hn_plan_routine(hn_plan *plan, hn_routine routine, const hn_problem *problem) {
  hn_kernel_cache *kernels = &plan->planner->kernels;
  hone_status status = routine(plan, problem);
  // No call fails on the word of an earlier process.
  if (status == HONE_BUILD_FAILED && kernels->has_old_refusals) {
    hn_kernel_cache_forgive(kernels);
    plan->steps.count = plan->steps.scratch_bytes = 0;
    plan->scratch_used = plan->scratch_uncapped = 0;
    status = routine(plan, problem);
  }
  if (status != HONE_BUILD_FAILED)
    return status;
  hn_kernel_cache_forgive(kernels);
  // If even the last candidate found no memory, the lack is real.
  return hn_is_out_of_memory(hone_error_opencl()) ? HONE_OUT_OF_MEMORY : status;
}
