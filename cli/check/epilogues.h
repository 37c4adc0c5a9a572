// The operands of hone_epilogue: drawing them, and their part in the oracle.
#ifndef HONE_CLI_CHECK_EPILOGUES_H
#define HONE_CLI_CHECK_EPILOGUES_H

#include "check/oracle.h"

enum {
  CHECK_BIAS = 1 << 0,
  CHECK_ROW_SCALE = 1 << 1,
  CHECK_COL_SCALE = 1 << 2,
  CHECK_ADDEND = 1 << 3,
  CHECK_GATE = 1 << 4
};

typedef struct check_epilogue {
  unsigned operands;
  hone_activation activation;
} check_epilogue;

// Together they have each operand and each activation, with a gate and without.
enum { CHECK_EPILOGUES = 7 };
extern const check_epilogue check_epilogues[CHECK_EPILOGUES];

// One of those, or as often none.
check_epilogue check_draw_epilogue(check_trial *trial);

// Places its operands, once A, B and C are placed. A factor of int8 beside floats always gets its
// scale, which keeps the result within half precision's range.
void check_add_epilogue(check_trial *trial, check_epilogue epilogue);

// Places a bias on the trial's side, in a batch of so many.
void check_add_bias(check_trial *trial, int64_t batch);

bool check_has_epilogue(const check_trial *trial);

// Puts minus infinity in some of the addend, if the trial is to have special values.
void check_plant_mask(check_trial *trial);

// For element (i, j) of problem b: the sum times its scales, and all that follows alpha and beta.
check_value check_with_scales(const check_trial *trial, check_value sum, int64_t i, int64_t j,
                              int64_t b);
check_value check_finished(const check_trial *trial, check_value value, int64_t i, int64_t j,
                           int64_t b);

#endif
