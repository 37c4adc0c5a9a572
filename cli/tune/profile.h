// Has a worker measure the device's profile, and saves it in the user's file.
#ifndef HONE_CLI_TUNE_PROFILE_H
#define HONE_CLI_TUNE_PROFILE_H

#include "tuning/stored_profile.h"

// What "hone internal profile-worker" sends, once.
typedef struct profile_reply {
  hn_peaks peaks;
  char failure[256]; // "" if there is none
} profile_reply;

// Whether the user's file has a profile that was measured under this driver.
bool profile_is_saved(const hn_device *device);

// Gives up after `seconds`, or at an interrupt. The worker opens the default device: see pool_open.
hone_status profile_measure(const hn_device *device, double seconds);

hone_status profile_save(const hn_device *device, const hn_peaks *peaks);

#endif
