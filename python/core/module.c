#include "core.h"

static PyObject *version(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused)) {
  return PyUnicode_FromString(hone_version());
}

static PyMethodDef functions[] = {
    {"version", version, METH_NOARGS, NULL},
    {"bind_opencl", py_bind_opencl, METH_O, NULL},
    {"find_device", py_find_device, METH_NOARGS, NULL},
    {"create_handle", py_create_handle, METH_VARARGS, NULL},
    {"start_timer", py_start_timer, METH_O, NULL},
    {"stop_timer", py_stop_timer, METH_O, NULL},
    {"prepare", py_prepare, METH_VARARGS, NULL},
    {"prepare_file", py_prepare_file, METH_VARARGS, NULL},
    {"count_busy_queues", py_count_busy_queues, METH_NOARGS, NULL},
    {"abandon_handles", py_abandon_handles, METH_NOARGS, NULL},
    {"bind_arrays", py_bind_arrays, METH_VARARGS, NULL},
    {"read_operands", (PyCFunction)(void (*)(void))py_read_operands, METH_FASTCALL, NULL},
    {"create_kind", py_create_kind, METH_VARARGS, NULL},
    {"create_plan", (PyCFunction)(void (*)(void))py_create_plan, METH_FASTCALL, NULL},
    {"is_nested", py_is_nested, METH_VARARGS, NULL},
    {"as_scalar", py_as_scalar, METH_VARARGS, NULL},
    {"locate", py_locate, METH_O, NULL},
    {"launch", (PyCFunction)(void (*)(void))py_launch, METH_FASTCALL, NULL},
    {NULL, NULL, 0, NULL}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "honeblas._core", .m_size = -1,
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit__core(void) { // NOLINT(bugprone-reserved-identifier): Python's name
  PyObject *module = py_prepare_launches() ? PyModule_Create(&definition) : NULL;
  if (module && !py_add_pools(module))
    Py_CLEAR(module);
  return module;
}
