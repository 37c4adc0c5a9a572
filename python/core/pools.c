// The idle buffers of a queue, and the leases that bring buffers back. _memory.py says when that is
// safe. Releasing an object may run any code, so a pool is always in order before it does that.
#include "core.h"

#include <structmember.h>

enum {
  MOST_BUFFERS = 16,
  BITS_OF_BIN = 4 // a buffer is at most an eighth larger than its array
};

typedef struct idle_buffer {
  PyObject *buffer;
  long long bytes;
} idle_buffer;

typedef struct pool {
  PyObject base;
  long long most_bytes, idle_bytes;
  int count;
  idle_buffer idle[MOST_BUFFERS]; // in the order of their return
} pool;

typedef struct lease {
  PyObject base;
  PyObject *queue, *pool, *buffer;
} lease;

static PyTypeObject *pool_type;
static PyObject *size_name;

static PyObject *remove_idle(pool *self, int place) {
  const idle_buffer removed = self->idle[place];
  self->count--;
  self->idle_bytes -= removed.bytes;
  memmove(&self->idle[place], &self->idle[place + 1], sizeof removed * (self->count - place));
  return removed.buffer;
}

// Sizes are rounded up, so that a result that grows from call to call finds a buffer.
static long long bin_of(long long bytes) {
  long long step = 1;
  while (bytes / step >= 1 << BITS_OF_BIN)
    step *= 2;
  return (bytes + step - 1) / step * step;
}

static PyObject *take(PyObject *object, PyObject *size) {
  pool *self = (pool *)object;
  int overflow = 0;
  long long bytes = PyLong_AsLongLongAndOverflow(size, &overflow);
  if (overflow || bytes > self->most_bytes)
    return PyObject_CallMethod(object, "allocate", "O", size);
  if (bytes <= 0)
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
  bytes = bin_of(bytes);
  for (int place = self->count - 1; place >= 0; place--)
    if (self->idle[place].bytes == bytes)
      return remove_idle(self, place);
  return PyObject_CallMethod(object, "allocate", "L", bytes);
}

static void give_back(pool *self, PyObject *buffer) {
  PyObject *size = PyObject_GetAttr(buffer, size_name);
  const long long bytes = size ? PyLong_AsLongLong(size) : -1;
  Py_XDECREF(size);
  if (bytes < 0 || bytes > self->most_bytes)
    return;
  while (self->count == MOST_BUFFERS || self->idle_bytes + bytes > self->most_bytes)
    Py_DecRef(remove_idle(self, 0));
  self->idle[self->count++] = (idle_buffer){Py_NewRef(buffer), bytes};
  self->idle_bytes += bytes;
}

static PyObject *clear(PyObject *object, PyObject *Py_UNUSED(unused)) {
  pool *self = (pool *)object;
  while (self->count > 0)
    Py_DecRef(remove_idle(self, 0));
  Py_RETURN_NONE;
}

static int start_pool(PyObject *object, PyObject *arguments, PyObject *Py_UNUSED(keywords)) {
  return PyArg_ParseTuple(arguments, "L", &((pool *)object)->most_bytes) ? 0 : -1;
}

static void free_object(PyObject *object) {
  PyTypeObject *type = Py_TYPE(object);
  ((freefunc)PyType_GetSlot(type, Py_tp_free))(object);
  Py_DECREF(type);
}

static void destroy_pool(PyObject *object) {
  Py_DecRef(clear(object, NULL));
  free_object(object);
}

static PyObject *create_lease(PyTypeObject *type, PyObject *arguments,
                              PyObject *Py_UNUSED(keywords)) {
  PyObject *queue = NULL, *owner = NULL, *buffer = NULL;
  if (!PyArg_UnpackTuple(arguments, "Lease", 3, 3, &queue, &owner, &buffer))
    return NULL;
  lease *self = (lease *)PyType_GenericAlloc(type, 0);
  if (self) {
    self->queue = Py_NewRef(queue);
    self->pool = Py_NewRef(owner);
    self->buffer = Py_NewRef(buffer);
  }
  return (PyObject *)self;
}

// A user may keep an array in an attribute of its queue or its buffer.
static int traverse_lease(PyObject *object, visitproc visit, void *arg) {
  Py_VISIT(((lease *)object)->queue);
  Py_VISIT(((lease *)object)->pool);
  Py_VISIT(((lease *)object)->buffer);
  return 0;
}

static void end_lease(PyObject *object) {
  lease *self = (lease *)object;
  PyObject_GC_UnTrack(object);
  PyObject *type = NULL, *error = NULL, *traceback = NULL;
  PyErr_Fetch(&type, &error, &traceback);
  if (self->pool && PyObject_TypeCheck(self->pool, pool_type))
    give_back((pool *)self->pool, self->buffer);
  PyErr_Restore(type, error, traceback);
  Py_XDECREF(self->buffer);
  Py_XDECREF(self->pool);
  Py_XDECREF(self->queue);
  free_object(object);
}

static PyMethodDef pool_methods[] = {
    {"take", take, METH_O, NULL}, {"clear", clear, METH_NOARGS, NULL}, {NULL, NULL, 0, NULL}};

static PyType_Slot pool_slots[] = {
    {Py_tp_init, start_pool}, {Py_tp_dealloc, destroy_pool}, {Py_tp_methods, pool_methods}, {0}};

static PyMemberDef lease_members[] = {
    {"queue", T_OBJECT_EX, offsetof(lease, queue), READONLY, NULL},
    {"pool", T_OBJECT_EX, offsetof(lease, pool), 0, NULL},
    {"buffer", T_OBJECT_EX, offsetof(lease, buffer), READONLY, NULL},
    {0}};

static PyType_Slot lease_slots[] = {{Py_tp_new, create_lease},
                                    {Py_tp_traverse, traverse_lease},
                                    {Py_tp_dealloc, end_lease},
                                    {Py_tp_members, lease_members},
                                    {0}};

bool py_add_pools(PyObject *module) {
  PyType_Spec pool_spec = {"honeblas._core.IdleBuffers", sizeof(pool), 0,
                           Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, pool_slots};
  PyType_Spec lease_spec = {"honeblas._core.Lease", sizeof(lease), 0,
                            Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC, lease_slots};
  size_name = PyUnicode_InternFromString("size");
  pool_type = size_name ? (PyTypeObject *)PyType_FromSpec(&pool_spec) : NULL;
  PyObject *lease_type = pool_type ? PyType_FromSpec(&lease_spec) : NULL;
  const bool added = lease_type && PyModule_AddType(module, pool_type) == 0 &&
                     PyModule_AddType(module, (PyTypeObject *)lease_type) == 0;
  Py_XDECREF(lease_type);
  return added;
}
