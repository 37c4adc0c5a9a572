// Making views. Arithmetic wraps, since nothing is checked until a routine gets the view.
#include "api/quantised.h"

// Programs and bindings hold these by value, so new fields take the room of reserved ones.
_Static_assert(sizeof(hone_view) == 128 + 2 * sizeof(void *), "hone_view has changed its size");
_Static_assert(sizeof(hone_epilogue) == sizeof(hone_view) + 512,
               "hone_epilogue has changed its size");

// A routine refuses it, which is how a bad layout is reported.
#define NO_STORAGE ((hone_storage)-1)

static int64_t length_in_strides(hone_type type, int64_t length) {
  return hn_is_quantised(type) ? hn_bytes_of(type, hn_clamp(length, 0, HN_HUGE)) : length;
}

hone_view hone_matrix(cl_mem buffer, hone_type type, hone_layout layout, int64_t rows,
                      int64_t cols) {
  const int by_rows = layout == HONE_ROW_MAJOR;
  const int64_t line = length_in_strides(type, by_rows ? cols : rows);
  return (hone_view){.buffer = buffer,
                     .type = type,
                     .storage = by_rows || layout == HONE_COL_MAJOR ? HONE_DENSE : NO_STORAGE,
                     .rows = rows,
                     .cols = cols,
                     .batch = 1,
                     .row_stride = by_rows ? line : 1,
                     .col_stride = by_rows ? 1 : line};
}

hone_view hone_vector(cl_mem buffer, hone_type type, int64_t length) {
  return hone_matrix(buffer, type, HONE_COL_MAJOR, length, 1);
}

// By columns, BLAS keeps (i, j) at upper_bands + i - j + j ld,
// and by rows at lower_bands + j - i + i ld.
hone_view hone_band_matrix(cl_mem buffer, hone_type type, hone_layout layout, int64_t rows,
                           int64_t cols, int64_t lower_bands, int64_t upper_bands, int64_t ld) {
  const int by_rows = layout == HONE_ROW_MAJOR;
  hone_view view = hone_matrix(buffer, type, layout, rows, cols);
  view.storage = view.storage == HONE_DENSE ? HONE_BAND : NO_STORAGE;
  view.lower_bands = lower_bands;
  view.upper_bands = upper_bands;
  view.offset = (uint64_t)(by_rows ? lower_bands : upper_bands);
  *(by_rows ? &view.row_stride : &view.col_stride) = (int64_t)((uint64_t)ld - 1);
  return view;
}

hone_view hone_packed_matrix(cl_mem buffer, hone_type type, hone_layout layout, int64_t n,
                             hone_structure structure, hone_triangle triangle) {
  hone_view view = hone_structured(hone_matrix(buffer, type, layout, n, n), structure, triangle);
  view.storage = view.storage == HONE_DENSE ? HONE_PACKED : NO_STORAGE;
  *(layout == HONE_ROW_MAJOR ? &view.row_stride : &view.col_stride) = 0;
  return view;
}

hone_view hone_in_svm(hone_view view, const void *pointer, size_t bytes) {
  view.buffer = NULL;
  view.memory = HONE_SVM;
  view.pointer = pointer;
  view.bytes = bytes;
  return view;
}

hone_view hone_in_usm(hone_view view, const void *pointer) {
  view = hone_in_svm(view, pointer, 0);
  view.memory = HONE_USM;
  return view;
}

hone_view hone_transposed(hone_view view) {
  hone_view result = view;
  result.rows = view.cols;
  result.cols = view.rows;
  result.row_stride = view.col_stride;
  result.col_stride = view.row_stride;
  result.lower_bands = view.upper_bands;
  result.upper_bands = view.lower_bands;
  if (view.triangle == HONE_UPPER || view.triangle == HONE_LOWER)
    result.triangle = view.triangle == HONE_UPPER ? HONE_LOWER : HONE_UPPER;
  return result;
}

hone_view hone_conjugated(hone_view view) {
  view.conjugate = !view.conjugate;
  return view;
}

hone_view hone_structured(hone_view view, hone_structure structure, hone_triangle triangle) {
  view.structure = structure;
  view.triangle = triangle;
  return view;
}

hone_view hone_batched(hone_view view, int64_t batch, int64_t batch_stride) {
  view.batch = batch;
  view.batch_stride = batch_stride;
  return view;
}

hone_view hone_outer_batched(hone_view view, int64_t outer_batch, int64_t outer_stride) {
  view.outer_batch = outer_batch;
  view.outer_stride = outer_stride;
  return view;
}

hone_view hone_block(hone_view view, int64_t row, int64_t col, int64_t rows, int64_t cols) {
  if (hn_is_quantised(view.type)) {
    const hn_type_traits *traits = hn_traits_of(view.type);
    int64_t *along = hn_has_blocks_along_rows(&view) ? &col : &row;
    if (*along % traits->block_elements != 0)
      view.storage = NO_STORAGE;
    *along = *along / traits->block_elements * traits->block_bytes;
  }
  view.offset +=
      (uint64_t)row * (uint64_t)view.row_stride + (uint64_t)col * (uint64_t)view.col_stride;
  view.rows = rows;
  view.cols = cols;
  view.structure = HONE_GENERAL;
  view.storage = view.storage == HONE_DENSE ? HONE_DENSE : NO_STORAGE;
  return view;
}

hone_view hone_main_diagonal(hone_view view) {
  hone_view diagonal = hone_block(view, 0, 0, view.rows < view.cols ? view.rows : view.cols, 1);
  diagonal.row_stride = (int64_t)((uint64_t)view.row_stride + (uint64_t)view.col_stride);
  diagonal.lower_bands = diagonal.upper_bands = 0;
  if (view.storage == HONE_BAND)
    diagonal.storage = HONE_DENSE;
  return diagonal;
}

// A size other than 1 stays, and the routine refuses it if it does not fit.
hone_view hone_broadcast(hone_view view, int64_t rows, int64_t cols) {
  if (view.rows == 1) {
    view.rows = rows;
    view.row_stride = 0;
  }
  if (view.cols == 1) {
    view.cols = cols;
    view.col_stride = 0;
  }
  view.storage = view.storage == HONE_DENSE ? HONE_DENSE : NO_STORAGE;
  return view;
}
