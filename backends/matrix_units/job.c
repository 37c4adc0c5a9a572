#include "matrix_units/job.h"

hn_sums hn_job_sums(const hn_problem *problem, const hn_job_tiling *tiling) {
  hn_sums sums = hn_gemm_sums(problem, tiling->tiles);
  sums.longest = tiling->longest;
  return sums;
}

double hn_matrix_rate(const hn_device *device, hn_precision precision) {
  const hone_type input = hn_input_type(precision);
  const hn_arithmetic arithmetic = input == HONE_I8 || hn_is_fp8(input) ? HN_INT8
                                   : input == HONE_F16                  ? HN_FP16
                                   : input == HONE_BF16 || precision.math == HONE_MATH_SPLIT
                                       ? HN_BF16
                                   : precision.math == HONE_MATH_TF32 ? HN_FP19
                                   : input == HONE_F32                ? HN_FP32
                                                                      : HN_FP64;
  return device->profile.matrix_rate[arithmetic];
}

static cl_uint matrices_of(const hn_problem *problem, const hn_operand *operand, int planes) {
  return (cl_uint)(planes * (hn_is_shared(operand) ? 1 : problem->batch));
}

void hn_start_job(hn_plan *plan, const hn_inputs *inputs, const hn_job_tiling *tiling,
                  const hn_source *source, const hn_space *space, const int *values, int group_size,
                  hn_job_launch *launch) {
  const hn_problem *problem = inputs->problem;
  const hn_operand b_lines = hn_transpose(problem->b);
  const int64_t tiles_m = hn_ceil_div(problem->c.rows, tiling->tiles.tile_m);
  const int64_t tiles_n = hn_ceil_div(problem->c.cols, tiling->tiles.tile_n);
  const bool triangular = hn_form_of_a(problem) == HN_FORM_TRIANGULAR;
  const bool mirrored = hn_form_of_a(problem) == HN_FORM_MIRRORED;
  hn_split_sums(plan, problem, hn_job_sums(problem, tiling), &launch->split);
  launch->inputs = *inputs;
  launch->repairs = triangular || tiling->planes > 1;
  launch->job = (hn_job){.m = problem->c.rows,
                         .n = problem->c.cols,
                         .k = problem->a.cols,
                         .split_k = launch->split.length,
                         .splits = (cl_uint)launch->split.count,
                         .results = (cl_uint)(launch->split.count * problem->batch),
                         .tiles_m = (cl_uint)tiles_m,
                         .tiles_n = (cl_uint)tiles_n,
                         .band = (cl_uint)(triangular ? 1 : hn_min(tiling->band, tiles_m)),
                         .bottom_first = triangular && hn_is_lower(&problem->a),
                         .a_matrices = matrices_of(problem, &problem->a, tiling->planes),
                         .b_matrices = matrices_of(problem, &b_lines, tiling->planes)};

  const hn_problem *pass = &launch->split.pass;
  hn_variant *variant = &launch->variant;
  hn_start_variant(variant, source, pass, space, values, group_size);
  hn_define(variant, "input", (int)inputs->a.type);
  hn_define(variant, "tf32", hn_problem_shape(problem).precision.math == HONE_MATH_TF32);
  hn_define(variant, "a_along_k",
            inputs->gathered == HN_GATHERS_A || (!mirrored && hn_is_along_k(&inputs->a)));
  hn_define(variant, "b_along_k", inputs->gathered == HN_GATHERS_B || hn_is_along_k(&inputs->b));
  hn_define(variant, "gathered", inputs->gathered);
  hn_define(variant, "a_form",
            triangular ? HN_FORM_TRIANGULAR
            : mirrored ? HN_FORM_MIRRORED
                       : HN_FORM_GENERAL);
  hn_define(variant, "c_triangle", !hn_is_general(&pass->c));
  hn_define(variant, "repair", launch->repairs);
  hn_define(variant, "listed", hn_listing_of(pass));
}

int hn_result_alignment(const hn_job_launch *launch) {
  hn_problem results = launch->split.pass;
  results.batch = launch->job.results;
  return hn_is_by_columns(&results.c) ? hn_alignment(&results, &results.c) : 0;
}

hone_status hn_finish_job(hn_plan *plan, const hn_job_launch *launch, int64_t groups,
                          const hn_argument *own, int own_count) {
  const hn_problem *pass = &launch->split.pass;
  const hn_operand b_lines = hn_transpose(pass->b);
  const hn_argument common[] = {HN_VALUE(launch->job),
                                HN_NUMBER(pass->compute, pass->alpha),
                                HN_NUMBER(pass->compute, pass->beta),
                                HN_OPERAND(launch->inputs.a),
                                HN_OPERAND(launch->inputs.b),
                                HN_OPERAND(pass->c),
                                HN_OPERAND(pass->a),
                                HN_OPERAND(b_lines)};
  const int true_operands = 4;
  hn_argument arguments[HN_MAX_ARGUMENTS];
  int count = 0;
  for (int i = 0; i < own_count; i++)
    arguments[count++] = own[i];
  for (int i = 0; i < HN_COUNT(common) - (launch->repairs ? 0 : true_operands); i++)
    arguments[count++] = common[i];
  if (launch->inputs.gathered)
    arguments[count++] = (hn_argument)HN_VALUE(*pass->window);
  HN_TRY(hn_emit_with_extras(plan, pass, &launch->variant, groups, arguments, count));
  return hn_combine(plan, launch->inputs.problem, &launch->split);
}
