#include "problem_words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "api/spec_call.h"
#include "base/text.h"

static void list_names(const hn_routine_form *routine, cli_words *words) {
  const hn_precisions all = hn_unmixed_precisions();
  for (int i = 0; i < all.count; i++)
    if (hn_is_classic_precision(all.items[i]) || strcmp(routine->name, "gemm") == 0) {
      hn_append(words->text, sizeof words->text, " ");
      hn_append_routine(words->text, sizeof words->text, routine, all.items[i]);
    }
}

void cli_list_problems(cli_words *words) {
  for (int i = 0; i < hn_routine_form_count; i++)
    list_names(&hn_routine_forms[i], words);
}

bool cli_has_sizes(int count, char *const *words) {
  char word[CLI_WORD_BYTES];
  for (int i = 0; i < count; i++)
    for (const char *rest = words[i]; hn_next_word(&rest, word, sizeof word);)
      if (strchr("0123456789.", word[0]))
        return true;
  return false;
}

static bool starts_problem(const char *text) {
  char name[CLI_WORD_BYTES];
  return hn_next_word(&text, name, sizeof name) && !hn_is_digit(name[0]) && !strchr(name, '=') &&
         (hn_find_routine(name, &(hn_precision){0}) ||
          cli_suggest(name, cli_list_problems).text[0]);
}

hone_status cli_join_problem(int count, char *const *words, int *next,
                             char text[CLI_PROBLEM_BYTES]) {
  text[0] = '\0';
  do {
    if (!hn_append(text, CLI_PROBLEM_BYTES, "%s ", words[*next]))
      return hn_fail(HONE_INVALID_ARGUMENT, "problem", "\"%.32s...\" is too long for a problem",
                     text);
  } while (++*next < count && !starts_problem(words[*next]));
  return HONE_SUCCESS;
}

#define THOUSANDS_ADVICE "write sizes with nothing between their thousands"

static const char digits[] = "0123456789";

// Commas part words, so "sgemv 4,096" would pass for 4 x 96.
static hone_status refuse_thousands(const char *text) {
  char word[CLI_WORD_BYTES];
  while (hn_next_word(&text, word, sizeof word))
    if (word[0] == '0' && strlen(word) == 3 && strspn(word, digits) == 3)
      return hn_fail(HONE_INVALID_ARGUMENT, "problem",
                     "\"%s\" looks like the end of a size: " THOUSANDS_ADVICE, word);
  return HONE_SUCCESS;
}

// Whether three digits follow a digit and a mark, as in "1,200" or "1.000".
static bool may_have_thousands(const char *text) {
  for (const char *mark = text; (mark = strpbrk(mark, ",.'_")); mark++)
    if (mark > text && hn_is_digit(mark[-1]) && strspn(mark + 1, digits) == 3 &&
        hn_lower(mark[4]) != 'e')
      return true;
  return false;
}

// Spreadsheets and scripts write a size as 4096.0 or 4.096E+03. "4.000" could be either of two.
static bool read_whole_number(const char *text, double *number) {
  char *end = NULL;
  if (!hn_is_digit(*text) || text[strspn(text, "0123456789.eE+")] || may_have_thousands(text))
    return false;
  *number = strtod(text, &end);
  return !*end && *number < 1e15 && *number == floor(*number);
}

static hone_status parse_with_whole_numbers(const char *text, hn_spec *spec) {
  char plain[2 * CLI_PROBLEM_BYTES] = "";
  char word[CLI_WORD_BYTES];
  while (hn_next_word(&text, word, sizeof word)) {
    const char *equals = strchr(word, '=');
    const char *value = equals ? equals + 1 : word;
    double number = 0;
    if (read_whole_number(value, &number))
      hn_append(plain, sizeof plain, "%.*s%.0f ", (int)(value - word), word, number);
    else
      hn_append(plain, sizeof plain, "%s ", word);
  }
  return hn_spec_parse(plain, spec);
}

static hone_status parse(const char *text, hn_spec *spec) {
  HN_TRY(refuse_thousands(text));
  if (hn_spec_parse(text, spec) == HONE_SUCCESS)
    return HONE_SUCCESS;
  const hone_status status = parse_with_whole_numbers(text, spec);
  char name[CLI_WORD_BYTES];
  hn_precision precision;
  if (status == HONE_SUCCESS || !hn_next_word(&text, name, sizeof name))
    return status;
  const hn_routine_form *routine = hn_find_routine(name, &precision);
  if (routine && precision.a)
    return may_have_thousands(text)
               ? hn_fail(status, "problem", "%s; " THOUSANDS_ADVICE, hone_error_message())
               : status;
  cli_words known = {""};
  if (routine)
    list_names(routine, &known);
  else
    cli_list_problems(&known);
  return hn_fail(status, "problem", "%s%s", hone_error_message(),
                 cli_suggest_among(name, &known).text);
}

hone_status cli_parse_problem(const char *text, hn_spec *spec) {
  HN_TRY(parse(text, spec));
  hn_spec_call call;
  return hn_spec_call_init(&call, spec);
}
