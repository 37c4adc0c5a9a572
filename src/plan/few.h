// What the solvers of gemm_few share. kernels/common/few.cl is the kernels' side.
#ifndef HONE_PLAN_FEW_H
#define HONE_PLAN_FEW_H

#include "plan/emit.h"
#include "plan/split.h"

// A solver may take more, in several passes.
enum { HN_FEW_COLUMNS = 16 };

// Whether its solvers read these columns where they lie. Others are copied first.
static inline bool hn_few_reads(const hn_operand *b) {
  return !hn_is_coded(b->type) && b->at.row_stride == 1;
}

// How a solver cuts the product up.
typedef struct hn_few_tiling {
  int64_t tile_m;
  int tile_n;
  int tile_k;      // that a piece of K is a multiple of; whole blocks of any format
  int64_t longest; // piece that it sums accurately
  int fill;        // K is split until each core has this many work-groups
  int lanes;       // for its kernel
  int run;         // the elements that it would move at once
} hn_few_tiling;

typedef struct hn_few_launch {
  const hn_problem *problem;
  hn_few_tiling tiling;
  hn_split split;
  hn_variant variant;
} hn_few_launch;

// Splits K, and starts the variant. The problem and the tiling are set already.
hone_status hn_start_few(hn_plan *plan, hn_few_launch *launch, const hn_source *source,
                         const hn_space *space, const int *values, int group_size);

// Adds the kernel, and whatever must follow it.
hone_status hn_finish_few(hn_plan *plan, const hn_few_launch *launch);

// The least power of two, from `least` on, that holds the columns, or else `most`.
static inline int hn_few_columns(const hn_problem *problem, int least, int most) {
  return (int)hn_power_of_two_from(hn_clamp(problem->c.cols, least, most));
}

#endif
