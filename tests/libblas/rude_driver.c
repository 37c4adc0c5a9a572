// Preloaded before OpenCL, this makes a driver misbehave as it starts, in the way that RUDE names.
// If RUDE_PID names a file, it writes its process's number there.
#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <CL/cl.h>

static bool is(const char *way) {
  const char *chosen = getenv("RUDE");
  return chosen && strcmp(chosen, way) == 0;
}

static void swallow(int signal) {
  (void)signal;
}

static void meddle(void) {
  static char stack[1 << 16];
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, NULL);
  for (int signal = 1; signal < NSIG; signal++)
    if (signal != SIGSEGV)
      sigaction(signal, &(struct sigaction){.sa_handler = swallow, .sa_flags = SA_RESTART}, NULL);
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  setlocale(LC_ALL, "C.UTF-8");
  setenv("SET_BY_THE_DRIVER", "1", 1);
  feraiseexcept(FE_INVALID);
  puts("the driver speaks");
  errno = chdir("/") + ENOENT;
}

__attribute__((visibility("default"))) cl_int
clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms) {
  static bool started;
  if (!started) {
    started = true;
    FILE *file = getenv("RUDE_PID") ? fopen(getenv("RUDE_PID"), "w") : NULL;
    if (file) {
      fprintf(file, "%d\n", getpid());
      fclose(file);
    }
    if (is("exit"))
      exit(3);
    if (is("crash"))
      raise(SIGSEGV);
    if (is("meddle"))
      meddle();
    if (is("slow"))
      usleep(300000);
    while (is("hang"))
      pause();
  }
  return (__extension__(__typeof__(clGetPlatformIDs) *)
              dlsym(RTLD_NEXT, __func__))(num_entries, platforms, num_platforms);
}
