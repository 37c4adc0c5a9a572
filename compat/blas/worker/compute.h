// Makes a step with libhone, on the packed copies of its operands.
#ifndef HONE_BLAS_WORKER_COMPUTE_H
#define HONE_BLAS_WORKER_COMPUTE_H

#include "common/protocol.h"

hone_status blas_compute(const blas_command *command);

#endif
