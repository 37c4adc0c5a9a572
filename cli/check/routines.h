// Every routine of hone_blas.h, and what only hone.h offers, as the checker knows it.
#ifndef HONE_CLI_CHECK_ROUTINES_H
#define HONE_CLI_CHECK_ROUTINES_H

#include "base/precision.h"
#include "hone_blas.h"
#include "words.h"

typedef struct check_form check_form;
typedef struct check_trial check_trial;

// How a routine differs from others of its form.
enum {
  CHECK_ALPHA = 1 << 0,
  CHECK_REAL_ALPHA = 1 << 1,
  CHECK_BETA = 1 << 2,
  CHECK_REAL_BETA = 1 << 3,
  CHECK_CONJUGATES = 1 << 4,
  CHECK_TWO_TERMS = 1 << 5,      // a rank-2 update, or two vectors element by element
  CHECK_WIDE = 1 << 6,           // it sums in double precision
  CHECK_INEXACT = 1 << 7,        // it divides, so integers do not stay integers
  CHECK_FORWARD = 1 << 8,        // increments are positive
  CHECK_ZERO_INCREMENT = 1 << 9, // an input's increment may be 0
  CHECK_LIST = 1 << 10,          // a batch by list
  CHECK_STRIDED = 1 << 11,       // a batch by stride
  CHECK_NO_NAN = 1 << 12,        // a quotient by 0 is 0
  CHECK_LAPACK = 1 << 13,        // a factorisation, or a routine that goes with one
  CHECK_TWO_AXES = 1 << 14,      // a batch with two strides
  // Each variant has a format or a feature of its own. So a round has them all, and a solver's
  // sweep takes the next for each case.
  CHECK_RECIPES = 1 << 15
};

typedef struct check_routine {
  const char *name;
  const char *precisions; // their prefixes, joined
  hone_status (*call)(hone_handle handle, const check_trial *t, HONE_EVENTS);
  const check_form *form;
  unsigned traits;
  hone_structure structure;
  hone_storage storage;
  hone_reduction reduction;
  unsigned needs; // what a GEMM solver must take to run it: a sum of hn_special
  // Unless it is the letter and then the name: ? is the letter, and # a complex type's real one.
  const char *spelling;
} check_routine;

extern const check_routine check_routines[];
extern const int check_routine_count;

enum { CHECK_NAME_BYTES = 32 };

// "isamax", "scnrm2".
void check_routine_name(const check_routine *routine, hn_precision precision,
                        char name[CHECK_NAME_BYTES]);

// By the name without a precision; NULL if there is none.
const check_routine *check_find_routine(const char *name);

bool check_offers(const check_routine *routine, hn_precision precision);

// Whether it offers the precision and has this name, with the precision or without.
bool check_is_called(const check_routine *routine, hn_precision precision, const char *name);

// Every such name.
void check_list_routines(cli_words *words);

// Whether it has any of the traits.
static inline bool check_has(const check_routine *routine, unsigned traits) {
  return (routine->traits & traits) != 0;
}

static inline hone_type check_compute_type(const check_routine *routine, hn_precision precision) {
  return check_has(routine, CHECK_WIDE) ? HONE_F64 : precision.sum;
}

#endif
