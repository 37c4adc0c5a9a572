#include "check/operand.h"

#include <string.h>

#include "base/integer.h"
#include "blocks.h"

int64_t check_line_count(const check_operand *operand) {
  return operand->layout == HONE_COL_MAJOR ? operand->cols : operand->rows;
}

int64_t check_line_length(const check_operand *operand) {
  const int64_t length = operand->layout == HONE_COL_MAJOR ? operand->rows : operand->cols;
  return hn_is_quantised(operand->type) ? hn_bytes_of(operand->type, length) : length;
}

int64_t check_extent(const check_operand *operand) {
  const int64_t rows = operand->rows;
  const int64_t cols = operand->cols;
  if (rows == 0 || cols == 0)
    return 0;
  if (operand->vector)
    return (rows - 1) * hn_abs(operand->ld) + 1;
  if (operand->storage == HONE_PACKED)
    return rows * (rows + 1) / 2;
  const int64_t last =
      operand->storage == HONE_BAND ? operand->kl + operand->ku + 1 : check_line_length(operand);
  return (check_line_count(operand) - 1) * operand->ld + last;
}

static int64_t batch_offset(const check_operand *operand, int64_t b) {
  if (operand->batch <= 1)
    return 0;
  if (!operand->inner)
    return b * operand->stride;
  return b % operand->inner * operand->stride + b / operand->inner * operand->outer_stride;
}

int64_t check_span(const check_operand *operand) {
  return batch_offset(operand, operand->batch - 1) + check_extent(operand);
}

static bool is_referenced(const check_operand *operand, int64_t i, int64_t j) {
  if (operand->storage == HONE_BAND && (i - j > operand->kl || j - i > operand->ku))
    return false;
  if (operand->structure == HONE_GENERAL)
    return true;
  if (i == j)
    return operand->structure != HONE_UNIT_TRIANGULAR;
  return (i < j) == (operand->uplo == HONE_UPPER);
}

static int64_t position(const check_operand *operand, int64_t i, int64_t j) {
  if (operand->vector)
    return (operand->ld < 0 ? i - (operand->rows - 1) : i) * operand->ld;

  const bool by_columns = operand->layout == HONE_COL_MAJOR;
  const int64_t line = by_columns ? j : i;
  const int64_t place = by_columns ? i : j;
  if (operand->storage == HONE_DENSE)
    return line * operand->ld + (hn_is_quantised(operand->type) ? 0 : place);
  if (operand->storage == HONE_BAND)
    return line * operand->ld + (by_columns ? operand->ku : operand->kl) + place - line;
  const bool lines_grow = by_columns == (operand->uplo == HONE_UPPER);
  return place + line * (lines_grow ? line + 1 : 2 * operand->rows - line - 1) / 2;
}

int64_t check_address(const check_operand *operand, int64_t i, int64_t j, int64_t b) {
  if (!is_referenced(operand, i, j))
    return CHECK_NOWHERE;
  const int64_t start = operand->listed ? (int64_t)operand->offsets[b]
                                        : (int64_t)operand->offset + batch_offset(operand, b);
  return start + position(operand, i, j);
}

hone_scalar check_element(const check_operand *operand, const void *contents, int64_t i, int64_t j,
                          int64_t b) {
  const bool hermitian = operand->structure == HONE_HERMITIAN;
  const int64_t address = check_address(operand, i, j, b);
  if (hn_is_quantised(operand->type))
    return hone_real(cli_weight(operand->type, (const char *)contents + address,
                                operand->layout == HONE_COL_MAJOR ? i : j));
  if (address != CHECK_NOWHERE) {
    const hone_scalar value = hn_load_scalar(operand->type, contents, address);
    return hermitian && i == j ? hone_real(value.real) : value;
  }
  if (i == j)
    return HN_ONE;
  const bool mirrored = hermitian || operand->structure == HONE_SYMMETRIC;
  const int64_t mirror = mirrored ? check_address(operand, j, i, b) : CHECK_NOWHERE;
  if (mirror == CHECK_NOWHERE)
    return HN_ZERO;
  const hone_scalar value = hn_load_scalar(operand->type, contents, mirror);
  return hermitian ? hn_conjugate(value) : value;
}

double check_block_offset(const check_operand *operand, int64_t i, int64_t j, int64_t b) {
  if (!hn_is_quantised(operand->type))
    return 0;
  return cli_weight_offset(operand->type, operand->before + check_address(operand, i, j, b),
                           operand->layout == HONE_COL_MAJOR ? i : j);
}

void check_set(check_operand *operand, int64_t i, int64_t j, int64_t b, hone_scalar value) {
  const int64_t address = check_address(operand, i, j, b);
  if (operand->structure == HONE_HERMITIAN && i == j) // its imaginary part keeps the NaN
    hn_store_scalar(hn_real_type(operand->type), operand->before, 2 * address, value);
  else if (address != CHECK_NOWHERE && !hn_is_quantised(operand->type))
    hn_store_scalar(operand->type, operand->before, address, value);
}

static void poison(check_operand *operand, unsigned tag) {
  // All ones are a NaN in fp8 and in a block's scale.
  const uint8_t byte = (uint8_t)(operand->type == HONE_I8 ? 0xa0U + tag : 0xffU);
  const uint16_t nan16 = (uint16_t)((operand->type == HONE_BF16 ? 0x7fa0U : 0x7d00U) + tag);
  const uint32_t nan32 = 0x7fa5a500U + tag;
  const uint64_t nan64 = UINT64_C(0x7ff5a5a5a5a5a500) + tag;
  const size_t part =
      (size_t)hn_size(hn_is_coded(operand->type) ? HONE_I8 : hn_real_type(operand->type));
  const void *nan = part == 1   ? (const void *)&byte
                    : part == 2 ? (const void *)&nan16
                    : part == 4 ? (const void *)&nan32
                                : &nan64;
  memcpy(operand->before, nan, part);
  const size_t bytes = check_bytes(operand);
  for (size_t done = part; done < bytes; done *= 2)
    memcpy(operand->before + done, operand->before, done < bytes - done ? done : bytes - done);
}

static double random_part(cli_random *random, hone_type type, bool whole) {
  if (type == HONE_I8)
    return (double)cli_between(random, INT8_MIN, INT8_MAX);
  if (type == HONE_I32) // as large as a product, or next to where it wraps
    return (double)(cli_between(random, -50000, 50000) + (cli_one_in(random, 4) ? INT32_MAX : 0));
  return whole ? (double)cli_between(random, -2, 2) : cli_uniform(random);
}

static void fill_blocks(check_operand *operand, int64_t b, cli_random *random, bool whole) {
  const int64_t blocks = check_line_length(operand) / hn_traits_of(operand->type)->block_bytes;
  for (int64_t line = 0; line < check_line_count(operand) && blocks > 0; line++)
    (whole ? cli_draw_whole_blocks : cli_draw_blocks)(
        operand->type, operand->before + check_address(operand, line, line, b), blocks, random);
}

void check_fill(check_operand *operand, cli_random *random, bool whole, unsigned tag) {
  poison(operand, tag);
  const double scale = operand->scale == 0 ? 1 : operand->scale;
  for (int64_t b = 0; b < operand->batch; b++) {
    if (operand->factor && hn_is_zero(operand->factor[operand->listed ? b : 0]))
      continue;
    if (hn_is_quantised(operand->type)) {
      fill_blocks(operand, b, random, whole);
      continue;
    }
    for (int64_t j = 0; j < operand->cols; j++)
      for (int64_t i = 0; i < operand->rows; i++) {
        const double real = scale * random_part(random, operand->type, whole);
        const double imag =
            hn_is_complex(operand->type) ? scale * random_part(random, operand->type, whole) : 0;
        check_set(operand, i, j, b, (hone_scalar){real, imag});
      }
  }
}
