// What the kernels for CPUs share: `vector`, which holds VECTOR reals, and its arithmetic. Complex
// numbers stay interleaved. Include this first, since it lets runs start at any address.
#pragma once

#define UNALIGNED_RUNS 1
#include "common/matrix.cl"

// PoCL compiles a kernel's own body three times over, and large functions slowly. Keeping the parts
// apart halves the wait for the first call.
#define APART static __attribute__((noinline))
// For a function that runs too seldom to repay being optimised.
#if defined(__clang__) && FIXED_WIDTH
#define SELDOM APART __attribute__((optnone))
#else
#define SELDOM APART
#endif

#define PER_VECTOR (VECTOR / PARTS)

typedef JOIN(real, VECTOR) vector;

// A vector at any address, such as within a private array of numbers.
typedef struct __attribute__((packed, may_alias)) {
  vector value;
} loose_vector;
#define VECTOR_AT(numbers) (((loose_vector *)(numbers))->value)

// Aligns a private array of numbers, so that no vector straddles two lines of the cache.
#define VECTOR_ALIGNED __attribute__((aligned(sizeof(vector))))

typedef union {
  vector whole;
  number each[PER_VECTOR];
} vector_numbers;

#if IS_COMPLEX

INLINE vector times_i(vector x) {
  vector turned;
  turned.even = -x.odd;
  turned.odd = x.even;
  return turned;
}

INLINE vector conjugate_vector_if(bool condition, vector x) {
  x.odd = condition ? -x.odd : x.odd;
  return x;
}

// The real (0) or the imaginary (1) part of each number, in both of its lanes.
INLINE vector part_of_vector(vector x, int part) {
  vector spread;
  spread.even = spread.odd = part ? x.odd : x.even;
  return spread;
}

// The product of two vectors, number by number.
INLINE vector multiply_vectors(vector a, vector b) {
  return a * part_of_vector(b, 0) + times_i(a) * part_of_vector(b, 1);
}

INLINE vector multiply_add_vector(vector x, number factor, vector sum) {
  return times_i(x) * factor.y + (x * factor.x + sum);
}

// As `scale` does.
INLINE vector scale_vector(number factor, vector x) {
  return factor.y == 0 ? factor.x * x : factor.x * x + factor.y * times_i(x);
}

// A sum of products a b, from those of the vectors a with the real parts of the numbers b, and with
// their imaginary parts. So the loop that sums has no shuffles, and conjugation comes last.
INLINE vector join_parts(const vector *sums, bool conjugate_a, bool conjugate_b) {
  const vector joined = sums[0] + times_i(conjugate_a == conjugate_b ? sums[1] : -sums[1]);
  return conjugate_vector_if(conjugate_a, joined);
}

#else

INLINE vector conjugate_vector_if(bool condition, vector x) {
  return x;
}

INLINE vector part_of_vector(vector x, int part) {
  return x;
}

INLINE vector multiply_vectors(vector a, vector b) {
  return a * b;
}

INLINE vector multiply_add_vector(vector x, number factor, vector sum) {
  return x * factor + sum;
}

INLINE vector scale_vector(number factor, vector x) {
  return factor * x;
}

INLINE vector join_parts(const vector *sums, bool conjugate_a, bool conjugate_b) {
  return sums[0];
}

#endif

INLINE real part_of_number(number x, int part) {
  return part ? imag_part(x) : real_part(x);
}

// Adds to the sums that join_parts takes.
INLINE void add_parts(vector *sums, vector a, number b) {
  UNROLL
  for (int p = 0; p < PARTS; p++)
    sums[p] = a * part_of_number(b, p) + sums[p];
}

// Which of the vector's numbers each lane belongs to.
INLINE vector lane_numbers(void) {
  const lanes numbers = {
      .as_16 = IS_COMPLEX ? (real16)(0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7)
                          : (real16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)};
  return numbers.JOIN(as_, VECTOR);
}

// By halves, which takes the fewest shuffles.
INLINE number sum_of_vector(vector x) {
  lanes sums = {.JOIN(as_, VECTOR) = x};
  if (VECTOR > 8)
    sums.as_8 = sums.as_16.lo + sums.as_16.hi;
  if (VECTOR > 4)
    sums.as_4 = sums.as_8.lo + sums.as_8.hi;
  if (VECTOR > 2)
    sums.as_2 = sums.as_4.lo + sums.as_4.hi;
  return IS_COMPLEX ? make_number(sums.as_2.x, sums.as_2.y)
                    : make_number(sums.as_2.x + sums.as_2.y, 0);
}

// PoCL's vstoreN goes in pieces of 16 bytes, so what needs no conversion moves without it.
INLINE vector load_vector(int type, memory from) {
  return IS_TYPE(type, COMPUTE) ? ((global loose_vector *)from)->value
                                : JOIN(load_, VECTOR)(type, from);
}

INLINE void store_vector(int type, memory to, vector value) {
  if (IS_TYPE(type, COMPUTE))
    ((global loose_vector *)to)->value = value;
  else
    JOIN(store_, VECTOR)(type, to, value);
}

#define LINE_BYTES 64
// How far a stream through memory is fetched ahead.
#define AHEAD_BYTES 1024

// Asks for a line of the cache, at any address. OpenCL's own prefetch does nothing on PoCL.
INLINE void fetch_ahead(memory place) {
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
  __builtin_prefetch((const void *)(size_t)place);
#endif
}

// Restates an operand's type, which a function apart cannot see.
INLINE matrix typed(const matrix *from, int type) {
  matrix known = *from;
  known.type = type;
  return known;
}

// Whether a column's elements can be moved as vectors.
INLINE bool is_contiguous(const matrix *a) {
  return a->at.row_stride == 1 && a->at.row_growth == 0 && IS_COMPLEX_TYPE(a->type) == IS_COMPLEX;
}
