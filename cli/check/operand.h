// An array as BLAS defines it, with its contents before and after a call. This shares nothing with
// the library's views, so that a mistake in those cannot hide.
#ifndef HONE_CLI_CHECK_OPERAND_H
#define HONE_CLI_CHECK_OPERAND_H

#include "allocation.h"
#include "base/types.h"
#include "random.h"

enum { CHECK_MAX_LIST = 40, CHECK_NOWHERE = -1 };

typedef struct check_operand {
  const char *name; // NULL if the routine has no such operand
  hone_type type;
  bool output;
  bool vector;

  int64_t rows, cols, batch;
  hone_layout layout;
  hone_structure structure;
  hone_triangle uplo;
  hone_storage storage;
  int64_t kl, ku;

  // A quantised operand has its blocks along its lines, and these count its bytes.
  uint64_t offset;
  int64_t ld; // the increment of a vector
  int64_t stride;
  int64_t inner, outer_stride; // unless 0, the batch is rows of `inner` problems, this far apart
  bool listed;                 // the batch has these offsets, and a factor for each problem
  uint64_t offsets[CHECK_MAX_LIST];

  const hone_scalar *factor; // if set and zero, the operand must not be read
  double scale;              // of its values; 0 stands for 1

  int64_t count; // the elements in the buffer, guards included
  bool in_place; // it borrows the buffer and the contents of the first operand
  unsigned char *before, *after;
  cl_mem buffer;
  cli_allocation allocation; // in its place, in a case on SVM or USM
} check_operand;

// A line is a column or a row, whichever is stored side by side. These are of a dense matrix.
int64_t check_line_count(const check_operand *operand);
int64_t check_line_length(const check_operand *operand);

// The elements from the lowest address of one problem to its highest, and the same for the batch.
int64_t check_extent(const check_operand *operand);
int64_t check_span(const check_operand *operand);

static inline size_t check_bytes(const check_operand *operand) {
  return (size_t)operand->count * (size_t)hn_size(operand->type);
}

// Where element (i, j) of problem b is stored, or CHECK_NOWHERE if it is not referenced. A batch of
// one serves every b. A quantised element gives the start of its line.
int64_t check_address(const check_operand *operand, int64_t i, int64_t j, int64_t b);

// Element (i, j) of the whole matrix that the operand stands for. `contents` is before or after.
hone_scalar check_element(const check_operand *operand, const void *contents, int64_t i, int64_t j,
                          int64_t b);

// What the block of a quantised element of `before` adds to it; 0 for any other type.
double check_block_offset(const check_operand *operand, int64_t i, int64_t j, int64_t b);

// Sets a referenced element of `before`, unless it is quantised.
void check_set(check_operand *operand, int64_t i, int64_t j, int64_t b, hone_scalar value);

// Fills `before` with random values, small integers if `whole`, and with a NaN wherever a routine
// must not read. The NaN is signalling and carries `tag`, so that a write shows even if it came
// from arithmetic on that NaN, or from another operand's. Integer types take their whole range, and
// a fixed pattern stands in for the NaN. Quantised values that are `whole` count CLI_BLOCK_GRAIN.
void check_fill(check_operand *operand, cli_random *random, bool whole, unsigned tag);

#endif
