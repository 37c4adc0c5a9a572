// Scales what C stores by its exponent, which largest_exponent.cl has found. Or else, if it
// `restores`, undoes that for C's eigenvalues or singular values, and tells `info` if there was no
// exponent.
#define C_TYPE REAL_TYPE // beside COMPUTE, memory holds this

#include "lapack/parts/elements.cl"
#include "lapack/parts/exponents.cl"
#include "lapack/parts/integers.cl"

KERNEL normalise(const element_grid g, OPERAND(c), OPERAND(exponent), OPERAND(info),
                 uint restores) {
  if (is_spare_group())
    return;
  walk w = start_walk(g);
  const matrix c = open_matrix(c_data, restores ? REAL_TYPE : COMPUTE, c_layout, w.batch);
  const int exponent = *integer_at(exponent_data, exponent_layout, w.batch, 0);
  if (restores && exponent == NO_EXPONENT && w.place == 0 && w.line == 0)
    *integer_at(info_data, info_layout, w.batch, 0) = NOT_FINITE;
  FOR_EACH_ELEMENT(g, w) {
    memory place = dense_address(&c, row_of(g, w), column_of(g, w));
    if (restores)
      *(global real *)place = restored(*(global real *)place, exponent);
    else if (is_stored(&c, row_of(g, w), column_of(g, w)))
      store(COMPUTE, place, normalised(load(COMPUTE, place), exponent));
  }
}
