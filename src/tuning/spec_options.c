#include "tuning/spec_options.h"

#include <string.h>

#include "base/text.h"
#include "tuning/spec.h"

enum { NAME_BYTES = 32 };

// No buffer is as long, and sums of a few such values cannot overflow.
#define MOST ((int64_t)1 << 48)

typedef struct option {
  const char *name;
  int64_t usual, least;
  const char *words; // for its values from `least` on, if it is no number
  bool is_set;       // of those words, joined by "+", with a bit for each
} option;

static const option call_options[HN_OPTION_COUNT] = {
    [HN_PAD] = {"pad", .usual = 0, .least = 0},
    [HN_STRIDE] = {"stride", .usual = 1, .least = 1},
    [HN_DILATION] = {"dilation", .usual = 1, .least = 1},
    [HN_PAD_W] = {"padw", .usual = HN_UNSET, .least = 0},
    [HN_STRIDE_W] = {"stridew", .usual = HN_UNSET, .least = 1},
    [HN_DILATION_W] = {"dilationw", .usual = HN_UNSET, .least = 1},
    [HN_CHANNELS_LAST] = {"layout", .words = "nchw|nhwc"},
    [HN_GROUPED_BY] = {"by", .usual = HN_BY_SIZES, .words = "sizes|indices", .is_set = true},
    [HN_GROUP_TOTAL] = {"groups", .usual = 1, .least = 1},
    [HN_BIAS] = {"bias", .words = "none|column|row"},
    [HN_ACTIVATION] = {"activation", .words = "none|relu|gelu|silu|gelu_tanh"},
    [HN_WITH] = {"with", .words = "rowscale|colscale|addend|gate", .is_set = true},
    [HN_BATCH] = {"batch", .usual = 1, .least = 1},
    [HN_OUTER] = {"outer", .usual = 1, .least = 1},
    [HN_MATH] = {"math", .words = "default|tf32|split|half|narrow"},
    [HN_ALPHA] = {"alpha", .usual = 1, .least = -MOST},
    [HN_BETA] = {"beta", .usual = 0, .least = -MOST},
    [HN_INC] = {"inc", .usual = 1, .least = -MOST},
    [HN_GAP] = {"gap", .usual = 0, .least = 0}};

static const option operand_options[HN_OPERAND_OPTION_COUNT] = {
    [HN_OPERAND_TYPE] = {"type", .least = HONE_F16,
                         .words = "h|s|d|c|z|bf16|i8|i32|u32|u64|e4m3|e5m2|"
                                  "q4_0|q4_1|q5_0|q5_1|q8_0|q4_k|q5_k|q6_k|mxfp4"},
    [HN_OPERAND_FORM] = {"form", .is_set = true,
                         .words = "symmetric|hermitian|triangular|unit|upper|packed|rows|conj"},
    [HN_OPERAND_KL] = {"kl", .usual = HN_UNSET, .least = 0},
    [HN_OPERAND_KU] = {"ku", .usual = HN_UNSET, .least = 0},
    [HN_OPERAND_LD] = {"ld", .usual = HN_UNSET, .least = -MOST},
    [HN_OPERAND_INC] = {"inc", .usual = HN_UNSET, .least = -MOST},
    [HN_OPERAND_STRIDE] = {"stride", .usual = HN_UNSET, .least = -MOST},
    [HN_OPERAND_OUTER_STRIDE] = {"outerstride", .usual = HN_UNSET, .least = -MOST},
    [HN_OPERAND_OFFSET] = {"offset", .usual = 0, .least = 0}};

static const char *role_name(const hn_routine_form *routine, hn_role role) {
  static const char *const names[HN_ROLE_COUNT] = {"a",        "b",        "c",      "bias",
                                                   "rowscale", "colscale", "addend", "gate"};
  if (hn_is_lapack(routine) && (role == HN_ROLE_INFO || role == HN_ROLE_VH))
    return role == HN_ROLE_INFO ? "info" : "vh";
  return names[role];
}

enum {
  WITH_BOTH_SCALARS = 1 << HN_FN_GEMM | 1 << HN_FN_GEMM_FUSED | 1 << HN_FN_GEMM_LIST |
                      1 << HN_FN_RANK_2K | 1 << HN_FN_GEMV | 1 << HN_FN_AXPBY |
                      1 << HN_FN_AXPBY_LIST | 1 << HN_FN_HAD | 1 << HN_FN_DIV |
                      1 << HN_FN_DIV_NO_NAN | 1 << HN_FN_CONVGEMM | 1 << HN_FN_GEMM_GROUPED,
  WITH_ALPHA = WITH_BOTH_SCALARS | 1 << HN_FN_TRMM | 1 << HN_FN_TRSM | 1 << HN_FN_RANK_1 |
               1 << HN_FN_RANK_2 | 1 << HN_FN_COPY | 1 << HN_FN_SCAL,
  WITH_BETA = WITH_BOTH_SCALARS | 1 << HN_FN_COL2IM,
  WITH_TWO_AXES = 1 << HN_FN_GEMM | 1 << HN_FN_GEMM_FUSED | 1 << HN_FN_GEMV | 1 << HN_FN_COPY,
  WITH_MODES = 1 << HN_FN_GEMM | 1 << HN_FN_GEMM_FUSED | 1 << HN_FN_GEMM_GROUPED |
               1 << HN_FN_GEMM_LIST | 1 << HN_FN_RANK_2K | 1 << HN_FN_TRMM | 1 << HN_FN_GEMV |
               1 << HN_FN_CONVGEMM
};

static bool is_among(int functions, const hn_routine_form *routine) {
  return !hn_is_lapack(routine) && functions >> routine->function & 1;
}

bool hn_takes_option(const hn_routine_form *routine, hn_option which) {
  if (which <= HN_DILATION_W)
    return hn_has_window(routine);
  switch (which) {
  case HN_CHANNELS_LAST:
    return routine->function == HN_FN_IM2COL || routine->function == HN_FN_CONVGEMM;
  case HN_GROUPED_BY:
    return hn_is_grouped(routine);
  case HN_GROUP_TOTAL:
    return hn_is_grouped(routine) || routine->function == HN_FN_CONVGEMM;
  case HN_BIAS:
  case HN_ACTIVATION:
  case HN_WITH:
    return hn_has_epilogue(routine);
  case HN_BATCH:
    return routine->sizes[0] && !hn_is_grouped(routine);
  case HN_OUTER:
    return is_among(WITH_TWO_AXES, routine);
  case HN_MATH:
    return is_among(WITH_MODES, routine);
  case HN_ALPHA:
    return is_among(WITH_ALPHA, routine);
  case HN_BETA:
    return is_among(WITH_BETA, routine);
  default:
    return routine->sizes[0];
  }
}

bool hn_has_role(const hn_routine_form *routine, hn_role role) {
  if (role >= HN_ROLE_INFO && hn_is_lapack(routine))
    return strlen(routine->operands) > 3 * (size_t)role;
  if (role >= HN_ROLE_BIAS)
    return hn_has_epilogue(routine);
  return routine->sizes[0] && !strchr("-=", routine->operands[3 * (size_t)role]);
}

static int64_t usual_value(const hn_routine_form *routine, hn_option which) {
  if (which == HN_GROUP_TOTAL && hn_is_grouped(routine))
    return HN_UNSET;
  return which == HN_BETA ? routine->adds : call_options[which].usual;
}

void hn_reset_options(hn_spec *spec) {
  for (hn_option i = 0; i < HN_OPTION_COUNT; i++)
    spec->options[i] = usual_value(spec->routine, i);
  for (int role = 0; role < HN_ROLE_COUNT; role++)
    for (int i = 0; i < HN_OPERAND_OPTION_COUNT; i++)
      spec->operands[role][i] = operand_options[i].usual;
}

bool hn_has_options(const hn_spec *spec) {
  hn_spec plain = *spec;
  hn_reset_options(&plain);
  plain.options[HN_BATCH] = spec->options[HN_BATCH];
  return !hn_spec_equal(spec, &plain);
}

// One of the words that bars part, and its length; NULL past the last.
static const char *word_at(const char *words, int64_t place, int *length) {
  for (; words && place > 0; place--)
    words = (words = strchr(words, '|')) ? words + 1 : NULL;
  *length = words ? (int)strcspn(words, "|") : 0;
  return words;
}

// The place of the word that is the start of `text`, up to a "+"; -1 if there is none.
static int place_of(const char *words, const char *text) {
  char wanted[NAME_BYTES] = "";
  hn_append(wanted, sizeof wanted, "%.*s", (int)strcspn(text, "+"), text);
  int length = 0;
  const char *word = NULL;
  for (int place = 0; (word = word_at(words, place, &length)); place++)
    if ((int)strlen(wanted) == length && hn_find_nocase(word, wanted) == word)
      return place;
  return -1;
}

static bool read_set(const char *words, const char *text, int64_t *value) {
  for (*value = 0; text; text = (text = strchr(text, '+')) ? text + 1 : NULL) {
    const int place = place_of(words, text);
    if (place < 0)
      return false;
    *value |= (int64_t)1 << place;
  }
  return true;
}

static bool is_form(const option *kind) {
  return kind == &operand_options[HN_OPERAND_FORM];
}

static bool has_two_structures(int64_t form) {
  const int64_t structures = form & (HN_IS_UPPER - 1);
  return (structures & (structures - 1)) != 0;
}

static bool read_value(const option *kind, const char *text, int64_t *value) {
  if (kind->is_set)
    return read_set(kind->words, text, value) && !(is_form(kind) && has_two_structures(*value));
  if (kind->words) {
    *value = kind->least + place_of(kind->words, text);
    return *value >= kind->least && !strchr(text, '+');
  }
  const bool is_negative = *text == '-';
  if (!hn_parse_count(text + is_negative, value) || *value > MOST)
    return false;
  *value = is_negative ? -*value : *value;
  return *value >= kind->least;
}

static bool is_named(const char *word, const option *kind, const char *role) {
  const char *const parts[] = {kind->name, role, "="};
  for (int i = 0; i < HN_COUNT(parts); i++)
    for (const char *c = parts[i]; *c; c++)
      if (hn_lower(*word++) != *c)
        return false;
  return true;
}

// The routine's option that the word names, and where the spec keeps it; NULL if there is none.
static const option *find_option(const char *word, hn_spec *spec, int64_t **value) {
  for (hn_option i = 0; i < HN_OPTION_COUNT; i++)
    if (is_named(word, &call_options[i], "") && hn_takes_option(spec->routine, i)) {
      *value = &spec->options[i];
      return &call_options[i];
    }
  for (hn_role role = 0; role < HN_ROLE_COUNT; role++)
    for (int i = 0; i < HN_OPERAND_OPTION_COUNT; i++)
      if (is_named(word, &operand_options[i], role_name(spec->routine, role)) &&
          hn_has_role(spec->routine, role)) {
        *value = &spec->operands[role][i];
        return &operand_options[i];
      }
  return NULL;
}

bool hn_read_option(const char *word, hn_spec *spec) {
  const char *equals = strchr(word, '=');
  int64_t *value = NULL;
  const option *kind = equals ? find_option(word, spec, &value) : NULL;
  return kind && read_value(kind, equals + 1, value);
}

static void append_option(char *text, size_t size, const option *kind, const char *role,
                          int64_t value) {
  hn_append(text, size, " %s%s=", kind->name, role);
  if (!kind->words)
    hn_append(text, size, "%lld", (long long)value);
  const char *joint = "";
  int length = 0;
  const char *word = NULL;
  for (int place = 0; (word = word_at(kind->words, place, &length)); place++)
    if (kind->is_set ? value >> place & 1 : value == kind->least + place) {
      hn_append(text, size, "%s%.*s", joint, length, word);
      joint = "+";
    }
}

void hn_append_options(char *text, size_t size, const hn_spec *spec) {
  for (hn_option i = 0; i < HN_OPTION_COUNT; i++)
    if (spec->options[i] != usual_value(spec->routine, i))
      append_option(text, size, &call_options[i], "", spec->options[i]);
  for (hn_role role = 0; role < HN_ROLE_COUNT; role++)
    for (int i = 0; i < HN_OPERAND_OPTION_COUNT; i++)
      if (spec->operands[role][i] != operand_options[i].usual)
        append_option(text, size, &operand_options[i], role_name(spec->routine, role),
                      spec->operands[role][i]);
}

static bool is_in_usage(hn_option which) {
  return which <= HN_BATCH && call_options[which].usual != HN_UNSET;
}

void hn_append_option_usage(char *text, size_t size, const hn_routine_form *routine) {
  for (hn_option i = 0; i < HN_OPTION_COUNT; i++)
    if (is_in_usage(i) && hn_takes_option(routine, i))
      hn_append(text, size, " [%s=%s]", call_options[i].name,
                call_options[i].words ? call_options[i].words : "COUNT");
}

static void append_other_names(char *text, size_t size, const hn_routine_form *routine) {
  hn_append(text, size, "; its other options are");
  for (hn_option i = 0; i < HN_OPTION_COUNT; i++)
    if (!is_in_usage(i) && hn_takes_option(routine, i))
      hn_append(text, size, " %s,", call_options[i].name);
  hn_append(text, size, " and");
  for (int i = 0; i < HN_OPERAND_OPTION_COUNT; i++)
    hn_append(text, size, "%s%s", i ? "|" : " ", operand_options[i].name);
  const char *joint = " joined to ";
  for (hn_role role = 0; role < HN_ROLE_COUNT; role++)
    if (hn_has_role(routine, role)) {
      hn_append(text, size, "%s%s", joint, role_name(routine, role));
      joint = "|";
    }
}

void hn_append_option_advice(char *text, size_t size, const hn_routine_form *routine,
                             const char *word) {
  const option *kind = find_option(word, &(hn_spec){.routine = routine}, &(int64_t *){NULL});
  if (!kind && routine->sizes[0])
    append_other_names(text, size, routine);
  if (!kind)
    return;
  hn_append(text, size, "; %.*s takes ", (int)strcspn(word, "="), word);
  if (kind->words)
    hn_append(text, size, "%s%s%s", kind->words, kind->is_set ? ", joined by +" : "",
              is_form(kind) ? ", with one structure at most" : "");
  else if (kind->least >= 0)
    hn_append(text, size, "a whole number from %d to 2^48", (int)kind->least);
  else
    hn_append(text, size, "a whole number from -2^48 to 2^48");
}
