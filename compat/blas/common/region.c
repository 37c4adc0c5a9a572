#include "common/region.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "common/crew.h"

enum { PIECE_BYTES = 512 << 10, VECTOR_BYTES = 16, LONG_COLUMN = 256 };

// Elements that are neighbours in the packed form, and `step` bytes apart in the program's memory.
typedef struct stretch {
  char *own, *packed;
  int64_t count, step, size;
} stretch;

typedef struct walk {
  const blas_region *region;
  int64_t first; // the packed element that `packed` points at
  char *packed;
  void (*visit)(struct walk *walk, stretch run);
  double limit;
  atomic_bool exceeded;
} walk;

static int64_t element_bytes(const blas_region *region) {
  return blas_type_size(region->type);
}

bool blas_same_region(const blas_region *left, const blas_region *right) {
  return left->data == right->data && left->type == right->type &&
         memcmp(&left->stored, &right->stored, sizeof left->stored) == 0 &&
         left->rows == right->rows && left->cols == right->cols &&
         left->row_step == right->row_step && left->col_step == right->col_step;
}

// Kernels load vectors from aligned columns. Short ones are not padded to whole cache lines.
int64_t blas_pitch(const blas_region *region) {
  return blas_round_up(blas_max(region->rows, 1), region->rows < LONG_COLUMN
                                                      ? VECTOR_BYTES / element_bytes(region)
                                                      : BLAS_PITCH_MULTIPLE);
}

int64_t blas_packed_bytes(const blas_region *region) {
  return blas_pitch(region) * region->cols * element_bytes(region);
}

// The stored rows of a column are [top, bottom).
static int64_t top_row(const blas_region *region, int64_t col) {
  return region->stored.uplo == 'L' ? col : blas_max(0, region->stored.ku - col);
}

static int64_t bottom_row(const blas_region *region, int64_t col) {
  const blas_stored stored = region->stored;
  if (stored.band_rows)
    return blas_max(0, blas_min(region->rows, (int64_t)stored.ku + stored.band_rows - col));
  return stored.uplo == 'U' ? col + 1 : region->rows - stored.spare_rows;
}

blas_window blas_window_of(const blas_region *region, int64_t offset, int64_t *bytes) {
  const int64_t size = element_bytes(region), pitch = blas_pitch(region) * size;
  if (!region->stored.uplo || offset % pitch != 0 || *bytes < pitch)
    return (blas_window){0};
  *bytes -= *bytes % pitch;
  const int64_t top = top_row(region, offset / pitch);
  const int64_t bottom = bottom_row(region, (offset + *bytes) / pitch - 1);
  return (blas_window){pitch, top * size, (bottom - top) * size};
}

// A vector as a matrix of one row, so that any region's columns are whole and in rising order.
static blas_region as_columns(blas_region region) {
  if (region.row_step == 1)
    return region;
  if (region.row_step < 0 && region.rows > 0)
    region.data += (region.rows - 1) * region.row_step * element_bytes(&region);
  return (blas_region){region.data, region.type, {0}, 1, region.rows, 1, llabs(region.row_step)};
}

static uintptr_t address_of(const blas_region *region, int64_t row, int64_t col) {
  return (uintptr_t)region->data +
         (uintptr_t)((row + col * region->col_step) * element_bytes(region));
}

bool blas_overlap(const blas_region *left, const blas_region *right) {
  const blas_region a = as_columns(*left), b = as_columns(*right);
  if (a.rows == 0 || b.rows == 0 || address_of(&a, a.rows, a.cols - 1) <= (uintptr_t)b.data ||
      address_of(&b, b.rows, b.cols - 1) <= (uintptr_t)a.data)
    return false;
  // Blocks of one matrix interleave, so their columns are compared as in a merge.
  for (int64_t i = 0, j = 0; i < a.cols && j < b.cols;) {
    if (address_of(&a, bottom_row(&a, i), i) <= address_of(&b, top_row(&b, j), j))
      i++;
    else if (address_of(&b, bottom_row(&b, j), j) <= address_of(&a, top_row(&a, i), i))
      j++;
    else
      return true;
  }
  return false;
}

static void walk_piece(void *context, int64_t first, int64_t end) {
  walk *whole = context;
  const blas_region *region = whole->region;
  const int64_t pitch = blas_pitch(region), size = element_bytes(region);
  first += whole->first;
  end += whole->first;
  for (int64_t col = first / pitch; col * pitch < end; col++) {
    const int64_t top = blas_max(top_row(region, col), first - col * pitch);
    const int64_t bottom = blas_min(bottom_row(region, col), end - col * pitch);
    if (top < bottom)
      whole->visit(
          whole,
          (stretch){.own = region->data + (top * region->row_step + col * region->col_step) * size,
                    .packed = !whole->packed
                                  ? NULL
                                  : whole->packed + (col * pitch + top - whole->first) * size,
                    .count = bottom - top,
                    .step = region->row_step * size,
                    .size = size});
  }
}

static bool walk_bytes(walk *whole, int64_t bytes) {
  const int64_t size = element_bytes(whole->region);
  blas_share(walk_piece, whole, bytes / size, PIECE_BYTES / size);
  return !whole->exceeded;
}

static void copy(char *to, int64_t to_step, const char *from, int64_t from_step, stretch run) {
  if (to_step == from_step)
    memcpy(to, from, (size_t)(run.count * run.size));
  else
    for (int64_t i = 0; i < run.count; i++)
      memcpy(to + i * to_step, from + i * from_step, (size_t)run.size);
}

// Magnitudes are ordered like their bits, with NaN last. Adding what the limit's bits lack of the
// sign bit carries into that bit from any that is too large, and raises no exception.
static void check(walk *whole, const char *numbers, int64_t bytes) {
  typedef uint64_t words __attribute__((vector_size(VECTOR_BYTES)));
  if (whole->limit == 0 || whole->region->type == HONE_I32)
    return;
  const bool narrow = blas_real_type(whole->region->type) == HONE_F32;
  const float narrow_limit = narrow ? (float)whole->limit : 0,
              pair[] = {narrow_limit, narrow_limit};
  const uint64_t signs = narrow ? 0x8000000080000000 : 0x8000000000000000;
  uint64_t limits = 0;
  memcpy(&limits, narrow ? (const void *)pair : &whole->limit, sizeof limits);
  words carries = {0}, next = {0};
  for (; bytes >= VECTOR_BYTES; bytes -= VECTOR_BYTES, numbers += VECTOR_BYTES) {
    memcpy(&next, numbers, VECTOR_BYTES);
    carries |= (next & ~signs) + (signs - limits);
  }
  words last = {0};
  memcpy(&last, numbers, (size_t)bytes);
  carries |= (last & ~signs) + (signs - limits);
  if ((carries[0] | carries[1]) & signs)
    whole->exceeded = true;
}

static void check_packed_run(walk *whole, stretch run) {
  check(whole, run.packed, run.count * run.size);
}

static void check_run(walk *whole, stretch run) {
  const int64_t together = run.step == run.size ? run.count : 1;
  for (int64_t i = 0; i < run.count; i += together)
    check(whole, run.own + i * run.step, together * run.size);
}

static void pack_run(walk *whole, stretch run) {
  copy(run.packed, run.size, run.own, run.step, run);
  check_packed_run(whole, run);
}

static void unpack_run(walk *whole, stretch run) {
  (void)whole;
  copy(run.own, run.step, run.packed, run.size, run);
}

bool blas_is_within(const blas_region *region, double limit) {
  walk whole = {region, 0, NULL, check_run, limit, false};
  return limit == 0 || walk_bytes(&whole, blas_packed_bytes(region));
}

bool blas_is_packed_within(const blas_region *region, void *packed, double limit) {
  walk whole = {region, 0, packed, check_packed_run, limit, false};
  return limit == 0 || walk_bytes(&whole, blas_packed_bytes(region));
}

bool blas_pack(const blas_region *region, int64_t offset, int64_t bytes, void *packed,
               double limit) {
  walk whole = {region, offset / element_bytes(region), packed, pack_run, limit, false};
  return walk_bytes(&whole, bytes);
}

void blas_unpack(const blas_region *region, void *packed) {
  walk whole = {region, 0, packed, unpack_run, 0, false};
  walk_bytes(&whole, blas_packed_bytes(region));
}
