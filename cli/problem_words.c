#include "problem_words.h"

#include <string.h>

#include "api/spec_call.h"
#include "base/text.h"
#include "tuning/size_range.h"

// Each quantised type, by half and by single precision.
static void list_layers(const hn_routine_form *routine, cli_words *words) {
  for (hone_type weights = 0; (int)weights < HN_TYPE_END; weights++)
    for (hone_type columns = HONE_F16; hn_is_quantised(weights) && columns <= HONE_F32; columns++) {
      hn_append(words->text, sizeof words->text, " ");
      hn_append_routine(words->text, sizeof words->text, routine,
                        hn_precision_by(weights, columns));
    }
}

static void list_names(const hn_routine_form *routine, cli_words *words) {
  const hn_precisions all = hn_unmixed_precisions();
  if (strcmp(routine->name, "gemm") == 0)
    list_layers(routine, words);
  for (int i = 0; i < all.count; i++)
    if ((hn_is_classic_precision(all.items[i]) && hn_routine_has(routine, all.items[i])) ||
        strcmp(routine->name, "gemm") == 0) {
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

hone_status cli_parse_problem(const char *text, hn_spec *spec) {
  const hone_status status = hn_read_call(text, spec);
  char name[CLI_WORD_BYTES];
  hn_precision precision;
  if (status == HONE_SUCCESS || !hn_next_word(&text, name, sizeof name))
    return status;
  const hn_routine_form *routine = hn_find_routine(name, &precision);
  if (routine && precision.a)
    return status;
  cli_words known = {""};
  if (routine)
    list_names(routine, &known);
  else
    cli_list_problems(&known);
  return hn_fail(status, "problem", "%s%s", hone_error_message(),
                 cli_suggest_among(name, &known).text);
}

hone_status cli_each_size(const char *problem, cli_spec_visitor *visit, void *context) {
  return hn_each_size(problem, &(hn_spec_reader){cli_parse_problem, visit, context});
}
