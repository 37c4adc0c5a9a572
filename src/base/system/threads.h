// Work that is shared among the host's cores.
#ifndef HONE_BASE_SYSTEM_THREADS_H
#define HONE_BASE_SYSTEM_THREADS_H

#include <stdbool.h>

// How many processors this process may use.
int hn_cores(void);

// Runs `work` on up to so many threads, the caller's among them, and waits for all. The others have
// stacks that suit a compiler, and take none of the program's signals.
void hn_run_on_threads(int count, void (*work)(void *context, bool is_caller), void *context);

#endif
