// What a problem's text writes as NAME=VALUE: "batch=2" for the call, "lda=4104" for an operand.
#ifndef HONE_TUNING_SPEC_OPTIONS_H
#define HONE_TUNING_SPEC_OPTIONS_H

#include "tuning/routine_forms.h"

// The value of an option that is left out, where its default follows from the rest.
#define HN_UNSET INT64_MIN

typedef enum hn_option {
  HN_PAD,
  HN_STRIDE,
  HN_DILATION,
  HN_PAD_W, // these three across the image, if they differ
  HN_STRIDE_W,
  HN_DILATION_W,
  HN_CHANNELS_LAST,
  HN_GROUPED_BY,  // bits of hn_grouping
  HN_GROUP_TOTAL, // of a convolution, or of a grouped product
  HN_BIAS,        // an hn_bias
  HN_ACTIVATION,  // a hone_activation
  HN_WITH,        // a bit for each role from HN_ROLE_ROW_SCALE on
  HN_BATCH,
  HN_OUTER, // the batch's second axis
  HN_MATH,  // a hone_math, for the types that have no precision in that mode
  HN_ALPHA,
  HN_BETA,
  HN_INC, // of every vector
  HN_GAP, // what every leading dimension has beyond the least
  HN_OPTION_COUNT
} hn_option;

typedef enum hn_bias { HN_NO_BIAS, HN_COLUMN_BIAS, HN_ROW_BIAS } hn_bias;

typedef enum hn_grouping { HN_BY_SIZES = 1 << 0, HN_BY_INDICES = 1 << 1 } hn_grouping;

// The operands that have options, in the order of a routine's form, and then of an epilogue.
typedef enum hn_role {
  HN_ROLE_A,
  HN_ROLE_B,
  HN_ROLE_C,
  HN_ROLE_BIAS,
  HN_ROLE_INFO = HN_ROLE_BIAS, // no routine has both
  HN_ROLE_ROW_SCALE,
  HN_ROLE_VH = HN_ROLE_ROW_SCALE,
  HN_ROLE_COL_SCALE,
  HN_ROLE_ADDEND,
  HN_ROLE_GATE,
  HN_ROLE_COUNT
} hn_role;

// Of the operand as it is stored, before a flag transposes it. A quantised one counts bytes.
typedef enum hn_operand_option {
  HN_OPERAND_TYPE, // a hone_type
  HN_OPERAND_FORM, // bits of hn_form_word
  HN_OPERAND_KL,   // either of these two makes it a band
  HN_OPERAND_KU,
  HN_OPERAND_LD,
  HN_OPERAND_INC,
  HN_OPERAND_STRIDE, // between the matrices of a batch
  HN_OPERAND_OUTER_STRIDE,
  HN_OPERAND_OFFSET, // of its lowest address, as in BLAS
  HN_OPERAND_OPTION_COUNT
} hn_operand_option;

// The structures are in the order of hone_structure.
typedef enum hn_form_word {
  HN_IS_SYMMETRIC = 1 << 0,
  HN_IS_HERMITIAN = 1 << 1,
  HN_IS_TRIANGULAR = 1 << 2,
  HN_IS_UNIT = 1 << 3,
  HN_IS_UPPER = 1 << 4,
  HN_IS_PACKED = 1 << 5,
  HN_IS_BY_ROWS = 1 << 6,
  HN_IS_CONJUGATED = 1 << 7
} hn_form_word;

typedef struct hn_spec hn_spec;

bool hn_takes_option(const hn_routine_form *routine, hn_option option);
bool hn_has_role(const hn_routine_form *routine, hn_role role);

static inline bool hn_is_of_epilogue(const hn_routine_form *routine, int role) {
  return role >= HN_ROLE_BIAS && role < HN_ROLE_COUNT && hn_has_epilogue(routine);
}

// These take a spec that has its routine.
void hn_reset_options(hn_spec *spec);
bool hn_read_option(const char *word, hn_spec *spec);

// Whether it has any option but its batch, so that it is more than its family's own problem.
bool hn_has_options(const hn_spec *spec);

// Appends those that are not at their defaults.
void hn_append_options(char *text, size_t size, const hn_spec *spec);

// Appends those that say what the routine computes, as "[batch=COUNT]".
void hn_append_option_usage(char *text, size_t size, const hn_routine_form *routine);

// Appends what the option in `word` takes, or else the names of the routine's other options.
void hn_append_option_advice(char *text, size_t size, const hn_routine_form *routine,
                             const char *word);

#endif
