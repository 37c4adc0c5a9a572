// Brings A and B into the form that matrix units take: one type, whole, and aligned. What is not so
// already goes through scratch memory, a panel at a time.
#ifndef HONE_MATRIX_UNITS_INPUTS_H
#define HONE_MATRIX_UNITS_INPUTS_H

#include "plan/plan.h"

// The operand whose patches the kernel reads from the image. parts/pixels.cl has the same numbers.
typedef enum hn_gathered { HN_GATHERS_NONE = 0, HN_GATHERS_A = 1, HN_GATHERS_B = 2 } hn_gathered;

// A product, and the operands that stand in for its own. Both are lines x K.
typedef struct hn_inputs {
  const hn_problem *problem;
  hn_operand a, b;
  hn_gathered gathered;
} hn_inputs;

typedef struct hn_intake {
  hone_type type;
  int planes;            // 1, or 3 for an F32 operand that is split into BF16
  bool only_along_k;     // the kernel wants neighbouring elements along K
  bool gathers;          // it can read patches from an image
  int a_alignment;       // the least, in bytes, with which A is taken as it is
  int b_alignment;       // likewise
  int tile_m, tile_n;    // of a work-group
  int64_t longest;       // the most terms that a tile sums accurately, or 0 for any number
  const hn_space *space; // these two are the solver's, for `launch`
  const int *values;
  hone_status (*launch)(hn_plan *plan, const hn_inputs *inputs, const struct hn_intake *intake);
} hn_intake;

static inline bool hn_is_along_k(const hn_operand *lines) {
  return !hn_is_by_columns(lines);
}

// The most bytes, up to 128, that every stored row or column of the batch starts at a multiple of.
// 0 if neither has neighbouring elements, or if a stride is more than the kernels can count.
int hn_alignment(const hn_problem *problem, const hn_operand *operand);

// A and B as the kernel will find them.
typedef struct hn_taken_inputs {
  int a_alignment, b_alignment; // 128 if it is repacked, and 16 if it is gathered
  int64_t repacked[2];          // the bytes of each that cannot be taken as they are
  hn_gathered gathered;
} hn_taken_inputs;
hn_taken_inputs hn_inputs_as_taken(const hn_problem *problem, const hn_intake *intake);

// Calls intake->launch for each panel. Declines if not even a tile's lines fit in scratch memory.
hone_status hn_take_in(hn_plan *plan, const hn_problem *problem, const hn_intake *intake);

#endif
