// Runs a plan on the buffers and events of one call, without the GIL.
#include "core.h"

enum { FEW_EVENTS = 32 };

static PyObject *int_ptr; // the attribute that holds the address of a PyOpenCL object

bool py_prepare_launches(void) {
  int_ptr = PyUnicode_InternFromString("int_ptr");
  return int_ptr != NULL;
}

// NULL if it is no OpenCL object.
static void *address_of(PyObject *object) {
  PyObject *number = PyObject_GetAttr(object, int_ptr);
  void *address = number ? PyLong_AsVoidPtr(number) : NULL;
  Py_XDECREF(number);
  return address;
}

// False if the object has no such whole number.
static bool read_number(PyObject *object, const char *name, unsigned long long *value) {
  PyObject *number = PyObject_GetAttrString(object, name);
  *value = number ? PyLong_AsUnsignedLongLong(number) : 0;
  Py_XDECREF(number);
  const bool found = !PyErr_Occurred();
  PyErr_Clear();
  return found;
}

// A pyopencl.SVMPointer, or a honeblas.USM.
static bool read_pointer(PyObject *memory, hone_view *view) {
  unsigned long long address = 0, bytes = 0;
  PyErr_Clear();
  // NOLINTBEGIN(performance-no-int-to-ptr): Python has pointers as numbers
  if (read_number(memory, "svm_ptr", &address) && read_number(memory, "size", &bytes))
    *view = hone_in_svm(*view, (const void *)(uintptr_t)address, (size_t)bytes);
  else if (read_number(memory, "usm_ptr", &address))
    *view = hone_in_usm(*view, (const void *)(uintptr_t)address);
  // NOLINTEND(performance-no-int-to-ptr)
  return view->memory != HONE_BUFFER;
}

// `places` has a buffer or a pointer, and an offset in bytes, for each operand.
static bool read_places(PyObject *places, const py_plan *plan, hone_view *views) {
  for (int i = 0; i < plan->kind->slot_count; i++) {
    hone_view *view = &views[i];
    PyObject *buffer = PyList_GetItem(places, 2 * i);
    PyObject *offset = PyList_GetItem(places, 2 * i + 1);
    if (!buffer || !offset)
      return false;
    view->buffer = buffer == Py_None ? NULL : address_of(buffer);
    if (!view->buffer && buffer != Py_None && !read_pointer(buffer, view))
      return py_refuse(view->name, "must lie in an OpenCL buffer, in SVM or in USM", buffer);
    const long long bytes = PyLong_AsLongLong(offset);
    const long long size = plan->kind->slots[i].element_bytes;
    if (PyErr_Occurred())
      return false;
    if (bytes % size != 0)
      return py_refuse(view->name, "must start a whole number of elements into its buffer", NULL);
    view->offset += (uint64_t)(bytes / size);
  }
  return true;
}

// Drops the events that the queue's own order covers, as waits are dear on some drivers, and
// flushes the queues of the others, as OpenCL requires. Returns how many are left.
static cl_uint prepare_waits(cl_command_queue queue, bool in_order, cl_event *events,
                             cl_uint count) {
  cl_uint kept = 0;
  for (cl_uint i = 0; i < count; i++) {
    cl_command_queue owner = NULL;
    clGetEventInfo(events[i], CL_EVENT_COMMAND_QUEUE, sizeof owner, &owner, NULL);
    if (owner == queue && in_order)
      continue;
    cl_int state = CL_QUEUED;
    clGetEventInfo(events[i], CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    if (state == CL_QUEUED && owner && owner != queue)
      clFlush(owner);
    if (state != CL_COMPLETE)
      events[kept++] = events[i];
  }
  return kept;
}

// Moves the views from the call before to the one of that number, as an odometer turns.
static void move_to_call(const py_plan *plan, int64_t number, hone_view *views) {
  for (const py_loop *loop = plan->loops; loop < plan->loops + plan->loop_count; loop++) {
    const bool starts_again = number % loop->count == 0;
    const uint64_t steps = starts_again ? (uint64_t)(1 - loop->count) : 1;
    for (int i = 0; i < plan->kind->slot_count; i++)
      views[i].offset += steps * (uint64_t)loop->strides[i];
    if (!starts_again)
      return;
    number /= loop->count;
  }
}

// An in-order queue needs only the last call's event. Elsewhere each call waits for the one before.
static hone_status enqueue(const py_plan *plan, py_call *call, bool in_order, py_events events) {
  cl_event previous = NULL;
  hone_status status = HONE_SUCCESS;
  for (int64_t i = 0; i < plan->call_count && status == HONE_SUCCESS; i++) {
    if (i > 0)
      move_to_call(plan, i, call->views);
    cl_event done = NULL;
    const bool with_event = !in_order || i + 1 == plan->call_count;
    status = plan->kind->routine(call, (py_events){events.wait_count,
                                                   events.wait_count ? events.wait_list : NULL,
                                                   with_event ? &done : NULL});
    if (previous)
      clReleaseEvent(previous);
    previous = done;
    events.wait_count = previous ? 1 : 0;
    events.wait_list = &previous;
  }
  *events.done = previous;
  return status;
}

static bool read_events(PyObject *list, cl_uint count, cl_event *events) {
  for (cl_uint i = 0; i < count; i++) {
    events[i] = address_of(PyList_GetItem(list, i));
    if (!events[i])
      return py_refuse("wait_for", "must hold PyOpenCL events", PyList_GetItem(list, i));
  }
  return true;
}

static PyObject *run_after(PyObject *awaited, const py_plan *plan, py_call *call, bool in_order) {
  const Py_ssize_t count = PyList_Size(awaited);
  if (count < 0)
    return NULL;
  cl_event few[FEW_EVENTS];
  cl_event *waits = count <= FEW_EVENTS ? few : PyMem_Calloc((size_t)count, sizeof *waits);
  if (!waits)
    return PyErr_NoMemory();

  PyObject *result = NULL;
  if (read_events(awaited, (cl_uint)count, waits)) {
    cl_event done = NULL;
    PyThreadState *thread = PyEval_SaveThread();
    const cl_uint kept = prepare_waits(hone_queue(call->handle), in_order, waits, (cl_uint)count);
    const hone_status status = enqueue(plan, call, in_order, (py_events){kept, waits, &done});
    PyEval_RestoreThread(thread);
    result = status == HONE_SUCCESS ? PyLong_FromVoidPtr(done) : py_raise_status(status);
  }
  if (waits != few)
    PyMem_Free(waits);
  return result;
}

PyObject *py_launch(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count) {
  enum { HANDLE, IN_ORDER, PLAN, PLACES, ALPHA, BETA, AWAITED, OVERLAP_IS_SETTLED, COUNT };
  if (count != COUNT)
    return PyErr_Format(PyExc_TypeError, "launch takes %d arguments", COUNT);
  const py_plan *plan = py_plan_of(arguments[PLAN]);
  if (!plan)
    return NULL;
  py_call call; // not cleared, since most of its views go unused
  call.handle = py_handle_of(arguments[HANDLE]);
  call.option = plan->kind->option;
  call.plan = plan;
  memcpy(call.views, plan->views, sizeof *call.views * plan->kind->slot_count);
  if (!call.handle || !py_read_scalar(arguments[ALPHA], &plan->kind->alpha, &call.alpha) ||
      !py_read_scalar(arguments[BETA], &plan->kind->beta, &call.beta) ||
      !read_places(arguments[PLACES], plan, call.views))
    return NULL;
  if (arguments[OVERLAP_IS_SETTLED] != Py_True && py_an_output_may_overlap(plan, call.views))
    Py_RETURN_NONE;
  return run_after(arguments[AWAITED], plan, &call, arguments[IN_ORDER] == Py_True);
}
