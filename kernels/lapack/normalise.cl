// Scales what C stores by its size, which largest_exponent.cl has found. Or else, if it `restores`,
// undoes that for C's eigenvalues or singular values, and tells `info` if there was no size.
#define C_TYPE REAL_TYPE // beside COMPUTE, memory holds this

#include "lapack/parts/elements.cl"
#include "lapack/parts/integers.cl"
#include "lapack/parts/sizes.cl"

KERNEL normalise(const element_grid g, OPERAND(c), OPERAND(size), OPERAND(info), uint restores) {
  if (is_spare_group())
    return;
  walk w = start_walk(g);
  const matrix c = open_matrix(c_data, restores ? REAL_TYPE : COMPUTE, c_layout, w.batch);
  const int size = *integer_at(size_data, size_layout, w.batch, 0);
  if (restores && size == NO_SIZE && w.place == 0 && w.line == 0)
    *integer_at(info_data, info_layout, w.batch, 0) = NOT_FINITE;
  FOR_EACH_ELEMENT(g, w) {
    memory place = dense_address(&c, row_of(g, w), column_of(g, w));
    if (restores)
      *(global real *)place = restored(*(global real *)place, size);
    else if (is_stored(&c, row_of(g, w), column_of(g, w)))
      store(COMPUTE, place, normalised(load(COMPUTE, place), size));
  }
}
