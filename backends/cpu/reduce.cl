// The work of reduce.cl for CPUs, in the same two stages. A work-group is one thread, which reduces
// its share block by block, so that no running sum takes many terms. With seats and no batch, the
// last group to end does the second stage.
#include "cpu/parts/ranges.cl"

#include "common/reductions.cl"

#define STEP (WORK * PER_VECTOR)
#define BLOCK (64 * STEP)
#define FINDS_INDEX (OPERATION >= IAMAX)

// Of vectors or of reals. In ARGMAX a NaN wins, and then stays.
#if OPERATION == ARGMAX
#define LARGER(best, key) (((key) > (best)) | isnan(key) ? (key) : (best))
#else
#define LARGER(best, key) ((key) > (best) ? (key) : (best))
#endif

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

INLINE void absorb_vector(vector *values, vector x, vector y) {
  vector size = IS_COMPLEX || OPERATION == IAMAX || OPERATION == IAMIN ? fabs(x) : x;
#if IS_COMPLEX
  size.even = size.odd = size.even + size.odd;
#endif
  const vector key = OPERATION == IAMIN || OPERATION == IMIN ? -size : size;
  values[0] = LARGER(values[0], key);
}

// The index is that of the block. Only the best block is searched for the element.
INLINE state state_of(const vector *values, const matrix *x, const matrix *y, long first) {
  const vector_numbers keys = {values[0]};
  state best = start();
  UNROLL
  for (int i = 0; i < PER_VECTOR; i++)
    best.key = LARGER(best.key, real_part(keys.each[i]));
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

INLINE void fetch_element(const matrix *x, long i) {
  fetch_ahead(dense_address(x, i + 2 * AHEAD_BYTES / sizeof(number), 0));
}

// Closes the gaps in a step's elements.
APART void gather_step(bool is_y, const matrix *operand, long first, number *closed) {
  const matrix x = typed(operand, is_y ? B_TYPE : A_TYPE);
  enum { TURN = MIN(STEP, 4) };
  NO_UNROLL
  for (int i = 0; i < STEP; i += TURN) {
    fetch_element(&x, first + i);
    UNROLL
    for (int j = 0; j < TURN; j++)
      closed[i + j] = load(x.type, dense_address(&x, first + i + j, 0));
  }
}

INLINE vector vector_at(const matrix *x, long i) {
  memory from = x->origin + i * size_of_type(x->type);
  fetch_ahead(from + 2 * AHEAD_BYTES);
  return load_vector(x->type, from);
}

// Short, equal gaps are read with the elements, and count as zeros. This gives the stride of such
// vectors, and 1 for any others.
INLINE int masked_stride(const matrix *x, const matrix *y) {
  const long stride = x->at.row_stride;
  const bool suits =
      (stride == 2 || stride == 4) && stride <= PER_VECTOR && stride == y->at.row_stride;
  return suits && !FINDS_INDEX ? stride : 1;
}

// The block is a whole number of steps.
INLINE state reduce_vectors(const matrix *x, const matrix *y, range block) {
  const int stride = masked_stride(x, y);
  const vector gaps = lane_numbers() - floor(lane_numbers() / stride) * stride;
  const bool gathers = stride == 1 && (!is_contiguous(x) || !is_contiguous(y));
  number steps[2][STEP] VECTOR_ALIGNED;
  vector values[WORK][VALUES];
  UNROLL
  for (int i = 0; i < WORK * VALUES; i++)
    values[i / VALUES][i % VALUES] = FINDS_INDEX ? -INFINITY : 0;
  NO_UNROLL
  for (long first = block.first * stride; first < block.end * stride; first += STEP) {
    if (gathers)
      gather_step(false, x, first, steps[0]);
    if (gathers && OPERATION == DOT)
      gather_step(true, y, first, steps[1]);
    UNROLL
    for (int i = 0; i < STEP; i += PER_VECTOR) {
      vector from_y = 0;
      if (OPERATION == DOT)
        from_y = gathers ? VECTOR_AT(steps[1] + i) : vector_at(y, first + i);
      const vector from_x = gathers ? VECTOR_AT(steps[0] + i) : vector_at(x, first + i);
      absorb_vector(values[i / PER_VECTOR], gaps == 0 ? from_x : (vector)0,
                    gaps == 0 ? from_y : (vector)0);
    }
  }
  UNROLL
  for (int i = VALUES; i < WORK * VALUES; i++) {
    const vector other = values[i / VALUES][i % VALUES];
    vector *first = &values[0][i % VALUES];
    *first = FINDS_INDEX ? LARGER(*first, other) : *first + other;
  }
  return state_of(values[0], x, y, block.first);
}

APART state reduce_elements(const matrix *operand_x, const matrix *operand_y, range part) {
  const matrix x = typed(operand_x, A_TYPE);
  const matrix y = typed(operand_y, B_TYPE);
  state own = start();
  NO_UNROLL
  for (long i = part.first; i < part.end; i++)
    absorb(&own, vector_element(&x, i), OPERATION == DOT ? vector_element(&y, i) : ZERO, i);
  return own;
}

INLINE range block_at(long first, range part) {
  return make_range(first, min(first + BLOCK, part.end));
}

APART state reduce_share(const matrix *operand_x, const matrix *operand_y, range share) {
  const matrix x = typed(operand_x, A_TYPE);
  const matrix y = typed(operand_y, B_TYPE);
  // The gap after the last element may lie outside the buffer.
  const long extent = max(extent_of(share) - (masked_stride(&x, &y) > 1), 0L);
  // A lane has one key, and ARGMAX orders complex numbers by two.
  const long steps = OPERATION == ARGMAX && IS_COMPLEX ? 0 : extent / STEP;
  const range vectors = {share.first, share.first + steps * STEP};
  state own = start();
  NO_UNROLL
  for (long first = vectors.first; first < vectors.end; first += BLOCK)
    own = merge(own, reduce_vectors(&x, &y, block_at(first, vectors)));
#if FINDS_INDEX
  if (own.key != -INFINITY)
    own = reduce_elements(&x, &y, block_at(own.index, vectors));
#endif
  return merge(own, reduce_elements(&x, &y, make_range(vectors.end, share.end)));
}

KERNEL cpu_reduce(long n, long share, uint groups_each, uint partial_count, number addend,
                  OPERAND(x), OPERAND(y), OPERAND(result), memory scratch, long scratch_offset,
                  SEATS) {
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
  if (groups_each > 1) {
    partials[group] = own;
    if (!is_last_seated(seats, groups_each))
      return;
    own = start();
    partial_count = groups_each;
  }
  NO_UNROLL
  for (uint p = 0; p < partial_count; p++)
    own = merge(own, partials[(long)batch * partial_count + p]);
  finish(own, &x, addend, result_data, result_layout.offset + batch * result_layout.batch_stride);
}
