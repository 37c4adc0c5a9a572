#include "common/call.h"

#include "common/spectra.h"

hone_scalar blas_load(hone_type type, const void *from) {
  const bool two_parts = blas_is_complex(type);
  if (blas_real_type(type) == HONE_F32) {
    const float *parts = from;
    return (hone_scalar){parts[0], two_parts ? parts[1] : 0};
  }
  const double *parts = from;
  return (hone_scalar){parts[0], two_parts ? parts[1] : 0};
}

void blas_store(hone_type type, hone_scalar value, void *to) {
  for (int part = 0; part <= blas_is_complex(type); part++) {
    const double number = part ? value.imag : value.real;
    if (blas_real_type(type) == HONE_F32)
      ((float *)to)[part] = (float)number;
    else
      ((double *)to)[part] = number;
  }
}

static hone_scalar scalar(const blas_call *call, const void *from, blas_trait real) {
  const hone_type type = call->routine->type;
  return from ? blas_load(blas_has(call, real) ? blas_real_type(type) : type, from) : blas_real(1);
}

hone_scalar blas_alpha(const blas_call *call) {
  return scalar(call, call->alpha, BLAS_REAL_ALPHA);
}

hone_scalar blas_beta(const blas_call *call) {
  return scalar(call, call->beta, BLAS_REAL_BETA);
}

static bool adds_nothing(const blas_call *call) {
  const bool no_sum = blas_level(call->routine) == 3 && blas_shape_of(call).depth == 0;
  return (no_sum || blas_is(blas_alpha(call), 0)) && blas_is(blas_beta(call), 1);
}

static bool has_a_size_of_zero(const blas_call *call) {
  for (int i = 0; i < call->routine->parameter_count; i++) {
    const blas_parameter *parameter = &call->routine->parameters[i];
    if (parameter->kind == BLAS_KIND_INT && !*(const int *)((const char *)call + parameter->field))
      return true;
  }
  return false;
}

bool blas_is_idle(const blas_call *call) {
  if (blas_is_lapack(call->routine))
    return has_a_size_of_zero(call);
  const bool empty = call->n <= 0;
  switch (call->routine->operation) {
  case BLAS_ROTG:
  case BLAS_ROTMG:
  case BLAS_SDSDOT:
    return false;
  case BLAS_SCAL:
    return empty || call->incx <= 0 || blas_is(blas_alpha(call), 1);
  case BLAS_ASUM:
  case BLAS_IAMAX:
    return empty || call->incx <= 0;
  case BLAS_TRMM:
  case BLAS_TRSM:
    return empty || call->m == 0;
  case BLAS_GEMV:
  case BLAS_GER:
  case BLAS_GEMM:
  case BLAS_SYMM:
    return empty || call->m == 0 || adds_nothing(call);
  case BLAS_AXPY:
  case BLAS_SYMV:
  case BLAS_SYR:
  case BLAS_SYR2:
  case BLAS_GEMMT:
  case BLAS_SYRK:
  case BLAS_SYR2K:
    return empty || adds_nothing(call);
  default:
    return empty;
  }
}

int blas_rows_of_a(const blas_call *call) {
  const blas_operation operation = call->routine->operation;
  const bool has_m = operation == BLAS_GETRF || (operation >= BLAS_GEQRF && operation != BLAS_HEEV);
  return has_m && call->side != 'R' ? call->m : call->n;
}

int blas_cols_of_a(const blas_call *call) {
  return call->routine->operation == BLAS_UNMQR ? call->k : call->n;
}

// The leading terms of the usual counts.
double blas_lapack_work(const blas_call *call) {
  const double m = blas_rows_of_a(call), n = call->n, k = call->k;
  const double shorter = m < n ? m : n, longer = m < n ? n : m;
  const double qr = shorter * shorter * (longer - shorter / 3), solves = n * n * k;
  switch (call->routine->operation) {
  case BLAS_GETRF:
  case BLAS_GESV:
    return qr / 2 + solves;
  case BLAS_GETRS:
  case BLAS_POTRS:
    return solves;
  case BLAS_POTRF:
  case BLAS_POSV:
  case BLAS_TRTRI:
    return qr / 4 + solves;
  case BLAS_POTRI:
    return qr / 2;
  case BLAS_UNMQR:
    return (call->side == 'L' ? n : call->m) * k * (2 * m - k);
  case BLAS_UNGQR:
    return k * (2 * m * n - (m + n) * k + 2 * k * k / 3);
  case BLAS_GESVD:
  case BLAS_HEEV:
    return blas_spectrum_work(call);
  default: // GEQRF, GELS, and GETRI, which happens to take as many
    return qr + k * shorter * (2 * longer - shorter / 2);
  }
}

void *blas_matrix_element(const blas_call *call, void *array, int ld, int trans, int64_t row,
                          int64_t col) {
  const int64_t index = trans == 'N' ? row + col * ld : col + row * ld;
  return array ? (char *)array + index * blas_type_size(call->routine->type) : NULL;
}

void *blas_vector_element(hone_type type, void *vector, int n, int increment, int i) {
  const int64_t steps = increment < 0 && n > 0 ? (int64_t)i - (n - 1) : i;
  return (char *)vector + steps * increment * blas_type_size(type);
}
