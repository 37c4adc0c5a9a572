// The products of few_mma.cl. An instruction takes 16 weights of 16 rows, and a lane has four
// neighbours of two of those rows: a word of codes. It has the same four steps of one column.
#pragma once

typedef float warp_sums[BLOCKS_M][BLOCKS_N][4];

#define FLOAT_PARTS (B_SIZE == 4 ? 2 : 1)

// Four values as the instruction takes them.
typedef struct {
  term each[TF32 ? 4 : 2];
} foursome;

INLINE foursome foursome_of_floats(float4 values) {
#if !TF32
  const foursome q = {
      {packed_pair(INPUT, values.x, values.y), packed_pair(INPUT, values.z, values.w)}};
#else
  const foursome q = {{as_uint(values.x), as_uint(values.y), as_uint(values.z), as_uint(values.w)}};
#endif
  return q;
}

INLINE foursome foursome_of_shorts(int type, uint2 bits) {
#if !TF32
  const foursome q = {{bits.x, bits.y}};
  return q;
#else
  float values[4];
  unpack_pair(type, bits.x, &values[0]);
  unpack_pair(type, bits.y, &values[2]);
  return foursome_of_floats((float4)(values[0], values[1], values[2], values[3]));
#endif
}

#if HAS_CODES

// The scales of long blocks take many steps to decode. So each of a row's four lanes decodes a
// quarter of them, and passes them round.
#define PAIRS_OF_SCALE (RUN_GAP == 32 ? 2 : 1)
#define PAIRS_AT_ONCE (BLOCK_LENGTH > 32 ? 4 * PAIRS_OF_SCALE : 2)

INLINE slice read_scales(stored_row row, int first_pair) {
  return fetch_words(row, first_pair + lane_index() % 4 * PAIRS_OF_SCALE, 0);
}

INLINE float2 scale_and_offset(stored_row row, const slice *scales, int pair, int side) {
  if (BLOCK_LENGTH == 32) {
    const slice s = fetch_words(row, pair, 0);
    return (float2)(scale_of_run(&s, side), offset_of_run(&s, side));
  }
  const int lane = pair / PAIRS_OF_SCALE % 4;
  return (float2)(float_of_quad(scale_of_run(scales, side), lane),
                  HAS_OFFSETS ? float_of_quad(offset_of_run(scales, side), lane) : 0);
}

// One row's share of a run.
INLINE foursome read_share(stored_row row, int pair, int side) {
  const slice s = fetch_words(row, pair, lane_index() % 4);
#if INPUT == F16
  const foursome q = {{halves_of_bytes(s.runs[side], false, ZERO_POINT),
                       halves_of_bytes(s.runs[side], true, ZERO_POINT)}};
#elif INPUT == BF16 && ZERO_POINT < 64
  const foursome q = {{bfloats_of_bytes(s.runs[side], false, ZERO_POINT),
                       bfloats_of_bytes(s.runs[side], true, ZERO_POINT)}};
#else
  const foursome q = foursome_of_floats(unscaled(s.runs[side]));
#endif
  return q;
}

#else

#define HAS_OFFSETS 0
#define PAIRS_AT_ONCE 2

INLINE float2 scale_and_offset(stored_row row, const slice *scales, int pair, int side) {
#if A_TYPE == E4M3 && INPUT == F16
  return (float2)(E4M3_OVER_HALF, 0);
#else
  return (float2)(1, 0);
#endif
}

INLINE foursome read_share(stored_row row, int pair, int side) {
  const local uchar *from =
      row.in_local + (32 * pair + 16 * side + lane_index() % 4 * 4) * size_of_type(A_TYPE);
#if A_TYPE == F16 || A_TYPE == BF16
  return foursome_of_shorts(A_TYPE, *(const local uint2 *)from);
#elif INPUT == F16
  const uint word = *(const local uint *)from;
  return foursome_of_shorts(F16,
                            (uint2)(HALVES_OF_FP8(A_TYPE, widened_bytes(word, false), 0x10001),
                                    HALVES_OF_FP8(A_TYPE, widened_bytes(word, true), 0x10001)));
#else
  return foursome_of_floats(fp8_to_float4(A_TYPE, *(const local uchar4 *)from));
#endif
}

#endif

typedef struct {
  foursome parts[FLOAT_PARTS];
} column_share;

// The instruction cuts the second part to 11 bits, so the two keep 23 of a float's 24.
INLINE column_share read_column(const local uchar *from) {
#if FLOAT_PARTS == 2
  const float4 values = *(const local float4 *)from;
  const float4 high = as_float4((as_uint4(values) + 0x1000) & 0xffffe000);
  const column_share share = {{foursome_of_floats(high), foursome_of_floats(values - high)}};
#else
  const column_share share = {{foursome_of_shorts(B_TYPE, *(const local uint2 *)from)}};
#endif
  return share;
}

// The smaller part goes first, since the units truncate their sums.
INLINE void add_products(float sums[4], foursome top, foursome bottom, const column_share *x) {
  UNROLL
  for (int part = FLOAT_PARTS - 1; part >= 0; part--) {
    UNROLL
    for (int e = 0; e < (TF32 ? 4 : 2); e += 2) {
      const term left[] = {top.each[e], bottom.each[e], top.each[e + 1], bottom.each[e + 1]};
      const term right[] = {x->parts[part].each[e], x->parts[part].each[e + 1]};
      mma(sums, left, right);
    }
  }
}

// The runs that share a scale. They are counted so that they are neighbours.
#define SHARING (A_TYPE == Q6_K ? 1 : 2)

INLINE int2 pair_and_side(int first_pair, int run) {
  return RUN_GAP == 32 ? (int2)(first_pair + run / 4 * 2 + run % 2, run / 2 % 2)
                       : (int2)(first_pair + run / 2, run % 2);
}

// `rows` are this lane's, 8 apart. An offset multiplies the sum of a column's steps.
INLINE void multiply_pairs(const stored_row *rows, const local uchar *column, int first_pair,
                           warp_sums sums) {
  const foursome ones = foursome_of_floats(1);
  slice scales[2 * BLOCKS_M];
#if BLOCK_LENGTH > 32
  UNROLL
  for (int i = 0; i < 2 * BLOCKS_M; i++)
    scales[i] = read_scales(rows[i], first_pair);
#endif
  UNROLL
  for (int first = 0; first < 2 * PAIRS_AT_ONCE; first += SHARING) {
    const int2 start = pair_and_side(first_pair, first);
    float2 factors[2 * BLOCKS_M];
    UNROLL
    for (int i = 0; i < 2 * BLOCKS_M; i++)
      factors[i] = scale_and_offset(rows[i], &scales[i], start.x, start.y);
    warp_sums own = {{{0}}};
    float steps[BLOCKS_N][4] = {{0}};
    UNROLL
    for (int run = first; run < first + SHARING; run++) {
      const int2 at = pair_and_side(first_pair, run);
      foursome shares[2 * BLOCKS_M];
      UNROLL
      for (int i = 0; i < 2 * BLOCKS_M; i++)
        shares[i] = read_share(rows[i], at.x, at.y);
      UNROLL
      for (int j = 0; j < BLOCKS_N; j++) {
        const column_share x =
            read_column(column + 8 * j * B_PITCH + (start_of_pair(at.x) + at.y * RUN_GAP) * B_SIZE);
        UNROLL
        for (int i = 0; i < BLOCKS_M; i++)
          add_products(own[i][j], shares[2 * i], shares[2 * i + 1], &x);
        if (HAS_OFFSETS)
          add_products(steps[j], ones, ones, &x);
      }
    }
    UNROLL
    for (int s = 0; s < BLOCKS_M * BLOCKS_N * 4; s++) {
      const int i = s / (4 * BLOCKS_N), j = s / 4 % BLOCKS_N;
      const float2 factor = factors[2 * i + s / 2 % 2];
      sums[i][j][s % 4] += factor.x * own[i][j][s % 4];
      if (HAS_OFFSETS)
        sums[i][j][s % 4] += factor.y * steps[j][s % 2];
    }
  }
}
