// Turns a batch with any number of axes into calls of the library, whose batch has one or two.
#include "layouts.h"

#include <stdlib.h>

// The size of an axis of the batch, counted from its last, which is 1.
static int64_t size_from_end(const py_matrices *operand, int place) {
  return place <= operand->batch_axes ? operand->layout.shape.sizes[operand->batch_axes - place]
                                      : 1;
}

static bool refuse_batches(const py_matrices *const *operands, int count) {
  PyObject *message = PyUnicode_FromString("the batches do not broadcast:");
  const char *separator = "";
  for (int i = 0; message && i < count; i++) {
    if (!operands[i])
      continue;
    PyObject *shape = py_tuple_of(operands[i]->layout.shape.sizes, operands[i]->batch_axes);
    PyObject *longer = shape ? PyUnicode_FromFormat("%U%s %s has %R", message, separator,
                                                    operands[i]->view.name, shape)
                             : NULL;
    Py_XDECREF(shape);
    Py_DECREF(message);
    message = longer;
    separator = ",";
  }
  return py_raise(HONE_INVALID_SIZE, message, "", CL_SUCCESS);
}

bool py_broadcast(const py_matrices *const *operands, int count, py_shape *batch) {
  batch->count = 0;
  for (int i = 0; i < count; i++)
    if (operands[i] && operands[i]->batch_axes > batch->count)
      batch->count = operands[i]->batch_axes;
  for (int place = 1; place <= batch->count; place++) {
    int64_t common = 1;
    for (int i = 0; i < count; i++) {
      const int64_t size = operands[i] ? size_from_end(operands[i], place) : 1;
      if (size != 1 && common != 1 && size != common)
        return refuse_batches(operands, count);
      common = size == 1 ? common : size;
    }
    batch->sizes[batch->count - place] = common;
  }
  return true;
}

static py_loop loop_over(const py_matrices *operands, int count, int place, int64_t size) {
  py_loop loop = {.count = size};
  for (int i = 0; i < count; i++) {
    const py_layout *layout = &operands[i].layout;
    if (size_from_end(&operands[i], place) > 1)
      loop.strides[i] = layout->strides[operands[i].batch_axes - place] / layout->element_bytes;
  }
  return loop;
}

static bool continues(const py_loop *outer, const py_loop *inner) {
  for (int i = 0; i < MAX_OPERANDS; i++)
    if (outer->strides[i] != py_times(inner->count, inner->strides[i]))
      return false;
  return true;
}

// Joins it to a loop that it continues, so that there are as few as can be.
static void add_loop(py_plan *plan, py_loop loop) {
  for (py_loop *known = plan->loops; known < plan->loops + plan->loop_count; known++)
    if (continues(&loop, known)) {
      known->count = py_times(known->count, loop.count);
      return;
    }
  plan->loops[plan->loop_count++] = loop;
}

// Between equals, the strides decide, so that the order of an array's axes does not.
static bool is_longer(const py_loop *a, const py_loop *b) {
  if (a->count != b->count)
    return a->count > b->count;
  for (int i = 0; i < MAX_OPERANDS; i++)
    if (a->strides[i] != b->strides[i])
      return a->strides[i] > b->strides[i];
  return false;
}

// Leaves `taken` alone if no loop is short enough.
static void take_longest_loop(py_plan *plan, int64_t most, py_loop *taken) {
  py_loop *longest = NULL;
  for (py_loop *loop = plan->loops; loop < plan->loops + plan->loop_count; loop++)
    if (loop->count <= most && (!longest || is_longer(loop, longest)))
      longest = loop;
  if (!longest)
    return;
  *taken = *longest;
  *longest = plan->loops[--plan->loop_count];
}

// The library finds its way through an output fastest if the inner axis is the finer one there.
static bool is_finer_in_output(const py_kind *kind, const py_loop *a, const py_loop *b) {
  for (int i = 0; i < kind->slot_count; i++)
    if (kind->slots[i].written)
      return llabs(a->strides[i]) < llabs(b->strides[i]);
  return false;
}

static int64_t count_for(const py_kind *kind, const py_loop *loop, int i) {
  const bool is_shared = loop->strides[i] == 0 && !kind->slots[i].written;
  return is_shared ? 1 : loop->count;
}

static void set_axes(py_plan *plan, const py_loop *inner, const py_loop *outer) {
  for (int i = 0; i < plan->kind->slot_count; i++) {
    hone_view *view = &plan->views[i];
    view->batch = count_for(plan->kind, inner, i);
    view->batch_stride = inner->strides[i];
    view->outer_batch = outer->count > 1 ? count_for(plan->kind, outer, i) : 0;
    view->outer_stride = outer->strides[i];
  }
}

void py_plan_batch(const py_matrices *operands, const py_shape *batch, py_plan *plan) {
  const py_kind *kind = plan->kind;
  py_loop own = {.count = 1}, second = {.count = 1}; // those that the library runs
  for (int place = 1; place <= batch->count; place++) {
    const int64_t size = batch->sizes[batch->count - place];
    if (size > 1)
      add_loop(plan, loop_over(operands, kind->slot_count, place, size));
    else if (size < 1)
      own.count = size;
  }
  if (own.count < 1)
    plan->loop_count = 0;
  if (kind->batch_axes > 0)
    take_longest_loop(plan, INT64_MAX, &own);
  if (kind->batch_axes > 1 && plan->loop_count > 0)
    take_longest_loop(plan, INT32_MAX / own.count, &second);

  plan->call_count = 1;
  for (int i = 0; i < plan->loop_count; i++)
    plan->call_count = py_times(plan->call_count, plan->loops[i].count);
  if (second.count > 1 && is_finer_in_output(kind, &second, &own))
    set_axes(plan, &second, &own);
  else
    set_axes(plan, &own, &second);
}
