#include "plan/emit.h"

#include <string.h>

void hn_start_variant(hn_variant *variant, const hn_source *source, const hn_problem *problem,
                      const hn_space *space, const int *values, int group_size) {
  hn_variant_init(variant, source, problem->compute, group_size);
  hn_define(variant, "a_type", (int)problem->a.type);
  hn_define(variant, "b_type", (int)(problem->b.type ? problem->b.type : problem->a.type));
  hn_define(variant, "c_type", (int)problem->c.type);
  hn_define_epilogue(variant, &problem->epilogue, problem->compute, problem->c.type);
  if (hn_has_two_axes(problem))
    hn_define(variant, "two_axes", true);
  for (int i = 0; space && i < space->parameter_count; i++)
    if (space->parameters[i].compiled)
      hn_define(variant, space->parameters[i].name, values[i]);
}

hone_status hn_emit_with_extras(hn_plan *plan, const hn_problem *problem, const hn_variant *variant,
                                int64_t groups, const hn_argument *arguments, int argument_count) {
  const hn_epilogue *epilogue = &problem->epilogue;
  if (!hn_needs_fused_kernel(epilogue) && !hn_listing_of(problem))
    return hn_emit(plan, variant, groups, arguments, argument_count);
  hn_argument all[HN_MAX_ARGUMENTS + HN_EPILOGUE_OPERANDS + 4]; // hn_emit refuses too many
  int count = (int)hn_min(argument_count, HN_MAX_ARGUMENTS);
  memcpy(all, arguments, (size_t)count * sizeof *all);
  const hn_bias_argument fused = hn_bias_argument_of(epilogue);
  const hn_further_argument extended = hn_further_argument_of(epilogue);
  if (hn_needs_fused_kernel(epilogue)) {
    all[count++] = (hn_argument)HN_PLACE(epilogue->operands[HN_BIAS_OPERAND].place);
    all[count++] = (hn_argument)HN_VALUE(fused);
  }
  if (hn_is_extended(epilogue)) {
    for (int i = HN_ROW_SCALE; i < HN_EPILOGUE_OPERANDS; i++)
      all[count++] = (hn_argument)HN_PLACE(epilogue->operands[i].place);
    all[count++] = (hn_argument)HN_VALUE(extended);
  }
  if (problem->items)
    all[count++] = (hn_argument)HN_VALUE(problem->items);
  if (problem->is_grouped) {
    all[count++] = (hn_argument)HN_SCRATCH;
    all[count++] = (hn_argument){&problem->group_items, sizeof(cl_long), true};
  }
  return hn_emit(plan, variant, groups, all, count);
}

int hn_run_length(const hn_problem *problem, const hn_operand *operand, int wanted) {
  const hn_layout *at = &operand->at;
  if (at->row_stride != 1 || at->row_growth)
    return 1;
  const int64_t address_bits = hn_start_bits(operand) | problem->item_offset_bits | at->col_growth |
                               (operand->cols > 1 ? at->col_stride : 0) |
                               hn_batch_bits(operand, problem->batch);
  return (address_bits & (wanted - 1)) == 0 ? wanted : 1;
}

int hn_block_alignment(const hn_problem *problem, const hn_operand *operand) {
  const hn_layout *at = &operand->at;
  const int block_bytes =
      hn_is_quantised(operand->type) ? hn_traits_of(operand->type)->block_bytes : 0;
  const int64_t bits = hn_start_bits(operand) | problem->item_offset_bits | 4 |
                       (at->row_stride == 1 ? at->col_stride : at->row_stride) |
                       hn_batch_bits(operand, problem->batch) | block_bytes;
  return (int)(bits & -bits);
}

bool hn_is_worth_reshaping(const hn_device *device, const hn_shape *shape) {
  return device->kind != HN_CPU &&
         hn_product(hn_product(shape->m, shape->n), shape->batch) >= 1 << 16;
}

bool hn_fit_side(const hn_space *space, int *values, int64_t length, int each, int along,
                 int across) {
  const int before = values[along];
  while ((int64_t)values[along] * each >= 2 * length &&
         hn_value_index(&space->parameters[along], values[along] / 2) >= 0 &&
         hn_value_index(&space->parameters[across], values[across] * 2) >= 0) {
    values[along] /= 2;
    values[across] *= 2;
  }
  return values[along] != before;
}

hone_status hn_add_helper_of(hn_plan *plan, const hn_problem *problem, const void *detail,
                             hn_helper add, int threads) {
  hone_status status = HONE_BUILD_FAILED;
  for (int size = plan->device->kind == HN_CPU ? 1 : threads;
       size > 0 && status == HONE_BUILD_FAILED; size /= 2)
    if (size <= plan->device->max_group_size)
      status = add(plan, problem, detail, size);
  return status;
}

const char *hn_exceeded_limit(const hn_device *device, hone_type compute, int group_size,
                              int vector, int64_t local_elements, int held) {
  const int size = hn_size(compute);
  if (group_size > device->max_group_size || group_size > 1024)
    return "the work-group is too large";
  if (local_elements * size > device->local_bytes)
    return "it needs too much local memory";
  if (vector * (hn_is_complex(compute) ? 2 : 1) > 16 || vector * size > 64)
    return "the vectors are too wide";
  // No GPU gives a thread more than 256 registers, or a work-group more than 64 Ki.
  const int registers = held * size / 4;
  if (registers > (device->kind == HN_CPU ? 512 : 224) || registers * group_size > 56 * 1024)
    return "it needs too many registers";
  return NULL;
}

const char *hn_always_supported(const int *values, const hn_device *device,
                                hn_precision precision) {
  (void)values;
  (void)device;
  (void)precision;
  return NULL;
}
