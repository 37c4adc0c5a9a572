// Reads what a call needs from its operands, which are PyOpenCL's arrays with or without marks.
#include "core.h"

typedef enum attribute {
  ARRAY,
  FORM,
  SHAPE,
  STRIDES,
  DTYPE,
  BASE_DATA,
  OFFSET,
  EVENTS,
  QUEUE,
  ALLOCATOR,
  LEASE,
  ATTRIBUTES
} attribute;

static PyObject *names[ATTRIBUTES];
static PyObject *array_type, *marked_type, *buffer_of;

// The parts of the result, which _core.pyi describes.
typedef struct reading {
  PyObject *arrays, *fields, *sizes, *places, *queue, *allocator, *awaited;
} reading;

enum { LEADING_FIELDS = 2 };

PyObject *py_bind_arrays(PyObject *Py_UNUSED(module), PyObject *arguments) {
  static const char *const texts[ATTRIBUTES] = {"array", "_form",     "shape",          "strides",
                                                "dtype", "base_data", "offset",         "events",
                                                "queue", "allocator", "_honeblas_lease"};
  if (!PyArg_UnpackTuple(arguments, "bind_arrays", 3, 3, &array_type, &marked_type, &buffer_of))
    return NULL;
  Py_INCREF(arguments); // keeps the three for good
  for (int i = 0; i < ATTRIBUTES; i++)
    if (!(names[i] = PyUnicode_InternFromString(texts[i])))
      return NULL;
  Py_RETURN_NONE;
}

static PyObject *get(PyObject *object, attribute name) {
  return PyObject_GetAttr(object, names[name]);
}

// It takes over the reference to the item, which is NULL after a failure.
static bool set(PyObject *list, Py_ssize_t place, PyObject *item) {
  return item && PyList_SetItem(list, place, item) == 0;
}

static bool take_if_none(PyObject **found, PyObject *array, attribute name) {
  if (*found == Py_None) {
    Py_DECREF(*found);
    *found = get(array, name);
  }
  return *found != NULL;
}

static bool await_events(PyObject *awaited, PyObject *array) {
  PyObject *events = get(array, EVENTS);
  const bool added =
      events && PyList_SetSlice(awaited, PY_SSIZE_T_MAX, PY_SSIZE_T_MAX, events) == 0;
  Py_XDECREF(events);
  return added;
}

static PyObject *memory_of(PyObject *array, PyObject *queue) {
  return PyObject_HasAttr(array, names[LEASE])
             ? PyObject_CallFunctionObjArgs(buffer_of, array, queue, NULL)
             : get(array, BASE_DATA);
}

static bool read_array(reading *r, Py_ssize_t i, PyObject *array) {
  const Py_ssize_t field = LEADING_FIELDS + 3 * i;
  PyObject *shape = get(array, SHAPE);
  const Py_ssize_t axes = shape ? PyObject_Size(shape) : -1;
  return set(r->sizes, 3 * i, shape) && axes >= 0 &&
         set(r->sizes, 3 * i + 1, get(array, STRIDES)) &&
         set(r->fields, field, PyLong_FromSsize_t(axes)) &&
         set(r->fields, field + 1, get(array, DTYPE)) && take_if_none(&r->queue, array, QUEUE) &&
         take_if_none(&r->allocator, array, ALLOCATOR) &&
         set(r->places, 2 * i, memory_of(array, r->queue)) &&
         set(r->places, 2 * i + 1, get(array, OFFSET)) && await_events(r->awaited, array);
}

// The last mark is the band, which counts among the sizes.
static bool read_marks(reading *r, Py_ssize_t i, PyObject *marked) {
  PyObject *form = get(marked, FORM);
  const Py_ssize_t last = form ? PyTuple_Size(form) - 1 : -1;
  const bool is_read =
      last >= 0 && set(r->arrays, i, get(marked, ARRAY)) &&
      set(r->fields, LEADING_FIELDS + 3 * i + 2, PyTuple_GetSlice(form, 0, last)) &&
      set(r->sizes, 3 * i + 2, PySequence_GetItem(form, last));
  Py_XDECREF(form);
  return is_read;
}

// False with no exception if the operand is not on the device.
static bool read_operand(reading *r, Py_ssize_t i, PyObject *operand) {
  const bool is_marked = (PyObject *)Py_TYPE(operand) == marked_type;
  if (!(is_marked ? read_marks(r, i, operand) : set(r->arrays, i, Py_NewRef(operand))))
    return false;
  PyObject *array = PyList_GetItem(r->arrays, i);
  if (array == Py_None)
    return set(r->places, 2 * i + 1, PyLong_FromLong(0));
  return PyObject_IsInstance(array, array_type) == 1 && read_array(r, i, array);
}

static PyObject *list_of_nones(Py_ssize_t count) {
  PyObject *list = PyList_New(count);
  for (Py_ssize_t i = 0; list && i < count; i++)
    PyList_SetItem(list, i, Py_NewRef(Py_None));
  return list;
}

PyObject *py_read_operands(PyObject *Py_UNUSED(module), PyObject *const *arguments,
                           Py_ssize_t count) {
  enum { ROUTINE, RESULT_TYPE, OPERANDS, GIVEN_QUEUE, AWAITED, COUNT };
  if (count != COUNT)
    return PyErr_Format(PyExc_TypeError, "read_operands takes %d arguments", COUNT);
  const Py_ssize_t operands = PySequence_Size(arguments[OPERANDS]);
  if (operands < 0)
    return NULL;
  reading r = {.arrays = list_of_nones(operands),
               .fields = list_of_nones(LEADING_FIELDS + 3 * operands),
               .sizes = list_of_nones(3 * operands),
               .places = list_of_nones(2 * operands),
               .queue = Py_NewRef(arguments[GIVEN_QUEUE]),
               .allocator = Py_NewRef(Py_None),
               .awaited = arguments[AWAITED]};
  bool is_read = r.arrays && r.fields && r.sizes && r.places &&
                 set(r.fields, 0, Py_NewRef(arguments[ROUTINE])) &&
                 set(r.fields, 1, Py_NewRef(arguments[RESULT_TYPE]));
  for (Py_ssize_t i = 0; is_read && i < operands; i++) {
    PyObject *operand = PySequence_GetItem(arguments[OPERANDS], i);
    is_read = operand && read_operand(&r, i, operand);
    Py_XDECREF(operand);
  }
  PyObject *parts[] = {r.arrays, r.fields, r.sizes, r.places, r.queue, r.allocator};
  PyObject *result =
      is_read ? PyTuple_Pack(6, r.arrays, r.fields, r.sizes, r.places, r.queue, r.allocator) : NULL;
  for (size_t i = 0; i < sizeof parts / sizeof(PyObject *); i++)
    Py_XDECREF(parts[i]);
  return result || PyErr_Occurred() ? result : Py_NewRef(Py_None);
}
