// y = alpha A x + beta y, for a narrow band that is stored by columns. With ROWS the stored rows
// are multiplied, and with COLUMNS the stored columns, which gives the transpose. A mirrored matrix
// needs both, and its second reading comes from the cache.
//
// A work-group makes GROUP_SIZE elements of y. Teams of `lanes` threads read a column together.
#include "common/epilogue.cl"

#define MOST_LANES 8
#define IN_FLIGHT 4

// A row or a column. Its elements are counted from where its number is that of the other side.
typedef struct {
  memory a, x; // element 0 and its factor, which may lie outside
  long stride;
  int first, last, diagonal;
} line;

INLINE line line_of(const matrix *a, const matrix *x, long index, long extent, bool is_column) {
  const long first = is_column ? -a->at.last_diagonal : a->at.first_diagonal;
  const long last = is_column ? -a->at.first_diagonal : a->at.last_diagonal;
  const line found = {dense_address(a, index, index),
                      dense_address(x, index, 0),
                      (is_column ? a->at.row_stride : a->at.col_stride) * size_of_type(A_TYPE),
                      max(first, -index),
                      clamp(extent - 1 - index, first - 1, last),
                      is_column ? -a->at.main_diagonal : a->at.main_diagonal};
  return found;
}

// Every `spacing`th product from `start` on. A reflection leaves out the diagonal.
INLINE number sum_line(const matrix *a, const matrix *x, line l, int start, int spacing,
                       bool reflected) {
  const bool skips_diagonal = reflected || a->at.unit_diagonal;
  const long x_stride = x->at.row_stride * size_of_type(B_TYPE);
  number sum = ZERO;
  NO_UNROLL
  for (; start <= l.last; start += IN_FLIGHT * spacing) {
    number values[IN_FLIGHT], factors[IN_FLIGHT];
    UNROLL
    for (int turn = 0; turn < IN_FLIGHT; turn++) {
      const int at = start + turn * spacing;
      const bool used = (at >= l.first) & (at <= l.last) & !(reflected & (at == l.diagonal));
      values[turn] =
          used & !(skips_diagonal & (at == l.diagonal)) ? load(A_TYPE, l.a + at * l.stride) : ONE;
      factors[turn] = used ? load(B_TYPE, l.x + at * x_stride) : ZERO;
    }
    UNROLL
    for (int turn = 0; turn < IN_FLIGHT; turn++) {
      number value = conjugate_if(a->at.conjugate != (reflected && a->at.hermitian), values[turn]);
      if (a->at.hermitian && start + turn * spacing == l.diagonal)
        value = make_number(real_part(value), 0);
      sum = multiply_add(value, conjugate_if(x->at.conjugate, factors[turn]), sum);
    }
  }
  return sum;
}

// y has m elements, and x has n.
KERNEL gemv_band(long m, long n, uint lanes, number alpha, number beta, OPERAND(a), OPERAND(x),
                 OPERAND(y) EPILOGUE_PARAMETERS) {
  local number column_sums[GROUP_SIZE][MOST_LANES + 1];
  if (is_spare_group())
    return;
  const uint tiles = CEIL_DIV(m, GROUP_SIZE);
  const uint batch = group_index() / tiles;
  const long top = (long)(group_index() % tiles) * GROUP_SIZE;
  const long own = top + thread_index();
  const uint lane = thread_index() & (lanes - 1);
  const matrix a = open_matrix(a_data, A_TYPE, a_layout, batch);
  const matrix x = open_matrix(x_data, B_TYPE, x_layout, batch);

  // A team's rows start in the same column.
  number sum = ZERO;
  if (ROWS && own < m)
    sum =
        sum_line(&a, &x, line_of(&a, &x, own, n, false), a.at.first_diagonal - (int)lane, 1, false);
  if (COLUMNS) {
    NO_UNROLL
    for (uint j = thread_index() / lanes; j < GROUP_SIZE && top + j < m; j += GROUP_SIZE / lanes) {
      const line column = line_of(&a, &x, top + j, n, true);
      column_sums[j][lane] = sum_line(&a, &x, column, column.first + lane, lanes, ROWS);
    }
    BARRIER(CLK_LOCAL_MEM_FENCE);
    for (uint other = 0; other < lanes && own < m; other++)
      sum += column_sums[thread_index()][other];
  }
  const matrix y = open_matrix(y_data, C_TYPE, y_layout, batch);
  const epilogue e = open_epilogue(alpha, beta, batch EPILOGUE_ARGUMENTS);
  if (own < m)
    finish_element(&e, &y, own, 0, sum);
}
