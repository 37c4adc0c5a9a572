// How much memory a process may use before the kernel ends it.
#ifndef HONE_BLAS_HOST_MEMORY_H
#define HONE_BLAS_HOST_MEMORY_H

#include <stdint.h>

// The machine's bytes, or fewer if a control group limits them, as in a container or a batch job.
// /proc and /sys are looked for under `root`, which is empty except in tests.
int64_t blas_host_memory(const char *root);

#endif
