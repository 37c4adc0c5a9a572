// y = alpha A x + beta y for CPUs, or the same with the transpose of A, which is stored by columns.
// A work-group is one thread. It owns some of the results, and some of their terms.
#include "cpu/parts/column_walk.cl"
#include "cpu/parts/partial_sums.cl"

#if LONG_SUMS

#include "common/long_sums.cl"

DEFINE_CARRY(carry, number)

// Each strip of terms is a block.
INLINE void add_all(const matrix *a, const matrix *x, side results, range terms) {
  const int count = results.part.end - results.part.first;
  number totals[STRIP_LENGTH] VECTOR_ALIGNED;
  clear_strip(results.part, totals);
  const range reached = terms_reached(a, results, terms);
  NO_UNROLL
  for (long first = reached.first; first < reached.end; first += STRIP_LENGTH) {
    add_range(a, x, results, strip_at(first, reached.end));
    NO_UNROLL
    for (int i = 0; i < count; i++)
      carry(&totals[i], &results.sums[i]);
  }
  NO_UNROLL
  for (int i = 0; i < count; i++)
    results.sums[i] += totals[i];
}

#else
#define add_all add_range
#endif

APART void multiply_share(const matrix *a, const matrix *operand_x, const matrix *y, range owned,
                          const range terms[2], const epilogue *e) {
  const matrix x = typed(operand_x, B_TYPE);
  number sums[STRIP_LENGTH] VECTOR_ALIGNED;
  NO_UNROLL
  for (long first = owned.first; first < owned.end; first += STRIP_LENGTH) {
    const side results = {strip_at(first, owned.end), sums, sums};
    clear_strip(results.part, sums);
    NO_UNROLL
    for (int turn = 0; turn < 2; turn++)
      add_all(a, &x, results, terms[turn]);
    write_strip(e, y, results.part, sums);
  }
}

// If the terms are shared out, y is a batch of partial sums. If the launch `combines` them, its
// last group adds them into `total`, and alpha and beta wait until then.
KERNEL cpu_gemv(const sharing results, const sharing terms, uint combines, number alpha,
                number beta, OPERAND(a), OPERAND(x), OPERAND(y), OPERAND(total) EPILOGUE_PARAMETERS,
                SEATS) {
  if (is_spare_group())
    return;
  const uint group = seated_group(seats);
  const long result = group / results.groups;
  const matrix a = open_matrix(a_data, A_TYPE, a_layout, result / terms.groups);
  const matrix x = open_matrix(x_data, B_TYPE, x_layout, result / terms.groups);
  const matrix y = open_matrix(y_data, C_TYPE, y_layout, result);
  const epilogue e =
      open_epilogue(combines ? ONE : alpha, combines ? ZERO : beta, result EPILOGUE_ARGUMENTS);
  const range own_terms[2] = {piece_for(terms, result % terms.groups, 0),
                              piece_for(terms, result % terms.groups, 1)};
  NO_UNROLL
  for (int turn = 0; turn < 2; turn++)
    multiply_share(&a, &x, &y, piece_for(results, group % results.groups, turn), own_terms, &e);
  if (combines)
    combine_if_last(seats, results.groups * terms.groups, terms.groups, results.total, alpha, beta,
                    y_data, y_layout, total_data, total_layout);
}
