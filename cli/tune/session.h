// The things that `hone tune` can do with a device. Each returns an exit code.
#ifndef HONE_CLI_TUNE_SESSION_H
#define HONE_CLI_TUNE_SESSION_H

#include "tune/progress.h"

typedef struct session_settings {
  const hn_device *device;
  const char *selector; // finds that device again, in a worker
  int jobs;
  progress clock;
  bool prints_json;
} session_settings;

// Tunes the cases, and saves the results as they come.
int session_tune(const session_settings *settings, const hn_case *cases, int count);

// Measures the device's profile alone, saves it and prints it.
int session_profile(const session_settings *settings);

// Times every point of a part of a space ("tiled tile_m=32,64 tile_k=*") on one case, prints the
// times, and saves nothing.
int session_time_all(const session_settings *settings, const hn_case *tuned, const char *part);

#endif
