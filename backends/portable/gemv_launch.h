// The launch of a GPU's matrix-vector kernel, and the split-K reduction of its partial sums.
// parts/partial_sums.cl is the kernels' side.
#ifndef HONE_PORTABLE_GEMV_LAUNCH_H
#define HONE_PORTABLE_GEMV_LAUNCH_H

#include "plan/solver.h"
#include "plan/split.h"

typedef struct hn_gemv_launch {
  const hn_problem *problem;
  hn_split split;
  bool finishes; // the kernel itself adds up the partial sums
  hn_variant variant;
} hn_gemv_launch;

// Starts the variant of a kernel whose work-groups each make `tile` sums. The problem and the split
// are set already.
void hn_start_gemv(hn_gemv_launch *launch, const hn_plan *plan, const hn_source *source,
                   const hn_space *space, const int *values, int group_size, int tile);

// Adds the kernel's step, with `groups` for each problem of the batch, and then any reduction. The
// kernel takes three sizes, the number of splits, alpha, beta, a, b and RESULT_PARAMETERS.
hone_status hn_finish_gemv(hn_plan *plan, const hn_gemv_launch *launch, int64_t groups,
                           const int64_t sizes[3]);

#endif
