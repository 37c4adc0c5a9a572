#include "api/quantised.h"

#include "base/error.h"

hone_status hn_bytes_of_view(const hone_view *view, hone_view *bytes) {
  const hn_type_traits *type = hn_traits_of(view->type);
  const char *name = view->name;
  const bool along_rows = hn_has_blocks_along_rows(view);
  *bytes = *view;
  bytes->type = HONE_I8;
  if (view->storage != HONE_DENSE)
    return hn_fail(HONE_INVALID_ARGUMENT, name,
                   "%s is %s, so it must be dense, and start with a block of %d elements", name,
                   type->name, type->block_elements);
  if (view->rows <= 0 || view->cols <= 0) // the usual checks see to these
    return HONE_SUCCESS;
  const int64_t lines = along_rows ? view->rows : view->cols;
  if ((view->row_stride == 1) == (view->col_stride == 1) && (view->row_stride != 1 || lines > 1))
    return hn_fail(
        HONE_INVALID_STRIDE, name,
        "%s is %s with strides %lld and %lld, and just the one along its blocks must be 1", name,
        type->name, (long long)view->row_stride, (long long)view->col_stride);
  int64_t *length = along_rows ? &bytes->cols : &bytes->rows;
  if (*length % type->block_elements != 0)
    return hn_fail(HONE_INVALID_SIZE, name,
                   "%s is %s, and a %s of %lld elements is no whole number of its blocks of %d",
                   name, type->name, along_rows ? "row" : "column", (long long)*length,
                   type->block_elements);
  if (*length > INT32_MAX)
    return hn_fail(HONE_INVALID_SIZE, name,
                   "%s is %s, and its blocks run for %lld elements; the limit is 2^31 - 1", name,
                   type->name, (long long)*length);
  *length = hn_bytes_of(view->type, *length);
  return HONE_SUCCESS;
}

void hn_restore_blocks(const hone_view *view, hn_operand *operand) {
  const bool along_rows = hn_has_blocks_along_rows(view);
  if ((along_rows ? view->rows : view->cols) == 1) // so that one stride alone is 1
    *(along_rows ? &operand->at.row_stride : &operand->at.col_stride) = 0;
  operand->type = view->type;
  operand->rows = hn_min(view->rows, HN_HUGE);
  operand->cols = hn_min(view->cols, HN_HUGE);
}
