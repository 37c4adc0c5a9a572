#include "plan/operand.h"

hn_operand hn_dense(cl_mem buffer, hone_type type, int64_t rows, int64_t cols) {
  return hn_dense_in((hn_place){.buffer = buffer}, type, rows, cols);
}

hn_operand hn_dense_in(hn_place place, hone_type type, int64_t rows, int64_t cols) {
  const int64_t column = hn_is_quantised(type) ? hn_bytes_of(type, rows) : rows;
  return (hn_operand){.place = place,
                      .type = type,
                      .rows = rows,
                      .cols = cols,
                      .at = {.row_stride = 1,
                             .col_stride = column,
                             .batch_stride = hn_product(column, cols),
                             .first_diagonal = -HN_HUGE,
                             .last_diagonal = HN_HUGE}};
}

hn_operand hn_transpose(hn_operand operand) {
  hn_operand result = operand;
  result.rows = operand.cols;
  result.cols = operand.rows;
  result.at.row_stride = operand.at.col_stride;
  result.at.col_stride = operand.at.row_stride;
  result.at.row_growth = operand.at.col_growth;
  result.at.col_growth = operand.at.row_growth;
  result.at.first_diagonal = -operand.at.last_diagonal;
  result.at.last_diagonal = -operand.at.first_diagonal;
  result.at.main_diagonal = -operand.at.main_diagonal;
  return result;
}

hn_operand hn_conjugated(hn_operand operand) {
  operand.at.conjugate = hn_is_complex(operand.type) && !operand.at.conjugate;
  return operand;
}

// How far index `steps` lies along a dimension whose stride changes by `growth` at each step.
static int64_t distance(int64_t steps, int64_t stride, int growth) {
  return steps * stride + (growth ? growth * (steps * (steps - 1) / 2) : 0);
}

hn_operand hn_block(hn_operand operand, int64_t row, int64_t col, int64_t rows, int64_t cols) {
  hn_layout *at = &operand.at;
  if (hn_is_quantised(operand.type))
    at->offset += at->row_stride == 1 ? hn_bytes_of(operand.type, row) + col * at->col_stride
                                      : hn_bytes_of(operand.type, col) + row * at->row_stride;
  else
    at->offset += distance(row, at->row_stride, at->row_growth) +
                  distance(col, at->col_stride, at->col_growth);
  at->row_stride += row * at->row_growth;
  at->col_stride += col * at->col_growth;
  at->first_diagonal -= col - row;
  at->last_diagonal -= col - row;
  at->main_diagonal -= col - row;
  operand.rows = rows;
  operand.cols = cols;
  return operand;
}

hn_operand hn_upside_down(hn_operand operand) {
  hn_layout *at = &operand.at;
  at->offset += distance(operand.rows - 1, at->row_stride, at->row_growth);
  at->row_stride = -(at->row_stride + (operand.rows - 2) * at->row_growth);
  return operand;
}

hn_operand hn_batch_from(hn_operand operand, int64_t index) {
  if (operand.at.outer.inner_count)
    operand.at.outer.first += (cl_uint)index;
  else
    operand.at.offset += index * operand.at.batch_stride;
  return operand;
}

hn_operand hn_structured_like(hn_operand operand, const hn_operand *model) {
  operand.at.first_diagonal = model->at.first_diagonal;
  operand.at.last_diagonal = model->at.last_diagonal;
  operand.at.main_diagonal = model->at.main_diagonal;
  operand.at.unit_diagonal = model->at.unit_diagonal;
  operand.at.hermitian = model->at.hermitian;
  operand.at.mirrored = model->at.mirrored;
  return operand;
}

void hn_span(const hn_operand *operand, int64_t batch, int64_t *lowest, int64_t *highest) {
  const int64_t reaches[] = {hn_product(operand->rows - 1, operand->at.row_stride),
                             hn_product(operand->cols - 1, operand->at.col_stride),
                             hn_product(hn_inner_steps(operand, batch), operand->at.batch_stride),
                             hn_product(hn_outer_steps(operand, batch), operand->at.outer.stride)};
  int64_t below = 0;
  int64_t above = 0;
  for (int i = 0; i < HN_COUNT(reaches); i++) {
    below += hn_min(reaches[i], 0);
    above += hn_max(reaches[i], 0);
  }
  *lowest = operand->at.offset + below;
  *highest = operand->at.offset + above;
}
