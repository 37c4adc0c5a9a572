// y = alpha A x + beta y, for a symmetric or Hermitian A, one triangle of which is stored by
// columns.
//
// A work-group reads one TILE x TILE tile of the triangle, once, and makes two partial sums from
// it: the tile times x, and its reflection times x. Each tile of y gets `splits` of them.
#include "portable/parts/partial_sums.cl"

#define WORK (TILE / THREADS_M) // a thread's rows, interleaved with its neighbours'

typedef struct {
  matrix a, x;
  long top, left;                    // this thread's first row, and the tile's first column
  int rows, cols;                    // of the matrix, from there on
  int first_diagonal, last_diagonal; // counted from there too
  bool on_diagonal;
  number x_of_rows[WORK], row_sums[WORK];
} thread_work;

INLINE int nearby(long gap) {
  return (int)clamp(gap, -2L * TILE, 2L * TILE);
}

INLINE bool is_read(const thread_work *w, int i, int j) {
  return (i < w->rows) & (j < w->cols) & (j - i >= w->first_diagonal) & (j - i <= w->last_diagonal);
}

// Takes COLUMNS columns, all loaded before any is used. A plain tile is stored whole.
INLINE void add_columns(thread_work *w, bool plain, int first, uint lane,
                        local number col_sums[TILE][THREADS_M + 1]) {
  const long row_step = THREADS_M * w->a.at.row_stride * size_of_type(A_TYPE);
  number values[COLUMNS][WORK], x_of_cols[COLUMNS];
  UNROLL
  for (int c = 0; c < COLUMNS; c++) {
    const long j = w->left + first + c;
    memory from = PACKED ? address(&w->a, w->top, j) : dense_address(&w->a, w->top, j);
    x_of_cols[c] = plain || first + c < w->cols ? vector_element(&w->x, j) : ZERO;
    UNROLL
    for (int r = 0; r < WORK; r++)
      values[c][r] = plain || is_read(w, r * THREADS_M, first + c)
                         ? read_at(&w->a, from + r * row_step)
                         : ZERO;
  }
  UNROLL
  for (int c = 0; c < COLUMNS; c++) {
    number col_sum = ZERO;
    UNROLL
    for (int r = 0; r < WORK; r++) {
      const bool read = plain || is_read(w, r * THREADS_M, first + c);
      const bool own_mirror = !plain && w->on_diagonal && first + c == r * THREADS_M + lane;
      const number value =
          own_mirror && w->a.at.hermitian ? make_number(real_part(values[c][r]), 0) : values[c][r];
      w->row_sums[r] = multiply_add(value, read ? x_of_cols[c] : ZERO, w->row_sums[r]);
      if (read && !own_mirror)
        col_sum = multiply_add(conjugate_if(w->a.at.hermitian, value), w->x_of_rows[r], col_sum);
    }
    col_sums[first + c][lane] = col_sum;
  }
}

// Think of y's tiles on a ring, where each is paired with itself and with those that follow it, up
// to half of `splits` away. That meets every tile of the triangle, or of the band, once. If
// `splits` is even, the pairs that lie opposite each other come last. Returns a tile and the
// distance.
INLINE uint2 find_pair(uint index, uint tiles, uint splits) {
  const uint each = (splits + 1) / 2;
  return index < tiles * each ? (uint2)(index / each, index % each)
                              : (uint2)(index - tiles * each, each);
}

// A work-group has several threads, so none is a spare one.
KERNEL symv_tiled(long n, long tiles, long pairs, GEMV_PARAMETERS) {
  local number row_sums[THREADS_N * TILE], col_sums[TILE][THREADS_M + 1];
  const uint batch = group_index() / (uint)pairs;
  const uint lane = thread_index() % THREADS_M;
  const uint team = thread_index() / THREADS_M;
  const uint2 pair = find_pair(group_index() % (uint)pairs, tiles, splits);
  const uint partner = (pair.x + pair.y) % (uint)tiles;
  const bool partner_has_rows = (a_layout.last_diagonal == 0) == (partner > pair.x);
  const uint row_tile = partner_has_rows ? partner : pair.x;
  const uint col_tile = partner_has_rows ? pair.x : partner;
  const long top = (long)row_tile * TILE;

  thread_work w;
  w.a = open_matrix(a_data, A_TYPE, a_layout, batch);
  w.x = open_matrix(x_data, B_TYPE, x_layout, batch);
  w.top = top + lane;
  w.left = (long)col_tile * TILE;
  w.rows = nearby(n - w.top);
  w.cols = nearby(n - w.left);
  w.first_diagonal = nearby(w.a.at.first_diagonal - (w.left - w.top));
  w.last_diagonal = nearby(w.a.at.last_diagonal - (w.left - w.top));
  w.on_diagonal = pair.y == 0;
  UNROLL
  for (int r = 0; r < WORK; r++) {
    w.x_of_rows[r] = r * THREADS_M < w.rows ? vector_element(&w.x, w.top + r * THREADS_M) : ZERO;
    w.row_sums[r] = ZERO;
  }

  const bool plain = max(top, w.left) + TILE <= n && is_plain_block(&w.a, top, w.left, TILE, TILE);
  NO_UNROLL
  for (int first = team * COLUMNS; first < TILE; first += THREADS_N * COLUMNS)
    if (plain)
      add_columns(&w, true, first, lane, col_sums);
    else
      add_columns(&w, false, first, lane, col_sums);
  UNROLL
  for (int r = 0; r < WORK; r++)
    row_sums[team * TILE + r * THREADS_M + lane] = w.row_sums[r];
  BARRIER(CLK_LOCAL_MEM_FENCE);

  // A split's number tells how far ahead on the ring the other tile lies.
  const partial_sums out = OPEN_PARTIAL_SUMS(batch, n, tiles);
  const uint row_split = partner_has_rows ? splits - pair.y : pair.y;
  for (int i = thread_index(); i < TILE; i += GROUP_SIZE) {
    number row_sum = ZERO, col_sum = ZERO;
    for (int other = 0; other < THREADS_N; other++)
      row_sum += row_sums[other * TILE + i];
    for (int other = 0; other < THREADS_M; other++)
      col_sum += col_sums[i][other];
    if (top + i < n)
      write_partial_sum(&out, row_split % splits, top + i,
                        w.on_diagonal ? row_sum + col_sum : row_sum);
    if (w.left + i < n && !w.on_diagonal)
      write_partial_sum(&out, splits - row_split, w.left + i, col_sum);
  }
  reduce_if_last(&out, row_tile, col_tile, TILE, row_sums);
}
