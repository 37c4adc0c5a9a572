// A variant names one compiled kernel: a source file and the integers that it is compiled with.
// Only names from Hone's own code and integers reach the compiler.
#ifndef HONE_RUNTIME_VARIANT_H
#define HONE_RUNTIME_VARIANT_H

#include <stdbool.h>

#include "device/device.h"

// A file with one kernel, its includes expanded at build time.
typedef struct hn_source {
  const char *name;
  const char *digest; // of the text, which is too long to hash for each key of the disk cache
  const char *text;
} hn_source;

enum { HN_MAX_DEFINES = 48, HN_OPTIONS_BYTES = 1024 };

typedef struct hn_variant {
  const hn_source *source;
  int group_size;     // GROUP_SIZE in the kernel
  int register_cap;   // for each thread, or 0
  const char *option; // one more for the compiler, a static string; or NULL
  // These three go with the source.
  bool takes_seats; // as a last argument, which hn_emit adds
  // A kernel that skips the driver's limits needs a self-test.
  bool skips_limits;
  // If set, the kernel is built from what this makes of the program's binary, which is text.
  hone_status (*rewrite)(const char *binary, char **rewritten);
  int count;
  const char *names[HN_MAX_DEFINES]; // static strings, passed in upper case
  int values[HN_MAX_DEFINES];
} hn_variant;

// Starts a variant that computes in the type `compute`.
void hn_variant_init(hn_variant *variant, const hn_source *source, hone_type compute,
                     int group_size);

static inline void hn_define(hn_variant *variant, const char *name, int value) {
  if (variant->count < HN_MAX_DEFINES) {
    variant->names[variant->count] = name;
    variant->values[variant->count] = value;
  }
  variant->count++; // hn_emit refuses too many
}

uint64_t hn_variant_hash(const hn_variant *variant);
bool hn_variant_equal(const hn_variant *a, const hn_variant *b);

void hn_variant_options(const hn_variant *variant, const hn_device *device,
                        char options[HN_OPTIONS_BYTES]);

#endif
