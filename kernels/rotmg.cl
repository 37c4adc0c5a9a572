// The modified rotation H that zeroes the second entry of (sqrt(d1) x1, sqrt(d2) y1), as the
// reference BLAS defines and packs it. One thread.
#include "common/matrix.cl"

// The weights are kept between 1 / GAMMA^2 and GAMMA^2. Half's range needs a narrower window.
#define GAMMA ((real)(A_TYPE == F16 ? 16 : 4096))

// The flag tells which entries of H are stored.
#define IDENTITY -2
#define FULL -1
#define UNIT_DIAGONAL 0
#define UNIT_CORNERS 1 // h12 = 1, h21 = -1

typedef struct {
  real flag, h11, h21, h12, h22;
  real d1, d2, x1;
} rotation;

INLINE rotation eliminate(real d1, real d2, real x1, real y1) {
  const rotation impossible = {FULL, 0, 0, 0, 0, 0, 0, 0};
  const real p1 = d1 * x1;
  const real p2 = d2 * y1;
  if (d1 < 0)
    return impossible;
  if (fabs(p1 * x1) > fabs(p2 * y1)) {
    const real h21 = -y1 / x1;
    const real h12 = p2 / p1;
    const real u = 1 - h12 * h21;
    const rotation kept = {UNIT_DIAGONAL, 1, h21, h12, 1, d1 / u, d2 / u, x1 * u};
    return u > 0 ? kept : impossible;
  }
  const real h11 = p1 / p2;
  const real h22 = x1 / y1;
  const real u = 1 + h11 * h22;
  const rotation swapped = {UNIT_CORNERS, h11, -1, 1, h22, d2 / u, d1 / u, y1 * u};
  return p2 * y1 < 0 ? impossible : swapped;
}

// Brings a weight into range, and returns the factor that its row of H must take.
INLINE real rescale(real *weight) {
  real factor = 1;
  while (*weight != 0 && isfinite(*weight) &&
         (fabs(*weight) <= 1 / (GAMMA * GAMMA) || fabs(*weight) >= GAMMA * GAMMA)) {
    const real rescale = fabs(*weight) < 1 ? 1 / GAMMA : GAMMA;
    *weight /= rescale * rescale;
    factor *= rescale;
  }
  return factor;
}

INLINE void put(memory data, layout at, int index, real value) {
  const matrix vector = open_matrix(data, A_TYPE, at, 0);
  store(A_TYPE, dense_address(&vector, index, 0), value);
}

INLINE real get(memory data, layout at) {
  return load(A_TYPE, open_matrix(data, A_TYPE, at, 0).origin);
}

KERNEL rotmg(OPERAND(d1), OPERAND(d2), OPERAND(x1), OPERAND(y1), OPERAND(param)) {
  if (is_spare_group())
    return;
  const real d1 = get(d1_data, d1_layout);
  const real d2 = get(d2_data, d2_layout);
  const real y1 = get(y1_data, y1_layout);
  if (!(d1 < 0) && d2 * y1 == 0) {
    put(param_data, param_layout, 0, IDENTITY);
    return;
  }
  rotation h = eliminate(d1, d2, get(x1_data, x1_layout), y1);
  const real first = rescale(&h.d1);
  const real second = rescale(&h.d2);
  if (first != 1 || second != 1)
    h.flag = FULL;

  put(d1_data, d1_layout, 0, h.d1);
  put(d2_data, d2_layout, 0, h.d2);
  put(x1_data, x1_layout, 0, h.x1 * first);
  put(param_data, param_layout, 0, h.flag);
  if (h.flag != UNIT_DIAGONAL) {
    put(param_data, param_layout, 1, h.h11 * first);
    put(param_data, param_layout, 4, h.h22 * second);
  }
  if (h.flag != UNIT_CORNERS) {
    put(param_data, param_layout, 2, h.h21 * second);
    put(param_data, param_layout, 3, h.h12 * first);
  }
}
