// Turns each row of table.h into its Fortran and CBLAS entry points, and into a call of the host's
// routine. An entry point only fills in an hn_call and hands it on.
#include "arguments.h"
#include "dispatch.h"
#include "exports.h"
#include "host.h"
#include "signatures.h"

#define PASTE(left, right) left##right
#define JOIN(left, right) PASTE(left, right)
#define QUOTE(name) #name
#define P(name) JOIN(LETTER, name)

// ---- What a signature's arguments become -------------------------------------------------------

// NOLINTBEGIN(bugprone-macro-parentheses): names and types take none
#define FORTRAN_PARAMETER(kind, name) void *name
#define FORTRAN_FIELD(kind, name) .name = FORTRAN_##kind(name)
#define FORTRAN_INT(name) (*(const int *)(name))
#define FORTRAN_SIDE(name) hn_fortran_flag(name, "LR")
#define FORTRAN_UPLO(name) hn_fortran_flag(name, "UL")
#define FORTRAN_TRANS(name) hn_fortran_flag(name, "NTC")
#define FORTRAN_DIAG(name) hn_fortran_flag(name, "NU")
#define FORTRAN_ARRAY(name) name
#define FORTRAN_SCALAR(name) name
#define FORTRAN_REAL(name) name

#define CBLAS_PARAMETER(kind, name) CBLAS_##kind##_TYPE name
#define CBLAS_INT_TYPE int
#define CBLAS_SIDE_TYPE int
#define CBLAS_UPLO_TYPE int
#define CBLAS_TRANS_TYPE int
#define CBLAS_DIAG_TYPE int
#define CBLAS_ARRAY_TYPE void *
#define CBLAS_REAL_TYPE REAL_TYPE
#define CBLAS_FIELD(kind, name) .name = CBLAS_##kind(name)
#define CBLAS_INT(name) name
#define CBLAS_SIDE(name) hn_cblas_flag(name, 141, "LR")
#define CBLAS_UPLO(name) hn_cblas_flag(name, 121, "UL")
#define CBLAS_TRANS(name) hn_cblas_flag(name, 111, "NTC")
#define CBLAS_DIAG(name) hn_cblas_flag(name, 131, "NU")
#define CBLAS_ARRAY(name) name
#define CBLAS_REAL(name) &(name)

#define HOST_PARAMETER(kind, name) const void *
#define HOST_ARGUMENT(kind, name) HOST_##kind(call->name)
#define HOST_INT(field) &(field)
#define HOST_SIDE(field)                                                                           \
  &(const char) {                                                                                  \
    (char)(field)                                                                                  \
  }
#define HOST_UPLO HOST_SIDE
#define HOST_TRANS HOST_SIDE
#define HOST_DIAG HOST_SIDE
#define HOST_ARRAY(field) field
#define HOST_SCALAR(field) field
#define HOST_REAL(field) field

#define ARGUMENT_NAME(kind, name) name
#define ARGUMENT_BIT(kind, name) HN_ARGUMENT(name)

// ---- What a row becomes ------------------------------------------------------------------------

#define EXPORT(declaration)                                                                        \
  HN_EXPORT declaration;                                                                           \
  declaration
#define CALL(name, ...) (&(hn_call){.routine = &JOIN(name, _routine), __VA_ARGS__})
#define HOST(Result, ...) ((Result(*)(__VA_ARGS__))call->routine->host)

// The routine's record, and the head of the function that calls the host's routine.
#define RECORD(routine_name, routine_operation, routine_traits)                                    \
  static void JOIN(routine_name, _on_host)(const hn_call *call);                                   \
  static hn_routine JOIN(routine_name, _routine) = {.name = QUOTE(routine_name),                   \
                                                    .operation = routine_operation,                \
                                                    .type = TYPE,                                  \
                                                    .traits = routine_traits,                      \
                                                    .call_host = JOIN(routine_name, _on_host)};    \
  static void JOIN(routine_name, _on_host)(const hn_call *call)

#define VECTOR_ROUTINE(name, operation, traits, SIGNATURE)                                         \
  RECORD(name, operation, traits) {                                                                \
    HOST(void, SIGNATURE(HOST_PARAMETER))(SIGNATURE(HOST_ARGUMENT));                               \
  }                                                                                                \
  EXPORT(void JOIN(name, _)(SIGNATURE(FORTRAN_PARAMETER))) {                                       \
    hn_dispatch(CALL(name, SIGNATURE(FORTRAN_FIELD)));                                             \
  }                                                                                                \
  EXPORT(void JOIN(cblas_, name)(SIGNATURE(CBLAS_PARAMETER))) {                                    \
    hn_dispatch(CALL(name, SIGNATURE(CBLAS_FIELD)));                                               \
  }

static inline bool is_small_and_valid(const hn_routine *routine, const hn_call *call, int layout) {
  return (layout == HONE_ROW_MAJOR || layout == HONE_COL_MAJOR) &&
         !hn_bad_arguments(call, layout == HONE_ROW_MAJOR) &&
         hn_goes_straight_to_host(routine, hn_work(call));
}

// A call whose routine the compiler knows. In a flattened function it never reaches memory, and its
// checks shrink to a few comparisons.
#define KNOWN_CALL(known_operation, known_traits, ...)                                             \
  (&(hn_call){.routine = &(                                                                        \
                  hn_routine){.operation = known_operation, .type = TYPE, .traits = known_traits}, \
              __VA_ARGS__})
#define FLATTEN __attribute__((flatten))

// A host BLAS written in Fortran expects the length of each flag, of which there are up to four.
// The host's CBLAS gets a small call as it came, since it may conjugate without a copy.
#define MATRIX_ROUTINE(name, operation, traits, SIGNATURE)                                         \
  RECORD(name, operation, traits) {                                                                \
    HOST(void, SIGNATURE(HOST_PARAMETER), size_t, size_t, size_t, size_t)                          \
    (SIGNATURE(HOST_ARGUMENT), 1, 1, 1, 1);                                                        \
  }                                                                                                \
  static const hn_arguments JOIN(name, _order)[] = {SIGNATURE(ARGUMENT_BIT)};                      \
  EXPORT(FLATTEN void JOIN(name, _)(SIGNATURE(FORTRAN_PARAMETER))) {                               \
    if (is_small_and_valid(&JOIN(name, _routine),                                                  \
                           KNOWN_CALL(operation, traits, SIGNATURE(FORTRAN_FIELD)),                \
                           HONE_COL_MAJOR))                                                        \
      JOIN(name, _on_host)(CALL(name, SIGNATURE(FORTRAN_FIELD)));                                  \
    else                                                                                           \
      hn_enter_fortran(CALL(name, SIGNATURE(FORTRAN_FIELD)), JOIN(name, _order));                  \
  }                                                                                                \
  EXPORT(FLATTEN void JOIN(cblas_, name)(int layout, SIGNATURE(CBLAS_PARAMETER))) {                \
    const hn_routine *routine = &JOIN(name, _routine);                                             \
    if (is_small_and_valid(routine, KNOWN_CALL(operation, traits, SIGNATURE(CBLAS_FIELD)),         \
                           layout) &&                                                              \
        routine->host_cblas)                                                                       \
      ((__typeof__(JOIN(cblas_, name)) *)routine->host_cblas)(layout, SIGNATURE(ARGUMENT_NAME));   \
    else                                                                                           \
      hn_enter_cblas(CALL(name, SIGNATURE(CBLAS_FIELD)), layout, JOIN(name, _order));              \
  }

// A Fortran function, and the subroutine that the reference has beside each for callers in C.
#define FORTRAN_FUNCTION(name, SIGNATURE, Result)                                                  \
  EXPORT(Result JOIN(name, _)(SIGNATURE(FORTRAN_PARAMETER))) {                                     \
    Result value = 0;                                                                              \
    hn_dispatch(CALL(name, SIGNATURE(FORTRAN_FIELD), .result = &value));                           \
    return value;                                                                                  \
  }                                                                                                \
  EXPORT(void JOIN(name, sub_)(SIGNATURE(FORTRAN_PARAMETER), Result * result)) {                   \
    *result = JOIN(name, _)(SIGNATURE(ARGUMENT_NAME));                                             \
  }

#define HOST_FUNCTION(SIGNATURE, Result)                                                           \
  *(Result *)call->result = HOST(Result, SIGNATURE(HOST_PARAMETER))(SIGNATURE(HOST_ARGUMENT))

#define FUNCTION(name, operation, SIGNATURE, Result)                                               \
  RECORD(name, operation, HN_PLAIN) {                                                              \
    HOST_FUNCTION(SIGNATURE, Result);                                                              \
  }                                                                                                \
  FORTRAN_FUNCTION(name, SIGNATURE, Result)                                                        \
  EXPORT(Result JOIN(cblas_, name)(SIGNATURE(CBLAS_PARAMETER))) {                                  \
    Result value = 0;                                                                              \
    hn_dispatch(CALL(name, SIGNATURE(CBLAS_FIELD), .result = &value));                             \
    return value;                                                                                  \
  }

// Fortran counts from 1, and CBLAS from 0. Both give 0 for an empty vector.
#define INDEX_FUNCTION(name, operation, SIGNATURE)                                                 \
  RECORD(name, operation, HN_PLAIN) {                                                              \
    HOST_FUNCTION(SIGNATURE, int);                                                                 \
  }                                                                                                \
  FORTRAN_FUNCTION(name, SIGNATURE, int)                                                           \
  EXPORT(size_t JOIN(cblas_, name)(SIGNATURE(CBLAS_PARAMETER))) {                                  \
    int index = 0;                                                                                 \
    hn_dispatch(CALL(name, SIGNATURE(CBLAS_FIELD), .result = &index));                             \
    return index > 0 ? (size_t)index - 1 : 0;                                                      \
  }

#define COMPLEX_FUNCTION(name, operation, traits, SIGNATURE)                                       \
  RECORD(name, operation, traits) {                                                                \
    if (hn_host_returns_by_pointer())                                                              \
      HOST(void, void *, SIGNATURE(HOST_PARAMETER))(call->result, SIGNATURE(HOST_ARGUMENT));       \
    else                                                                                           \
      HOST_FUNCTION(SIGNATURE, REAL_TYPE _Complex);                                                \
  }                                                                                                \
  FORTRAN_FUNCTION(name, SIGNATURE, REAL_TYPE _Complex)                                            \
  EXPORT(void JOIN(JOIN(cblas_, name), _sub)(SIGNATURE(CBLAS_PARAMETER),                           \
                                             REAL_TYPE _Complex * result)) {                       \
    REAL_TYPE _Complex value = 0;                                                                  \
    hn_dispatch(CALL(name, SIGNATURE(CBLAS_FIELD), .result = &value));                             \
    *result = value;                                                                               \
  }
// NOLINTEND(bugprone-macro-parentheses)

// ---- The four precisions -----------------------------------------------------------------------

// NOLINTBEGIN(readability-duplicate-include)
// CBLAS passes a real scalar by value.
#define CBLAS_SCALAR_TYPE REAL_TYPE
#define CBLAS_SCALAR(name) &(name)

#define LETTER s
#define TYPE HONE_F32
#define REAL_TYPE float
#define WITH_WIDE_DOTS
#include "table.h"

#define LETTER d
#define TYPE HONE_F64
#define REAL_TYPE double
#include "table.h"

// And a complex one by its address.
#undef CBLAS_SCALAR_TYPE
#undef CBLAS_SCALAR
#define CBLAS_SCALAR_TYPE const void *
#define CBLAS_SCALAR(name) name

#define LETTER c
#define PART_LETTER s
#define TYPE HONE_C32
#define REAL_TYPE float
#include "table.h"

#define LETTER z
#define PART_LETTER d
#define TYPE HONE_C64
#define REAL_TYPE double
#include "table.h"
// NOLINTEND(readability-duplicate-include)

hn_routine *hn_gemm_routine(hone_type type) {
  if (hn_is_complex(type))
    return type == HONE_C32 ? &cgemm_routine : &zgemm_routine;
  return type == HONE_F32 ? &sgemm_routine : &dgemm_routine;
}
