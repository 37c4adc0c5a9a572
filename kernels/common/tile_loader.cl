// Brings tiles of a GEMM operand from global memory, through registers, to local memory.
//
// Both operands are seen as `lines` x K: A's lines are its rows, and B's are its columns. A tile
// has `size` lines and TILE_K steps of K, and is kept in local memory step by step. Neighbouring
// threads read neighbouring addresses, whichever way those run.
#pragma once

#include "common/forms.cl"

// Offsets within a tile fit 32 bits unless a stride is huge.
#if WIDE_OFFSETS
typedef long tile_offset;
#else
typedef int tile_offset;
#endif

// The padding spreads a transposing store over the banks, and keeps runs aligned.
#define PITCH(size, along_k) ((size) + ((along_k) ? VECTOR : 0))
#define LOADS(size, run) CEIL_DIV((size)*TILE_K, (run)*GROUP_SIZE)

// All constants.
typedef struct {
  int size;
  int run;      // elements a load
  bool along_k; // whether addresses run along K
} tiling;

typedef struct {
  int line, step;
  bool inside; // a small tile has fewer runs than there are threads
} tile_place;

// Where this thread's `load`th run starts. Every size is a power of two.
INLINE tile_place place_of(tiling t, int load) {
  const uint across = (t.along_k ? TILE_K : t.size) / t.run;
  const int inner = (thread_index() % across + load * GROUP_SIZE % across) * t.run;
  const int outer = thread_index() / across + load * GROUP_SIZE / across;
  const tile_place place = {t.along_k ? outer : inner, t.along_k ? inner : outer,
                            t.size * TILE_K >= t.run * GROUP_SIZE ||
                                outer < (t.along_k ? t.size : TILE_K)};
  return place;
}

// Past the operand's edge the last line is read again. Those products are never stored, and the
// main loop needs no guard.
INLINE void aim_loads(tiling t, const matrix *operand, int lines, tile_offset *offsets) {
  const int last = lines - (t.along_k ? 1 : t.run);
  UNROLL
  for (int load = 0; load < LOADS(t.size, t.run); load++) {
    const tile_place place = place_of(t, load);
    offsets[load] = min(place.line, last) * (tile_offset)operand->at.row_stride +
                    place.step * (tile_offset)operand->at.col_stride;
  }
}

// Reads the first `steps` steps of the tile at `corner`; the others count as zero.
INLINE void fetch_tile(tiling t, int type, memory corner, const tile_offset *offsets, int steps,
                       number *held) {
  UNROLL
  for (int load = 0; load < LOADS(t.size, t.run); load++) {
    const tile_place place = place_of(t, load);
    if (place.inside && (steps == TILE_K || place.step < steps)) {
      load_run(type, t.run, corner + (long)offsets[load] * size_of_type(type), &held[load * t.run]);
    } else {
      UNROLL
      for (int i = 0; i < t.run; i++)
        held[load * t.run + i] = ZERO;
    }
  }
}

// fetch_tile for an A that has to be read element by element. It conjugates as it reads.
INLINE void gather_tile(tiling t, const matrix *a, const window *w, long first_line, int lines,
                        long first_step, int steps, number *held) {
  UNROLL
  for (int load = 0; load < LOADS(t.size, t.run); load++) {
    const tile_place place = place_of(t, load);
    UNROLL
    for (int i = 0; i < t.run; i++) {
      const int line = place.line + (t.along_k ? 0 : i);
      const int step = place.step + (t.along_k ? i : 0);
      number value = ZERO;
      if (line < lines && step < steps && A_FORM == PATCHES)
        value = patch_element(a, w, first_line + line, first_step + step);
      else if (line < lines && step < steps && is_stored(a, first_line + line, first_step + step))
        value = stored_element(a, first_line + line, first_step + step);
      held[load * t.run + i] = value;
    }
  }
}

INLINE void load_local_run(int count, const local number *from, number *run) {
  lanes read;
  if (count * PARTS == 1)
    read.each[0] = *(const local real *)from;
  else if (count * PARTS == 2)
    read.as_2 = *(const local real2 *)from;
  else if (count * PARTS == 4)
    read.as_4 = *(const local real4 *)from;
  else
    read.as_8 = *(const local real8 *)from;
  UNROLL
  for (int i = 0; i < count; i++)
    run[i] = make_number(read.each[i * PARTS], read.each[i * PARTS + PARTS - 1]);
}

INLINE void store_local_run(int count, local number *to, const number *run) {
  lanes written;
  UNROLL
  for (int i = 0; i < count * PARTS; i++)
    written.each[i] = i % PARTS ? imag_part(run[i / PARTS]) : real_part(run[i / PARTS]);
  if (count * PARTS == 1)
    *(local real *)to = written.each[0];
  else if (count * PARTS == 2)
    *(local real2 *)to = written.as_2;
  else if (count * PARTS == 4)
    *(local real4 *)to = written.as_4;
  else
    *(local real8 *)to = written.as_8;
}

INLINE void stash_tile(tiling t, bool conjugate, const number *held, local number *tile) {
  const int pitch = PITCH(t.size, t.along_k);
  UNROLL
  for (int load = 0; load < LOADS(t.size, t.run); load++) {
    const tile_place place = place_of(t, load);
    local number *to = tile + place.step * pitch + place.line;
    number run[VECTOR];
    UNROLL
    for (int i = 0; i < t.run; i++)
      run[i] = conjugate_if(conjugate, held[load * t.run + i]);
    if (place.inside && t.along_k) {
      UNROLL
      for (int i = 0; i < t.run; i++)
        to[i * pitch] = run[i];
    } else if (place.inside) {
      store_local_run(t.run, to, run);
    }
  }
}
