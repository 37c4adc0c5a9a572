// Passing operands through scratch memory.
#include "plan/routines.h"

hn_operand hn_scratch_like(hn_plan *plan, const hn_problem *problem, const hn_operand *model,
                           hone_type type) {
  if (hn_is_by_columns(model) || model->cols == 1)
    return hn_scratch(plan, type, model->rows, model->cols, problem->batch, true);
  return hn_transpose(hn_scratch(plan, type, model->cols, model->rows, problem->batch, true));
}

hone_status hn_replace_by_copy(hn_plan *plan, const hn_problem *problem, hone_type type,
                               bool by_rows, hn_operand *input) {
  const hn_operand from = by_rows ? hn_transpose(*input) : *input;
  const hn_problem copying = {.compute = hn_compute_type(type),
                              .batch = hn_is_shared(input) ? 1 : problem->batch};
  hn_operand copy = hn_scratch(plan, type, from.rows, from.cols, copying.batch, true);
  copy.at.batch_stride = copying.batch > 1 ? copy.at.batch_stride : 0;
  *input = by_rows ? hn_transpose(copy) : copy;
  return hn_add_copy(plan, &copying, HN_ONE, &from, &copy);
}

hone_status hn_round_once(hn_plan *plan, const hn_problem *problem, hone_scalar factor,
                          hn_routine routine) {
  if (problem->c.type == problem->compute) {
    HN_TRY(hn_add_scaling(plan, problem, factor));
    return routine(plan, problem);
  }
  const int64_t scratch_used = plan->scratch_used;
  hn_problem wide = *problem;
  wide.c = hn_structured_like(hn_scratch_like(plan, problem, &problem->c, problem->compute),
                              &problem->c);
  HN_TRY(hn_add_copy(plan, problem, factor, &problem->c, &wide.c));
  HN_TRY(routine(plan, &wide));
  HN_TRY(hn_add_copy(plan, problem, HN_ONE, &wide.c, &problem->c));
  plan->scratch_used = scratch_used;
  return HONE_SUCCESS;
}

hone_status hn_in_pieces(hn_plan *plan, const hn_problem *problem, int64_t lines,
                         int64_t line_elements, hone_type type, hn_piece piece) {
  // A quarter is left for alignment, and for the solvers that each piece calls.
  const int64_t room = hn_scratch_room(plan) / 4 * 3;
  const int64_t fitting = hn_max(1, room / hn_product(line_elements, hn_size(type)));
  const int64_t batch_step = hn_max(1, fitting / lines);
  // Pieces start on tile edges, where they can.
  const int64_t line_step = fitting >= lines || fitting < 256 ? fitting : fitting / 256 * 256;
  const int64_t scratch_used = plan->scratch_used;
  for (int64_t item = 0; item < problem->batch; item += batch_step) {
    const hn_problem part =
        hn_problem_batch(problem, item, hn_min(batch_step, problem->batch - item));
    for (int64_t line = 0; line < lines; line += line_step) {
      HN_TRY(piece(plan, &part, line, hn_min(line_step, lines - line)));
      plan->scratch_used = scratch_used;
    }
  }
  return HONE_SUCCESS;
}
