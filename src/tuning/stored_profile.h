// A device's measured profile, which its file holds as a section of times. docs/database.md
// describes it.
#ifndef HONE_TUNING_STORED_PROFILE_H
#define HONE_TUNING_STORED_PROFILE_H

#include "tuning/database.h"

// What is timed: one launch, 10^9 bytes from memory and from the cache, and 10^9 multiply-adds.
typedef enum hn_peak {
  HN_PEAK_LAUNCH,
  HN_PEAK_MEMORY,
  HN_PEAK_CACHE,
  HN_PEAK_FP32,
  HN_PEAK_FP64,
  HN_PEAK_COUNT
} hn_peak;

typedef struct hn_peaks {
  double seconds[HN_PEAK_COUNT]; // 0 where it was not timed
} hn_peaks;

// The title has the compute units, since devices of one name come in many sizes.
hn_heading hn_profile_heading(const hn_device *device);
bool hn_is_profile(const hn_heading *heading);

// False if the section has no winner, no time, or a time that no device could have.
bool hn_peaks_of(const hn_section *section, hn_peaks *peaks);
bool hn_peaks_are_plausible(const hn_peaks *peaks);

// Replaces the device's estimates by what the database has measured, if anything: the user's
// before the shipped, and this driver's before the newest.
hone_status hn_use_stored_profile(const hn_database *database, hn_device *device);

#endif
