// What both kernels for row exchanges are given.
#pragma once

#include "lapack/parts/integers.cl"

// src/lapack/exchanges.c declares it too. Pivot i belongs to row first + i. Each of `owners` has
// `share` columns of one matrix, which has `owners_each`, and takes them `strip` at a time.
typedef struct {
  long cols, owners, owners_each, share;
  uint rows, first, count, strip, first_index, is_backward;
} exchange_grid;

// The two rows of the exchange that is made in turn `turn`.
INLINE uint2 exchange_at(exchange_grid g, OPERAND(pivots), long batch, uint turn) {
  const uint i = g.is_backward ? g.count - 1 - turn : turn;
  const int pivot = *integer_at(pivots_data, pivots_layout, batch, i);
  return (uint2)(g.first + i, partner_of(g.first + i, pivot, g.first_index, g.rows));
}
