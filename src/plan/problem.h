// One piece of work for one kernel family.
#ifndef HONE_PLAN_PROBLEM_H
#define HONE_PLAN_PROBLEM_H

#include "plan/epilogue.h"
#include "plan/operand.h"
#include "tuning/shape.h"

// A validated hone_window. kernels/common/window.cl declares it too.
typedef struct hn_window {
  cl_int channels, height, width, out_h, out_w;
  cl_int kernel_h, kernel_w, pad_h, pad_w, stride_h, stride_w, dilation_h, dilation_w, flip;
  cl_int channels_last, groups;
  cl_int all_channels; // that the image has, if `channels` are those of one group
  // 2^31 over `channels` and over kernel_w, rounded up, for kernels that gather
  cl_uint per_channel, per_column;
} hn_window;

// Those of one output channel.
static inline int64_t hn_positions_of(const hn_window *window) {
  return (int64_t)window->out_h * window->out_w;
}

// A checked hone_groups. An absent operand has type 0.
typedef struct hn_groups {
  hn_operand sizes, indices;
} hn_groups;

// Eigenvectors are right ones. An absent operand has type 0.
typedef struct hn_vectors {
  hn_operand left, right;
} hn_vectors;

// kernels/common/items.cl has the same numbers.
typedef enum hn_listing { HN_NO_LIST = 0, HN_LIST_OF_ITEMS = 1, HN_LIST_OF_GROUPS = 2 } hn_listing;

// The output is always c.
//   gemm             c = alpha a b + beta c; a or c may be a triangle
//   gemm_few         the same for a general a, and a few columns whose elements are neighbours
//   gemv_n           c = alpha a b + beta c, with a stored by columns
//   gemv_t           c = alpha transpose(a) b + beta c, likewise
//   symv             as gemv_n, with a mirrored
//   solve            c = inverse(a) c
//   copy, transpose  c = alpha a, padded with zeros
//   potrf, getrf, geqrf  c becomes its factors, and b gets the pivots or tau
typedef struct hn_problem {
  hn_family family;
  hn_operation operation;
  hone_type compute;
  hone_math math; // a permission, which the shape's precision tells a solver of
  int64_t batch;
  hone_scalar alpha, beta;
  hn_operand a, b, c;
  hn_operand info;         // of LAPACK's routines: an integer for each matrix
  bool is_transposed;      // the same: they apply the transpose of what a and b stand for
  bool counts_from_one;    // their pivots
  bool in_place;           // gemm and gemv: b is c, and a is triangular
  bool is_rank_2k;         // gemm: the product with the memory of a and b exchanged is added too
  bool needs_matrix_units; // gemm: it pays on no other solver
  bool keeps_fp8;          // gemm: it may be summed as fp8's matrix units do
  // gemm: if not 0, b stands for the sum of three planes, so many columns apart. See planes.c.
  int64_t plane_gap;
  hn_epilogue epilogue; // gemm, gemv_n, gemv_t and symv
  // gemm and copy: if set, a is the matrix of patches of an image, whose stride is a's row_stride.
  // Its rows may go on into further images, col_stride apart.
  const hn_window *window;
  bool has_patches_in_b; // gemm: that matrix is the transpose of b instead
  hn_window convolution; // of a call, before it is such a product
  // gemm and map: if set, holds the scalars and added offsets of each problem of the batch.
  cl_mem items;
  int64_t item_offset_bits; // all those offsets, or-ed: it tells how well they are aligned
  // gemm and gemm_few: such a list that a kernel has made of groups, in scratch memory. Each item
  // has some of the columns.
  bool is_grouped;
  int64_t group_items;
  union {
    hn_groups groups;   // of a call, before that
    hn_vectors vectors; // of the eigenproblem and the SVD
  };
} hn_problem;

static inline hn_listing hn_listing_of(const hn_problem *problem) {
  return problem->is_grouped ? HN_LIST_OF_GROUPS : problem->items ? HN_LIST_OF_ITEMS : HN_NO_LIST;
}

static inline bool hn_patches_in_a(const hn_problem *problem) {
  return problem->window && !problem->has_patches_in_b;
}

bool hn_has_two_axes(const hn_problem *problem);

// Whether a floating-point product has a factor that it must decode.
static inline bool hn_decodes(const hn_problem *problem) {
  return (hn_is_coded(problem->a.type) || hn_is_coded(problem->b.type)) &&
         hn_is_floating(problem->compute);
}

// Whether a batch's matrices a are each too small to occupy a work-group.
static inline bool hn_is_tiny_batch(const hn_problem *problem) {
  return problem->batch >= 16 && hn_product(problem->a.rows, problem->a.cols) <= 1024;
}

// The problem for a kernel to which an epilogue adds little, so that one variant serves with any or
// with none. Networks sum in fp32, and other kernels are spared it.
static inline hn_problem hn_with_generic_epilogue(hn_problem problem) {
  problem.epilogue.is_generic = problem.compute == HONE_F32;
  return problem;
}

// What a GEMM turns a coded a into.
hone_type hn_decoded_type_of_a(const hn_problem *problem);

hn_shape hn_problem_shape(const hn_problem *problem);

// The plainest problem of a shape, for estimates, self-tests and timings: operands a, b and c
// are dense and start their buffers; alpha is 1; beta is 0, but 1 for AXPY; a triangle is lower
// with a unit diagonal. The buffers may be NULL if it is not launched.
hn_problem hn_problem_from_shape(const hn_shape *shape, const cl_mem buffers[3]);

// Solvers need a K. This gives a product whose alphas are all zero factors that they never read.
void hn_give_unread_factors(hn_problem *problem, hone_type a_type, hone_type b_type);

// The same product as transpose(c) = transpose(b) transpose(a).
hn_problem hn_transposed_product(const hn_problem *problem);

// The same product for some of c's rows, and for some of its columns.
hn_problem hn_product_rows(const hn_problem *problem, int64_t first, int64_t count);
hn_problem hn_product_columns(const hn_problem *problem, int64_t first, int64_t count);

// The same work on `count` problems of the batch, from `first` on.
hn_problem hn_problem_batch(const hn_problem *problem, int64_t first, int64_t count);

#endif
