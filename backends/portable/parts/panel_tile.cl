// The tile in local memory through which LU and QR take a panel's part. It has ROWS rows for each
// thread, and more than one only if the team is the whole work-group.
//
// The kernels work in stages, one for each column and one more. If the part is one tile, that STAYS
// for the launch. Otherwise each stage goes over all its tiles.
#pragma once

#include "portable/parts/panel.cl"

#define PITCH (GROUP_SIZE * ROWS + 1)

// Each team has its share of these arrays.
typedef struct {
  number stage_row[GROUP_SIZE]; // what a stage takes multiples of from the rows
  number diagonal_row[GROUP_SIZE];
  number elements[WIDTH * PITCH];
} tiles;

// Intel's CPU compiler takes column s - 1 of a single one to be some other than column 0.
INLINE local number *tile_at(const panel *p, local tiles *t, uint i, uint j) {
  return t->elements + p->base + i + (WIDTH > 1 ? j * PITCH : 0);
}

INLINE uint tile_height(const panel *p) {
  return p->g.team * ROWS;
}

INLINE uint top_of_part(const panel *p) {
  return p->part * p->g.part_rows;
}

INLINE uint count_tiles(const panel *p) {
  return STAYS ? 1 : CEIL_DIV(min(p->g.part_rows, p->g.rows - top_of_part(p)), tile_height(p));
}

// Moves the columns from `left` on, of the tile that starts at row `top`. The rest loads as zeros.
INLINE void move_tile(const panel *p, local tiles *t, uint top, uint left, bool stores) {
  const uint2 first = place_in_block(p, WIDTH, 0);
  const uint2 move = place_in_block(p, WIDTH, 1) - first;
  const long skip = dense_address(&p->a, move.x, move.y) - p->a.origin;
  number values[ROWS * WIDTH];
  UNROLL
  for (int turn = 0; turn < ROWS * WIDTH; turn++) {
    const uint2 start = first + (uint2)(turn / WIDTH * GROUP_SIZE, 0);
    const uint2 at = start + turn % WIDTH * move;
    memory place = dense_address(&p->a, top + start.x, start.y) + turn % WIDTH * skip;
    const bool is_inside = (top + at.x < p->g.rows) & (at.y - left < p->g.cols - left);
    if (!stores)
      values[turn] = is_inside ? load(COMPUTE, place) : ZERO;
    else if (is_inside & p->writes)
      store(COMPUTE, place, *tile_at(p, t, at.x, at.y));
  }
  UNROLL
  for (int turn = 0; turn < ROWS * WIDTH && !stores; turn++) {
    const uint2 at = first + turn % WIDTH * move;
    *tile_at(p, t, turn / WIDTH * GROUP_SIZE + at.x, at.y) = values[turn];
  }
}

// These two stand around the work on a tile: that of the launch if it stays, or else of a stage.
INLINE void begin_tile(const panel *p, local tiles *t, uint top, uint left) {
  move_tile(p, t, top, left, false);
  BARRIER(CLK_LOCAL_MEM_FENCE);
}

INLINE void end_tile(const panel *p, local tiles *t, uint top, uint left) {
  BARRIER(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  move_tile(p, t, top, left, true);
  BARRIER(CLK_GLOBAL_MEM_FENCE);
}

// For the first WIDTH lanes: their element of one of the part's rows, after a stage.
INLINE number element_of_row(const panel *p, local tiles *t, uint row) {
  if (STAYS)
    return *tile_at(p, t, row - top_of_part(p), p->lane);
  return p->lane < p->g.cols ? load(COMPUTE, dense_address(&p->a, row, p->lane)) : ZERO;
}
