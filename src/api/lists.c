// Batches by list: each problem has its own scalars and offsets.
#include <stdlib.h>
#include <string.h>

#include "api/list_overlap.h"
#include "api/overlap.h"

// Where a view's offset stands in the caller's items, and in the kernel's.
typedef struct listed_view {
  hone_view *view;
  const char *name;
  unsigned usage;
  int given, slot;
  uint64_t extremes[2]; // the least and the greatest of the items' offsets
} listed_view;

typedef struct list {
  int64_t count;
  const hone_batch_item *items;
  listed_view views[3];
  int view_count; // the last one is the output
} list;

static hn_operand *operand_in(hn_problem *problem, int slot) {
  return slot == 0 ? &problem->a : slot == 1 ? &problem->b : &problem->c;
}

// The items with the least and the greatest offset bound all the others.
static void add_view(hn_call *call, const list *batch, listed_view *listed) {
  uint64_t *extremes = listed->extremes;
  extremes[0] = UINT64_MAX;
  for (int64_t i = 0; i < batch->count; i++) {
    const uint64_t offset = batch->items[i].offsets[listed->given];
    extremes[0] = offset < extremes[0] ? offset : extremes[0];
    extremes[1] = offset > extremes[1] ? offset : extremes[1];
    call->problem.item_offset_bits |= (int64_t)(offset & 0xff);
  }
  hone_view *view = listed->view;
  hn_operand *operand = operand_in(&call->problem, listed->slot);
  if (!view->name)
    view->name = listed->name;
  hn_call_require(call, view->batch == 1, view, "must not be a batch itself");
  for (int i = 0; i < HN_COUNT(listed->extremes); i++) {
    hone_view moved = *view;
    moved.offset =
        extremes[i] > UINT64_MAX - view->offset ? UINT64_MAX : view->offset + extremes[i];
    moved.batch = hn_min(batch->count, 1);
    hn_call_operand(call, &moved, listed->name, listed->usage, operand);
  }
  operand->at.offset = (int64_t)(view->offset % HN_HUGE);
}

static hn_listed listed_as(const list *batch, const listed_view *listed, hn_footprint matrix) {
  return (hn_listed){matrix,
                     batch->items,
                     batch->count,
                     listed->given,
                     (int64_t)listed->extremes[0],
                     (int64_t)listed->extremes[1]};
}

static hone_status require_outputs_apart(const hn_call *call, const list *batch) {
  const listed_view *output = &batch->views[batch->view_count - 1];
  const hn_listed outputs = listed_as(batch, output, (hn_footprint){call->problem.c, 1, 0});
  int64_t pair[2];
  HN_TRY(hn_find_overlapping_outputs(&outputs, pair));
  if (pair[0] < 0)
    return HONE_SUCCESS;
  const char *name = output->view->name;
  return hn_fail(HONE_OVERLAPPING_OUTPUT, name, "%s at offset %llu overlaps %s at offset %llu",
                 name, (unsigned long long)batch->items[pair[0]].offsets[output->given], name,
                 (unsigned long long)batch->items[pair[1]].offsets[output->given]);
}

// The items' offsets must hold for a copy too, so it is one of all the memory that they span.
static hone_status guard_input(hn_call *call, const list *batch, const listed_view *input,
                               hn_input_copies *copies) {
  const hn_call_memory *memory = hn_call_memory_of(call, operand_in(&call->problem, input->slot));
  hn_footprint pair[2];
  bool apart = true;
  if (memory)
    HN_TRY(hn_footprints_of(memory, hn_call_memory_of(call, &call->problem.c), pair, &apart));
  if (apart)
    return HONE_SUCCESS;
  const hn_listed inputs = listed_as(batch, input, pair[0]);
  const hn_listed outputs = listed_as(batch, &batch->views[batch->view_count - 1], pair[1]);
  bool overlap = false;
  HN_TRY(hn_lists_overlap(&inputs, &outputs, &overlap));
  int64_t lowest = 0;
  int64_t highest = 0;
  hn_listed_extent(&inputs, &lowest, &highest);
  if (overlap)
    *hn_copy_for(copies, call, memory) = hn_copy_of_stretch(memory->operand, lowest, highest);
  return HONE_SUCCESS;
}

// Solvers want C stored by columns, so a product by rows is transposed.
static bool is_turned(const hn_problem *problem) {
  return problem->family == HN_GEMM && !hn_is_by_columns(&problem->c);
}

static hone_status plan_list(hn_plan *plan, const hn_problem *problem) {
  const hn_problem turned = is_turned(problem) ? hn_transposed_product(problem) : *problem;
  return hn_choose(plan, &turned);
}

// kernels/common/items.cl reads them. A new buffer is the one way to copy without a host wait.
static hone_status upload_items(hn_call *call, const list *batch, bool without_product) {
  const hone_type compute = call->problem.compute;
  const bool turned = is_turned(&call->problem);
  cl_long offsets[4] = {0};
  const size_t item_size = sizeof offsets + 2 * hone_type_size(compute);
  char *bytes = calloc((size_t)batch->count, item_size);
  if (!bytes)
    return hn_fail_memory();
  for (int64_t i = 0; i < batch->count; i++) {
    const hone_batch_item *item = &batch->items[i];
    char *to = bytes + (size_t)i * item_size;
    for (const listed_view *v = batch->views; v < batch->views + batch->view_count; v++)
      offsets[turned && v->slot < 2 ? !v->slot : v->slot] = (cl_long)item->offsets[v->given];
    memcpy(to, offsets, sizeof offsets);
    const hone_scalar alpha = hn_call_scalar(call, "alpha", item->alpha);
    hn_store_scalar(compute, to + sizeof offsets, 0, without_product ? HN_ZERO : alpha);
    hn_store_scalar(compute, to + sizeof offsets, 1, hn_call_scalar(call, "beta", item->beta));
  }
  cl_int error = CL_SUCCESS;
  if (call->status == HONE_SUCCESS)
    call->problem.items =
        clCreateBuffer(hone_context(call->handle), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                       (size_t)batch->count * item_size, bytes, &error);
  free(bytes);
  return error == CL_SUCCESS ? call->status : hn_fail_opencl(error, "copy the list of items");
}

static void start_list(hn_call *call, hone_handle handle, list *batch) {
  hn_call_start(call, handle, hn_clamp(batch->count, 0, 1));
  if (call->status == HONE_SUCCESS && (batch->count < 0 || batch->count > INT32_MAX))
    call->status =
        hn_fail(HONE_INVALID_SIZE, "count", "count is %lld, and must be from 0 to 2^31 - 1",
                (long long)batch->count);
  if (call->status == HONE_SUCCESS && batch->count > 0 && !batch->items)
    call->status = hn_fail(HONE_INVALID_ARGUMENT, "items", "items is null");
  for (int i = 0; i < batch->view_count && call->status == HONE_SUCCESS; i++)
    add_view(call, batch, &batch->views[i]);
}

static hone_status run_list(hn_call *call, const list *batch, bool without_product,
                            hn_events events) {
  HN_TRY(call->status);
  hn_problem *problem = &call->problem;
  problem->batch = batch->count;
  hn_input_copies copies = {.routine = plan_list};
  if (batch->count > 0 && problem->c.rows > 0 && problem->c.cols > 0) {
    HN_TRY(require_outputs_apart(call, batch));
    for (int i = 0; i < batch->view_count - 1; i++)
      HN_TRY(guard_input(call, batch, &batch->views[i], &copies));
    HN_TRY(upload_items(call, batch, without_product));
  }
  copies.problem = *problem;
  const hone_status status =
      hn_run(call->handle, hn_plan_on_copies, &copies.problem, call->slots, events);
  if (problem->items)
    clReleaseMemObject(problem->items);
  return status;
}

hone_status hone_gemm_list(hone_handle handle, int64_t count, const hone_batch_item *items,
                           hone_view a, hone_view b, hone_view c, cl_uint wait_count,
                           const cl_event *wait_list, cl_event *event) {
  list batch = {count,
                items,
                {{&a, "A", HN_OR_I8, 0, 0, {0}},
                 {&b, "B", HN_OR_I8, 1, 1, {0}},
                 {&c, "C", HN_OR_I32 | HN_OUTPUT, 2, 2, {0}}},
                3};
  hn_call call;
  hn_problem *problem = &call.problem;
  start_list(&call, handle, &batch);
  hn_call_sizes(&call, &b, a.cols, b.cols);
  hn_call_sizes(&call, &c, a.rows, b.cols);
  problem->family = HN_GEMM;
  if (a.cols == 0)
    hn_give_unread_factors(problem, a.type, b.type);
  return run_list(&call, &batch, a.cols == 0, (hn_events){wait_count, wait_list, event});
}

hone_status hone_axpby_list(hone_handle handle, int64_t count, const hone_batch_item *items,
                            hone_view x, hone_view y, cl_uint wait_count, const cl_event *wait_list,
                            cl_event *event) {
  list batch = {count,
                items,
                {{&x, "x", HN_VECTOR, 0, 0, {0}}, {&y, "y", HN_VECTOR | HN_OUTPUT, 1, 2, {0}}},
                2};
  hn_call call;
  start_list(&call, handle, &batch);
  hn_call_sizes(&call, &y, x.rows, 1);
  call.problem.family = HN_MAP;
  call.problem.operation = HN_OP_AXPBY;
  return run_list(&call, &batch, false, (hn_events){wait_count, wait_list, event});
}
