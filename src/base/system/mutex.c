#include "base/system/mutex.h"

#ifdef _WIN32
#include <windows.h>

_Static_assert(sizeof(hn_mutex) == sizeof(SRWLOCK), "hn_mutex holds an SRWLOCK");

void hn_mutex_init(hn_mutex *mutex) {
  InitializeSRWLock((SRWLOCK *)mutex);
}

void hn_mutex_destroy(hn_mutex *mutex) {
  (void)mutex;
}

void hn_lock(hn_mutex *mutex) {
  AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void hn_unlock(hn_mutex *mutex) {
  ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

#else

void hn_mutex_init(hn_mutex *mutex) {
  pthread_mutex_init(mutex, NULL);
}

void hn_mutex_destroy(hn_mutex *mutex) {
  pthread_mutex_destroy(mutex);
}

void hn_lock(hn_mutex *mutex) {
  pthread_mutex_lock(mutex);
}

void hn_unlock(hn_mutex *mutex) {
  pthread_mutex_unlock(mutex);
}

#endif
