#include "support/host_blas.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

#include "check/oracle.h"
#include "check/signatures.h"

static void *start_of(const check_operand *operand) {
  return operand->after + operand->offset * hone_type_size(operand->type);
}

#define INTEGER(value) (int)(value)
#define FLAG(value) (unsigned)(value)
#define ARRAY(operand) start_of(&t->operand)
#define REAL(p, value) REAL_##p(value)
#define REAL_s(value) (float)(value).real
#define REAL_d(value) (value).real
#define REAL_c REAL_s
#define REAL_z REAL_d
#define SCALAR(p, value) SCALAR_##p(value)
#define SCALAR_s REAL_s
#define SCALAR_d REAL_d
#define SCALAR_c(value) ((float[]){(float)(value).real, (float)(value).imag})
#define SCALAR_z(value) ((double[]){(value).real, (value).imag})

#define ONE_VECTOR(p) N, SPACED(a)
#define TWO_VECTORS(p) N, SPACED(a), SPACED(b)
#define SDSDOT(p) N, BETA(p), SPACED(a), SPACED(b)
#define ROTMG(p)                                                                                   \
  ARRAY(a), ARRAY(b), ARRAY(c), REAL(p, hn_load_scalar(t->type, ARRAY(d), 0)), ARRAY(e)

// Each row is X(function, its precision, its arguments, what becomes of its return value).
#define REALS(X, name, ARGUMENTS) X(s##name, s, ARGUMENTS, (void)) X(d##name, d, ARGUMENTS, (void))
#define COMPLEXES(X, name, ARGUMENTS)                                                              \
  X(c##name, c, ARGUMENTS, (void)) X(z##name, z, ARGUMENTS, (void))
#define ALL(X, name, ARGUMENTS) REALS(X, name, ARGUMENTS) COMPLEXES(X, name, ARGUMENTS)
#define TO_FLOAT *(float *)ARRAY(c) =
#define TO_DOUBLE *(double *)ARRAY(c) =
#define TO_INDEX *(uint64_t *)ARRAY(c) =

// clang-format off
#define FUNCTIONS(X)                                                                               \
  ALL(X, swap, COPY)  ALL(X, scal, SCAL)  ALL(X, copy, COPY)  ALL(X, axpy, AXPY)                   \
  X(csscal, c, SCAL_REAL, (void))         X(zdscal, z, SCAL_REAL, (void))                          \
  REALS(X, rot, ROT)  REALS(X, rotg, ROTG)  REALS(X, rotm, ROTM)  REALS(X, rotmg, ROTMG)           \
  X(sdot, s, TWO_VECTORS, TO_FLOAT)       X(ddot, d, TWO_VECTORS, TO_DOUBLE)                       \
  X(sdsdot, s, SDSDOT, TO_FLOAT)          X(dsdot, s, TWO_VECTORS, TO_DOUBLE)                      \
  COMPLEXES(X, dotu_sub, DOT)             COMPLEXES(X, dotc_sub, DOT)                              \
  X(snrm2, s, ONE_VECTOR, TO_FLOAT)       X(dnrm2, d, ONE_VECTOR, TO_DOUBLE)                       \
  X(scnrm2, c, ONE_VECTOR, TO_FLOAT)      X(dznrm2, z, ONE_VECTOR, TO_DOUBLE)                      \
  X(sasum, s, ONE_VECTOR, TO_FLOAT)       X(dasum, d, ONE_VECTOR, TO_DOUBLE)                       \
  X(scasum, c, ONE_VECTOR, TO_FLOAT)      X(dzasum, z, ONE_VECTOR, TO_DOUBLE)                      \
  X(isamax, s, ONE_VECTOR, TO_INDEX)      X(idamax, d, ONE_VECTOR, TO_INDEX)                       \
  X(icamax, c, ONE_VECTOR, TO_INDEX)      X(izamax, z, ONE_VECTOR, TO_INDEX)                       \
  ALL(X, gemv, GEMV)        ALL(X, gbmv, GBMV)                                                     \
  REALS(X, symv, SYMV)      REALS(X, sbmv, SBMV)      REALS(X, spmv, SPMV)                         \
  COMPLEXES(X, hemv, SYMV)  COMPLEXES(X, hbmv, SBMV)  COMPLEXES(X, hpmv, SPMV)                     \
  ALL(X, trmv, TRMV)        ALL(X, tbmv, TBMV)        ALL(X, tpmv, TPMV)                           \
  ALL(X, trsv, TRMV)        ALL(X, tbsv, TBMV)        ALL(X, tpsv, TPMV)                           \
  REALS(X, ger, GER)        COMPLEXES(X, geru, GER)   COMPLEXES(X, gerc, GER)                      \
  REALS(X, syr, SYR)        REALS(X, spr, SPR)        REALS(X, syr2, SYR2)                         \
  REALS(X, spr2, SPR2)      COMPLEXES(X, her, HER)    COMPLEXES(X, hpr, HPR)                       \
  COMPLEXES(X, her2, SYR2)  COMPLEXES(X, hpr2, SPR2)                                               \
  ALL(X, gemm, GEMM)        ALL(X, symm, SYMM)        COMPLEXES(X, hemm, SYMM)                     \
  ALL(X, syrk, SYRK)        COMPLEXES(X, herk, HERK)  ALL(X, syr2k, SYR2K)                         \
  COMPLEXES(X, her2k, HER2K)  ALL(X, trmm, TRMM)      ALL(X, trsm, TRMM)
// clang-format on

#define DEFINE(function, p, ARGUMENTS, result)                                                     \
  static void call_##function(const check_trial *t) {                                              \
    result cblas_##function(ARGUMENTS(p));                                                         \
  }
FUNCTIONS(DEFINE)

typedef struct host_function {
  const char *name;
  void (*call)(const check_trial *t);
} host_function;

#define ROW(function, p, ARGUMENTS, result) {#function, call_##function},
static const host_function functions[] = {FUNCTIONS(ROW){NULL, NULL}};

static const host_function *find(const check_routine *routine, hone_type type) {
  char name[CHECK_NAME_BYTES];
  check_routine_name(routine, hn_precision_of(type), name);
  const size_t length = strlen(name);
  for (const host_function *function = functions; function->name; function++)
    if (!strncmp(function->name, name, length) &&
        (!function->name[length] || !strcmp(function->name + length, "_sub")))
      return function;
  return NULL;
}

bool host_has(const check_routine *routine, hone_type type) {
  return check_offers(routine, hn_precision_of(type)) && find(routine, type);
}

// These are the cases on which OpenBLAS 0.3.21 or the reference CBLAS was seen to be at fault.
bool host_covers(const check_trial *trial) {
  const char *name = trial->routine->name;
  if (!host_has(trial->routine, trial->type))
    return false;
  if (hn_is_complex(trial->type) && (trial->m == 0 || trial->n == 0))
    return false;                              // the reference's row-major CGEMV never returns
  if (trial->special && !strcmp(name, "trmm")) // OpenBLAS multiplies an infinity by the zeros
    return false;
  if (check_has(trial->routine, CHECK_WIDE)) // OpenBLAS sums partly in single precision
    return trial->whole;
  if (!strcmp(name, "nrm2")) // OpenBLAS takes any other vector as empty
    return trial->a.ld > 0;
  if (!strcmp(name, "axpy") && trial->type == HONE_C64) // OpenBLAS's SSE2 kernel then errs
    return trial->a.ld != 0;
  if (!strcmp(name, "asum") && trial->type == HONE_C32) // OpenBLAS's Cooperlake kernel errs
    return trial->a.ld != 1;                            // at the end of a contiguous vector
  if (!strcmp(name, "rotmg")) // OpenBLAS looks at y1 before the sign of d1
    return check_given(&trial->a, 0, 0, 0).real >= 0 || check_given(&trial->d, 0, 0, 0).real != 0;
  if (!strcmp(name, "rotg")) { // OpenBLAS does not scale
    const double size =
        check_given(&trial->a, 0, 0, 0).magnitude + check_given(&trial->b, 0, 0, 0).magnitude;
    return size == 0 || (size >= 1 && size <= 4);
  }
  return true;
}

void host_run(check_trial *trial) {
  for (int i = 0; i < CHECK_OPERANDS; i++) {
    const check_operand *operand = &trial->operands[i];
    if (!operand->name)
      continue;
    const hone_type real = hn_real_type(operand->type);
    const int64_t parts = (int64_t)check_bytes(operand) / hn_size(real);
    for (int64_t part = 0; part < parts && hn_is_floating(real); part++)
      if (isnan(hn_load_scalar(real, operand->before, part).real))
        hn_store_scalar(real, operand->before, part, hone_real(777));
    memcpy(operand->after, operand->before, check_bytes(operand));
  }
  find(trial->routine, trial->type)->call(trial);
}
