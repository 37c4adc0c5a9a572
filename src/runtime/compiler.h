// Turns a variant into a kernel object, from the disk cache or from source.
#ifndef HONE_RUNTIME_COMPILER_H
#define HONE_RUNTIME_COMPILER_H

#include "runtime/variant.h"

// The caller releases both. Intel's CPU runtime makes no more kernels of a program that only a
// kernel holds.
typedef struct hn_compiled {
  cl_program program;
  cl_kernel kernel;
  bool from_source;
} hn_compiled;

// HONE_BUILD_FAILED means that the driver gave no kernel within the device's limits, so that
// another variant is worth a try. If it blamed a shortage, which may pass, hone_error_opencl has
// its code.
hone_status hn_compile(cl_context context, const hn_device *device, const hn_variant *variant,
                       hn_compiled *result);

// For a program that was compiled from source: stores it if the disk cache lacks it, and otherwise
// loads it from there. NVIDIA's driver compiles a stored binary again when it first loads it, and
// keeps the result.
void hn_settle_program(cl_context context, const hn_device *device, const hn_variant *variant,
                       cl_program program);

// Fails as hn_compile does for such a code.
hone_status hn_fail_for_shortage(const hn_source *source, cl_int code);

#endif
