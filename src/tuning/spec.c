#include "tuning/spec.h"

#include <string.h>

#include "base/hash.h"
#include "base/text.h"

enum { WORD_BYTES = 64 };

// What may be written for a kind of flag. The first is the default.
static const char *letters_of(char kind) {
  if (kind == 'f')
    return "d|s|l"; // the determinant, its sign or its logarithm
  if (kind == 'j')
    return "n|v";
  if (kind == 'l' || kind == 'r')
    return "n|s|a"; // no vectors, one for each value, or all
  return kind == 's' ? "l|r" : kind == 'u' ? "l|u" : kind == 'd' ? "u|n" : "n|t|c";
}

static int size_count(const hn_routine_form *routine) {
  int count = routine->sizes[0] != '\0';
  for (const char *c = routine->sizes; *c; c++)
    count += *c == ' ';
  return count;
}

bool hn_spec_is_empty(const hn_spec *spec) {
  for (int i = 0; hn_is_lapack(spec->routine) && i < size_count(spec->routine); i++)
    if (spec->sizes[i] == 0)
      return true;
  return false;
}

char hn_spec_flag(const hn_spec *spec, char kind) {
  const char *place = strchr(spec->routine->flags, kind);
  return *(place ? &spec->flags[place - spec->routine->flags] : letters_of(kind));
}

char hn_spec_transposition(const hn_spec *spec, int role) {
  if (role == HN_ROLE_A || (role == HN_ROLE_B && spec->routine->function == HN_FN_RANK_2K))
    return hn_spec_flag(spec, 'a');
  return (char)(role == HN_ROLE_B ? hn_spec_flag(spec, 'b') : 'n');
}

char hn_spec_job(const hn_spec *spec, int role) {
  if (spec->routine->function == HN_FN_HEEV && role == HN_ROLE_B)
    return hn_spec_flag(spec, 'j');
  return hn_spec_flag(spec, role == HN_ROLE_B ? 'l' : 'r');
}

void hn_spec_set_flag(hn_spec *spec, char kind, char letter) {
  const char *place = strchr(spec->routine->flags, kind);
  if (place)
    spec->flags[place - spec->routine->flags] = letter;
}

hn_spec hn_plain_spec(const hn_routine_form *routine, hn_precision precision) {
  hn_spec spec = {.routine = routine, .precision = precision};
  for (int i = 0; i < HN_MAX_FLAGS && routine->flags[i]; i++)
    spec.flags[i] = letters_of(routine->flags[i])[0];
  hn_reset_options(&spec);
  return spec;
}

// What a spectrum's second flag is if it is left out: the lower triangle, or the first side's job.
static char implied_flag(const hn_spec *spec) {
  return *(spec->routine->function == HN_FN_GESVD ? spec->flags : letters_of('u'));
}

void hn_spec_format(const hn_spec *spec, char text[HN_SPEC_TEXT_BYTES]) {
  const hn_spec plain = hn_plain_spec(spec->routine, spec->precision);
  text[0] = '\0';
  hn_append_routine(text, HN_SPEC_TEXT_BYTES, spec->routine, spec->precision);
  for (int i = 0; i < size_count(spec->routine); i++)
    hn_append(text, HN_SPEC_TEXT_BYTES, " %lld", (long long)spec->sizes[i]);
  const bool is_short = hn_is_spectrum(spec->routine) && spec->flags[1] == implied_flag(spec);
  if (strcmp(spec->flags, plain.flags) != 0 || strchr(spec->routine->flags, 'b'))
    hn_append(text, HN_SPEC_TEXT_BYTES, " %.*s", is_short ? 1 : HN_MAX_FLAGS, spec->flags);
  hn_append_options(text, HN_SPEC_TEXT_BYTES, spec);
}

// Takes the word's letters as the next flags. For real types "c" is "t".
static bool read_flags(const char *word, hn_spec *spec, int *count) {
  for (; *word; word++) {
    const char kind = spec->routine->flags[*count];
    const char letter = hn_lower(*word);
    if (!kind || letter == '|' || !strchr(letters_of(kind), letter))
      return false;
    spec->flags[(*count)++] =
        (char)(letter == 'c' && !hn_is_complex(spec->precision.a) ? 't' : letter);
  }
  return true;
}

// What follows the routine's name. Returns the word at fault, "" if one is missing, or NULL.
static const char *read_arguments(const char *cursor, hn_spec *spec, char word[WORD_BYTES]) {
  const hn_routine_form *routine = spec->routine;
  const int wanted = size_count(routine);
  // A band's sizes end with its counts of diagonals, which may be 0. So may any of LAPACK's, since
  // such a call still sets its info, or factorises A for no right-hand side.
  const int positive = hn_is_lapack(routine)           ? 0
                       : routine->storage == HONE_BAND ? wanted / 2
                                                       : wanted;
  int sizes = 0;
  int flags = 0;
  while (hn_next_word(&cursor, word, WORD_BYTES)) {
    int64_t size = 0;
    if (sizes < wanted && hn_parse_count(word, &size) && (size > 0 || sizes >= positive))
      spec->sizes[sizes++] = size;
    else if (!hn_read_option(word, spec) && !read_flags(word, spec, &flags))
      return word;
  }
  if (flags == 1 && hn_is_spectrum(routine))
    spec->flags[flags++] = implied_flag(spec);
  return sizes < wanted || (flags > 0 && routine->flags[flags]) ? "" : NULL;
}

static void write_usage(const char *name, const hn_routine_form *routine,
                        char usage[HN_SPEC_TEXT_BYTES]) {
  usage[0] = '\0';
  hn_append(usage, HN_SPEC_TEXT_BYTES, "%s%s%s", name, routine->sizes[0] ? " " : "",
            routine->sizes);
  for (const char *kind = routine->flags; *kind; kind++)
    hn_append(usage, HN_SPEC_TEXT_BYTES, " %s%s%s", kind == routine->flags ? "[" : "",
              letters_of(*kind), kind[1] ? "" : "]");
  hn_append_option_usage(usage, HN_SPEC_TEXT_BYTES, routine);
}

hone_status hn_spec_parse(const char *text, hn_spec *spec) {
  char name[WORD_BYTES];
  char word[WORD_BYTES];
  hn_precision precision;
  hn_next_word(&text, name, sizeof name);
  const hn_routine_form *routine = hn_find_routine(name, &precision);
  if (!routine || !precision.a)
    return hn_fail(HONE_INVALID_ARGUMENT, "problem",
                   "\"%s\" names no problem: write a precision (h, s, d, c, z, bf16, i8, tf32, "
                   "split, f16acc, or two like hxs or q4_0xh) joined to a routine, as in sgemm",
                   name);
  HN_TRY(hn_require_precision(routine, precision, name));
  hn_spec parsed = hn_plain_spec(routine, precision);
  const char *fault = read_arguments(text, &parsed, word);
  if (!fault) {
    *spec = parsed;
    return HONE_SUCCESS;
  }
  char usage[HN_SPEC_TEXT_BYTES];
  write_usage(name, routine, usage);
  if (!*fault)
    return hn_fail(HONE_INVALID_ARGUMENT, "problem", "the problem is incomplete: write \"%s\"",
                   usage);
  char advice[HN_SPEC_TEXT_BYTES] = "";
  if (strchr(fault, '='))
    hn_append_option_advice(advice, sizeof advice, routine, fault);
  return hn_fail(HONE_INVALID_ARGUMENT, "problem", "\"%s\" does not fit \"%s\"%s", fault, usage,
                 *advice ? advice : ", with whole numbers above 0");
}

bool hn_spec_equal(const hn_spec *a, const hn_spec *b) {
  return a->routine == b->routine && hn_same_precision(a->precision, b->precision) &&
         memcmp(a->sizes, b->sizes, sizeof a->sizes) == 0 &&
         memcmp(a->options, b->options, sizeof a->options) == 0 &&
         memcmp(a->operands, b->operands, sizeof a->operands) == 0 &&
         strcmp(a->flags, b->flags) == 0;
}

uint64_t hn_spec_hash(const hn_spec *spec) {
  uint64_t hash = hn_hash_string(hn_hash_string(HN_HASH_START, spec->routine->name), spec->flags);
  hash = hn_hash_bytes(hash, &spec->precision, sizeof spec->precision);
  hash = hn_hash_bytes(hash, spec->sizes, sizeof spec->sizes);
  hash = hn_hash_bytes(hash, spec->operands, sizeof spec->operands);
  return hn_hash_bytes(hash, spec->options, sizeof spec->options);
}
