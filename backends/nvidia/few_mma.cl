// Weights times a few columns, on NVIDIA's tensor cores. The weights lie along K, and are read
// once.
//
// Their bytes travel as they are through a ring of STAGES in local memory, beside the columns'. A
// warp takes WARP_M rows and WARP_K steps of a stage. The instructions multiply the bare codes,
// which every type holds exactly, and the scales are applied to their sums in fp32.
//
// INPUT is F16 or BF16 if the columns are, and it holds the weights. A few columns of floats become
// three lines of BF16 each, on their way to local memory. Otherwise INPUT is tf32, in which a float
// is the sum of two parts.
#define STAGES_ROWS
#define DEPTH 2

#include "common/few.cl"
#include "nvidia/ptx/async_copy.cl"
#include "nvidia/ptx/mma.cl"

#define TILE_M (WARPS_M * WARP_M)
#define TILE_K (WARPS_K * WARP_K)
#define BLOCKS_M (WARP_M / 16)
#define PLANES (B_TYPE == F32 && INPUT == BF16 ? 3 : 1)
#define LINES (PLANES * COLUMNS)
#define BLOCKS_N CEIL_DIV(LINES, 8)
#define BYTES_OF(steps) ((steps) / BLOCK_LENGTH * BLOCK_BYTES)
#define B_SIZE (B_TYPE == F32 && PLANES == 1 ? 4 : 2)

// A SKEWED row starts within a chunk of 16 bytes, and keeps that place in local memory. The pitches
// send the rows that a warp reads to different banks.
#define A_CHUNKS CEIL_DIV(BYTES_OF(TILE_K) + 15 * SKEWED, 16)
#define A_PITCH (BLOCK_BYTES == 64 ? 16 * A_CHUNKS + 32 : 16 * (A_CHUNKS | 1))
#define B_CHUNKS (TILE_K * B_SIZE / 16)
#define B_PITCH ((TILE_K + 16) * B_SIZE)
#define STAGE_BYTES (TILE_M * A_PITCH + (LINES < 8 ? LINES : 8 * BLOCKS_N) * B_PITCH)
#define SUMS_PITCH (TILE_M + 4)

#include "nvidia/parts/few_fragments.cl"
#include "nvidia/parts/few_planes.cl"

INLINE int skew_of(memory start) {
  return SKEWED ? (size_t)start % 16 : 0;
}

// Copies a stretch of each of some lines, of which `left` bytes exist. The rest become zeros, which
// every format decodes to zero. A core's work-groups share the columns in L1.
INLINE void start_lines(const few_task *t, bool is_a, ulong done, int left, bool is_whole,
                        local_address to) {
  const int lines = is_a ? TILE_M : PLANES == 1 ? COLUMNS : 0, chunks = is_a ? A_CHUNKS : B_CHUNKS;
  UNROLL
  for (int turn = 0; turn < CEIL_DIV(lines * chunks, GROUP_SIZE); turn++) {
    const uint index = thread_index() + turn * GROUP_SIZE;
    const int line = index / chunks, byte = index % chunks * 16;
    memory start = (is_a ? start_of_row(t, line) : start_of_column(t, line)) + done;
    const int skew = is_a ? skew_of(start) : 0;
    const bool wanted = line < (is_a ? TILE_M : t->cols);
    const local_address place = to + line * (is_a ? A_PITCH : B_PITCH) + byte;
    if (is_whole && !is_a)
      copy_through_l1(wanted, place, start + byte);
    else if (is_whole)
      copy_async(wanted, 16, place, start + (byte - skew));
    else
      copy_async_padded(wanted, 16, place, start + (byte - skew), clamp(left + skew - byte, 0, 16));
  }
}

INLINE void start_stage(const few_task *t, uint k, uint k_step, local_address to) {
  if (k_step < t->end) {
    const int steps = min(k - k_step, 2U * TILE_K);
    const int left = IS_QUANTISED(A_TYPE) ? BYTES_OF(steps) : steps * size_of_type(A_TYPE);
    const ulong done = (ulong)(k_step / BLOCK_LENGTH) * BLOCK_BYTES;
    if (left >= 16 * A_CHUNKS) {
      start_lines(t, true, done, 0, true, to);
      start_lines(t, false, (ulong)k_step * B_SIZE, 0, true, to + TILE_M * A_PITCH);
    } else {
      start_lines(t, true, done, left, false, to);
      start_lines(t, false, (ulong)k_step * B_SIZE, steps * B_SIZE, false, to + TILE_M * A_PITCH);
    }
  }
  commit_copies();
}

INLINE int first_row_of_lane(void) {
  return thread_index() / WARP_SIZE % WARPS_M * WARP_M + lane_index() / 4;
}

INLINE int first_step_of_warp(void) {
  return thread_index() / WARP_SIZE / WARPS_M * WARP_K;
}

INLINE void multiply_stage(const few_task *t, uint k_step, const local uchar *stage,
                           warp_sums sums) {
  stored_row rows[2 * BLOCKS_M];
  UNROLL
  for (int i = 0; i < 2 * BLOCKS_M; i++) {
    const int row = first_row_of_lane() + 8 * i;
    rows[i] = in_local(stage + row * A_PITCH + skew_of(start_of_row(t, row) + BYTES_OF(k_step)) +
                       BYTES_OF(first_step_of_warp()));
  }
  const local uchar *column = stage + TILE_M * A_PITCH +
                              min(lane_index() / 4, LINES - 1) * B_PITCH +
                              (first_step_of_warp() + lane_index() % 4 * 4) * B_SIZE;
  UNROLL
  for (int pair = 0; pair < WARP_K / 32; pair += PAIRS_AT_ONCE)
    multiply_pairs(rows, column, pair, sums);
}

// Parts and codes make NaN of an infinity, and may overflow where weights would not. So a sum that
// is not finite is taken again.
INLINE void write_results(const few_task *t, warp_sums sums, local float *room) {
  local float *own =
      room + (first_step_of_warp() / WARP_K * 8 * BLOCKS_N + lane_index() % 4 * 2) * SUMS_PITCH +
      first_row_of_lane();
  UNROLL
  for (int s = 0; s < BLOCKS_M * BLOCKS_N * 4; s++) {
    const int i = s / (4 * BLOCKS_N), j = s / 4 % BLOCKS_N;
    own[(8 * j + s % 2) * SUMS_PITCH + 16 * i + s / 2 % 2 * 8] = sums[i][j][s % 4];
  }
  BARRIER(CLK_LOCAL_MEM_FENCE);
  NO_UNROLL
  for (uint index = thread_index(); index < t->cols * TILE_M; index += GROUP_SIZE) {
    const int i = index % TILE_M, j = index / TILE_M;
    if (i >= t->rows)
      continue;
    float sum = 0;
    UNROLL
    for (int part = WARPS_K * PLANES - 1; part >= 0; part--)
      sum += room[(part % WARPS_K * 8 * BLOCKS_N + j * PLANES + part / WARPS_K) * SUMS_PITCH + i];
    if (!isfinite(sum))
      sum = plain_sum(&t->a, &t->b, t->row + i, t->col + j, t->begin, t->end);
    finish_dense_element(&t->epilogue, &t->c, t->row + i, t->col + j, sum);
  }
}

KERNEL few_mma(FEW_PARAMETERS) {
  local uchar pool[MAX(STAGES * STAGE_BYTES, WARPS_K * 8 * BLOCKS_N * SUMS_PITCH * 4)]
      __attribute__((aligned(128)));
  const few_task t = open_few_task(group_index(), FEW_ARGUMENTS);
  if (GROUPED && t.cols <= 0)
    return;
  warp_sums sums = {{{0}}};
  // The first turns only fill the ring.
  uint reading = STAGE_BYTES, writing = 0;
  NO_UNROLL
  for (uint next = t.begin; next < t.end + (STAGES - 1) * TILE_K; next += TILE_K) {
    AWAIT_COPIES(STAGES - 2);
    BARRIER(CLK_LOCAL_MEM_FENCE);
    start_stage(&t, g.k, next, address_of(pool) + writing);
    const float_runs floats = load_floats(&t, next);
    if (next >= t.begin + (STAGES - 1) * TILE_K)
      multiply_stage(&t, next - (STAGES - 1) * TILE_K, pool + reading, sums);
    store_planes(&floats, pool + writing + TILE_M * A_PITCH);
    writing = reading;
    reading = reading == (STAGES - 1) * STAGE_BYTES ? 0 : reading + STAGE_BYTES;
  }
  BARRIER(CLK_LOCAL_MEM_FENCE);
  write_results(&t, sums, (local float *)pool);
}
