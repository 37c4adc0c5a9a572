// The end of gemm_tiled.cl: turns a thread's sums into elements of C.
//
// Runs of rows suit the products, but where C is not aligned for vectors they are stored element by
// element, and each store of a wave fills only a part of the memory that it touches. With REGROUP
// the sums first pass through local memory, after which neighbouring threads have neighbouring
// rows.

// The place in the tile of a thread's first result, and from there that of sums[j][i].
INLINE int2 result_origin(void) {
  return REGROUP ? (int2)(thread_index() % TILE_M, thread_index() / TILE_M * RUN_N)
                 : (int2)(first_row(), first_col());
}

INLINE int2 result_step(int i, int j) {
  return REGROUP ? (int2)(i * GROUP_SIZE % TILE_M, i * GROUP_SIZE / TILE_M * RUN_N + COL_OF(j))
                 : (int2)(ROW_OF(i), COL_OF(j));
}

// Each thread gives one of its columns at a time. `room` has THREADS_N columns of A_PITCH.
INLINE void regroup(local number *room, number sums[WORK_N][WORK_M]) {
  UNROLL
  for (int j = 0; j < WORK_N; j++) {
    BARRIER(CLK_LOCAL_MEM_FENCE);
    UNROLL
    for (int i = 0; i < WORK_M; i += RUN_M)
      store_local_run(RUN_M, room + first_col() / RUN_N * A_PITCH + first_row() + ROW_OF(i),
                      &sums[j][i]);
    BARRIER(CLK_LOCAL_MEM_FENCE);
    const local number *own = room + result_origin().y / RUN_N * A_PITCH + result_origin().x;
    UNROLL
    for (int i = 0; i < WORK_M; i++)
      sums[j][i] = own[result_step(i, 0).y / RUN_N * A_PITCH + result_step(i, 0).x];
  }
}

// This thread's share of C, with everything counted from its first element.
typedef struct {
  matrix c;
  long row, col;
  int rows, cols;
  int first_diagonal, last_diagonal, real_diagonal;
} share;

INLINE int nearby(long diagonal) {
  return (int)clamp(diagonal, -2L * TILE_M, 2L * TILE_N);
}

INLINE share share_of(const task *t, matrix c) {
  const long row = t->row + result_origin().x;
  const long col = t->col + result_origin().y;
  c.origin = dense_address(&c, row, col);
  const share s = {c,
                   row,
                   col,
                   t->rows - result_origin().x,
                   t->cols - result_origin().y,
                   nearby(c.at.first_diagonal - (col - row)),
                   nearby(c.at.last_diagonal - (col - row)),
                   c.at.hermitian ? nearby(c.at.main_diagonal - (col - row)) : 2 * TILE_N};
  return s;
}

INLINE bool is_written(const share *s, int2 at) {
  return (at.x < s->rows) & (at.y < s->cols) &
         (!C_TRIANGLE || (at.y - at.x >= s->first_diagonal) & (at.y - at.x <= s->last_diagonal));
}

INLINE memory result_address(const share *s, int2 at) {
  return s->c.origin + ((REGROUP ? at.x : at.x * s->c.at.row_stride) + at.y * s->c.at.col_stride) *
                           size_of_type(C_TYPE);
}

INLINE number real_on_diagonal(const share *s, int2 at, number value) {
  return C_TRIANGLE && at.y - at.x == s->real_diagonal ? make_number(real_part(value), 0) : value;
}

// Past the edge of C, the nearest place inside it.
INLINE long2 place_of(const share *s, int2 at) {
  return (long2)(s->row + min(at.x, s->rows - 1), s->col + min(at.y, s->cols - 1));
}

INLINE void add_c(const share *s, const epilogue *e, number sums[WORK_N][WORK_M]) {
  UNROLL
  for (int j = 0; j < WORK_N; j++) {
    number old[WORK_M] = {0};
    UNROLL
    for (int i = 0; i < WORK_M; i += C_RUN)
      if (is_written(s, result_step(i, j)))
        load_run(C_TYPE, C_RUN, result_address(s, result_step(i, j)), &old[i]);
    UNROLL
    for (int i = 0; i < WORK_M; i++)
      sums[j][i] = plus_c(e, sums[j][i], real_on_diagonal(s, result_step(i, j), old[i]));
  }
}

// One copy of the code serves every column, which take turns in the first one's registers.
// Unrolled, it would take longer to compile than the rest of the kernel.
INLINE void apply_fused(const share *s, const epilogue *e, number sums[WORK_N][WORK_M]) {
  NO_UNROLL
  for (int turn = 0; turn < WORK_N; turn++) {
    number values[WORK_M];
    UNROLL
    for (int i = 0; i < WORK_M; i++)
      values[i] = sums[0][i];
    if (HAS_OPERANDS(e)) {
      UNROLL
      for (int i = 0; i < WORK_M; i++)
        values[i] = with_operands(e, values[i], place_of(s, result_step(i, turn)));
    }
    activate(e, WORK_M, values);
    UNROLL
    for (int i = 0; i < WORK_M; i++) {
      UNROLL
      for (int j = 1; j < WORK_N; j++)
        sums[j - 1][i] = sums[j][i];
      sums[WORK_N - 1][i] = values[i];
    }
  }
}

INLINE void apply_epilogue(const share *s, const epilogue *e, number sums[WORK_N][WORK_M]) {
  UNROLL
  for (int j = 0; j < WORK_N; j++) {
    UNROLL
    for (int i = 0; i < WORK_M; i++)
      sums[j][i] = scaled_sum(e, sums[j][i], place_of(s, result_step(i, j)));
  }
  if (reads_c(e))
    add_c(s, e, sums);
  if (HAS_OPERANDS(e) || (BIAS_TYPE && e->activation))
    apply_fused(s, e, sums);
}

INLINE void write_results(const share *s, number sums[WORK_N][WORK_M]) {
  UNROLL
  for (int j = 0; j < WORK_N; j++) {
    UNROLL
    for (int i = 0; i < WORK_M; i++)
      sums[j][i] = real_on_diagonal(s, result_step(i, j), sums[j][i]);
    UNROLL
    for (int i = 0; i < WORK_M; i += C_RUN)
      if (is_written(s, result_step(i, j)))
        store_run(C_TYPE, C_RUN, result_address(s, result_step(i, j)), &sums[j][i]);
  }
}
