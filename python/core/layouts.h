// The shapes and strides of arrays, and the library's views of them.
#ifndef HONEBLAS_LAYOUTS_H
#define HONEBLAS_LAYOUTS_H

#include "core.h"

typedef struct py_shape {
  int count;
  int64_t sizes[MAX_AXES];
} py_shape;

typedef struct py_layout {
  py_shape shape;
  int64_t strides[MAX_AXES]; // in bytes
  int64_t element_bytes;
} py_layout;

// An array as a batch of matrices.
typedef struct py_matrices {
  py_layout layout;
  int batch_axes; // the first so many
  hone_view view; // of one matrix
} py_matrices;

// layouts.c

// The product, held far beyond any memory, where the sum over all axes still cannot overflow.
int64_t py_times(int64_t a, int64_t b);
bool py_read_layout(const char *name, PyObject *shape, PyObject *strides, py_layout *layout);
// Gives the strides of a new array in C's order, and returns its bytes.
int64_t py_make_dense(py_layout *layout);
py_span py_span_of(const py_layout *layout);
PyObject *py_tuple_of(const int64_t *numbers, int count);

// views.c

bool py_check_strides(const char *name, const py_layout *layout);
// Fills in the rest from the layout. `band` is a _marks.Band, and counts for band storage only.
bool py_make_view(const py_slot *slot, PyObject *band, py_matrices *operand);
// The transpose, but for the triangle, which a slot has as the library is to see it.
hone_view py_swap_axes(hone_view view);

// batches.c

// The operands' batches, broadcast as in NumPy. One that is NULL is left out.
bool py_broadcast(const py_matrices *const *operands, int count, py_shape *batch);
// Gives the plan its loops, and its views their batch.
void py_plan_batch(const py_matrices *operands, const py_shape *batch, py_plan *plan);

#endif
