// Turns a variant into a kernel object, from the disk cache or from source.
#ifndef HONE_RUNTIME_COMPILER_H
#define HONE_RUNTIME_COMPILER_H

#include "runtime/variant.h"

// HONE_BUILD_FAILED means that this variant will never run here: it does not compile, or the
// compiled kernel exceeds a limit. Other failures may pass.
hone_status hn_compile(cl_context context, const hn_device *device, const hn_variant *variant,
                       cl_kernel *kernel);

#endif
