#include "cpu/share.h"

enum {
  // Less than this is moved sooner than another core would wake.
  LEAST_SHARE_BYTES = 128 << 10,
  // Of halves, the narrowest elements.
  LINE_ELEMENTS = 32,
  // Shares of a triangle differ in cost, so there must be enough of them to even out.
  UNEVEN_FILL = 8
};

static int register_floats(const hn_device *device) {
  return device->vector_floats >= 16 ? 16 : device->vector_floats >= 8 ? 8 : 4;
}

// AVX-512 has 32; of the others, 16 is the least.
int hn_vector_registers(const hn_device *device) {
  return register_floats(device) == 16 ? 32 : 16;
}

int hn_register_reals(const hn_device *device, hone_type type) {
  return register_floats(device) / (hn_is_double(type) ? 2 : 1);
}

static int vector_reals(const hn_device *device, hone_type type, int width) {
  return (int)hn_min(16, width * hn_register_reals(device, type));
}

int hn_per_vector(const hn_device *device, hone_type type, int width) {
  return vector_reals(device, type, width) / (hn_is_complex(type) ? 2 : 1);
}

const char *hn_why_tile_unsupported(const hn_device *device, hone_type type, int vectors,
                                    int lines) {
  const int parts = hn_is_complex(type) ? 2 : 1;
  return (lines * parts + 1) * vectors + 1 > hn_vector_registers(device)
             ? "it needs too many registers"
             : NULL;
}

const char *hn_why_strips_unsupported(const int *values, const hn_device *device,
                                      hn_precision precision) {
  (void)values;
  (void)precision;
  return device->kind == HN_CPU || device->is_also_cpu ? NULL : "it needs a CPU's private memory";
}

void hn_start_cpu_variant(hn_variant *variant, const hn_source *source, const hn_plan *plan,
                          const hn_problem *problem, const hn_space *space, const int *values,
                          int width) {
  hn_start_variant(variant, source, problem, space, values, 1);
  variant->takes_seats = true;
  hn_define(variant, "vector", vector_reals(plan->device, problem->compute, width));
}

static int64_t stored_diagonals(const hn_operand *operand) {
  return hn_min(operand->at.last_diagonal, operand->cols - 1) -
         hn_max(operand->at.first_diagonal, 1 - operand->rows) + 1;
}

int64_t hn_stored_elements(const hn_operand *operand) {
  const int64_t longer = hn_max(operand->rows, operand->cols);
  return hn_product(hn_min(operand->rows, operand->cols),
                    hn_min(longer, stored_diagonals(operand)));
}

int64_t hn_shares(const hn_plan *plan, const hn_problem *problem, int64_t elements, int fill) {
  const int64_t groups = (int64_t)plan->device->profile.cores * fill;
  const int64_t worthwhile = elements / (LEAST_SHARE_BYTES / hn_size(problem->compute));
  return hn_clamp(worthwhile, 1, hn_ceil_div(groups, problem->batch));
}

int64_t hn_share_length(int64_t total, int64_t count) {
  return hn_round_up(hn_ceil_div(total, count), LINE_ELEMENTS);
}

// Whole columns, unless there are too few to share out evenly.
int64_t hn_cut_output(const hn_plan *plan, const hn_problem *problem, int fill, hn_tiling *tiling) {
  const hn_operand *c = &problem->c;
  const int64_t shares =
      hn_shares(plan, problem, hn_stored_elements(c), hn_is_general(c) ? fill : UNEVEN_FILL);
  const bool by_columns = c->cols >= 8 * shares;
  *tiling = (hn_tiling){c->rows, c->cols, hn_share_length(c->rows, by_columns ? 1 : shares),
                        hn_ceil_div(c->cols, by_columns ? shares : 1)};
  return hn_product(hn_ceil_div(c->rows, tiling->tile_m) * hn_ceil_div(c->cols, tiling->tile_n),
                    problem->batch);
}
