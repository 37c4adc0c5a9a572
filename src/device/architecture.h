// Tells a device's architecture from what its driver reports, and how far apart two are.
#ifndef HONE_DEVICE_ARCHITECTURE_H
#define HONE_DEVICE_ARCHITECTURE_H

#include "device/identity.h"

// Whether the name, in any letter case, holds one of the clues. They are in lower case and parted
// by '|', and '#' stands for a digit.
bool hn_has_clue(const char *name, const char *clues);

// `vendor` is as in hn_identity.
void hn_find_architecture(const hn_device *device, const char *vendor,
                          char architecture[HN_WORD_BYTES]);

// A lineage is a run of architectures that like the same kernels, such as AMD's RDNA. Distances
// within one are less than this, and all others more than twice as much.
enum { HN_LINEAGE_WIDTH = 1000 };

// Between two of one vendor's. An unknown architecture is taken to be newer than any other,
// except that Intel's GPUs are taken to be integrated.
int hn_architecture_distance(const hn_identity *a, const hn_identity *b);

#endif
