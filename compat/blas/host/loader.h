// What the dynamic loader knows.
#ifndef HONE_BLAS_LOADER_H
#define HONE_BLAS_LOADER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The name of the loaded object that holds an address, which is empty for the program itself. NULL
// if there is none. It lasts as long as the object.
const char *blas_object_at(const void *address);

const char *blas_own_name(void);

// Whether LD_PRELOAD names this library.
bool blas_is_preloaded(void);

// Writes the other libraries of LD_PRELOAD, each followed by a colon. That takes at most two bytes
// more than the variable's length.
void blas_list_other_preloads(const char *variable, char *others);

// Changes whenever an object is loaded or unloaded.
uint64_t blas_load_count(void);

// Visits the loaded objects from the newest on, until a visit gives true.
bool blas_each_object(bool (*visit)(const char *name, void *context), void *context);

// Visits `name` in each folder in which the loader seeks the program's libraries, likewise.
bool blas_each_on_path(const char *name, bool (*visit)(const char *path, void *context),
                       void *context);

#endif
