#include "remote/device.h"

#include <errno.h>
#include <stdatomic.h>
#include <time.h>

#include "common/crew.h"
#include "common/log.h"
#include "common/system.h"
#include "remote/launch.h"

enum { START_SECONDS = 30, PATIENCE_SECONDS = 2 };

static pthread_mutex_t lock;
static atomic_bool touched, lost;
static enum { UNSEEN, FOUND, OPENED } stage;

// The parent's worker serves the parent, and the lock may be with a thread that the child lacks.
static void start_child(void) {
  if (touched && !lost) {
    blas_close_socket();
    blas_trouble(HONE_NO_DEVICE, "a process cannot use the device that it had before a fork");
    blas_tally_trouble(blas_last_trouble());
    lost = true;
  }
  blas_clear_counts();
  blas_unlock_state();
}

void blas_prepare_device(void) {
  pthread_mutexattr_t checked;
  pthread_mutexattr_init(&checked);
  pthread_mutexattr_settype(&checked, PTHREAD_MUTEX_ERRORCHECK);
  pthread_mutex_init(&lock, &checked);
  blas_locate_worker();
  if (pthread_atfork(blas_lock_state, blas_unlock_state, start_child) != 0) {
    blas_trouble(HONE_NO_DEVICE, "a fork would go unnoticed");
    blas_lose_device();
  }
}

static bool take_lock(bool has_another_way) {
  static atomic_llong stopped_at = -1; // the pulse at which a holder was given up
  int error = pthread_mutex_trylock(&lock);
  while (error == EBUSY || error == ETIMEDOUT) {
    const long long pulse = blas_pulse();
    if (has_another_way && pulse == stopped_at)
      return false;
    error =
        pthread_mutex_timedlock(&lock, &(struct timespec){.tv_sec = time(NULL) + PATIENCE_SECONDS});
    if (error == ETIMEDOUT && blas_pulse() == pulse)
      stopped_at = pulse;
  }
  if (error && !has_another_way)
    blas_trouble(HONE_NO_DEVICE,
                 "a signal handler has interrupted this thread's call on the device");
  return error == 0;
}

bool blas_hold_device(bool has_another_way) {
  touched = true;
  if (lost || !take_lock(has_another_way))
    return false;
  if (!lost && stage != UNSEEN && !blas_is_connected())
    blas_lose_device();
  if (!lost)
    return true;
  blas_release_device();
  return false;
}

void blas_release_device(void) {
  blas_dismiss_crew();
  pthread_mutex_unlock(&lock);
}

bool blas_find_device(void) {
  const blas_command find = {.verb = BLAS_FIND, .settings = blas_settings};
  if (stage == UNSEEN && blas_connect() == HONE_SUCCESS &&
      blas_ask(&find, START_SECONDS) == HONE_SUCCESS)
    stage = FOUND;
  if (stage == UNSEEN)
    blas_lose_device();
  return !lost;
}

bool blas_open_device(void) {
  if (!blas_find_device() || stage == OPENED)
    return !lost;
  if (blas_ask(&(blas_command){.verb = BLAS_OPEN}, START_SECONDS) == HONE_SUCCESS)
    stage = OPENED;
  else
    blas_lose_device();
  return !lost;
}

void blas_lose_device(void) {
  blas_log(BLAS_LOG_WARNING, "the device is not used from here on: %s", blas_last_trouble());
  blas_tally_trouble(blas_last_trouble());
  lost = true;
  blas_disconnect();
}

bool blas_device_is_lost(void) {
  return lost;
}
