#include "drop_in/start.h"

#include "common/log.h"
#include "dispatch/state.h"
#include "remote/device.h"

static void start(void) {
  blas_read_settings();
  blas_prepare_device();
  blas_begin_search();
}

// The host BLAS loads with the program, as it would without Hone. Another library's constructor may
// call before this has run.
__attribute__((constructor)) static void start_once(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  const int error = errno;
  pthread_once(&once, start);
  errno = error;
}

__attribute__((destructor)) static void report(void) {
  blas_log_counts();
}

const blas_host *blas_look_for_host(const void *caller) {
  const blas_host *host = blas_host_being_probed();
  if (host || (host = blas_known_host(caller)))
    return host;
  blas_thread_state state;
  blas_save_state(&state);
  start_once();
  host = blas_find_host(caller);
  blas_restore_state(&state);
  return host;
}
