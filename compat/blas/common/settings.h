// What the environment asks for. It is read once, as the library loads.
#ifndef HONE_BLAS_SETTINGS_H
#define HONE_BLAS_SETTINGS_H

#include "common/call.h"

typedef enum blas_log_level {
  BLAS_LOG_ALWAYS,  // a variable that the user set cannot be obeyed
  BLAS_LOG_WARNING, // the device is missing or has failed
  BLAS_LOG_INFO,    // the host BLAS, the device, their speeds, and the count of calls
  BLAS_LOG_TRACE    // every call
} blas_log_level;

typedef enum blas_offload_mode { BLAS_AUTO, BLAS_ALWAYS, BLAS_NEVER } blas_offload_mode;

enum {
  BLAS_LEAST_DEVICE_MEMORY = 256 << 10,
  // With fewer multiplications than about 160 cubed, a call is over before a device has heard of
  // it.
  BLAS_LEAST_WORK = 1 << 22
};

extern struct blas_settings {
  blas_log_level log_level;
  blas_offload_mode offload;
  bool counts_calls;           // for the log, or for a tally
  int64_t device_memory;       // in bytes; 0 if not given
  int local_rank, local_ranks; // among the MPI processes of this machine; 0 of 1 without MPI
} blas_settings;

void blas_read_settings(void);

// Calls with less work than this are the host's, if it has the routine.
uint64_t blas_host_limit(const blas_routine *routine);

#endif
