#include "problem_words.h"

#include <string.h>

#include "base/text.h"
#include "base/types.h"
#include "tuning/routine_names.h"
#include "tuning/shape_text.h"

void cli_list_problems(cli_words *words) {
  const hn_routine_list routines = hn_list_routines();
  char name[CLI_WORD_BYTES];
  hn_named_routine named;
  for (const char *rest = routines.text; hn_next_word(&rest, name, sizeof name);) {
    if (!hn_find_routine(name, &named) || strcmp(name, named.problem) != 0)
      continue;
    for (hone_type type = HONE_F16; type <= HN_SPLIT; type++)
      if (hn_is_classic(type) || (hn_is_precision(type) && named.families == 1U << HN_GEMM))
        cli_add_word(words, "%s%s", hn_precision_prefix(type), name);
  }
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
  hn_named_routine named;
  return hn_next_word(&text, name, sizeof name) && !hn_is_digit(name[0]) &&
         (hn_find_routine(name, &named) || cli_suggest(name, cli_list_problems).text[0]);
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

// Commas part words, so "sgemv 4,096" would pass for 4 x 96.
static hone_status refuse_thousands(const char *text) {
  char word[CLI_WORD_BYTES];
  while (hn_next_word(&text, word, sizeof word))
    if (word[0] == '0' && strlen(word) == 3 && strspn(word, "0123456789") == 3)
      return hn_fail(HONE_INVALID_ARGUMENT, "problem",
                     "\"%s\" looks like the end of a size: write sizes with nothing between their "
                     "thousands",
                     word);
  return HONE_SUCCESS;
}

hone_status cli_parse_problem(const char *text, hn_shape *shape) {
  HN_TRY(refuse_thousands(text));
  const hone_status status = hn_shape_parse(text, shape);
  char name[CLI_WORD_BYTES];
  hn_named_routine named;
  if (status == HONE_SUCCESS || !hn_next_word(&text, name, sizeof name) ||
      (hn_find_routine(name, &named) && named.type))
    return status;
  return hn_fail(status, "problem", "%s%s", hone_error_message(),
                 cli_suggest(name, cli_list_problems).text);
}
