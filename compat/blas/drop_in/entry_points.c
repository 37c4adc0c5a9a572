// Turns each row of the table into its Fortran and CBLAS entry points. Most calls are small: after
// one comparison they go to the host BLAS with their arguments as they came, whatever those are.
#include "drop_in/exports.h"
#include "drop_in/start.h"
#include "entry/subroutines.h"

// NOLINTBEGIN(bugprone-macro-parentheses): names and types take none
#define FIND_HOST const blas_host *host = blas_host_of(__builtin_return_address(0))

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
  SUBROUTINE(FIND_HOST, IS_SMALL(fortran, name, 0),                                                \
             ENTER(name, BLAS_FORTRAN, HONE_COL_MAJOR, NULL, SIGNATURE(NAME)),                     \
             HOST(fortran, name, JOIN(name, _))(SIGNATURE(NAME)))                                  \
  EXPORT(void JOIN(cblas_, name)(SIGNATURE(CBLAS_PARAMETER)))                                      \
  SUBROUTINE(FIND_HOST, IS_SMALL(cblas, name, 0),                                                  \
             ENTER(name, BLAS_CBLAS, HONE_COL_MAJOR, NULL, SIGNATURE(CBLAS_ADDRESS)),              \
             HOST(cblas, name, JOIN(cblas_, name))(SIGNATURE(NAME)))

#define MATRIX_ROW(name, operation, SIGNATURE)                                                     \
  FORTRAN_SUBROUTINE(JOIN(name, _), FIND_HOST, name, operation, SIGNATURE)                         \
  CBLAS_SUBROUTINE(JOIN(cblas_, name), FIND_HOST, name, operation, SIGNATURE)
#define PRODUCT_ROW MATRIX_ROW
#define LAPACK_ROW(name, operation, SIGNATURE) // only `hone run` serves these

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
#define STORE_INDEX(Result, index) blas_write_integer(host, index, result)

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
