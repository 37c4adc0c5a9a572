#include "plan/split.h"

#include "plan/emit.h"

enum { STRIP_LENGTH = 4 };

int64_t hn_most_pieces(const hn_plan *plan, const hn_problem *problem) {
  const hn_operand *c = &problem->c;
  const int64_t rows = c->cols > 1 ? hn_aligned_stride(c->rows) : c->rows;
  const int64_t elements = hn_product(hn_product(rows, c->cols), problem->batch);
  return hn_max(1, hn_scratch_room(plan) / hn_size(problem->compute) / elements);
}

int64_t hn_split_count(const hn_device *device, const hn_problem *problem, hn_sums sums) {
  const int64_t filling =
      (int64_t)device->profile.cores * sums.fill / hn_product(sums.groups, problem->batch);
  const int64_t least = sums.longest ? hn_ceil_div(sums.terms, sums.longest) : 1;
  return filling < 2 ? least : hn_max(least, hn_min(filling, sums.terms / sums.shortest));
}

void hn_split_sums(hn_plan *plan, const hn_problem *problem, hn_sums sums, hn_split *split) {
  int64_t count = hn_split_count(plan->device, problem, sums);
  count = count > 1 ? hn_min(count, hn_most_pieces(plan, problem)) : 1;
  split->length = hn_round_up(hn_ceil_div(sums.terms, count), sums.multiple);
  hn_split_into(plan, problem, hn_ceil_div(sums.terms, split->length), split);
}

hn_problem hn_into_partial_sums(hn_plan *plan, const hn_problem *problem, int64_t count) {
  const hn_operand *c = &problem->c;
  hn_problem pass = *problem;
  pass.c = hn_structured_like(
      hn_scratch(plan, problem->compute, c->rows, c->cols, problem->batch * count, c->cols > 1), c);
  pass.c.at.hermitian = false; // a diagonal is real only after the product with alpha
  if (plan->explanation)
    plan->explanation->split = count;
  pass.alpha = HN_ONE;
  pass.beta = HN_ZERO;
  // With a narrow C it is another kernel in any case.
  pass.epilogue =
      c->type == problem->compute ? hn_epilogue_deferred(problem->epilogue) : (hn_epilogue){0};
  return pass;
}

void hn_split_into(hn_plan *plan, const hn_problem *problem, int64_t count, hn_split *split) {
  split->count = count;
  split->pass = count == 1 ? *problem : hn_into_partial_sums(plan, problem, count);
}

static hone_status add_combine(hn_plan *plan, const hn_problem *problem, const void *detail,
                               int group_size) {
  const hn_split *split = detail;
  const hn_operand *c = &problem->c;
  const int64_t threads = 8 * hn_lanes(plan->device); // that fill it
  // With an element a thread, a large result would take longer to start than to add.
  const bool is_large = c->rows * c->cols * problem->batch > threads && c->cols >= STRIP_LENGTH;
  const int work = is_large ? STRIP_LENGTH : 1;
  const int64_t strips = c->rows * hn_ceil_div(c->cols, work) * problem->batch;
  // Threads share a strip while that keeps more of the device busy.
  int reducers = 1;
  while (reducers < group_size && reducers * 4 < split->count && strips * reducers < threads)
    reducers *= 2;

  hn_problem sum = hn_with_generic_epilogue(*problem);
  sum.a = sum.b = (hn_operand){.type = split->count ? split->pass.c.type : problem->compute};
  hn_variant variant;
  hn_start_variant(&variant, &hn_combine_source, &sum, NULL, NULL, group_size);
  hn_define(&variant, "work", STRIP_LENGTH);
  const hn_argument arguments[] = {HN_LONG(c->rows),
                                   HN_LONG(c->cols),
                                   HN_LONG(strips),
                                   HN_LONG(hn_ceil_div(c->cols, work)),
                                   HN_UINT(split->count),
                                   HN_UINT(reducers),
                                   HN_UINT(work),
                                   HN_NUMBER(problem->compute, problem->alpha),
                                   HN_NUMBER(problem->compute, problem->beta),
                                   HN_OPERAND(split->pass.c),
                                   HN_OPERAND(*c)};
  return hn_emit_with_extras(plan, &sum, &variant, hn_ceil_div(strips, group_size / reducers),
                             arguments, HN_COUNT(arguments));
}

hone_status hn_combine(hn_plan *plan, const hn_problem *problem, const hn_split *split) {
  return split->count == 1 ? HONE_SUCCESS : hn_add_helper(plan, problem, split, add_combine);
}

hone_status hn_finish_sums(hn_plan *plan, const hn_problem *problem, const hn_operand *sums) {
  return hn_add_helper(plan, problem, &(hn_split){.count = 1, .pass.c = *sums}, add_combine);
}

hone_status hn_add_epilogue(hn_plan *plan, const hn_problem *problem) {
  hn_problem empty = *problem;
  empty.alpha = HN_ZERO;
  if (!hn_is_by_columns(&empty.c))
    empty = hn_transposed_product(&empty);
  return hn_combine(plan, &empty, &(hn_split){.count = 0, .pass = empty});
}
