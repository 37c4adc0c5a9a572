// Works out a call from its kind and its operands' sizes, and checks that those fit together.
#include "drafts.h"

static const char capsule_name[] = "honeblas.plan";

const py_plan *py_plan_of(PyObject *capsule) {
  return PyCapsule_GetPointer(capsule, capsule_name);
}

static void destroy_plan(PyObject *capsule) {
  py_plan *plan = PyCapsule_GetPointer(capsule, capsule_name);
  Py_DECREF(plan->kind_owner);
  PyMem_Free(plan);
}

static bool read_operands(py_draft *call, PyObject *sizes) {
  for (Py_ssize_t i = 0; i < call->kind->slot_count; i++) {
    const py_slot *slot = &call->kind->slots[i];
    py_matrices *operand = &call->operands[i];
    PyObject *band = PyList_GetItem(sizes, 3 * i + 2);
    if (!band)
      return false;
    PyObject *shape = PyList_GetItem(sizes, 3 * i), *strides = PyList_GetItem(sizes, 3 * i + 1);
    operand->layout.element_bytes = slot->element_bytes;
    call->given[i] = shape == Py_None ? NULL : operand;
    if (!call->given[i])
      continue;
    if (!py_read_layout(slot->name, shape, strides, &operand->layout) ||
        (!call->kind->is_convolution && !py_make_view(slot, band, operand)))
      return false;
  }
  return true;
}

static bool is_in_epilogue(const py_slot *slot) {
  return slot->stretches && slot->axes[1] != '1';
}

static bool is_stretched(const py_slot *slot, const hone_view *view) {
  return slot->stretches && view->rows == 1 && view->cols == 1;
}

// The size of an axis, by the first operand that has it. The library checks the others.
static int64_t size_of_axis(const py_draft *call, char axis) {
  for (int i = 0; axis != '1' && i < call->kind->slot_count; i++) {
    const py_slot *slot = &call->kind->slots[i];
    const hone_view *view = &call->operands[i].view;
    if (call->given[i] && !is_stretched(slot, view) && strchr(slot->axes, axis))
      return slot->axes[0] == axis ? view->rows : view->cols;
  }
  return 1;
}

static void find_result_shape(const py_draft *call, const py_slot *out, py_shape *shape) {
  *shape = call->batch;
  if (out->has_rows)
    shape->sizes[shape->count++] = size_of_axis(call, out->axes[0]);
  if (out->has_cols)
    shape->sizes[shape->count++] = size_of_axis(call, out->axes[1]);
}

bool py_refuse_shape(const py_slot *slot, const py_shape *found, const char *link,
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

static bool check_sizes(const py_draft *call, const py_slot *slot, const py_matrices *operand,
                        long long rows, long long cols) {
  const hone_view *view = &operand->view;
  const py_shape *shape = &operand->layout.shape;
  const bool fits = view->rows == rows && view->cols == cols;
  if (!fits && strcmp(slot->name, "out") == 0) {
    py_shape result;
    find_result_shape(call, slot, &result);
    return py_refuse_shape(slot, shape, "and the result", &result);
  }
  if (!fits && slot->may_be_out) // where it is first copied to out, that would pad it
    return py_fail(HONE_INVALID_SIZE, slot->name, "is %lld x %lld, and must be %lld x %lld",
                   (long long)view->rows, (long long)view->cols, rows, cols);
  // An empty array has no buffer, which the library would take for no bias.
  if (rows && cols && !(view->rows && view->cols) && is_in_epilogue(slot))
    return py_fail(HONE_INVALID_SIZE, slot->name, "is empty, and the result is %lld x %lld", rows,
                   cols);
  if (slot->written && !has_batch(operand, &call->batch))
    return py_refuse_shape(slot, shape, "and must have a batch of shape", &call->batch);
  return true;
}

static bool fit_operand(py_draft *call, int i) {
  const py_slot *slot = &call->kind->slots[i];
  py_matrices *operand = &call->operands[i];
  if (!call->given[i]) {
    find_result_shape(call, slot, &operand->layout.shape);
    call->new_bytes = py_make_dense(&operand->layout);
    if (!py_make_view(slot, Py_None, operand))
      return false;
  }
  const int64_t rows = size_of_axis(call, slot->axes[0]), cols = size_of_axis(call, slot->axes[1]);
  // The library itself repeats the operands of an epilogue.
  if (is_stretched(slot, &operand->view) && !is_in_epilogue(slot)) {
    operand->view.rows = rows;
    operand->view.row_stride = 0;
  }
  return check_sizes(call, slot, operand, rows, cols);
}

// The library takes one whole matrix to add, beside a row or a column.
static bool check_addends(const py_draft *call) {
  const int *places = call->kind->places;
  if (!places[BIAS] || !places[ADDEND] || py_is_line(&call->operands[places[BIAS]].view) ||
      py_is_line(&call->operands[places[ADDEND]].view))
    return true;
  return py_fail(HONE_INVALID_SIZE, "bias",
                 "and addend both vary by row and by column, and only one of them may");
}

static bool fit_matrices(py_draft *call) {
  if ((call->kind->is_grouped && !py_take_group_axes(call)) ||
      !py_broadcast(call->given, call->kind->slot_count, &call->batch))
    return false;
  for (int i = 0; i < call->kind->slot_count; i++)
    if (!fit_operand(call, i))
      return false;
  return true;
}

static PyObject *describe_new_array(const py_draft *call) {
  for (int i = 0; i < call->kind->slot_count; i++) {
    const py_layout *layout = &call->operands[i].layout;
    if (!call->given[i])
      return Py_BuildValue("NNL", py_tuple_of(layout->shape.sizes, layout->shape.count),
                           py_tuple_of(layout->strides, layout->shape.count),
                           (long long)call->new_bytes);
  }
  Py_RETURN_NONE;
}

static PyObject *finish(const py_draft *call, PyObject *kind_owner) {
  py_plan *plan = PyMem_Malloc(sizeof *plan + sizeof(py_loop) * call->batch.count);
  if (!plan)
    return PyErr_NoMemory();
  plan->kind = call->kind;
  plan->out_is_new = false;
  plan->call_count = 1;
  plan->loop_count = 0;
  if (call->kind->is_convolution)
    plan->window = call->window;
  for (int i = 0; i < call->kind->slot_count; i++) {
    const py_matrices *operand = &call->operands[i];
    plan->views[i] = call->kind->transposed ? py_swap_axes(operand->view) : operand->view;
    plan->spans[i] = py_span_of(&operand->layout);
    plan->out_is_new |= !call->given[i];
  }
  if (!call->kind->is_grouped)
    py_plan_batch(call->operands, &call->batch, plan);

  PyObject *capsule = PyCapsule_New(plan, capsule_name, destroy_plan);
  if (!capsule) {
    PyMem_Free(plan);
    return NULL;
  }
  plan->kind_owner = Py_NewRef(kind_owner);
  return Py_BuildValue("NLNO", capsule, (long long)plan->call_count, describe_new_array(call),
                       call->misfits ? call->misfits : Py_None);
}

PyObject *py_create_plan(PyObject *Py_UNUSED(module), PyObject *const *arguments,
                         Py_ssize_t count) {
  enum { KIND, LAYOUTS, COUNT };
  if (count != COUNT)
    return PyErr_Format(PyExc_TypeError, "create_plan takes %d arguments", COUNT);
  py_draft call; // not cleared, since most of its axes go unused
  call.kind = py_kind_of(arguments[KIND]);
  call.misfits = NULL;
  if (!call.kind || !read_operands(&call, arguments[LAYOUTS]))
    return NULL;
  const bool fits = call.kind->is_convolution ? py_fit_convolution(&call) : fit_matrices(&call);
  PyObject *result = fits && check_addends(&call) ? finish(&call, arguments[KIND]) : NULL;
  Py_XDECREF(call.misfits);
  return result;
}
