#include "tuning/shape_text.h"

#include <string.h>

#include "base/integer.h"
#include "base/text.h"
#include "base/types.h"
#include "tuning/routine_names.h"

typedef struct routine {
  const char *name;
  hn_family family;
  int size_count;
  const char *usage;
} routine;

static const routine routines[] = {
    {"gemm", HN_GEMM, 3, "M N K [nn|nt|tn|tt]"},
    {"gemv", HN_GEMV_N, 2, "M N [n|t]"},
    {"symv", HN_SYMV, 1, "N"},
    {"ger", HN_RANK, 2, "M N"},
    {"trsm", HN_SOLVE, 2, "M N"},
    {"trsv", HN_SOLVE, 1, "N"},
    {"axpy", HN_MAP, 1, "N"},
    {"dot", HN_REDUCE, 1, "N"},
    {"omatcopy", HN_COPY, 2, "M N [n|t]"},
};

static const routine *row_of(const hn_named_routine *named) {
  const routine *row = routines;
  while (strcmp(row->name, named->problem) != 0)
    row++;
  return row;
}

void hn_shape_format(const hn_shape *shape, char text[HN_SHAPE_TEXT_BYTES]) {
  const hn_family_traits *family = &hn_families[shape->family];
  text[0] = '\0';
  hn_append(text, HN_SHAPE_TEXT_BYTES, "%s%s", hn_precision_prefix(shape->precision).text,
            family->routine);
  for (const char *size = family->sizes; *size; size++)
    hn_append(text, HN_SHAPE_TEXT_BYTES, " %lld", (long long)hn_shape_size(shape, *size));
  if (family->is_general_product)
    hn_append(text, HN_SHAPE_TEXT_BYTES, " %c%c", shape->a_transposed ? 't' : 'n',
              shape->b_transposed ? 't' : 'n');
  else if (*family->flags)
    hn_append(text, HN_SHAPE_TEXT_BYTES, " %s", family->flags);
  if (shape->batch != 1)
    hn_append(text, HN_SHAPE_TEXT_BYTES, " batch=%lld", (long long)shape->batch);
}

// Appends the word's letters to `flags` if they are all transpositions; "c" runs as "t" does.
static bool read_flags(const char *word, char *flags, size_t size) {
  return strspn(word, "ntcNTC") == strlen(word) && hn_append(flags, size, "%s", word);
}

static bool read_batch(const char *word, int64_t *batch) {
  static const char key[] = "batch=";
  return hn_find_nocase(word, key) == word && hn_parse_count(word + strlen(key), batch) &&
         *batch > 0;
}

// What follows the routine's name. Returns the word at fault, "" if one is missing, or NULL.
static const char *read_operands(const char *cursor, const routine *row, hn_shape *shape,
                                 char *word, size_t word_size) {
  const size_t flag_count = row->family == HN_GEMM ? 2 : strchr(row->usage, '[') ? 1 : 0;
  int64_t sizes[] = {1, 1, 1};
  int size_count = 0;
  char flags[3] = "";
  while (hn_next_word(&cursor, word, word_size)) {
    int64_t size = 0;
    if (hn_parse_count(word, &size) && size > 0 && size_count < hn_min(row->size_count, 3))
      sizes[size_count++] = size;
    else if (!read_batch(word, &shape->batch) && !read_flags(word, flags, flag_count + 1))
      return word;
  }
  if (size_count < row->size_count || (flags[0] && strlen(flags) != flag_count))
    return "";

  const bool first_transposed = flags[0] && hn_lower(flags[0]) != 'n';
  if (row->family == HN_GEMM) {
    shape->a_transposed = first_transposed;
    shape->b_transposed = flags[1] && hn_lower(flags[1]) != 'n';
  } else {
    shape->family += first_transposed;
  }
  for (int i = 0; i < size_count; i++)
    hn_set_shape_size(shape, hn_families[shape->family].sizes[i], sizes[i]);
  return NULL;
}

static hone_status read_name(const char *name, hn_named_routine *named) {
  if (!hn_find_routine(name, named) || !named->precision.a) {
    char known[128] = "";
    for (int i = 0; i < HN_COUNT(routines); i++)
      hn_append(known, sizeof known, "%s%s", i ? ", " : "", routines[i].name);
    return hn_fail(HONE_INVALID_ARGUMENT, "problem",
                   "\"%s\" names no problem: write h, s, d, c or z, joined to one of %s; or "
                   "bf16gemm, i8gemm, tf32gemm, splitgemm or hxsgemm",
                   name, known);
  }
  const hn_precision tuned = hn_family_precision(row_of(named)->family, named->precision);
  if (!hn_same_precision(tuned, named->precision))
    return hn_fail(HONE_INVALID_ARGUMENT, "problem",
                   "\"%s\" names no problem: only gemm is tuned for %s, so write \"%s%s\"", name,
                   hn_precision_name(named->precision).text, hn_precision_prefix(tuned).text,
                   named->problem);
  if (named->operands)
    return hn_fail(HONE_INVALID_ARGUMENT, "problem",
                   "\"%s\" runs on the kernels of %s: write it like \"%s%s %s\"", name,
                   named->problem, hn_precision_prefix(named->precision).text, named->problem,
                   named->operands);
  return HONE_SUCCESS;
}

hone_status hn_shape_parse(const char *text, hn_shape *shape) {
  char name[32];
  char word[32];
  hn_named_routine named;
  hn_next_word(&text, name, sizeof name);
  HN_TRY(read_name(name, &named));
  const routine *row = row_of(&named);
  hn_shape parsed = {
      .family = row->family, .precision = named.precision, .m = 1, .n = 1, .k = 1, .batch = 1};
  const char *fault = read_operands(text, row, &parsed, word, sizeof word);
  if (fault && *fault)
    return hn_fail(HONE_INVALID_ARGUMENT, "problem",
                   "\"%s\" does not fit \"%s %s [batch=COUNT]\", with whole numbers above 0", fault,
                   name, row->usage);
  if (fault)
    return hn_fail(HONE_INVALID_ARGUMENT, "problem",
                   "the problem is incomplete: write \"%s %s [batch=COUNT]\"", name, row->usage);
  if (hn_most_elements(&parsed) > (int64_t)1 << 44)
    return hn_fail(HONE_INVALID_SIZE, "problem", "an operand of this %s has over 2^44 elements",
                   name);
  *shape = parsed;
  return HONE_SUCCESS;
}
