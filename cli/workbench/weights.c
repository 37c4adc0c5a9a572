#include "workbench/weights.h"

#include <string.h>

#include "api/quantised.h"
#include "base/error.h"
#include "workbench/elements.h"

static bool starts_on_blocks(const hone_view *columns) {
  const int64_t bytes = hn_traits_of(columns->type)->block_bytes;
  return (int64_t)columns->offset % bytes == 0 && columns->col_stride % bytes == 0 &&
         columns->batch_stride % bytes == 0 && columns->outer_stride % bytes == 0;
}

// A block follows from its address, so that columns which share it agree. Returns whether all were
// in place already.
static bool place_blocks(const hone_view *columns, const cli_operand *drawn, char *memory) {
  const hn_type_traits *type = hn_traits_of(columns->type);
  const size_t bytes = (size_t)type->block_bytes;
  bool were_placed = true;
  for (int64_t matrix = 0; matrix < cli_count_matrices(columns); matrix++)
    for (int64_t col = 0; col < columns->cols; col++)
      for (int64_t row = 0; row < columns->rows; row += type->block_elements) {
        const int64_t address = cli_address(columns, row, col, matrix);
        const char *block =
            (const char *)drawn->pattern + (address - address % type->block_bytes) % drawn->period;
        were_placed &= memcmp(memory + address, block, bytes) == 0;
        memcpy(memory + address, block, bytes);
      }
  return were_placed;
}

// Elsewhere than at a block's start, the pattern's bytes could make a scale of NaN.
static hone_status shift_blocks(const hone_view *columns, cli_operand *drawn,
                                cli_operand *operand) {
  HN_TRY(cli_operand_make_pattern(drawn, operand->period, columns->type, 1));
  HN_TRY(cli_operand_spell_out(operand));
  place_blocks(columns, drawn, operand->pattern);
  if (place_blocks(columns, drawn, operand->pattern))
    return HONE_SUCCESS;
  return hn_fail(HONE_UNSUPPORTED, NULL,
                 "its blocks of %s overlap in part, so they cannot all be given values",
                 hn_type_name(columns->type));
}

hone_status cli_choose_weights(const hone_view *view, int64_t blocks, cli_operand *operand) {
  const hone_view columns = hn_has_blocks_along_rows(view) ? hone_transposed(*view) : *view;
  const int64_t period = blocks * hn_traits_of(view->type)->block_bytes;
  HN_TRY(cli_operand_make_pattern(operand, period, view->type, 1));
  if (starts_on_blocks(&columns))
    return HONE_SUCCESS;
  cli_operand drawn = {0};
  const hone_status status = shift_blocks(&columns, &drawn, operand);
  cli_operand_destroy(&drawn);
  return status;
}
