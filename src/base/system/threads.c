#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for sched_getaffinity
#include "base/system/threads.h"

#include "base/integer.h"

enum { MOST_THREADS = 64, STACK_BYTES = 16 << 20 };

typedef struct task {
  void (*work)(void *context, bool is_caller);
  void *context;
} task;

#ifdef _WIN32
#include <windows.h>

typedef HANDLE thread;

int hn_cores(void) {
  DWORD_PTR allowed = 0, all = 0;
  // A mask covers only one group of 64 processors.
  if (!GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) || allowed == all)
    return (int)hn_max(1, GetActiveProcessorCount(ALL_PROCESSOR_GROUPS));
  int count = 0;
  for (; allowed; allowed &= allowed - 1)
    count++;
  return count;
}

static DWORD WINAPI run_task(void *given) {
  const task *shared = given;
  shared->work(shared->context, false);
  return 0;
}

static bool start(thread *made, task *shared) {
  *made =
      CreateThread(NULL, STACK_BYTES, run_task, shared, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
  return *made != NULL;
}

static void join(thread started) {
  WaitForSingleObject(started, INFINITE);
  CloseHandle(started);
}

#else
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <unistd.h>

typedef pthread_t thread;

int hn_cores(void) {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    return CPU_COUNT(&allowed);
#endif
  return (int)hn_max(1, sysconf(_SC_NPROCESSORS_ONLN));
}

static void *run_task(void *given) {
  const task *shared = given;
  shared->work(shared->context, false);
  return NULL;
}

// A thread starts with the signal mask of the one that makes it.
static bool start(thread *made, task *shared) {
  pthread_attr_t attributes;
  sigset_t all;
  sigset_t before;
  if (pthread_attr_init(&attributes) != 0)
    return false;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const bool started = pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
                       pthread_create(made, &attributes, run_task, shared) == 0;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  pthread_attr_destroy(&attributes);
  return started;
}

static void join(thread started) {
  pthread_join(started, NULL);
}

#endif

void hn_run_on_threads(int count, void (*work)(void *context, bool is_caller), void *context) {
  task shared = {work, context};
  thread others[MOST_THREADS];
  int started = 0;
  while (started + 1 < hn_min(count, MOST_THREADS) && start(&others[started], &shared))
    started++;
  work(context, true);
  while (started > 0)
    join(others[--started]);
}
