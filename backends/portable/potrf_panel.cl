// Cholesky's factorisation of a panel, with a row in each thread's registers: see parts/panel.cl.
// The first WIDTH threads have the triangle, and the others a part of the rows below it. Every part
// factorises the triangle for itself, so none waits for another.
//
// Each column's update also moves the rest of the row up by one register. So the loop can stay
// rolled, with the next column always in the first. Rows enter and leave in strips of columns,
// through local memory.
#include "common/scaling.cl"
#include "portable/parts/panel.cl"
#if COOPERATE
#include "common/cooperation.cl"
#endif

#define STRIP MIN(WIDTH, 16)
#define PITCH (GROUP_SIZE + 1)

// Each team has its share of these arrays. The first two take odd and even columns in turn.
typedef struct {
  number below[2][GROUP_SIZE]; // a column of the triangle, from under the diagonal on
  real next_diagonal[2][GROUP_SIZE];
  number strip[STRIP * PITCH];
} exchange_room;

INLINE local number *strip_at(const panel *p, local exchange_room *room, uint2 at) {
  return room->strip + p->base + at.x + at.y * PITCH;
}

// A thread's way through a strip: its element, and the address that this would have in part 0.
typedef struct {
  uint2 at, move;
  memory place;
  long skip;
} cursor;

INLINE cursor start_of_strip(const panel *p, uint left) {
  const uint2 at = place_in_block(p, STRIP, 0);
  const uint2 move = place_in_block(p, STRIP, 1) - at;
  const cursor c = {at, move, dense_address(&p->a, at.x, left + at.y),
                    dense_address(&p->a, move.x, move.y) - p->a.origin};
  return c;
}

INLINE void advance(cursor *c) {
  c->at += c->move;
  c->place += c->skip;
}

INLINE memory place_in_part(const panel *p, const cursor *c) {
  const long shift = dense_address(&p->a, p->part * p->g.part_rows, 0) - p->a.origin;
  return c->place + (c->at.x < WIDTH ? 0 : shift);
}

// How many columns the cursor's row has: none beyond the panel, nor in a triangle that is left out.
INLINE uint length_of_row(const panel *p, const cursor *c, bool with_triangle) {
  const bool is_there = c->at.x < WIDTH ? with_triangle & (c->at.x < p->g.rows)
                                        : c->at.x < p->g.rows - p->part * p->g.part_rows;
  return is_there ? min(c->at.x + 1, p->g.cols) : 0;
}

// The first strip goes last, and stays in local memory.
INLINE void load_row(const panel *p, local exchange_room *room, number *row) {
  cursor c = start_of_strip(p, 0);
  UNROLL
  for (int turn = 0; turn < STRIP; turn++, advance(&c)) {
    UNROLL
    for (int left = 0; left < WIDTH; left += STRIP) {
      memory place = place_in_part(p, &c) + left * p->a.at.col_stride * (long)sizeof(number);
      row[left + turn] = left + c.at.y < length_of_row(p, &c, true) ? load(COMPUTE, place) : ZERO;
    }
  }
  UNROLL
  for (int left = WIDTH - STRIP; left >= 0; left -= STRIP) {
    BARRIER(CLK_LOCAL_MEM_FENCE);
    UNROLL
    for (int turn = 0; turn < STRIP; turn++)
      *strip_at(p, room, place_in_block(p, STRIP, turn)) = row[left + turn];
    BARRIER(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    UNROLL
    for (int j = 0; j < STRIP; j++)
      row[left + j] = *strip_at(p, room, (uint2)(p->lane, j));
  }
}

INLINE void store_strip(const panel *p, local exchange_room *room, uint left, bool with_triangle) {
  cursor c = start_of_strip(p, left);
  UNROLL_BY_4
  for (uint turn = 0; turn < STRIP; turn++, advance(&c)) {
    const number value = *strip_at(p, room, c.at);
    if (p->writes & (left + c.at.y < length_of_row(p, &c, with_triangle)))
      store(COMPUTE, place_in_part(p, &c), value);
  }
}

// A diagonal element, by its square and its reciprocal.
INLINE real2 pivot_of(real square) {
  return (real2)(square, rsqrt(square));
}

// Makes column j, with this pivot, and takes it from `count` later ones. Returns the next pivot,
// which every thread works out for itself.
INLINE real2 eliminate(const panel *p, local exchange_room *room, number *row, int count, uint j,
                       real2 pivot) {
  const number factor = row[0] * pivot.y;
  local number *below = room->below[j % 2] + p->base / WIDTH * WIDTH;
  local real *next_diagonal = room->next_diagonal[j % 2] + p->base;
  if (p->lane < WIDTH)
    below[(p->lane - j - 1) % WIDTH] = conjugate(factor);
  if (p->lane == j + 1)
    *next_diagonal = real_part(row[MIN(1, WIDTH - 1)]);
  BARRIER(CLK_LOCAL_MEM_FENCE);
  *strip_at(p, room, (uint2)(p->lane, j % STRIP)) = p->lane == j ? make_number(pivot.x, 0) : factor;
  const real2 next = pivot_of(*next_diagonal - squared_length(below[0]));
  UNROLL
  for (int k = 0; k < count; k++)
    row[k] = multiply_add(-factor, below[k], row[k + 1]);
  return next;
}

// A diagonal that is not positive keeps its square, as in LAPACK.
INLINE void finish_diagonal(const panel *p, local exchange_room *room, uint left) {
  local number *diagonal = strip_at(p, room, (uint2)(p->lane, p->lane % STRIP));
  if (p->lane - left < STRIP && p->lane < p->g.cols && real_part(*diagonal) > 0)
    *diagonal = make_number(sqrt(real_part(*diagonal)), 0);
}

// The triangle may be overwritten only when all parts have read it. If they COOPERATE, the last to
// have read it does so. Otherwise that is left to a launch with one part.
KERNEL potrf_panel(const panel_grid g, OPERAND(a), OPERAND(info)
#if COOPERATE
                                                       ,
                   global uint *counters
#endif
) {
  local exchange_room room __attribute__((aligned(16)));
  local bool stores_triangle;
  if (is_spare_group())
    return;
  const panel p = open_panel(g, a_data, a_layout);
  number row[WIDTH];
  load_row(&p, &room, row);
  if (thread_index() == GROUP_SIZE - 1) {
    stores_triangle = g.parts == 1;
#if COOPERATE
    if (g.parts > 1)
      stores_triangle = take_ticket(counters + p.item, g.parts) == g.parts - 1;
#endif
  }
  real2 pivot = pivot_of(real_part(*strip_at(&p, &room, (uint2)(0, 0))));
  uint positive = 0; // how many of the leading minors are
  UNROLL
  for (int left = 0; left < WIDTH; left += STRIP) {
    NO_UNROLL
    for (uint j = left; j < min(left + (uint)STRIP, g.cols); j++) {
      positive += positive == j && pivot.x > 0;
      pivot = eliminate(&p, &room, row, WIDTH - 1 - left, j, pivot);
    }
    finish_diagonal(&p, &room, left);
    BARRIER(CLK_LOCAL_MEM_FENCE);
    store_strip(&p, &room, left, stores_triangle);
  }
  if (is_leader(&p)) {
    global int *info = integer_at(info_data, info_layout, p.item, 0);
    report(info, g.first, false);
    if (positive < g.cols)
      report(info, g.first + positive, true);
  }
}
