// GEMM on the tensor cores of NVIDIA's GPUs, from compute capability 8.0 on.
//
// A work-group owns a TILE_M x TILE_N tile of C, and each warp WARP_M x WARP_N of it. Tiles of A
// and B travel through a ring of STAGES in local memory, and each step's fragments are read from
// there a step early. B is the instruction's left operand, so that neighbouring sums share a
// column.
#define TILE_K (K_BYTES / INPUT_BYTES)

#include "common/word.cl"
#include "nvidia/parts/run_results.cl"
#include "nvidia/parts/tile_copy.cl"
#include "nvidia/ptx/mma.cl"

#if SPLITS_LAST_WAVE
#include "nvidia/parts/last_wave.cl"
#define LAST_WAVE_PARAMETERS const last_wave wave, memory scratch, global uint *counters,
#else
#define LAST_WAVE_PARAMETERS
#endif

// What a lane holds of one block of an operand, as it lies in memory.
#if !ON_FP64
typedef uint cell;
#elif INPUT == F32
typedef float cell;
#elif INPUT == F64
typedef double cell;
#elif INPUT == C32
typedef float2 cell;
#else
typedef double2 cell;
#endif

#define BLOCK_K (ON_FP64 ? 4 : 16 / INPUT_BYTES)
#define STEP_K (DEPTH * BLOCK_K)
#define STEPS (TILE_K / STEP_K)
#define WARPS_M (TILE_M / WARP_M)
#define A_BYTES (TILE_M * TILE_K * INPUT_BYTES)
#define STAGE_BYTES ((TILE_M + TILE_N) * TILE_K * INPUT_BYTES)
#define RING_BYTES (STAGES * STAGE_BYTES)
#define PATCHES_BYTES (GROUP_SIZE / WARP_SIZE * PATCH_BYTES)
#define A_TILES ((tile_form){TILE_M, A_ALONG_K, A_COPY_BYTES, A_FORM == MIRRORED, A_GATHERED})
#define B_TILES ((tile_form){TILE_N, B_ALONG_K, B_COPY_BYTES, false, B_GATHERED})

typedef struct {
  cell a[WARP_M / 8 * DEPTH], b[WARP_N / 8 * DEPTH]; // for each 8 lines, DEPTH blocks
} fragments;

// For each 16 columns, the sums in the order of parts/results.cl.
typedef partial plane[WARP_N / 16][WARP_M / 2];

INLINE bool is_read_by_blocks(tile_form form) {
  return !ON_FP64 && (form.along_k || INPUT_BYTES == 2);
}

// The order of the four blocks is the one in which the instruction wants its registers.
INLINE tile_place block_of(bool left, int block) {
  const tile_place place = {left ? block % 2 : block / 2, left ? block / 2 : block % 2};
  return place;
}

// Where this lane starts to read the fragments of a warp whose first line is `line`.
INLINE uint reading_offset(tile_form form, bool left, int line) {
  const int lane = lane_index();
  tile_place place = {line + lane / 4, lane % 4};
  if (is_read_by_blocks(form)) {
    const tile_place block = block_of(left, lane / 8);
    place.line = line + block.line * 8 + (form.along_k ? lane % 8 : 0);
    place.k_step = block.k_step * BLOCK_K + (form.along_k ? 0 : lane % 8);
  }
  return offset_in_tile(form, place);
}

INLINE void read_cells(tile_form form, bool left, int lines, const local uchar *pool, uint offset,
                       int k_step, cell *cells) {
  UNROLL
  for (int i = 0; i < lines / 8; i++) {
    if (!is_read_by_blocks(form)) {
      UNROLL
      for (int deep = 0; deep < DEPTH; deep++) {
        const tile_place place = {i * 8, k_step * STEP_K + deep * BLOCK_K};
        cells[i * DEPTH + deep] = *(const local cell *)pointer_further(form, pool, offset, place);
      }
    } else if (i % 2 == 0) {
      const tile_place place = {i * 8, k_step * STEP_K};
      const uint4 read =
          load_blocks(!form.along_k, address_of(pool) + offset_further(form, offset, place));
      const uint blocks[] = {read.x, read.y, read.z, read.w};
      UNROLL
      for (int block = 0; block < 4; block++)
        cells[(i + block_of(left, block).line) * DEPTH + block_of(left, block).k_step] =
            blocks[block];
    }
  }
}

INLINE void read_fragments(const local uchar *pool, uint2 offsets, int k_step, fragments *f) {
  read_cells(B_TILES, true, WARP_N, pool, offsets.y, k_step, f->b);
  read_cells(A_TILES, false, WARP_M, pool, offsets.x, k_step, f->a);
}

INLINE term term_of(cell value, bool is_imaginary) {
#if IS_COMPLEX
  return is_imaginary ? value.y : value.x;
#elif TF32
  return rounded_to_tf32(value);
#else
  return value;
#endif
}

// Back and forth, so that each instruction shares an operand with the one before it.
INLINE void add_products(const fragments *f, bool a_imaginary, bool b_imaginary, bool negated,
                         plane sums) {
  UNROLL
  for (int j = 0; j < WARP_N / 16; j++) {
    UNROLL
    for (int turn = 0; turn < WARP_M / 8; turn++) {
      const int i = j % 2 ? WARP_M / 8 - 1 - turn : turn;
      term left[2 * DEPTH], right[DEPTH];
      UNROLL
      for (int deep = 0; deep < DEPTH; deep++) {
        left[2 * deep] = term_of(f->b[2 * j * DEPTH + deep], b_imaginary);
        left[2 * deep + 1] = term_of(f->b[(2 * j + 1) * DEPTH + deep], b_imaginary);
        right[deep] = term_of(f->a[i * DEPTH + deep], a_imaginary);
        right[deep] = negated ? -right[deep] : right[deep];
      }
      mma(&sums[j][4 * i], left, right);
    }
  }
}

// Tells the side of a Hermitian A's diagonal that a lane's elements lie on.
typedef struct {
  int line; // of its first one, less its first step of K
  int side; // 1 if the lower triangle is stored, and -1 if the upper
} reflection;

// Conjugates those that are reflected, and makes the diagonal real. It works on the bits, since
// arithmetic in fp64 would hold up the products.
INLINE void reflect(fragments *f, reflection r, int first_step) {
#if HERMITIAN
  const int first = r.side * (r.line - first_step);
  UNROLL
  for (int i = 0; i < WARP_M / 8 * DEPTH; i++) {
    const int side = first + r.side * (i / DEPTH * 8 - i % DEPTH * BLOCK_K);
    const word flip = (word)(side & INT_MIN) << (8 * sizeof(word) - 32);
    f->a[i].y = AS_REAL(side == 0 ? 0 : AS_WORD(f->a[i].y) ^ flip);
  }
#endif
}

INLINE void multiply_fragments(const fragments *f, plane sums[PARTS]) {
  add_products(f, false, false, false, sums[0]);
  if (IS_COMPLEX) {
    add_products(f, true, false, A_CONJUGATE, sums[PARTS - 1]);
    add_products(f, true, true, A_CONJUGATE == B_CONJUGATE, sums[0]);
    add_products(f, false, true, B_CONJUGATE, sums[PARTS - 1]);
  }
}

typedef struct {
  source a, b;
  uint a_held[COPIES(TILE_M, A_COPY_BYTES)], b_held[COPIES(TILE_N, B_COPY_BYTES)];
} loader;

INLINE void start_tiles(loader *s, int share, int shares, bool ragged, int steps, local uchar *pool,
                        uint stage) {
  start_copies(A_TILES, &s->a, share, shares, ragged, steps, pool, stage, s->a_held);
  start_copies(B_TILES, &s->b, share, shares, ragged, steps, pool, stage + A_BYTES, s->b_held);
}

// Moves on by `steps`. Once no tile is left, the copies are switched off.
INLINE void finish_tiles(loader *s, long steps, int tiles_left, local uchar *pool, uint stage) {
  store_held(A_TILES, &s->a, pool, stage, s->a_held);
  store_held(B_TILES, &s->b, pool, stage + A_BYTES, s->b_held);
  commit_copies();
  advance(A_TILES, &s->a, steps);
  advance(B_TILES, &s->b, steps);
  if (tiles_left <= 0)
    s->a.lines = s->b.lines = 0;
}

// The loader stands at the last tile, which may be ragged, and goes first: so the loop has no
// guards on K. `whole_tiles` lie before it.
INLINE void accumulate(loader *s, int whole_tiles, int last_steps, uint2 offsets, reflection r,
                       local uchar *pool, plane sums[PARTS]) {
  start_tiles(s, 0, 1, true, last_steps, pool, 0);
  finish_tiles(s, -(long)whole_tiles * TILE_K, whole_tiles, pool, 0);
  NO_UNROLL
  for (int stage = 1; stage < STAGES - 1; stage++) {
    start_tiles(s, 0, 1, false, TILE_K, pool, stage * STAGE_BYTES);
    finish_tiles(s, TILE_K, whole_tiles - stage, pool, stage * STAGE_BYTES);
  }
  AWAIT_COPIES(STAGES - 2);
  BARRIER(CLK_LOCAL_MEM_FENCE);

  fragments f[2];
  read_fragments(pool, offsets, 0, &f[0]);
  int first_step = whole_tiles * TILE_K;
  uint reading = 0;
  uint writing = RING_BYTES - STAGE_BYTES;
  NO_UNROLL
  for (int tiles_left = whole_tiles; tiles_left >= 0; tiles_left--) {
    UNROLL
    for (int k_step = 0; k_step < STEPS - 1; k_step++) {
      read_fragments(pool, offsets + reading, k_step + 1, &f[(k_step + 1) % 2]);
      start_tiles(s, k_step, STEPS - 1, false, TILE_K, pool, writing);
      reflect(&f[k_step % 2], r, first_step + k_step * STEP_K);
      multiply_fragments(&f[k_step % 2], sums);
    }
    finish_tiles(s, TILE_K, tiles_left - (STAGES - 1), pool, writing);
    AWAIT_COPIES(STAGES - 2);
    BARRIER(CLK_LOCAL_MEM_FENCE);
    writing = reading;
    reading = reading == RING_BYTES - STAGE_BYTES ? 0 : reading + STAGE_BYTES;
    read_fragments(pool, offsets + reading, 0, &f[0]);
    reflect(&f[1], r, first_step + TILE_K - STEP_K);
    multiply_fragments(&f[1], sums);
    first_step = (whole_tiles - tiles_left) * TILE_K;
  }
  BARRIER(CLK_LOCAL_MEM_FENCE);
}

INLINE number sum_at(plane sums[PARTS], int j, int i) {
  return make_number(sums[0][j][i], sums[PARTS - 1][j][i]);
}

// One copy of the code that writes serves every patch, since it is long.
INLINE void write_patches(const output *o, long row, long col, local number *patch,
                          plane sums[PARTS]) {
  const int patches_m = WARP_M / PATCH_ROWS;
  const int patches = patches_m * WARP_N / PATCH_COLS;
  NO_UNROLL
  for (int current = 0; current < patches; current++) {
    UNROLL
    for (int p = 0; p < patches; p++) {
      if (!is_turn_of(p, current))
        continue;
      UNROLL
      for (int i = 0; i < 16; i++)
        put_sum(patch, i, sum_at(sums, p / patches_m, p % patches_m * 16 + i));
    }
    write_patch(o, patch, row + current % patches_m * PATCH_ROWS,
                col + current / patches_m * PATCH_COLS);
  }
}

INLINE bool suits_runs(const output *o, long row, long col) {
  return row + WARP_M <= o->m && (!C_TRIANGLE || is_plain_block(&o->c, row, col, WARP_M, WARP_N));
}

// With ONLY_RUNS the host has seen that runs suit all of C. Patches take a quarter of the time to
// compile.
INLINE void write_results(const output *o, long row, long col, local number *patch,
                          plane sums[PARTS]) {
#if C_RUN > 1
  if (ONLY_RUNS || suits_runs(o, row, col)) {
    UNROLL
    for (int j = 0; j < WARP_N / PATCH_COLS; j++) {
      number values[WARP_M / 2];
      UNROLL
      for (int i = 0; i < WARP_M / 2; i++)
        values[i] =
            scaled_sum(&o->epilogue, sum_at(sums, j, i),
                       place_of(o, row + row_of_sum(i), col + j * PATCH_COLS + col_of_sum(i)));
      write_runs(o, row, col + j * PATCH_COLS, values);
    }
    return;
  }
#endif
  if (!ONLY_RUNS)
    write_patches(o, row, col, patch, sums);
}

// With C_TRIANGLE, the job's `band` is the height of find_folded_tile.
KERNEL gemm_mma(LAST_WAVE_PARAMETERS JOB_PARAMETERS ITEMS_PARAMETER) {
  local uchar pool[RING_BYTES > PATCHES_BYTES ? RING_BYTES : PATCHES_BYTES]
      __attribute__((aligned(128)));
#if SPLITS_LAST_WAVE
  const uint2 task = task_in(&wave, group_index());
#else
  const uint2 task = (uint2)(group_index(), 0);
#endif
  const uint tiles =
      C_TRIANGLE ? work.band * CEIL_DIV(work.tiles_n, 2) : work.tiles_m * work.tiles_n;
  const uint result = task.x / tiles;
  const uint batch = result / work.splits;
  const item own = ITEM_OF(batch);
#if C_TRIANGLE
  uint2 tile;
  const layout triangle = c_layout;
  if (!find_folded_tile(&triangle, work.m, work.tiles_n, work.band, task.x % tiles, &tile))
    return;
  const long2 corner = (long2)((long)tile.x * TILE_M, (long)tile.y * TILE_N);
#else
  const long2 corner = tile_corner(&work, task.x % tiles);
#endif
  output o = OUTPUT_OF(result, corner.x);
  o.c = moved(o.c, own.c_offset);
  o.n = COLUMNS_OF(own, o.n);
  o.epilogue = open_item_epilogue(own, result EPILOGUE_ARGUMENTS);
  if (GROUPED && corner.y >= o.n)
    return;
#if SPLITS_LAST_WAVE
  if (task.x >= wave.whole_tiles) {
    o.begin = task.y * wave.piece_k;
    o.end = min(o.end, o.begin + wave.piece_k);
  }
#endif

  const matrix a = moved(open_matrix(a_data, INPUT, a_layout, batch), own.a_offset);
  const matrix b = moved(open_matrix(b_data, INPUT, b_layout, batch), own.b_offset);
  const int whole_tiles = (o.end - o.begin - 1) / TILE_K;
  const long last = o.begin + (long)whole_tiles * TILE_K;

  const int warp = thread_index() / WARP_SIZE;
  const int warp_row = warp % WARPS_M * WARP_M;
  const int warp_col = warp / WARPS_M * WARP_N;
  const uint2 offsets = (uint2)(reading_offset(A_TILES, false, warp_row),
                                A_BYTES + reading_offset(B_TILES, true, warp_col));
  prefetch_block(&o, corner.x, corner.y, TILE_M, TILE_N, thread_index(), GROUP_SIZE);
  plane sums[PARTS] = {{{0}}};
  const reflection r = {corner.x + warp_row + lane_index() / 4 - (o.begin + lane_index() % 4),
                        is_lower(&a) ? 1 : -1};
  const int passes = LISTED && is_zero(own.alpha) ? 0 : RANK_2K ? 2 : 1;
  NO_UNROLL
  for (int pass = 0; pass < passes; pass++) {
    const matrix left = factor_for(RANK_2K && pass, a, b),
                 right = factor_for(RANK_2K && pass, b, a);
    loader s;
    s.a = open_source(A_TILES, &left, corner.x, work.m, last, WINDOW);
    s.b = open_source(B_TILES, &right, corner.y, o.n, last, WINDOW);
    accumulate(&s, whole_tiles, o.end - last, offsets, r, pool, sums);
  }
#if SPLITS_LAST_WAVE
  if (task.x >= wave.whole_tiles &&
      !join_pieces(&wave, scratch, counters, task, PARTS * WARP_N / 16 * WARP_M / 2, &sums[0][0][0],
                   (local uint *)pool))
    return;
#endif
  write_results(&o, corner.x + warp_row, corner.y + warp_col,
                (local number *)(pool + warp * PATCH_BYTES), sums);
}
