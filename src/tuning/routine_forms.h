// The routines as a problem's text names them: their sizes, flags and operands.
#ifndef HONE_TUNING_ROUTINE_FORMS_H
#define HONE_TUNING_ROUTINE_FORMS_H

#include "tuning/shape.h"

// The function of hone.h that a routine calls.
// clang-format off
typedef enum hn_function {
  HN_FN_GEMM, HN_FN_GEMM_FUSED, HN_FN_GEMM_GROUPED, HN_FN_GEMM_LIST,
  HN_FN_RANK_2K, HN_FN_TRMM, HN_FN_TRSM,
  HN_FN_GEMV, HN_FN_RANK_1, HN_FN_RANK_2, HN_FN_COPY,
  HN_FN_AXPBY, HN_FN_AXPBY_LIST, HN_FN_SCAL, HN_FN_HAD, HN_FN_DIV, HN_FN_DIV_NO_NAN, HN_FN_SWAP,
  HN_FN_ROT, HN_FN_ROTM, HN_FN_ROTG, HN_FN_ROTMG, HN_FN_DOT, HN_FN_DOT_WIDE, HN_FN_REDUCE,
  HN_FN_IM2COL, HN_FN_COL2IM, HN_FN_CONVGEMM,
  // The factorisations come last.
  HN_FN_POTRF, HN_FN_POTRS, HN_FN_POTRI, HN_FN_GETRF, HN_FN_GETRS, HN_FN_GETRI, HN_FN_DET,
  HN_FN_LASWP, HN_FN_TRTRI, HN_FN_GEQRF, HN_FN_UNMQR, HN_FN_UNGQR, HN_FN_GELS, HN_FN_GELSY,
  HN_FN_HEEV, HN_FN_GESVD
} hn_function;
// clang-format on

typedef struct hn_routine_form {
  const char *name;
  hn_function function;
  unsigned families; // a bit for each that does most of its work
  const char *sizes; // as the usage shows them; each goes by its last letter
  // In BLAS's order: side, uplo, the transpositions of a and b, diag. A factorisation may have an
  // op, which leaves its views as they are, or the form of a determinant. The job of an
  // eigenproblem, and those of an SVD's left and right sides, say which vectors are wanted.
  const char *flags;
  // The rows and columns of a, b, c and any others, each followed by "*" if it has the structure
  // and the storage, or else by a space. "--" is none, and "==" is a again. Besides the sizes, x is
  // the order on the side's side, k and l are the lesser and the greater of M and N, and a window
  // has p positions, t taps and an image of i elements. A factorisation has its pivots or tau as b,
  // and its info after c. A spectrum has its values as c, u left vectors as b, and v right ones
  // last.
  const char *operands;
  hone_structure structure;
  hone_storage storage;
  const char *timed_as; // the routine of a family's own problem, if it takes the same sizes
  hone_reduction reduction;
  bool adds;         // beta is 1, and not 0
  bool conjugates;   // one of its vectors
  bool sizes_stored; // M and N are those of a as it is stored, and not after its transposition
} hn_routine_form;

extern const hn_routine_form hn_routine_forms[];
extern const int hn_routine_form_count;

// Reads "syrk", "DSYRK", "isamax" or "scnrm2". The precision is none if the name has none. NULL if
// there is no such routine.
const hn_routine_form *hn_find_routine(const char *name, hn_precision *precision);

// Appends the routine's name in a precision.
void hn_append_routine(char *text, size_t size, const hn_routine_form *routine,
                       hn_precision precision);

// Whether it is one of LAPACK's routines, which make factors or use them.
static inline bool hn_is_lapack(const hn_routine_form *routine) {
  return routine->function >= HN_FN_POTRF;
}

// Whether it finds eigenvalues or singular values.
static inline bool hn_is_spectrum(const hn_routine_form *routine) {
  return routine->function >= HN_FN_HEEV;
}

static inline bool hn_has_pivots(const hn_routine_form *routine) {
  return routine->function >= HN_FN_GETRF && routine->function <= HN_FN_LASWP;
}

static inline bool hn_is_grouped(const hn_routine_form *routine) {
  return routine->function == HN_FN_GEMM_GROUPED;
}

static inline bool hn_has_epilogue(const hn_routine_form *routine) {
  return routine->function == HN_FN_GEMM_FUSED || routine->function == HN_FN_CONVGEMM ||
         hn_is_grouped(routine);
}

// No factorisation has the narrow types, two types or a mode.
static inline bool hn_routine_has(const hn_routine_form *routine, hn_precision precision) {
  return !hn_is_lapack(routine) || hn_family_has(HN_GETRF, precision);
}

// Refuses one that the routine lacks, in a message about `word`. No precision at all passes.
hone_status hn_require_precision(const hn_routine_form *routine, hn_precision precision,
                                 const char *word);

static inline bool hn_has_window(const hn_routine_form *routine) {
  return routine->function == HN_FN_IM2COL || routine->function == HN_FN_COL2IM ||
         routine->function == HN_FN_CONVGEMM;
}

#endif
