#include "system.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { USUAL_COLUMNS = 80 };

int cli_terminal_columns(void) {
  const char *terminal = getenv("TERM");
  if (!isatty(STDERR_FILENO) || (terminal && !strcmp(terminal, "dumb")))
    return 0;
  struct winsize size = {0};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : USUAL_COLUMNS;
}

int cli_processor_count(void) {
  const long count = sysconf(_SC_NPROCESSORS_ONLN);
  return count > 1 ? (int)count : 1;
}

typedef struct task {
  int count;
  void (*work)(void *argument);
  void *argument;
} task;

// Each thread starts the next, so no list of them is needed.
static void *run_task(void *given) {
  const task *own = given;
  task rest = {own->count - 1, own->work, own->argument};
  pthread_t next;
  const bool started = rest.count > 0 && pthread_create(&next, NULL, run_task, &rest) == 0;
  own->work(own->argument);
  if (started)
    pthread_join(next, NULL);
  return NULL;
}

void cli_run_threads(int count, void (*work)(void *argument), void *argument) {
  run_task(&(task){count, work, argument});
}

void *cli_library_open(const char *name) {
  return dlopen(name, RTLD_NOW | RTLD_LOCAL);
}

cli_function cli_library_function(void *library, const char *name) {
  // ISO C has no cast from an object pointer to a function pointer.
  const union {
    void *object;
    cli_function function;
  } symbol = {dlsym(library, name)};
  return symbol.function;
}
