// Weights times a few columns, for CPUs. A work-group is one thread, which reads its rows once from
// memory, and takes them from the cache for each further COLUMNS columns.
#include "cpu/parts/ranges.cl"

#define WORDS (VECTOR / 4)
#include "common/few.cl"

APART void finish_sum(const few_task *t, int i, int j, float sum) {
  const matrix c = typed(&t->c, C_TYPE);
  finish_dense_element(&t->epilogue, &c, t->row + i, t->col + j, sum);
}

#if ALONG_K

// With one column it takes fewer steps to scale a block's sum than its weights, if one scale
// serves.
#if HAS_BLOCKS(A_TYPE) && COLUMNS == 1
#define SCALES_SUMS (BLOCK_LENGTH == 32 && !HAS_OFFSETS)
#else
#define SCALES_SUMS 0
#endif

// Adds the steps of K that fill no pair. Codes may overflow where weights would not, so a sum of
// codes that is not finite is taken again.
APART float completed_sum(const few_task *t, int i, int j, float sum) {
  const matrix a = typed(&t->a, A_TYPE), b = typed(&t->b, B_TYPE);
  const bool starts_over = SCALES_SUMS && !isfinite(sum);
  return (starts_over ? 0 : sum) +
         plain_sum(&a, &b, t->row + i, t->col + j, starts_over ? t->begin : t->end & -32, t->end);
}

// A whole block at once, so that its scales are decoded once. `start` is its place in the columns.
INLINE void add_block(memory block, long ahead, const memory *columns, ulong start, vector *sums) {
  UNROLL
  for (int line = 0; line < BLOCK_BYTES; line += 64)
    fetch_ahead(block + ahead + line);
#if SCALES_SUMS
  vector sum = -0.0f; // which the compiler need not add
#endif
  UNROLL
  for (int index = 0; index < BLOCK_LENGTH / (2 * VECTOR); index++) {
    const slice own = fetch_slice(in_global(block), index);
    UNROLL
    for (int side = 0; side < 2; side++) {
      const ulong at = start + (start_of_slice(index) + side * RUN_GAP) * size_of_type(B_TYPE);
#if SCALES_SUMS
      sum += unscaled(own.runs[side]) * load_vector(B_TYPE, columns[0] + at);
#else
      const vector run = run_of(&own, side);
      UNROLL
      for (int j = 0; j < COLUMNS; j++)
        sums[j * ROWS] += run * load_vector(B_TYPE, columns[j] + at);
#endif
    }
  }
#if SCALES_SUMS
  sums[0] += sum * fetch_slice(in_global(block), 0).scales.x;
#endif
}

// A tile of ROWS x COLUMNS dot products, each in a vector.
APART void multiply_tile(const few_task *given, int top, int left) {
  few_task t = *given;
  t.a.type = A_TYPE;
  t.b.type = B_TYPE;
  memory rows[ROWS], columns[COLUMNS];
  UNROLL
  for (int i = 0; i < ROWS; i++)
    rows[i] = start_of_row(&t, top + i);
  UNROLL
  for (int j = 0; j < COLUMNS; j++)
    columns[j] = start_of_column(&t, left + j);
  vector sums[ROWS * COLUMNS] = {0};
  const long ahead = ROWS * t.a.at.row_stride * size_of_type(A_TYPE);
  NO_UNROLL
  for (uint block = t.begin / BLOCK_LENGTH; block < t.end / BLOCK_LENGTH; block++) {
    UNROLL
    for (int i = 0; i < ROWS; i++)
      add_block(rows[i] + (ulong)block * BLOCK_BYTES, ahead, columns,
                (ulong)block * BLOCK_LENGTH * size_of_type(B_TYPE), &sums[i]);
  }
  float totals[ROWS * COLUMNS];
  UNROLL
  for (int s = 0; s < ROWS * COLUMNS; s++)
    totals[s] = sum_of_vector(sums[s]);
  NO_UNROLL
  for (int s = 0; s < ROWS * COLUMNS; s++) {
    const int i = top + s % ROWS, j = left + s / ROWS;
    const bool is_complete = t.end % 32 == 0 && (!SCALES_SUMS || isfinite(totals[s]));
    if (i < t.rows && j < t.cols)
      finish_sum(given, i, j, is_complete ? totals[s] : completed_sum(given, i, j, totals[s]));
  }
}

INLINE void multiply_share(const few_task *t) {
  NO_UNROLL
  for (int top = 0; top < t->rows; top += ROWS) {
    NO_UNROLL
    for (int left = 0; left < t->cols; left += COLUMNS)
      multiply_tile(t, top, left);
  }
}

#else

// The weights' columns are added to a strip of sums, STEPS of them at a time.
#define STEPS 8
#define STRIP_VECTORS (8192 / VECTOR)

// A strip's last vector is moved back, to end with the weights' column.
INLINE long start_of_vector(range strip, int index) {
  return min(strip.first + index * VECTOR, strip.end - VECTOR);
}

// Past the end of K, the last step is read again and dropped.
APART void add_steps(const few_task *t, range strip, long first, int left, vector *sums) {
  const matrix a = typed(&t->a, A_TYPE), b = typed(&t->b, B_TYPE);
  const int steps = min(t->end - first, (long)STEPS);
  float x[STEPS][COLUMNS];
  NO_UNROLL
  for (int s = 0; s < STEPS * COLUMNS; s++)
    x[s / COLUMNS][s % COLUMNS] =
        load(B_TYPE, dense_address(&b, first + min(s / COLUMNS, steps - 1),
                                   t->col + min(left + s % COLUMNS, t->cols - 1)));
  const long stride = a.at.col_stride * size_of_type(A_TYPE);
  NO_UNROLL
  for (int v = 0; v < CEIL_DIV(extent_of(strip), VECTOR); v++, sums += COLUMNS) {
    memory from = dense_address(&a, start_of_vector(strip, v), first);
    vector own[COLUMNS] = {0};
    UNROLL
    for (int s = 0; s < STEPS; s++) {
      if (s >= steps)
        break;
      fetch_ahead(from + (s + STEPS) * stride);
      const vector run = load_vector(A_TYPE, from + s * stride);
      UNROLL
      for (int j = 0; j < COLUMNS; j++)
        own[j] += run * x[s][j];
    }
    UNROLL
    for (int j = 0; j < COLUMNS; j++)
      sums[j] += own[j];
  }
}

APART void multiply_strip(const few_task *t, range strip) {
  vector sums[STRIP_VECTORS];
  const int vectors = CEIL_DIV(extent_of(strip), VECTOR);
  NO_UNROLL
  for (int s = 0; s < vectors * CEIL_DIV(t->cols, COLUMNS) * COLUMNS; s++)
    sums[s] = 0;
  NO_UNROLL
  for (long first = t->begin; first < t->end; first += STEPS) {
    NO_UNROLL
    for (int left = 0; left < t->cols; left += COLUMNS)
      add_steps(t, strip, first, left, sums + left * vectors);
  }
  NO_UNROLL
  for (int j = 0; j < t->cols; j++) {
    NO_UNROLL
    for (long i = strip.first; i < strip.end; i++) {
      const int v = (i - strip.first) / VECTOR;
      const vector_numbers own = {sums[(j - j % COLUMNS) * vectors + v * COLUMNS + j % COLUMNS]};
      finish_sum(t, i - t->row, j, own.each[i - start_of_vector(strip, v)]);
    }
  }
}

INLINE void multiply_share(const few_task *t) {
  const int height = STRIP_VECTORS / (CEIL_DIV(t->cols, COLUMNS) * COLUMNS) * VECTOR;
  NO_UNROLL
  for (int top = 0; top < t->rows; top += height)
    multiply_strip(t, make_range(t->row + top, t->row + min(top + height, t->rows)));
}

#endif

KERNEL cpu_few_streams(FEW_PARAMETERS, SEATS) {
  if (is_spare_group())
    return;
  const few_task t = open_few_task(seated_group(seats), FEW_ARGUMENTS);
  if (t.cols > 0)
    multiply_share(&t);
}
