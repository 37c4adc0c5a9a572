// Complex arithmetic on the host, in double precision.
#ifndef HONE_CLI_WORKBENCH_SCALARS_H
#define HONE_CLI_WORKBENCH_SCALARS_H

#include <math.h>

#include "hone.h"

static inline double cli_magnitude(hone_scalar value) {
  return fabs(value.real) + fabs(value.imag);
}

static inline double cli_distance(hone_scalar x, hone_scalar y) {
  return cli_magnitude((hone_scalar){x.real - y.real, x.imag - y.imag});
}

static inline double cli_square(hone_scalar value) {
  return value.real * value.real + value.imag * value.imag;
}

static inline hone_scalar cli_times(hone_scalar x, hone_scalar y) {
  return (hone_scalar){x.real * y.real - x.imag * y.imag, x.real * y.imag + x.imag * y.real};
}

static inline hone_scalar cli_scaled(double factor, hone_scalar value) {
  return (hone_scalar){factor * value.real, factor * value.imag};
}

static inline void cli_add_product(hone_scalar *sum, hone_scalar x, hone_scalar y) {
  const hone_scalar product = cli_times(x, y);
  sum->real += product.real;
  sum->imag += product.imag;
}

#endif
