// What a driver refused to compile or to launch, kept in the disk cache so that later processes do
// not pay to ask again. A refusal lapses after a day, since a driver reports passing trouble, such
// as a full disk, in the same way.
#ifndef HONE_RUNTIME_REFUSALS_H
#define HONE_RUNTIME_REFUSALS_H

#include "runtime/disk_cache.h"

// `request` is what was asked for, with this source.
hn_cache_key hn_refusal_key(const hn_device *device, const char *source_digest,
                            const char *request);

// The reason that was stored, which the caller frees; NULL if none holds.
char *hn_refusal_load(hn_cache_key key, hone_status *cause);

// An empty reason withdraws the refusal.
void hn_refusal_store(hn_cache_key key, const char *reason, hone_status cause);

#endif
