// Reduction to tridiagonal or bidiagonal form, by panels as in LAPACK's LATRD and LABRD. Within a
// panel the matrix stays as it is, and stands for M - Q P'. Each reflector adds columns to P and Q,
// and a product takes those to the rest of the matrix once the panel is full.
//
// M is the matrix for a reflector from the right, and its adjoint for one from the left. So the two
// sides of a bidiagonal reduction take the same steps, each with the other's P as its Q.
//
// A reflector takes the products M x and P' x, and kernels/lapack/parts/reduction_step.cl. On a GPU
// the kernel of that step makes the second product too.
#include "lapack/blas.h"
#include "lapack/spectrum.h"
#include "plan/emit.h"

// A panel has two columns that take turns to hold x, and one for M x, and then two columns for each
// of its WIDTH.
enum { WIDTH = 32, PRODUCT = 2, FIRST = 3, PANEL_COLUMNS = FIRST + 2 * WIDTH };
enum { GROUP_ROWS = 64, CPU_ROWS = 32, THREADS_WITH_DOTS = 256, LOCAL_ELEMENTS = 1024 };

// The kernels declare it too.
typedef struct reduction_step {
  cl_long panel_stride;
  cl_uint order, top, groups_each, head, next_head, count, x, side, reflects, continues;
} reduction_step;

// Side 0 is the left. A Hermitian matrix has no other.
typedef struct reduction {
  hn_operand a, panels[2], scalars, diagonals;
  hn_operand dots[2]; // of this step and of the next, with a row for each work-group
  bool step_takes_dots;
  reduction_step step;
} reduction;

static bool is_hermitian(const reduction *r) {
  return r->a.at.mirrored;
}

static hn_operand m_of(const reduction *r) {
  return is_hermitian(r) || r->step.side ? r->a : hn_adjoint(r->a);
}

static hone_status add_step(hn_plan *plan, const hn_problem *problem, const void *detail,
                            int group_size) {
  const reduction *r = detail;
  const int work = plan->device->kind == HN_CPU ? CPU_ROWS : 1;
  const hn_operand m = m_of(r);
  reduction_step step = r->step;
  step.groups_each = (cl_uint)hn_ceil_div(step.order - step.top,
                                          r->step_takes_dots ? GROUP_ROWS : work * group_size);
  hn_variant variant;
  hn_variant_init(&variant,
                  r->step_takes_dots ? &hn_reduce_step_and_dots_source : &hn_reduce_step_source,
                  problem->compute, group_size);
  hn_define(&variant, "is_hermitian", is_hermitian(r));
  hn_define(&variant, r->step_takes_dots ? "rows" : "work", r->step_takes_dots ? GROUP_ROWS : work);
  hn_define(&variant, "columns", 2 * WIDTH);
  const hn_argument arguments[] = {HN_VALUE(step),
                                   HN_OPERAND(m),
                                   HN_OPERAND(r->panels[step.side]),
                                   HN_OPERAND(r->panels[!step.side]),
                                   HN_OPERAND(r->scalars),
                                   HN_OPERAND(r->diagonals),
                                   HN_OPERAND(r->dots[0]),
                                   HN_OPERAND(r->dots[1])};
  return hn_emit(plan, &variant, hn_product(step.groups_each, problem->batch), arguments,
                 HN_COUNT(arguments) - (r->step_takes_dots ? 0 : 2));
}

static hone_status take_step(hn_plan *plan, const hn_problem *problem, reduction *r) {
  if (!r->step_takes_dots)
    return hn_add_helper(plan, problem, r, add_step);
  HN_TRY(add_step(plan, problem, r, THREADS_WITH_DOTS));
  const hn_operand read = r->dots[0];
  r->dots[0] = r->dots[1];
  r->dots[1] = read;
  return HONE_SUCCESS;
}

// x has zeros above its head. So a panel's products all have one shape, and are aligned.
static hone_status multiply_x(hn_plan *plan, const hn_problem *problem, const reduction *r) {
  const int64_t top = r->step.top;
  const hn_operand own = hn_trailing(r->panels[r->step.side], top, 0);
  const hn_operand other = hn_trailing(r->panels[!r->step.side], top, 0);
  const hn_operand x = hn_columns(own, r->step.x, 1);
  HN_TRY(hn_gemm(plan, problem, 1, hn_trailing(m_of(r), top, top), x, 0,
                 hn_columns(other, PRODUCT, 1)));
  return r->step_takes_dots
             ? HONE_SUCCESS
             : hn_gemm(plan, problem, 1, hn_adjoint(own), x, 0, hn_transpose(r->dots[0]));
}

typedef struct planned_steps {
  int64_t first, count;
} planned_steps;

// Within a panel every other x takes the same steps, and planning them would keep a GPU waiting.
static hone_status multiply_x_as_before(hn_plan *plan, const hn_problem *problem,
                                        const reduction *r, planned_steps *before) {
  if (before->count > 0 && !plan->explanation)
    return hn_steps_repeat(&plan->steps, before->first, before->count);
  before->first = plan->steps.count;
  HN_TRY(multiply_x(plan, problem, r));
  before->count = plan->steps.count - before->first;
  return HONE_SUCCESS;
}

static hone_status reduce_panel(hn_plan *plan, const hn_problem *problem, reduction *r,
                                cl_uint top) {
  const bool both_sides = !is_hermitian(r);
  reduction_step *s = &r->step;
  *s = (reduction_step){.panel_stride = r->panels[0].at.col_stride,
                        .order = (cl_uint)r->a.rows,
                        .top = top,
                        .head = top,
                        .next_head = top + !both_sides,
                        .side = both_sides,
                        .continues = true};
  HN_TRY(take_step(plan, problem, r));
  planned_steps products[2] = {{0}};
  const cl_uint columns_each = both_sides ? 1 : 2;
  for (s->reflects = true; s->continues && s->next_head < s->order; s->count += columns_each) {
    s->side = both_sides && !s->side;
    s->x = !s->x;
    s->head = s->next_head;
    s->next_head = s->head + !s->side;
    s->continues = s->count + columns_each < 2 * WIDTH;
    HN_TRY(multiply_x_as_before(plan, problem, r, &products[s->x]));
    HN_TRY(take_step(plan, problem, r));
  }
  return HONE_SUCCESS;
}

static hn_operand every_other_column(hn_operand panel, int64_t first) {
  hn_operand some = hn_columns(panel, first, WIDTH);
  some.at.col_stride *= 2;
  return some;
}

static hone_status update_rest(hn_plan *plan, const hn_problem *problem, const reduction *r,
                               int64_t top) {
  const hn_operand rest = hn_trailing(r->a, top, top);
  const hn_operand left = hn_trailing(r->panels[0], top, FIRST);
  if (is_hermitian(r))
    return hn_subtract_rank_2k(plan, problem, every_other_column(left, 0),
                               every_other_column(left, 1), rest);
  return hn_gemm(plan, problem, -1, left, hn_adjoint(hn_trailing(r->panels[1], top, FIRST)), 1,
                 rest);
}

// Threads read past the last row, and columns that are not written yet are multiplied too.
static hone_status start_panel(hn_plan *plan, const hn_problem *problem, hn_operand *panel) {
  const int64_t order = problem->a.rows;
  *panel = hn_scratch(plan, problem->compute, hn_round_up(order, WIDTH) + GROUP_ROWS, PANEL_COLUMNS,
                      problem->batch, true);
  HN_TRY(hn_set_zero(plan, problem, *panel));
  panel->rows = order;
  return HONE_SUCCESS;
}

static hone_status reduce(hn_plan *plan, const hn_problem *problem, reduction *r) {
  const int64_t n = r->a.rows;
  for (int i = 0; i < HN_COUNT(r->dots); i++)
    r->dots[i] = hn_scratch(plan, r->a.type, r->step_takes_dots ? hn_ceil_div(n, GROUP_ROWS) : 1,
                            PANEL_COLUMNS, problem->batch, false);
  HN_TRY(start_panel(plan, problem, &r->panels[0]));
  r->panels[1] = r->panels[0];
  if (!is_hermitian(r))
    HN_TRY(start_panel(plan, problem, &r->panels[1]));
  for (int64_t top = 0; top < n; top += WIDTH) {
    if (top > 0)
      HN_TRY(update_rest(plan, problem, r, top));
    HN_TRY(reduce_panel(plan, problem, r, (cl_uint)top));
  }
  return HONE_SUCCESS;
}

hone_status hn_reduce(hn_plan *plan, const hn_problem *problem, hn_operand a, hn_reduced *result) {
  const hn_device *device = plan->device;
  const int64_t n = a.rows;
  reduction r = {.a = a,
                 .step_takes_dots = device->kind == HN_GPU &&
                                    device->max_group_size >= THREADS_WITH_DOTS &&
                                    device->local_bytes >= hn_bytes_of(a.type, LOCAL_ELEMENTS)};
  r.diagonals = hn_scratch(plan, hn_real_type(a.type), n, 2, problem->batch, false);
  r.scalars = hn_scratch(plan, a.type, n, 4, problem->batch, false);
  const hn_plan_mark before = hn_mark_plan(plan);
  hone_status status = reduce(plan, problem, &r);
  // The compiled kernel may allow fewer threads than the device.
  if (status == HONE_BUILD_FAILED && r.step_takes_dots) {
    hn_rewind_plan(plan, &before);
    r.step_takes_dots = false;
    status = reduce(plan, problem, &r);
  }
  HN_TRY(status);
  plan->scratch_used = before.scratch_used;

  const hn_operand stored = hn_general(is_hermitian(&r) ? a : hn_transpose(a));
  *result = (hn_reduced){
      r.diagonals,
      {a, hn_columns(r.scalars, 0, 1)},
      {hn_block(stored, 1, 0, n - 1, n - 1), hn_block(r.scalars, 1, !is_hermitian(&r), n - 1, 1)}};
  return HONE_SUCCESS;
}
