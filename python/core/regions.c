// Where operands lie. The library sees to overlap within one of its calls, but not between two.
#include "core.h"

typedef struct place {
  cl_mem buffer; // never a sub-buffer; NULL where `first` is an address
  int64_t first;
} place;

static place place_of(cl_mem buffer) {
  cl_mem parent = NULL;
  size_t origin = 0;
  cl_mem_flags flags = 0;
  void *host = NULL;
  clGetMemObjectInfo(buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof parent, &parent, NULL);
  // Intel's CPU runtime gives a buffer that was made over SVM a parent that it will not describe.
  const bool is_part =
      parent && clGetMemObjectInfo(parent, CL_MEM_FLAGS, sizeof flags, &flags, NULL) == CL_SUCCESS;
  cl_mem whole = is_part ? parent : buffer;
  if (is_part)
    clGetMemObjectInfo(buffer, CL_MEM_OFFSET, sizeof origin, &origin, NULL);
  else
    clGetMemObjectInfo(buffer, CL_MEM_FLAGS, sizeof flags, &flags, NULL);
  if (flags & CL_MEM_USE_HOST_PTR)
    clGetMemObjectInfo(whole, CL_MEM_HOST_PTR, sizeof host, &host, NULL);
  return (place){host ? NULL : whole, (int64_t)((uintptr_t)host + origin)};
}

PyObject *py_locate(PyObject *Py_UNUSED(module), PyObject *address) {
  cl_mem buffer = PyLong_AsVoidPtr(address);
  if (PyErr_Occurred())
    return NULL;
  const place start = place_of(buffer);
  return Py_BuildValue("NL", PyLong_FromVoidPtr(start.buffer), (long long)start.first);
}

bool py_an_output_may_overlap(const py_plan *plan, const hone_view *views) {
  const py_slot *slots = plan->kind->slots;
  place places[MAX_OPERANDS] = {0};
  for (int i = 0; i < plan->kind->slot_count; i++) {
    if (!views[i].buffer && !views[i].pointer)
      continue;
    places[i] = views[i].buffer ? place_of(views[i].buffer)
                                : (place){NULL, (int64_t)(uintptr_t)views[i].pointer};
    const uint64_t first_element = views[i].offset - plan->views[i].offset;
    places[i].first += (int64_t)(first_element * (uint64_t)slots[i].element_bytes);
    for (int j = 0; j < i; j++) {
      const py_span *here = &plan->spans[i], *there = &plan->spans[j];
      const int64_t gap = places[i].first - places[j].first;
      if ((slots[i].written || slots[j].written) && places[i].buffer == places[j].buffer &&
          gap + here->begin < there->end && there->begin < gap + here->end)
        return true;
    }
  }
  return false;
}
