// What the solvers of the gemm family share.
#ifndef HONE_PLAN_GEMM_H
#define HONE_PLAN_GEMM_H

#include "plan/emit.h"
#include "plan/split.h"

// kernels/common/forms.cl has the same numbers. A triangular A is a whole square.
typedef enum hn_form {
  HN_FORM_GENERAL = 0,
  HN_FORM_TRIANGULAR = 1,
  HN_FORM_PATCHES = 2,
  HN_FORM_MIRRORED = 3,
  HN_FORM_BLOCKS = 4 // quantised, along K
} hn_form;

static inline hn_form hn_form_of_a(const hn_problem *problem) {
  if (hn_patches_in_a(problem))
    return HN_FORM_PATCHES;
  if (hn_is_quantised(problem->a.type))
    return HN_FORM_BLOCKS;
  if (hn_is_general(&problem->a))
    return HN_FORM_GENERAL;
  return problem->a.at.mirrored ? HN_FORM_MIRRORED : HN_FORM_TRIANGULAR;
}

// Whether a problem's patches can be gathered 16 bytes at a time, in 32-bit arithmetic.
bool hn_can_gather(const hn_problem *problem);

// With less of K than this, in the type that a kernel holds it in, a split cannot repay its launch.
enum { HN_SHORTEST_SPLIT_BYTES = 2048 };

// How a GEMM kernel cuts a product up.
typedef struct hn_gemm_tiling {
  int tile_m, tile_n, tile_k;
  int term_bytes;
  int fill;
} hn_gemm_tiling;

// The kernels split neither a list, whose results have scalars of their own, nor a triangle.
static inline bool hn_can_split_k(const hn_problem *problem) {
  return !hn_listing_of(problem) && hn_form_of_a(problem) != HN_FORM_TRIANGULAR;
}

static inline hn_sums hn_gemm_sums(const hn_problem *problem, hn_gemm_tiling tiling) {
  const int64_t k = problem->a.cols;
  const int64_t tiles_m = hn_ceil_div(problem->c.rows, tiling.tile_m);
  const int64_t tiles_n = hn_ceil_div(problem->c.cols, tiling.tile_n);
  const int64_t tiles = hn_product(tiles_m, tiles_n);
  const bool splits = k * tiling.term_bytes >= HN_SHORTEST_SPLIT_BYTES && hn_can_split_k(problem);
  return (hn_sums){.groups =
                       hn_is_general(&problem->c) ? tiles : (tiles + hn_max(tiles_m, tiles_n)) / 2,
                   .fill = tiling.fill,
                   .terms = k,
                   .multiple = tiling.tile_k,
                   .shortest = splits ? 2LL * tiling.tile_k : k};
}

// The work-groups for a C that is a triangle, as kernels/common/tile_order.cl counts them.
typedef struct hn_folding {
  int64_t height; // for each pair of columns of tiles
  int64_t groups;
} hn_folding;

hn_folding hn_fold_triangle(const hn_operand *c, int tile_m, int tile_n);

#endif
