// Turns an array's shape, strides and marks into one of the library's views.
#include "layouts.h"

#include <math.h>
#include <stdlib.h>

typedef struct axis {
  int64_t size;
  int64_t stride; // in elements
} axis;

bool py_check_strides(const char *name, const py_layout *layout) {
  const py_shape *shape = &layout->shape;
  for (int i = 0; i < shape->count; i++)
    if (shape->sizes[i] > 1 && layout->strides[i] % layout->element_bytes != 0)
      return py_fail_with(HONE_INVALID_STRIDE, name, "has strides", layout->strides, shape->count,
                          "which must be whole elements of %d bytes", (int)layout->element_bytes);
  return true;
}

static bool check_axes(const char *name, const py_layout *layout, int needed) {
  const py_shape *shape = &layout->shape;
  if (shape->count < needed)
    return py_fail_with(HONE_INVALID_SIZE, name, "has shape", shape->sizes, shape->count,
                        "and needs at least %d %s", needed, needed > 1 ? "axes" : "axis");
  return py_check_strides(name, layout);
}

// Takes the last axis from the batch. If there is none, the array is broadcast along it.
static axis take_axis(py_matrices *operand) {
  const py_layout *layout = &operand->layout;
  if (operand->batch_axes == 0)
    return (axis){1, 0};
  const int i = --operand->batch_axes;
  return (axis){layout->shape.sizes[i], layout->strides[i] / layout->element_bytes};
}

static void set_axes(hone_view *view, axis rows, axis cols) {
  view->rows = rows.size;
  view->row_stride = rows.stride;
  view->cols = cols.size;
  view->col_stride = cols.stride;
}

// The last axis of a quantised array counts bytes, and that of its view counts elements.
static bool count_elements(const py_slot *slot, const py_layout *layout, axis *blocks) {
  const hone_type type = slot->view.type;
  const py_span span = py_span_of(layout);
  if (span.begin == span.end) // NumPy gives an empty array any strides
    blocks->stride = 1;
  if (blocks->stride != 1)
    return py_fail_with(HONE_INVALID_STRIDE, slot->name, "is quantised and has strides",
                        layout->strides, layout->shape.count, "of which the last must be 1");
  blocks->size =
      py_times(blocks->size / (int64_t)hone_block_size(type), (int64_t)hone_block_length(type));
  return true;
}

static bool view_dense(const py_slot *slot, py_matrices *operand) {
  axis cols = slot->has_cols ? take_axis(operand) : (axis){1, 0};
  axis rows = slot->has_rows ? take_axis(operand) : (axis){1, 0};
  // A stride that is never taken may be anything, so it gets the value that kernels like best.
  if (rows.size == 1)
    rows.stride = cols.size > 1 ? py_times(cols.size, llabs(cols.stride)) : 1;
  if (cols.size == 1)
    cols.stride = py_times(rows.size, llabs(rows.stride));
  if (slot->is_quantised && !count_elements(slot, &operand->layout, slot->has_cols ? &cols : &rows))
    return false;
  set_axes(&operand->view, rows, cols);
  return true;
}

static bool view_band(const py_slot *slot, PyObject *band, py_matrices *operand) {
  long long below = 0, above = 0;
  PyObject *row_count = NULL;
  if (!PyArg_ParseTuple(band, "LLO", &below, &above, &row_count))
    return false;
  const axis cols = take_axis(operand), diagonals = take_axis(operand);
  const py_shape *shape = &operand->layout.shape;
  if (diagonals.size != below + above + 1)
    return py_fail_with(HONE_INVALID_SIZE, slot->name, "has shape", shape->sizes, shape->count,
                        "and its bands need %lld rows", below + above + 1);
  const int64_t rows = row_count == Py_None ? cols.size : PyLong_AsLongLong(row_count);
  hone_view *view = &operand->view;
  set_axes(view, (axis){rows, diagonals.stride}, (axis){cols.size, cols.stride - diagonals.stride});
  view->lower_bands = below;
  view->upper_bands = above;
  view->offset = (uint64_t)py_times(above, diagonals.stride);
  return !PyErr_Occurred();
}

static bool view_packed(const py_slot *slot, py_matrices *operand) {
  const axis elements = take_axis(operand);
  const int64_t n = elements.size > 0 ? (int64_t)sqrt(2 * (double)elements.size) : 0;
  if (n * (n + 1) != 2 * elements.size)
    return py_fail(HONE_INVALID_SIZE, slot->name, "is packed, and %lld elements make no triangle",
                   (long long)elements.size);
  if (n > 1 && elements.stride != 1)
    return py_fail(HONE_INVALID_STRIDE, slot->name, "is packed, so it must have no gaps");
  set_axes(&operand->view, (axis){n, 1}, (axis){n, 0});
  return true;
}

hone_view py_swap_axes(hone_view view) {
  hone_view swapped = hone_transposed(view);
  swapped.triangle = view.triangle;
  return swapped;
}

bool py_make_view(const py_slot *slot, PyObject *band, py_matrices *operand) {
  const hone_storage storage = slot->view.storage;
  const int own_axes = storage == HONE_PACKED ? 1 : slot->has_rows + slot->has_cols;
  if (!check_axes(slot->name, &operand->layout, slot->stretches ? 0 : own_axes))
    return false;
  operand->view = slot->view;
  operand->batch_axes = operand->layout.shape.count;
  const bool sound = storage == HONE_BAND     ? view_band(slot, band, operand)
                     : storage == HONE_PACKED ? view_packed(slot, operand)
                                              : view_dense(slot, operand);
  if (slot->transposed)
    operand->view = py_swap_axes(operand->view);
  return sound;
}
