// The work of reduce.cl for CPUs, in the same two stages. A work-group is one thread, which reduces
// its share block by block, so that no running sum takes many terms.
#include "cpu/parts/ranges.cl"

#include "common/reductions.cl"

#define STEP (WORK * PER_VECTOR)
#define BLOCK (64 * STEP)
#define FINDS_INDEX (OPERATION >= IAMAX)

// Each reduction in vectors: how many running values a lane has, and how it absorbs one more.
#if OPERATION == NRM2

#define VALUES 3

// As add_square does.
INLINE void absorb_vector(vector *values, vector x, vector y) {
  const vector size = fabs(x);
  const vector small = size < SMALL ? x * SMALL_SCALE : (vector)0;
  const vector big = size > BIG ? x * BIG_SCALE : (vector)0;
  const vector medium = (size < SMALL) | (size > BIG) ? (vector)0 : x;
  values[0] += small * small;
  values[1] += medium * medium;
  values[2] += big * big;
}

INLINE real total(vector x) {
  const number sum = sum_of_vector(x);
  return real_part(sum) + imag_part(sum);
}

INLINE state state_of(const vector *values, const matrix *x, const matrix *y, long first) {
  const state sums = {total(values[0]), total(values[1]), total(values[2])};
  return sums;
}

#elif FINDS_INDEX

#define VALUES 1

INLINE vector larger(vector best, vector key) {
  return key > best ? key : best;
}

INLINE void absorb_vector(vector *values, vector x, vector y) {
  vector size = IS_COMPLEX || OPERATION == IAMAX || OPERATION == IAMIN ? fabs(x) : x;
#if IS_COMPLEX
  size.even = size.odd = size.even + size.odd;
#endif
  values[0] = larger(values[0], OPERATION == IAMIN || OPERATION == IMIN ? -size : size);
}

// The index is that of the block. Only the best block is searched for the element.
INLINE state state_of(const vector *values, const matrix *x, const matrix *y, long first) {
  const vector_numbers keys = {values[0]};
  state best = start();
  UNROLL
  for (int i = 0; i < PER_VECTOR; i++)
    best.key = max(best.key, real_part(keys.each[i]));
  best.index = first;
  return best;
}

#else

#define VALUES PARTS

INLINE void absorb_vector(vector *values, vector x, vector y) {
  UNROLL
  for (int p = 0; OPERATION == DOT && p < PARTS; p++)
    values[p] = x * part_of_vector(y, p) + values[p];
  if (OPERATION != DOT)
    values[0] += OPERATION == ASUM ? fabs(x) : x;
}

INLINE state state_of(const vector *values, const matrix *x, const matrix *y, long first) {
  if (OPERATION == DOT)
    return sum_of_vector(join_parts(values, x->at.conjugate, y->at.conjugate));
  const number sum = sum_of_vector(values[0]);
  if (OPERATION == ASUM)
    return make_number(real_part(sum) + imag_part(sum), 0);
  return conjugate_if(x->at.conjugate, sum);
}

#endif

// Asks for what will be needed some way after element i.
INLINE void fetch_elements(const matrix *x, const matrix *y, long i) {
  fetch_ahead(dense_address(x, i + 2 * AHEAD_BYTES / sizeof(number), 0));
  if (OPERATION == DOT)
    fetch_ahead(dense_address(y, i + 2 * AHEAD_BYTES / sizeof(number), 0));
}

// The block is a whole number of steps.
INLINE state reduce_vectors(const matrix *x, const matrix *y, range block) {
  vector values[WORK][VALUES];
  UNROLL
  for (int i = 0; i < WORK * VALUES; i++)
    values[i / VALUES][i % VALUES] = FINDS_INDEX ? -INFINITY : 0;
  NO_UNROLL
  for (long first = block.first; first < block.end; first += STEP) {
    UNROLL
    for (int w = 0; w < WORK; w++) {
      const long i = first + w * PER_VECTOR;
      fetch_elements(x, y, i);
      absorb_vector(values[w], load_vector(A_TYPE, x->origin + i * size_of_type(A_TYPE)),
                    load_vector(B_TYPE, y->origin + i * size_of_type(B_TYPE)));
    }
  }
  UNROLL
  for (int i = VALUES; i < WORK * VALUES; i++) {
    const vector other = values[i / VALUES][i % VALUES];
    vector *first = &values[0][i % VALUES];
    *first = FINDS_INDEX ? (other > *first ? other : *first) : *first + other;
  }
  return state_of(values[0], x, y, block.first);
}

INLINE void absorb_element(state *own, const matrix *x, const matrix *y, long i) {
  absorb(own, vector_element(x, i), OPERATION == DOT ? vector_element(y, i) : ZERO, i);
}

// Vectors with gaps, and the last few elements of the others. A sum would wait for each of its
// terms in turn, so there are several.
APART state reduce_elements(const matrix *operand_x, const matrix *operand_y, range part) {
  enum { CHAINS = FINDS_INDEX || OPERATION == NRM2 ? 1 : 4 };
  const matrix x = typed(operand_x, A_TYPE);
  const matrix y = typed(operand_y, B_TYPE);
  state own[CHAINS];
  UNROLL
  for (int c = 0; c < CHAINS; c++)
    own[c] = start();
  long i = part.first;
  NO_UNROLL
  for (; CHAINS > 1 && i + CHAINS <= part.end; i += CHAINS) {
    fetch_elements(&x, &y, i);
    UNROLL
    for (int c = 0; c < CHAINS; c++)
      absorb_element(&own[c], &x, &y, i + c);
  }
  NO_UNROLL
  for (; i < part.end; i++)
    absorb_element(&own[0], &x, &y, i);
  UNROLL
  for (int c = 1; c < CHAINS; c++)
    own[0] = merge(own[0], own[c]);
  return own[0];
}

INLINE range block_at(long first, range part) {
  return make_range(first, min(first + BLOCK, part.end));
}

APART state reduce_share(const matrix *operand_x, const matrix *operand_y, range share) {
  const matrix x = typed(operand_x, A_TYPE);
  const matrix y = typed(operand_y, B_TYPE);
  const long steps = is_contiguous(&x) && is_contiguous(&y) ? (share.end - share.first) / STEP : 0;
  const range vectors = {share.first, share.first + steps * STEP};
  state own = start();
  NO_UNROLL
  for (long first = vectors.first; first < vectors.end; first += BLOCK)
    own = merge(own, reduce_vectors(&x, &y, block_at(first, vectors)));
#if FINDS_INDEX
  if (own.key > -INFINITY)
    own = reduce_elements(&x, &y, block_at(own.index, vectors));
#endif
  NO_UNROLL
  for (long first = vectors.end; first < share.end; first += BLOCK)
    own = merge(own, reduce_elements(&x, &y, block_at(first, share)));
  return own;
}

KERNEL cpu_reduce(long n, long share, uint groups_each, uint partial_count, number addend,
                  OPERAND(x), OPERAND(y), OPERAND(result), memory scratch, long scratch_offset, SEATS) {
  if (is_spare_group())
    return;
  const uint group = seated_group(seats);
  global state *partials = (global state *)(scratch + scratch_offset);
  const uint batch = group / groups_each;
  const matrix x = open_matrix(x_data, A_TYPE, x_layout, batch);
  const matrix y = open_matrix(y_data, B_TYPE, y_layout, batch);

  state own = start();
  if (partial_count == 0)
    own = reduce_share(&x, &y, piece_of(n, share, group % groups_each));
  NO_UNROLL
  for (uint p = 0; p < partial_count; p++)
    own = merge(own, partials[(long)batch * partial_count + p]);
  if (groups_each > 1)
    partials[group] = own;
  else
    finish(own, &x, addend, result_data, result_layout.offset + batch * result_layout.batch_stride);
}
