// A validated view, in the one form that covers every layout, structure and storage.
#ifndef HONE_PLAN_OPERAND_H
#define HONE_PLAN_OPERAND_H

#include <stdbool.h>

#include "base/types.h"

// A batch's second axis, or zeros. With p = first + b, matrix b lies at
//   p % inner_count * batch_stride + p / inner_count * stride.
typedef struct hn_outer_axis {
  cl_long stride;
  cl_uint inner_count, first;
} hn_outer_axis;

// Passed to kernels as it is: kernels/common/matrix.cl declares it too. Element (i, j) lies at
//   offset + i row_stride + j col_stride + row_growth i (i - 1) / 2 + col_growth j (j - 1) / 2.
// A band is a dense matrix with a short stride, and a packed triangle one whose stride grows or
// shrinks by one a column. So blocks and transposes of either keep this form.
//
// A quantised operand has a stride of 1 along its blocks, and otherwise counts bytes.
typedef struct hn_layout {
  cl_long offset, row_stride, col_stride, batch_stride;
  hn_outer_axis outer;
  // Values of j - i: the range that is stored, and the one that is the main diagonal.
  cl_long first_diagonal, last_diagonal, main_diagonal;
  cl_int row_growth, col_growth;
  cl_int conjugate;
  cl_int unit_diagonal; // reads as one, and is not stored
  cl_int hermitian;     // the diagonal is real, and a mirrored element is conjugated
  cl_int mirrored;      // what is not stored is the reflection of what is; otherwise it is zero
} hn_layout;

// The memory that an operand's offset counts from. All zeros is the call's scratch memory.
typedef struct hn_place {
  cl_mem buffer; // one of the library's own; if NULL, the memory is that in `slot`
  int slot;      // see runtime/memory.h
  int skew;      // elements past a multiple of HN_WIDEST_ALIGNMENT; only a pointer has any
} hn_place;

// In elements. No kernel gains from more, and buffers start as well aligned as any kernel needs.
enum { HN_WIDEST_ALIGNMENT = 128 };

typedef struct hn_operand {
  hn_place place;
  hone_type type;
  int64_t rows, cols;
  hn_layout at;
} hn_operand;

// A general matrix stored by columns, with no gaps within it or between those of a batch.
hn_operand hn_dense(cl_mem buffer, hone_type type, int64_t rows, int64_t cols);
hn_operand hn_dense_in(hn_place place, hone_type type, int64_t rows, int64_t cols);

hn_operand hn_transpose(hn_operand operand);
hn_operand hn_conjugated(hn_operand operand);
hn_operand hn_block(hn_operand operand, int64_t row, int64_t col, int64_t rows, int64_t cols);

// The same elements, last row first. The caller sees to the stored diagonals.
hn_operand hn_upside_down(hn_operand operand);

// The batch from matrix `index` on.
hn_operand hn_batch_from(hn_operand operand, int64_t index);

// Gives `operand` the stored diagonals and the structure of `model`.
hn_operand hn_structured_like(hn_operand operand, const hn_operand *model);

// Its low bits are those of the address of element (0, 0), counted in elements. The offset alone
// does not tell them, since a pointer may lead anywhere into an allocation.
static inline int64_t hn_start_bits(const hn_operand *operand) {
  return operand->place.skew + operand->at.offset;
}

// Whether one matrix serves the whole batch.
static inline bool hn_is_shared(const hn_operand *operand) {
  return !operand->at.batch_stride && !operand->at.outer.stride;
}

// The low bits that its matrices' distances from the first may have.
static inline int64_t hn_batch_bits(const hn_operand *operand, int64_t batch) {
  return batch > 1 || operand->at.outer.first ? operand->at.batch_stride | operand->at.outer.stride
                                              : 0;
}

// The steps that a whole batch takes along its first axis, and along its second.
static inline int64_t hn_inner_steps(const hn_operand *operand, int64_t batch) {
  return (operand->at.outer.inner_count ? operand->at.outer.inner_count : batch) - 1;
}

static inline int64_t hn_outer_steps(const hn_operand *operand, int64_t batch) {
  return operand->at.outer.inner_count ? batch / operand->at.outer.inner_count - 1 : 0;
}

static inline bool hn_is_empty(const hn_operand *operand) {
  return operand->rows == 0 || operand->cols == 0;
}

static inline bool hn_is_packed(const hn_operand *operand) {
  return operand->at.row_growth || operand->at.col_growth;
}

static inline bool hn_is_band(const hn_operand *operand) {
  return operand->at.last_diagonal - operand->at.first_diagonal < HN_HUGE;
}

// Whether memory holds the whole rectangle, even if only a triangle of it counts.
static inline bool hn_is_dense(const hn_operand *operand) {
  return !hn_is_band(operand) && !hn_is_packed(operand);
}

// Whether every element is stored as it is read, at two fixed strides.
static inline bool hn_is_general(const hn_operand *operand) {
  const hn_layout *at = &operand->at;
  const bool meets_diagonal =
      at->main_diagonal > -operand->rows && at->main_diagonal < operand->cols;
  return at->first_diagonal <= 1 - operand->rows && at->last_diagonal >= operand->cols - 1 &&
         !hn_is_packed(operand) && !(meets_diagonal && (at->unit_diagonal || at->hermitian));
}

// Whether a triangle's stored part lies below the diagonal.
static inline bool hn_is_lower(const hn_operand *operand) {
  return operand->at.last_diagonal <= operand->at.main_diagonal;
}

// Whether the elements of a column lie closer together than those of a row.
static inline bool hn_is_by_columns(const hn_operand *operand) {
  const hn_layout *at = &operand->at;
  if (hn_is_packed(operand))
    return at->col_growth != 0;
  if (hn_is_quantised(operand->type))
    return at->row_stride == 1;
  if (operand->rows == 1 || operand->cols == 1)
    return operand->cols == 1 ? hn_abs(at->row_stride) <= 1 || hn_abs(at->col_stride) != 1
                              : hn_abs(at->row_stride) == 1 && hn_abs(at->col_stride) != 1;
  // A band of one or two diagonals has a stride of 0 or 1 between its columns.
  return hn_abs(at->row_stride) == 1 ||
         (hn_abs(at->col_stride) != 1 && hn_abs(at->row_stride) <= hn_abs(at->col_stride));
}

// The elements from the lowest address to the highest, of a dense batch.
void hn_span(const hn_operand *operand, int64_t batch, int64_t *lowest, int64_t *highest);

#endif
