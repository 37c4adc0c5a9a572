// GEMM with no local memory and no barrier. Each thread makes a block of WORK_M x WORK_N elements
// of C in registers, from loads that go straight to global memory.
//
// LANES neighbouring threads have the same columns. Each loads a share of them, and takes the rest
// from the others. The kernel defines LANES, and these:
//   sub_group_index(), lane_index()  the thread's place in its work-group
//   from_lane(value, lane)           another lane's term
//   read_block(count, from, terms)   with A_BLOCK_READS or B_BLOCK_READS
#include "common/epilogue.cl"
#include "common/items.cl"
#include "common/tile_order.cl"
#include "portable/parts/long_totals.cl"
#include "portable/parts/terms.cl"

#define THREADS_M (TILE_M / WORK_M)
#define SHARE_N (WORK_N / LANES)
#define TILE_K (STEPS * DEPTH)

// The rows or columns of a block. One that would cross the edge of C is moved back inside, so that
// no load needs a guard, and it writes only what is not its neighbour's.
typedef struct {
  long start;
  int first_written, end; // counted from the start
} side;

INLINE side side_of(long wanted, int extent, long size) {
  const long start = min(wanted, max(size - extent, 0L));
  const side placed = {start, min(wanted - start, (long)extent), min(size, (long)extent)};
  return placed;
}

INLINE bool is_written(const side *s, int line) {
  return (line >= s->first_written) & (line < s->end);
}

// Within what one thread reads of an operand. These GPUs make 64-bit sums of several instructions.
#if WIDE_OFFSETS
typedef long block_offset;
#else
typedef int block_offset;
#endif

// Follows some rows of A, or columns of B, along K.
typedef struct {
  memory origin;
  block_offset
      offset; // in bytes. Intel's compiler keeps 32-bit addresses only while no pointer moves
  block_offset line_stride, k_stride;
  int last; // of its lines that exist
  bool conjugate;
} reader;

// `lines` is an operand as lines x K, with `count` lines. It follows one in every `spacing`.
INLINE reader reader_of(matrix lines, long count, long line, int spacing, long k_step) {
  line = min(line, count - 1);
  const reader r = {dense_address(&lines, line, k_step),
                    0,
                    lines.at.row_stride * spacing,
                    lines.at.col_stride,
                    min((count - 1 - line) / spacing, (long)INT_MAX),
                    lines.at.conjugate};
  return r;
}

#define OF(name) a_##name
#define TYPE A_TYPE
#define LINES WORK_M
#define ALONG_K A_ALONG_K
#define RUN A_RUN
#define CLAMPED A_CLAMPED
#define BLOCK_READS A_BLOCK_READS
#include "portable/parts/block_loader.cl"

#define OF(name) b_##name
#define TYPE B_TYPE
#define LINES SHARE_N
#define ALONG_K B_ALONG_K
#define RUN B_RUN
#define CLAMPED B_CLAMPED
#define BLOCK_READS B_BLOCK_READS
#include "portable/parts/block_loader.cl"

#if HALF_SUMS
typedef uint running_sum;
#else
typedef number running_sum;
#endif

INLINE void add_outer_product(const term *a, const term *b_share,
                              running_sum sums[WORK_N][WORK_M]) {
  UNROLL
  for (int j = 0; j < WORK_N; j++) {
    const term b = B_BLOCK_READS ? from_lane(b_share[j / LANES], j % LANES)
                                 : from_lane(b_share[j % SHARE_N], j / SHARE_N);
    UNROLL
    for (int i = 0; i < WORK_M; i++)
      sums[j][i] = add_product(a[i], b, sums[j][i]);
  }
}

// Adds the next `count` steps of K. What does not fill TILE_K goes a term at a time.
INLINE void add_products(reader *a, reader *b, block_offset count,
                         running_sum sums[WORK_N][WORK_M]) {
  term a_held[STEPS][WORK_M], b_held[STEPS][SHARE_N];
  NO_UNROLL
  for (block_offset tiles = count / TILE_K; tiles > 0; tiles--) {
    a_load(a, a_held);
    b_load(b, b_held);
    a_advance(a, TILE_K);
    b_advance(b, TILE_K);
    UNROLL
    for (int s = 0; s < STEPS; s++)
      add_outer_product(a_held[s], b_held[s], sums);
  }
  NO_UNROLL
  for (int left = count % TILE_K; left > 0; left -= DEPTH) {
    a_load_term(a, 0, left, a_held[0]);
    b_load_term(b, 0, left, b_held[0]);
    a_advance(a, DEPTH);
    b_advance(b, DEPTH);
    add_outer_product(a_held[0], b_held[0], sums);
  }
}

#if HALF_SUMS

INLINE void accumulate(reader *a, reader *b, block_offset count, number sums[WORK_N][WORK_M]) {
  NO_UNROLL
  for (; count > 0; count -= HALF_RUN * DEPTH) {
    running_sum halves[WORK_N][WORK_M] = {{0}};
    add_products(a, b, MIN(count, HALF_RUN * DEPTH), halves);
    UNROLL
    for (int i = 0; i < WORK_N * WORK_M; i++) {
      const float2 pair = widen_halves(halves[i / WORK_M][i % WORK_M]);
      sums[i / WORK_M][i % WORK_M] += pair.s0 + pair.s1;
    }
  }
}

#else
#define accumulate add_products
#endif

#if LONG_SUMS

INLINE void accumulate_all(reader *a, reader *b, block_offset count, number sums[WORK_N][WORK_M]) {
  volatile number totals[WORK_N * WORK_M];
  clear_totals(totals);
  NO_UNROLL
  for (; count > 0; count -= BLOCK_K) {
    accumulate(a, b, MIN(count, BLOCK_K), sums);
    carry_to_totals(totals, sums);
  }
  add_totals(totals, sums);
}

#else
#define accumulate_all accumulate
#endif

// With INTERLEAVED, a block of rows is a whole sub-group's, and its lanes take them in turn.
#define ROW_SPACING (INTERLEAVED ? LANES : 1)

INLINE int row_in_block(int i) {
  return (INTERLEAVED ? lane_index() : 0) + i * ROW_SPACING;
}

// A thread's part of a column, which in a general C starts at `first`. All of it is read before any
// is written, so that the loads overlap.
INLINE long2 place_in_column(const side *rows, int i, long col) {
  return (long2)(rows->start + min(row_in_block(i), rows->end - 1), col);
}

INLINE void write_column(const epilogue *e, const matrix *c, const side *rows, long col,
                         memory first, number *sums) {
  if (C_TRIANGLE) {
    UNROLL
    for (int i = 0; i < WORK_M; i++)
      if (is_written(rows, row_in_block(i)) && is_stored(c, rows->start + row_in_block(i), col))
        finish_element(e, c, rows->start + row_in_block(i), col, sums[i]);
    return;
  }
  const long row_stride = C_RUN > 1 ? 1 : c->at.row_stride;
  const long spacing = ROW_SPACING * row_stride * size_of_type(C_TYPE);
  number old[WORK_M] = {0};
  UNROLL
  for (int i = 0; i < WORK_M; i += C_RUN)
    if (reads_c(e) && is_written(rows, row_in_block(i)))
      load_run(C_TYPE, C_RUN, first + i * spacing, &old[i]);
  UNROLL
  for (int i = 0; i < WORK_M; i++) {
    const number value = scaled_sum(e, sums[i], place_in_column(rows, i, col));
    sums[i] = reads_c(e) ? plus_c(e, value, old[i]) : value;
  }
  if (HAS_OPERANDS(e)) {
    UNROLL
    for (int i = 0; i < WORK_M; i++)
      sums[i] = with_operands(e, sums[i], place_in_column(rows, i, col));
  }
  activate(e, WORK_M, sums);
  UNROLL
  for (int i = 0; i < WORK_M; i += C_RUN)
    if (is_written(rows, row_in_block(i)))
      store_run(C_TYPE, C_RUN, first + i * spacing, &sums[i]);
}

// B is given transposed. K is cut into `splits` ranges of `split_k`; with more than one, C is a
// batch of partial sums.
#define BLOCKS_PARAMETERS                                                                          \
  long m, long n, long k, long split_k, uint splits, uint band, number alpha, number beta,         \
      OPERAND(a), OPERAND(b), OPERAND(c) EPILOGUE_PARAMETERS ITEMS_PARAMETER
#define BLOCKS_ARGUMENTS                                                                           \
  m, n, k, split_k, splits, band, alpha, beta, a_data, a_layout, b_data, b_layout, c_data,         \
      c_layout EPILOGUE_ARGUMENTS ITEMS_ARGUMENT

INLINE void make_block(BLOCKS_PARAMETERS) {
  if (is_spare_group())
    return;
  const uint tiles_m = CEIL_DIV(m, TILE_M);
  const uint tiles_n = CEIL_DIV(n, TILE_N);
  const uint result = group_index() / (tiles_m * tiles_n);
  const uint batch = result / splits;
  const item own = ITEM_OF(batch);
  const matrix c = moved(open_matrix(c_data, C_TYPE, c_layout, result), own.c_offset);
  const uint2 tile = tile_position(group_index() % (tiles_m * tiles_n), tiles_m, tiles_n, band);

  const uint lane = lane_index();
  const long top = (long)tile.x * TILE_M + sub_group_index() * LANES % THREADS_M * WORK_M;
  const long left = (long)tile.y * TILE_N + sub_group_index() * LANES / THREADS_M * WORK_N;
  // A sub-group with nothing to write leaves as a whole. PoCL makes a barrier of every shuffle, so
  // on a CPU it stays.
  const bool is_idle = top >= m || left >= n ||
                       (C_TRIANGLE && is_empty_block(&c, top, left, LANES * WORK_M, WORK_N));
  if (is_idle && (LANES == 1 || !ON_CPU))
    return;
  const side rows =
      INTERLEAVED ? side_of(top, LANES * WORK_M, m) : side_of(top + lane * WORK_M, WORK_M, m);
  const side cols = side_of(left, WORK_N, n);

  const long begin = result % splits * split_k;
  reader a = reader_of(moved(open_matrix(a_data, A_TYPE, a_layout, batch), own.a_offset), m,
                       rows.start + (A_BLOCK_READS ? 0 : row_in_block(0)), ROW_SPACING, begin);
  reader b = reader_of(moved(open_matrix(b_data, B_TYPE, b_layout, batch), own.b_offset), n,
                       cols.start + (B_BLOCK_READS ? 0 : lane * SHARE_N), 1, begin);
  number sums[WORK_N][WORK_M];
  UNROLL
  for (int i = 0; i < WORK_N * WORK_M; i++)
    sums[i / WORK_M][i % WORK_M] = ZERO;
  accumulate_all(&a, &b, LISTED && is_zero(own.alpha) ? 0 : min(k - begin, split_k), sums);

  const epilogue e = open_epilogue(own.alpha, own.beta, batch EPILOGUE_ARGUMENTS);
  memory corner = dense_address(&c, rows.start + row_in_block(0), cols.start);
  UNROLL
  for (int j = 0; j < WORK_N; j++)
    if (is_written(&cols, j))
      write_column(&e, &c, &rows, cols.start + j,
                   corner + j * c.at.col_stride * size_of_type(C_TYPE), sums[j]);
}
