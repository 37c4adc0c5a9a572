#include "entry/arguments.h"

#include <limits.h>
#include <string.h>

#include "dispatch/dispatch.h"
#include "entry/row_major.h"
#include "entry/rules.h"

// The flags of each kind, in the order of CBLAS's enums, which count up from `first`.
static const struct {
  const char *letters;
  int first;
} flags[] = {[BLAS_KIND_SIDE] = {"LR", 141},
             [BLAS_KIND_UPLO] = {"UL", 121},
             [BLAS_KIND_TRANS] = {"NTCR", 111}, // the last conjugates, in OpenBLAS alone
             [BLAS_KIND_DIAG] = {"NU", 131},
             [BLAS_KIND_JOB] = {"NVASO", 0}};

// The routine that this thread has passed to the host's CBLAS, which may call Fortran's for it.
static _Thread_local const blas_routine *passed;

typedef struct reading {
  blas_call call;
  int too_large; // the position of an integer that needs 64 bits, or 0
  bool extended; // a flag is no part of the standard, but of some hosts
} reading;

static int read_flag(const blas_entry *entry, blas_kind kind, const void *argument, reading *read) {
  const char *letters = flags[kind].letters;
  for (int i = 0; letters[i]; i++) {
    if (entry->interface == BLAS_CBLAS ? *(const int *)argument != flags[kind].first + i
                                       : blas_capital(*(const char *)argument) != letters[i])
      continue;
    if (kind != BLAS_KIND_TRANS || letters[i] != 'R')
      return letters[i];
    read->extended = true;
  }
  return BLAS_BAD_FLAG;
}

static int64_t read_integer(const blas_entry *entry, const void *argument) {
  if (entry->interface == BLAS_CBLAS) // the upper half of a narrow one's word holds anything
    return entry->host->wide ? *(const intptr_t *)argument : (int)*(const intptr_t *)argument;
  return blas_read_integer(entry->host, argument);
}

static void read_arguments(const blas_entry *entry, reading *read) {
  const blas_routine *routine = &blas_routines[entry->routine];
  *read = (reading){.call = {.routine = routine, .host = entry->host, .result = entry->result}};
  for (int i = 0; i < routine->parameter_count; i++) {
    const blas_kind kind = routine->parameters[i].kind;
    void *field = (char *)&read->call + routine->parameters[i].field,
         *argument = entry->arguments[i];
    if (kind >= BLAS_KIND_ARRAY) {
      memcpy(field, &argument, sizeof argument);
    } else if (kind != BLAS_KIND_INT) {
      *(int *)field = read_flag(entry, kind, argument, read);
    } else {
      const int64_t value = read_integer(entry, argument);
      *(int *)field = (int)value;
      if (!read->too_large && (value < INT_MIN || value > INT_MAX))
        read->too_large = i + 1;
    }
  }
}

// In the caller's own list, counted from 1; or 0.
static int first_bad(const blas_entry *entry, const reading *read) {
  const bool by_rows = entry->layout == HONE_ROW_MAJOR;
  if (!by_rows && entry->layout != HONE_COL_MAJOR)
    return 1;
  const int position =
      read->too_large ? read->too_large : blas_first_bad_argument(&read->call, by_rows);
  return position +
         (position && entry->interface == BLAS_CBLAS && blas_level(read->call.routine) > 1);
}

bool blas_enter(const blas_entry *entry) {
  const blas_host *host = entry->host;
  const bool from_c = entry->interface == BLAS_CBLAS;
  const bool can_pass = entry->interface != BLAS_FORTRAN_ALONE &&
                        (from_c ? host->cblas : host->fortran)[entry->routine].function;
  if (can_pass && !from_c && passed == &blas_routines[entry->routine])
    return false;

  reading read;
  read_arguments(entry, &read);
  const int bad = first_bad(entry, &read);
  if (bad && can_pass && (!host->isolated || read.extended || read.too_large))
    return false;
  if (bad) {
    blas_report(entry, &read.call, bad);
    return true;
  }
  blas_number alpha;
  if (entry->layout == HONE_ROW_MAJOR)
    blas_to_column_major(&read.call, &alpha);
  if (blas_dispatch(&read.call, can_pass))
    return true;
  passed = from_c ? read.call.routine : NULL;
  return false;
}

void blas_leave(void) {
  passed = NULL;
  blas_end_passing();
}
