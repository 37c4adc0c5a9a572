// A BLAS or LAPACK call as data. Every entry point fills one in, and a call's tiles are calls too.
#ifndef HONE_BLAS_CALL_H
#define HONE_BLAS_CALL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "hone.h" // for its types: only the worker is linked to libhone

// An operation covers its band, packed and Hermitian relatives: HPMV is BLAS_SYMV.
typedef enum blas_operation {
  BLAS_SWAP,
  BLAS_SCAL,
  BLAS_COPY,
  BLAS_AXPY,
  BLAS_ROT,
  BLAS_ROTM,
  BLAS_ROTG,
  BLAS_ROTMG,
  BLAS_DOT,
  BLAS_DSDOT,
  BLAS_SDSDOT,
  BLAS_NRM2,
  BLAS_ASUM,
  BLAS_IAMAX,

  BLAS_GEMV,
  BLAS_SYMV,
  BLAS_TRMV,
  BLAS_TRSV,
  BLAS_GER,
  BLAS_SYR,
  BLAS_SYR2,

  BLAS_GEMM,
  BLAS_GEMMT,
  BLAS_SYMM,
  BLAS_SYRK,
  BLAS_SYR2K,
  BLAS_TRMM,
  BLAS_TRSM,

  BLAS_GETRF,
  BLAS_GETRS,
  BLAS_GESV,
  BLAS_GETRI,
  BLAS_POTRF,
  BLAS_POTRS,
  BLAS_POSV,
  BLAS_POTRI,
  BLAS_TRTRI,
  BLAS_GEQRF,
  BLAS_UNMQR,
  BLAS_UNGQR,
  BLAS_GELS,
  BLAS_GESVD,
  BLAS_HEEV
} blas_operation;

typedef enum blas_trait {
  BLAS_PLAIN = 0,
  BLAS_BAND = 1,
  BLAS_PACKED = 2,
  BLAS_CONJUGATES = 4, // the Hermitian routines, DOTC and GERC
  BLAS_REAL_ALPHA = 8,
  BLAS_REAL_BETA = 16,
  BLAS_DIVIDES = 32 // and conquers: SYEVD, HEEVD and GESDD
} blas_trait;

typedef enum blas_place {
  BLAS_HOST,
  BLAS_DEVICE,
  BLAS_LOOPS,
  BLAS_NOWHERE,
  BLAS_PLACES
} blas_place;

typedef struct blas_call blas_call;

typedef enum blas_kind {
  BLAS_KIND_INT,
  BLAS_KIND_SIDE,
  BLAS_KIND_UPLO,
  BLAS_KIND_TRANS,
  BLAS_KIND_DIAG,
  BLAS_KIND_JOB,
  BLAS_KIND_ARRAY, // this and the rest are addresses in a call
  BLAS_KIND_SCALAR,
  BLAS_KIND_REAL
} blas_kind;

typedef struct blas_parameter {
  blas_kind kind;
  size_t field; // its offset in a call
} blas_parameter;

enum { BLAS_MOST_PARAMETERS = 15 };

// A row of the table in one precision.
typedef struct blas_routine {
  int id;
  const char *name; // "dgemm"
  blas_operation operation;
  hone_type type;
  unsigned traits;
  int parameter_count;
  const blas_parameter *parameters;
} blas_routine;

// The arguments of the Fortran interface; those that a routine lacks are zero. A flag is its
// capital letter, or BLAS_BAD_FLAG.
struct blas_call {
  const blas_routine *routine;
  const struct blas_host *host; // the BLAS that the caller would have without Hone
  int side, uplo, transa, transb, diag;
  int m, n, k, kl, ku; // k is also LAPACK's NRHS
  int lda, ldb, ldc, incx, incy;
  const void *alpha, *beta;
  void *a, *b, *c, *x, *y;
  // LAPACK's. Its values are x, U is b, and VT is c.
  void *pivots, *tau, *work, *rwork, *iwork, *info;
  int job, right_job, lwork, lrwork, liwork;
  void *result; // of a function; it starts as zero
  // Row-major calls of level 2 may need what Fortran cannot ask for: the conjugate of A in a
  // product or a solve, and of the vectors in an update.
  bool conjugated;
};

enum { BLAS_BAD_FLAG = '?' };

// Room for a scalar of any precision.
typedef union blas_number {
  float narrow[2];
  double wide[2];
} blas_number;

hone_scalar blas_load(hone_type type, const void *from);
void blas_store(hone_type type, hone_scalar value, void *to);

// One, if the routine has no such scalar.
hone_scalar blas_alpha(const blas_call *call);
hone_scalar blas_beta(const blas_call *call);

// Whether the reference would return at once, with every array untouched. In LAPACK, whether a size
// is 0, which may leave something to set.
bool blas_is_idle(const blas_call *call);

// The address of element i of a vector of n. BLAS's pointer is the lowest address.
void *blas_vector_element(hone_type type, void *vector, int n, int increment, int i);

// Element (row, col) of op(X). An array that is not read may be null, and then so is this.
void *blas_matrix_element(const blas_call *call, void *array, int ld, int trans, int64_t row,
                          int64_t col);

static inline hone_scalar blas_real(double real) {
  return (hone_scalar){real, 0};
}

static inline bool blas_is(hone_scalar value, double real) {
  return value.real == real && value.imag == 0;
}

static inline hone_scalar blas_conjugate(hone_scalar value) {
  return (hone_scalar){value.real, -value.imag};
}

static inline bool blas_is_complex(hone_type type) {
  return type == HONE_C32 || type == HONE_C64;
}

static inline hone_type blas_real_type(hone_type type) {
  return type == HONE_F32 || type == HONE_C32 ? HONE_F32 : HONE_F64;
}

static inline int64_t blas_type_size(hone_type type) {
  return (type == HONE_F64 || type == HONE_C64 ? 8 : 4) * (blas_is_complex(type) ? 2 : 1);
}

static inline bool blas_solves(const blas_call *call) {
  return call->routine->operation == BLAS_TRSV || call->routine->operation == BLAS_TRSM;
}

static inline bool blas_has(const blas_call *call, blas_trait trait) {
  return call->routine->traits & trait;
}

static inline bool blas_is_lapack(const blas_routine *routine) {
  return routine->operation >= BLAS_GETRF;
}

// It finds eigenvalues or singular values.
static inline bool blas_is_spectral(const blas_routine *routine) {
  return routine->operation >= BLAS_GESVD;
}

// It applies a factorisation that another call has made.
static inline bool blas_keeps_factors(blas_operation operation) {
  return operation == BLAS_GETRS || operation == BLAS_POTRS || operation == BLAS_UNMQR;
}

// LAPACK is the level above the three of BLAS.
static inline int blas_level(const blas_routine *routine) {
  if (blas_is_lapack(routine))
    return 4;
  return routine->operation >= BLAS_GEMM ? 3 : routine->operation >= BLAS_GEMV ? 2 : 1;
}

// The transposition that takes one triangle of a symmetric or Hermitian matrix to the other.
static inline int blas_mirror(const blas_call *call) {
  return blas_has(call, BLAS_CONJUGATES) ? 'C' : 'T';
}

// A level-3 call seen as a product: its output is rows x cols, and its sums are `depth` long.
typedef struct blas_shape {
  int rows, cols, depth;
} blas_shape;

static inline blas_shape blas_shape_of(const blas_call *call) {
  if (call->side)
    return (blas_shape){call->m, call->n, call->side == 'L' ? call->m : call->n};
  return (blas_shape){call->uplo ? call->n : call->m, call->n, call->k};
}

// The sizes of a LAPACK call's A.
int blas_rows_of_a(const blas_call *call);
int blas_cols_of_a(const blas_call *call);

double blas_lapack_work(const blas_call *call);

// The multiplications of a call; 0 at levels 1 and 2.
static inline double blas_work(const blas_call *call) {
  if (blas_is_lapack(call->routine))
    return blas_lapack_work(call);
  if (blas_level(call->routine) < 3)
    return 0;
  const blas_operation operation = call->routine->operation;
  const blas_shape shape = blas_shape_of(call);
  const bool halved = operation == BLAS_GEMMT || operation == BLAS_SYRK || call->diag;
  return (halved ? 0.5 : 1.0) * shape.rows * shape.cols * shape.depth;
}

// At least that much, in a few instructions that raise no floating-point exception. The sizes need
// not be valid.
static inline uint64_t blas_work_bound(blas_operation operation, uint32_t m, uint32_t n,
                                       uint32_t k) {
  if (operation < BLAS_GEMM)
    return 0;
  if (operation >= BLAS_GETRF) {
    const uint32_t rows = m ? m : n;
    const uint64_t area = (uint64_t)rows * n;
    const uint64_t steps = blas_keeps_factors(operation) ? 0 : rows < n ? rows : n;
    const uint64_t depth = operation == BLAS_GESVD ? 3 * (uint64_t)(m > n ? m : n) : steps + k;
    return area < INT32_MAX && depth < INT32_MAX ? 3 * area * depth : UINT64_MAX - 1;
  }
  const bool sided = operation == BLAS_SYMM || operation == BLAS_TRMM || operation == BLAS_TRSM;
  const uint64_t area = (uint64_t)(sided || operation == BLAS_GEMM ? m : n) * n;
  return (area < UINT32_MAX ? area : UINT32_MAX) * (!sided ? k : m > n ? m : n);
}

static inline int64_t blas_min(int64_t a, int64_t b) {
  return a < b ? a : b;
}

static inline int64_t blas_max(int64_t a, int64_t b) {
  return a > b ? a : b;
}

static inline int64_t blas_divide_up(int64_t value, int64_t divisor) {
  return (value + divisor - 1) / divisor;
}

static inline int64_t blas_round_up(int64_t value, int64_t multiple) {
  return blas_divide_up(value, multiple) * multiple;
}

#define BLAS_TRY(expression)                                                                       \
  do {                                                                                             \
    const hone_status tried = (expression);                                                        \
    if (tried != HONE_SUCCESS)                                                                     \
      return tried;                                                                                \
  } while (0)

#define BLAS_COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

#endif
