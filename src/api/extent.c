#include "api/extent.h"

#include "base/diophantine.h"
#include "base/types.h"

// A dense operand with the same addresses as one that is no band.
static hn_operand as_dense(hn_operand operand) {
  if (hn_is_packed(&operand)) {
    operand.rows = hn_product(operand.rows, operand.rows + 1) / 2;
    operand.cols = 1;
    operand.at.row_stride = 1;
  }
  return operand;
}

// Addresses are linear, so a band's extremes are at the corners of its outline.
static void band_extent(const hn_operand *band, int64_t *lowest, int64_t *highest) {
  const hn_layout *at = &band->at;
  const int64_t last_col = hn_min(band->cols - 1, band->rows - 1 + at->last_diagonal);
  const int64_t corner_cols[] = {0, at->last_diagonal, band->rows - 1 + at->first_diagonal,
                                 last_col};
  *lowest = *highest = 0;
  for (int corner = 0; corner < 2 * HN_COUNT(corner_cols); corner++) {
    const int64_t j = hn_clamp(corner_cols[corner / 2], 0, last_col);
    const int64_t diagonal = corner % 2 ? at->first_diagonal : at->last_diagonal;
    const int64_t down = hn_product(hn_clamp(j - diagonal, 0, band->rows - 1), at->row_stride);
    const int64_t across = hn_product(j, at->col_stride);
    const bool overflows = hn_abs(down) == HN_HUGE || hn_abs(across) == HN_HUGE;
    *lowest = hn_min(*lowest, down + across);
    *highest = hn_max(*highest, overflows ? HN_HUGE : down + across);
  }
}

void hn_extent(const hn_operand *operand, int64_t batch, int64_t *lowest, int64_t *highest) {
  if (hn_is_dense(operand)) {
    hn_span(operand, batch, lowest, highest);
    return;
  }
  if (!hn_is_band(operand)) {
    const hn_operand dense = as_dense(*operand);
    hn_span(&dense, batch, lowest, highest);
    return;
  }
  const int64_t reach = hn_product(batch - 1, operand->at.batch_stride);
  band_extent(operand, lowest, highest);
  *lowest += operand->at.offset + hn_min(reach, 0);
  *highest += operand->at.offset + hn_max(reach, 0);
}

// Two elements meet if steps along the axes, the last of them forwards, lead back to the start.
static bool dense_overlaps_itself(const hn_operand *dense, int64_t batch) {
  const hn_axis axes[] = {{dense->at.row_stride, dense->rows - 1},
                          {dense->at.col_stride, dense->cols - 1},
                          {dense->at.batch_stride, hn_inner_steps(dense, batch)},
                          {dense->at.outer.stride, hn_outer_steps(dense, batch)}};
  hn_equation either_way = {.count = 0};
  for (int i = 0; i < HN_COUNT(axes); i++) {
    if (axes[i].last == 0)
      continue;
    hn_equation cycle = either_way;
    hn_add_term(&cycle, axes[i].stride, 1, axes[i].last);
    if (hn_is_solvable(&cycle, &(int64_t){HN_HUGE}))
      return true;
    hn_add_term(&either_way, axes[i].stride, -axes[i].last, axes[i].last);
  }
  return false;
}

// The rows and columns that a band reaches.
static hn_operand outline_of(hn_operand band) {
  band.rows = hn_min(band.rows, band.cols - band.at.first_diagonal);
  band.cols = hn_min(band.cols, band.rows + band.at.last_diagonal);
  return band;
}

// A column for each of the band's, and a row for each diagonal.
static hn_operand band_array_of(hn_operand band) {
  band.cols = outline_of(band).cols;
  band.rows = band.at.last_diagonal - band.at.first_diagonal + 1;
  band.at.offset -= band.at.last_diagonal * band.at.row_stride;
  band.at.col_stride += band.at.row_stride;
  return band;
}

// A band lies within its outline and within its band arrays, by columns and by rows, so any of the
// three may show that it is sound. The strides do not tell which array is meant: both may be 1.
bool hn_overlaps_itself(const hn_operand *operand, int64_t batch) {
  if (hn_is_dense(operand))
    return dense_overlaps_itself(operand, batch);
  if (!hn_is_band(operand))
    return dense_overlaps_itself((hn_operand[]){as_dense(*operand)}, batch);
  const hn_operand covers[] = {band_array_of(*operand), band_array_of(hn_transpose(*operand)),
                               outline_of(*operand)};
  for (int i = 0; i < HN_COUNT(covers); i++)
    if (!dense_overlaps_itself(&covers[i], batch))
      return false;
  return true;
}

// Adds `sign` times the address of any byte in the rectangles of a batch.
static void add_address(hn_equation *equation, const hn_footprint *dense, int sign) {
  const hn_operand *operand = &dense->operand;
  const int64_t size = sign * hn_size(operand->type);
  equation->target -= sign * dense->origin + operand->at.offset * size;
  hn_add_term(equation, sign, 0, hn_size(operand->type) - 1);
  if (operand->rows > 1)
    hn_add_term(equation, operand->at.row_stride * size, 0, operand->rows - 1);
  if (operand->cols > 1)
    hn_add_term(equation, operand->at.col_stride * size, 0, operand->cols - 1);
  if (dense->batch > 1)
    hn_add_term(equation, operand->at.batch_stride * size, 0,
                hn_inner_steps(operand, dense->batch));
  if (operand->at.outer.inner_count)
    hn_add_term(equation, operand->at.outer.stride * size, 0,
                hn_outer_steps(operand, dense->batch));
}

static bool rectangles_overlap(const hn_footprint *a, const hn_footprint *b, int64_t *effort) {
  hn_equation equal_addresses = {.count = 0};
  add_address(&equal_addresses, a, 1);
  add_address(&equal_addresses, b, -1);
  return hn_is_solvable(&equal_addresses, effort);
}

static bool stores_all(const hn_operand *block) {
  return block->at.first_diagonal <= 1 - block->rows && block->at.last_diagonal >= block->cols - 1;
}

static bool stores_nothing(const hn_operand *block) {
  return block->at.first_diagonal >= block->cols || block->at.last_diagonal <= -block->rows;
}

// A triangle whose square is met is halved, until a block is either clear or all stored.
static bool blocks_overlap(const hn_footprint *a, const hn_footprint *b, int64_t *effort) {
  const hn_operand *whole = &a->operand;
  if (stores_nothing(whole) || stores_nothing(&b->operand) || !rectangles_overlap(a, b, effort))
    return false;
  if (*effort < 0 || (stores_all(whole) && stores_all(&b->operand)))
    return true;
  if (stores_all(whole))
    return blocks_overlap(b, a, effort);
  const int64_t top = whole->rows >= whole->cols ? whole->rows / 2 : 0;
  const int64_t left = top > 0 ? 0 : whole->cols / 2;
  hn_footprint half = *a;
  half.operand = hn_block(*whole, top, left, whole->rows - top, whole->cols - left);
  if (blocks_overlap(b, &half, effort))
    return true;
  half.operand = hn_block(*whole, 0, 0, top ? top : whole->rows, left ? left : whole->cols);
  return blocks_overlap(b, &half, effort);
}

// The same elements with dense storage, or for a band, its array.
static hn_footprint dense_cover(hn_footprint footprint) {
  hn_operand *operand = &footprint.operand;
  hn_layout *at = &operand->at;
  if (hn_is_dense(operand)) {
    if (at->unit_diagonal)
      *(hn_is_lower(operand) ? &at->last_diagonal : &at->first_diagonal) +=
          hn_is_lower(operand) ? -1 : 1;
    return footprint;
  }
  if (hn_is_band(operand))
    *operand = band_array_of(hn_is_by_columns(operand) ? *operand : hn_transpose(*operand));
  else
    *operand = as_dense(*operand);
  at->first_diagonal = -HN_HUGE;
  at->last_diagonal = HN_HUGE;
  return footprint;
}

static bool ends_before(const hn_footprint *a, const hn_footprint *b) {
  int64_t a_lowest, a_highest, b_lowest, b_highest;
  hn_extent(&a->operand, a->batch, &a_lowest, &a_highest);
  hn_extent(&b->operand, b->batch, &b_lowest, &b_highest);
  return a->origin + (a_highest + 1) * hn_size(a->operand.type) <=
         b->origin + b_lowest * hn_size(b->operand.type);
}

bool hn_overlap(const hn_footprint *a, const hn_footprint *b, int64_t *effort) {
  if (hn_is_general(&a->operand) && hn_is_general(&b->operand))
    return rectangles_overlap(a, b, effort);
  if (ends_before(a, b) || ends_before(b, a))
    return false;
  const hn_footprint covers[] = {dense_cover(*a), dense_cover(*b)};
  return blocks_overlap(&covers[0], &covers[1], effort);
}
