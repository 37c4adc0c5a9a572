// GEMM for GPUs.
//
// A work-group owns a TILE_M x TILE_N tile of C, and each thread WORK_M x WORK_N of it, in
// registers. The loop over K is pipelined twice over: the next tiles travel from global memory
// while these are multiplied, and each step's fragments are read from local memory a step early.
//
// A GENERIC kernel serves a general A and B in any layout, with any epilogue. It is compiled as for
// operands along K that allow no vector loads.
#include "common/number.cl"

#if ON_CPU // a fallback there, where unrolling would only slow the compiler
#undef UNROLL
#define UNROLL
#endif

#include "common/epilogue.cl"
#include "common/forms.cl"
#include "common/tile_order.cl"
#include "portable/parts/local_runs.cl"
#include "portable/parts/long_totals.cl"

#if A_FORM == BLOCKS
#include "common/quantised.cl"
#endif

// Offsets within a tile fit 32 bits unless a stride is huge.
#if WIDE_OFFSETS
typedef long tile_offset;
#else
typedef int tile_offset;
#endif

typedef struct {
  int line, k_step;
} tile_place;

// The padding spreads a transposing store over the banks, and keeps runs aligned.
#define PITCH(lines, along_k) ((lines) + ((along_k) ? VECTOR : 0))
#define LOADS(lines, run) CEIL_DIV((lines)*TILE_K, (run)*GROUP_SIZE)

#define OF(name) a_##name
#define TYPE A_TYPE
#define LINES TILE_M
#define RUN A_RUN
#define ALONG_K A_ALONG_K
#include "portable/parts/tile_loader.cl"

#define OF(name) b_##name
#define TYPE B_TYPE
#define LINES TILE_N
#define RUN B_RUN
#define ALONG_K B_ALONG_K
#include "portable/parts/tile_loader.cl"

#define THREADS_M (TILE_M / WORK_M)
#define THREADS_N (TILE_N / WORK_N)
#define RUN_M MIN(VECTOR, WORK_M)
#define RUN_N MIN(VECTOR, WORK_N)
#define A_PITCH PITCH(TILE_M, A_ALONG_K)
#define B_PITCH PITCH(TILE_N, B_ALONG_K)
#define A_HELD (LOADS(TILE_M, A_RUN) * A_RUN)
#define B_HELD (LOADS(TILE_N, B_RUN) * B_RUN)

// A thread's rows come in runs, interleaved with its neighbours', so that reads of local memory are
// wide and free of bank conflicts. These give its ith row and jth column, counted from its first.
#define ROW_OF(i) ((i) / RUN_M * RUN_M * THREADS_M + (i) % RUN_M)
#define COL_OF(j) ((j) / RUN_N * RUN_N * THREADS_N + (j) % RUN_N)

// Consecutive threads fill strips LANES_M high. The squarer a wave's share of the tile, the less it
// reads.
INLINE int first_row(void) {
  const uint strip = thread_index() / (LANES_M * THREADS_N);
  return (strip * LANES_M + thread_index() % LANES_M) * RUN_M;
}

INLINE int first_col(void) {
  return thread_index() / LANES_M % THREADS_N * RUN_N;
}

typedef struct {
  number a[WORK_M], b[WORK_N];
} fragments;

INLINE void read_fragments(const local number *a_tile, const local number *b_tile, int k_step,
                           fragments *f) {
  UNROLL
  for (int i = 0; i < WORK_M; i += RUN_M)
    load_local_run(RUN_M, a_tile + first_row() + k_step * A_PITCH + ROW_OF(i), &f->a[i]);
  UNROLL
  for (int j = 0; j < WORK_N; j += RUN_N)
    load_local_run(RUN_N, b_tile + first_col() + k_step * B_PITCH + COL_OF(j), &f->b[j]);
}

// Back and forth, so that each product shares an operand with the one before it. Complex numbers
// take two such passes over reals: with B's real parts, and with its imaginary ones.
INLINE void multiply_fragments(const fragments *f, number sums[WORK_N][WORK_M]) {
  UNROLL
  for (int part = 0; part < PARTS; part++) {
    UNROLL
    for (int j = 0; j < WORK_N; j++) {
      UNROLL
      for (int turn = 0; turn < WORK_M; turn++) {
        const int i = j % 2 ? WORK_M - 1 - turn : turn;
        const number a = f->a[i];
        if (part == 0)
          sums[j][i] = a * real_part(f->b[j]) + sums[j][i];
        else
          sums[j][i] = make_number(-imag_part(a), real_part(a)) * imag_part(f->b[j]) + sums[j][i];
      }
    }
  }
}

// One work-group's task. B is given transposed.
typedef struct {
  matrix a, b;
  window patches;
  long row, col;
  int rows, cols;
  tile_offset a_offsets[LOADS(TILE_M, A_RUN)], b_offsets[LOADS(TILE_N, B_RUN)];
} task;

INLINE tile_place a_element(int index) {
  const tile_place run = a_place_if(A_ALONG_K, index / A_RUN);
  const tile_place at = {run.line + (A_ALONG_K ? 0 : index % A_RUN),
                         run.k_step + (A_ALONG_K ? index % A_RUN : 0)};
  return at;
}

#define GATHERS (A_FORM == PATCHES || A_FORM == MIRRORED || A_FORM == BLOCKS)

#if A_FORM == BLOCKS

// Decodes a tile of a quantised A, whose runs are of four.
INLINE void a_gather(const task *t, long first_step, int steps, number *held) {
  UNROLL
  for (int index = 0; index < A_HELD; index += A_RUN) {
    const tile_place at = a_element(index);
    memory row = dense_address(&t->a, t->row + min(at.line, t->rows - 1), 0);
    const each_weight run = {read_run(in_global(row), first_step + min(at.k_step, steps - A_RUN))};
    UNROLL
    for (int i = 0; i < A_RUN; i++)
      held[index + i] = at.k_step < steps ? run.each[i] : ZERO;
  }
}

#else

// Fetches a tile of an A that has to be read element by element, conjugating as it reads. Past the
// edge it reads a mirrored one's last elements again, so that no load waits for a branch.
INLINE void a_gather(const task *t, long first_step, int steps, number *held) {
  UNROLL
  for (int index = 0; index < A_HELD; index++) {
    const tile_place at = a_element(index);
    const bool inside = (at.line < t->rows) & (at.k_step < steps);
    number value = ZERO;
    if (A_FORM == MIRRORED)
      value = mirrored_element(&t->a, t->row + min(at.line, t->rows - 1),
                               first_step + min(at.k_step, steps - 1));
    else if (inside)
      value = patch_element(&t->a, &t->patches, t->row + at.line, first_step + at.k_step);
    held[index] = inside ? value : ZERO;
  }
}

#endif

// Adds the products for K from `begin` to `end`. The short tile, if any, goes first.
INLINE void accumulate(const task *t, long begin, long end, local number *a_tiles,
                       local number *b_tiles, number sums[WORK_N][WORK_M]) {
  const bool a_conjugate = !GATHERS && t->a.at.conjugate;
  const int first_steps = (end - begin - 1) % TILE_K + 1;
  long next = begin + first_steps;
  memory a_corner = dense_address(&t->a, t->row, begin);
  memory b_corner = dense_address(&t->b, t->col, begin);
  const long a_step = t->a.at.col_stride * size_of_type(A_TYPE);
  const long b_step = t->b.at.col_stride * size_of_type(B_TYPE);

  number a_held[A_HELD], b_held[B_HELD];
  if (GATHERS)
    a_gather(t, begin, first_steps, a_held);
  else
    a_fetch_short(&t->a, a_corner, t->a_offsets, first_steps, a_held);
  b_fetch_short(&t->b, b_corner, t->b_offsets, first_steps, b_held);
  a_corner += first_steps * a_step;
  b_corner += first_steps * b_step;
  a_store_local(&t->a, a_conjugate, a_held, a_tiles);
  b_store_local(&t->b, t->b.at.conjugate, b_held, b_tiles);
  BARRIER(CLK_LOCAL_MEM_FENCE);

  fragments f[2];
  read_fragments(a_tiles, b_tiles, 0, &f[0]);
  int buffer = 0;
  NO_UNROLL
  for (int tiles = (end - next) / TILE_K; tiles >= 0; tiles--) {
    if (tiles > 0) {
      if (GATHERS)
        a_gather(t, next, TILE_K, a_held);
      else
        a_fetch(a_corner, t->a_offsets, a_held);
      b_fetch(b_corner, t->b_offsets, b_held);
    }
#ifdef KEEP_LOADS_HERE
    if (GENERIC)
      KEEP_LOADS_HERE();
#endif
    a_corner += TILE_K * a_step;
    b_corner += TILE_K * b_step;
    next += TILE_K;

    UNROLL
    for (int k_step = 1; k_step < TILE_K; k_step++) {
      read_fragments(a_tiles + buffer * TILE_K * A_PITCH, b_tiles + buffer * TILE_K * B_PITCH,
                     k_step, &f[k_step % 2]);
      multiply_fragments(&f[(k_step - 1) % 2], sums);
    }

    if (BUFFERS == 1)
      BARRIER(CLK_LOCAL_MEM_FENCE);
    buffer ^= BUFFERS - 1;
    local number *a_tile = a_tiles + buffer * TILE_K * A_PITCH;
    local number *b_tile = b_tiles + buffer * TILE_K * B_PITCH;
    a_store_local(&t->a, a_conjugate, a_held, a_tile);
    b_store_local(&t->b, t->b.at.conjugate, b_held, b_tile);
    BARRIER(CLK_LOCAL_MEM_FENCE);
    read_fragments(a_tile, b_tile, 0, &f[0]);
    multiply_fragments(&f[1], sums);
  }
}

#if LONG_SUMS

INLINE void accumulate_all(const task *t, long begin, long end, local number *a_tiles,
                           local number *b_tiles, number sums[WORK_N][WORK_M]) {
  volatile number totals[WORK_N * WORK_M];
  clear_totals(totals);
  NO_UNROLL
  for (; begin < end; begin += BLOCK_K) {
    accumulate(t, begin, min(end, begin + BLOCK_K), a_tiles, b_tiles, sums);
    BARRIER(CLK_LOCAL_MEM_FENCE);
    carry_to_totals(totals, sums);
  }
  add_totals(totals, sums);
}

#else
#define accumulate_all accumulate
#endif

INLINE bool is_in_triangle(const task *t, int diagonal) {
  return (uint)(diagonal + (is_lower(&t->a) ? TILE_M : 0)) <= TILE_M;
}

// Fetches the tiles from step `first` of the square on a triangular A's diagonal.
INLINE void fetch_diagonal(const task *t, int first, number *a_held, number *b_held) {
  const int steps = min(TILE_K, t->rows - first);
  memory corner = dense_address(&t->a, t->row, t->row + first);
  UNROLL
  for (int index = 0; index < A_HELD; index++) {
    const tile_place at = a_element(index);
    const int diagonal = first + at.k_step - at.line;
    const bool inside = (at.line < t->rows) & (at.k_step < steps) & is_in_triangle(t, diagonal);
    const bool unit = t->a.at.unit_diagonal & (diagonal == 0);
    const long offset = (long)t->a_offsets[index / A_RUN] + index % A_RUN;
    a_held[index] = inside & unit ? ONE : ZERO;
    if (inside & !unit)
      a_held[index] = load(A_TYPE, corner + offset * size_of_type(A_TYPE));
  }
  b_fetch_short(&t->b, dense_address(&t->b, t->col, t->row + first), t->b_offsets, steps, b_held);
}

// Adds the products with the square on a triangular A's diagonal. Its zeros are skipped, not
// multiplied: an infinity in B must not reach rows that do not depend on it.
INLINE void accumulate_diagonal(const task *t, local number *a_tile, local number *b_tile,
                                number sums[WORK_N][WORK_M]) {
  number a_held[A_HELD], b_held[B_HELD];
  fetch_diagonal(t, 0, a_held, b_held);
  NO_UNROLL
  for (int first = 0; first < t->rows; first += TILE_K) {
    a_store_local(&t->a, t->a.at.conjugate, a_held, a_tile);
    b_store_local(&t->b, t->b.at.conjugate, b_held, b_tile);
    BARRIER(CLK_LOCAL_MEM_FENCE);
    if (first + TILE_K < t->rows)
      fetch_diagonal(t, first + TILE_K, a_held, b_held);
    UNROLL_BY_4
    for (int k_step = 0; k_step < TILE_K; k_step++) {
      fragments f;
      read_fragments(a_tile, b_tile, k_step, &f);
      UNROLL
      for (int i = 0; i < WORK_M; i++) {
        if (is_in_triangle(t, first + k_step - (first_row() + ROW_OF(i)))) {
          UNROLL
          for (int j = 0; j < WORK_N; j++)
            sums[j][i] = multiply_add(f.a[i], f.b[j], sums[j][i]);
        }
      }
    }
    BARRIER(CLK_LOCAL_MEM_FENCE);
  }
}

#include "portable/parts/tile_results.cl"

// K is cut into `splits` ranges of `split_k`; with more than one, C is a batch of partial sums.
// `band` is that of tile_position, or with C_TRIANGLE the height of find_folded_tile.
KERNEL gemm_tiled(long m, long n, long k, long split_k, uint splits, uint band, number alpha,
                  number beta, OPERAND(a), OPERAND(b), OPERAND(c),
                  const window patches EPILOGUE_PARAMETERS ITEMS_PARAMETER) {
  local number a_tiles[BUFFERS * TILE_K * A_PITCH] __attribute__((aligned(32)));
  local number b_tiles[BUFFERS * TILE_K * B_PITCH] __attribute__((aligned(32)));
  if (is_spare_group())
    return;

  const uint tiles_m = CEIL_DIV(m, TILE_M);
  const uint tiles_n = CEIL_DIV(n, TILE_N);
  const uint tiles = C_TRIANGLE ? band * CEIL_DIV(tiles_n, 2) : tiles_m * tiles_n;
  const uint result = group_index() / tiles;
  const uint batch = result / splits;
  const item own = ITEM_OF(batch);
  const matrix c = moved(open_matrix(c_data, C_TYPE, c_layout, result), own.c_offset);

  task t;
  const matrix a = moved(open_matrix(a_data, A_TYPE, a_layout, batch), own.a_offset);
  const matrix b = moved(open_matrix(b_data, B_TYPE, b_layout, batch), own.b_offset);
  t.a = a;
  t.b = b;
  t.patches = patches;
  uint2 tile;
  if (!C_TRIANGLE)
    tile = tile_position(group_index() % tiles, tiles_m, tiles_n, band);
  else if (!find_folded_tile(&c.at, m, tiles_n, band, group_index() % tiles, &tile))
    return;
  if (A_FORM == TRIANGULAR && is_lower(&t.a))
    tile.x = tiles_m - 1 - tile.x; // the longest rows start first
  t.row = (long)tile.x * TILE_M;
  t.col = (long)tile.y * TILE_N;
  t.rows = min(m - t.row, (long)TILE_M);
  t.cols = min(COLUMNS_OF(own, n) - t.col, (long)TILE_N);
  if (GROUPED && t.cols <= 0)
    return;
  a_find_offsets(&t.a, t.rows, t.a_offsets);
  b_find_offsets(&t.b, t.cols, t.b_offsets);

  number sums[WORK_N][WORK_M];
  UNROLL
  for (int j = 0; j < WORK_N; j++) {
    UNROLL
    for (int i = 0; i < WORK_M; i++)
      sums[j][i] = ZERO;
  }

  long begin = result % splits * split_k;
  long end = min(k, begin + split_k);
  if (A_FORM == TRIANGULAR) {
    accumulate_diagonal(&t, a_tiles, b_tiles, sums);
    BARRIER(CLK_GLOBAL_MEM_FENCE); // B may be C, if one tile has all its rows
    begin = is_lower(&t.a) ? 0 : t.row + t.rows;
    end = is_lower(&t.a) ? t.row : k;
  }
#if RANK_2K
  NO_UNROLL
  for (int pass = 0; pass < 2; pass++) {
    t.a = factor_for(pass, a, b);
    t.b = factor_for(pass, b, a);
    a_find_offsets(&t.a, t.rows, t.a_offsets);
    b_find_offsets(&t.b, t.cols, t.b_offsets);
    accumulate_all(&t, begin, end, a_tiles, b_tiles, sums);
    BARRIER(CLK_LOCAL_MEM_FENCE);
  }
#else
  if ((A_FORM != TRIANGULAR || begin < end) && !(LISTED && is_zero(own.alpha)))
    accumulate_all(&t, begin, end, a_tiles, b_tiles, sums);
#endif

  if (REGROUP)
    regroup(a_tiles, sums);
  const share s = share_of(&t, c);
  const epilogue e = open_item_epilogue(own, batch EPILOGUE_ARGUMENTS);
  apply_epilogue(&s, &e, sums);
  write_results(&s, sums);
}
