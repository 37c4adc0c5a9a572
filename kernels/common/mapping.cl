// The operands, scalars and arithmetic of element-wise work; src/plan/problem.h lists the
// operations. A kernel first defines MAPPED, the type that it computes in, and the two products of
// that type: SCALE_MAPPED and MULTIPLY_MAPPED.
#pragma once

#include "common/division.cl"
#include "common/items.cl"
#include "common/operations.cl"

#define DIVIDES (OPERATION == DIV || OPERATION == DIV_NO_NAN)
#define PAIRWISE (OPERATION == HAD || DIVIDES)
#define WRITES_X (OPERATION == SWAP || OPERATION == ROT || OPERATION == ROTM)

// Each vector of n elements has `groups_each` work-groups, which take `share` elements each.
typedef struct {
  long n, share;
  uint groups_each, unused;
} map_grid;

// The end of a kernel's parameter list, as hn_emit_map fills it, and the opening of those. An
// operation that lacks y has x in its place, and ignores it.
#if PAIRWISE || OPERATION == ROTM
#define Y_PARAMETER , OPERAND(y)
#define Y_ARGUMENT y_data, y_layout
#else
#define Y_PARAMETER
#define Y_ARGUMENT x_data, x_layout
#endif
#define MAPPING_PARAMETERS                                                                         \
  number alpha, number beta, OPERAND(x), OPERAND(z) Y_PARAMETER ITEMS_PARAMETER
#define OPEN_MAPPING(m, batch)                                                                     \
  open_mapping(m, batch, ITEM_OF(batch), x_data, x_layout, Y_ARGUMENT, z_data, z_layout)

typedef struct {
  matrix x, y, z;
  number alpha, beta;
  real flag, h11, h21, h12, h22; // ROTM's
  bool reads_x, reads_z;
} mapping;

// As BLAS packs it: entries that the flag fixes at 1 or -1 are not read.
INLINE void read_modified_rotation(mapping *m) {
  m->flag = real_part(vector_element(&m->y, 0));
  m->h11 = m->flag == 0 ? 1 : real_part(vector_element(&m->y, 1));
  m->h21 = m->flag > 0 ? -1 : real_part(vector_element(&m->y, 2));
  m->h12 = m->flag > 0 ? 1 : real_part(vector_element(&m->y, 3));
  m->h22 = m->flag == 0 ? 1 : real_part(vector_element(&m->y, 4));
}

// Returns false if there is nothing to do.
INLINE bool open_mapping(mapping *m, uint batch, item own, OPERAND(x), OPERAND(y), OPERAND(z)) {
  m->x = moved(open_matrix(x_data, A_TYPE, x_layout, batch), own.a_offset);
  m->y = open_matrix(y_data, B_TYPE, y_layout, batch);
  m->z = moved(open_matrix(z_data, C_TYPE, z_layout, batch), own.c_offset);
  m->alpha = own.alpha;
  m->beta = own.beta;
  m->reads_x = WRITES_X || (OPERATION != SCAL && !is_zero(m->alpha));
  m->reads_z = WRITES_X || OPERATION == SCAL || !is_zero(m->beta);
  if (OPERATION == ROTM)
    read_modified_rotation(m);
  return OPERATION != ROTM || m->flag != -2;
}

INLINE MAPPED quotients(MAPPED x, MAPPED y) {
  union {
    MAPPED whole;
    number each[sizeof(MAPPED) / sizeof(number)];
  } a = {x}, b = {y};
  UNROLL
  for (int i = 0; i < sizeof(MAPPED) / sizeof(number); i++)
    a.each[i] = OPERATION == DIV_NO_NAN && is_zero(b.each[i]) ? ZERO : divide(a.each[i], b.each[i]);
  return a.whole;
}

INLINE void apply(const mapping *m, MAPPED *x, MAPPED y, MAPPED *z) {
  const MAPPED old_x = *x;
  const MAPPED old_z = *z;
  if (OPERATION == SCAL) {
    *z = SCALE_MAPPED(m->alpha, old_z);
  } else if (OPERATION == SWAP) {
    *x = old_z;
    *z = old_x;
  } else if (OPERATION == ROT) {
    *x = real_part(m->beta) * old_x + SCALE_MAPPED(m->alpha, old_z);
    *z = real_part(m->beta) * old_z - SCALE_MAPPED(conjugate(m->alpha), old_x);
  } else if (OPERATION == ROTM) {
    *x = m->h11 * old_x + m->h12 * old_z;
    *z = m->h21 * old_x + m->h22 * old_z;
  } else {
    const MAPPED term = OPERATION == HAD        ? MULTIPLY_MAPPED(old_x, y)
                        : DIVIDES && m->reads_x ? quotients(old_x, y)
                                                : old_x;
    const MAPPED product = SCALE_MAPPED(m->alpha, term);
    const MAPPED kept = SCALE_MAPPED(m->beta, old_z);
    *z = !m->reads_z ? product : m->reads_x ? product + kept : kept;
  }
}
