// One stage of one level of divide and conquer. src/lapack/divide_and_conquer.c tells the method.
//
// A node has the values of its two halves, and the first and the last row of their vectors, which
// in an SVD are the right ones. In the basis of those, the node is diag(values) + z z', or in an
// SVD diag(values) with z for its first row. A thread has one of a node's indices, or deflates it
// all.
#include "lapack/parts/exponents.cl"
#include "lapack/parts/integers.cl"
#include "lapack/parts/secular.cl"

// src/lapack/divide_and_conquer.c declares these too.
enum { START, SORT, DEFLATE, FIND_ROOTS, FIND_Z, FORM_VECTORS };

typedef struct {
  long items, share;
  uint order, depth, width, stage, wants_left, wants_right;
} merge_level;

// The columns of `reals`, and of `integers`. A node has the rows of its own indices.
enum { VALUE, FIRST, LAST }; // by column of vectors
enum {
  SORTED = 3,
  SORTED_Z,
  SORTED_FIRST,
  SORTED_LAST,
  COSINE,
  SINE
};                                                 // by place in the sorted order
enum { POLE = 9, POLE_Z, ORIGIN, SHIFT, EXACT_Z }; // by pole, and scaled
enum { SOURCE, POLE_OF, PLACE, COUNT, EXPONENT };

typedef struct {
  global real *reals;
  global int *integers;
  long stride;
  int offset, size, half_width;
} node;

INLINE global real *reals(const node *n, int column) {
  return n->reals + column * n->stride;
}

INLINE global int *integers(const node *n, int column) {
  return n->integers + column * n->stride;
}

// A level's nodes are equally wide, but the last half of any may end early.
INLINE void place_node(const merge_level *level, uint index, node *n) {
  int width = level->order;
  n->offset = 0;
  n->size = width;
  NO_UNROLL
  for (int bit = (int)level->depth - 1; bit >= 0; bit--) {
    width = (width + 1) / 2;
    const int first_size = min(n->size, width);
    n->offset += index >> bit & 1 ? first_size : 0;
    n->size = index >> bit & 1 ? n->size - first_size : first_size;
  }
  n->half_width = (width + 1) / 2;
}

// Element i of the diagonal, or the one beside it that couples i - 1 with i.
INLINE real diagonal_at(const matrix *diagonals, int order, int i, bool is_beside) {
  return i >= is_beside && i < order - IS_SVD
             ? load(COMPUTE, dense_address(diagonals, i, is_beside))
             : 0;
}

INLINE void start_leaf(const node *n, const matrix *diagonals, int i) {
  reals(n, VALUE)[i] = IS_SVD ? 0
                              : diagonal_at(diagonals, n->size, i, false) -
                                    fabs(diagonal_at(diagonals, n->size, i, true)) -
                                    fabs(diagonal_at(diagonals, n->size, i + 1, true));
  reals(n, FIRST)[i] = reals(n, LAST)[i] = 1;
}

// The place of element i among the sorted values. Equal ones keep their order.
INLINE int rank_of(const global real *values, int count, int i) {
  const real own = values[i];
  int rank = 0;
  UNROLL_BY_4
  for (int k = 0; k < count; k++)
    rank += (values[k] < own) | ((values[k] == own) & (k < i));
  return rank;
}

INLINE void sort(const node *n, const matrix *diagonals, int order, int i) {
  const bool is_second = i >= n->half_width, is_split = n->size > n->half_width;
  const real first = reals(n, FIRST)[i], last = reals(n, LAST)[i];
  const int cut = n->offset + n->half_width;
  const real beside = is_split ? diagonal_at(diagonals, order, cut, true) : 0;
  const real before = is_split ? diagonal_at(diagonals, order, cut - 1, false) : 0;
  const real factor = sqrt(fabs(beside));
  const int place = rank_of(reals(n, VALUE), n->size, i);
  reals(n, SORTED)[place] = reals(n, VALUE)[i];
  reals(n, SORTED_Z)[place] = is_second ? first * (IS_SVD ? beside : copysign(factor, beside))
                                        : last * (IS_SVD ? before : factor);
  reals(n, SORTED_FIRST)[place] = is_second ? 0 : first;
  reals(n, SORTED_LAST)[place] = is_second || !is_split ? last : 0;
  integers(n, SOURCE)[place] = i;
}

// Leaves out of the secular equation each value whose z is negligible, and each that is so close to
// the pole before it that a rotation can move its z there. In an SVD the first is always a pole.
INLINE void deflate(const node *n) {
  global real *values = reals(n, SORTED), *z = reals(n, SORTED_Z);
  real z_size = 0;
  UNROLL_BY_4
  for (int i = 0; i < n->size; i++)
    z_size = IS_SVD ? fmax(z_size, fabs(z[i])) : z_size + z[i] * z[i];
  const real norm = fmax(z_size, fmax(fabs(values[0]), fabs(values[n->size - 1])));
  const int exponent = scale_of(norm) / 2 * 2;
  const real power = power_of_two(-exponent),
             z_power = IS_SVD ? power : power_of_two(-exponent / 2);
  const real tolerance = 2 * EPSILON * fmax(norm * power, (real)0.5f);
  const real reach = IS_SVD ? 1 : sqrt(z_size * power);
  int count = 0;
  real pole = 0, pole_z = 0;
  NO_UNROLL
  for (int i = 0; i < n->size; i++) {
    const real value = values[i] * power, own_z = z[i] * z_power;
    const bool counts = fabs(own_z) * reach > tolerance || (IS_SVD && i == 0);
    const bool is_pole = counts && (count == 0 || value - pole > tolerance);
    real2 rotation = (real2)(1, 0);
    if (is_pole) {
      reals(n, POLE)[count] = pole = value;
      pole_z = own_z;
      integers(n, PLACE)[count++] = i;
    } else if (counts) {
      const real joint = sqrt(pole_z * pole_z + own_z * own_z);
      rotation = (real2)(pole_z, own_z) / joint;
      pole_z = joint;
    }
    if (counts)
      reals(n, POLE_Z)[count - 1] = pole_z;
    reals(n, COSINE)[i] = rotation.x;
    reals(n, SINE)[i] = rotation.y;
    integers(n, POLE_OF)[i] = count - 1;
    // The value that belongs to the node's row of zeros must come first again.
    if (IS_SVD && integers(n, SOURCE)[i] == n->half_width)
      values[i] = -1;
  }
  if (IS_SVD && count > 1 && fabs(reals(n, POLE_Z)[0]) < tolerance)
    reals(n, POLE_Z)[0] = tolerance;
  *integers(n, COUNT) = count;
  *integers(n, EXPONENT) = exponent;
}

INLINE bool solve_for_value(const node *n, const secular *f, int i) {
  root x = {f->poles[0], f->z[0] * f->z[0], true};
  if (f->count > 1)
    x = find_root(f, i);
  reals(n, ORIGIN)[i] = x.origin;
  reals(n, SHIFT)[i] = x.shift;
  const real value = !IS_SVD         ? x.origin + x.shift
                     : f->count == 1 ? fabs(f->z[0])
                                     : sqrt(x.origin * x.origin + x.shift);
  reals(n, SORTED)[integers(n, PLACE)[i]] = value * power_of_two(*integers(n, EXPONENT));
  return x.has_converged;
}

// Element k of a root's right vector, and of its left one. Their factors keep the squares in range.
INLINE real2 elements_at(const node *n, const secular *f, root x, int k) {
  if (f->count == 1)
    return (real2)(copysign((real)1, f->z[0]), 1);
  const real right = reals(n, EXACT_Z)[k] / distance_from_root(f->poles[k], x.origin, x.shift);
  const real left = k == 0 ? -1 : f->poles[k] * right;
  return (real2)(right * x.shift, !IS_SVD ? 0 : x.origin > 0 ? left * x.shift : left);
}

// The node's vectors in the basis of its halves', with the rows of each half as a matrix of a
// batch.
typedef struct {
  matrix right, left;
  bool wants_right, wants_left;
} merged_vectors;

INLINE void put_elements(const node *n, const merged_vectors *to, int row, int column,
                         real2 value) {
  const bool is_second = row >= n->half_width;
  const long place = is_second * to->right.at.batch_stride +
                     (row - is_second * n->half_width) * to->right.at.row_stride +
                     column * to->right.at.col_stride;
  if (to->wants_right)
    ((global real *)to->right.origin)[place] = value.x;
  if (IS_SVD && to->wants_left)
    ((global real *)to->left.origin)[place] = value.y;
}

// Undoes the rotations, from the last to the first. Those into an SVD's first pole, which is zero,
// turn only the right vectors. Returns the vector's elements in the node's first and last rows.
INLINE real2 form_vector(const node *n, const secular *f, const merged_vectors *to, int own,
                         int column) {
  const int own_pole = integers(n, POLE_OF)[own];
  const bool is_root = own_pole >= 0 && integers(n, PLACE)[max(own_pole, 0)] == own;
  const root x = {reals(n, ORIGIN)[max(own_pole, 0)], reals(n, SHIFT)[max(own_pole, 0)]};
  real2 squares = 0, ends = 0;
  UNROLL_BY_4
  for (int k = 0; k < (is_root ? f->count : 0); k++) {
    const real2 elements = elements_at(n, f, x, k);
    squares += elements * elements;
  }
  const real2 factors = squares > 0 ? 1 / sqrt(squares) : 0;
  int i = n->size - 1;
  NO_UNROLL
  for (int k = f->count - 1; k >= -1; k--) {
    real2 carried = is_root && k >= 0 ? elements_at(n, f, x, k) * factors : 0;
    const int pole_place = k >= 0 ? integers(n, PLACE)[k] : -1;
    NO_UNROLL
    for (; i >= max(pole_place, 0); i--) {
      real2 value = carried;
      if (i > pole_place) {
        const real2 c = (real2)(reals(n, COSINE)[i], k > 0 ? reals(n, COSINE)[i] : 1);
        const real2 s = (real2)(reals(n, SINE)[i], k > 0 ? reals(n, SINE)[i] : 0);
        const real unit = i == own;
        value = s * carried + c * unit;
        carried = c * carried - s * unit;
      }
      ends += value.x * (real2)(reals(n, SORTED_FIRST)[i], reals(n, SORTED_LAST)[i]);
      put_elements(n, to, integers(n, SOURCE)[i], column, value);
    }
  }
  return ends;
}

// Values ascend, except at the top of an SVD, which also leaves out the zero that comes first.
INLINE void finish_column(const merge_level *level, const node *n, const secular *f,
                          const merged_vectors *to, const matrix *results, int i) {
  int column = i;
  if (i < n->size) {
    const int rank = rank_of(reals(n, SORTED), n->size, i);
    column = IS_SVD && level->depth == 0 ? n->size - 1 - rank : rank;
    const real2 ends = form_vector(n, f, to, i, column);
    const real value = IS_SVD ? fmax(reals(n, SORTED)[i], (real)0) : reals(n, SORTED)[i];
    reals(n, VALUE)[rank] = value;
    reals(n, FIRST)[rank] = ends.x;
    reals(n, LAST)[rank] = ends.y;
    if (level->depth == 0 && column < n->size - IS_SVD)
      store(COMPUTE, dense_address(results, column, 0), value);
  }
  NO_UNROLL
  for (int row = i < n->size ? n->size : 0; row < 2 * n->half_width; row++)
    put_elements(n, to, row, column, 0);
}

KERNEL merge_halves(const merge_level level, OPERAND(diagonals), OPERAND(reals), OPERAND(integers),
                    OPERAND(right), OPERAND(left), OPERAND(values), OPERAND(info)) {
  if (is_spare_group())
    return;
  const long first = ((long)group_index() * GROUP_SIZE + thread_index()) * level.share;
  const uint width = level.stage == DEFLATE ? 1 : level.width;
  NO_UNROLL
  for (long item = first; item < min(first + level.share, level.items); item++) {
    const long index = item / width, batch = index >> level.depth;
    const int i = item - index * width;
    node n;
    place_node(&level, index, &n);
    n.reals =
        (global real *)open_matrix(reals_data, COMPUTE, reals_layout, batch).origin + n.offset;
    n.integers = integer_at(integers_data, integers_layout, batch, n.offset);
    n.stride = reals_layout.col_stride;
    const matrix diagonals = open_matrix(diagonals_data, COMPUTE, diagonals_layout, batch);
    const secular f = {reals(&n, POLE), reals(&n, POLE_Z),
                       level.stage > DEFLATE && n.size > 0 ? *integers(&n, COUNT) : 0};
    if (level.stage == START) {
      start_leaf(&n, &diagonals, i);
    } else if (level.stage == SORT && i < n.size) {
      sort(&n, &diagonals, level.order, i);
    } else if (level.stage == DEFLATE && n.size > 0) {
      deflate(&n);
    } else if (level.stage == FIND_ROOTS && i < f.count) {
      if (!solve_for_value(&n, &f, i))
        *integer_at(info_data, info_layout, batch, 0) = NOT_CONVERGED;
    } else if (level.stage == FIND_Z && i < f.count) {
      reals(&n, EXACT_Z)[i] = exact_z(&f, i, reals(&n, ORIGIN), reals(&n, SHIFT));
    } else if (level.stage == FORM_VECTORS) {
      const merged_vectors to = {open_matrix(right_data, COMPUTE, right_layout, 2 * index),
                                 open_matrix(left_data, COMPUTE, left_layout, 2 * index),
                                 level.wants_right, level.wants_left};
      const matrix results = open_matrix(values_data, COMPUTE, values_layout, batch);
      finish_column(&level, &n, &f, &to, &results, i);
    }
  }
}
