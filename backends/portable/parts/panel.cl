// What the kernels that factorise a panel share. A panel has up to WIDTH columns, and at least as
// many rows, which a team of threads shares out.
//
// A low panel has a small team, so a work-group takes several of a batch. A high one is cut into
// parts, with a work-group each.
#pragma once

#include "lapack/parts/integers.cl"

// backends/portable/panels.c declares it too.
typedef struct {
  long batch;
  long mailbox; // its offset in scratch memory
  uint rows, cols;
  uint first; // the panel's top row and left column, in the whole matrix
  uint team;  // a power of two, and WIDTH at least
  uint parts, part_rows;
  uint first_stage, end_stage;
  uint first_index; // that pivots count from
  uint padding;     // Rusticl counts none that has no name
} panel_grid;

typedef struct {
  panel_grid g;
  matrix a;
  long item; // of the batch
  uint lane, part;
  uint base;   // the team's first thread
  bool writes; // a team beyond the batch repeats the last matrix, and keeps its results
} panel;

INLINE panel open_panel(panel_grid g, OPERAND(a)) {
  const long item =
      ((long)(group_index() / g.parts) * GROUP_SIZE + thread_index()) >> (31 - clz(g.team));
  panel p;
  p.g = g;
  p.item = min(item, g.batch - 1);
  p.a = open_matrix(a_data, COMPUTE, a_layout, p.item);
  p.lane = thread_index() & (g.team - 1);
  p.base = thread_index() - p.lane;
  p.part = group_index() % g.parts;
  p.writes = item < g.batch;
  return p;
}

// Whether this thread writes what there is one of for the panel.
INLINE bool is_leader(const panel *p) {
  return p->writes && p->part == 0 && p->lane == 0;
}

// A team moves a block with a row for each thread in as many turns as it has columns. This is the
// row and the column of a thread's element. Neighbours in memory go to neighbouring threads.
INLINE uint2 place_in_block(const panel *p, uint columns, uint turn) {
  const bool by_rows = abs(p->a.at.col_stride) < abs(p->a.at.row_stride);
  const uint2 first = by_rows ? (uint2)(p->lane / columns, p->lane % columns) : (uint2)(p->lane, 0);
  return first + turn * (by_rows ? (uint2)(p->g.team / columns, 0) : (uint2)(0, 1));
}
