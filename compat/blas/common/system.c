#include "common/system.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

void blas_defer_signals(sigset_t *callers) {
  sigset_t all;
  sigfillset(&all);
  // A program may handle faults in its own arrays, and a blocked fault would kill it.
  sigdelset(&all, SIGSEGV);
  sigdelset(&all, SIGBUS);
  pthread_sigmask(SIG_BLOCK, &all, callers);
}

void blas_resume_signals(const sigset_t *callers) {
  pthread_sigmask(SIG_SETMASK, callers, NULL);
}

bool blas_start_thread(pthread_t *thread, void *(*body)(void *)) {
  sigset_t callers;
  blas_defer_signals(&callers);
  const bool started = pthread_create(thread, NULL, body, NULL) == 0;
  blas_resume_signals(&callers);
  return started;
}

static pthread_mutex_t state_lock = PTHREAD_MUTEX_INITIALIZER;
static sigset_t holders_mask;

void blas_lock_state(void) {
  sigset_t callers;
  blas_defer_signals(&callers);
  pthread_mutex_lock(&state_lock);
  holders_mask = callers;
}

void blas_unlock_state(void) {
  const sigset_t callers = holders_mask;
  pthread_mutex_unlock(&state_lock);
  blas_resume_signals(&callers);
}

const char *blas_variable(const char *name) {
  const char *value = secure_getenv(name);
  return value && *value ? value : NULL;
}

int blas_core_share(int processes) {
  int64_t cores = sysconf(_SC_NPROCESSORS_ONLN) / processes;
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    cores = blas_min(cores, CPU_COUNT(&allowed));
  return (int)blas_max(cores, 1);
}

int64_t blas_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

void blas_close_from(int first) {
#ifdef SYS_close_range // since Linux 5.9
  if (syscall(SYS_close_range, first, ~0U, 0) == 0)
    return;
#endif
  for (long descriptor = sysconf(_SC_OPEN_MAX) - 1; descriptor >= first; descriptor--)
    syscall(SYS_close, descriptor);
}
