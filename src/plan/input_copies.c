#include "plan/input_copies.h"

#include <string.h>

#include "plan/routines.h"

// Coded values move as the bytes that they are.
static hone_type copied_type(const hn_operand *input) {
  return hn_is_coded(input->type) ? HONE_I8 : input->type;
}

hn_operand *hn_input_of(hn_problem *problem, int index) {
  return index == 0   ? &problem->a
         : index == 1 ? &problem->b
                      : &problem->epilogue.operands[index - 2];
}

hn_input_copy hn_copy_of_elements(const hn_operand *input, int64_t batch) {
  const hn_layout *at = &input->at;
  hn_operand source =
      hn_dense_in(input->place, copied_type(input), at->row_stride ? input->rows : 1,
                  at->col_stride ? input->cols : 1);
  source.at.offset = at->offset;
  source.at.row_stride = at->row_stride;
  source.at.col_stride = at->col_stride;
  source.at.batch_stride = at->batch_stride;
  source.at.outer = at->outer;
  return (hn_input_copy){source, hn_is_shared(input) ? 1 : batch, false};
}

hn_input_copy hn_copy_of_stretch(const hn_operand *input, int64_t lowest, int64_t highest) {
  // From there, its copy is as well aligned as it is.
  const int64_t first = lowest / HN_WIDEST_ALIGNMENT * HN_WIDEST_ALIGNMENT;
  hn_operand source = hn_dense_in(input->place, copied_type(input), highest + 1 - first, 1);
  source.at.offset = first;
  return (hn_input_copy){source, 1, true};
}

// All of an input must be read before anything is written, so its copy is not held to the cap.
static hone_status add_copy(hn_plan *plan, const hn_input_copy *wanted, hn_operand *copy) {
  const hn_operand *source = &wanted->source;
  hn_problem copying = {.compute = hn_compute_type(source->type),
                        .batch = wanted->batch,
                        .alpha = HN_ONE,
                        .a = *source};
  *copy = copying.c = hn_scratch_like(plan, &copying, source, source->type);
  plan->scratch_uncapped = plan->scratch_used;
  return hn_plan_call(plan, hn_plan_copy, &copying);
}

static void redirect(hn_operand *input, const hn_input_copy *wanted, const hn_operand *copy) {
  hn_layout *at = &input->at;
  input->place = copy->place;
  at->offset += copy->at.offset - wanted->source.at.offset;
  if (wanted->keeps_strides)
    return;
  at->row_stride = copy->rows > 1 ? copy->at.row_stride : at->row_stride;
  at->col_stride = copy->cols > 1 ? copy->at.col_stride : at->col_stride;
  at->batch_stride = wanted->batch > 1 ? copy->at.batch_stride : 0;
  at->outer = (hn_outer_axis){0};
}

static bool is_same_source(const hn_input_copy *wanted, hn_operand source) {
  const hn_operand *own = &wanted->source;
  return own->place.slot == source.place.slot && own->type == source.type &&
         own->rows == source.rows && own->cols == source.cols &&
         memcmp(&own->at, &source.at, sizeof source.at) == 0;
}

hone_status hn_plan_on_copies(hn_plan *plan, const hn_problem *problem) {
  const hn_input_copies *copies = (const hn_input_copies *)problem;
  hn_problem redirected = *problem;
  hn_operand copy = {0};
  for (int i = 0; i < HN_INPUT_COUNT; i++) {
    const hn_input_copy *wanted = &copies->of[i];
    if (!wanted->batch)
      continue;
    // C = C C and C = C' C need one copy.
    const bool follows_a = i == 1 && wanted->batch == copies->of[0].batch;
    if (follows_a && is_same_source(wanted, hn_transpose(copies->of[0].source)))
      copy = hn_transpose(copy);
    else if (!follows_a || !is_same_source(wanted, copies->of[0].source))
      HN_TRY(add_copy(plan, wanted, &copy));
    redirect(hn_input_of(&redirected, i), wanted, &copy);
  }
  return hn_plan_call(plan, copies->routine, &redirected);
}
