// Householder QR of a panel, for CPUs. Each reflector is applied to the later columns at once.
#include "cpu/parts/packed_columns.cl"

#include "lapack/parts/householder.cl"

// The rows of a running sum, which loses more of each term as it grows.
#define STRETCH (1024 * PER_VECTOR)

// conjugate(x) y, over the rows below j.
APART number product_below(columns p, uint j, const global number *x, const global number *y) {
  number total = ZERO;
  NO_UNROLL
  for (uint top = j + 1; top < p.rows; top += STRETCH) {
    const uint bottom = min(top + STRETCH, p.rows);
    vector sums[4] = {0};
    uint i = top;
    NO_UNROLL
    for (; i + 3 * PER_VECTOR < bottom; i += 4 * PER_VECTOR) {
      UNROLL
      for (int v = 0; v < 4; v++)
        sums[v] += multiply_vectors(conjugate_vector_if(true, VECTOR_IN(x + i + v * PER_VECTOR)),
                                    VECTOR_IN(y + i + v * PER_VECTOR));
    }
    NO_UNROLL
    for (; i < bottom; i += PER_VECTOR)
      sums[0] += multiply_vectors(conjugate_vector_if(true, VECTOR_IN(x + i)), VECTOR_IN(y + i));
    total += sum_of_vector(sums[0] + sums[1] + (sums[2] + sums[3]));
  }
  return total;
}

// Turns column j into beta and v, and returns tau.
APART number make_column(columns p, uint j) {
  global number *column = column_at(p, j);
  vector sizes = 0;
  NO_UNROLL
  for (uint i = j + 1; i < p.rows; i += PER_VECTOR) {
    const vector size = fabs(VECTOR_IN(column + i));
    sizes = size > sizes ? size : sizes;
  }
  const int exponent = scale_of(largest_lane(sizes));
  NO_UNROLL
  for (uint i = j + 1; i < p.rows; i += PER_VECTOR)
    VECTOR_IN(column + i) *= power_of_two(-exponent);
  const real squares = real_part(product_below(p, j, column, column));
  const reflector h = make_reflector(column[j], squares, exponent);
  column[j] = h.beta;
  scale_below(p, j, h.factor);
  return h.tau;
}

APART void reflect_later_columns(columns p, uint j, number tau) {
  const global number *v = column_at(p, j);
  NO_UNROLL
  for (uint k = j + 1; k < p.cols; k++) {
    global number *y = column_at(p, k);
    const number factor = -multiply(conjugate(tau), y[j] + product_below(p, j, v, y));
    y[j] += factor;
    NO_UNROLL
    for (uint i = j + 1; i < p.rows; i += PER_VECTOR)
      VECTOR_IN(y + i) = multiply_add_vector(VECTOR_IN(v + i), factor, VECTOR_IN(y + i));
  }
}

KERNEL cpu_geqrf(const panel_grid g, global number *scratch, OPERAND(a), OPERAND(tau), SEATS) {
  if (is_spare_group())
    return;
  const uint group = seated_group(seats);
  const columns p = own_columns(g, scratch, group);
  const range items = piece_of(g.batch, g.share, group);
  NO_UNROLL
  for (long item = items.first; item < items.end; item++) {
    const matrix a = open_matrix(a_data, COMPUTE, a_layout, item);
    const matrix taus = open_matrix(tau_data, COMPUTE, tau_layout, item);
    move_columns(&a, p, false);
    NO_UNROLL
    for (uint j = 0; j < p.cols; j++) {
      const number tau = make_column(p, j);
      store(COMPUTE, dense_address(&taus, j, 0), tau);
      if (!is_zero(tau))
        reflect_later_columns(p, j, tau);
    }
    move_columns(&a, p, true);
  }
}
