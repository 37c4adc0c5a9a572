#include "core.h"

#include <stdatomic.h>

static const char capsule_name[] = "honeblas.handle";

static atomic_int busy_queues; // those of destroyed handles, with work still to do
static bool abandoned;

PyObject *py_find_device(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused)) {
  cl_device_id device = NULL;
  PyThreadState *thread = PyEval_SaveThread();
  const hone_status status = hone_find_device(NULL, &device);
  PyEval_RestoreThread(thread);
  return status == HONE_SUCCESS ? PyLong_FromVoidPtr(device) : py_raise_status(status);
}

hone_handle py_handle_of(PyObject *capsule) {
  return PyCapsule_GetPointer(capsule, capsule_name);
}

static void CL_CALLBACK note_idle(cl_event event, cl_int state, void *data) {
  (void)event, (void)state, (void)data;
  atomic_fetch_sub(&busy_queues, 1);
}

// A callback tells when the work is done, since an event that we kept would keep its context.
static void count_until_idle(cl_command_queue queue) {
  cl_event marker = NULL;
  if (clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker) != CL_SUCCESS)
    return;
  atomic_fetch_add(&busy_queues, 1);
  if (clSetEventCallback(marker, CL_COMPLETE, note_idle, NULL) != CL_SUCCESS)
    atomic_fetch_sub(&busy_queues, 1);
  clFlush(queue);
  clReleaseEvent(marker);
}

static void destroy_handle(PyObject *capsule) {
  hone_handle handle = py_handle_of(capsule);
  if (abandoned)
    return;
  count_until_idle(hone_queue(handle));
  hone_destroy(handle);
}

PyObject *py_count_busy_queues(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused)) {
  return PyLong_FromLong(atomic_load(&busy_queues));
}

PyObject *py_abandon_handles(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused)) {
  abandoned = true;
  Py_RETURN_NONE;
}

PyObject *py_create_handle(PyObject *Py_UNUSED(module), PyObject *arguments) {
  PyObject *address = NULL;
  int math = 0;
  if (!PyArg_ParseTuple(arguments, "Oi", &address, &math))
    return NULL;
  cl_command_queue queue = PyLong_AsVoidPtr(address);
  if (PyErr_Occurred())
    return NULL;

  hone_handle handle = NULL;
  PyThreadState *thread = PyEval_SaveThread();
  hone_status status = hone_create(queue, &handle);
  if (status == HONE_SUCCESS && math >= 0)
    status = hone_set_math(handle, (hone_math)math);
  PyEval_RestoreThread(thread);

  PyObject *capsule = status == HONE_SUCCESS ? PyCapsule_New(handle, capsule_name, destroy_handle)
                                             : py_raise_status(status);
  if (!capsule)
    hone_destroy(handle);
  return capsule;
}

PyObject *py_start_timer(PyObject *Py_UNUSED(module), PyObject *capsule) {
  hone_handle handle = py_handle_of(capsule);
  if (!handle)
    return NULL;
  const hone_status status = hone_start_timer(handle);
  return status == HONE_SUCCESS ? Py_NewRef(Py_None) : py_raise_status(status);
}

PyObject *py_stop_timer(PyObject *Py_UNUSED(module), PyObject *capsule) {
  hone_handle handle = py_handle_of(capsule);
  if (!handle)
    return NULL;
  double seconds = 0;
  PyThreadState *thread = PyEval_SaveThread();
  const hone_status status = hone_stop_timer(handle, &seconds);
  PyEval_RestoreThread(thread);
  return status == HONE_SUCCESS ? PyFloat_FromDouble(seconds) : py_raise_status(status);
}

static PyObject *prepare_with(hone_status (*prepare)(hone_handle, const char *, hone_progress,
                                                     void *),
                              PyObject *arguments) {
  PyObject *capsule = NULL;
  const char *text = NULL;
  hone_handle handle =
      PyArg_ParseTuple(arguments, "Oy", &capsule, &text) ? py_handle_of(capsule) : NULL;
  if (!handle)
    return NULL;
  PyThreadState *thread = PyEval_SaveThread();
  const hone_status status = prepare(handle, text, NULL, NULL);
  PyEval_RestoreThread(thread);
  return status == HONE_SUCCESS ? Py_NewRef(Py_None) : py_raise_status(status);
}

PyObject *py_prepare(PyObject *Py_UNUSED(module), PyObject *arguments) {
  return prepare_with(hone_prepare, arguments);
}

PyObject *py_prepare_file(PyObject *Py_UNUSED(module), PyObject *arguments) {
  return prepare_with(hone_prepare_file, arguments);
}
