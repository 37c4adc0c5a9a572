// A call without its data, as people write it: "ssyrk 4096 512 ut batch=2". api/spec_call.h makes
// the call.
#ifndef HONE_TUNING_SPEC_H
#define HONE_TUNING_SPEC_H

#include "tuning/spec_options.h"

enum { HN_MAX_SIZES = 6, HN_MAX_FLAGS = 4, HN_SPEC_TEXT_BYTES = 1024 };

// What the routine lacks is zero, or an option's default.
struct hn_spec {
  const hn_routine_form *routine;
  hn_precision precision;
  int64_t sizes[HN_MAX_SIZES];
  int64_t options[HN_OPTION_COUNT];
  int64_t operands[HN_ROLE_COUNT][HN_OPERAND_OPTION_COUNT];
  char flags[HN_MAX_FLAGS + 1]; // BLAS's letters, in lower case
};

// Takes any letter case, and commas, semicolons or tabs for spaces.
hone_status hn_spec_parse(const char *text, hn_spec *spec);

// The one spelling that Hone writes.
void hn_spec_format(const hn_spec *spec, char text[HN_SPEC_TEXT_BYTES]);

bool hn_spec_equal(const hn_spec *a, const hn_spec *b);
uint64_t hn_spec_hash(const hn_spec *spec);

// Whether one of its matrices has no rows or no columns, as only those of LAPACK's routines may.
bool hn_spec_is_empty(const hn_spec *spec);

// The mode of its call.
static inline hone_math hn_spec_math(const hn_spec *spec) {
  return spec->precision.math ? spec->precision.math : (hone_math)spec->options[HN_MATH];
}

// Whether its call has this operand of an epilogue.
static inline bool hn_spec_fuses(const hn_spec *spec, int role) {
  return role == HN_ROLE_BIAS ? spec->options[HN_BIAS] != HN_NO_BIAS
                              : spec->options[HN_WITH] >> (role - HN_ROLE_ROW_SCALE) & 1;
}

// Its letter for one kind of flag, or the default if the routine has no such flag.
char hn_spec_flag(const hn_spec *spec, char kind);

// The flag that transposes one of its operands.
char hn_spec_transposition(const hn_spec *spec, int role);

// The flag that says which of a spectrum's vectors it has as b, or as vh.
char hn_spec_job(const hn_spec *spec, int role);

// Does nothing if the routine has no such flag.
void hn_spec_set_flag(hn_spec *spec, char kind, char letter);

// With sizes of zero, and the defaults of all flags and options.
hn_spec hn_plain_spec(const hn_routine_form *routine, hn_precision precision);

#endif
