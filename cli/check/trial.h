// One case of one routine: its arguments are drawn from a seed, it runs, and it is judged.
#ifndef HONE_CLI_CHECK_TRIAL_H
#define HONE_CLI_CHECK_TRIAL_H

#include "base/error.h"
#include "check/operand.h"
#include "check/routines.h"
#include "check/sweep.h"

// What the cases of a sweep have in common.
typedef struct check_setting {
  uint64_t seed;
  hn_device_kind kind;
  bool has_fp64;
  bool negates_inexactly;   // the products of 16-bit matrices, as RDNA3 does
  hone_memory memory;       // where operands lie; pointers take a routine through hone.h
  int64_t max_work;         // bounds a case's multiply-adds, with an element counted as several
  const check_sweep *focus; // if set, cases keep to its family and its edges
  const int64_t *sizes;     // if set, the m, n, k and batch of every case
} check_setting;

// An operand as it enters a product.
typedef struct check_factor {
  const check_operand *operand;
  bool transposed, conjugated;
} check_factor;

enum { CHECK_OPERANDS = 11, CHECK_ARGUMENT_BYTES = 704 };

typedef struct check_block check_block;

// It points into itself, and so is never copied.
struct check_trial {
  const check_setting *setting;
  const check_routine *routine;
  hn_precision precision;
  hone_type type, compute; // `type` is that of the inputs, or of the activations beside weights
  hone_math math;          // that of the precision, unless the case draws HONE_MATH_NARROW
  int index;

  // Whatever may cost a compile is drawn from `choices`, which the cases of a variant share.
  int variant;
  cli_random choices, random;
  bool aligned;    // offsets and leading dimensions are multiples of 8, and increments are 1
  bool zero_alpha; // drawn on purpose, like a size of 0
  bool whole;      // all values are small integers, so that most sums have no rounding error
  bool special;    // a product's factors hold infinities and NaNs, or a factorisation has a flaw
  int64_t work;

  // The arguments. Only a batch by list has more than one alpha and beta.
  hone_layout layout;
  hone_side side;
  hone_triangle uplo;
  hone_transpose transa, transb;
  hone_diagonal diag;
  int64_t m, n, k, batch;
  int64_t inner; // the first axis of a batch that has two, or 0
  hone_scalar alpha[CHECK_MAX_LIST], beta[CHECK_MAX_LIST];
  hone_window window;
  // A bias is operand d: of the rows if `side` is left, or else of the columns.
  hone_activation activation;
  hone_determinant determinant;
  double rcond;
  union {
    struct {
      check_operand a, b, c, d, e; // as a rule, a and b are read and c is written
      check_operand row_scale, col_scale, addend, gate;
      check_operand sizes, indices; // of groups
    };
    check_operand operands[CHECK_OPERANDS];
  };

  check_factor left, right; // of a product
  hone_type weights;        // if its factors draw their own types, that of the weights
  bool has_weights_in_b;    // and which factor those are
  bool idle;                // BLAS returns at once, and writes nothing

  // The member of a factorisation's batch that is singular, indefinite or not finite, unless `info`
  // is 0.
  struct {
    int64_t member, info;
  } flaw;
  check_block *matrices; // the memory of its check_dense

  hone_status status; // of its last call
  char arguments[CHECK_ARGUMENT_BYTES];
  char failure[CHECK_FAILURE_BYTES]; // the first fault, or ""
};

check_setting check_setting_for(const hn_device *device, uint64_t seed);

// The cases that take a routine once through its ranges of sizes. The last two of each such round
// have an alpha of 0 and a size of 0.
int check_round(const check_setting *setting, const check_routine *routine);

// The variant of a case in a sweep of everything. Each round has new ones.
int check_variant(const check_setting *setting, const check_routine *routine, int index);

// Draws case `index`. Even variants are aligned.
void check_draw(check_trial *trial, const check_setting *setting, const check_routine *routine,
                hn_precision precision, int index, int variant);

// Fills the operands on the host.
bool check_prepare(check_trial *trial);

// Prepares the case, runs it twice, and returns whether it was right. It sets the handle's mode.
bool check_run(check_trial *trial, hone_handle handle);

// Judges `after` against `before`, and may change `after`.
bool check_judge(check_trial *trial);

void check_release(check_trial *trial);

// Records a fault, unless there is one already.
HN_PRINTF(2) void check_fail(check_trial *trial, const char *format, ...);

#endif
