// POSIX: the terminal, special files, memory and libraries.
#include "system.h"

#ifndef _WIN32
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { USUAL_COLUMNS = 80 };

void cli_prepare_streams(void) {}

bool cli_is_terminal(FILE *stream) {
  const char *terminal = getenv("TERM");
  return isatty(fileno(stream)) && !(terminal && !strcmp(terminal, "dumb"));
}

int cli_terminal_columns(void) {
  if (!cli_is_terminal(stderr))
    return 0;
  struct winsize size = {0};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : USUAL_COLUMNS;
}

bool cli_is_special_file(const char *path) {
  struct stat facts;
  return lstat(path, &facts) == 0 && !S_ISREG(facts.st_mode) && !S_ISDIR(facts.st_mode);
}

void *cli_allocate_aligned(size_t alignment, size_t size) {
  return aligned_alloc(alignment, size);
}

void cli_free_aligned(void *memory) {
  free(memory);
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

#endif
