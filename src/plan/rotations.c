#include "plan/rotations.h"

#include "plan/emit.h"

static hone_status emit(hn_plan *plan, const hn_problem *problem, const hn_source *source,
                        int operand_count) {
  const hn_operand *operands = ((const hn_rotation *)problem)->operands;
  const hn_argument arguments[] = {HN_OPERAND(operands[0]), HN_OPERAND(operands[1]),
                                   HN_OPERAND(operands[2]), HN_OPERAND(operands[3]),
                                   HN_OPERAND(operands[4])};
  hn_variant variant;
  hn_start_variant(&variant, source, problem, NULL, NULL, 1);
  return hn_emit(plan, &variant, 1, arguments, 2 * operand_count);
}

hone_status hn_plan_rotg(hn_plan *plan, const hn_problem *problem) {
  return emit(plan, problem, &hn_rotg_source, 4);
}

hone_status hn_plan_rotmg(hn_plan *plan, const hn_problem *problem) {
  return emit(plan, problem, &hn_rotmg_source, 5);
}
