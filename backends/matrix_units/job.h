// What the solvers for any vendor's matrix units share in describing a launch.
#ifndef HONE_MATRIX_UNITS_JOB_H
#define HONE_MATRIX_UNITS_JOB_H

#include "matrix_units/inputs.h"
#include "plan/gemm.h"
#include "plan/split.h"

// Passed to kernels as it is: matrix_units/parts/job.cl has its twin.
typedef struct hn_job {
  cl_long m, n, k;
  cl_long split_k; // K is cut into `splits` pieces of this length
  cl_uint splits;
  cl_uint results; // one for each piece of each problem of the batch
  cl_uint tiles_m, tiles_n, band;
  cl_uint bottom_first;           // a lower triangle's longest rows start first
  cl_uint a_matrices, b_matrices; // in memory, planes counted
} hn_job;

// How a solver cuts a product up.
typedef struct hn_job_tiling {
  int tile_m, tile_n, tile_k;
  int band, fill;
  int planes;
} hn_job_tiling;

typedef struct hn_job_launch {
  hn_inputs inputs;
  hn_split split;
  hn_job job;
  bool repairs;
  hn_variant variant;
} hn_job_launch;

// Whether `mma` takes the precision through the fp64 instructions.
static inline bool hn_is_on_fp64(hone_type precision) {
  return hn_size(precision) >= 4 && precision != HN_TF32;
}

// From this much of K on, a sum may be worth splitting however small the product.
enum { HN_LONG_SUM_BYTES = 2048 };

// The sums of a product with these tiles, as hn_split_sums takes them.
hn_sums hn_sums_of(const hn_problem *problem, int tile_m, int tile_n, int tile_k, int fill);

// Splits K if that pays, and starts the variant with what both kernels must be told.
void hn_start_job(hn_plan *plan, const hn_inputs *inputs, const hn_job_tiling *tiling,
                  const hn_source *source, const hn_space *space, const int *values, int group_size,
                  hn_job_launch *launch);

// hn_alignment of the columns that the kernel writes; 0 if C is stored by rows.
int hn_result_alignment(const hn_job_launch *launch);

// Adds the kernel, with its `own` arguments before JOB_PARAMETERS, and whatever must follow it.
hone_status hn_finish_job(hn_plan *plan, const hn_job_launch *launch, int64_t groups,
                          const hn_argument *own, int own_count);

#endif
