// FNV-1a: for table keys, file names and checksums against damage, not against an adversary.
#ifndef HONE_BASE_HASH_H
#define HONE_BASE_HASH_H

#include <stdint.h>
#include <string.h>

#define HN_HASH_START UINT64_C(0xcbf29ce484222325)

static inline uint64_t hn_hash_word(uint64_t hash, uint64_t word) {
  return (hash ^ word) * UINT64_C(0x100000001b3);
}

static inline uint64_t hn_hash_bytes(uint64_t hash, const void *data, size_t size) {
  for (size_t i = 0; i < size; i++)
    hash = hn_hash_word(hash, ((const unsigned char *)data)[i]);
  return hash;
}

// The terminator counts, so that ("ab", "c") and ("a", "bc") differ.
static inline uint64_t hn_hash_string(uint64_t hash, const char *string) {
  return hn_hash_bytes(hash, string, strlen(string) + 1);
}

#endif
