// What `hone run --report` learns from the program's processes. They all count in one shared file
// as they go, so nothing is lost when one is killed, or ends without its destructors.
#ifndef HONE_BLAS_TALLY_H
#define HONE_BLAS_TALLY_H

#include <stdatomic.h>

#define BLAS_TALLY_VARIABLE "HONE_RUN_TALLY" // the file's path
#define BLAS_TALLY_MARK "hone-tally 1"

// A call went to the device, or why it did not.
typedef enum blas_outcome {
  BLAS_MOVED,
  BLAS_TOO_SMALL,
  BLAS_NOT_FASTER,
  BLAS_WOULD_DIFFER,
  BLAS_TOO_LARGE,
  BLAS_NO_DEVICE,
  BLAS_TURNED_OFF,
  BLAS_OUTCOMES
} blas_outcome;

enum { BLAS_TALLY_ROWS = 256 };

typedef struct blas_tally {
  char mark[16];
  atomic_ullong processes; // that have loaded the library
  atomic_bool has_trouble;
  char trouble[512]; // the first reason for BLAS_NO_DEVICE
  struct blas_tally_row {
    atomic_bool is_named;
    char name[15];
    atomic_ullong calls[BLAS_OUTCOMES];
  } rows[BLAS_TALLY_ROWS];
} blas_tally;

// Takes part in the tally of `hone run --report`, if there is one.
void blas_join_tally(void);

// Tells the tally why the device cannot be used.
void blas_tally_trouble(const char *trouble);

struct blas_routine;
void blas_tally_call(const struct blas_routine *routine, blas_outcome outcome);

#endif
