#include "check/formats.h"

#include "blocks.h"

const hone_type check_formats[CHECK_FORMATS] = {
    HONE_Q4_0, HONE_Q8_0,  HONE_Q4_1, HONE_Q4_K,    HONE_Q5_0,    HONE_Q5_1, HONE_Q6_K,
    HONE_Q5_K, HONE_MXFP4, HONE_I8,   HONE_F8_E4M3, HONE_F8_E5M2, HONE_F16,  HONE_BF16};

hone_type check_draw_format(check_trial *trial, int count) {
  return check_formats[cli_between(&trial->choices, 0, count - 1)];
}

int check_recipe_of(const check_trial *trial, int count) {
  return (trial->variant + (int)trial->type - HONE_F16) % count;
}

int64_t check_whole_blocks(hone_type type, int64_t length) {
  const int block = hn_traits_of(type)->block_elements;
  return length == 0 ? 0 : hn_max(1, (length + block / 2) / block) * block;
}

check_operand check_matrix_in(const check_trial *trial, const char *name, hone_type type,
                              bool by_rows, int64_t rows, int64_t cols) {
  check_operand matrix = check_matrix(trial, name, rows, cols);
  matrix.type = type;
  matrix.layout = by_rows ? HONE_ROW_MAJOR : HONE_COL_MAJOR;
  matrix.scale = hn_is_quantised(type) ? CLI_BLOCK_GRAIN : 0;
  return matrix;
}

void check_add_typed(check_trial *trial, check_operand *slot, check_operand operand) {
  check_input(trial, slot, operand, trial->alpha);
  check_note(trial, " in %s by %s", hn_type_name(operand.type),
             operand.layout == HONE_ROW_MAJOR ? "rows" : "columns");
}
