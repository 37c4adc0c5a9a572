// Doing ahead all that a kernel's first launch would wait for, in this process or a later one.
#ifndef HONE_RUNTIME_PREPARATION_H
#define HONE_RUNTIME_PREPARATION_H

#include "runtime/kernel_list.h"

// Compiles it, stores it, and has the driver do what it would put off. It computes nothing.
hone_status hn_prepare_kernel(const hn_listed_kernel *listed);

#endif
