// A strip is a part of a vector, held in a private array where it is contiguous, converted and
// near.
#pragma once

#include "cpu/parts/ranges.cl"

#include "common/epilogue.cl"

// The host defines STRIP, in KiB.
#define STRIP_LENGTH (STRIP * 1024 / (int)sizeof(number))

// The strip that starts at `first`, of a range that ends at `end`.
INLINE range strip_at(long first, long end) {
  return make_range(first, min(end, first + STRIP_LENGTH));
}

// How many of these elements of a vector can be moved as vectors.
INLINE int vector_part(const matrix *x, int count) {
  return is_contiguous(x) ? count / PER_VECTOR * PER_VECTOR : 0;
}

APART void read_strip(const matrix *vector_in_memory, int type, range part, number *strip) {
  const matrix x = typed(vector_in_memory, type);
  const int count = part.end - part.first;
  int i = 0;
  NO_UNROLL
  for (; i < vector_part(&x, count); i += PER_VECTOR)
    VECTOR_AT(strip + i) = conjugate_vector_if(
        x.at.conjugate, load_vector(type, dense_address(&x, part.first + i, 0)));
  NO_UNROLL
  for (; i < count; i++)
    strip[i] = vector_element(&x, part.first + i);
}

// Clears up to the end of the last vector.
INLINE void clear_strip(range part, number *strip) {
  NO_UNROLL
  for (int i = 0; i < part.end - part.first; i += PER_VECTOR)
    VECTOR_AT(strip + i) = (vector)0;
}

// Takes a strip of sums through the epilogue, into y.
APART void write_strip(const epilogue *shared, const matrix *vector_in_memory, range part,
                       const number *strip) {
  const epilogue e = *shared;
  const matrix y = typed(vector_in_memory, C_TYPE);
  const int count = part.end - part.first;
  const int in_vectors = finishes_vectors(&e, &y) ? vector_part(&y, count) : 0;
  int i = 0;
  NO_UNROLL
  for (; i < in_vectors; i += PER_VECTOR)
    finish_vector(&e, &y, part.first + i, 0, VECTOR_AT(strip + i));
  NO_UNROLL
  for (; i < count; i++)
    finish_dense_element(&e, &y, part.first + i, 0, strip[i]);
}
