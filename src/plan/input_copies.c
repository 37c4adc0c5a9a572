#include "plan/input_copies.h"

#include <string.h>

#include "plan/routines.h"

// Elements. A stretch starts at a multiple of this, so that its copy is as well aligned.
enum { ALIGNMENT = 128 };

hn_input_copy hn_copy_of_elements(const hn_operand *input, int64_t batch) {
  const hn_layout *at = &input->at;
  hn_operand source = hn_dense_in(input->place, input->type, at->row_stride ? input->rows : 1,
                                  at->col_stride ? input->cols : 1);
  source.at.offset = at->offset;
  source.at.row_stride = at->row_stride;
  source.at.col_stride = at->col_stride;
  source.at.batch_stride = at->batch_stride;
  return (hn_input_copy){source, at->batch_stride ? batch : 1, false};
}

hn_input_copy hn_copy_of_stretch(const hn_operand *input, int64_t lowest, int64_t highest) {
  const int64_t first = lowest / ALIGNMENT * ALIGNMENT;
  hn_operand source = hn_dense_in(input->place, input->type, highest + 1 - first, 1);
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
  if (copies->a.batch) {
    HN_TRY(add_copy(plan, &copies->a, &copy));
    redirect(&redirected.a, &copies->a, &copy);
  }
  if (copies->b.batch) {
    // C = C C and C = C' C need one copy.
    const bool alike = copies->a.batch == copies->b.batch;
    if (alike && is_same_source(&copies->b, hn_transpose(copies->a.source)))
      copy = hn_transpose(copy);
    else if (!alike || !is_same_source(&copies->b, copies->a.source))
      HN_TRY(add_copy(plan, &copies->b, &copy));
    redirect(&redirected.b, &copies->b, &copy);
  }
  if (copies->bias.batch) {
    HN_TRY(add_copy(plan, &copies->bias, &copy));
    redirect(&redirected.epilogue.bias, &copies->bias, &copy);
  }
  return hn_plan_call(plan, copies->routine, &redirected);
}
