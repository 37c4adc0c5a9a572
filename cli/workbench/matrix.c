#include "workbench/matrix.h"

#include <stdlib.h>

#include "api/quantised.h"
#include "blocks.h"
#include "workbench/elements.h"

int64_t cli_image_index(const hone_window *window, int64_t group, int64_t position, int64_t tap) {
  int64_t out_h = 1;
  int64_t out_w = 1;
  hone_window_output(window, &out_h, &out_w);
  const int64_t own = window->channels / window->groups;
  const int64_t area = window->kernel_h * window->kernel_w;
  const int64_t channel = group * own + (window->channels_last ? tap % own : tap / area);
  const int64_t place = window->channels_last ? tap / own : tap % area;
  const int64_t y = position / out_w * window->stride_h - window->pad_h +
                    place / window->kernel_w * window->dilation_h;
  const int64_t x = position % out_w * window->stride_w - window->pad_w +
                    place % window->kernel_w * window->dilation_w;
  if (y < 0 || y >= window->height || x < 0 || x >= window->width)
    return -1;
  return window->channels_last ? (y * window->width + x) * window->channels + channel
                               : (channel * window->height + y) * window->width + x;
}

static hone_scalar value_at(const cli_matrix *matrix, int64_t address) {
  const hone_scalar value = cli_operand_element(matrix->operand, address);
  return matrix->factor.view.conjugate ? hn_conjugate(value) : value;
}

static hone_scalar weight_at(const cli_matrix *matrix, int64_t row, int64_t col, int64_t batch) {
  const hone_view *view = &matrix->factor.view;
  const cli_operand *operand = matrix->operand;
  const int64_t block = cli_address(view, row, col, batch) % operand->period;
  const int64_t index = hn_has_blocks_along_rows(view) ? col : row;
  return hone_real(cli_weight(view->type, (const char *)operand->pattern + block,
                              index % hn_traits_of(view->type)->block_elements));
}

hone_scalar cli_matrix_element(const cli_matrix *matrix, int64_t row, int64_t col, int64_t batch) {
  const hone_view *view = &matrix->factor.view;
  if (row >= view->rows || col >= view->cols)
    return HN_ZERO;
  if (hn_is_quantised(view->type))
    return weight_at(matrix, row, col, batch);
  if (matrix->factor.is_patches) {
    const int64_t index = cli_image_index(matrix->window, matrix->group, row, col);
    return index < 0 ? HN_ZERO : value_at(matrix, cli_address(view, index, 0, batch));
  }
  if (row == col && view->structure == HONE_UNIT_TRIANGULAR)
    return HN_ONE;
  const cli_diagonals stored = cli_stored_diagonals(view);
  const bool is_hermitian = view->structure == HONE_HERMITIAN;
  if (cli_lies_within(stored, row, col)) {
    const hone_scalar value = value_at(matrix, cli_address(view, row, col, batch));
    return is_hermitian && row == col ? hone_real(value.real) : value;
  }
  // NOLINTBEGIN(readability-suspicious-call-argument): it is the reflection
  if (!hn_is_mirrored(view->structure) || !cli_lies_within(stored, col, row))
    return HN_ZERO;
  const hone_scalar value = value_at(matrix, cli_address(view, col, row, batch));
  // NOLINTEND(readability-suspicious-call-argument)
  return is_hermitian ? hn_conjugate(value) : value;
}

// Then a line of any length runs over the pattern itself. Other lines are written out.
static bool follows_pattern(const cli_matrix *matrix) {
  const hone_view *view = &matrix->factor.view;
  return view->structure == HONE_GENERAL && view->storage == HONE_DENSE &&
         !matrix->factor.is_patches && !hn_is_quantised(view->type) &&
         matrix->operand->period <= CLI_LONGEST_PERIOD;
}

hone_status cli_matrix_open(cli_matrix *matrix, int64_t longest) {
  const int64_t period = follows_pattern(matrix) ? matrix->operand->period : 0;
  matrix->values = calloc((size_t)(period ? period : longest), sizeof(hone_scalar));
  if (!matrix->values)
    return hn_fail_memory();
  for (int64_t i = 0; i < period; i++)
    matrix->values[i] = value_at(matrix, i);
  return HONE_SUCCESS;
}

cli_line cli_matrix_line(cli_matrix *matrix, int64_t row, int64_t col, int64_t batch, bool is_row,
                         int64_t count) {
  const hone_view *view = &matrix->factor.view;
  if (follows_pattern(matrix)) {
    const int64_t period = matrix->operand->period;
    const int64_t step = (is_row ? view->col_stride : view->row_stride) % period;
    return (cli_line){matrix->values, period, cli_address(view, row, col, batch) % period,
                      step < 0 ? step + period : step};
  }
  for (int64_t i = 0; i < count; i++)
    matrix->values[i] =
        cli_matrix_element(matrix, is_row ? row : row + i, is_row ? col + i : col, batch);
  return (cli_line){matrix->values, count, 0, 1};
}
