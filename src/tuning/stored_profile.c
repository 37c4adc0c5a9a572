#include "tuning/stored_profile.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "tuning/sections.h"

#define TITLE_START "profile units "

enum { MOST_CORES = 1024 };

static const struct {
  const char *problem;
  double least_seconds, most_seconds;
} known[HN_PEAK_COUNT] = {{"a launch", 1e-7, 1e-2},
                          {"1e9 bytes of memory", 1e-6, 10},
                          {"1e9 bytes of cache", 1e-6, 10},
                          {"1e9 fp32 multiply-adds", 1e-7, 100},
                          {"1e9 fp64 multiply-adds", 1e-7, 100}};

hn_heading hn_profile_heading(const hn_device *device) {
  hn_heading heading = {.problem_count = HN_PEAK_COUNT};
  hn_append(heading.title, sizeof heading.title, TITLE_START "%d", device->compute_units);
  hn_driver_of(device, heading.driver);
  for (int i = 0; i < HN_PEAK_COUNT; i++)
    hn_append(heading.problems[i], sizeof heading.problems[i], "%s", known[i].problem);
  return heading;
}

bool hn_is_profile(const hn_heading *heading) {
  return strncmp(heading->title, TITLE_START, strlen(TITLE_START)) == 0;
}

bool hn_peaks_are_plausible(const hn_peaks *peaks) {
  bool any = false;
  for (int i = 0; i < HN_PEAK_COUNT; i++) {
    const double seconds = peaks->seconds[i];
    if (seconds != 0 && !(seconds >= known[i].least_seconds && seconds <= known[i].most_seconds))
      return false;
    any |= seconds != 0;
  }
  return any;
}

bool hn_peaks_of(const hn_section *section, hn_peaks *peaks) {
  const hn_row *row = hn_winner_of(section);
  *peaks = (hn_peaks){0};
  for (int i = 0; row && i < section->heading.problem_count; i++)
    for (int j = 0; j < HN_PEAK_COUNT; j++)
      if (strcmp(section->heading.problems[i], known[j].problem) == 0)
        peaks->seconds[j] = (double)row->nanoseconds[i] / 1e9;
  return hn_peaks_are_plausible(peaks);
}

static double rate_of(const hn_peaks *peaks, hn_peak peak, double otherwise) {
  return peaks->seconds[peak] > 0 ? 1e9 / peaks->seconds[peak] : otherwise;
}

// What was not timed keeps its estimated ratio to what was.
static void apply(const hn_peaks *peaks, hn_profile *profile) {
  const double estimate = profile->rate[HN_FP32];
  const double scale = rate_of(peaks, HN_PEAK_FP32, estimate) / estimate;
  for (int i = 0; i < HN_ARITHMETIC_COUNT; i++) {
    profile->rate[i] *= scale;
    profile->matrix_rate[i] *= scale;
  }
  if (profile->rate[HN_FP64] > 0)
    profile->rate[HN_FP64] = rate_of(peaks, HN_PEAK_FP64, profile->rate[HN_FP64]);
  // An architecture's clock varies far less than its number of cores.
  if (profile->hides_cores)
    profile->cores = (int)fmax(1, fmin(round(profile->cores * scale), MOST_CORES));

  const double cache_over_memory = profile->cache_bandwidth / profile->bandwidth;
  profile->bandwidth = rate_of(peaks, HN_PEAK_MEMORY, profile->bandwidth);
  profile->cache_bandwidth = fmax(
      profile->bandwidth, rate_of(peaks, HN_PEAK_CACHE, cache_over_memory * profile->bandwidth));
  if (peaks->seconds[HN_PEAK_LAUNCH] > 0)
    profile->launch_seconds = peaks->seconds[HN_PEAK_LAUNCH];
  profile->is_measured = true;
}

static bool find_peaks(const hn_device_file *file, const hn_heading *wanted, hn_peaks *peaks) {
  const hn_section *fresh = hn_find_section(file, wanted);
  if (fresh && hn_peaks_of(fresh, peaks))
    return true;
  for (int i = file->section_count - 1; i >= 0; i--)
    if (strcmp(file->sections[i]->heading.title, wanted->title) == 0 &&
        hn_peaks_of(file->sections[i], peaks))
      return true;
  return false;
}

hone_status hn_use_stored_profile(const hn_database *database, hn_device *device) {
  const hn_identity identity = hn_identify(device);
  const hn_heading wanted = hn_profile_heading(device);
  for (int i = 0; i < database->count && !device->profile.is_measured; i++) {
    const hn_entry *entry = &database->entries[i];
    if (!hn_same_device(&entry->file.identity, &identity))
      continue;
    hn_device_file spare;
    hn_peaks peaks;
    const hn_device_file *file = hn_entry_file(entry, wanted.title, &spare);
    if (!file)
      return hn_fail_memory();
    if (find_peaks(file, &wanted, &peaks))
      apply(&peaks, &device->profile);
    hn_device_file_free(&spare);
  }
  return HONE_SUCCESS;
}
