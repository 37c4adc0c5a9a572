#include "tuning/size_range.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "base/text.h"

enum { WORD_BYTES = 64, PROBLEM_BYTES = 4 * HN_SPEC_TEXT_BYTES, MOST_SIZES = 3 };

static const char digits[] = "0123456789";

typedef struct size_range {
  char text[WORD_BYTES]; // "" if the problem has no range
  int64_t first, last;
  double factor, step; // the next size is size * factor + step
  int repeats;         // how many sizes each mention stands for
  const hn_spec_reader *reader;
} size_range;

// Where a word's range starts: after "batch=", or at its beginning. NULL if it has none.
static const char *range_in(const char *word) {
  const char *equals = strchr(word, '=');
  return !strstr(word, "..") ? NULL : equals ? equals + 1 : word;
}

// Reads digits and moves past them. 0 if there are none, or too many for a size.
static int64_t read_size(const char **cursor) {
  const size_t length = strspn(*cursor, digits);
  const int64_t size = length > 0 && length < 16 ? strtoll(*cursor, NULL, 10) : 0;
  *cursor += length;
  return size;
}

static bool read_range(const char *text, size_range *range) {
  range->first = read_size(&text);
  if (strncmp(text, "..", 2) != 0)
    return false;
  text += 2;
  range->last = read_size(&text);
  range->factor = *text ? 1 : 2;
  if (*text == '+') {
    text++;
    range->step = (double)read_size(&text);
  } else if (hn_lower(*text) == 'x' && strspn(text + 1, "0123456789.") == strlen(text + 1) &&
             hn_parse_decimal(text + 1, &range->factor)) {
    text += strlen(text);
  }
  return !*text && range->first > 0 && range->first <= range->last &&
         (range->factor > 1 || range->step > 0);
}

static hone_status find_range(const char *problem, size_range *range) {
  char word[WORD_BYTES];
  while (hn_next_word(&problem, word, sizeof word)) {
    const char *text = range_in(word);
    if (!text || hn_equal_nocase(text, range->text))
      continue;
    if (range->text[0])
      return hn_fail(HONE_INVALID_ARGUMENT, "problem",
                     "a problem has one range, and this has both %s and %s", range->text, text);
    if (!read_range(text, range))
      return hn_fail(HONE_INVALID_ARGUMENT, "problem",
                     "\"%s\" is no rising range: write 64..4096 to double, 64..4096x1.5 for "
                     "another factor, or 64..4096+64 for a step",
                     word);
    hn_append(range->text, sizeof range->text, "%s", text);
  }
  return HONE_SUCCESS;
}

static hone_status parse_at(const char *problem, const size_range *range, int64_t size,
                            hn_spec *spec) {
  char text[PROBLEM_BYTES] = "";
  char word[WORD_BYTES];
  while (hn_next_word(&problem, word, sizeof word)) {
    const char *start = range_in(word);
    if (!start)
      hn_append(text, sizeof text, "%s ", word);
    for (int i = 0; start && i < (start == word ? range->repeats : 1); i++)
      hn_append(text, sizeof text, "%.*s%lld ", (int)(start - word), word, (long long)size);
  }
  return range->reader->parse(text, spec);
}

static void count_repeats(const char *problem, size_range *range) {
  char word[WORD_BYTES];
  int sizes = 0;
  for (const char *cursor = problem; hn_next_word(&cursor, word, sizeof word);)
    sizes += hn_is_digit(word[0]);
  hn_spec spec;
  range->repeats = sizes == 1 ? MOST_SIZES : 1;
  while (range->repeats > 1 && parse_at(problem, range, 1, &spec) != HONE_SUCCESS)
    range->repeats--;
}

// Commas part words, so "sgemv 1,200..4800" would pass for 1 x 200..4800.
static hone_status refuse_thousands(const char *problem, const hn_spec_reader *reader) {
  char joined[PROBLEM_BYTES] = "";
  size_t length = 0;
  for (const char *c = problem; *c && length + 1 < sizeof joined; c++)
    if (*c != ',' || c == problem || !hn_is_digit(c[-1]) || strspn(c + 1, digits) != 3)
      joined[length++] = *c;
  size_range range = {.reader = reader};
  hn_spec spec;
  if (!strchr(problem, ',') || strchr(joined, ',') || find_range(joined, &range) != HONE_SUCCESS)
    return HONE_SUCCESS;
  count_repeats(joined, &range);
  if (parse_at(joined, &range, range.first, &spec) != HONE_SUCCESS)
    return HONE_SUCCESS;
  return hn_fail(HONE_INVALID_ARGUMENT, "problem",
                 "a comma here could part sizes or thousands: write a space between sizes, and "
                 "nothing between thousands");
}

hone_status hn_each_size(const char *problem, const hn_spec_reader *reader) {
  hn_spec spec;
  if (!strstr(problem, "..")) {
    HN_TRY(reader->parse(problem, &spec));
    return reader->visit(reader->context, &spec);
  }
  size_range range = {.reader = reader};
  HN_TRY(refuse_thousands(problem, reader));
  HN_TRY(find_range(problem, &range));
  count_repeats(problem, &range);
  double exact = (double)range.first;
  int64_t size = range.first;
  for (int steps = 0; steps < HN_LONGEST_RANGE; steps++) {
    HN_TRY(parse_at(problem, &range, size, &spec));
    HN_TRY(reader->visit(reader->context, &spec));
    if (size == range.last)
      return HONE_SUCCESS;
    exact = fmin(exact * range.factor + range.step, (double)range.last);
    size = hn_max(size + 1, llround(exact));
  }
  return hn_fail(HONE_INVALID_ARGUMENT, "problem", "the range %s has over %d sizes", range.text,
                 HN_LONGEST_RANGE);
}
