// Everything that the drop-in needs from the operating system.
#ifndef HONE_BLAS_SYSTEM_H
#define HONE_BLAS_SYSTEM_H

#include <pthread.h>

#include "base/system/mutex.h"
#include "call.h"

typedef pthread_cond_t hn_condition;
typedef pthread_once_t hn_once;
#define HN_CONDITION_INITIALIZER PTHREAD_COND_INITIALIZER
#define HN_ONCE_INITIALIZER PTHREAD_ONCE_INIT

void hn_await(hn_condition *condition, hn_mutex *mutex);
void hn_wake_all(hn_condition *condition);
void hn_run_once(hn_once *once, void (*function)(void));

// Starts a thread that takes no signals, and that nobody joins.
bool hn_start_thread(void *(*body)(void *));

bool hn_watch_forks(void (*before)(void), void (*in_parent)(void), void (*in_child)(void));

// NULL if the variable is unset or empty, or if the program has more rights than its user.
const char *hn_variable(const char *name);

// The cores that this process may use, if `processes` share the machine.
int hn_core_share(int processes);

// Seconds on a clock that never goes back.
double hn_now(void);

// A library's symbols stay out of the global scope. On failure the loader's reason is given.
void *hn_open_library(const char *name, const char **reason);
void hn_close_library(void *library);
hn_function *hn_find_function(void *library, const char *name);

// The path of the library that would supply a symbol if this one did not; NULL if none would.
const char *hn_next_provider(const char *symbol);

// Visits the folders in which the loader seeks the program's libraries, until a visit gives true.
bool hn_each_library_folder(bool (*visit)(const char *folder, const char *name), const char *name);

#endif
