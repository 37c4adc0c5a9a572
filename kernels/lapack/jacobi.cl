// The eigenproblem or the SVD of square matrices of up to ORDER, by Jacobi's method from both
// sides. A work-group holds MATRICES of them in local memory.
//
// A round pairs all the indices, and diagonalises each pair's 2 x 2 block. The rounds of a sweep
// have every pair once. Each thread then takes the rotations to a block of two pairs.
#define C_TYPE REAL_TYPE // beside COMPUTE, memory holds this

#include "lapack/parts/exponents.cl"
#include "lapack/parts/integers.cl"
#include "lapack/parts/two_by_two.cl"

#define PAIRS (ORDER / 2)
#define PITCH (ORDER + 1)
#define SIDES (IS_SVD ? 2 : 1)
#define MOST_SWEEPS 60

// The right vectors come first, and serve a Hermitian matrix as its left ones too.
typedef struct {
  number a[ORDER * PITCH], vectors[SIDES][ORDER * PITCH];
  block rotations[SIDES][PAIRS];
  int exponent, last_sweep; // the last in which it changed
  int ranks[ORDER];
} workspace;

// The work-group's threads share `count` items for each of its matrices.
#define FOR_EACH_ITEM(item, count)                                                                 \
  NO_UNROLL                                                                                        \
  for (uint item = thread_index(); item < matrices * (count); item += GROUP_SIZE)

// As in a tournament, one index stays and the others go round.
INLINE uint2 pair_in_round(uint pair, uint turn, uint turns) {
  const uint ahead = turn + pair, behind = turn + turns - pair;
  return (uint2)(ahead < turns ? ahead : ahead - turns, pair == 0        ? turns
                                                        : behind < turns ? behind
                                                                         : behind - turns);
}

INLINE block read_block(const local number *from, uint2 rows, uint2 cols) {
  return make_block(from[rows.x * PITCH + cols.x], from[rows.x * PITCH + cols.y],
                    from[rows.y * PITCH + cols.x], from[rows.y * PITCH + cols.y]);
}

INLINE void write_block(local number *to, uint2 rows, uint2 cols, block x) {
  to[rows.x * PITCH + cols.x] = x.a;
  to[rows.x * PITCH + cols.y] = x.b;
  to[rows.y * PITCH + cols.x] = x.c;
  to[rows.y * PITCH + cols.y] = x.d;
}

// Beside its own diagonal, not the whole matrix, so that a graded one keeps its small values.
INLINE bool is_negligible(block x) {
  const real off = fmax(largest_part(x.b), largest_part(x.c));
  return off <= fmax((IS_SVD ? 2 : 1) * EPSILON * sqrt(largest_part(x.a)) * sqrt(largest_part(x.d)),
                     SMALLEST / EPSILON);
}

// Returns whether the block changed.
INLINE bool diagonalise_pair(local workspace *w, uint pair, uint2 both) {
  const block x = read_block(w->a, both, both);
  const bool changes = !is_negligible(x);
  diagonalised found = {IDENTITY, IDENTITY};
  if (changes) {
    found = IS_SVD ? diagonalise_general(x) : diagonalise_hermitian(x);
    write_block(
        w->a, both, both,
        make_block(make_number(found.values.x, 0), ZERO, ZERO, make_number(found.values.y, 0)));
  }
  w->rotations[SIDES - 1][pair] = found.left;
  w->rotations[0][pair] = found.right;
  return changes;
}

INLINE void rotate_blocks(local workspace *w, uint2 pairs, uint turn, uint turns, uint wanted) {
  const uint2 rows = pair_in_round(pairs.x, turn, turns),
              cols = pair_in_round(pairs.y, turn, turns);
  if (pairs.x != pairs.y)
    write_block(w->a, rows, cols,
                product(adjoint(w->rotations[SIDES - 1][pairs.x]),
                        product(read_block(w->a, rows, cols), w->rotations[0][pairs.y])));
  const uint2 lines = (uint2)(2 * pairs.x, 2 * pairs.x + 1);
  UNROLL
  for (int side = 0; side < SIDES; side++)
    if (wanted >> side & 1)
      write_block(w->vectors[side], lines, cols,
                  product(read_block(w->vectors[side], lines, cols), w->rotations[side][pairs.y]));
}

INLINE real value_at(const local workspace *w, uint i) {
  return IS_SVD ? length_of(w->a[i * (PITCH + 1)]) : real_part(w->a[i * (PITCH + 1)]);
}

// Eigenvalues ascend, and singular values descend.
INLINE int rank_of(const local workspace *w, uint order, uint i) {
  const real own = value_at(w, i);
  int rank = 0;
  NO_UNROLL
  for (uint k = 0; k < order; k++) {
    const real other = value_at(w, k);
    rank += (IS_SVD ? other > own : other < own) | ((other == own) & (k < i));
  }
  return rank;
}

// `wanted` has a bit for the right vectors, and one for the left. `right` gets their conjugates if
// IS_SVD.
KERNEL jacobi(uint order, uint batch, uint wanted, OPERAND(a), OPERAND(values), OPERAND(right),
              OPERAND(left), OPERAND(info)) {
  local workspace spaces[MATRICES];
  local int
      last_sweeps[2]; // of any matrix: an even one and an odd one, read while the other is set
  if (is_spare_group())
    return;
  const uint first = group_index() * MATRICES, matrices = min(batch - first, (uint)MATRICES);
  const uint pairs = (order + 1) / 2, turns = 2 * pairs - 1;
  FOR_EACH_ITEM(item, 1) {
    spaces[item].exponent = spaces[item].last_sweep = 0;
    if (item == 0)
      last_sweeps[0] = last_sweeps[1] = 0;
  }
  BARRIER(CLK_LOCAL_MEM_FENCE);
  FOR_EACH_ITEM(item, ORDER * ORDER) {
    local workspace *w = &spaces[item / (ORDER * ORDER)];
    const matrix a = open_matrix(a_data, COMPUTE, a_layout, first + item / (ORDER * ORDER));
    const uint i = item / ORDER % ORDER, j = item % ORDER;
    const number x = max(i, j) < order ? element(&a, i, j) : ZERO;
    w->a[i * PITCH + j] = x;
    w->vectors[0][i * PITCH + j] = w->vectors[SIDES - 1][i * PITCH + j] = i == j ? ONE : ZERO;
    atomic_max(&w->exponent, exponent_of_element(x));
  }
  BARRIER(CLK_LOCAL_MEM_FENCE);
  FOR_EACH_ITEM(item, ORDER * ORDER) {
    local workspace *w = &spaces[item / (ORDER * ORDER)];
    local number *x = &w->a[item / ORDER % ORDER * PITCH + item % ORDER];
    *x = normalised(*x, w->exponent);
  }
  BARRIER(CLK_LOCAL_MEM_FENCE);

  NO_UNROLL
  for (int sweep = 1; sweep <= MOST_SWEEPS && last_sweeps[(sweep - 1) % 2] == sweep - 1; sweep++) {
    NO_UNROLL
    for (uint turn = 0; turn < turns; turn++) {
      FOR_EACH_ITEM(item, PAIRS) {
        local workspace *w = &spaces[item / PAIRS];
        const uint pair = item % PAIRS;
        if (pair < pairs && diagonalise_pair(w, pair, pair_in_round(pair, turn, turns)))
          w->last_sweep = last_sweeps[sweep % 2] = sweep;
      }
      BARRIER(CLK_LOCAL_MEM_FENCE);
      FOR_EACH_ITEM(item, PAIRS * PAIRS) {
        local workspace *w = &spaces[item / (PAIRS * PAIRS)];
        const uint2 own = (uint2)(item / PAIRS % PAIRS, item % PAIRS);
        if (max(own.x, own.y) < pairs && w->last_sweep == sweep)
          rotate_blocks(w, own, turn, turns, wanted);
      }
      BARRIER(CLK_LOCAL_MEM_FENCE);
    }
  }

  FOR_EACH_ITEM(item, ORDER) {
    local workspace *w = &spaces[item / ORDER];
    const matrix values = open_matrix(values_data, REAL_TYPE, values_layout, first + item / ORDER);
    const uint i = item % ORDER;
    if (i < order) {
      w->ranks[i] = rank_of(w, order, i);
      *(global real *)dense_address(&values, w->ranks[i], 0) =
          restored(value_at(w, i), w->exponent);
    }
    if (i == 0)
      *integer_at(info_data, info_layout, first + item / ORDER, 0) =
          w->exponent == NO_EXPONENT     ? NOT_FINITE
          : w->last_sweep == MOST_SWEEPS ? NOT_CONVERGED
                                         : 0;
  }
  BARRIER(CLK_LOCAL_MEM_FENCE);
  FOR_EACH_ITEM(item, ORDER * ORDER) {
    local workspace *w = &spaces[item / (ORDER * ORDER)];
    const uint own = first + item / (ORDER * ORDER), i = item / ORDER % ORDER, j = item % ORDER;
    const matrix right = open_matrix(right_data, COMPUTE, right_layout, own);
    const matrix left = open_matrix(left_data, COMPUTE, left_layout, own);
    if (max(i, j) < order && (wanted & 1))
      store(COMPUTE, dense_address(&right, i, w->ranks[j]),
            conjugate_if(IS_SVD, w->vectors[0][i * PITCH + j]));
    if (IS_SVD && max(i, j) < order && (wanted & 2))
      store(COMPUTE, dense_address(&left, i, w->ranks[j]),
            multiply(w->vectors[SIDES - 1][i * PITCH + j], phase_of(w->a[j * (PITCH + 1)])));
  }
}
