// Turns each row of the table into its Fortran and CBLAS entry points. Most calls are small: after
// one comparison they go to the host BLAS with their arguments as they came, whatever those are.
#include "dispatch/dispatch.h"
#include "entry/arguments.h"
#include "entry/exports.h"

// ---- What a signature's arguments become -------------------------------------------------------

// NOLINTBEGIN(bugprone-macro-parentheses): names and types take none
#define NAME(kind, name) name

#define FORTRAN_PARAMETER(kind, name) void *name

// An integer takes a whole word of the arguments at either width, so one that is passed on as a
// word arrives whole.
#define CBLAS_PARAMETER(kind, name) CBLAS_##kind##_TYPE name
#define CBLAS_INT_TYPE intptr_t
#define CBLAS_SIDE_TYPE int
#define CBLAS_UPLO_TYPE int
#define CBLAS_TRANS_TYPE int
#define CBLAS_DIAG_TYPE int
#define CBLAS_ARRAY_TYPE void *
#define CBLAS_REAL_TYPE REAL_TYPE
#define CBLAS_SCALAR_TYPE JOIN(JOIN(CBLAS_, SCALAR_KIND), _TYPE)

// That of a copy, so that the short way keeps the argument in its register.
#define CBLAS_ADDRESS(kind, name) CBLAS_##kind(name)
#define CBLAS_INT(name) ((intptr_t[]){name})
#define CBLAS_SIDE(name) ((int[]){name})
#define CBLAS_UPLO CBLAS_SIDE
#define CBLAS_TRANS CBLAS_SIDE
#define CBLAS_DIAG CBLAS_SIDE
#define CBLAS_ARRAY(name) name
#define CBLAS_REAL(name) ((REAL_TYPE[]){name})
#define CBLAS_SCALAR(name) JOIN(CBLAS_, SCALAR_KIND)(name)

// The compiler keeps only the three sizes of these. A wide integer may lose its upper half here,
// and at worst stays on the host.
#define FORTRAN_SIZE(kind, name) .name = kind##_SIZE(*(const int *)(name))
#define CBLAS_SIZE(kind, name) .name = kind##_SIZE((int)(name))
#define INT_SIZE(value) value
#define SIDE_SIZE(value) 0
#define UPLO_SIZE(value) 0
#define TRANS_SIZE(value) 0
#define DIAG_SIZE(value) 0
#define ARRAY_SIZE(value) NULL
#define SCALAR_SIZE(value) NULL
#define REAL_SIZE(value) NULL

__attribute__((always_inline)) static inline uint64_t work_bound(blas_operation operation,
                                                                 blas_call sizes) {
  return blas_work_bound(operation, (uint32_t)sizes.m, (uint32_t)sizes.n, (uint32_t)sizes.k);
}

// ---- What a row becomes ------------------------------------------------------------------------

#define EXPORT(declaration)                                                                        \
  BLAS_EXPORT declaration;                                                                         \
  declaration
#define FIND_HOST const blas_host *host = blas_host_of(__builtin_return_address(0))
#define HOST(interface, name, symbol)                                                              \
  ((__typeof__(symbol) *)host->interface[BLAS_ID(name)].function)
#define IS_SMALL(interface, name, work)                                                            \
  __builtin_expect((work) < host->interface[BLAS_ID(name)].below, true)
#define ENTER(name, interface, layout, result, ...)                                                \
  blas_enter(                                                                                      \
      &(blas_entry){host, BLAS_ID(name), interface, layout, (void *const[]){__VA_ARGS__}, result})

// The body of a subroutine. `passing` is the call of the host's function.
#define SUBROUTINE(is_small, entering, passing)                                                    \
  {                                                                                                \
    FIND_HOST;                                                                                     \
    if (is_small) {                                                                                \
      passing;                                                                                     \
    } else if (!entering) {                                                                        \
      passing;                                                                                     \
      blas_leave();                                                                                \
    }                                                                                              \
  }

// The body of a function. `entering` leaves its result in `value`, of which `outcome` is returned.
#define FUNCTION(Value, is_small, entering, outcome, passing)                                      \
  {                                                                                                \
    FIND_HOST;                                                                                     \
    if (is_small)                                                                                  \
      return passing;                                                                              \
    Value value = 0;                                                                               \
    if (entering)                                                                                  \
      return outcome;                                                                              \
    const __typeof__(passing) passed = passing;                                                    \
    blas_leave();                                                                                  \
    return passed;                                                                                 \
  }

#define VECTOR_ROW(name, operation, SIGNATURE)                                                     \
  EXPORT(void JOIN(name, _)(SIGNATURE(FORTRAN_PARAMETER)))                                         \
  SUBROUTINE(IS_SMALL(fortran, name, 0),                                                           \
             ENTER(name, BLAS_FORTRAN, HONE_COL_MAJOR, NULL, SIGNATURE(NAME)),                     \
             HOST(fortran, name, JOIN(name, _))(SIGNATURE(NAME)))                                  \
  EXPORT(void JOIN(cblas_, name)(SIGNATURE(CBLAS_PARAMETER)))                                      \
  SUBROUTINE(IS_SMALL(cblas, name, 0),                                                             \
             ENTER(name, BLAS_CBLAS, HONE_COL_MAJOR, NULL, SIGNATURE(CBLAS_ADDRESS)),              \
             HOST(cblas, name, JOIN(cblas_, name))(SIGNATURE(NAME)))

// A host BLAS written in Fortran expects the length of each flag, of which there are up to four.
#define WITH_LENGTHS(name, SIGNATURE)                                                              \
  ((void (*)(SIGNATURE(FORTRAN_PARAMETER), size_t, size_t, size_t, size_t))host                    \
       ->fortran[BLAS_ID(name)]                                                                    \
       .function)(SIGNATURE(NAME), 1, 1, 1, 1)

#define MATRIX_ROW(name, operation, SIGNATURE)                                                     \
  EXPORT(void JOIN(name, _)(SIGNATURE(FORTRAN_PARAMETER)))                                         \
  SUBROUTINE(IS_SMALL(fortran, name, work_bound(operation, (blas_call){SIGNATURE(FORTRAN_SIZE)})), \
             ENTER(name, BLAS_FORTRAN, HONE_COL_MAJOR, NULL, SIGNATURE(NAME)),                     \
             WITH_LENGTHS(name, SIGNATURE))                                                        \
  EXPORT(void JOIN(cblas_, name)(int layout, SIGNATURE(CBLAS_PARAMETER)))                          \
  SUBROUTINE(IS_SMALL(cblas, name, work_bound(operation, (blas_call){SIGNATURE(CBLAS_SIZE)})),     \
             ENTER(name, BLAS_CBLAS, layout, NULL, SIGNATURE(CBLAS_ADDRESS)),                      \
             HOST(cblas, name, JOIN(cblas_, name))(layout, SIGNATURE(NAME)))

// A Fortran function, and the subroutine that the reference has beside each for callers in C.
#define FORTRAN_FUNCTION(name, SIGNATURE, Result, Value, STORE)                                    \
  EXPORT(Result JOIN(name, _)(SIGNATURE(FORTRAN_PARAMETER)))                                       \
  FUNCTION(Value, IS_SMALL(fortran, name, 0),                                                      \
           ENTER(name, BLAS_FORTRAN, HONE_COL_MAJOR, &value, SIGNATURE(NAME)), value,              \
           HOST(fortran, name, JOIN(name, _))(SIGNATURE(NAME)))                                    \
  EXPORT(void JOIN(name, sub_)(SIGNATURE(FORTRAN_PARAMETER), void *result)) {                      \
    FIND_HOST;                                                                                     \
    Value value = 0;                                                                               \
    if (IS_SMALL(fortran, name, 0) ||                                                              \
        !ENTER(name, BLAS_FORTRAN, HONE_COL_MAJOR, &value, SIGNATURE(NAME)))                       \
      STORE(Result, HOST(fortran, name, JOIN(name, _))(SIGNATURE(NAME)));                          \
    else                                                                                           \
      STORE(Result, value);                                                                        \
  }

#define STORE_NUMBER(Result, number) *(Result *)result = number
#define STORE_INDEX(Result, index) store_index(host, index, result)

static void store_index(const blas_host *host, intptr_t index, void *result) {
  if (host->wide)
    *(int64_t *)result = index;
  else
    *(int32_t *)result = (int32_t)index;
}

#define CBLAS_FUNCTION(name, SIGNATURE, Result, Value, outcome)                                    \
  EXPORT(Result JOIN(cblas_, name)(SIGNATURE(CBLAS_PARAMETER)))                                    \
  FUNCTION(Value, IS_SMALL(cblas, name, 0),                                                        \
           ENTER(name, BLAS_CBLAS, HONE_COL_MAJOR, &value, SIGNATURE(CBLAS_ADDRESS)), outcome,     \
           HOST(cblas, name, JOIN(cblas_, name))(SIGNATURE(NAME)))

#define NUMBER_ROW(name, SIGNATURE, Result)                                                        \
  FORTRAN_FUNCTION(name, SIGNATURE, Result, Result, STORE_NUMBER)                                  \
  CBLAS_FUNCTION(name, SIGNATURE, Result, Result, value)
#define REAL_ROW(name, operation, SIGNATURE) NUMBER_ROW(name, SIGNATURE, REAL_TYPE)
#define DOUBLE_ROW(name, operation, SIGNATURE) NUMBER_ROW(name, SIGNATURE, double)

// Fortran counts from 1, and CBLAS from 0. Both give 0 for an empty vector.
#define INDEX_ROW(name, operation, SIGNATURE)                                                      \
  FORTRAN_FUNCTION(name, SIGNATURE, intptr_t, int, STORE_INDEX)                                    \
  CBLAS_FUNCTION(name, SIGNATURE, size_t, int, value > 0 ? (size_t)value - 1 : 0)

// A caller of Intel's convention has one argument more, which is passed on with the rest. A host of
// that convention cannot be passed the arguments of GNU's.
#define COMPLEX_INTERFACE (host->returns_by_pointer ? BLAS_FORTRAN_ALONE : BLAS_FORTRAN)
#define COMPLEX_ROW(name, operation, SIGNATURE)                                                    \
  EXPORT(REAL_TYPE _Complex JOIN(name, _)(SIGNATURE(FORTRAN_PARAMETER), void *last))               \
  FUNCTION(REAL_TYPE _Complex, IS_SMALL(fortran, name, 0),                                         \
           ENTER(name, COMPLEX_INTERFACE, HONE_COL_MAJOR, &value, SIGNATURE(NAME)), value,         \
           HOST(fortran, name, JOIN(name, _))(SIGNATURE(NAME), last))                              \
  EXPORT(void JOIN(name, sub_)(SIGNATURE(FORTRAN_PARAMETER), REAL_TYPE _Complex * result)) {       \
    FIND_HOST;                                                                                     \
    REAL_TYPE _Complex value = 0;                                                                  \
    if ((IS_SMALL(fortran, name, 0) && !host->returns_by_pointer) ||                               \
        !ENTER(name, COMPLEX_INTERFACE, HONE_COL_MAJOR, &value, SIGNATURE(NAME)))                  \
      value = HOST(fortran, name, JOIN(name, _))(SIGNATURE(NAME), NULL);                           \
    *result = value;                                                                               \
  }                                                                                                \
  EXPORT(void JOIN(JOIN(cblas_, name), _sub)(SIGNATURE(CBLAS_PARAMETER),                           \
                                             REAL_TYPE _Complex * result)) {                       \
    FIND_HOST;                                                                                     \
    REAL_TYPE _Complex value = 0;                                                                  \
    if (!IS_SMALL(cblas, name, 0) &&                                                               \
        ENTER(name, BLAS_CBLAS, HONE_COL_MAJOR, &value, SIGNATURE(CBLAS_ADDRESS))) {               \
      *result = value;                                                                             \
      return;                                                                                      \
    }                                                                                              \
    HOST(cblas, name, JOIN(JOIN(cblas_, name), _sub))(SIGNATURE(NAME), result);                    \
    if (!IS_SMALL(cblas, name, 0))                                                                 \
      blas_leave();                                                                                \
  }
// NOLINTEND(bugprone-macro-parentheses)

#define ROW(form, name, operation, traits, SIGNATURE) form##_ROW(name, operation, SIGNATURE)
#include "common/table.h"
