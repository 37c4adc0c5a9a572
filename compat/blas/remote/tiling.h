// Cuts a level-3 call's output into tiles, and the work for each tile into steps. A step is a BLAS
// call on blocks of the program's arrays, so either the device or the host can make it. Taken in
// order, the steps amount to the call; a call of another level is its own only step.
#ifndef HONE_BLAS_TILING_H
#define HONE_BLAS_TILING_H

#include "common/call.h"

typedef struct blas_tiling {
  const blas_call *call;
  blas_shape whole, tile; // the last tile each way may be smaller
  blas_shape counts;
  blas_number alpha, mirrored_alpha, beta, one, minus_one; // as GEMM takes them
} blas_tiling;

// No block will take more than `tile_bytes`, packed.
void blas_cut(const blas_call *call, int64_t tile_bytes, blas_tiling *tiling);

// Keeps the tiles, and leaves their sums whole where a step can hold them, as the host would.
void blas_join_steps(blas_tiling *tiling);

bool blas_is_one_step(const blas_tiling *tiling);
int64_t blas_tile_count(const blas_tiling *tiling);

// False past the tile's last step. A tile outside a triangle has none.
bool blas_step(const blas_tiling *tiling, int64_t tile, int index, blas_call *step);

#endif
