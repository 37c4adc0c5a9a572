// Think of memory as one tall matrix with the outputs' strides, cut into strips that are as high as
// an output. Each output lies in up to three strips. Sorted by strip and by column, these pieces
// let a matrix find the few outputs that are near it, and only those are compared with it.
#include "api/list_overlap.h"

#include <stdlib.h>

#include "base/diophantine.h"
#include "base/error.h"
#include "base/types.h"

enum { MOST_PIECES = 3, EFFORT_EACH = 64, LEAST_EFFORT = 1 << 14 };

// A matrix as steps down and across from its lowest byte, with strides in bytes.
typedef struct shape {
  hn_axis down, across;
} shape;

// The part of an item's matrix in one strip. `start` is the strip's top in the matrix's first
// column, so `strip`, its remainder by the stride across, is the same all along a strip.
typedef struct piece {
  int64_t strip, start, item;
} piece;

typedef struct strips {
  const hn_listed *outputs;
  shape output;
  int64_t common; // divisor of the two strides
  int64_t height; // of the tall matrix: so many steps down lead to the top of another column
  piece *pieces;
  int64_t piece_count;
} strips;

static int64_t offset_of(const hn_listed *listed, int64_t item) {
  return (int64_t)listed->items[item].offsets[listed->index];
}

static hn_footprint footprint_of(const hn_listed *listed, int64_t item) {
  hn_footprint own = listed->matrix;
  own.operand.at.offset += offset_of(listed, item);
  return own;
}

void hn_listed_extent(const hn_listed *listed, int64_t *lowest, int64_t *highest) {
  hn_span(&listed->matrix.operand, 1, lowest, highest);
  *lowest += listed->least;
  *highest += listed->greatest;
}

static int64_t lowest_byte(const hn_listed *listed, int64_t item) {
  int64_t lowest = 0;
  int64_t highest = 0;
  hn_span(&listed->matrix.operand, 1, &lowest, &highest);
  return listed->matrix.origin +
         (lowest + offset_of(listed, item)) * hn_size(listed->matrix.operand.type);
}

// An axis that is never taken gets the other's stride.
static shape shape_of(const hn_listed *listed) {
  const hn_operand *matrix = &listed->matrix.operand;
  const int64_t size = hn_size(matrix->type);
  hn_axis axes[] = {{hn_abs(matrix->at.row_stride), matrix->rows - 1},
                    {hn_abs(matrix->at.col_stride), matrix->cols - 1}};
  for (int i = 0; i < 2; i++)
    axes[i] = axes[i].stride && axes[i].last ? (hn_axis){axes[i].stride * size, axes[i].last}
                                             : (hn_axis){0, 0};
  for (int i = 0; i < 2; i++)
    axes[i].stride = axes[i].stride ? axes[i].stride : hn_max(axes[!i].stride, size);
  return (shape){axes[0], axes[1]};
}

// One row of bytes that covers the matrix.
static shape stretch_of(const hn_listed *listed) {
  const shape own = shape_of(listed);
  const int64_t reach = own.down.stride * own.down.last + own.across.stride * own.across.last;
  return (shape){{1, 0}, {1, reach + hn_size(listed->matrix.operand.type) - 1}};
}

static shape turned(shape matrix) {
  return (shape){matrix.across, matrix.down};
}

// A walk down the first column of a matrix, from strip to strip.
typedef struct walk {
  int64_t address, row, rows_left;
} walk;

static walk start_walk(const strips *s, int64_t address, shape matrix) {
  const int64_t steps = (address - hn_modulo(address, s->common)) / s->common;
  return (walk){address, hn_divide_modulo(steps, s->output.down.stride / s->common, s->height),
                matrix.down.last + 1};
}

static piece next_piece(const strips *s, walk *w, int64_t item) {
  const hn_axis down = s->output.down;
  const int64_t above = w->row % (down.last + 1);
  const int64_t rows = hn_min(down.last + 1 - above, s->height - w->row);
  const int64_t start = w->address - above * down.stride;
  *w = (walk){w->address + rows * down.stride, (w->row + rows) % s->height, w->rows_left - rows};
  return (piece){hn_modulo(start, s->output.across.stride), start, item};
}

static int compare_pieces(const void *one, const void *other) {
  const piece *a = one;
  const piece *b = other;
  if (a->strip != b->strip)
    return a->strip < b->strip ? -1 : 1;
  return (a->start > b->start) - (a->start < b->start);
}

// An output does not overlap itself, so one of its sides is shorter than the tall matrix is high.
static hone_status cut_into_strips(const hn_listed *outputs, shape output, strips *s) {
  const int64_t common = hn_gcd(output.down.stride, output.across.stride);
  if (output.down.last >= output.across.stride / common)
    output = turned(output);
  *s = (strips){outputs,
                output,
                common,
                output.across.stride / common,
                calloc((size_t)outputs->count, MOST_PIECES * sizeof(piece)),
                0};
  if (!s->pieces)
    return hn_fail_memory();
  for (int64_t item = 0; item < outputs->count; item++)
    for (walk w = start_walk(s, lowest_byte(outputs, item), output); w.rows_left > 0;)
      s->pieces[s->piece_count++] = next_piece(s, &w, item);
  qsort(s->pieces, (size_t)s->piece_count, sizeof(piece), compare_pieces);
  return HONE_SUCCESS;
}

static const piece *first_not_before(const strips *s, piece wanted) {
  int64_t low = 0;
  for (int64_t high = s->piece_count; low < high;) {
    const int64_t middle = low + (high - low) / 2;
    if (compare_pieces(&s->pieces[middle], &wanted) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  return &s->pieces[low];
}

// Another output that an item's matrix overlaps, or -1. Its shape has the strips' strides.
static int64_t find_output(const strips *s, const hn_listed *listed, int64_t item, shape matrix,
                           int64_t *effort) {
  const hn_footprint own = footprint_of(listed, item);
  const hn_axis across = s->output.across;
  const piece *end = s->pieces + s->piece_count;
  for (walk w = start_walk(s, lowest_byte(listed, item), matrix); w.rows_left > 0;) {
    piece from = next_piece(s, &w, item);
    const piece to = {from.strip, from.start + across.stride * matrix.across.last, item};
    from.start -= across.stride * across.last;
    for (const piece *p = first_not_before(s, from); p < end && compare_pieces(p, &to) <= 0; p++) {
      if (listed == s->outputs && p->item == item)
        continue;
      const hn_footprint output = footprint_of(s->outputs, p->item);
      if (--*effort < 0 || hn_overlap(&own, &output, effort))
        return p->item;
    }
  }
  return -1;
}

// As in most lists, where each matrix follows the one before.
static bool are_in_sequence(const hn_listed *listed) {
  int64_t lowest = 0;
  int64_t highest = 0;
  hn_span(&listed->matrix.operand, 1, &lowest, &highest);
  for (int64_t item = 1; item < listed->count; item++)
    if (offset_of(listed, item) - offset_of(listed, item - 1) <= highest - lowest)
      return false;
  return true;
}

hone_status hn_find_overlapping_outputs(const hn_listed *outputs, int64_t pair[2]) {
  pair[0] = pair[1] = -1;
  if (are_in_sequence(outputs))
    return HONE_SUCCESS;
  strips s;
  HN_TRY(cut_into_strips(outputs, shape_of(outputs), &s));
  for (int64_t item = 0; item < outputs->count && pair[1] < 0; item++) {
    pair[1] = find_output(&s, outputs, item, s.output, &(int64_t){HN_HUGE});
    pair[0] = pair[1] < 0 ? -1 : item;
  }
  free(s.pieces);
  return HONE_SUCCESS;
}

static bool ends_before(const hn_listed *a, const hn_listed *b) {
  int64_t a_lowest, a_highest, b_lowest, b_highest;
  hn_listed_extent(a, &a_lowest, &a_highest);
  hn_listed_extent(b, &b_lowest, &b_highest);
  return a->matrix.origin + (a_highest + 1) * hn_size(a->matrix.operand.type) <=
         b->matrix.origin + b_lowest * hn_size(b->matrix.operand.type);
}

static bool has_strides_of(shape matrix, shape model) {
  return (matrix.down.last == 0 || matrix.down.stride == model.down.stride) &&
         (matrix.across.last == 0 || matrix.across.stride == model.across.stride);
}

hone_status hn_lists_overlap(const hn_listed *inputs, const hn_listed *outputs, bool *overlap) {
  *overlap = false;
  if (ends_before(inputs, outputs) || ends_before(outputs, inputs))
    return HONE_SUCCESS;
  const int size = hn_size(outputs->matrix.operand.type);
  shape input = shape_of(inputs);
  const shape output = shape_of(outputs);
  const bool alike = hn_size(inputs->matrix.operand.type) == size &&
                     (inputs->matrix.origin - outputs->matrix.origin) % size == 0 &&
                     (has_strides_of(input, output) || has_strides_of(turned(input), output));
  strips s;
  HN_TRY(cut_into_strips(outputs, alike ? output : stretch_of(outputs), &s));
  input = !alike ? stretch_of(inputs) : has_strides_of(input, s.output) ? input : turned(input);
  int64_t effort = alike ? HN_HUGE : LEAST_EFFORT + EFFORT_EACH * inputs->count;
  for (int64_t item = 0; item < inputs->count && !*overlap; item++)
    *overlap = find_output(&s, inputs, item, input, &effort) >= 0;
  free(s.pieces);
  return HONE_SUCCESS;
}
