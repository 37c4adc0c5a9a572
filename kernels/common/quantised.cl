// Reads the rows of a quantised A. Every kernel that takes one does so through this file.
//
// A weight is scale (code - ZERO_POINT) + offset. In every format, 16 neighbours share a scale, and
// go with 16 others, RUN_GAP further on, whose codes lie in the same bytes or beside them. Those 32
// are a pair. A stored word holds four codes, a byte each, and a slice is WORDS words of both
// halves of a pair: two runs of RUN_WEIGHTS.
//
// The host defines BLOCK_ALIGNMENT, which every block's address is a multiple of: 1, 2 or 4.
#pragma once

#include "common/slices.cl"

// A CPU gives each code a word of its own, since it widens bytes best while it loads them.
#if ON_CPU
typedef JOIN(uint, RUN_WEIGHTS) codes;
#elif WORDS == 1
typedef uint codes;
#define WORD_NUMBERS 0
#elif WORDS == 2
typedef uint2 codes;
#define WORD_NUMBERS ((uint2)(0, 1))
#else
typedef uint4 codes;
#define WORD_NUMBERS ((uint4)(0, 1, 2, 3))
#endif

#ifndef UNKNOWN_ZERO
#define UNKNOWN_ZERO 0
#endif

#define EACH_BYTE(value) ((value)*0x01010101u)
#define EACH_CODE(value) (ON_CPU ? (value) : EACH_BYTE(value))

INLINE uint read_byte(stored_row row, uint at) {
  return READ_STORED(uchar, row, at);
}

INLINE uint read_short(stored_row row, uint at) {
  return BLOCK_ALIGNMENT >= 2 ? READ_STORED(ushort, row, at)
                              : read_byte(row, at) | read_byte(row, at + 1) << 8;
}

INLINE uint read_word(stored_row row, uint at) {
  return BLOCK_ALIGNMENT >= 4 ? READ_STORED(uint, row, at)
                              : read_short(row, at) | read_short(row, at + 2) << 16;
}

INLINE float read_half(stored_row row, uint at) {
#if ON_CPU // PoCL converts a single half in software
  const ushort8 bits = (ushort)read_short(row, at);
  return vload_half8(0, (const private half *)&bits).s0;
#else
  const ushort bits = read_short(row, at);
  return vload_half(0, (const private half *)&bits);
#endif
}

INLINE codes read_codes(stored_row row, uint at) {
#if ON_CPU
  return JOIN(convert_uint, RUN_WEIGHTS)(JOIN(vload, RUN_WEIGHTS)(0, row.in_global + at));
#elif WORDS == 1
  return read_word(row, at);
#elif WORDS == 2
  return (codes)(read_word(row, at), read_word(row, at + 4));
#else
  return (codes)(read_word(row, at), read_word(row, at + 4), read_word(row, at + 8),
                 read_word(row, at + 12));
#endif
}

// A word's bytes, less `zero`. Some GPUs convert integers slowly, so each byte is put into the
// fraction of a float.
INLINE float4 floats_of_word(uint word, float zero) {
  const uint4 bytes =
      (uint4)(word, word, word >> 16, word >> 16) & (uint4)(0xff, 0xff00, 0xff, 0xff00);
  const float4 base = (float4)(0x1p23f, 0x1p15f, 0x1p23f, 0x1p15f);
  return as_float4(bytes | (as_uint4(base) + UNKNOWN_ZERO)) - (base + zero);
}

// What a format gives for a slice.
typedef struct {
  codes runs[2];
  float2 scales, offsets;
} slice;

#include "common/formats.cl"

// The codes less ZERO_POINT.
INLINE weights unscaled(codes run) {
#if ON_CPU
  return JOIN(convert_float, RUN_WEIGHTS)(JOIN(as_int, RUN_WEIGHTS)(run) - ZERO_POINT);
#elif WORDS == 1
  return floats_of_word(run, ZERO_POINT);
#elif WORDS == 2
  return (weights)(floats_of_word(run.x, ZERO_POINT), floats_of_word(run.y, ZERO_POINT));
#else
  return (weights)(floats_of_word(run.x, ZERO_POINT), floats_of_word(run.y, ZERO_POINT),
                   floats_of_word(run.z, ZERO_POINT), floats_of_word(run.w, ZERO_POINT));
#endif
}

INLINE float scale_of_run(const slice *s, bool second) {
  return second ? s->scales.y : s->scales.x;
}

INLINE float offset_of_run(const slice *s, bool second) {
  return second ? s->offsets.y : s->offsets.x;
}

INLINE slice fetch_slice(stored_row row, uint index) {
  return fetch_words(row, index / SLICES_IN_PAIR, index % SLICES_IN_PAIR * WORDS);
}

INLINE weights run_of(const slice *s, bool second) {
  const weights whole = unscaled(second ? s->runs[1] : s->runs[0]);
  return HAS_OFFSETS ? whole * scale_of_run(s, second) + offset_of_run(s, second)
                     : whole * scale_of_run(s, second);
}

// The run that starts at weight k, a multiple of RUN_WEIGHTS.
INLINE weights read_run(stored_row row, uint k) {
  const uint pair = k / (2 * RUN_GAP) * (RUN_GAP / 16) + k % RUN_GAP / 16;
  const slice s = fetch_words(row, pair, k % 16 / 4);
  return run_of(&s, k / RUN_GAP % 2);
}
