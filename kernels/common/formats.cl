// The layouts of GGUF's blocks, for quantised.cl. Each format defines BLOCK_LENGTH, BLOCK_BYTES,
// ZERO_POINT and HAS_OFFSETS, and fetch_words, which gives a pair's slice from one of its words on.
#pragma once

// The low half of each byte is a code of the first run, and the high half one of the second.
INLINE slice slice_of_nibbles(codes bytes, float2 scales, float2 offsets) {
  const slice s = {{bytes & EACH_CODE(15), bytes >> 4 & EACH_CODE(15)}, scales, offsets};
  return s;
}

#if A_TYPE == Q4_0 || A_TYPE == Q4_1 || A_TYPE == Q5_0 || A_TYPE == Q5_1

// A half for the scale; in q4_1 and q5_1 one for the offset; in q5_0 and q5_1 a word with each
// weight's fifth bit; and 16 bytes of nibbles.
#define HAS_OFFSETS (A_TYPE == Q4_1 || A_TYPE == Q5_1)
#define HAS_FIFTH_BITS (A_TYPE == Q5_0 || A_TYPE == Q5_1)
#define BLOCK_LENGTH 32
#define BLOCK_BYTES (18 + 2 * HAS_OFFSETS + 4 * HAS_FIFTH_BITS)
#define ZERO_POINT (HAS_OFFSETS ? 0 : HAS_FIFTH_BITS ? 16 : 8)

INLINE codes fifth_bits(uint bits, uint word) {
#if ON_CPU
  const uint places[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return (codes)(bits << 4 >> 4 * word) >> JOIN(vload, RUN_WEIGHTS)(0, places) & 16;
#else // the product moves each of four bits into a byte of its own
  return (((codes)bits >> 4 * (word + WORD_NUMBERS) & 15) * 0x02040810) & EACH_CODE(16);
#endif
}

INLINE slice fetch_words(stored_row row, uint pair, uint word) {
  const stored_row block = further(row, pair * BLOCK_BYTES);
  slice s = slice_of_nibbles(read_codes(further(block, 4 * word), BLOCK_BYTES - 16),
                             read_half(block, 0), HAS_OFFSETS ? read_half(block, 2) : 0);
  if (HAS_FIFTH_BITS) {
    s.runs[0] |= fifth_bits(read_short(block, BLOCK_BYTES - 20), word);
    s.runs[1] |= fifth_bits(read_short(block, BLOCK_BYTES - 18), word);
  }
  return s;
}

#elif A_TYPE == Q8_0 || A_TYPE == I8

// A half for the scale, and 32 signed bytes. Plain int8 is read in the same way, without the scale.
#define BLOCK_LENGTH 32
#define BLOCK_BYTES (A_TYPE == I8 ? 32 : 34)
#define ZERO_POINT 128
#define HAS_OFFSETS 0

INLINE slice fetch_words(stored_row row, uint pair, uint word) {
  const stored_row block = further(row, pair * BLOCK_BYTES), own = further(block, 4 * word);
  const slice s = {{read_codes(own, BLOCK_BYTES - 32) ^ EACH_CODE(128),
                    read_codes(own, BLOCK_BYTES - 16) ^ EACH_CODE(128)},
                   (float2)(A_TYPE == I8 ? 1 : read_half(block, 0)),
                   (float2)0};
  return s;
}

#elif A_TYPE == Q4_K || A_TYPE == Q5_K

// Two halves, which multiply the scales and the negated offsets; 12 bytes with six bits for each of
// those, for every 32 weights; in q5_k 32 bytes of fifth bits; and 128 bytes of nibbles.
#define BLOCK_LENGTH 256
#define BLOCK_BYTES (A_TYPE == Q4_K ? 144 : 176)
#define ZERO_POINT 0
#define HAS_OFFSETS 1

// The first four fill the low six bits of `own`. The others have their top two bits above those,
// and the rest in `nibbles`.
INLINE uint six_bits(uint own, uint nibbles, bool is_late) {
  return is_late ? (own >> 2 & EACH_BYTE(0x30)) | (nibbles & EACH_BYTE(15)) : own & EACH_BYTE(63);
}

INLINE slice fetch_words(stored_row row, uint pair, uint word) {
  const stored_row block = further(row, pair / 8 * BLOCK_BYTES);
  const uint place = pair % 8, shift = place / 2 % 2 * 16, nibbles = read_word(block, 12);
  const uint scales = six_bits(read_word(block, 4), nibbles, place >= 4) >> shift;
  const uint offsets = six_bits(read_word(block, 8), nibbles >> 4, place >= 4) >> shift;
  slice s = slice_of_nibbles(read_codes(further(block, 16 * place + 4 * word), BLOCK_BYTES - 128),
                             floats_of_word(scales, 0).lo * read_half(block, 0),
                             floats_of_word(offsets, 0).lo * -read_half(block, 2));
  if (A_TYPE == Q5_K) {
    const codes high = read_codes(further(block, place % 2 * 16 + 4 * word), 16) >> (place & 6);
    s.runs[0] |= high << 4 & EACH_CODE(16);
    s.runs[1] |= high << 3 & EACH_CODE(16);
  }
  return s;
}

#elif A_TYPE == Q6_K

// 128 bytes of nibbles; 64 bytes with two more bits for each weight; a signed byte for the scale of
// every 16 weights; and a half that multiplies those.
#define BLOCK_LENGTH 256
#define BLOCK_BYTES 210
#define ZERO_POINT 32
#define HAS_OFFSETS 0

INLINE slice fetch_words(stored_row row, uint pair, uint word) {
  const stored_row block = further(row, pair / 8 * BLOCK_BYTES);
  const uint place = pair % 8;
  const stored_row scale_bytes = further(block, place / 4 * 8 + place % 4);
  const uint scales = read_byte(scale_bytes, 192) | read_byte(scale_bytes, 196) << 8;
  slice s = slice_of_nibbles(read_codes(further(block, 16 * place + 4 * word), 0),
                             floats_of_word(scales ^ 0x8080, 128).lo * read_half(block, 208), 0);
  const codes high =
      read_codes(further(block, place / 4 * 32 + place % 2 * 16 + 4 * word), 128) >> (place & 2);
  s.runs[0] |= high << 4 & EACH_CODE(0x30);
  s.runs[1] |= high & EACH_CODE(0x30);
  return s;
}

#elif A_TYPE == MXFP4

// A byte for the scale's exponent, and 16 bytes of floats with four bits. Doubled, their
// magnitudes are 0, 1, 2, 3, 4, 6, 8 and 12.
#define BLOCK_LENGTH 32
#define BLOCK_BYTES 17
#define ZERO_POINT 12
#define HAS_OFFSETS 0

INLINE codes doubled_and_raised(codes fp4) {
  const codes large = fp4 >> 2 & EACH_CODE(1), odd = fp4 & large, even = fp4 >> 1 & large;
  const codes size = (fp4 & EACH_CODE(7)) + odd + 2 * (even + (odd & even));
  const codes negative = (fp4 >> 3 & EACH_CODE(1)) * 255;
  return EACH_CODE(ZERO_POINT) + (size & ~negative) - (size & negative);
}

INLINE slice fetch_words(stored_row row, uint pair, uint word) {
  const stored_row block = further(row, pair * BLOCK_BYTES);
  const uint exponent = read_byte(block, 0);
  const float half_scale = as_float(exponent < 2 ? 0x200000u << exponent : (exponent - 1) << 23);
  slice s = slice_of_nibbles(read_codes(further(block, 4 * word), 1), half_scale, 0);
  s.runs[0] = doubled_and_raised(s.runs[0]);
  s.runs[1] = doubled_and_raised(s.runs[1]);
  return s;
}

#else
#error "A_TYPE has no decoder"
#endif
