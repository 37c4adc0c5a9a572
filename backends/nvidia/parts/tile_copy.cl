// Brings tiles of A and B from global to local memory, for gemm_mma.cl.
//
// A tile keeps its operand's orientation. Its rows are whichever of its lines and its steps of K
// have neighbouring elements, and their 16-byte chunks are shuffled so that no access of a warp
// meets a bank twice.
//
// A mirrored operand is copied element by element, each from the triangle that is stored. A
// gathered one comes from an image, through L1, since neighbouring taps share their pixels.
#pragma once

#include "matrix_units/parts/job.cl"
#include "nvidia/ptx/async_copy.cl"

// What is known of an operand when the kernel is compiled.
typedef struct {
  int lines;      // in a tile
  bool along_k;   // its rows are lines
  int copy_bytes; // that its alignment lets one instruction move
  bool mirrored, gathered;
} tile_form;

typedef struct {
  int line, k_step;
} tile_place;

INLINE int row_bytes(tile_form form) {
  return (form.along_k ? TILE_K : form.lines) * INPUT_BYTES;
}

// With its bits reversed, a row's number parts the first 2, 4 or 8 rows as far as they can be.
INLINE uint offset_in_tile(tile_form form, tile_place place) {
  const uint row = form.along_k ? place.line : place.k_step;
  const uint byte = (form.along_k ? place.k_step : place.line) * INPUT_BYTES;
  const uint swizzle = row_bytes(form) < 128 ? row * row_bytes(form) / 128 % (row_bytes(form) / 16)
                                             : (row & 1) << 2 | (row & 2) | (row & 4) >> 2;
  return row * row_bytes(form) + (byte ^ swizzle * 16);
}

#define SHUFFLED_BITS 0x70

// The offset of a place that is `further` on from one at `offset`. Every size is a power of two, so
// the two have no bit in common, and a constant `further` costs one instruction at most.
INLINE uint offset_further(tile_form form, uint offset, tile_place further) {
  const uint added = offset_in_tile(form, further);
  return (offset ^ (added & SHUFFLED_BITS)) + (added & ~SHUFFLED_BITS);
}

// The same as a pointer. Added to a 32-bit offset, which might wrap, the constant part would not
// fold into the instruction that loads.
INLINE const local uchar *pointer_further(tile_form form, const local uchar *pool, uint offset,
                                          tile_place further) {
  const uint added = offset_in_tile(form, further);
  return pool + (offset ^ (added & SHUFFLED_BITS)) + (added & ~SHUFFLED_BITS);
}

// Thread t makes the copies t, t + GROUP_SIZE, and so on, counted in the order of memory.
#define COPIES(lines, copy_bytes) CEIL_DIV((lines)*TILE_K *INPUT_BYTES, (copy_bytes)*GROUP_SIZE)

INLINE tile_place place_of_copy(tile_form form, uint copy) {
  if (form.mirrored) { // squares of 4 x 4, so that neighbours read whole sectors of either triangle
    const tile_place place = {copy % 4 + copy / 16 * 4 % form.lines,
                              copy / 4 % 4 + copy / (4 * form.lines) * 4};
    return place;
  }
  const int row = copy * form.copy_bytes / row_bytes(form);
  const int along = copy * form.copy_bytes % row_bytes(form) / INPUT_BYTES;
  const tile_place place = {form.along_k ? row : along, form.along_k ? along : row};
  return place;
}

// One thread's view of an operand, counted from its first copy.
typedef struct {
  memory from; // in the next tile
  memory row;  // the same, in the row of the latest copy
  long row_stride;
  int lines; // that exist; none if the thread has nothing to copy
  int k_step;
  uint offset;
  // If mirrored, `from` stays at element (0, 0). These are the place of the first copy in the next
  // tile, and the strides of an element's larger and smaller index.
  uint2 place, strides;
#if GATHERED // then too `from` and `place` are as if mirrored
  window image;
  pixel pixels[COPIES(A_GATHERED ? TILE_M : TILE_N, 16)];
#endif
} source;

INLINE source open_source(tile_form form, const matrix *operand, long line, long lines, long k_step,
                          window image) {
  const tile_place own = place_of_copy(form, thread_index());
  const uint2 strides = (uint2)(operand->at.row_stride, operand->at.col_stride) * INPUT_BYTES;
  memory from = form.mirrored || form.gathered
                    ? operand->origin
                    : dense_address(operand, line + own.line, k_step + own.k_step);
  source opened = {from,
                   from,
                   (form.along_k ? operand->at.row_stride : operand->at.col_stride) * INPUT_BYTES,
                   own.k_step < TILE_K ? (int)min(lines - line, (long)form.lines) - own.line : 0,
                   own.k_step,
                   offset_in_tile(form, own),
                   (uint2)(line + own.line, k_step + own.k_step),
                   is_lower(operand) ? strides : strides.yx};
#if GATHERED
  opened.image = image;
  UNROLL
  for (int index = 0; form.gathered && index < COPIES(form.lines, 16); index++) {
    const long own_line = opened.place.x + place_of_copy(form, index * GROUP_SIZE).line;
    opened.pixels[index] = pixel_of_line(&image, operand, min(own_line, lines - 1));
  }
#endif
  return opened;
}

INLINE void advance(tile_form form, source *s, long steps) {
  if (form.mirrored || form.gathered)
    s->place.y += steps;
  else
    s->from += steps * (form.along_k ? INPUT_BYTES : s->row_stride);
}

// The start of the row that copy `index` reads, for one copy after another.
INLINE memory follow(tile_form form, source *s, int index) {
  const int bytes_at_once = GROUP_SIZE * form.copy_bytes;
  if (index == 0)
    s->row = s->from;
  else if (index * bytes_at_once % row_bytes(form) == 0)
    s->row = stepped(s->row, s->row_stride * CEIL_DIV(bytes_at_once, row_bytes(form)));
  return s->row;
}

INLINE memory mirrored_address(const source *s, tile_place further) {
  const uint2 at = s->place + (uint2)(further.line, further.k_step);
  return s->from + (ulong)max(at.x, at.y) * s->strides.x + (ulong)min(at.x, at.y) * s->strides.y;
}

// Elements narrower than an asynchronous copy, and aligned no better, wait in registers.
INLINE bool is_held(tile_form form) {
  return form.copy_bytes < 4;
}

// Starts this thread's copy `index` of a tile that has `steps` of K. Lines past the edge are left
// as they are, since their sums are dropped. A whole copy may reach past the last line, but only
// into the gap before the next step: the last steps of all are in the tile that is `ragged`.
INLINE void start_copy(tile_form form, source *s, int index, bool ragged, int steps,
                       local_address stage, uint tile, uint *held) {
  const tile_place place = place_of_copy(form, index * GROUP_SIZE);
#if GATHERED
  if (form.gathered) {
    const pixel tap = pixel_of_tap(&s->image, s->place.y);
    copy_pixel(place.line < s->lines, stage + offset_further(form, tile + s->offset, place),
               address_of_pixel(s->from, s->pixels[index], tap),
               is_in_image(&s->image, s->pixels[index], tap));
    return;
  }
#endif
  memory from = form.mirrored ? mirrored_address(s, place)
                              : follow(form, s, index) +
                                    (form.along_k ? place.k_step : place.line) * INPUT_BYTES;
  const bool wanted = place.line < s->lines;
  const int steps_left = ragged ? steps - s->k_step - place.k_step : TILE_K;
  const local_address to = stage + offset_further(form, tile + s->offset, place);
  if (is_held(form)) {
    held[index] = 0;
    if (wanted && steps_left > 0)
      held[index] = INPUT_BYTES == 1 ? *from : *(global ushort *)from;
  } else if (ragged) {
    const int elements = form.along_k || steps_left <= 0 ? steps_left : s->lines - place.line;
    copy_async_padded(wanted, form.copy_bytes, to, from,
                      clamp(elements * INPUT_BYTES, 0, form.copy_bytes));
  } else {
    copy_async(wanted, form.copy_bytes, to, from);
  }
}

// Starts share `share` of `shares` of this thread's copies. Those that are held all start first.
INLINE void start_copies(tile_form form, source *s, int share, int shares, bool ragged, int steps,
                         local uchar *pool, uint tile, uint *held) {
  const int copies = COPIES(form.lines, form.copy_bytes);
  UNROLL
  for (int index = 0; index < copies; index++)
    if (share == (is_held(form) ? 0 : index * shares / copies))
      start_copy(form, s, index, ragged, steps, address_of(pool), tile, held);
}

INLINE void store_held(tile_form form, const source *s, local uchar *pool, uint tile,
                       const uint *held) {
  if (!is_held(form))
    return;
  UNROLL
  for (int index = 0; index < COPIES(form.lines, form.copy_bytes); index++) {
    const tile_place place = place_of_copy(form, index * GROUP_SIZE);
    local uchar *to = pool + offset_further(form, tile + s->offset, place);
    if (INPUT_BYTES == 1)
      *to = held[index];
    else
      *(local ushort *)to = held[index];
  }
}
