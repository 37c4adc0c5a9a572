// Threads, signals, time and variables, used so that the program does not notice.
#ifndef HONE_BLAS_SYSTEM_H
#define HONE_BLAS_SYSTEM_H

#include <pthread.h>
#include <signal.h>

#include "common/call.h"

// Between these no handler runs in this thread, so none can call BLAS, exit or jump away.
void blas_defer_signals(sigset_t *callers);
void blas_resume_signals(const sigset_t *callers);

// Starts a thread that takes no signals.
bool blas_start_thread(pthread_t *thread, void *(*body)(void *));

// One lock for brief work on the library's state. Its holder defers signals, and a fork waits.
void blas_lock_state(void);
void blas_unlock_state(void);

// NULL if the variable is unset or empty, or if the program has more rights than its user.
const char *blas_variable(const char *name);

// The cores that this process may use, if `processes` share the machine.
int blas_core_share(int processes);

// Nanoseconds on a clock that never goes back.
int64_t blas_now(void);

static inline double blas_seconds_since(int64_t start) {
  return 1e-9 * (double)(blas_now() - start);
}

// Closes every descriptor from `first` on, with bare system calls.
void blas_close_from(int first);

#endif
