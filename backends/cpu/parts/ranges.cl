// Ranges of rows and columns, by which the kernels for CPUs share out work and meet structure.
#pragma once

#include "cpu/parts/seats.cl"

// From `first` up to `end`.
typedef struct {
  long first, end;
} range;

INLINE range make_range(long first, long end) {
  const range made = {first, max(first, end)};
  return made;
}

INLINE long extent_of(range r) {
  return r.end - r.first;
}

// What `inner` has of `outer`. It lies within `outer` even if it is empty.
INLINE range within(range outer, range inner) {
  const long first = clamp(inner.first, outer.first, outer.end);
  return make_range(first, min(inner.end, outer.end));
}

// Piece `index` of those that are `extent` long, of `total` in all.
INLINE range piece_of(long total, long extent, long index) {
  return make_range(index * extent, min(total, (index + 1) * extent));
}

// `total` lines, in pieces of `extent` for `groups` work-groups. If there are more pieces than
// groups, each takes a second one, counted from the far end.
typedef struct {
  long total, extent, groups;
} sharing;

// A work-group's piece for turn 0 or 1. It may be empty.
INLINE range piece_for(sharing s, long index, int turn) {
  return piece_of(s.total, s.extent, turn ? 2 * s.groups - 1 - index : index);
}

// The rows that some of these columns store, and the columns that some of these rows store.
INLINE range rows_reached(const matrix *a, range cols) {
  return make_range(cols.first - a->at.last_diagonal, cols.end - a->at.first_diagonal);
}

INLINE range columns_reached(const matrix *a, range rows) {
  return make_range(rows.first + a->at.first_diagonal, rows.end + a->at.last_diagonal);
}

// The rows that all of `count` columns from j on store, clear of any structure.
INLINE range plain_rows(const matrix *a, long j, int count) {
  return make_range(j + count - 1 - last_plain_diagonal(a), j + 1 - first_plain_diagonal(a));
}

// Those of `rows` that can be moved as whole vectors, in all of `count` columns from j on.
INLINE range vector_rows(const matrix *a, range rows, long j, int count) {
  const range plain = within(rows, plain_rows(a, j, count));
  const ulong extent = is_contiguous(a) ? plain.end - plain.first : 0;
  return make_range(plain.first, plain.first + extent / PER_VECTOR * PER_VECTOR);
}

// An m x n matrix, cut into a tile for each work-group: hn_tiling, in backends/cpu/share.h.
typedef struct {
  long m, n, tile_m, tile_n;
} tiling;

typedef struct {
  range rows, cols;
  uint batch;
} tile;

INLINE tile own_tile(tiling t, uint group) {
  const uint down = CEIL_DIV(t.m, t.tile_m);
  const uint across = CEIL_DIV(t.n, t.tile_n);
  const tile own = {piece_of(t.m, t.tile_m, group % down),
                    piece_of(t.n, t.tile_n, group / down % across), group / down / across};
  return own;
}
