// Split-K for the last wave of tiles alone, within the product's own launch. parts/last_wave.cl is
// the kernel's side.
#ifndef HONE_NVIDIA_LAST_WAVE_H
#define HONE_NVIDIA_LAST_WAVE_H

#include "matrix_units/job.h"

// Passed to the kernel as it is.
typedef struct hn_last_wave {
  cl_long scratch_offset; // in bytes
  cl_long piece_k;
  cl_uint whole_tiles; // the first ones, which fill whole waves
  cl_uint pieces;      // of each later tile; 1 if nothing is split
} hn_last_wave;

// Splits up to `pieces` ways, as far as the plan allows. A piece's sums take `piece_bytes`.
hn_last_wave hn_split_last_wave(hn_plan *plan, const hn_problem *problem, hn_sums sums,
                                int64_t tiles, int pieces, int64_t piece_bytes);

#endif
