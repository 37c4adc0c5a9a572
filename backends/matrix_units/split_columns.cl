// Splits each column of floats into three planes of C_TYPE, with a work-group for each.
//
// Half precision has a short range. So a column is scaled by a power of two, and each plane by 2^11
// more than the one before. Then only an element under 2^-38 of the column's largest loses bits.
// What is lost sets the least sum that join_planes.cl trusts.
#include "common/matrix.cl"
#include "matrix_units/parts/planes.cl"

#define STEP PLANE_STEP(C_TYPE)
#define PLANE_EXPONENT 14
// So the loss stays under fp32's roundoff for weights up to 2^8, and under 2^-16 for any.
#define TRUSTED_OVER_LOST 0x1p32f

INLINE float over_group(float own, bool adds, local float *shared) {
  BARRIER(CLK_LOCAL_MEM_FENCE);
  shared[thread_index()] = own;
  NO_UNROLL
  for (uint gap = GROUP_SIZE / 2; gap > 0; gap /= 2) {
    BARRIER(CLK_LOCAL_MEM_FENCE);
    if (thread_index() < gap) {
      own = adds ? own + shared[thread_index() + gap] : max(own, shared[thread_index() + gap]);
      shared[thread_index()] = own;
    }
  }
  BARRIER(CLK_LOCAL_MEM_FENCE);
  return shared[0];
}

// Stores the nearest value, and returns it.
INLINE float store_part(memory to, float value) {
  ushort bits;
#if C_TYPE == F16
  vstore_half(value, 0, (private half *)&bits);
  value = vload_half(0, (const private half *)&bits);
#else
  bits = to_bfloat(value);
  value = from_bfloat(bits);
#endif
  *(global ushort *)to = bits;
  return value;
}

KERNEL split_columns(long k, uint n, OPERAND(b), OPERAND(planes), OPERAND(notes)) {
  local float shared[GROUP_SIZE];
  if (is_spare_group())
    return;
  const uint j = group_index() % n, batch = group_index() / n;
  const matrix b = open_matrix(b_data, F32, b_layout, batch);
  const matrix planes = open_matrix(planes_data, C_TYPE, planes_layout, batch);
  float largest = 0;
  UNROLL_BY_4
  for (long i = thread_index(); C_TYPE == F16 && i < k; i += GROUP_SIZE) {
    const float size = fabs(load(F32, dense_address(&b, i, j)));
    largest = size > largest && size < INFINITY ? size : largest;
  }
  largest = over_group(largest, false, shared);
  const int exponent = largest > 0 ? ilogb(largest) - PLANE_EXPONENT : 0;

  float lost = 0;
  UNROLL_BY_4
  for (long i = thread_index(); i < k; i += GROUP_SIZE) {
    const float value = load(F32, dense_address(&b, i, j));
    float rest = ldexp(value, -exponent);
    lost += value != 0 && fabs(rest) < FLT_MIN ? FLT_MIN : 0;
    UNROLL
    for (int plane = 0; plane < 3; plane++)
      rest = (rest - store_part(dense_address(&planes, i, plane * n + j), rest)) * STEP;
    lost += rest != 0 ? fmax(fabs(rest) / (STEP * STEP * STEP), FLT_MIN) : 0;
  }
  lost = over_group(lost, true, shared);
  const matrix notes = open_matrix(notes_data, F32, notes_layout, batch);
  if (thread_index() == 0) {
    store(F32, dense_address(&notes, 0, j), exponent);
    store(F32, dense_address(&notes, 1, j),
          C_TYPE == F16 || lost == 0 ? lost * TRUSTED_OVER_LOST : INFINITY);
  }
}
