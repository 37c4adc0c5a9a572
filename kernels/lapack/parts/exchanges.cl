// What the kernels that exchange rows or columns share.
#pragma once

#include "lapack/parts/integers.cl"

INLINE void exchange(memory one, memory other) {
  const number kept = load(COMPUTE, one);
  store(COMPUTE, one, load(COMPUTE, other));
  store(COMPUTE, other, kept);
}

// src/lapack/exchanges.c declares it too. Pivot i belongs to row first + i. Each of `owners` has
// `share` columns of one matrix, which has `owners_each`, and takes them `strip` at a time.
typedef struct {
  long cols, owners, owners_each, share;
  uint rows, first, count, strip, first_index, is_backward;
  uint skipped; // columns from `first` on, which `cols` leaves out; only with strips of one
  uint padding; // Rusticl counts none that has no name
} exchange_grid;

INLINE long column_of(exchange_grid g, long index) {
  return index < g.first ? index : index + g.skipped;
}

// The two rows of the exchange that is made in turn `turn`.
INLINE uint2 exchange_at(exchange_grid g, OPERAND(pivots), long batch, uint turn) {
  const uint i = g.is_backward ? g.count - 1 - turn : turn;
  const int pivot = *integer_at(pivots_data, pivots_layout, batch, i);
  return (uint2)(g.first + i, partner_of(g.first + i, pivot, g.first_index, g.rows));
}
