// Short measurements of the host BLAS and of the device.
#ifndef HONE_BLAS_PROBE_H
#define HONE_BLAS_PROBE_H

#include "common/call.h"

typedef struct blas_device_speed {
  double per_product; // seconds for a multiplication and its addition
  double per_byte;    // seconds between the program's memory and the device's
  double compiling;   // seconds that a kernel's first use took
} blas_device_speed;

// Seconds for a multiplication and its addition in the host's GEMM; 0 if it cannot be told.
double blas_probe_host(const struct blas_host *host, hone_type type);

// Starts the driver. False if there is no device. `cores` is 0 unless the device is the host's CPU.
bool blas_probe_kind(int *cores);

// Opens the device if need be. False if it cannot compute in this precision.
bool blas_probe_device(hone_type type, blas_device_speed *speed);

#endif
