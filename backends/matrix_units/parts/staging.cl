// Brings tiles of A and B from global memory, through registers, into local memory.
//
// There a tile has one form whatever the transposition: chunks of 16 bytes, each a stretch of one
// line along K, with the same chunk of all lines side by side. An operand that is stored across K
// is transposed on the way. A thread then takes a run of neighbouring lines, and puts them in slots
// that lie far apart, so that neighbouring threads write to neighbouring banks.
//
// Lines past the edge hold anything, as their sums are never stored. Steps past the end of K are
// zero.
#pragma once

#include "matrix_units/parts/job.cl"

#define CHUNKS (TILE_K * INPUT_BYTES / 16) // in a line of a tile
#define CHUNK_STEPS (16 / INPUT_BYTES)

// A thread moves blocks of a run of lines by one chunk. Its loads have 4 to 16 bytes.
#define RUN_OF(lines, along_k)                                                                     \
  ((along_k) ? 1 : MIN(CHUNK_STEPS, MAX((lines)*CHUNKS / GROUP_SIZE, CEIL_DIV(4, INPUT_BYTES))))
#define BLOCKS_EACH(lines, run) CEIL_DIV((lines)*CHUNKS / (run), GROUP_SIZE)

typedef struct {
  int lines, run;
  bool along_k;
  bool is_paired;   // two chunks of a line lie side by side
  bool is_by_words; // 16 bytes hold the same word of four neighbouring lines: see word_index
  bool is_direct;   // the layer reads it from global memory, and nothing is staged
  bool is_gathered; // from an image
} tile_form;

// In bytes, within a tile.
#if WIDE_OFFSETS
typedef ulong tile_offset;
#else
typedef uint tile_offset;
#endif

// ---- Where things lie in local memory ----

INLINE int slot_of(tile_form form, uint line) {
  if (form.is_by_words)
    return line / 32 * 32 + line % 4 * 8 + line % 32 / 4;
  return line % form.run * (form.lines / form.run) + line / form.run;
}

INLINE int line_of(tile_form form, uint slot) {
  if (form.is_by_words)
    return slot / 32 * 32 + slot % 8 * 4 + slot % 32 / 8;
  return slot % (form.lines / form.run) * form.run + slot / (form.lines / form.run);
}

// Without the swizzle. Parts of a slot or of a chunk can be added, unless they break a pair.
INLINE int chunk_offset(tile_form form, int slot, uint chunk) {
  return form.is_paired ? (chunk / 2 * form.lines + slot) * 2 + chunk % 2
                        : chunk * form.lines + slot;
}

// Along K, neighbouring threads write the chunks of one line, and this sends those to different
// banks. It changes only the lowest three bits.
INLINE int swizzled(tile_form form, int slot, uint chunk) {
  return form.along_k && !form.is_paired ? slot ^ chunk * 8 / CHUNKS : slot;
}

// In a tile that is stored by words. Slots 8 apart are neighbouring lines, so a lane reads them at
// once.
INLINE int word_index(tile_form form, uint line, uint chunk, int word) {
  return (chunk * 4 + word) * form.lines + swizzled(form, line / 4, chunk) * 4 + line % 4;
}

// ---- Global memory ----

// An operand, as lines x K, and the lines that one tile has of it.
typedef struct {
  memory origin;
  tile_offset stride; // between lines if it is stored along K, and otherwise between steps
  long lines, steps;
  long first_line;
  int lines_inside;
#if GATHERED
  window image;
  pixel pixels[BLOCKS_EACH(A_GATHERED ? TILE_M : TILE_N, 1)];
#endif
} source;

INLINE source open_source(tile_form form, matrix from, long lines, long steps, long first_line) {
  const long stride = form.along_k ? from.at.row_stride : from.at.col_stride;
  const int inside = min(lines - first_line, (long)form.lines);
  const source opened = {from.origin, stride * INPUT_BYTES, lines, steps, first_line, inside};
  return opened;
}

INLINE memory tile_start(tile_form form, const source *from, long k_step) {
  return from->origin + (form.along_k ? from->first_line * from->stride + k_step * INPUT_BYTES
                                      : k_step * from->stride + from->first_line * INPUT_BYTES);
}

INLINE tile_offset offset_of(tile_form form, const source *from, uint line, uint k_step) {
  return form.along_k ? line * from->stride + k_step * INPUT_BYTES
                      : k_step * from->stride + line * INPUT_BYTES;
}

// ---- A thread's blocks ----

typedef struct {
  bool exists; // a small tile has fewer blocks than the group has threads
  int line, chunk;
} block;

INLINE int blocks_each(tile_form form) {
  return form.is_direct ? 0 : BLOCKS_EACH(form.lines, form.run);
}

// Neighbouring threads take neighbouring bytes of global memory.
INLINE block own_block(tile_form form, int turn) {
  const uint runs = form.lines / form.run;
  const uint index = thread_index() + turn * GROUP_SIZE;
  const block own = {index < runs * CHUNKS, form.along_k ? index / CHUNKS : index % runs * form.run,
                     form.along_k ? index % CHUNKS : index / runs};
  return own;
}

INLINE int loads_per_block(tile_form form) {
  return form.along_k ? 1 : CHUNK_STEPS;
}

INLINE int words_per_load(tile_form form) {
  return 4 * form.run / loads_per_block(form);
}

// The elements that a block's n-th load has inside a tile of `steps` steps.
INLINE int elements_inside(tile_form form, const source *from, block own, int n, int steps) {
  const int lines_left = from->lines_inside - own.line;
  const int steps_left = steps - own.chunk * CHUNK_STEPS - n;
  if (lines_left <= 0 || steps_left <= 0)
    return 0;
  return form.along_k ? min(steps_left, CHUNK_STEPS) : min(lines_left, form.run);
}

INLINE bool is_whole_load(tile_form form, int elements) {
  return elements * INPUT_BYTES == 4 * words_per_load(form);
}

// The result of a load, in the one field that has its width. A compiler that had to move it into
// other registers would wait for it there and then.
typedef struct {
  uint one;
  uint2 two;
  uint4 four;
} loaded;

INLINE loaded load_words(tile_form form, memory from) {
  loaded words = {0, (uint2)0, (uint4)0};
  if (words_per_load(form) == 1)
    words.one = *(global uint *)from;
  else if (words_per_load(form) == 2)
    words.two = READ(2, uint, from);
  else
    words.four = READ(4, uint, from);
  return words;
}

INLINE uint word_of(uint4 chunk, int index) {
  const uint2 pair = index / 2 ? chunk.hi : chunk.lo;
  return index % 2 ? pair.y : pair.x;
}

INLINE uint word_in(tile_form form, loaded words, int index) {
  uint word = words_per_load(form) == 1   ? words.one
              : words_per_load(form) == 2 ? (index ? words.two.y : words.two.x)
                                          : word_of(words.four, index);
#ifdef FIRST_USE_HERE
  FIRST_USE_HERE(word);
#endif
  return word;
}

#if GATHERED

INLINE void find_pixels(tile_form form, window image, matrix patches, source *from) {
  from->image = image;
  UNROLL
  for (int turn = 0; turn < blocks_each(form); turn++)
    from->pixels[turn] =
        pixel_of_line(&image, &patches,
                      from->first_line + min(own_block(form, turn).line, from->lines_inside - 1));
}

INLINE void gather_tile(tile_form form, const source *from, long k_step, loaded *held) {
  const pixel tap = pixel_of_tap(&from->image, k_step + own_block(form, 0).chunk * CHUNK_STEPS);
  UNROLL
  for (int turn = 0; turn < blocks_each(form); turn++) {
    loaded words = {0, (uint2)0, (uint4)0};
    if (is_in_image(&from->image, from->pixels[turn], tap))
      words = load_words(form, address_of_pixel(from->origin, from->pixels[turn], tap));
    held[turn] = words;
  }
}

#endif

// Starts to load a tile into `held`. Only the last tile of K has guards, and stage_fringe completes
// it. In the others a run may reach past the last line, but not past the start of the next step.
INLINE void fetch_tile(tile_form form, const source *from, long k_step, bool is_last, int steps,
                       loaded *held) {
#if GATHERED
  if (form.is_gathered) {
    gather_tile(form, from, k_step, held);
    return;
  }
#endif
  // One bit of the step goes into the threads' offsets. If those never changed, a compiler would
  // widen them to 64 bits before the loop, and then add them to each address in full.
  const int odd = k_step & TILE_K;
  memory start = tile_start(form, from, k_step - odd);
  UNROLL
  for (int turn = 0; turn < blocks_each(form); turn++) {
    const block own = own_block(form, turn);
    const int line = own.line < from->lines_inside ? own.line : 0;
    const tile_offset offset =
        offset_of(form, from, line, own.chunk * CHUNK_STEPS) + offset_of(form, from, 0, odd);
    UNROLL
    for (int n = 0; n < loads_per_block(form); n++) {
      loaded words = {0, (uint2)0, (uint4)0};
      if (own.exists &&
          (!is_last || is_whole_load(form, elements_inside(form, from, own, n, steps))))
        words = load_words(form, start + (offset + n * from->stride));
      held[turn * loads_per_block(form) + n] = words;
    }
  }
}

// One word of the chunk of a line, from the loads of a block that is stored across K.
INLINE uint transposed_word(tile_form form, const loaded *steps, int line, int word) {
  if (INPUT_BYTES == 8)
    return word_in(form, steps[word / 2], 2 * line + word % 2);
  if (INPUT_BYTES == 4)
    return word_in(form, steps[word], line);
  const ushort2 even = as_ushort2(word_in(form, steps[2 * word], line / 2));
  const ushort2 odd = as_ushort2(word_in(form, steps[2 * word + 1], line / 2));
  return as_uint(line % 2 ? (ushort2)(even.y, odd.y) : (ushort2)(even.x, odd.x));
}

INLINE uint4 chunk_of_line(tile_form form, const loaded *loads, int line) {
  if (form.along_k)
    return loads->four;
  return (uint4)(transposed_word(form, loads, line, 0), transposed_word(form, loads, line, 1),
                 transposed_word(form, loads, line, 2), transposed_word(form, loads, line, 3));
}

// Here and in chunk_of, the constant is added last, so that it needs no register.
INLINE local uint4 *chunk_of_block(tile_form form, local uint4 *chunks, block own, int line) {
  return chunks + chunk_offset(form, swizzled(form, own.line / form.run, own.chunk), own.chunk) +
         chunk_offset(form, line * (form.lines / form.run), 0);
}

INLINE local uint *word_of_block(tile_form form, local uint4 *chunks, block own, int line,
                                 int word) {
  if (!form.is_by_words)
    return (local uint *)chunk_of_block(form, chunks, own, line) + word;
  return (local uint *)chunks + word_index(form, own.line, own.chunk, 0) +
         (word * form.lines + line);
}

INLINE void stage_by_words(tile_form form, block own, const loaded *loads, local uint4 *chunks) {
  UNROLL
  for (int word = 0; word < 4; word++) {
    uint words[CHUNK_STEPS];
    UNROLL
    for (int line = 0; line < form.run; line++)
      words[line] = word_of(chunk_of_line(form, loads, line), word);
    UNROLL
    for (int line = 0; line < form.run; line += form.run < 4 ? 1 : 4) {
      local uint *to = word_of_block(form, chunks, own, line, word);
      if (form.run < 4)
        *to = words[line];
      else
        *(local uint4 *)to =
            (uint4)(words[line], words[line + 1], words[line + 2], words[line + 3]);
    }
  }
}

INLINE void stage_tile(tile_form form, const loaded *held, local uint4 *chunks) {
  UNROLL
  for (int turn = 0; turn < blocks_each(form); turn++) {
    const block own = own_block(form, turn);
    const loaded *loads = held + turn * loads_per_block(form);
    if (own.exists && form.is_by_words)
      stage_by_words(form, own, loads, chunks);
    UNROLL
    for (int line = 0; line < form.run; line++)
      if (own.exists && !form.is_by_words)
        *chunk_of_block(form, chunks, own, line) = chunk_of_line(form, loads, line);
  }
}

// After stage_tile for the last tile: moves the elements of the loads that an edge cuts.
INLINE void stage_fringe(tile_form form, const source *from, long k_step, int steps,
                         local uint4 *chunks) {
  if (form.along_k ? steps % CHUNK_STEPS == 0 : from->lines_inside % form.run == 0)
    return;
  NO_UNROLL
  for (uint load = 0; load < blocks_each(form) * loads_per_block(form); load++) {
    const block own = own_block(form, load / loads_per_block(form));
    const int n = load % loads_per_block(form);
    const int count = own.exists ? elements_inside(form, from, own, n, steps) : 0;
    memory start = tile_start(form, from, k_step) +
                   offset_of(form, from, own.line, own.chunk * CHUNK_STEPS + n);
    NO_UNROLL
    for (int i = 0; i < count * INPUT_BYTES && !is_whole_load(form, count); i++) {
      // Byte by byte, since the compiler may take words and halves never to overlap.
      const int byte = form.along_k ? i : n * INPUT_BYTES + i % INPUT_BYTES;
      local uint *word =
          word_of_block(form, chunks, own, form.along_k ? 0 : i / INPUT_BYTES, byte / 4);
      ((local uchar *)word)[byte % 4] = start[i];
    }
  }
}

// ---- What a layer reads its fragments from ----

// A warp's slots of a tile.
typedef struct {
  tile_form form;
  const local uint4 *chunks;
  const source *from; // these three are for direct reads
  int first_slot;
  long k_step;
} tile;

INLINE tile open_tile(tile_form form, const source *from, const local uint4 *chunks, int first_slot,
                      long k_step) {
  const tile opened = {
      form, chunks + chunk_offset(form, form.is_by_words ? first_slot / 4 : first_slot, 0), from,
      first_slot, k_step};
  return opened;
}

// A slot and a chunk within the fragment that starts at `first` and `chunk`.
INLINE const local uint4 *chunk_of(tile t, int first, int chunk, int2 within) {
  return t.chunks + chunk_offset(t.form, swizzled(t.form, within.x, chunk + within.y), within.y) +
         chunk_offset(t.form, first, chunk);
}

// The same chunk of a tile that is stored by words, for one of a fragment's 8 slots. Four fragments
// share the reads.
INLINE uint4 gathered_chunk(tile t, int first, int chunk, int slot) {
  const local uint4 *words =
      t.chunks + swizzled(t.form, slot, chunk) + (chunk * t.form.lines + first / 32 * 8);
  const int pitch = t.form.lines / 4, line = first % 32 / 8;
  return (uint4)(word_of(words[0], line), word_of(words[pitch], line),
                 word_of(words[2 * pitch], line), word_of(words[3 * pitch], line));
}
