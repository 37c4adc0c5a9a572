#include "remote/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/protocol.h"
#include "common/system.h"
#include "host/loader.h"

enum { STACK_BYTES = 64 << 10 };

static char path[PATH_MAX + sizeof "../" WORKER_NAME];

static struct {
  posix_spawn_file_actions_t files;
  posix_spawnattr_t attributes;
  char **environment;
  bool stays;
  atomic_bool spawned;
} launch;

// The library of `hone run` lies one folder further down than libblas.so.3.
void blas_locate_worker(void) {
  if (!realpath(blas_own_name(), path))
    memcpy(path, "/", sizeof "/");
  char *name = strrchr(path, '/') + 1;
  const char *worker = strcmp(name, RUN_LIBRARY_NAME) == 0 ? "../" WORKER_NAME : WORKER_NAME;
  memcpy(name, worker, strlen(worker) + 1);
}

// The program's, in one block. Preloaded in the worker, this library would only be in the way.
static char **new_environment(void) {
  static const char prefix[] = "LD_PRELOAD=";
  const char *preloads = blas_variable("LD_PRELOAD");
  size_t count = 0;
  while (environ && environ[count])
    count++;
  char **copy =
      calloc(1, (count + 2) * sizeof *copy + sizeof prefix + (preloads ? strlen(preloads) + 1 : 0));
  if (!copy)
    return NULL;
  char **next = copy;
  if (preloads) {
    *next = (char *)(copy + count + 2);
    blas_list_other_preloads(preloads, stpcpy(*next++, prefix));
  }
  for (size_t i = 0; i < count && environ[i]; i++)
    if (strncmp(environ[i], prefix, strlen(prefix)) != 0)
      *next++ = environ[i];
  return copy;
}

// The worker has a process group of its own, so that the terminal's signals pass it by. It writes
// to the program's standard error only under HONE_LOG.
static int describe_worker(int socket) {
  posix_spawn_file_actions_t *files = &launch.files;
  const bool logs = blas_settings.log_level > BLAS_LOG_ALWAYS && fcntl(STDERR_FILENO, F_GETFD) == 0;
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_setsigdefault(&launch.attributes, &all);
  posix_spawnattr_setflags(&launch.attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);
  const bool failed =
      posix_spawn_file_actions_adddup2(files, socket, BLAS_WORKER_SOCKET) ||
      posix_spawn_file_actions_addopen(files, STDIN_FILENO, "/dev/null", O_RDWR, 0) ||
      (!logs && posix_spawn_file_actions_adddup2(files, STDIN_FILENO, STDERR_FILENO)) ||
      posix_spawn_file_actions_adddup2(files, STDERR_FILENO, STDOUT_FILENO) ||
      !(launch.environment = new_environment());
  return failed ? ENOMEM : 0;
}

// A child that sends no SIGCHLD is also hidden from wait(), but exec undoes both. So this one
// starts the worker, and leaves it an orphan. If orphans fall to the program, it stays instead.
// It runs on the caller's memory, thread-local variables included, and must leave them alone once
// the caller goes on.
__attribute__((no_sanitize("address", "thread"))) static int go_between(void *unused) {
  (void)unused;
  pid_t worker = 0;
  const int error = posix_spawn(&worker, path, &launch.files, &launch.attributes,
                                (char *[]){path, NULL}, launch.environment);
  if (!error && launch.stays) {
    blas_close_from(0);
    launch.spawned = true;
    syscall(SYS_wait4, worker, NULL, 0, NULL);
  }
  return (int)syscall(SYS_exit, error);
}

// Sanitizers take `clone` for a fork, and leave glibc's other name for it alone.
#ifdef __GLIBC__
__typeof__(clone) plain_clone __asm__("__clone");
#else
#define plain_clone clone
#endif

static int spawn(void) {
  static _Alignas(64) char stack[STACK_BYTES];
  int reaper = 0, status = 0;
  prctl(PR_GET_CHILD_SUBREAPER, &reaper);
  launch.stays = reaper || getpid() == 1;
  const pid_t child = plain_clone(go_between, stack + sizeof stack,
                                  CLONE_VM | (launch.stays ? 0 : CLONE_VFORK), NULL);
  if (child < 0)
    return errno;
  while (!launch.spawned &&
         syscall(SYS_wait4, child, &status, __WCLONE | (launch.stays ? WNOHANG : 0), NULL) == 0)
    sched_yield();
  return WIFEXITED(status) ? WEXITSTATUS(status) : ECHILD;
}

int blas_launch_worker(int socket) {
  posix_spawn_file_actions_init(&launch.files);
  posix_spawnattr_init(&launch.attributes);
  sigset_t all, callers;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &callers);
  int error = describe_worker(socket);
  error = error ? error : spawn();
  blas_resume_signals(&callers);
  free(launch.environment);
  posix_spawnattr_destroy(&launch.attributes);
  posix_spawn_file_actions_destroy(&launch.files);
  if (error)
    blas_trouble(HONE_NO_DEVICE, "cannot start %s: %s", path, strerror(error));
  return error;
}
