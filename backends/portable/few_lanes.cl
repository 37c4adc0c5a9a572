// Weights times a few columns, for GPUs. The weights lie along K, and are read once.
//
// A team of `lanes` threads walks along ROWS rows, a slice for each thread, and decodes them in
// registers. Each thread has a sum for every row and column, and the team adds those up at the end.
#include "common/few.cl"

#define SUMS (ROWS * COLUMNS)
#define SUMS_AT_ONCE MIN(SUMS, 16)
#define PITCH (GROUP_SIZE + 1)
#define MOST_TEAMS CEIL_DIV(GROUP_SIZE, 8)

typedef struct {
  memory rows[ROWS], columns[COLUMNS];
  float sums[SUMS]; // by columns
} thread_work;

// With one or two columns it takes fewer steps to scale a run's sum than its weights.
#define SCALES_SUMS (HAS_BLOCKS(A_TYPE) && COLUMNS <= 2)

INLINE weights run_to_multiply(const slice *s, int side) {
#if SCALES_SUMS
  return unscaled(s->runs[side]);
#else
  return run_of(s, side);
#endif
}

INLINE float plus_run(float sum, const slice *s, int side, const each_weight *run,
                      const each_weight *x) {
  float own = SCALES_SUMS ? run->each[0] * x->each[0] : run->each[0] * x->each[0] + sum;
  float steps = x->each[0];
  UNROLL
  for (int e = 1; e < RUN_WEIGHTS; e++) {
    own += run->each[e] * x->each[e];
    steps += x->each[e];
  }
#if SCALES_SUMS
  own = own * scale_of_run(s, side) + (HAS_OFFSETS ? steps * offset_of_run(s, side) + sum : sum);
#endif
  return own;
}

INLINE void add_slice(thread_work *w, uint index) {
  slice slices[ROWS];
  UNROLL
  for (int i = 0; i < ROWS; i++)
    slices[i] = fetch_slice(in_global(w->rows[i]), index);
  UNROLL
  for (int side = 0; side < 2; side++) {
    const ulong start = (ulong)start_of_slice(index) * size_of_type(B_TYPE);
    each_weight runs[ROWS];
    UNROLL
    for (int i = 0; i < ROWS; i++)
      runs[i].whole = run_to_multiply(&slices[i], side);
    UNROLL
    for (int j = 0; j < COLUMNS; j++) {
      const each_weight x = {load_weights(
          B_TYPE, B_RUN, w->columns[j] + start + side * RUN_GAP * size_of_type(B_TYPE))};
      UNROLL
      for (int i = 0; i < ROWS; i++)
        w->sums[j * ROWS + i] = plus_run(w->sums[j * ROWS + i], &slices[i], side, &runs[i], &x);
    }
  }
}

// Leaves each team's sums in `totals`, side by side.
INLINE void add_up_teams(const thread_work *w, uint lanes, local float *shares,
                         local float *totals) {
  const uint teams = GROUP_SIZE / lanes;
  UNROLL
  for (int first = 0; first < SUMS; first += SUMS_AT_ONCE) {
    UNROLL
    for (int s = 0; s < SUMS_AT_ONCE; s++)
      shares[s * PITCH + thread_index()] = w->sums[first + s];
    BARRIER(CLK_LOCAL_MEM_FENCE);
    NO_UNROLL
    for (uint own = thread_index(); own < teams * SUMS_AT_ONCE; own += GROUP_SIZE) {
      const local float *from = shares + own % SUMS_AT_ONCE * PITCH + own / SUMS_AT_ONCE * lanes;
      float total = 0;
      UNROLL_BY_4
      for (uint lane = 0; lane < lanes; lane++)
        total += from[lane];
      totals[own / SUMS_AT_ONCE * SUMS + first + own % SUMS_AT_ONCE] = total;
    }
    BARRIER(CLK_LOCAL_MEM_FENCE);
  }
}

KERNEL few_lanes(FEW_PARAMETERS) {
  local float shares[SUMS_AT_ONCE * PITCH], totals[MOST_TEAMS * SUMS];
  if (is_spare_group())
    return;
  const few_task t = open_few_task(group_index(), FEW_ARGUMENTS);
  if (GROUPED && t.cols <= 0)
    return;
  thread_work w;
  UNROLL
  for (int i = 0; i < ROWS; i++)
    w.rows[i] = start_of_row(&t, thread_index() / g.lanes * ROWS + i);
  UNROLL
  for (int j = 0; j < COLUMNS; j++)
    w.columns[j] = start_of_column(&t, j);
  UNROLL
  for (int s = 0; s < SUMS; s++)
    w.sums[s] = 0;

  const uint whole_end = t.end & -32;
  NO_UNROLL
  for (uint index = t.begin / (2 * RUN_WEIGHTS) + (thread_index() & (g.lanes - 1));
       index < whole_end / (2 * RUN_WEIGHTS); index += g.lanes)
    add_slice(&w, index);
  add_up_teams(&w, g.lanes, shares, totals);

  NO_UNROLL
  for (uint own = thread_index(); own < t.rows * t.cols; own += GROUP_SIZE) {
    const uint i = own % t.rows, j = own / t.rows;
    float sum = totals[i / ROWS * SUMS + j * ROWS + i % ROWS];
    if (!IS_QUANTISED(A_TYPE))
      sum += plain_sum(&t.a, &t.b, t.row + i, t.col + j, whole_end, t.end);
    else if (SCALES_SUMS && !isfinite(sum)) // codes may overflow where weights would not
      sum = plain_sum(&t.a, &t.b, t.row + i, t.col + j, t.begin, t.end);
    finish_dense_element(&t.epilogue, &t.c, t.row + i, t.col + j, sum);
  }
}
