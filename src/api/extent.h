// Where an operand's elements lie in memory, and whether two of them lie in one place.
#ifndef HONE_API_EXTENT_H
#define HONE_API_EXTENT_H

#include "plan/operand.h"

// The lowest and highest address of a stored element in the batch. On overflow, one is beyond
// +-HN_HUGE / 2.
void hn_extent(const hn_operand *operand, int64_t batch, int64_t *lowest, int64_t *highest);

// The others take operands that are known to lie within their buffers.

// Whether two stored elements of the batch share an address.
bool hn_overlaps_itself(const hn_operand *operand, int64_t batch);

// The stored elements of a batch, in a buffer that starts `origin` bytes into some memory.
typedef struct hn_footprint {
  hn_operand operand;
  int64_t batch, origin;
} hn_footprint;

// Whether the two share a byte. The answer is exact for dense storage, unless `effort` runs out: it
// is then yes, and so it is for what lies in the corners of a band array.
bool hn_overlap(const hn_footprint *a, const hn_footprint *b, int64_t *effort);

#endif
