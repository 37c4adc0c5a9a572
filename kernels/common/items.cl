// Batches by list, where each problem has its own scalars and offsets. The host defines LISTED.
#pragma once

#include "common/matrix.cl"

// Written by src/api/lists.c.
typedef struct {
  long a_offset, b_offset, c_offset, unused;
  number alpha, beta;
} item;

#if LISTED
#define ITEMS_PARAMETER , const global item *items
#define ITEMS_ARGUMENT , items
#define ITEM_OF(batch) items[batch]
#else
#define ITEMS_PARAMETER
#define ITEMS_ARGUMENT
#define ITEM_OF(batch) common_item(alpha, beta)
#endif

INLINE item common_item(number alpha, number beta) {
  const item common = {0, 0, 0, 0, alpha, beta};
  return common;
}

INLINE matrix moved(matrix a, long offset) {
  a.origin += offset * size_of_type(a.type);
  return a;
}
