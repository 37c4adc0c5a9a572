// What a thread finds unchanged after a call of its own BLAS, and so after this library's work:
// errno, the floating-point environment with its flags, and a cancellation that is pending.
#ifndef HONE_BLAS_STATE_H
#define HONE_BLAS_STATE_H

#include <errno.h>
#include <fenv.h>
#include <pthread.h>

typedef struct blas_thread_state {
  int error, cancellation;
  fenv_t arithmetic;
} blas_thread_state;

static inline void blas_save_state(blas_thread_state *state) {
  state->error = errno;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state->cancellation);
  feholdexcept(&state->arithmetic);
}

static inline void blas_restore_state(const blas_thread_state *state) {
  fesetenv(&state->arithmetic);
  pthread_setcancelstate(state->cancellation, NULL);
  errno = state->error;
}

#endif
