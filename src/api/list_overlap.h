// Overlap in a batch by list, found in about n log n steps however its matrices interleave.
#ifndef HONE_API_LIST_OVERLAP_H
#define HONE_API_LIST_OVERLAP_H

#include "api/extent.h"

// One of a list's operands: a general matrix, to whose offset each item adds its own.
typedef struct hn_listed {
  hn_footprint matrix;
  const hone_batch_item *items;
  int64_t count;
  int index;               // among an item's offsets
  int64_t least, greatest; // of those offsets
} hn_listed;

// The lowest and highest address in all the matrices.
void hn_listed_extent(const hn_listed *listed, int64_t *lowest, int64_t *highest);

// Sets `pair` to two items whose outputs overlap, or to -1.
hone_status hn_find_overlapping_outputs(const hn_listed *outputs, int64_t pair[2]);

// Whether any input overlaps any output. Inputs with other strides than the outputs', that lie
// among many of them, may count as overlapping when they do not.
hone_status hn_lists_overlap(const hn_listed *inputs, const hn_listed *outputs, bool *overlap);

#endif
