// Batches by list, where each problem has its own scalars and offsets. The host defines LISTED, as
// an hn_listing. In a list of groups a problem has only some of the columns, and may have none.
#pragma once

#include "common/matrix.cl"

#ifndef LISTED
#define LISTED 0
#endif
#define GROUPED (LISTED == 2)

// Written by src/api/lists.c, or by kernels/list_groups.cl.
typedef struct {
  long a_offset, b_offset, c_offset;
#if GROUPED
  uint matrix, first_col, cols, unused;
#else
  long unused;
#endif
  number alpha, beta;
} item;

#if GROUPED
#define ITEMS_PARAMETER , memory items, long items_offset
#define ITEMS_ARGUMENT , items, items_offset
#define ITEM_OF(batch) ((const global item *)(items + items_offset))[batch]
#define COLUMNS_OF(own, n) ((long)(own).cols)
#elif LISTED
#define ITEMS_PARAMETER , const global item *items
#define ITEMS_ARGUMENT , items
#define ITEM_OF(batch) items[batch]
#define COLUMNS_OF(own, n) (n)
#else
#define ITEMS_PARAMETER
#define ITEMS_ARGUMENT
#define ITEM_OF(batch) ((item){0, 0, 0, 0, alpha, beta})
#define COLUMNS_OF(own, n) (n)
#endif

INLINE matrix moved(matrix a, long offset) {
  a.origin += offset * size_of_type(a.type);
  return a;
}
