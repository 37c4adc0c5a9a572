// What the kernels that factorise a panel share. A panel has up to WIDTH columns, and at least as
// many rows. A team of threads holds a tile of it in local memory, with a row for each thread.
//
// A low panel has a small team, so a work-group takes several of a batch. A high one is cut into
// parts, with a work-group each, which goes over its tiles once for each stage.
#pragma once

#include "lapack/parts/integers.cl"

// backends/portable/panels.c declares it too.
typedef struct {
  long batch;
  long mailbox; // its offset in scratch memory
  uint rows, cols;
  uint first;  // the panel's top row and left column, in the whole matrix
  uint team;   // a power of two
  uint across; // the same, from `cols` up to `team`
  uint parts, part_rows;
  uint first_stage, end_stage;
  uint first_index; // that pivots count from
} panel_grid;

// A tile has two rows more, which the team shares, and one so that its stride is odd.
#define TILE_ELEMENTS (GROUP_SIZE * (WIDTH + 3))

typedef struct {
  panel_grid g;
  matrix a;
  local number *tile;
  long item; // of the batch
  uint lane, part;
  uint top, bottom; // of the part's rows
  bool writes;      // a team beyond the batch repeats the last matrix, and keeps its results
} panel;

INLINE panel open_panel(panel_grid g, OPERAND(a), local number *tiles) {
  const uint team = thread_index() / g.team;
  const long item = (long)(group_index() / g.parts) * (GROUP_SIZE / g.team) + team;
  panel p;
  p.g = g;
  p.item = min(item, g.batch - 1);
  p.a = open_matrix(a_data, COMPUTE, a_layout, p.item);
  p.tile = tiles + team * (g.team + 3) * g.cols;
  p.lane = thread_index() & (g.team - 1);
  p.part = group_index() % g.parts;
  p.top = p.part * g.part_rows;
  p.bottom = min(p.top + g.part_rows, g.rows);
  p.writes = item < g.batch;
  return p;
}

INLINE local number *tile_at(const panel *p, uint i, uint j) {
  return p->tile + j * (p->g.team + 3) + i;
}

// The row whose multiples a stage takes from the others.
INLINE local number *stage_row(const panel *p, uint j) {
  return tile_at(p, p->g.team, j);
}

// A copy of the row on the diagonal.
INLINE local number *diagonal_row(const panel *p, uint j) {
  return tile_at(p, p->g.team + 1, j);
}

// Whether this thread writes what there is one of for the panel.
INLINE bool is_leader(const panel *p) {
  return p->writes && p->part == 0 && p->lane == 0;
}

// Whether the part has one tile, which can stay in local memory.
INLINE bool is_resident(const panel *p) {
  return p->g.part_rows == p->g.team;
}

// Loads or stores what the matrix has of the tile that starts at row `top`. Neighbours in memory go
// to neighbouring threads.
INLINE void move_tile(const panel *p, uint top, bool stores) {
  const bool by_rows = abs(p->a.at.col_stride) < abs(p->a.at.row_stride);
  const uint across = p->g.across;
  const uint2 first = by_rows ? (uint2)(p->lane / across, p->lane % across) : (uint2)(p->lane, 0);
  const uint2 stride = by_rows ? (uint2)(p->g.team / across, 0) : (uint2)(0, 1);
  UNROLL_BY_4
  for (uint turn = 0; turn < across; turn++) {
    const uint i = first.x + turn * stride.x;
    const uint j = first.y + turn * stride.y;
    if (top + i >= p->bottom || j >= p->g.cols || !is_stored(&p->a, top + i, j))
      continue;
    if (stores)
      store(COMPUTE, dense_address(&p->a, top + i, j), *tile_at(p, i, j));
    else
      *tile_at(p, i, j) = load(COMPUTE, dense_address(&p->a, top + i, j));
  }
}

// These two stand around a stage's work on a tile.
INLINE void begin_tile(const panel *p, uint stage, uint top) {
  if (!is_resident(p) || stage == p->g.first_stage)
    move_tile(p, top, false);
  barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void end_tile(const panel *p, uint stage, uint top) {
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (p->writes && stage > 0 && (!is_resident(p) || stage + 1 == p->g.end_stage))
    move_tile(p, top, true);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

// An element of the part, after a stage has gone over its tiles.
INLINE number part_element(const panel *p, uint i, uint j) {
  return is_resident(p) ? *tile_at(p, i - p->top, j) : load(COMPUTE, dense_address(&p->a, i, j));
}

// Takes a multiple of the stage's row from the thread's own, from column `first` on. The loads go
// first, since the compiler cannot tell that the stores leave them alone.
INLINE void subtract_stage_row(const panel *p, uint first, number factor) {
  NO_UNROLL
  for (uint j = first; j < p->g.cols; j += 4) {
    number values[4];
    UNROLL
    for (int k = 0; k < 4; k++) {
      const uint column = min(j + k, p->g.cols - 1);
      values[k] = multiply_add(-factor, *stage_row(p, column), *tile_at(p, p->lane, column));
    }
    UNROLL
    for (int k = 0; k < 4; k++)
      *tile_at(p, p->lane, min(j + k, p->g.cols - 1)) = values[k];
  }
}
