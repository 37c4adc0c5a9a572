// How a device's driver departs from plain OpenCL, and what of that the user has turned off.
#ifndef HONE_DEVICE_QUIRKS_H
#define HONE_DEVICE_QUIRKS_H

#include <stdbool.h>

#include "hone.h"

struct hn_device;

typedef struct hn_quirks {
  const char *options;             // for its compiler, with every kernel; or NULL
  const char *register_cap_option; // which a number follows; or NULL
  int registers;                   // of a core, where they can be capped
  int fixed_grid_width;            // in work-groups, or 0 if it may vary: see runtime/grid.h
  // A work-group that has started keeps running, and sees what another writes. plan/cooperation.h
  // tests that before it is relied on.
  bool groups_cooperate;
  bool shuffles_groups; // among its threads, anew at each launch: see runtime/seats.h
  bool cuts_long_loops; // silently, after 65535 turns of a thread
  bool compiles_alone;  // two threads that compile at once may crash it
  // It builds a source that it has seen quickly, and would compile again to give a binary. So only
  // preparing a workload stores one.
  bool caches_builds;
} hn_quirks;

// Reads HONE_DISABLE, and has each back end add what it knows of the device's driver.
void hn_add_quirks(struct hn_device *device);

// Refuses a word in HONE_DISABLE that no back end has.
hone_status hn_check_disabled_features(void);

bool hn_is_disabled(const struct hn_device *device, const char *feature);

#endif
