#include "api/overlap.h"

// Values tried in the search for a shared byte. An input that takes more is copied to be safe.
enum { INPUT_EFFORT = 1 << 14 };

static hn_footprint footprint_of(const hn_call_memory *memory) {
  hn_footprint footprint = {*memory->operand, memory->batch, 0};
  footprint.operand.rows = memory->rows;
  footprint.operand.cols = memory->cols;
  return footprint;
}

hone_status hn_footprints_of(const hn_call_memory *one, const hn_call_memory *other,
                             hn_footprint pair[2], bool *apart) {
  *apart = true;
  if (!hn_may_share_memory(&one->buffer, &other->buffer))
    return HONE_SUCCESS;
  pair[0] = footprint_of(one);
  pair[1] = footprint_of(other);
  HN_TRY(hn_buffer_distance(&one->buffer, &other->buffer, &pair[1].origin));
  *apart = pair[1].origin == HN_HUGE;
  return HONE_SUCCESS;
}

hn_input_copy *hn_copy_for(hn_input_copies *copies, const hn_call *call,
                           const hn_call_memory *input) {
  int index = 0;
  while (hn_input_of((hn_problem *)&call->problem, index) != input->operand)
    index++;
  return &copies->of[index];
}

static int64_t first_byte(const hn_footprint *footprint) {
  return footprint->origin + footprint->operand.at.offset * hn_size(footprint->operand.type);
}

// Whether each element of `a` lies where that of `b` with the same indices does.
static bool is_same_place(const hn_footprint *a, const hn_footprint *b) {
  const hn_layout *at = &a->operand.at;
  const hn_layout *bt = &b->operand.at;
  return a->operand.type == b->operand.type && first_byte(a) == first_byte(b) &&
         a->batch == b->batch && at->batch_stride == bt->batch_stride &&
         at->outer.stride == bt->outer.stride &&
         (a->operand.rows == 1 || at->row_stride == bt->row_stride) &&
         (a->operand.cols == 1 || at->col_stride == bt->col_stride) &&
         at->row_growth == bt->row_growth && at->col_growth == bt->col_growth &&
         at->first_diagonal == bt->first_diagonal && at->last_diagonal == bt->last_diagonal;
}

// An element may be swapped with itself, as where a row and a column cross on the diagonal.
static bool swap_is_ambiguous(const hn_footprint *x, const hn_footprint *y) {
  if (is_same_place(x, y))
    return false;
  const int64_t n = x->operand.rows;
  const int64_t gap = first_byte(y) - first_byte(x);
  const int64_t closing =
      (x->operand.at.row_stride - y->operand.at.row_stride) * hn_size(x->operand.type);
  if (x->operand.type != y->operand.type || x->batch > 1 || closing == 0 || gap % closing != 0)
    return true;
  const int64_t crossing = hn_clamp(gap / closing, -1, n);
  hn_footprint before = *x;
  hn_footprint after = *x;
  before.operand.rows = crossing;
  after.operand = hn_block(x->operand, crossing + 1, 0, n - crossing - 1, 1);
  return (before.operand.rows > 0 && hn_overlap(&before, y, &(int64_t){HN_HUGE})) ||
         (after.operand.rows > 0 && hn_overlap(&after, y, &(int64_t){HN_HUGE}));
}

static hone_status require_apart(const hn_call *call, const hn_call_memory *one,
                                 const hn_call_memory *other) {
  hn_footprint pair[2];
  bool apart = true;
  HN_TRY(hn_footprints_of(one, other, pair, &apart));
  if (apart || !hn_overlap(&pair[0], &pair[1], &(int64_t){HN_HUGE}) ||
      (call->problem.operation == HN_OP_SWAP && !swap_is_ambiguous(&pair[0], &pair[1])))
    return HONE_SUCCESS;
  return hn_fail(HONE_OVERLAPPING_OUTPUT, other->name, "%s overlaps %s, and both are outputs",
                 other->name, one->name);
}

hone_status hn_require_outputs_apart(const hn_call *call) {
  for (int i = 0; i < call->memory_count; i++)
    for (int j = 0; j < i; j++)
      if (call->memories[i].usage & call->memories[j].usage & HN_OUTPUT)
        HN_TRY(require_apart(call, &call->memories[j], &call->memories[i]));
  return HONE_SUCCESS;
}

// Sets `copy` if writing the output could change the input before it is read.
static hone_status guard_input(const hn_call_memory *input, const hn_call_memory *output,
                               hn_input_copy *copy) {
  hn_footprint pair[2];
  bool apart = true;
  HN_TRY(hn_footprints_of(input, output, pair, &apart));
  if (apart || ((input->usage & HN_IN_PLACE) && is_same_place(&pair[0], &pair[1])) ||
      !hn_overlap(&pair[0], &pair[1], &(int64_t){INPUT_EFFORT}))
    return HONE_SUCCESS;

  const hn_operand *operand = &pair[0].operand;
  int64_t lowest = 0;
  int64_t highest = 0;
  hn_extent(operand, input->batch, &lowest, &highest);
  *copy = hn_copy_of_elements(operand, input->batch);
  // An input's own elements may overlap, as in a sliding window, and so outnumber its stretch.
  const int64_t elements =
      hn_product(hn_product(copy->source.rows, copy->source.cols), copy->batch);
  if (!hn_is_dense(operand) || hn_is_quantised(operand->type) || elements > highest + 1 - lowest)
    *copy = hn_copy_of_stretch(operand, lowest, highest);
  return HONE_SUCCESS;
}

hone_status hn_run_overlapping(const hn_call *call, hn_routine routine, hn_events events) {
  HN_TRY(hn_require_outputs_apart(call));
  hn_input_copies copies;
  for (int i = 0; i < HN_INPUT_COUNT; i++)
    copies.of[i].batch = 0;
  const hn_call_memory *end = call->memories + call->memory_count;
  for (const hn_call_memory *input = call->memories; input < end; input++)
    for (const hn_call_memory *output = call->memories; output < end; output++)
      if (!(input->usage & (HN_OUTPUT | HN_READ_FIRST)) && (output->usage & HN_OUTPUT))
        HN_TRY(guard_input(input, output, hn_copy_for(&copies, call, input)));
  int64_t copied = 0;
  for (int i = 0; i < HN_INPUT_COUNT; i++)
    copied |= copies.of[i].batch;
  if (!copied)
    return hn_run_again(call->handle, routine, &call->problem, call->slots, events);
  copies.problem = call->problem;
  copies.routine = routine;
  return hn_run(call->handle, hn_plan_on_copies, &copies.problem, call->slots, events);
}
