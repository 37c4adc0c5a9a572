// A lock between threads. It stands alone, so that the drop-ins can have it too.
#ifndef HONE_BASE_SYSTEM_MUTEX_H
#define HONE_BASE_SYSTEM_MUTEX_H

#ifdef _WIN32
// An SRWLOCK, without the macros of windows.h.
typedef void *hn_mutex;
#define HN_MUTEX_INITIALIZER 0
#else
#include <pthread.h>
typedef pthread_mutex_t hn_mutex;
#define HN_MUTEX_INITIALIZER PTHREAD_MUTEX_INITIALIZER
#endif

void hn_mutex_init(hn_mutex *mutex);
void hn_mutex_destroy(hn_mutex *mutex);
void hn_lock(hn_mutex *mutex);
void hn_unlock(hn_mutex *mutex);

#endif
