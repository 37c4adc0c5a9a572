// Reads alpha and beta, and refuses those that the type of the computation would turn into others.
#include "core.h"

#include <math.h>

static bool is_zero(hone_scalar value) {
  return value.real == 0 && value.imag == 0;
}

static bool refuse_range(const char *name, const char *type) {
  char rule[64];
  snprintf(rule, sizeof rule, "is outside the range of %s", type);
  return py_refuse(name, rule, NULL);
}

// Through complex(), since float() would drop the imaginary part of a NumPy scalar.
static bool read_any_number(PyObject *value, const char *name, hone_scalar *scalar) {
  PyObject *number = PyNumber_Check(value)
                         ? PyObject_CallFunctionObjArgs((PyObject *)&PyComplex_Type, value, NULL)
                         : NULL;
  if (!number && PyErr_ExceptionMatches(PyExc_OverflowError))
    return refuse_range(name, "float64");
  if (!number)
    return py_refuse(name, "must be a number", value);
  *scalar = hone_complex(PyComplex_RealAsDouble(number), PyComplex_ImagAsDouble(number));
  // A Decimal or a long double becomes 0 or infinite without a word.
  const bool is_extreme = is_zero(*scalar) || isinf(fabs(scalar->real) + fabs(scalar->imag));
  const bool is_lost = is_extreme && PyObject_RichCompareBool(value, number, Py_EQ) != 1;
  Py_DECREF(number);
  return is_lost ? refuse_range(name, "float64") : true;
}

static bool read_number(PyObject *value, const char *name, hone_scalar *scalar) {
  if (!PyFloat_CheckExact(value) && !PyLong_CheckExact(value))
    return read_any_number(value, name, scalar);
  *scalar = hone_real(PyFloat_AsDouble(value));
  return PyErr_Occurred() ? refuse_range(name, "float64") : true;
}

static bool overflows_single(double part) {
  return isinf((float)part) && !isinf(part);
}

static bool fits_single(hone_scalar value) {
  const bool vanishes = (float)value.real == 0 && (float)value.imag == 0 && !is_zero(value);
  return !vanishes && !overflows_single(value.real) && !overflows_single(value.imag);
}

bool py_read_scalar(PyObject *value, const py_scalar_rule *rule, hone_scalar *scalar) {
  if (!read_number(value, rule->name, scalar))
    return false;
  if (rule->must_be_real && scalar->imag != 0)
    return py_refuse(rule->name, "must be a real number here", NULL);
  if (rule->type == HONE_F32 && !fits_single(*scalar))
    return refuse_range(rule->name, "float32, in which this call computes");
  if (rule->type == HONE_I8 && (scalar->real < INT8_MIN || scalar->real > INT8_MAX))
    return refuse_range(rule->name, "int8");
  return true;
}

PyObject *py_as_scalar(PyObject *Py_UNUSED(module), PyObject *arguments) {
  PyObject *value = NULL;
  const char *name = NULL;
  hone_scalar scalar = {0};
  if (!PyArg_ParseTuple(arguments, "Os", &value, &name) || !read_number(value, name, &scalar))
    return NULL;
  return PyComplex_FromDoubles(scalar.real, scalar.imag);
}
