// What the commands share of the operating system, beyond base/system.h. The code for each system
// is in system/.
#ifndef HONE_CLI_SYSTEM_H
#define HONE_CLI_SYSTEM_H

#include <stdbool.h>
#include <stdio.h>

// Has the standard streams take UTF-8, and standard output keep its line ends. To be called first.
void cli_prepare_streams(void);

// Whether stdout or stderr is a terminal that follows escape sequences.
bool cli_is_terminal(FILE *stream);

// The width of the terminal on standard error; 0 if there is none that can redraw a line.
int cli_terminal_columns(void);

// Whether the path is something that a new file must not replace: a device, a pipe or a link.
bool cli_is_special_file(const char *path);

// As aligned_alloc and free; Windows lacks the first.
void *cli_allocate_aligned(size_t alignment, size_t size);
void cli_free_aligned(void *memory);

// Loads a shared library for the life of the process, keeping its names to itself. NULL if absent.
void *cli_library_open(const char *name);

// To be cast to the function's real type.
typedef void (*cli_function)(void);

// Looks in the library and in those that it depends on. NULL if none has the function.
cli_function cli_library_function(void *library, const char *name);

#endif
