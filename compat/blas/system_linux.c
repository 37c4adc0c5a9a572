// NOLINTNEXTLINE(bugprone-reserved-identifier): for dlinfo, secure_getenv and the like
#define _GNU_SOURCE
#include "system.h"

#include <dlfcn.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

const char *hn_variable(const char *name) {
  const char *value = secure_getenv(name);
  return value && *value ? value : NULL;
}

void hn_await(hn_condition *condition, hn_mutex *mutex) {
  pthread_cond_wait(condition, mutex);
}

void hn_wake_all(hn_condition *condition) {
  pthread_cond_broadcast(condition);
}

void hn_run_once(hn_once *once, void (*function)(void)) {
  pthread_once(once, function);
}

bool hn_start_thread(void *(*body)(void *)) {
  sigset_t all, callers;
  sigfillset(&all);
  // A program may handle faults in its own arrays, and a blocked fault would kill it.
  sigdelset(&all, SIGSEGV);
  sigdelset(&all, SIGBUS);
  pthread_sigmask(SIG_SETMASK, &all, &callers);
  pthread_t thread;
  const bool started = pthread_create(&thread, NULL, body, NULL) == 0;
  pthread_sigmask(SIG_SETMASK, &callers, NULL);
  if (started)
    pthread_detach(thread);
  return started;
}

bool hn_watch_forks(void (*before)(void), void (*in_parent)(void), void (*in_child)(void)) {
  return pthread_atfork(before, in_parent, in_child) == 0;
}

int hn_core_share(int processes) {
  int64_t cores = sysconf(_SC_NPROCESSORS_ONLN) / processes;
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    cores = hn_min(cores, CPU_COUNT(&allowed));
  return (int)hn_max(cores, 1);
}

double hn_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void *hn_open_library(const char *name, const char **reason) {
  void *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
  if (!library)
    *reason = dlerror();
  return library;
}

void hn_close_library(void *library) {
  dlclose(library);
}

hn_function *hn_find_function(void *library, const char *name) {
  hn_function *function = NULL;
  *(void **)&function = dlsym(library, name);
  return function;
}

const char *hn_next_provider(const char *symbol) {
  const void *address = dlsym(RTLD_NEXT, symbol);
  Dl_info provider;
  return address && dladdr(address, &provider) ? provider.dli_fname : NULL;
}

bool hn_each_library_folder(bool (*visit)(const char *folder, const char *name), const char *name) {
  bool done = false;
#ifdef __GLIBC__
  void *program = dlopen(NULL, RTLD_LAZY);
  Dl_serinfo size;
  Dl_serinfo *path = dlinfo(program, RTLD_DI_SERINFOSIZE, &size) ? NULL : malloc(size.dls_size);
  if (path) {
    *path = size;
    const Dl_serpath *folders = path->dls_serpath;
    if (dlinfo(program, RTLD_DI_SERINFO, path) == 0)
      for (unsigned i = 0; i < path->dls_cnt && !done; i++)
        done = visit(folders[i].dls_name, name);
  }
  free(path);
  dlclose(program);
#else
  done = visit("/usr/local/lib", name) || visit("/usr/lib", name);
#endif
  return done;
}
