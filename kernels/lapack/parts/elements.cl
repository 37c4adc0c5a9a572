// A walk over the elements of a batch of matrices, in the order of their addresses.
#pragma once

#include "common/matrix.cl"

// src/lapack/elements.c declares it too. A line is a column, or a row if the matrix is `by_rows`.
typedef struct {
  long line_length, elements, share;
  uint groups_each, by_rows;
} element_grid;

typedef struct {
  long batch, left, place, line;
} walk;

// A work-group has `share` elements of one matrix, and its threads take them in turn.
INLINE walk start_walk(element_grid g) {
  const long first = group_index() % g.groups_each * g.share;
  const long own = first + thread_index();
  const walk w = {group_index() / g.groups_each, min(first + g.share, g.elements) - own,
                  own % g.line_length, own / g.line_length};
  return w;
}

INLINE void walk_on(element_grid g, walk *w) {
  w->left -= GROUP_SIZE;
  w->place += GROUP_SIZE;
  if (w->place >= g.line_length) {
    w->line += w->place / g.line_length;
    w->place %= g.line_length;
  }
}

INLINE long row_of(element_grid g, walk w) {
  return g.by_rows ? w.line : w.place;
}

INLINE long column_of(element_grid g, walk w) {
  return g.by_rows ? w.place : w.line;
}

#define FOR_EACH_ELEMENT(g, w)                                                                     \
  NO_UNROLL                                                                                        \
  for (; (w).left > 0; walk_on(g, &(w)))
