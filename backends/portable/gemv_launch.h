// The launch of a GPU's matrix-vector kernel, and the split-K reduction of its partial sums.
// parts/partial_sums.cl is the kernels' side.
#ifndef HONE_PORTABLE_GEMV_LAUNCH_H
#define HONE_PORTABLE_GEMV_LAUNCH_H

#include "plan/solver.h"
#include "plan/split.h"

typedef struct hn_gemv_launch {
  const hn_problem *problem;
  hn_split split;
  bool can_finish; // the kernel is compiled to add up partial sums itself
  bool finishes;   // and it does so
  hn_problem pass; // what the kernel is given
  hn_variant variant;
} hn_gemv_launch;

// Starts the variant of a kernel whose work-groups each make `tile` sums. The problem and the split
// are set already.
void hn_start_gemv(hn_gemv_launch *launch, const hn_plan *plan, const hn_source *source,
                   const hn_space *space, const int *values, int group_size, int tile);

// Adds the kernel's step, with `groups` for each problem of the batch, and then any reduction. The
// kernel takes its `own` arguments, and then GEMV_PARAMETERS.
hone_status hn_finish_gemv(hn_plan *plan, const hn_gemv_launch *launch, int64_t groups,
                           const hn_argument *own, int own_count);

#endif
