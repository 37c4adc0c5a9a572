#include "core.h"

// Takes over the reference to the message, which may be NULL after a failure.
static PyObject *raise_error(hone_status status, PyObject *message, const char *argument,
                             cl_int opencl_code) {
  PyObject *errors = message ? PyImport_ImportModule("honeblas._errors") : NULL;
  PyObject *error =
      errors ? PyObject_CallMethod(errors, "from_status", "sOsi", hone_status_name(status), message,
                                   argument, (int)opencl_code)
             : NULL;
  if (error)
    PyErr_SetObject((PyObject *)Py_TYPE(error), error);
  Py_XDECREF(error);
  Py_XDECREF(errors);
  Py_XDECREF(message);
  return NULL;
}

PyObject *py_raise_status(hone_status status) {
  // A driver's log may be in any encoding.
  const char *text = hone_error_message();
  return raise_error(status, PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace"),
                     hone_error_argument(), hone_error_opencl());
}

PyObject *py_refuse(const char *argument, const char *rule, PyObject *found) {
  PyErr_Clear();
  PyObject *message = found ? PyUnicode_FromFormat("%s %s, not %R", argument, rule, Py_TYPE(found))
                            : PyUnicode_FromFormat("%s %s", argument, rule);
  return raise_error(HONE_INVALID_ARGUMENT, message, argument, CL_SUCCESS);
}
