// The order in which work-groups take the tiles of a product.
#pragma once

#include "common/matrix.cl"

// Tiles are taken in bands of `band` rows, so that groups running together share data in the cache.
INLINE uint2 tile_position(uint tile, uint tiles_m, uint tiles_n, uint band) {
  const uint band_start = tile / (band * tiles_n) * band;
  const uint band_rows = min(band, tiles_m - band_start);
  const uint within = tile - band_start * tiles_n;
  return (uint2)(band_start + within % band_rows, within / band_rows);
}

// The first tile that a column of tiles has in C's triangle, and how many it has.
INLINE uint2 tiles_in_column(const layout *c, long m, uint column) {
  const long left = (long)column * TILE_N;
  const uint first = clamp(left - c->last_diagonal, 0L, m + TILE_M - 1) / TILE_M;
  const uint end = CEIL_DIV(clamp(left + TILE_N - c->first_diagonal, 0L, m), TILE_M);
  return (uint2)(first, max(first, end) - first);
}

// A triangle's columns of tiles are paired from both ends, and each pair has `height` work-groups:
// see hn_fold_triangle. So nearly none is idle, and each core gets as many that have work. Returns
// false for the few that are left over.
INLINE bool find_folded_tile(const layout *c, long m, uint tiles_n, uint height, uint tile,
                             uint2 *position) {
  const uint near = tile / height, far = tiles_n - 1 - near;
  const uint near_count = tiles_in_column(c, m, near).y;
  const bool is_near = tile % height < near_count;
  const uint within = tile % height - (is_near ? 0 : near_count);
  const uint2 span = tiles_in_column(c, m, is_near ? near : far);
  *position = (uint2)(span.x + within, is_near ? near : far);
  return is_near || (far != near && within < span.y);
}
