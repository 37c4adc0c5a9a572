// The process that compiles and runs candidates, so that the tuner outlives them. Both ends are the
// same program, so the messages are plain structs.
#ifndef HONE_CLI_TUNE_WORKER_H
#define HONE_CLI_TUNE_WORKER_H

#include "check/sweep.h"
#include "tuning/case.h"

typedef enum worker_action {
  WORKER_BUILD,  // leave the shape's kernels in every cache, ready for another process
  WORKER_TIME,   // check the result on the shape, and time it
  WORKER_VERIFY, // check the results on awkward shapes of the same family and type
  WORKER_ACTIONS
} worker_action;

typedef struct worker_request {
  worker_action action;
  hn_shape shape;
  char parameters[HN_CONFIG_TEXT_BYTES]; // "" for the library's own choice
  double cutoff;                         // seconds beyond which a rough time will do
  int edition; // of the user's results; a worker that has an older one reads them again
} worker_request;

// A worker also sends one unasked, when it has opened the device or failed to.
typedef struct worker_reply {
  // HN_TIMED for any success. HN_UNMEASURED for a failure that is not the candidate's.
  hn_outcome outcome;
  double seconds;      // of one call
  double load_seconds; // spent getting the kernels, by compiling them or from a cache
  char parameters[HN_CONFIG_TEXT_BYTES]; // those that ran; if the library chose them, before it
                                         // fitted them
  char message[CHECK_FAILURE_BYTES];
} worker_reply;

// In how many groups a verification's cases fall, each of which compiles about one kernel. GEMM's
// reach SYRK and TRMM.
static inline int worker_verified_variants(hn_family family) {
  return family == HN_GEMM ? 8 : 6;
}

#endif
