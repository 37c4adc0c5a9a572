// A factor of a product on the host, whatever its structure and storage.
#ifndef HONE_CLI_WORKBENCH_MATRIX_H
#define HONE_CLI_WORKBENCH_MATRIX_H

#include "workbench/formula.h"
#include "workbench/operand.h"

// Start from the first three.
typedef struct cli_matrix {
  cli_factor factor;
  const cli_operand *operand;
  const hone_window *window;
  hone_scalar *values; // what its lines run over
  int64_t group;       // of a convolution, whose patches it is
} cli_matrix;

// Part of a row or a column, as a walk through values that repeat.
typedef struct cli_line {
  const hone_scalar *values;
  int64_t period, at, step;
} cli_line;

// Its first value, which is zero where nothing is stored or implied.
hone_scalar cli_matrix_element(const cli_matrix *matrix, int64_t row, int64_t col, int64_t batch);

// The element of the image that a window's tap meets at a position; -1 in the padding.
int64_t cli_image_index(const hone_window *window, int64_t group, int64_t position, int64_t tap);

// Makes it ready for lines of up to so many elements. The caller frees its values.
hone_status cli_matrix_open(cli_matrix *matrix, int64_t longest);

// The `count` elements from (row, col) on, which hold until the matrix's next line.
cli_line cli_matrix_line(cli_matrix *matrix, int64_t row, int64_t col, int64_t batch, bool is_row,
                         int64_t count);

static inline hone_scalar cli_line_next(cli_line *line) {
  const hone_scalar value = line->values[line->at];
  line->at += line->at + line->step < line->period ? line->step : line->step - line->period;
  return value;
}

#endif
