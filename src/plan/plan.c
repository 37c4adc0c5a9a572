#include "plan/plan.h"

#include <string.h>

#include "base/log.h"
#include "runtime/scratch.h"

// The widest vector load is 16 doubles.
enum { SCRATCH_ALIGNMENT = 128 };

void hn_plan_init(hn_plan *plan, hn_planner *planner, hn_pins *pins) {
  plan->planner = planner;
  plan->device = &planner->device;
  plan->pins = pins;
  plan->counters = plan->seats = NULL;
  plan->scratch_used = plan->scratch_uncapped = 0;
  plan->explanation = NULL;
  plan->deferred = NULL;
  plan->depth = 0;
  plan->pinned = false;
  plan->record = NULL;
  hn_steps_init(&plan->steps);
}

void hn_plan_destroy(hn_plan *plan) {
  hn_steps_destroy(&plan->steps);
}

hn_plan_mark hn_mark_plan(const hn_plan *plan) {
  const hn_explanation *noted = plan->explanation;
  return (hn_plan_mark){plan->steps.count, plan->steps.scratch_bytes, plan->scratch_used,
                        noted ? noted->choice_count : 0, noted ? noted->step_count : 0};
}

void hn_rewind_plan(hn_plan *plan, const hn_plan_mark *mark) {
  plan->steps.count = mark->step_count;
  plan->steps.scratch_bytes = mark->scratch_bytes;
  plan->scratch_used = mark->scratch_used;
  if (plan->explanation) {
    plan->explanation->choice_count = mark->noted_choices;
    plan->explanation->step_count = mark->noted_steps;
  }
}

static hone_status add_step(hn_plan *plan, const hn_variant *variant, int64_t groups,
                            const hn_argument *arguments, int argument_count) {
  hn_kernel *kernel = hn_kernel_cache_find(&plan->planner->kernels, variant);
  hn_kernel_list *deferred = plan->deferred;
  if (!kernel)
    return hn_fail_memory();
  if (!hn_is_ready(kernel) || (deferred && deferred->takes_ready))
    HN_TRY(deferred ? hn_kernel_list_add(deferred, kernel, arguments, argument_count)
                    : hn_kernel_compile(kernel));
  return hn_steps_add(&plan->steps, kernel, groups, arguments, argument_count);
}

hone_status hn_emit(hn_plan *plan, const hn_variant *variant, int64_t groups,
                    const hn_argument *arguments, int argument_count) {
  if (variant->count > HN_MAX_DEFINES)
    return hn_fail(HONE_BUILD_FAILED, NULL, "the kernel %s has %d defines, and the limit is %d",
                   variant->source->name, variant->count, HN_MAX_DEFINES);
  hn_argument seated[HN_MAX_ARGUMENTS + 1]; // the step refuses too many
  if (variant->takes_seats && argument_count <= HN_MAX_ARGUMENTS) {
    memcpy(seated, arguments, (size_t)argument_count * sizeof *seated);
    seated[argument_count++] = (hn_argument){&plan->seats, sizeof(cl_mem), false};
    arguments = seated;
  }
  hn_explanation *explanation = plan->explanation;
  if (!explanation || !explanation->shapes_only)
    HN_TRY(add_step(plan, variant, groups, arguments, argument_count));
  if (!explanation || groups == 0)
    return HONE_SUCCESS;
  plan->steps.count = 0; // its arguments were only checked
  return hn_note_step(explanation, variant, groups, plan->scratch_used);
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

static hone_status plan_again(hn_plan *plan, hn_routine routine, const hn_problem *problem) {
  plan->steps.count = plan->steps.scratch_bytes = 0;
  plan->scratch_used = plan->scratch_uncapped = 0;
  if (plan->explanation)
    hn_explanation_clear(plan->explanation);
  return routine(plan, problem);
}

static hone_status compile_listed(const hn_listed_kernel *listed) {
  return hn_kernel_compile(listed->kernel);
}

// Plans as if every new kernel will compile. Unless all do, that plan is dropped for one that
// compiles each as it comes to it. So the result never depends on which were ready.
static hone_status plan_and_compile(hn_plan *plan, hn_routine routine, const hn_problem *problem) {
  hn_kernel_list deferred = {0};
  // A trace must not show the choices of a plan that is dropped.
  plan->deferred = hn_log_enabled(HN_LOG_TRACE) ? NULL : &deferred;
  const hone_status status = hn_plan_call(plan, routine, problem);
  plan->deferred = NULL;
  if (deferred.count == 0)
    return status;
  const bool holds =
      status == HONE_SUCCESS && hn_work_through(&deferred, compile_listed, NULL, NULL);
  hn_kernel_list_destroy(&deferred);
  return holds ? status : plan_again(plan, routine, problem);
}

hone_status hn_plan_routine(hn_plan *plan, hn_routine routine, const hn_problem *problem) {
  hn_kernel_cache *kernels = &plan->planner->kernels;
  hone_status status =
      plan->deferred ? routine(plan, problem) : plan_and_compile(plan, routine, problem);
  // No call fails on the word of an earlier process.
  if (status == HONE_BUILD_FAILED && kernels->has_old_refusals) {
    hn_kernel_cache_forgive(kernels);
    status = plan_again(plan, routine, problem);
  }
  if (status != HONE_BUILD_FAILED)
    return status;
  hn_kernel_cache_forgive(kernels);
  // If even the last candidate found no memory, the lack is real.
  return hn_is_out_of_memory(hone_error_opencl()) ? HONE_OUT_OF_MEMORY : status;
}
