// The plane rotation (c, s) that turns (a, b) into (r, 0), with the reference BLAS's choice of
// signs. One thread. Values are scaled by the larger before they are squared.
#include "common/matrix.cl"
#include "common/scaling.cl"

// x / |x|, and 1 for 0.
INLINE number direction(number x) {
  if (imag_part(x) == 0)
    return real_part(x) < 0 ? -ONE : ONE;
  x /= largest_part(x);
  return x / sqrt(squared_length(x));
}

KERNEL rotg(OPERAND(a), OPERAND(b), OPERAND(c), OPERAND(s)) {
  if (is_spare_group())
    return;
  memory a_place = open_matrix(a_data, A_TYPE, a_layout, 0).origin;
  memory b_place = open_matrix(b_data, A_TYPE, b_layout, 0).origin;
  const number a = load(A_TYPE, a_place);
  const number b = load(A_TYPE, b_place);
  const bool a_leads = largest_part(a) > largest_part(b);

  real cosine = 1;
  number sine = ZERO;
  number r = a;
  if (!is_zero(b)) {
    // An infinity stays one, as in the reference.
    const real size = fmin(fmax(largest_part(a), largest_part(b)), LARGEST);
    const real norm = sqrt(squared_length(a / size) + squared_length(b / size));
    // r points the way of a; if real, the way of the larger.
    const number way = direction(IS_COMPLEX || a_leads ? a : b);
    cosine = is_zero(a) ? 0 : real_part(multiply(a / size, conjugate(way))) / norm;
    sine = !IS_COMPLEX && is_zero(a) ? ONE : multiply(way, conjugate(b / size)) / norm;
    r = way * norm * size;
  }
  store(A_TYPE, a_place, r);
  store(C_TYPE, open_matrix(c_data, C_TYPE, c_layout, 0).origin, make_number(cosine, 0));
  store(A_TYPE, open_matrix(s_data, A_TYPE, s_layout, 0).origin, sine);
#if !IS_COMPLEX
  // One number from which both c and s can be recovered.
  store(A_TYPE, b_place, a_leads || b == 0 ? sine : cosine != 0 ? 1 / cosine : 1);
#endif
}
