// Works out a call from its kind and its operands' sizes, and checks that those fit together.
#include "layouts.h"

static const char capsule_name[] = "honeblas.plan";

typedef struct draft {
  const py_kind *kind;
  py_matrices operands[MAX_OPERANDS];
  const py_matrices *given[MAX_OPERANDS]; // NULL for an `out` that was left empty
  py_shape batch;
  int64_t new_bytes;
} draft;

const py_plan *py_plan_of(PyObject *capsule) {
  return PyCapsule_GetPointer(capsule, capsule_name);
}

static void destroy_plan(PyObject *capsule) {
  py_plan *plan = PyCapsule_GetPointer(capsule, capsule_name);
  Py_DECREF(plan->kind_owner);
  PyMem_Free(plan);
}

static bool read_operands(draft *call, PyObject *sizes) {
  for (Py_ssize_t i = 0; i < call->kind->slot_count; i++) {
    const py_slot *slot = &call->kind->slots[i];
    py_matrices *operand = &call->operands[i];
    PyObject *band = PyList_GetItem(sizes, 3 * i + 2);
    if (!band)
      return false;
    PyObject *shape = PyList_GetItem(sizes, 3 * i), *strides = PyList_GetItem(sizes, 3 * i + 1);
    operand->layout.element_bytes = (int64_t)hone_type_size(slot->view.type);
    call->given[i] = shape == Py_None ? NULL : operand;
    if (call->given[i] && !(py_read_layout(slot->name, shape, strides, &operand->layout) &&
                            py_make_view(slot, band, operand)))
      return false;
  }
  return true;
}

static bool is_stretched(const py_slot *slot, const hone_view *view) {
  return slot->stretches && view->rows == 1 && view->cols == 1;
}

// The size of an axis, by the first operand that has it. The library checks the others.
static int64_t size_of_axis(const draft *call, char axis) {
  for (int i = 0; axis != '1' && i < call->kind->slot_count; i++) {
    const py_slot *slot = &call->kind->slots[i];
    const hone_view *view = &call->operands[i].view;
    if (call->given[i] && !is_stretched(slot, view) && strchr(slot->axes, axis))
      return slot->axes[0] == axis ? view->rows : view->cols;
  }
  return 1;
}

static void find_result_shape(const draft *call, const py_slot *out, py_shape *shape) {
  *shape = call->batch;
  if (out->has_rows)
    shape->sizes[shape->count++] = size_of_axis(call, out->axes[0]);
  if (out->has_cols)
    shape->sizes[shape->count++] = size_of_axis(call, out->axes[1]);
}

static bool refuse_shape(const py_slot *slot, const py_shape *found, const char *link,
                         const py_shape *wanted) {
  PyObject *tuple = py_tuple_of(wanted->sizes, wanted->count);
  if (tuple)
    py_fail_with(HONE_INVALID_SIZE, slot->name, "has shape", found->sizes, found->count, "%s %R",
                 link, tuple);
  Py_XDECREF(tuple);
  return false;
}

static bool has_batch(const py_matrices *operand, const py_shape *batch) {
  return operand->batch_axes == batch->count &&
         memcmp(operand->layout.shape.sizes, batch->sizes, sizeof(int64_t) * batch->count) == 0;
}

static bool check_sizes(const draft *call, const py_slot *slot, const py_matrices *operand,
                        long long rows, long long cols) {
  const hone_view *view = &operand->view;
  const py_shape *shape = &operand->layout.shape;
  const bool fits = view->rows == rows && view->cols == cols;
  if (!fits && strcmp(slot->name, "out") == 0) {
    py_shape result;
    find_result_shape(call, slot, &result);
    return refuse_shape(slot, shape, "and the result", &result);
  }
  if (!fits && slot->may_be_out) // where it is first copied to out, that would pad it
    return py_fail(HONE_INVALID_SIZE, slot->name, "is %lld x %lld, and must be %lld x %lld",
                   (long long)view->rows, (long long)view->cols, rows, cols);
  // An empty array has no buffer, which the library would take for no bias.
  if (rows && cols && !(view->rows && view->cols) && strcmp(slot->name, "bias") == 0)
    return py_fail(HONE_INVALID_SIZE, slot->name, "is empty, and the result is %lld x %lld", rows,
                   cols);
  if (slot->written && !has_batch(operand, &call->batch))
    return refuse_shape(slot, shape, "and must have a batch of shape", &call->batch);
  return true;
}

// Repeats one element along the slot's last axis.
static void stretch(const py_slot *slot, int64_t rows, int64_t cols, hone_view *view) {
  const bool is_vector = slot->axes[1] == '1';
  *(is_vector ? &view->rows : &view->cols) = is_vector ? rows : cols;
  *(is_vector ? &view->row_stride : &view->col_stride) = 0;
}

static bool fit_operand(draft *call, int i) {
  const py_slot *slot = &call->kind->slots[i];
  py_matrices *operand = &call->operands[i];
  if (!call->given[i]) {
    find_result_shape(call, slot, &operand->layout.shape);
    call->new_bytes = py_make_dense(&operand->layout);
    if (!py_make_view(slot, Py_None, operand))
      return false;
  }
  const int64_t rows = size_of_axis(call, slot->axes[0]), cols = size_of_axis(call, slot->axes[1]);
  if (is_stretched(slot, &operand->view))
    stretch(slot, rows, cols, &operand->view);
  return check_sizes(call, slot, operand, rows, cols);
}

static PyObject *describe_new_array(const draft *call) {
  for (int i = 0; i < call->kind->slot_count; i++) {
    const py_layout *layout = &call->operands[i].layout;
    if (!call->given[i])
      return Py_BuildValue("NNL", py_tuple_of(layout->shape.sizes, layout->shape.count),
                           py_tuple_of(layout->strides, layout->shape.count),
                           (long long)call->new_bytes);
  }
  Py_RETURN_NONE;
}

static PyObject *finish(const draft *call, PyObject *kind_owner) {
  py_plan *plan = PyMem_Calloc(1, sizeof *plan + sizeof(py_loop) * call->batch.count);
  if (!plan)
    return PyErr_NoMemory();
  plan->kind = call->kind;
  for (int i = 0; i < call->kind->slot_count; i++) {
    const py_matrices *operand = &call->operands[i];
    plan->views[i] = call->kind->transposed ? py_swap_axes(operand->view) : operand->view;
    plan->spans[i] = py_span_of(&operand->layout);
  }
  py_plan_batch(call->operands, &call->batch, plan);

  PyObject *capsule = PyCapsule_New(plan, capsule_name, destroy_plan);
  if (!capsule) {
    PyMem_Free(plan);
    return NULL;
  }
  plan->kind_owner = Py_NewRef(kind_owner);
  return Py_BuildValue("NLN", capsule, (long long)plan->call_count, describe_new_array(call));
}

PyObject *py_create_plan(PyObject *Py_UNUSED(module), PyObject *const *arguments,
                         Py_ssize_t count) {
  enum { KIND, SIZES, COUNT };
  if (count != COUNT)
    return PyErr_Format(PyExc_TypeError, "create_plan takes %d arguments", COUNT);
  draft call; // not cleared, since most of its axes go unused
  call.kind = py_kind_of(arguments[KIND]);
  if (!call.kind || !read_operands(&call, arguments[SIZES]) ||
      !py_broadcast(call.given, call.kind->slot_count, &call.batch))
    return NULL;
  for (int i = 0; i < call.kind->slot_count; i++)
    if (!fit_operand(&call, i))
      return NULL;
  return finish(&call, arguments[KIND]);
}
