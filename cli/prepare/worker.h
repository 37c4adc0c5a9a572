// A process that prepares one kernel after another. Some drivers compile only one at a time in a
// process, however many threads ask.
#ifndef HONE_CLI_PREPARE_WORKER_H
#define HONE_CLI_PREPARE_WORKER_H

#include "runtime/kernel_cache.h"
#include "tuning/spec.h"

// A variant is made of pointers, so the worker finds it again in the plan of a problem.
typedef struct prepare_request {
  char problem[HN_SPEC_TEXT_BYTES];
  uint64_t kernel;
} prepare_request;

typedef enum prepare_outcome {
  PREPARE_COMPILED,
  PREPARE_CACHED,
  PREPARE_REFUSED, // or no longer needed, since another kernel was
  PREPARE_NO_DEVICE
} prepare_outcome;

typedef struct prepare_reply {
  prepare_outcome outcome;
  char message[256]; // with PREPARE_NO_DEVICE
} prepare_reply;

// The same in every process.
uint64_t prepare_kernel_name(const hn_kernel *kernel);

#endif
