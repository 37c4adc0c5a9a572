// A region is the part of the program's memory that an operand takes. It travels packed: column by
// column, each starting at a multiple of the pitch. What lies between its elements, and outside its
// triangle or band, is neither read nor written.
#ifndef HONE_BLAS_REGION_H
#define HONE_BLAS_REGION_H

#include "common/call.h"

// The elements of an array that hold a matrix; all zeros for all of them.
typedef struct blas_stored {
  int uplo;
  int band_rows, ku; // of a band matrix, whose array has unused corners
  int spare_rows;    // at the bottom
} blas_stored;

typedef struct blas_region {
  char *data; // element (0, 0)
  hone_type type;
  blas_stored stored;
  int64_t rows, cols;
  int64_t row_step, col_step; // in elements
} blas_region;

// The pitch is never more than the rows rounded up to this.
enum { BLAS_PITCH_MULTIPLE = 32 };

bool blas_same_region(const blas_region *left, const blas_region *right);
int64_t blas_pitch(const blas_region *region);
int64_t blas_packed_bytes(const blas_region *region);

// What matters of a range of packed bytes: of every `pitch`, the `width` from `first` on. All zeros
// stand for the whole range.
typedef struct blas_window {
  int64_t pitch, first, width;
} blas_window;

// The window around a triangle's part of the `*bytes` from `offset` on, which it cuts down to whole
// columns. Other regions have none.
blas_window blas_window_of(const blas_region *region, int64_t offset, int64_t *bytes);

// Whether any byte lies in both.
bool blas_overlap(const blas_region *left, const blas_region *right);

// These tell whether every real and imaginary part is below `limit` in magnitude, which a NaN is
// not. A limit of 0 lets all pass. The second looks at a packed copy.
bool blas_is_within(const blas_region *region, double limit);
bool blas_is_packed_within(const blas_region *region, void *packed, double limit);

// Writes `bytes` of the packed form, from `offset` on. Both are whole elements. It tells the same
// of what it wrote.
bool blas_pack(const blas_region *region, int64_t offset, int64_t bytes, void *packed,
               double limit);
void blas_unpack(const blas_region *region, void *packed);

#endif
