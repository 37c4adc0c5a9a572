// Draws a case's flags and scalars, and places its operands in their buffers.
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/integer.h"
#include "check/form.h"

enum { GUARD = 64, WORK_PER_ELEMENT = 16 };

const hone_scalar check_unread = {0, 0};

void check_note(check_trial *trial, const char *format, ...) {
  const size_t used = strlen(trial->arguments);
  va_list values;
  va_start(values, format);
  vsnprintf(trial->arguments + used, sizeof trial->arguments - used, format, values);
  va_end(values);
}

static bool choose(check_trial *trial, const char *if_true, const char *if_false) {
  const bool choice = cli_one_in(&trial->choices, 2);
  check_note(trial, " %s", choice ? if_true : if_false);
  return choice;
}

static void exchange_sizes(check_trial *trial) {
  const int64_t m = trial->m;
  trial->m = trial->n;
  trial->n = m;
}

void check_draw_storage_order(check_trial *trial) {
  trial->layout = choose(trial, "row-major", "col-major") ? HONE_ROW_MAJOR : HONE_COL_MAJOR;
}

void check_draw_layout(check_trial *trial) {
  check_draw_storage_order(trial);
  if (trial->layout == HONE_ROW_MAJOR)
    exchange_sizes(trial);
}

void check_draw_side(check_trial *trial) {
  trial->side = choose(trial, "left", "right") ? HONE_LEFT : HONE_RIGHT;
  if ((trial->side == HONE_RIGHT) != (trial->layout == HONE_ROW_MAJOR))
    exchange_sizes(trial);
}

void check_draw_uplo(check_trial *trial) {
  trial->uplo = choose(trial, "upper", "lower") ? HONE_UPPER : HONE_LOWER;
}

void check_draw_diag(check_trial *trial) {
  trial->diag = choose(trial, "unit", "non-unit") ? HONE_UNIT : HONE_NON_UNIT;
}

bool check_transposes(const check_trial *trial, int operand) {
  return (trial->variant >> (operand + 1) ^ trial->variant) & 1;
}

hone_transpose check_note_transpose(check_trial *trial, hone_transpose transpose) {
  check_note(trial, " %c", "NTC"[transpose - HONE_NO_TRANS]);
  return transpose;
}

hone_transpose check_draw_transpose(check_trial *trial, bool transposed) {
  const hone_transpose kind = cli_one_in(&trial->choices, 2) ? HONE_TRANS : HONE_CONJ_TRANS;
  return check_note_transpose(trial, transposed ? kind : HONE_NO_TRANS);
}

hone_transpose check_draw_direction(check_trial *trial, hn_family along, hn_family across) {
  const check_sweep *focus = trial->setting->focus;
  bool crosses = check_transposes(trial, 0);
  if (focus && (focus->family == along || focus->family == across))
    crosses = focus->family == across;
  // A copy has the layout on both sides, so there the layout changes nothing.
  const bool flipped = along == HN_GEMV_N && trial->layout == HONE_ROW_MAJOR;
  return check_draw_transpose(trial, crosses != flipped);
}

void check_draw_axes(check_trial *trial) {
  if (trial->batch < 2)
    return;
  const bool is_outer = cli_one_in(&trial->random, 3);
  trial->inner = trial->batch >= 4 ? cli_between(&trial->random, 2, trial->batch / 2)
                 : is_outer        ? 1
                                   : trial->batch;
  trial->batch -= trial->batch % trial->inner;
  check_note(trial, " batch=%" PRId64 " outer_batch=%" PRId64, trial->inner,
             trial->batch / trial->inner);
}

static double draw_part(check_trial *trial) {
  if (!trial->whole)
    return (float)(2 * cli_uniform(&trial->random));
  const double magnitude = (double)cli_between(&trial->random, 1, 3);
  return cli_one_in(&trial->random, 2) ? magnitude : -magnitude;
}

// A complex scalar's real part may be 0 or 1 while the whole is neither.
static hone_scalar draw_scalar(check_trial *trial, bool real, bool may_be_zero) {
  const int64_t kind = cli_between(&trial->random, 0, 7);
  if (kind <= 1)
    return HN_ONE;
  if (kind <= 4 && may_be_zero)
    return HN_ZERO;
  if (real || !hn_is_complex(trial->type))
    return hone_real(draw_part(trial));
  const double part = kind == 5 ? (double)cli_between(&trial->random, 0, 1) : draw_part(trial);
  return hone_complex(part, draw_part(trial));
}

static void note_scalar(check_trial *trial, const char *name, hone_scalar value) {
  check_note(trial, value.imag == 0 ? " %s=%g" : " %s=%g%+gi", name, value.real, value.imag);
}

void check_draw_scalars(check_trial *trial, double absent_beta) {
  const bool listed = check_has(trial->routine, CHECK_LIST);
  const bool has_alpha = check_has(trial->routine, CHECK_ALPHA | CHECK_REAL_ALPHA);
  const bool has_beta = check_has(trial->routine, CHECK_BETA | CHECK_REAL_BETA);
  for (int i = 0; i < (listed ? CHECK_MAX_LIST : 1); i++) {
    trial->alpha[i] = draw_scalar(trial, check_has(trial->routine, CHECK_REAL_ALPHA), i % 4 == 1);
    trial->beta[i] = draw_scalar(trial, check_has(trial->routine, CHECK_REAL_BETA), true);
    if (!has_alpha || trial->zero_alpha)
      trial->alpha[i] = has_alpha ? HN_ZERO : HN_ONE;
    if (!has_beta)
      trial->beta[i] = hone_real(absent_beta);
  }
  if (has_alpha && !listed)
    note_scalar(trial, "alpha", trial->alpha[0]);
  if (has_beta && !listed)
    note_scalar(trial, "beta", trial->beta[0]);
  if (check_has(trial->routine, CHECK_LIST | CHECK_STRIDED))
    check_note(trial, " batch=%" PRId64, trial->batch);
}

check_operand check_matrix(const check_trial *trial, const char *name, int64_t rows, int64_t cols) {
  return (check_operand){.name = name,
                         .type = trial->type,
                         .rows = rows,
                         .cols = cols,
                         .batch = trial->batch,
                         .inner = trial->inner,
                         .layout = trial->layout,
                         .uplo = trial->uplo,
                         .listed = check_has(trial->routine, CHECK_LIST)};
}

check_operand check_vector(const check_trial *trial, const char *name, int64_t length) {
  check_operand vector = check_matrix(trial, name, length, 1);
  vector.vector = true;
  return vector;
}

static int64_t alignment_of(const check_trial *trial, const check_operand *operand) {
  return hn_max(check_alignment(trial->type), check_alignment(operand->type));
}

// At least `least`, and often exactly that.
static int64_t draw_spacing(check_trial *trial, const check_operand *operand, int64_t least) {
  const int64_t alignment = alignment_of(trial, operand);
  const int64_t gap = hn_max(0, cli_between(&trial->choices, -1, 3));
  return trial->aligned ? hn_round_up(least, alignment) + gap / 2 * alignment : least + gap;
}

static int64_t draw_increment(check_trial *trial, bool output) {
  static const int increments[] = {1, 1, 1, 2, CHECK_MAX_INCREMENT, -1, -2, -CHECK_MAX_INCREMENT};
  const int64_t increment = increments[cli_between(&trial->choices, 0, HN_COUNT(increments) - 1)];
  if (trial->aligned)
    return 1;
  if (check_has(trial->routine, CHECK_FORWARD))
    return hn_abs(increment);
  const bool may_be_zero = !output && check_has(trial->routine, CHECK_ZERO_INCREMENT);
  return may_be_zero && cli_one_in(&trial->random, 12) ? 0 : increment;
}

static int64_t draw_ld(check_trial *trial, const check_operand *operand) {
  if (operand->vector)
    return draw_increment(trial, operand->output);
  if (operand->storage == HONE_BAND)
    return draw_spacing(trial, operand, operand->kl + operand->ku + 1);
  return draw_spacing(trial, operand, hn_max(1, check_line_length(operand)));
}

static void shuffle_offsets(check_trial *trial, check_operand *operand) {
  for (int64_t b = 0; b < operand->batch; b++) {
    const int64_t other = cli_between(&trial->random, 0, b);
    operand->offsets[b] = operand->offsets[other];
    operand->offsets[other] = operand->offset + (uint64_t)(b * operand->stride);
  }
}

// Either axis may be the faster. Matrices often continue each other's lines, so that a product can
// fold them into one.
static void draw_two_strides(check_trial *trial, check_operand *operand) {
  const int64_t inner = hn_max(operand->inner, 1);
  const int64_t counts[] = {inner, operand->batch / inner};
  int64_t *const strides[] = {&operand->stride, &operand->outer_stride};
  const int faster = cli_one_in(&trial->choices, 4);
  int64_t least = operand->vector ? check_extent(operand) : check_line_count(operand) * operand->ld;
  for (int turn = 0; turn < 2; turn++) {
    const int axis = turn ? !faster : faster;
    const bool shared = cli_one_in(&trial->choices, 3) && !operand->output;
    const int64_t spaced = draw_spacing(trial, operand, least);
    const int64_t stride = cli_one_in(&trial->choices, 4) ? spaced : least;
    *strides[axis] = shared ? 0 : stride;
    least = shared ? least : stride * counts[axis];
  }
  if (operand->inner)
    check_note(trial, " strides %" PRId64 " %" PRId64, operand->stride, operand->outer_stride);
}

static void place(check_trial *trial, check_operand *operand) {
  const bool strided = check_has(trial->routine, CHECK_STRIDED);
  const int64_t offset = cli_between(&trial->choices, 0, 9);
  operand->offset = (uint64_t)(trial->aligned ? offset / 3 * alignment_of(trial, operand) : offset);
  check_note(trial, ", %s at %" PRIu64, operand->name, operand->offset);
  if (operand->ld == 0 && operand->storage != HONE_PACKED) {
    operand->ld = draw_ld(trial, operand);
    check_note(trial, " %s %" PRId64, operand->vector ? "inc" : "ld", operand->ld);
  }

  if (check_has(trial->routine, CHECK_TWO_AXES)) {
    draw_two_strides(trial, operand);
  } else if (operand->stride == 0) {
    const bool shared = strided && !operand->output && cli_one_in(&trial->random, 5);
    const int64_t stride = draw_spacing(trial, operand, check_extent(operand));
    operand->stride = shared ? 0 : stride;
  }
  if (strided)
    check_note(trial, " stride %" PRId64, operand->stride);
  if (operand->listed)
    shuffle_offsets(trial, operand);

  // Some buffers end with their operand: that must be accepted, and a simulator sees any overrun.
  const int64_t guard = cli_one_in(&trial->random, 3) ? 0 : GUARD;
  operand->count = hn_max(1, (int64_t)operand->offset + check_span(operand) + guard);
  trial->work +=
      WORK_PER_ELEMENT * (operand->count + operand->rows * operand->cols * operand->batch);
}

void check_input(check_trial *trial, check_operand *slot, check_operand operand,
                 const hone_scalar *factor) {
  *slot = operand;
  slot->factor = factor;
  place(trial, slot);
}

void check_output(check_trial *trial, check_operand *slot, check_operand operand,
                  const hone_scalar *factor) {
  operand.output = true;
  operand.type = hn_traits_of(operand.type)->result;
  check_input(trial, slot, operand, factor);
}

void check_overlay(check_trial *trial) {
  check_operand *owner = &trial->a;
  check_operand *output = &trial->c;
  output->in_place = owner->output = true;
  output->offset = owner->offset;
  owner->count = hn_max(owner->count, (int64_t)output->offset + check_extent(output));
  output->count = owner->count;
  check_note(trial, ", but in place at the offset of %s", owner->name);
}
