#include "tuning/typed_spec.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

enum { WORD_BYTES = 64 };

#define THOUSANDS_ADVICE "write sizes with nothing between their thousands"

static const char digits[] = "0123456789";

// Commas part words, so "sgemv 4,096" would pass for 4 x 96.
static hone_status refuse_thousands(const char *text) {
  char word[WORD_BYTES];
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
  return !may_have_thousands(text) && hn_parse_decimal(text, number) && *number < 1e15 &&
         *number == floor(*number);
}

static hone_status parse_with_whole_numbers(const char *text, hn_spec *spec) {
  char plain[4 * HN_SPEC_TEXT_BYTES] = "";
  char word[WORD_BYTES];
  while (hn_next_word(&text, word, sizeof word)) {
    const char *equals = strchr(word, '=');
    const char *value = equals ? equals + 1 : word;
    double number = 0;
    if (read_whole_number(value, &number))
      hn_append(plain, sizeof plain, "%.*s%lld ", (int)(value - word), word, (long long)number);
    else
      hn_append(plain, sizeof plain, "%s ", word);
  }
  return hn_spec_parse(plain, spec);
}

hone_status hn_parse_typed_spec(const char *text, hn_spec *spec) {
  HN_TRY(refuse_thousands(text));
  if (hn_spec_parse(text, spec) == HONE_SUCCESS)
    return HONE_SUCCESS;
  const hone_status status = parse_with_whole_numbers(text, spec);
  char name[WORD_BYTES];
  hn_precision precision;
  hn_next_word(&text, name, sizeof name);
  if (status != HONE_SUCCESS && hn_find_routine(name, &precision) && precision.a &&
      may_have_thousands(text))
    return hn_fail(status, "problem", "%s; " THOUSANDS_ADVICE, hone_error_message());
  return status;
}
