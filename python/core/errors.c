#include "layouts.h"

#include <stdarg.h>

PyObject *py_raise(hone_status status, PyObject *message, const char *argument,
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
  return py_raise(status, PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace"),
                  hone_error_argument(), hone_error_opencl());
}

PyObject *py_refuse(const char *argument, const char *rule, PyObject *found) {
  PyErr_Clear();
  PyObject *message = found ? PyUnicode_FromFormat("%s %s, not %R", argument, rule, Py_TYPE(found))
                            : PyUnicode_FromFormat("%s %s", argument, rule);
  return py_raise(HONE_INVALID_ARGUMENT, message, argument, CL_SUCCESS);
}

bool py_fail(hone_status status, const char *argument, const char *format, ...) {
  va_list values;
  va_start(values, format);
  PyObject *fault = PyUnicode_FromFormatV(format, values);
  va_end(values);
  if (fault)
    py_raise(status, PyUnicode_FromFormat("%s %U", argument, fault), argument, CL_SUCCESS);
  Py_XDECREF(fault);
  return false;
}

bool py_fail_with(hone_status status, const char *argument, const char *verb,
                  const int64_t *numbers, int count, const char *format, ...) {
  va_list values;
  va_start(values, format);
  PyObject *fault = PyUnicode_FromFormatV(format, values);
  va_end(values);
  PyObject *tuple = fault ? py_tuple_of(numbers, count) : NULL;
  if (tuple)
    py_fail(status, argument, "%s %R, %U", verb, tuple, fault);
  Py_XDECREF(tuple);
  Py_XDECREF(fault);
  return false;
}
