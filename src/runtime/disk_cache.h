// Compiled programs, kept between processes. A failure here only ever costs a compilation.
#ifndef HONE_RUNTIME_DISK_CACHE_H
#define HONE_RUNTIME_DISK_CACHE_H

#include <stdbool.h>

#include "device/device.h"

// Past either, the entries that have gone unused for longest are removed.
enum { HN_DISK_CACHE_BYTES = 512 << 20, HN_DISK_CACHE_ENTRIES = 8192 };

typedef struct hn_cache_key {
  uint64_t name;   // names the file
  uint64_t digest; // stored inside it, against a collision of names
} hn_cache_key;

hn_cache_key hn_disk_cache_key(const hn_device *device, const char *source_digest,
                               const char *options);

// The stored binary, which the caller frees; NULL if there is none that can be trusted.
unsigned char *hn_disk_cache_load(hn_cache_key key, size_t *size);

// Whether a store has a place to go; if not, the error message tells why. Fetching a binary from
// the driver can cost a compilation.
bool hn_disk_cache_prepare(void);

void hn_disk_cache_store(hn_cache_key key, const unsigned char *binary, size_t size);

#endif
