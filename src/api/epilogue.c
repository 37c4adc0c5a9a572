#include "api/epilogue.h"

static bool has_bias(const hone_epilogue *epilogue) {
  return epilogue->bias.buffer || epilogue->bias.pointer;
}

bool hn_does_anything(const hone_epilogue *epilogue) {
  return epilogue && (has_bias(epilogue) || epilogue->activation || epilogue->row_scale ||
                      epilogue->col_scale || epilogue->addend || epilogue->gate);
}

static hone_status check_fields(const hone_epilogue *epilogue, hone_type compute) {
  for (int i = 0; i < HN_COUNT(epilogue->reserved); i++)
    if (epilogue->reserved[i])
      return hn_fail(HONE_INVALID_ARGUMENT, "epilogue",
                     "epilogue has a reserved field that is not zero");
  if ((unsigned)epilogue->activation > HONE_ACTIVATION_GELU_TANH)
    return hn_fail(HONE_INVALID_ARGUMENT, "activation",
                   "activation is %d, which is no hone_activation", (int)epilogue->activation);
  if (epilogue->activation > HONE_ACTIVATION_RELU && compute == HONE_I32)
    return hn_fail(HONE_INVALID_ARGUMENT, "activation",
                   "activation is %s, and the operands are integers",
                   epilogue->activation == HONE_ACTIVATION_SILU ? "SiLU" : "GELU");
  return HONE_SUCCESS;
}

// Checks a view, and broadcasts it over all of C: a size of 1 gets a stride of zero.
static void add_broadcast(hn_call *call, hone_view *view, const char *name, hn_epilogue_role role) {
  hn_operand *broadcast = &call->problem.epilogue.operands[role];
  const hn_operand *c = &call->problem.c;
  hn_call_operand(call, view, name, HN_OR_I32 | HN_TWO_AXES, broadcast);
  broadcast->at.row_stride = view->rows == 1 ? 0 : broadcast->at.row_stride;
  broadcast->at.col_stride = view->cols == 1 ? 0 : broadcast->at.col_stride;
  broadcast->rows = c->rows;
  broadcast->cols = c->cols;
}

static void add_bias(hn_call *call, hone_view bias, const hone_view *c) {
  add_broadcast(call, &bias, "bias", HN_BIAS_OPERAND);
  const bool column = bias.rows == c->rows && bias.cols == 1;
  if (call->status == HONE_SUCCESS && !column && (bias.rows != 1 || bias.cols != c->cols))
    call->status =
        hn_fail(HONE_INVALID_SIZE, bias.name, "%s is %lld x %lld, and must be %lld x 1 or 1 x %lld",
                bias.name, (long long)bias.rows, (long long)bias.cols, (long long)c->rows,
                (long long)c->cols);
}

static void add_other(hn_call *call, const hone_view *given, const char *name,
                      hn_epilogue_role role, const hone_view *c) {
  if (!given)
    return;
  hone_view view = *given;
  add_broadcast(call, &view, name, role);
  hn_call_sizes(call, &view, view.rows == 1 || role == HN_COL_SCALE ? 1 : c->rows,
                view.cols == 1 || role == HN_ROW_SCALE ? 1 : c->cols);
}

void hn_call_epilogue(hn_call *call, const hone_epilogue *epilogue, const hone_view *c) {
  if (epilogue && call->status == HONE_SUCCESS)
    call->status = check_fields(epilogue, call->problem.compute);
  if (!hn_does_anything(epilogue))
    return;
  hn_call_require(call, !hn_is_complex(c->type), c, "must be real, to take an epilogue");
  call->problem.epilogue.activation = epilogue->activation;
  if (has_bias(epilogue))
    add_bias(call, epilogue->bias, c);
  add_other(call, epilogue->row_scale, "row_scale", HN_ROW_SCALE, c);
  add_other(call, epilogue->col_scale, "col_scale", HN_COL_SCALE, c);
  add_other(call, epilogue->addend, "addend", HN_ADDEND, c);
  add_other(call, epilogue->gate, "gate", HN_GATE, c);
}
