// Arithmetic on shapes and strides.
#include "layouts.h"

#include <math.h>
#include <stdlib.h>

int64_t py_times(int64_t a, int64_t b) {
  const double most = 0x1p56, product = (double)a * (double)b;
  return fabs(product) < most ? a * b : (int64_t)copysign(most, product);
}

static bool read_numbers(const char *name, PyObject *tuple, int count, int64_t *numbers) {
  const long long most = 1LL << 61;
  for (int i = 0; i < count; i++) {
    PyObject *item = PyTuple_GetItem(tuple, i);
    int overflow = 0;
    numbers[i] = item ? PyLong_AsLongLongAndOverflow(item, &overflow) : -1;
    if (numbers[i] == -1 && PyErr_Occurred())
      return false;
    if (overflow || numbers[i] > most || numbers[i] < -most)
      return py_fail(HONE_INVALID_SIZE, name, "has a size or a stride of %S, beyond any memory",
                     item);
  }
  return true;
}

bool py_read_layout(const char *name, PyObject *shape, PyObject *strides, py_layout *layout) {
  const Py_ssize_t count = PyTuple_Size(shape);
  if (count < 0)
    return false;
  // Two are kept for a result's rows and columns.
  if (count > MAX_AXES - 2)
    return py_fail(HONE_INVALID_SIZE, name, "has %zd axes, and may have %d", count, MAX_AXES - 2);
  layout->shape.count = (int)count;
  return read_numbers(name, shape, (int)count, layout->shape.sizes) &&
         read_numbers(name, strides, (int)count, layout->strides);
}

int64_t py_make_dense(py_layout *layout) {
  int64_t stride = layout->element_bytes;
  bool is_empty = false;
  for (int i = layout->shape.count - 1; i >= 0; i--) {
    const int64_t size = layout->shape.sizes[i];
    layout->strides[i] = stride;
    stride = py_times(stride, size > 1 ? size : 1);
    is_empty |= size == 0;
  }
  return is_empty ? 0 : stride;
}

py_span py_span_of(const py_layout *layout) {
  py_span span = {0, layout->element_bytes};
  for (int i = 0; i < layout->shape.count; i++) {
    if (layout->shape.sizes[i] == 0)
      return (py_span){0, 0};
    const int64_t reach = py_times(layout->shape.sizes[i] - 1, layout->strides[i]);
    *(reach < 0 ? &span.begin : &span.end) += reach;
  }
  return span;
}

PyObject *py_tuple_of(const int64_t *numbers, int count) {
  PyObject *tuple = PyTuple_New(count);
  for (int i = 0; tuple && i < count; i++) {
    PyObject *number = PyLong_FromLongLong(numbers[i]);
    if (!number || PyTuple_SetItem(tuple, i, number) < 0)
      Py_CLEAR(tuple);
  }
  return tuple;
}

// Whether the axis steps over all those that are no coarser.
static bool steps_over_finer_axes(const py_layout *layout, int axis) {
  const int64_t stride = llabs(layout->strides[axis]);
  int64_t extent = layout->element_bytes;
  for (int i = 0; i < layout->shape.count; i++)
    if (i != axis && llabs(layout->strides[i]) <= stride)
      extent += py_times(layout->shape.sizes[i] - 1, llabs(layout->strides[i]));
  return stride >= extent;
}

PyObject *py_is_nested(PyObject *Py_UNUSED(module), PyObject *arguments) {
  const char *name = NULL;
  PyObject *shape = NULL, *strides = NULL;
  long long element_bytes = 0;
  py_layout layout = {0};
  if (!PyArg_ParseTuple(arguments, "sOOL", &name, &shape, &strides, &element_bytes) ||
      !py_read_layout(name, shape, strides, &layout))
    return NULL;
  layout.element_bytes = element_bytes;
  for (int i = 0; i < layout.shape.count; i++)
    if (layout.shape.sizes[i] > 1 && !steps_over_finer_axes(&layout, i))
      Py_RETURN_FALSE;
  Py_RETURN_TRUE;
}
