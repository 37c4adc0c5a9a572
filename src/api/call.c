#include "api/call.h"

#include <math.h>

#include "api/overlap.h"
#include "api/view_checks.h"

const hn_call_memory *hn_call_memory_of(const hn_call *call, const hn_operand *operand) {
  for (int i = 0; i < call->memory_count; i++)
    if (call->memories[i].operand == operand)
      return &call->memories[i];
  return NULL;
}

// Keeps the next of the call's memories, whose buffer and sizes are filled in, and gives the
// operand its slot. Operands in one memory share a slot. A list checks each operand twice, and the
// first check counts.
static void keep_memory(hn_call *call, const hone_view *view, unsigned usage, hn_operand *operand) {
  hn_call_memory *added = &call->memories[call->memory_count];
  int slot = HN_FIRST_SLOT + call->memory_count;
  for (const hn_call_memory *known = call->memories; known < added; known++) {
    if (known->operand == operand)
      return;
    if (known->buffer.object == added->buffer.object)
      slot = known->operand->place.slot;
    call->may_overlap |=
        ((known->usage | usage) & HN_OUTPUT) && hn_may_share_memory(&known->buffer, &added->buffer);
  }
  operand->place.slot = slot;
  added->operand = operand;
  added->name = view->name;
  added->usage = usage;
  call->slots[call->memory_count++] = (hn_memory){added->buffer.object, view->memory};
}

static hone_status add_operand(hn_call *call, const hone_view *view, unsigned usage,
                               hn_operand *operand) {
  hn_call_memory *memory = &call->memories[call->memory_count];
  memory->buffer.object = NULL;
  HN_TRY(hn_check_view(call, view, usage, operand, memory));
  if (memory->buffer.object)
    keep_memory(call, view, usage, operand);
  if (usage & HN_COUNTS) {
    operand->type = HONE_I32; // which can be copied
    return HONE_SUCCESS;
  }
  const hone_type type = hn_counted_type(view, usage);
  if (!call->first_name) {
    call->first_name = view->name;
    call->first_type = view->type;
    call->has_integers = hn_is_integer(type);
  }
  call->problem.compute = hn_common_type(call->problem.compute, type);
  return HONE_SUCCESS;
}

void hn_call_start(hn_call *call, hone_handle handle, int64_t batch) {
  call->handle = handle;
  call->status = hn_check_handle(handle);
  call->problem = (hn_problem){.compute = HONE_F32, .math = hone_get_math(handle), .batch = batch};
  call->first_name = NULL;
  call->first_type = 0;
  call->has_integers = false;
  call->inner_batch = batch;
  call->outer_batch = 1;
  call->may_overlap = false;
  call->memory_count = 0;
}

void hn_call_start_for(hn_call *call, hone_handle handle, const hone_view *output) {
  hn_call_start(call, handle, output->batch);
  if (hn_outer_batch_of(output) == 1 || output->batch < 0 || call->status != HONE_SUCCESS)
    return;
  call->outer_batch = output->outer_batch;
  call->problem.batch = hn_product(output->batch, output->outer_batch);
  if (output->outer_batch < 0 || call->problem.batch > INT32_MAX)
    call->status = hn_fail(HONE_INVALID_SIZE, "outer_batch",
                           "outer_batch is %lld, and must give from 0 to 2^31 - 1 matrices",
                           (long long)output->outer_batch);
}

void hn_call_operand(hn_call *call, hone_view *view, const char *name, unsigned usage,
                     hn_operand *operand) {
  if (!view->name)
    view->name = name;
  if (call->status == HONE_SUCCESS)
    call->status = add_operand(call, view, usage, operand);
}

void hn_call_sizes(hn_call *call, const hone_view *view, int64_t rows, int64_t cols) {
  if (call->status == HONE_SUCCESS && (view->rows != rows || view->cols != cols))
    call->status = hn_fail(
        HONE_INVALID_SIZE, view->name, "%s is %lld x %lld, and must be %lld x %lld", view->name,
        (long long)view->rows, (long long)view->cols, (long long)rows, (long long)cols);
}

void hn_call_require(hn_call *call, bool condition, const hone_view *view, const char *rule) {
  if (call->status == HONE_SUCCESS && !condition)
    call->status = hn_fail(HONE_INVALID_ARGUMENT, view->name, "%s %s", view->name, rule);
}

void hn_call_require_size(hn_call *call, bool condition, const hone_view *view, const char *rule) {
  if (call->status == HONE_SUCCESS && !condition)
    call->status = hn_fail(HONE_INVALID_SIZE, view->name, "%s is %lld x %lld, and %s", view->name,
                           (long long)view->rows, (long long)view->cols, rule);
}

hone_scalar hn_check_scalar(hn_call *call, const char *name, hone_scalar value) {
  const hone_type compute = call->problem.compute;
  if (value.imag != 0 && call->status == HONE_SUCCESS && !hn_is_complex(compute))
    call->status =
        hn_fail(HONE_INVALID_ARGUMENT, name, "%s is complex, and the operands are real", name);
  if (compute == HONE_I32) {
    const bool fits = value.real >= INT32_MIN && value.real <= INT32_MAX;
    if (call->status == HONE_SUCCESS && (!fits || value.real != floor(value.real)))
      call->status = hn_fail(HONE_INVALID_ARGUMENT, name,
                             "%s is %.10g, and with integers it must be a whole number of 32 bits",
                             name, value.real);
    return value;
  }
  return hn_is_double(compute) ? value : (hone_scalar){(float)value.real, (float)value.imag};
}

hone_status hn_call_run(hn_call *call, hn_routine routine, cl_uint wait_count,
                        const cl_event *wait_list, cl_event *event) {
  HN_TRY(call->status);
  const hn_events events = {wait_count, wait_list, event};
  return call->may_overlap
             ? hn_run_overlapping(call, routine, events)
             : hn_run_again(call->handle, routine, &call->problem, call->slots, events);
}
