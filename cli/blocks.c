#include "blocks.h"

#include <math.h>

#include "base/types.h"

static double half_at(const uint8_t *bytes) {
  return hone_half_to_double((cl_half)(bytes[0] | bytes[1] << 8));
}

// Of `length` weights, the first half has the low nibbles of some bytes, and the rest the high
// ones.
static int nibble(const uint8_t *bytes, int length, int i) {
  return bytes[i % (length / 2)] >> i / (length / 2) * 4 & 15;
}

static int fifth_bit(const uint8_t *bits, int i) {
  return (bits[i / 8] >> i % 8 & 1) << 4;
}

// The six bits of the scale (0) or the minimum (1) of one of eight sub-blocks.
static int six_bits(const uint8_t *bytes, int which, int sub_block) {
  const int own = bytes[4 * which + sub_block % 4];
  return sub_block < 4 ? own & 63 : own >> 6 << 4 | (bytes[4 + sub_block] >> 4 * which & 15);
}

static double k_weight(const uint8_t *block, int code, int i) {
  return half_at(block) * six_bits(block + 4, 0, i / 32) * code -
         half_at(block + 2) * six_bits(block + 4, 1, i / 32);
}

static double q6_k_weight(const uint8_t *block, int i) {
  const int high = block[128 + i / 128 * 32 + i % 32] >> i % 128 / 32 * 2 & 3;
  const int code = nibble(&block[i & 128 ? 64 : 0], 128, i % 128) | high << 4;
  return half_at(block + 208) * (int8_t)block[192 + i / 16] * (code - 32);
}

static double mxfp4_weight(const uint8_t *block, int i) {
  static const double magnitudes[] = {0, 0.5, 1, 1.5, 2, 3, 4, 6};
  const int code = nibble(block + 1, 32, i);
  return ldexp(code & 8 ? -magnitudes[code & 7] : magnitudes[code], block[0] - 127);
}

static double weight_in(hone_type type, const uint8_t *block, int i) {
  const int of_64 = i / 64 * 32; // where the nibbles of a block of 256 start
  switch (type) {
  case HONE_Q4_0:
    return half_at(block) * (nibble(block + 2, 32, i) - 8);
  case HONE_Q4_1:
    return half_at(block) * nibble(block + 4, 32, i) + half_at(block + 2);
  case HONE_Q5_0:
    return half_at(block) * (nibble(block + 6, 32, i) + fifth_bit(block + 2, i) - 16);
  case HONE_Q5_1:
    return half_at(block) * (nibble(block + 8, 32, i) + fifth_bit(block + 4, i)) +
           half_at(block + 2);
  case HONE_Q8_0:
    return half_at(block) * (int8_t)block[2 + i];
  case HONE_Q4_K:
    return k_weight(block, nibble(block + 16 + of_64, 64, i % 64), i);
  case HONE_Q5_K:
    return k_weight(
        block, nibble(block + 48 + of_64, 64, i % 64) + (block[16 + i % 32] >> i / 32 & 1) * 16, i);
  case HONE_Q6_K:
    return q6_k_weight(block, i);
  default:
    return mxfp4_weight(block, i);
  }
}

static const uint8_t *block_of(hone_type type, const void *line, int64_t index) {
  const hn_type_traits *traits = hn_traits_of(type);
  return (const uint8_t *)line + index / traits->block_elements * traits->block_bytes;
}

double cli_weight(hone_type type, const void *line, int64_t index) {
  return (float)weight_in(type, block_of(type, line, index),
                          (int)(index % hn_traits_of(type)->block_elements));
}

double cli_weight_offset(hone_type type, const void *line, int64_t index) {
  const uint8_t *block = block_of(type, line, index);
  if (type == HONE_Q4_K || type == HONE_Q5_K)
    return k_weight(block, 0, (int)(index % hn_traits_of(type)->block_elements));
  return type == HONE_Q4_1 || type == HONE_Q5_1 ? half_at(block + 2) : 0;
}

// Where a block's halves lie, how many it has, and the most that they may be.
static const struct {
  int first, count;
  double most;
} halves[HN_TYPE_END] = {
    [HONE_Q4_0] = {0, 1, 0x1p-3},  [HONE_Q4_1] = {0, 2, 0x1p-4},   [HONE_Q5_0] = {0, 1, 0x1p-4},
    [HONE_Q5_1] = {0, 2, 0x1p-5},  [HONE_Q8_0] = {0, 1, 0x1p-7},   [HONE_Q4_K] = {0, 2, 0x1p-10},
    [HONE_Q5_K] = {0, 2, 0x1p-11}, [HONE_Q6_K] = {208, 1, 0x1p-12}};

void cli_draw_blocks(hone_type type, void *blocks, int64_t count, cli_random *random) {
  const int bytes = hn_traits_of(type)->block_bytes;
  for (uint8_t *block = blocks; block < (uint8_t *)blocks + count * bytes; block += bytes) {
    for (int i = 0; i < bytes; i++)
      block[i] = (uint8_t)cli_between(random, 0, 255);
    for (int i = 0; i < halves[type].count; i++)
      hn_store_scalar(HONE_F16, block + halves[type].first, i,
                      hone_real(halves[type].most * cli_uniform(random)));
    if (type == HONE_MXFP4)
      block[0] = (uint8_t)cli_between(random, 120, 124);
  }
}

void cli_draw_whole_blocks(hone_type type, void *blocks, int64_t count, cli_random *random) {
  static const double scales[] = {-2, -1, 1, 2};
  const int bytes = hn_traits_of(type)->block_bytes;
  cli_draw_blocks(type, blocks, count, random);
  for (uint8_t *block = blocks; block < (uint8_t *)blocks + count * bytes; block += bytes) {
    for (int i = 0; i < halves[type].count; i++)
      hn_store_scalar(HONE_F16, block + halves[type].first, i,
                      hone_real(CLI_BLOCK_GRAIN * scales[cli_between(random, 0, 3)]));
    // The scales of sub-blocks get magnitudes of 3 at most.
    for (int i = 4; i < 16 && (type == HONE_Q4_K || type == HONE_Q5_K); i++)
      block[i] &= i < 12 ? 0x03 : 0x33;
    for (int i = 192; i < 208 && type == HONE_Q6_K; i++)
      block[i] = (uint8_t)cli_between(random, -3, 3);
    if (type == HONE_MXFP4)
      block[0] = (uint8_t)cli_between(random, 121, 124);
  }
}
