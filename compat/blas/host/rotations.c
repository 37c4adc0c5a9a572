#include "host/rotations.h"

#include <complex.h>
#include <math.h>

// ROTMG keeps its weights between 1 / GAMMA^2 and GAMMA^2.
#define GAMMA 4096.0

// ROTMG's flag, which tells the entries of H that are stored.
enum { IDENTITY = -2, FULL = -1, UNIT_DIAGONAL = 0, UNIT_CORNERS = 1 };

static double get_real(const blas_call *call, const void *from) {
  return blas_load(call->routine->type, from).real;
}

static void put_real(const blas_call *call, void *array, int index, double value) {
  const hone_type type = blas_real_type(call->routine->type);
  blas_store(type, blas_real(value), (char *)array + index * blas_type_size(type));
}

static void real_rotg(const blas_call *call) {
  const double a = get_real(call, call->a), b = get_real(call, call->b);
  const bool a_leads = fabs(a) > fabs(b) || b == 0;
  const double r = isunordered(a, b) ? NAN : copysign(hypot(a, b), a_leads ? a : b);
  const double c = b == 0 ? 1 : a == 0 ? 0 : a / r, s = b == 0 ? 0 : a == 0 ? 1 : b / r;
  put_real(call, call->a, 0, r);
  put_real(call, call->b, 0, a_leads ? s : c != 0 ? 1 / c : 1);
  put_real(call, call->c, 0, c);
  put_real(call, call->x, 0, s);
}

static double complex get_complex(const blas_call *call, const void *from) {
  const union {
    hone_scalar parts;
    double complex whole;
  } value = {blas_load(call->routine->type, from)};
  return value.whole;
}

static double largest_part(double complex x) {
  return fmax(fabs(creal(x)), fabs(cimag(x)));
}

static double complex direction(double complex x) {
  x /= largest_part(x);
  return x / cabs(x);
}

static void complex_rotg(const blas_call *call) {
  const double complex a = get_complex(call, call->a), b = get_complex(call, call->b);
  double complex r = a, s = 0;
  double c = 1;
  if (b != 0 && a == 0) {
    c = 0;
    s = conj(direction(b));
    r = cabs(b);
  } else if (b != 0) {
    const double scale = fmax(largest_part(a), largest_part(b));
    const double length = hypot(cabs(a / scale), cabs(b / scale));
    c = cabs(a / scale) / length;
    s = direction(a) * conj(b / scale) / length;
    r = direction(a) * length * scale;
  }
  blas_store(call->routine->type, (hone_scalar){creal(r), cimag(r)}, call->a);
  put_real(call, call->c, 0, c);
  blas_store(call->routine->type, (hone_scalar){creal(s), cimag(s)}, call->x);
}

typedef struct modified {
  int flag;
  double h[2][2], weights[2], x;
} modified;

static modified eliminate(double d1, double d2, double x, double y) {
  const double p1 = d1 * x, p2 = d2 * y;
  if (d1 >= 0 && fabs(p1 * x) > fabs(p2 * y)) {
    const double u = 1 + p2 / p1 * (y / x);
    if (u > 0)
      return (modified){UNIT_DIAGONAL, {{1, p2 / p1}, {-y / x, 1}}, {d1 / u, d2 / u}, x * u};
  } else if (!(d1 < 0) && !(p2 * y < 0)) {
    const double u = 1 + p1 / p2 * (x / y);
    return (modified){UNIT_CORNERS, {{p1 / p2, 1}, {-1, x / y}}, {d2 / u, d1 / u}, y * u};
  }
  return (modified){.flag = FULL};
}

static void rescale(modified *rotation, int row) {
  double *weight = &rotation->weights[row];
  while (isfinite(*weight) && *weight != 0 &&
         (fabs(*weight) <= 1 / (GAMMA * GAMMA) || fabs(*weight) >= GAMMA * GAMMA)) {
    rotation->flag = FULL;
    const double step = fabs(*weight) < 1 ? 1 / GAMMA : GAMMA;
    *weight /= step * step;
    rotation->h[row][0] *= step;
    rotation->h[row][1] *= step;
    rotation->x *= row == 0 ? step : 1;
  }
}

static void rotmg(const blas_call *call) {
  const double d1 = get_real(call, call->a), d2 = get_real(call, call->b);
  const double y = get_real(call, call->y);
  if (!(d1 < 0) && d2 * y == 0) {
    put_real(call, call->c, 0, IDENTITY);
    return;
  }
  modified rotation = eliminate(d1, d2, get_real(call, call->x), y);
  rescale(&rotation, 0);
  rescale(&rotation, 1);
  put_real(call, call->a, 0, rotation.weights[0]);
  put_real(call, call->b, 0, rotation.weights[1]);
  put_real(call, call->x, 0, rotation.x);
  put_real(call, call->c, 0, rotation.flag);
  for (int col = 0; col < 2; col++)
    for (int row = 0; row < 2; row++)
      if (rotation.flag != (row == col ? UNIT_DIAGONAL : UNIT_CORNERS))
        put_real(call, call->c, 1 + row + 2 * col, rotation.h[row][col]);
}

bool blas_is_rotation_maker(const blas_call *call) {
  return call->routine->operation == BLAS_ROTG || call->routine->operation == BLAS_ROTMG;
}

void blas_make_rotation(const blas_call *call) {
  if (call->routine->operation == BLAS_ROTMG)
    rotmg(call);
  else
    (blas_is_complex(call->routine->type) ? complex_rotg : real_rotg)(call);
}

bool blas_rotation_is_ordinary(const blas_call *call) {
  const hone_type type = call->routine->type;
  const double limit = blas_real_type(type) == HONE_F32 ? 0x1p40 : 0x1p320; // its cube is finite
  const void *inputs[] = {call->a, call->b, call->x, call->y};
  for (int i = 0; i < (call->routine->operation == BLAS_ROTG ? 2 : 4); i++) {
    const hone_scalar value = blas_load(type, inputs[i]);
    const double size = fabs(value.real) + fabs(value.imag);
    if (size != 0 && !(size < limit && size > 1 / limit))
      return false;
  }
  return true;
}
