// What parameters are chosen by: a kernel family, a precision, and the class of a problem's shape.
#ifndef HONE_TUNING_SHAPE_H
#define HONE_TUNING_SHAPE_H

#include "base/types.h"
#include "device/device.h"

// Files and hone_pin name families and classes in words, so these numbers may change.
typedef enum hn_family {
  HN_GEMM,      // matrix times matrix
  HN_GEMV_N,    // a sum of a matrix's stored columns
  HN_GEMV_T,    // a dot product with each stored column
  HN_SYMV,      // a symmetric or Hermitian matrix times a vector
  HN_RANK,      // rank-1 and rank-2 updates
  HN_SOLVE,     // triangular solves
  HN_MAP,       // element-wise work on vectors
  HN_REDUCE,    // a vector to one value
  HN_COPY,      // copying, padding and converting matrices
  HN_TRANSPOSE, // the same, across layouts
  HN_FAMILY_COUNT
} hn_family;

typedef enum hn_class {
  HN_LARGE,
  HN_MEDIUM,
  HN_SMALL,
  HN_SKINNY,  // few columns
  HN_FLAT,    // few rows
  HN_DEEP,    // a small result of long sums
  HN_SHALLOW, // a large result of short sums
  HN_BATCHED, // many small matrices
  HN_RAGGED,  // the same, of sizes that would leave much of a large tile empty
  HN_TINY,    // many of at most 16 x 16, or on a GPU with short sums and a side of at most 8
  HN_CLASS_COUNT
} hn_class;

// A problem without its data. Sizes that a family lacks are 1.
//   gemm                 C is m x n, the sums have k terms
//   gemv_n, gemv_t, rank the matrix, as stored by columns, is m x n
//   symv                 the matrix is m x m
//   solve                the triangle is m x m, with n right-hand sides
//   map, reduce          the vectors have m elements
//   copy, transpose      the result, as stored by columns, is m x n
typedef struct hn_shape {
  hn_family family;
  hone_type type; // a precision
  int64_t m, n, k, batch;
  bool a_transposed, b_transposed; // gemm only
} hn_shape;

const char *hn_family_name(hn_family family);
const char *hn_class_name(hn_class shape_class);

// These take any letter case, and return false for an unknown name.
bool hn_family_from_name(const char *name, hn_family *family);
bool hn_class_from_name(const char *name, hn_class *shape_class);

// The precision under which a family is tuned for inputs of `type`. Only gemm has more than the
// five classic ones; the others take a type's bytes for half or for single.
hone_type hn_family_precision(hn_family family, hone_type type);

static inline bool hn_family_has(hn_family family, hone_type precision) {
  return hn_is_precision(precision) && hn_family_precision(family, precision) == precision;
}

// Whether the family's matrix is m x m.
static inline bool hn_has_square(hn_family family) {
  return family == HN_SOLVE || family == HN_SYMV;
}

// m n k batch, which stops at the limit of hn_product.
int64_t hn_multiplications(const hn_shape *shape);

bool hn_shape_equal(const hn_shape *a, const hn_shape *b);
uint64_t hn_shape_hash(const hn_shape *shape);

// A CPU is full sooner than a GPU, so the same shape may count as larger there.
hn_class hn_classify(const hn_shape *shape, hn_device_kind kind);

// The class whose parameters a call takes: the same, but for a problem too small to fill this
// device.
hn_class hn_classify_on(const hn_device *device, const hn_shape *shape);

enum { HN_MAX_PROBES = 3 };

// The problems that stand for a class in tuning. Returns how many: 0 if the family lacks the class.
int hn_class_probes(hn_family family, hone_type type, hn_class shape_class, hn_device_kind kind,
                    hn_shape probes[HN_MAX_PROBES]);

#endif
