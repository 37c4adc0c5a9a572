#include "remote/tiling.h"

#include "common/region.h"
#include "common/routines.h"

// Kernels work in tiles of their own, which divide this.
enum { KERNEL_MULTIPLE = 256 };

// Rows, columns or terms of a sum: `count` of them from `first` on.
typedef struct span {
  int first, count;
} span;

// A block of op(X), as GEMM takes it.
typedef struct block {
  void *data;
  int ld, trans;
} block;

// ---- The sizes of tiles ------------------------------------------------------------------------

// The longest extent whose blocks fit beside both of the others.
static int stretched(int whole, int64_t elements, int other, int another) {
  const int64_t room =
      elements / blas_round_up(blas_max(blas_max(other, another), 1), BLAS_PITCH_MULTIPLE);
  return (int)blas_min(whole, room - room % BLAS_PITCH_MULTIPLE);
}

// As many tiles as `extent` gives, but of nearly equal size.
static int evened(int whole, int extent) {
  if (extent >= whole)
    return extent;
  const int64_t even = blas_divide_up(whole, blas_divide_up(whole, extent));
  return (int)blas_min(extent, blas_round_up(even, KERNEL_MULTIPLE));
}

// Square tiles move the least data. Where the matrices are narrow, tiles grow longer instead, but
// the blocks of a structured matrix stay square.
static blas_shape choose_tile(const blas_call *call, blas_shape whole, int64_t elements) {
  int64_t side = BLAS_PITCH_MULTIPLE;
  while (4 * side * side <= elements)
    side *= 2;
  blas_shape tile = {(int)blas_min(whole.rows, side), (int)blas_min(whole.cols, side),
                     (int)blas_min(whole.depth, side)};
  const bool general = !call->uplo;
  if (!call->side)
    tile.depth = stretched(whole.depth, elements, tile.rows, tile.cols);
  if (general || call->side == 'L')
    tile.cols = stretched(whole.cols, elements, tile.rows, tile.depth);
  if (general || call->side == 'R')
    tile.rows = stretched(whole.rows, elements, tile.cols, tile.depth);
  return (blas_shape){evened(whole.rows, tile.rows), evened(whole.cols, tile.cols),
                      evened(whole.depth, tile.depth)};
}

static int count_of(int whole, int extent) {
  return whole > extent ? (int)blas_divide_up(whole, extent) : 1;
}

void blas_cut(const blas_call *call, int64_t tile_bytes, blas_tiling *tiling) {
  *tiling = (blas_tiling){.call = call, .counts = {1, 1, 1}};
  if (blas_level(call->routine) < 3)
    return;
  const hone_type type = call->routine->type;
  const blas_shape whole = tiling->whole = blas_shape_of(call);
  const blas_shape tile = tiling->tile =
      choose_tile(call, whole, tile_bytes / blas_type_size(type));
  tiling->counts = (blas_shape){count_of(whole.rows, tile.rows), count_of(whole.cols, tile.cols),
                                count_of(whole.depth, tile.depth)};
  blas_store(type, blas_alpha(call), &tiling->alpha);
  blas_store(type,
             blas_has(call, BLAS_CONJUGATES) ? blas_conjugate(blas_alpha(call)) : blas_alpha(call),
             &tiling->mirrored_alpha);
  blas_store(type, blas_beta(call), &tiling->beta);
  blas_store(type, blas_real(1), &tiling->one);
  blas_store(type, blas_real(-1), &tiling->minus_one);
}

void blas_join_steps(blas_tiling *tiling) {
  if (!tiling->call->side) {
    tiling->tile.depth = tiling->whole.depth;
    tiling->counts.depth = 1;
  }
}

int64_t blas_tile_count(const blas_tiling *tiling) {
  return (int64_t)tiling->counts.rows * tiling->counts.cols;
}

bool blas_is_one_step(const blas_tiling *tiling) {
  return blas_tile_count(tiling) == 1 && tiling->counts.depth == 1;
}

// ---- Steps -------------------------------------------------------------------------------------

// One tile of the output.
typedef struct target {
  const blas_tiling *tiling;
  const blas_call *call;
  span rows, cols;
  block output;
} target;

static span nth_span(int whole, int extent, int64_t index) {
  return (span){(int)(index * extent), (int)blas_min(extent, whole - index * extent)};
}

static span nth_terms(const target *to, int index) {
  return nth_span(to->tiling->whole.depth, to->tiling->tile.depth, index);
}

static block block_at(const blas_call *call, void *array, int ld, int trans, span rows, span cols) {
  return (block){blas_matrix_element(call, array, ld, trans, rows.first, cols.first), ld, trans};
}

static blas_call product(const target *to, const void *alpha, block left, block right, span terms,
                         const void *beta) {
  return (blas_call){.routine = blas_gemm_routine(to->call->routine->type),
                     .host = to->call->host,
                     .transa = left.trans,
                     .transb = right.trans,
                     .m = to->rows.count,
                     .n = to->cols.count,
                     .k = terms.count,
                     .alpha = alpha,
                     .a = left.data,
                     .lda = left.ld,
                     .b = right.data,
                     .ldb = right.ld,
                     .beta = beta,
                     .c = to->output.data,
                     .ldc = to->output.ld};
}

// Beta scales the tile once. Its real part comes first, so the value also serves as a real scalar.
static const void *beta_of_step(const target *to, int index) {
  return index == 0 ? &to->tiling->beta : &to->tiling->one;
}

static bool general_step(const target *to, int index, blas_call *step) {
  const blas_call *call = to->call;
  if (index >= to->tiling->counts.depth)
    return false;
  const span terms = nth_terms(to, index);
  *step =
      product(to, call->alpha, block_at(call, call->a, call->lda, call->transa, to->rows, terms),
              block_at(call, call->b, call->ldb, call->transb, terms, to->cols), terms,
              beta_of_step(to, index));
  return true;
}

// GEMMT, SYRK and their kin: the routine itself on the diagonal, and one or two products off it.
static bool update_step(const target *to, int index, blas_call *step) {
  const blas_call *call = to->call;
  const bool diagonal = to->rows.first == to->cols.first;
  const int products = !diagonal && call->routine->operation == BLAS_SYR2K ? 2 : 1;
  const bool stored = diagonal || (to->rows.first < to->cols.first) == (call->uplo == 'U');
  if (!stored || index / products >= to->tiling->counts.depth)
    return false;

  const span terms = nth_terms(to, index / products);
  const int trans = call->transa;
  const int trans_right = call->transb ? call->transb : trans == 'N' ? blas_mirror(call) : 'N';
  if (diagonal) {
    *step = *call;
    step->n = to->rows.count;
    step->k = terms.count;
    step->a = block_at(call, call->a, call->lda, trans, to->rows, terms).data;
    step->b = block_at(call, call->b, call->ldb, trans_right, terms, to->cols).data;
    step->beta = beta_of_step(to, index);
    step->c = to->output.data;
    return true;
  }
  const bool second = index % products == 1,
             right_is_b = call->transb || (products == 2 && !second);
  const block left = block_at(call, second ? call->b : call->a, second ? call->ldb : call->lda,
                              trans, to->rows, terms);
  const block right = block_at(call, right_is_b ? call->b : call->a,
                               right_is_b ? call->ldb : call->lda, trans_right, terms, to->cols);
  *step = product(to, second ? &to->tiling->mirrored_alpha : &to->tiling->alpha, left, right, terms,
                  beta_of_step(to, index));
  return true;
}

// In a call with a side: the rows and columns of A's diagonal block that belongs to the tile.
static span own_terms(const target *to) {
  return to->call->side == 'L' ? to->rows : to->cols;
}

static block block_of_b(const target *to, span terms) {
  const blas_call *call = to->call;
  const bool left = call->side == 'L';
  return block_at(call, call->b, call->ldb, 'N', left ? terms : to->rows, left ? to->cols : terms);
}

// The routine itself, with A's diagonal block.
static blas_call diagonal_step(const target *to) {
  const span own = own_terms(to);
  blas_call step = *to->call;
  step.m = to->rows.count;
  step.n = to->cols.count;
  step.a = block_at(&step, step.a, step.lda, 'N', own, own).data;
  step.b = block_of_b(to, own).data;
  return step;
}

// A product with a block off A's diagonal, from the call's side.
static blas_call sided_product(const target *to, const void *alpha, int trans, span terms,
                               const void *beta) {
  const blas_call *call = to->call;
  const block b = block_of_b(to, terms);
  if (call->side == 'L')
    return product(to, alpha, block_at(call, call->a, call->lda, trans, to->rows, terms), b, terms,
                   beta);
  return product(to, alpha, b, block_at(call, call->a, call->lda, trans, terms, to->cols), terms,
                 beta);
}

// Whether the triangle of op(A) holds the blocks whose terms come before the tile's own.
static bool holds_earlier_terms(const blas_call *call, int trans) {
  return ((call->uplo == 'L') == (trans == 'N')) == (call->side == 'L');
}

static bool mirrored_step(const target *to, int index, blas_call *step) {
  const blas_call *call = to->call;
  if (index >= to->tiling->counts.depth)
    return false;
  const span terms = nth_terms(to, index), own = own_terms(to);
  if (terms.first == own.first) {
    *step = diagonal_step(to);
    step->beta = beta_of_step(to, index);
    step->c = to->output.data;
  } else {
    const bool stored = (terms.first < own.first) == holds_earlier_terms(call, 'N');
    *step = sided_product(to, call->alpha, stored ? 'N' : blas_mirror(call), terms,
                          beta_of_step(to, index));
  }
  return true;
}

// TRMM multiplies by the diagonal block, then adds the others. TRSM subtracts them, then solves.
static bool triangular_step(const target *to, int index, blas_call *step) {
  const blas_call *call = to->call;
  const blas_tiling *tiling = to->tiling;
  const int own = own_terms(to).first / tiling->tile.depth;
  const bool earlier = holds_earlier_terms(call, call->transa);
  const int first = earlier ? 0 : own + 1;
  // With alpha = 0 a solve must not read A, nor what B held.
  const int others = blas_is(blas_alpha(call), 0) ? 0
                     : earlier                    ? own
                                                  : tiling->counts.depth - first;
  if (index > others)
    return false;
  const bool solves = call->routine->operation == BLAS_TRSM;
  const void *scale = index == 0 ? call->alpha : &tiling->one;
  if (index == (solves ? others : 0)) {
    *step = diagonal_step(to);
    step->alpha = scale;
  } else if (solves) {
    // The block that was solved last is needed last.
    const span terms = nth_terms(to, earlier ? index : first + others - 1 - index);
    *step = sided_product(to, &tiling->minus_one, call->transa, terms, scale);
  } else {
    *step = sided_product(to, call->alpha, call->transa, nth_terms(to, first + index - 1), scale);
  }
  return true;
}

// Tiles go column by column, unless they depend on each other. Then a solve goes towards those that
// need its results, and a product goes away from those that need its inputs. Tiles that are
// independent lie side by side in that order, so that none waits for the one before.
static target target_of(const blas_tiling *tiling, int64_t tile) {
  const blas_call *call = tiling->call;
  const blas_shape counts = tiling->counts;
  const bool by_rows = call->diag && call->side == 'L';
  const int64_t inner = by_rows ? counts.cols : counts.rows;
  int64_t outer = tile / inner;
  if (call->diag &&
      holds_earlier_terms(call, call->transa) != (call->routine->operation == BLAS_TRSM))
    outer = counts.depth - 1 - outer;

  const span rows = nth_span(tiling->whole.rows, tiling->tile.rows, by_rows ? outer : tile % inner);
  const span cols = nth_span(tiling->whole.cols, tiling->tile.cols, by_rows ? tile % inner : outer);
  return (target){tiling, call, rows, cols,
                  call->diag ? block_at(call, call->b, call->ldb, 'N', rows, cols)
                             : block_at(call, call->c, call->ldc, 'N', rows, cols)};
}

bool blas_step(const blas_tiling *tiling, int64_t tile, int index, blas_call *step) {
  const blas_call *call = tiling->call;
  if (blas_is_one_step(tiling)) {
    *step = *call;
    return index == 0;
  }
  const target to = target_of(tiling, tile);
  if (call->diag)
    return triangular_step(&to, index, step);
  if (call->side)
    return mirrored_step(&to, index, step);
  return call->uplo ? update_step(&to, index, step) : general_step(&to, index, step);
}
