// The work of map.cl for CPUs. A work-group is one thread, which owns a share of elements in a row.
#include "cpu/parts/ranges.cl"

#define MAPPED vector
#define SCALE_MAPPED scale_vector
#define MULTIPLY_MAPPED multiply_vectors
#include "common/mapping.cl"

// Restates the types, which a function apart cannot see.
INLINE mapping with_types(const mapping *m) {
  mapping known = *m;
  known.x.type = A_TYPE;
  known.y.type = B_TYPE;
  known.z.type = C_TYPE;
  return known;
}

INLINE memory vector_address(const matrix *x, long i) {
  return x->origin + i * size_of_type(x->type);
}

INLINE vector vector_at(const matrix *x, long i) {
  return conjugate_vector_if(x->at.conjugate, load_vector(x->type, vector_address(x, i)));
}

// Asks for what element i of each vector will need.
INLINE void fetch_elements(const mapping *m, long i) {
  fetch_ahead(dense_address(&m->z, i, 0));
  if (m->reads_x)
    fetch_ahead(dense_address(&m->x, i, 0));
}

// Returns where the whole vectors end.
APART long map_vectors(const mapping *shared, range part) {
  const mapping m = with_types(shared);
  long i = part.first;
  NO_UNROLL
  for (; i + PER_VECTOR <= part.end; i += PER_VECTOR) {
    fetch_elements(&m, i + 2 * AHEAD_BYTES / sizeof(number));
    vector x = m.reads_x ? vector_at(&m.x, i) : (vector)0;
    const vector y = m.reads_x && PAIRWISE ? vector_at(&m.y, i) : (vector)0;
    vector z = m.reads_z ? load_vector(C_TYPE, vector_address(&m.z, i)) : (vector)0;
    apply(&m, &x, y, &z);
    if (WRITES_X)
      store_vector(A_TYPE, vector_address(&m.x, i), x);
    store_vector(C_TYPE, vector_address(&m.z, i), z);
  }
  return i;
}

// Only the first lane counts, and the compiler drops the others.
INLINE vector element_as_vector(const matrix *x, long i) {
  vector_numbers numbers = {0};
  numbers.each[0] = vector_element(x, i);
  return numbers.whole;
}

INLINE void store_first(const matrix *x, long i, vector value) {
  const vector_numbers numbers = {value};
  store(x->type, dense_address(x, i, 0), numbers.each[0]);
}

// With gaps, the usual cases of AXPY and SCAL get a loop with no choices in it. Returns where that
// ends.
INLINE long map_in_fours(const mapping *m, range part) {
  const bool adds = OPERATION == AXPBY;
  if (adds ? !m->reads_x || !m->reads_z || m->x.at.conjugate : OPERATION != SCAL)
    return part.first;
  long i = part.first;
  NO_UNROLL
  for (; i + 4 <= part.end; i += 4) {
    UNROLL
    for (int j = 0; j < 4; j++) {
      memory x = dense_address(adds ? &m->x : &m->z, i + j, 0);
      memory z = dense_address(&m->z, i + j, 0);
      if (j * 2 * sizeof(number) % LINE_BYTES == 0) {
        fetch_ahead(x + 2 * AHEAD_BYTES);
        fetch_ahead(z + 2 * AHEAD_BYTES);
      }
      const number product = scale(m->alpha, load(adds ? A_TYPE : C_TYPE, x));
      const number kept = scale(m->beta, load(C_TYPE, z));
      store(C_TYPE, z, adds ? product + kept : product);
    }
  }
  return i;
}

// Vectors with gaps, and the last few elements of the others.
APART void map_elements(const mapping *shared, range part) {
  const mapping m = with_types(shared);
  NO_UNROLL
  for (long i = map_in_fours(&m, part); i < part.end; i++) {
    vector x = m.reads_x ? element_as_vector(&m.x, i) : (vector)0;
    const vector y = m.reads_x && PAIRWISE ? element_as_vector(&m.y, i) : (vector)0;
    vector z = m.reads_z ? element_as_vector(&m.z, i) : (vector)0;
    apply(&m, &x, y, &z);
    if (WRITES_X)
      store_first(&m.x, i, x);
    store_first(&m.z, i, z);
  }
}

KERNEL cpu_map(const map_grid g, MAPPING_PARAMETERS, SEATS) {
  if (is_spare_group())
    return;
  const uint group = seated_group(seats);
  const uint batch = group / g.groups_each;
  mapping m;
  if (!OPEN_MAPPING(&m, batch))
    return;
  range rest = piece_of(g.n, g.share, group % g.groups_each);
  if (is_contiguous(&m.x) && is_contiguous(&m.z) && (!PAIRWISE || is_contiguous(&m.y)))
    rest.first = map_vectors(&m, rest);
  map_elements(&m, rest);
}
