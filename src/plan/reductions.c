// Vectors to one value each.
#include "plan/emit.h"
#include "plan/routines.h"

enum {
  STATE_WORDS = 3, // of 8 bytes, in the largest state of kernels/common/reductions.cl
  SHORT = 64,      // so many items are not worth sharing between threads
  CPU_STRIP = 256  // a CPU's thread reads several lines of the cache from each row
};

// The family's solvers give each vector whole work-groups. Those would be nearly idle on a short
// one, and would use one element of each line of the cache where the vectors lie side by side.
static bool is_better_across(const hn_problem *problem) {
  const hn_operand *x = &problem->a;
  return problem->batch > 1 && x->rows > 0 &&
         (x->rows <= SHORT || hn_abs(x->at.batch_stride) < hn_abs(x->at.row_stride));
}

static hone_status add_stages(hn_plan *plan, const hn_problem *problem, const void *unused,
                              int group_size) {
  (void)unused;
  const bool is_cpu = plan->device->kind == HN_CPU;
  const int strip = is_cpu ? CPU_STRIP : 1;
  const int64_t strips = hn_ceil_div(problem->batch, strip);
  const int64_t threads = 8 * (is_cpu ? plan->device->profile.cores : hn_lanes(plan->device));
  // The later stages take less scratch, together, than the first.
  const int64_t fitting = hn_scratch_room(plan) / 2 / (8L * STATE_WORDS) / problem->batch;
  const int64_t most_pieces = hn_max(hn_min(threads / strips, fitting), 1);
  hn_variant variant;
  hn_start_variant(&variant, &hn_reduce_across_source, problem, NULL, NULL, group_size);
  hn_define(&variant, "operation", problem->operation);
  hn_define(&variant, "strip", strip);

  int64_t count = problem->a.rows;
  int64_t share = hn_max(hn_ceil_div(count, most_pieces), SHORT);
  hn_operand from = problem->c; // the result stands in for scratch that goes unused
  for (bool is_first = true;; is_first = false) {
    const int64_t pieces = hn_ceil_div(count, share);
    const hn_operand to =
        pieces == 1 ? from : hn_scratch(plan, HONE_U64, STATE_WORDS, pieces, problem->batch, false);
    const hn_argument arguments[] = {HN_LONG(problem->batch),  HN_LONG(count),
                                     HN_LONG(share),           HN_UINT(is_first),
                                     HN_OPERAND(problem->a),   HN_OPERAND(problem->c),
                                     HN_PLACE(to.place),       HN_LONG(from.at.offset * 8),
                                     HN_LONG(to.at.offset * 8)};
    HN_TRY(hn_emit(plan, &variant, hn_ceil_div(strips * pieces, group_size), arguments,
                   HN_COUNT(arguments)));
    if (pieces == 1)
      return HONE_SUCCESS;
    from = to;
    count = pieces;
    share = SHORT;
  }
}

hone_status hn_plan_reduction(hn_plan *plan, const hn_problem *problem) {
  // Sums of such batches have GEMV, and a search has nothing else.
  if (problem->operation == HN_OP_ARGMAX && is_better_across(problem))
    return hn_add_helper(plan, problem, NULL, add_stages);
  // An empty vector may have no buffer, and the kernel, which reads none of it, still needs one.
  hn_problem reduction = *problem;
  if (problem->a.rows == 0)
    reduction.a.place = reduction.b.place = problem->c.place;
  return hn_choose(plan, &reduction);
}
