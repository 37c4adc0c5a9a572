// What a device is and what it can do, read once from the driver.
#ifndef HONE_RUNTIME_DEVICE_H
#define HONE_RUNTIME_DEVICE_H

#include <stdbool.h>

#include "hone.h"

typedef enum hn_device_kind { HN_GPU, HN_CPU, HN_ACCELERATOR } hn_device_kind;

enum { HN_NAME_BYTES = 128, HN_MAX_DEVICES = 64 };

// What rests on behaviour that no specification promises, and HONE_DISABLE can turn off.
typedef enum hn_feature { HN_WGMMA = 1, HN_MMA = 2, HN_COOPERATION = 4 } hn_feature;

typedef struct hn_device {
  cl_device_id id; // NULL for a device that is described but not present
  hn_device_kind kind;
  bool is_also_cpu; // a simulator claims every kind

  // As the driver reports them, cut to fit, with control characters replaced.
  char name[HN_NAME_BYTES];
  char vendor[HN_NAME_BYTES];
  char version[HN_NAME_BYTES];
  char driver[HN_NAME_BYTES];
  char platform[HN_NAME_BYTES];
  char platform_version[HN_NAME_BYTES];
  char board[HN_NAME_BYTES]; // AMD's name for the product, or ""
  int compute_capability;    // NVIDIA's, as 90 for 9.0, or 0
  bool has_other_driver;     // it tells that capability, and is not NVIDIA's
  const char *unmet;         // why it cannot run Hone, or NULL

  int compute_units;
  int max_group_size;
  int vector_floats; // the native vector width
  int64_t local_bytes;
  int64_t global_bytes;
  int64_t max_buffer_bytes;
  bool has_fp64;
  bool has_exact_division; // fp32 division and square root can be correctly rounded
  unsigned disabled;       // a sum of hn_feature
  // Mesa's emulation of a GPU. It calls itself a CPU, and silently ends a thread's loops after
  // 65535 turns in all, so the long loops of a CPU's kernels go wrong there.
  bool is_llvmpipe;
} hn_device;

// Inline PTX, NVIDIA's compiler options and cooperation need this, and not just NVIDIA's hardware.
static inline bool hn_has_nvidia_driver(const hn_device *device) {
  return device->compute_capability > 0 && !device->has_other_driver;
}

// Adds the features that HONE_DISABLE names.
hone_status hn_read_disabled_features(unsigned *disabled);

hone_status hn_device_describe(cl_device_id id, hn_device *device);

// Every device of every platform, in the order that HONE_DEVICE's indices follow.
hone_status hn_device_list(cl_device_id ids[HN_MAX_DEVICES], int *count);

// Refuses, by name, a type that the device cannot compute in.
hone_status hn_device_require(const hn_device *device, hone_type type);

// "gpu", "cpu" or "accelerator".
const char *hn_device_kind_name(hn_device_kind kind);

#endif
