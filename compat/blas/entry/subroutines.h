// Macros that turn a row of the table into a subroutine's entry points.
#ifndef HONE_BLAS_SUBROUTINES_H
#define HONE_BLAS_SUBROUTINES_H

#include "entry/arguments.h"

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
#define JOB_SIZE(value) 0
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
#define HOST(interface, name, symbol)                                                              \
  ((__typeof__(symbol) *)host->interface[BLAS_ID(name)].function)
#define IS_SMALL(interface, name, work)                                                            \
  __builtin_expect((work) < host->interface[BLAS_ID(name)].below, true)
#define ENTER(name, interface, layout, result, ...)                                                \
  blas_enter(                                                                                      \
      &(blas_entry){host, BLAS_ID(name), interface, layout, (void *const[]){__VA_ARGS__}, result})

// The body of a subroutine. `finding` declares `host`, and `passing` calls its function.
#define SUBROUTINE(finding, is_small, entering, passing)                                           \
  {                                                                                                \
    finding;                                                                                       \
    if (is_small) {                                                                                \
      passing;                                                                                     \
    } else if (!entering) {                                                                        \
      passing;                                                                                     \
      blas_leave();                                                                                \
    }                                                                                              \
  }

// A host BLAS written in Fortran expects the length of each flag, of which there are up to four.
#define WITH_LENGTHS(name, SIGNATURE)                                                              \
  ((void (*)(SIGNATURE(FORTRAN_PARAMETER), size_t, size_t, size_t, size_t))host                    \
       ->fortran[BLAS_ID(name)]                                                                    \
       .function)(SIGNATURE(NAME), 1, 1, 1, 1)

// The entry points of a subroutine that takes matrices.
#define FORTRAN_SUBROUTINE(symbol, finding, name, operation, SIGNATURE)                            \
  EXPORT(void symbol(SIGNATURE(FORTRAN_PARAMETER)))                                                \
  SUBROUTINE(finding,                                                                              \
             IS_SMALL(fortran, name, work_bound(operation, (blas_call){SIGNATURE(FORTRAN_SIZE)})), \
             ENTER(name, BLAS_FORTRAN, HONE_COL_MAJOR, NULL, SIGNATURE(NAME)),                     \
             WITH_LENGTHS(name, SIGNATURE))
#define CBLAS_SUBROUTINE(symbol, finding, name, operation, SIGNATURE)                              \
  EXPORT(void symbol(int layout, SIGNATURE(CBLAS_PARAMETER)))                                      \
  SUBROUTINE(finding,                                                                              \
             IS_SMALL(cblas, name, work_bound(operation, (blas_call){SIGNATURE(CBLAS_SIZE)})),     \
             ENTER(name, BLAS_CBLAS, layout, NULL, SIGNATURE(CBLAS_ADDRESS)),                      \
             HOST(cblas, name, symbol)(layout, SIGNATURE(NAME)))
// NOLINTEND(bugprone-macro-parentheses)

#endif
