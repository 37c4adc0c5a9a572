// Turns a warp's sums into elements of a C of any type, layout and structure.
//
// The matrix instructions leave the sums of 8 rows and 16 columns spread over a warp: lane l holds
// rows 2 (l % 4) and the next, of columns l / 4 and l / 4 + 8. Four such blocks make a patch, which
// passes through local memory so that each lane gets one row, and a column moves at once.
#pragma once

#include "matrix_units/parts/job.cl"
#include "nvidia/ptx/warp.cl"

#define PATCH_ROWS 32
#define PATCH_COLS 16
#define PATCH_BYTES (PATCH_ROWS * PATCH_COLS * sizeof(number))

// Wide numbers would not fit the registers that the other patches leave.
#define COLS_AT_ONCE (sizeof(number) == 4 ? 16 : 8)

// Where sum i of a patch's 16 in this lane belongs.
INLINE int row_of_sum(int i) {
  return i / 4 * 8 + lane_index() % 4 * 2 + i % 2;
}

INLINE int col_of_sum(int i) {
  return i / 2 % 2 * 8 + lane_index() / 4;
}

// Past the edge of C, the nearest place inside it.
INLINE long2 place_of(const output *o, long row, long col) {
  return (long2)(min(row, o->m - 1), min(col, o->n - 1));
}

// The rows of neighbouring columns are shuffled apart, into different banks.
INLINE int patch_index(int row, int col) {
  return col * PATCH_ROWS + (row ^ col % 4 * 8);
}

INLINE void put_sum(local number *patch, int i, number sum) {
  patch[patch_index(row_of_sum(i & ~1), col_of_sum(i)) + i % 2] = sum;
}

// Whether the two are equal. Written as that, a compiler would index the sums by `current`, which
// is no constant, and so move them from registers to memory.
INLINE bool is_turn_of(int patch, int current) {
  return opaque(current - patch) == 0;
}

INLINE bool is_finite(number x) {
  return fabs((float)(real_part(x) - real_part(x) + (imag_part(x) - imag_part(x)))) == 0;
}

// This lane's row of a patch, and where it lies in C.
typedef struct {
  local number *patch;
  long row, col;
} patch_row;

INLINE local number *sum_of_col(const patch_row *r, int col) {
  return &r->patch[patch_index(lane_index(), col)];
}

// Sums the row's first `cols` again, from the true operands and with plain arithmetic, unless they
// are finite. The repacked ones give NaN where they cannot serve: a triangle's zeros meet an
// infinity, or a value cannot be split.
INLINE void repair(const output *o, const patch_row *r, int cols) {
  NO_UNROLL
  for (int first = 0; first < cols; first += COLS_AT_ONCE) {
    number sums[COLS_AT_ONCE] = {0};
    bool finite = true;
    UNROLL
    for (int j = 0; j < COLS_AT_ONCE; j++)
      finite &= first + j >= cols || is_finite(*sum_of_col(r, first + j));
    if (finite)
      continue;
    const long end = min(o->end, r->row + o->true_a.at.last_diagonal + 1);
    NO_UNROLL
    for (long k_step = max(o->begin, r->row + o->true_a.at.first_diagonal); k_step < end;
         k_step++) {
      const number a = formed_element(&o->true_a, A_FORM, NULL, r->row, k_step);
      UNROLL
      for (int j = 0; j < COLS_AT_ONCE; j++) {
        const long col = r->col + min(first + j, cols - 1);
        sums[j] = multiply_add(a, formed_element(&o->true_b, GENERAL, NULL, col, k_step), sums[j]);
      }
    }
    UNROLL
    for (int j = 0; j < COLS_AT_ONCE; j++)
      *sum_of_col(r, first + j) = sums[j];
  }
}

// The columns of the patch where a lane's row is written, and the one that must be real.
typedef struct {
  int first, end, real_col;
} col_range;

INLINE col_range cols_of_row(const output *o, const patch_row *r, int cols) {
  const layout *at = &o->c.at;
  const long shift = r->row - r->col;
  const col_range whole = {0, cols, -1};
  const col_range stored = {clamp(shift + at->first_diagonal, 0L, (long)cols),
                            clamp(shift + at->last_diagonal + 1, 0L, (long)cols),
                            at->hermitian ? clamp(shift + at->main_diagonal, -1L, (long)cols) : -1};
  return C_TRIANGLE ? stored : whole;
}

INLINE bool has_col(col_range range, int col) {
  return (col >= range.first) & (col < range.end);
}

INLINE number real_if_diagonal(col_range range, int col, number value) {
  return make_number(real_part(value), col == range.real_col ? 0 : imag_part(value));
}

// Writes COLS_AT_ONCE columns of the row, from `first` on, as far as they are in the range. All are
// read before any is written, so that the loads need not wait for each other.
INLINE void write_cols(const output *o, const patch_row *r, int first, col_range range) {
  memory start = dense_address(&o->c, r->row, r->col + first);
  const long stride = o->c.at.col_stride * size_of_type(C_TYPE);
  number values[COLS_AT_ONCE];
  UNROLL
  for (int j = 0; j < COLS_AT_ONCE; j++)
    values[j] = scaled_sum(&o->epilogue, sum_of_col(r, j)[first * PATCH_ROWS],
                           place_of(o, r->row, r->col + first + j));
  if (reads_c(&o->epilogue)) {
    number old[COLS_AT_ONCE];
    memory from = start;
    UNROLL
    for (int j = 0; j < COLS_AT_ONCE; j++, from = stepped(from, stride))
      old[j] = has_col(range, first + j) ? load(C_TYPE, from) : ZERO;
    UNROLL
    for (int j = 0; j < COLS_AT_ONCE; j++)
      values[j] = plus_c(&o->epilogue, values[j], real_if_diagonal(range, first + j, old[j]));
  }
  if (HAS_OPERANDS(&o->epilogue)) {
    UNROLL
    for (int j = 0; j < COLS_AT_ONCE; j++)
      values[j] = with_operands(&o->epilogue, values[j], place_of(o, r->row, r->col + first + j));
  }
  activate(&o->epilogue, COLS_AT_ONCE, values);
  UNROLL
  for (int j = 0; j < COLS_AT_ONCE; j++, start = stepped(start, stride))
    if (has_col(range, first + j))
      store(C_TYPE, start, real_if_diagonal(range, first + j, values[j]));
}

// For a whole warp, once it has put all the sums of the patch at (row, col).
INLINE void write_patch(const output *o, local number *patch, long row, long col) {
  const patch_row own = {patch, row + lane_index(), col};
  const int cols = min(o->n - col, (long)PATCH_COLS);
  warp_barrier();
  if (own.row < o->m && !(C_TRIANGLE && is_empty_block(&o->c, row, col, PATCH_ROWS, PATCH_COLS))) {
    if (REPAIR)
      repair(o, &own, cols);
    const col_range range = cols_of_row(o, &own, cols);
    NO_UNROLL
    for (int first = 0; first < cols; first += COLS_AT_ONCE)
      write_cols(o, &own, first, range);
  }
  warp_barrier();
}

// Has `threads` threads, of which this is one, bring a block of C into the cache if it will be
// read.
INLINE void prefetch_block(const output *o, long row, long col, int rows, int cols, int thread,
                           int threads) {
  if (!reads_c(&o->epilogue) || o->c.at.row_stride != 1)
    return;
  const int line = 128 / size_of_type(C_TYPE);
  const int lines = CEIL_DIV(rows, line);
  NO_UNROLL
  for (int i = thread; i < lines * cols; i += threads) {
    const long at_row = row + i % lines * line;
    const long at_col = col + i / lines;
    if (at_row < o->m && at_col < o->n)
      prefetch_to_l2(dense_address(&o->c, at_row, at_col));
  }
}
