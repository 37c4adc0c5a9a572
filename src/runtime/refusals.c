#include "runtime/refusals.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/hash.h"
#include "base/text.h"

enum { LIFE_SECONDS = 24 * 60 * 60 };

typedef struct refusal {
  int64_t time, cause;
  char reason[1024];
} refusal;

hn_cache_key hn_refusal_key(const hn_device *device, const char *source_digest,
                            const char *request) {
  const hn_cache_key key = hn_disk_cache_key(device, source_digest, request);
  return (hn_cache_key){hn_hash_string(key.name, "refused"), hn_hash_string(key.digest, "refused")};
}

char *hn_refusal_load(hn_cache_key key, hone_status *cause) {
  refusal stored = {0};
  size_t size = 0;
  unsigned char *entry = hn_disk_cache_load(key, &size);
  if (entry && size == sizeof stored)
    memcpy(&stored, entry, sizeof stored - 1);
  free(entry);
  const int64_t now = time(NULL);
  const bool holds = stored.reason[0] && stored.time <= now && stored.time > now - LIFE_SECONDS;
  *cause = (hone_status)stored.cause;
  return holds ? strdup(stored.reason) : NULL;
}

void hn_refusal_store(hn_cache_key key, const char *reason, hone_status cause) {
  refusal made = {.time = time(NULL), .cause = cause};
  hn_append(made.reason, sizeof made.reason, "%s", reason);
  if (hn_disk_cache_prepare())
    hn_disk_cache_store(key, (const unsigned char *)&made, sizeof made);
}
