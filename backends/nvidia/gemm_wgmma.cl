// GEMM on the tensor cores of NVIDIA's Hopper GPUs.
//
// Work-groups persist, and take TILE_M x TILE_N tiles of C in turn. In each, one thread, the
// producer, has TMA fill a ring of STAGES in local memory, and a warpgroup for every 64 columns
// consumes them.
//
// With A_BY_THREADS or B_BY_THREADS, the producer's whole warpgroup copies that operand instead,
// or gathers it from an image.
//
// With three PLANES, each operand is three BF16 matrices whose sum is exactly the true one.
//
// With B_IN_PLANES, B alone has three, `plane_gap` lines apart. A tile takes a pass over K for
// each, from the smallest on.
#define TILE_K (128 / INPUT_BYTES)

#include "matrix_units/parts/planes.cl"
#include "nvidia/parts/box_copy.cl"
#include "nvidia/parts/box_results.cl"

#define PASSES (B_IN_PLANES ? 3 : 1)
#define BOX_LINES 64
#define BOX_BYTES (BOX_LINES * BOX_ROW_BYTES)
#define A_BYTES (TILE_M * BOX_ROW_BYTES)
#define STAGE_BYTES ((TILE_M + TILE_N) * BOX_ROW_BYTES)
#define BY_THREADS (A_BY_THREADS || B_BY_THREADS)
#define TMA_BYTES ((A_BY_THREADS ? 0 : A_BYTES) + (B_BY_THREADS ? 0 : STAGE_BYTES - A_BYTES))
#define CONSUMER_WARPS (TILE_N / PATCH_COLS)
#define WARP_BYTES (C_BOXES * C_BOX_BYTES)

// The ring, then each consumer warp's boxes of C, then the mbarriers.
#define BOXES_START (STAGES * STAGE_BYTES)
#define MBARRIERS_START (BOXES_START + CONSUMER_WARPS * WARP_BYTES)
#define POOL_BYTES (MBARRIERS_START + 2 * STAGES * 8)

enum { A_MAP = 0, B_MAP = TENSOR_MAP_BYTES, C_MAP = 2 * TENSOR_MAP_BYTES };

// A position in the ring. Each stage has two mbarriers: one tells that it is full, the other that
// every consumer has done with it.
typedef struct {
  local_address pool;
  uint stage, lap;
} ring;

INLINE local_address stage_start(ring r) {
  return r.pool + r.stage * STAGE_BYTES;
}

INLINE local_address full_mbarrier(ring r) {
  return r.pool + MBARRIERS_START + r.stage * 8;
}

INLINE local_address free_mbarrier(ring r) {
  return full_mbarrier(r) + STAGES * 8;
}

// Returns the position, and moves it on.
INLINE ring take_stage(ring *r) {
  const ring taken = *r;
  if (++r->stage == STAGES) {
    r->stage = 0;
    r->lap ^= 1;
  }
  return taken;
}

INLINE ring take_free_stage(ring *r) {
  await_phase(free_mbarrier(*r), r->lap ^ 1);
  return take_stage(r);
}

INLINE ring take_full_stage(ring *r) {
  await_phase(full_mbarrier(*r), r->lap);
  if (BY_THREADS)
    publish_local_writes();
  return take_stage(r);
}

INLINE void free_stage(ring r) {
  if (lane_index() == 0)
    arrive(free_mbarrier(r));
}

// ---- The order of tiles ----

typedef struct {
  long row, col;
  uint result;
} task;

// The tiles that meet C's triangle are counted by columns, so that none is handed out in vain.
INLINE bool find_in_triangle(const job *work, const layout *c, uint tile, task *t) {
  for (t->col = 0; t->col < work->n; t->col += TILE_N) {
    const long first = max(0L, t->col - c->last_diagonal) / TILE_M;
    const long end = CEIL_DIV(min(work->m, t->col + TILE_N - c->first_diagonal), TILE_M);
    t->row = (first + tile) * TILE_M;
    if (first + tile < end)
      return true;
    tile -= max(0L, end - first);
  }
  return false;
}

// Whether there is a task of this index.
INLINE bool find_task(const job *work, const layout *c, uint index, task *t) {
  if (C_TRIANGLE) {
    t->result = index % work->results;
    return find_in_triangle(work, c, index / work->results, t);
  }
  const uint tiles = work->tiles_m * work->tiles_n;
  const long2 corner = tile_corner(work, index % tiles);
  t->row = corner.x;
  t->col = corner.y;
  t->result = index / tiles;
  return t->result < work->results;
}

// ---- The producer ----

// `corner` is the tile's first line, its first step and its matrix.
INLINE void load_tile(ring r, int offset, memory map, bool along_k, int lines, int3 corner) {
  UNROLL
  for (int line = 0; line < lines; line += BOX_LINES) {
    const int3 box = corner + (int3)(line, 0, 0);
    load_box(stage_start(r) + offset + line * BOX_ROW_BYTES, map, along_k ? box.yxz : box,
             full_mbarrier(r));
  }
}

INLINE bool is_producer(void) {
  return thread_index() == CONSUMER_WARPS * WARP_SIZE;
}

INLINE void produce(ring *r, memory maps, const job *work, const task *t, const output *o,
                    const matrix *a, const matrix *b, window image) {
#if GATHERED
  pixel pixels[GATHERED_ROWS];
  find_pixels(&image, A_GATHERED ? a : b, A_GATHERED ? t->row : t->col,
              A_GATHERED ? work->m : work->n, pixels);
#endif
  const int first_plane = t->result / work->splits * PLANES;
  const int a_matrix = work->a_matrices > PLANES ? first_plane : 0;
  const int b_matrix = work->b_matrices > PLANES ? first_plane : 0;
  NO_UNROLL
  for (int k_step = o->begin; k_step < (int)o->end; k_step += TILE_K) {
    NO_UNROLL
    for (int plane = 0; plane < PLANES; plane++) {
      const ring stage = take_free_stage(r);
      const int3 a_corner = (int3)(t->row, k_step, a_matrix + plane);
      const int3 b_corner = (int3)(t->col, k_step, b_matrix + plane);
      if (is_producer()) {
        arrive_expecting(full_mbarrier(stage), TMA_BYTES);
        if (!A_BY_THREADS)
          load_tile(stage, 0, maps + A_MAP, A_ALONG_K, TILE_M, a_corner);
        if (!B_BY_THREADS)
          load_tile(stage, A_BYTES, maps + B_MAP, B_ALONG_K, TILE_N, b_corner);
      }
#if GATHERED
      gather_tile(stage_start(stage) + (A_GATHERED ? 0 : A_BYTES), &image,
                  (A_GATHERED ? a : b)->origin, pixels, k_step);
#else
      if (A_BY_THREADS)
        copy_tile(stage_start(stage), a, A_ALONG_K, TILE_M, a_corner.xy, (int2)(work->m, work->k));
      if (B_BY_THREADS)
        copy_tile(stage_start(stage) + A_BYTES, b, B_ALONG_K, TILE_N, b_corner.xy,
                  (int2)(work->n, work->k));
#endif
      if (BY_THREADS)
        arrive_after_copies(full_mbarrier(stage));
    }
  }
}

// ---- The consumers ----

// Starts the products of one stage's A with another's B.
INLINE void multiply_stages(ring a, ring b, int warpgroup, bool adding, partial sums[THREAD_SUMS]) {
  const ulong left = operand_at(stage_start(b) + A_BYTES + warpgroup * BOX_BYTES);
  const ulong right = operand_at(stage_start(a));
  UNROLL
  for (int k_step = 0; k_step < 4; k_step++) {
    // In units of 16 bytes: a step is 32 bytes of each row, or else 16 rows.
    wgmma(sums, left + k_step * (B_ALONG_K ? 2 : 128), right + k_step * (A_ALONG_K ? 2 : 128),
          adding || k_step > 0);
  }
}

#if INPUT == E4M3 || INPUT == E5M2

// The units keep about 14 bits of these sums, so each tile's total is added outside them.
INLINE void consume(ring *r, int tiles, int warpgroup, partial sums[THREAD_SUMS]) {
  partial total[THREAD_SUMS] = {0};
  NO_UNROLL
  for (int tile = 0; tile < tiles; tile++) {
    const ring current = take_full_stage(r);
    begin_products();
    multiply_stages(current, current, warpgroup, false, total);
    commit_products();
    await_products(total);
    free_stage(current);
    UNROLL
    for (int i = 0; i < THREAD_SUMS; i++)
      sums[i] += total[i];
  }
}

#elif PLANES == 1

INLINE void consume(ring *r, int tiles, int warpgroup, partial sums[THREAD_SUMS]) {
  ring previous = *r;
  NO_UNROLL
  for (int tile = 0; tile < tiles; tile++) {
    const ring current = take_full_stage(r);
    begin_products();
    multiply_stages(current, current, warpgroup, true, sums);
    commit_products();
    await_all_but_last_products();
    if (tile > 0)
      free_stage(previous);
    previous = current;
  }
  await_products(sums);
  free_stage(previous);
}

#else

// Six of the nine products of planes reach fp32's precision. The tensor cores truncate their sums,
// so the small products go first, and each tile's total is added outside them.
INLINE void consume(ring *r, int tiles, int warpgroup, partial sums[THREAD_SUMS]) {
  partial total[THREAD_SUMS] = {0};
  NO_UNROLL
  for (int tile = 0; tile < tiles; tile++) {
    const ring high = take_full_stage(r);
    const ring middle = take_full_stage(r);
    const ring low = take_full_stage(r);
    begin_products();
    multiply_stages(low, high, warpgroup, false, total);
    multiply_stages(high, low, warpgroup, true, total);
    multiply_stages(middle, middle, warpgroup, true, total);
    multiply_stages(middle, high, warpgroup, true, total);
    multiply_stages(high, middle, warpgroup, true, total);
    multiply_stages(high, high, warpgroup, true, total);
    commit_products();
    await_products(total);
    free_stage(high);
    free_stage(middle);
    free_stage(low);
    UNROLL
    for (int i = 0; i < THREAD_SUMS; i++)
      sums[i] += total[i];
  }
}

#endif

// One copy of the code that writes serves every patch, since it is long.
INLINE void write_patches(const output *o, long row, long col, const partial sums[THREAD_SUMS],
                          local number *patch) {
  if (lane_index() == 0)
    AWAIT_STORES(0);
  warp_barrier();
  NO_UNROLL
  for (int current = 0; current < TILE_M / PATCH_ROWS; current++) {
    UNROLL
    for (int p = 0; p < TILE_M / PATCH_ROWS; p++) {
      if (!is_turn_of(p, current))
        continue;
      UNROLL
      for (int i = 0; i < 16; i++)
        put_sum(patch, i, sums[p * 16 + i]);
    }
    write_patch(o, patch, row + current * PATCH_ROWS, col);
  }
}

INLINE void compute_tile(ring *r, memory maps, bool c_in_boxes, const task *t, const output *o,
                         int warp, local uchar *boxes) {
  const long col = t->col + warp * PATCH_COLS;
  const int tiles = CEIL_DIV((uint)(o->end - o->begin), TILE_K);
  partial sums[THREAD_SUMS] = {0};
  prefetch_block(o, t->row, col, TILE_M, PATCH_COLS, lane_index(), WARP_SIZE);
  const early_bias bias = load_early_bias(o, t->row);
#if B_IN_PLANES
  NO_UNROLL
  for (int pass = 0; pass < PASSES; pass++) {
    UNROLL
    for (int i = 0; i < THREAD_SUMS; i++)
      sums[i] *= 1 / PLANE_STEP(INPUT);
    consume(r, tiles, warp / 4, sums);
  }
#else
  consume(r, tiles, warp / 4, sums);
#endif
  if (col >= o->n)
    return;
  if (c_in_boxes && suits_boxes(o, t->row, col, sums))
    write_boxes(o, &bias, maps + C_MAP, t->row, col, t->result, sums, boxes);
  else
    write_patches(o, t->row, col, sums, (local number *)boxes);
}

// ---- Setting up ----

// `operand` is lines x depth.
INLINE tensor tensor_of(matrix operand, bool along_depth, long lines, long depth, uint matrices,
                        uint box_rows) {
  const layout at = operand.at;
  const int size = size_of_type(operand.type);
  const tensor described = {operand.origin,
                            along_depth ? depth : lines,
                            along_depth ? lines : depth,
                            matrices,
                            (along_depth ? at.row_stride : at.col_stride) * size,
                            at.batch_stride * size,
                            box_rows};
  return described;
}

// A buffer's address is known only on the device, so each work-group makes its own tensor maps.
INLINE void make_maps(const job *work, matrix a, matrix b, matrix c, bool c_in_boxes, long b_lines,
                      int warp, memory maps, local uchar *boxes) {
  if (warp < 2 && warp + 1 != GATHERED) {
    const tensor input =
        warp == 0 ? tensor_of(a, A_ALONG_K, work->m, work->k, work->a_matrices, BOX_LINES)
                  : tensor_of(b, B_ALONG_K, b_lines, work->k, work->b_matrices, BOX_LINES);
    make_tensor_map(maps + warp * B_MAP, (local uint *)boxes, &input, INPUT_BYTES, TF32);
  } else if (warp == 2 && c_in_boxes) {
    const tensor results = tensor_of(c, false, work->m, work->n, work->results, PATCH_COLS);
    make_tensor_map(maps + C_MAP, (local uint *)boxes, &results, C_BYTES, false);
  }
}

INLINE void make_mbarriers(ring r) {
  for (r.stage = 0; r.stage < STAGES; r.stage++) {
    mbarrier_init(full_mbarrier(r), BY_THREADS ? 1 + COPYING_THREADS : 1);
    mbarrier_init(free_mbarrier(r), CONSUMER_WARPS);
  }
  publish_local_writes();
}

// With SHIFT_REGISTERS the producer has a whole warpgroup, whose registers go to the consumers.
// `c_in_boxes` tells that C is aligned for TMA.
KERNEL gemm_wgmma(memory scratch, long maps_offset, uint groups, uint c_in_boxes, uint plane_gap,
                  JOB_PARAMETERS) {
  local uchar pool[POOL_BYTES] __attribute__((aligned(1024)));
  PTX(DIRECTIVE ".minnctapersm %0" ::"n"(RESIDENTS));
  END_UNTIL_RETARGETED();

  const int warp = warp_index();
  memory maps = scratch + maps_offset + group_index() * 3 * TENSOR_MAP_BYTES;
  local uchar *boxes = pool + BOXES_START + warp * WARP_BYTES;
  ring r = {address_of(pool), 0, 0};
  make_maps(&work, open_matrix(a_data, INPUT, a_layout, 0), open_matrix(b_data, INPUT, b_layout, 0),
            OPEN_C(0), c_in_boxes, work.n + (PASSES - 1) * plane_gap, warp, maps, boxes);
  if (is_producer())
    make_mbarriers(r);
  BARRIER(CLK_LOCAL_MEM_FENCE);

  task t;
  if (warp >= CONSUMER_WARPS) {
    if (SHIFT_REGISTERS)
      LOWER_REGISTERS(GATHERED ? 72 : 40);
    if (!BY_THREADS && !is_producer())
      return;
    for (uint i = group_index(); find_task(&work, &c_layout, i, &t); i += groups) {
      const output o = OUTPUT_OF(t.result, t.row);
      const matrix a = open_matrix(a_data, INPUT, a_layout, t.result / work.splits);
      const matrix b = open_matrix(b_data, INPUT, b_layout, t.result / work.splits);
      t.col += (PASSES - 1) * plane_gap;
      NO_UNROLL
      for (int pass = 0; pass < PASSES; pass++, t.col -= plane_gap)
        produce(&r, maps, &work, &t, &o, &a, &b, WINDOW);
    }
    if (BY_THREADS) {
      commit_copies();
      AWAIT_COPIES(0);
    }
  } else {
    if (SHIFT_REGISTERS)
      RAISE_REGISTERS(GATHERED ? 216 : 232);
    for (uint i = group_index(); find_task(&work, &c_layout, i, &t); i += groups) {
      const output o = OUTPUT_OF(t.result, t.row);
      compute_tile(&r, maps, c_in_boxes, &t, &o, warp, boxes);
    }
    if (lane_index() == 0)
      AWAIT_STORES(0);
  }
}
