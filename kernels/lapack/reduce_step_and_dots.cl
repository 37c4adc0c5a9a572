// A step of a reduction that also takes the next x's dot products with the panel, which spares a
// GPU one launch in three. A work-group has ROWS rows, and leaves their share of each product in
// `next_dots`. Every group of the next launch adds those up for itself.
//
// The time is that of waiting for memory. So the columns are dealt out to several threads of a row,
// and all loads come first.
#include "lapack/parts/reduction_step.cl"

#define SHARES (GROUP_SIZE / ROWS)
#define COLUMNS_EACH (COLUMNS / SHARES)
#define LANES 8 // that share a sum down a column

typedef struct {
  union {
    number lanes[(FIRST + COLUMNS) * LANES];
    row_sums rows[GROUP_SIZE];
  } sums;
  real forms[GROUP_SIZE];
  row_sums weights[COLUMNS];
  head_sums heads[SHARES];
} shared;

INLINE number sum_of_lanes(const local shared *room, uint column) {
  number sum = ZERO;
  UNROLL
  for (int lane = 0; lane < LANES; lane++)
    sum += room->sums.lanes[column * LANES + lane];
  return sum;
}

// x' M x came too late for the launch before.
INLINE void gather_dots(const reduction *r, const matrix *dots, local shared *room) {
  real form = 0;
  UNROLL_BY_4
  for (uint i = r->s.top + thread_index(); IS_HERMITIAN && i < r->s.order; i += GROUP_SIZE)
    form += real_part(multiply(conjugate(column_of_p(r, r->s.x)[i]), column_of_p(r, PRODUCT)[i]));
  room->forms[thread_index()] = form;
  number sums[CEIL_DIV((FIRST + COLUMNS) * LANES, GROUP_SIZE)] = {ZERO};
  UNROLL_BY_4
  for (uint group = thread_index() % LANES; group < r->s.groups_each; group += LANES) {
    UNROLL
    for (int pass = 0; pass * GROUP_SIZE < (FIRST + COLUMNS) * LANES; pass++) {
      const uint column = (pass * GROUP_SIZE + thread_index()) / LANES;
      if (column < FIRST + r->s.count)
        sums[pass] += load(COMPUTE, dense_address(dots, group, column));
    }
  }
  UNROLL
  for (int pass = 0; pass * GROUP_SIZE < (FIRST + COLUMNS) * LANES; pass++)
    if (pass * GROUP_SIZE + thread_index() < (FIRST + COLUMNS) * LANES)
      room->sums.lanes[pass * GROUP_SIZE + thread_index()] = sums[pass];
}

INLINE void take_next_dots(const reduction *r, uint first, uint columns, local shared *room) {
  number x[ROWS / LANES];
  const uint own = first + thread_index() % LANES;
  UNROLL
  for (int i = 0; i < ROWS / LANES; i++)
    x[i] = column_of_q(r, !r->s.x)[own + i * LANES];
  UNROLL
  for (int pass = 0; pass * GROUP_SIZE < (FIRST + COLUMNS) * LANES; pass++) {
    const uint item = pass * GROUP_SIZE + thread_index();
    if (item >= columns * LANES)
      continue;
    number sum = ZERO;
    UNROLL
    for (int i = 0; i < ROWS / LANES; i++)
      sum = multiply_add(conjugate(column_of_q(r, item / LANES)[own + i * LANES]), x[i], sum);
    room->sums.lanes[item] = sum;
  }
}

// The panels have zeros past their last row. There are more threads than they have columns.
KERNEL reduce_step_and_dots(STEP_PARAMETERS, OPERAND(dots), OPERAND(next_dots)) {
  local shared room;
  if (is_spare_group())
    return;
  const reduction r = open_reduction(STEP_ARGUMENTS);
  const uint batch = group_index() / s.groups_each, group = group_index() % s.groups_each;
  const uint thread = thread_index(), share = thread / ROWS;
  const uint first = s.top + group * ROWS, i = first + thread % ROWS;

  number factors[COLUMNS_EACH];
  UNROLL
  for (int c = 0; c < COLUMNS_EACH; c++) {
    const uint k = c * SHARES + share;
    factors[c] = k < s.count ? column_of_q(&r, partner_of_column(k))[i] : ZERO;
  }
  const row_sums own_row = read_row(&r, i), head_row = read_row(&r, s.head);
  const number x = column_of_p(&r, s.x)[i], head_x = head_of_x(&r);
  const number at_head = thread < s.count ? column_of_p(&r, FIRST + thread)[s.head] : ZERO;
  const matrix dots = open_matrix(dots_data, COMPUTE, dots_layout, batch);
  if (s.reflects)
    gather_dots(&r, &dots, &room);
  BARRIER(CLK_LOCAL_MEM_FENCE);

  const reflector h = reflector_of(head_x, s.reflects ? real_part(sum_of_lanes(&room, s.x)) : 0);
  if (thread < s.count)
    room.weights[thread] = weights_of_column(&h, at_head, sum_of_lanes(&room, FIRST + thread));
  if (IS_HERMITIAN && s.reflects && thread < 16) {
    real form = 0;
    UNROLL
    for (int other = 0; other < GROUP_SIZE; other += 16)
      form += room.forms[thread + other];
    room.forms[thread] = form;
  }
  BARRIER(CLK_LOCAL_MEM_FENCE);

  row_sums sums = {ZERO, ZERO};
  head_sums head = {ZERO, 0};
  UNROLL
  for (int c = 0; c < COLUMNS_EACH; c++) {
    const uint k = c * SHARES + share;
    if (k < s.count) {
      sums = plus_column(sums, factors[c], room.weights[k]);
      head = IS_HERMITIAN ? plus_partners(head, room.weights[k], room.weights[k ^ 1]) : head;
    }
  }
  room.sums.rows[thread] = sums;
  if (thread % ROWS == 0)
    room.heads[share] = head;
  BARRIER(CLK_LOCAL_MEM_FENCE);

  if (share == 0 && i < s.order) {
    real form = 0;
    UNROLL
    for (int other = 0; other < 16; other++)
      form += IS_HERMITIAN && s.reflects ? room.forms[other] : 0;
    sums = start_row(&h, own_row);
    head = start_head(&h, head_row, form);
    UNROLL
    for (int other = 0; other < SHARES; other++) {
      sums.product += room.sums.rows[thread + other * ROWS].product;
      sums.next += room.sums.rows[thread + other * ROWS].next;
      head.product += room.heads[other].product;
      head.form += room.heads[other].form;
    }
    finish_row(&r, &h, head, i, x, sums);
  }
  BARRIER(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  const uint columns = s.continues ? FIRST + s.count + s.reflects * (1 + IS_HERMITIAN) : 0;
  take_next_dots(&r, first, columns, &room);
  BARRIER(CLK_LOCAL_MEM_FENCE);
  const matrix next_dots = open_matrix(next_dots_data, COMPUTE, next_dots_layout, batch);
  if (thread < columns)
    store(COMPUTE, dense_address(&next_dots, group, thread), sum_of_lanes(&room, thread));
}
