// Split-K. Long sums with few results leave a device idle. They are cut into pieces, which run side
// by side into scratch memory and are then added in a fixed order, so that results are
// reproducible.
#ifndef HONE_PLAN_SPLIT_H
#define HONE_PLAN_SPLIT_H

#include "plan/plan.h"

// The most terms that one running sum takes. Equal terms, which are the worst, then lose under
// 0.04% in fp32. A solver splits a longer sum, or has its kernel go in blocks
// (common/long_sums.cl).
enum { HN_LONGEST_CHAIN = 1 << 14 };

typedef struct hn_split {
  int64_t count;   // of pieces
  int64_t length;  // terms in each
  hn_problem pass; // for the solver's kernel: the problem itself, or one that writes partial sums
} hn_split;

typedef struct hn_sums {
  int64_t groups;   // work-groups for one problem of the batch, if nothing is split
  int fill;         // work-groups wanted for each core
  int64_t terms;    // in each sum
  int64_t multiple; // of a piece's length
  int64_t shortest; // piece that is worth its overhead
  int64_t longest;  // piece that is summed accurately, or 0 for any
} hn_sums;

// Whether a kernel whose running sums take `chain` terms must go in blocks.
static inline bool hn_needs_blocks(const hn_problem *problem, int64_t chain) {
  return chain > HN_LONGEST_CHAIN && hn_is_floating(problem->compute);
}

// Into how many of the `wanted` pieces the last wave's tiles can be cut, if the others stay whole.
static inline int64_t hn_last_wave_pieces(hn_sums sums, int wanted) {
  return hn_clamp(sums.terms / sums.shortest, 1, wanted);
}

// How many pieces hn_split_sums makes, if scratch memory holds them.
int64_t hn_split_count(const hn_device *device, const hn_problem *problem, hn_sums sums);

void hn_split_sums(hn_plan *plan, const hn_problem *problem, hn_sums sums, hn_split *split);

// For a solver that cuts its sums itself, into no more pieces than scratch memory holds.
int64_t hn_most_pieces(const hn_plan *plan, const hn_problem *problem);
void hn_split_into(hn_plan *plan, const hn_problem *problem, int64_t count, hn_split *split);

// The same product with no epilogue, into `count` partial sums of each result, in scratch memory.
hn_problem hn_into_partial_sums(hn_plan *plan, const hn_problem *problem, int64_t count);

// Adds the step that turns partial sums into the problem's result, if there are any. It applies
// alpha, beta and the epilogue, none of which the pass has then.
hone_status hn_combine(hn_plan *plan, const hn_problem *problem, const hn_split *split);

// The same for whole sums in scratch memory, which may be integers.
hone_status hn_finish_sums(hn_plan *plan, const hn_problem *problem, const hn_operand *sums);

// The epilogue alone, which is what is left of a product with no terms.
hone_status hn_add_epilogue(hn_plan *plan, const hn_problem *problem);

#endif
