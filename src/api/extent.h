// Where an operand's elements lie in its buffer.
#ifndef HONE_API_EXTENT_H
#define HONE_API_EXTENT_H

#include "plan/operand.h"

// The lowest and highest address of a stored element in the batch. On overflow, one is beyond
// +-HN_HUGE / 2.
void hn_extent(const hn_operand *operand, int64_t batch, int64_t *lowest, int64_t *highest);

// Whether two stored elements of the batch share an address. The extent must be known to be sane.
bool hn_overlaps_itself(const hn_operand *operand, int64_t batch);

#endif
