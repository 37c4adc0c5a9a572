#include "words.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/integer.h"
#include "base/text.h"

enum { MOST_SUGGESTIONS = 5, SHORTEST_STEM = 3, LONG_WORD = 6 };

// How near two words are, where 0 is the same and each slip of the hand adds 1.
enum { SHARES_A_STEM = 3, UNRELATED };

void cli_add_word(cli_words *words, const char *format, ...) {
  char word[CLI_WORD_BYTES];
  va_list values;
  va_start(values, format);
  vsnprintf(word, sizeof word, format, values);
  va_end(values);
  char known[CLI_WORD_BYTES];
  for (const char *rest = words->text; hn_next_word(&rest, known, sizeof known);)
    if (strcmp(known, word) == 0)
      return;
  hn_append(words->text, sizeof words->text, " %s", word);
}

// The fewest letters to add, drop, change or exchange with a neighbour.
static int count_slips(const char *a, int a_length, const char *b, int b_length) {
  int slips[CLI_WORD_BYTES][CLI_WORD_BYTES];
  for (int i = 0; i <= a_length; i++)
    for (int j = 0; j <= b_length; j++) {
      int64_t least = i + j;
      if (i > 0 && j > 0)
        least = hn_min(slips[i - 1][j - 1] + (a[i - 1] != b[j - 1]),
                       1 + hn_min(slips[i - 1][j], slips[i][j - 1]));
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        least = hn_min(least, slips[i - 2][j - 2] + 1);
      slips[i][j] = (int)least;
    }
  return slips[a_length][b_length];
}

// Leaves out an option's dashes and its value, and letter case. Returns the length.
static int simplify(const char *word, char simple[CLI_WORD_BYTES]) {
  int length = 0;
  for (word += strspn(word, "-"); *word && *word != '=' && length < CLI_WORD_BYTES - 1; word++)
    simple[length++] = hn_lower(*word);
  simple[length] = '\0';
  return length;
}

static int distance(const char *typed, const char *known) {
  char a[CLI_WORD_BYTES];
  char b[CLI_WORD_BYTES];
  const int a_length = simplify(typed, a);
  const int b_length = simplify(known, b);
  const int shorter = (int)hn_min(a_length, b_length);
  const int slips = count_slips(a, a_length, b, b_length);
  if (slips < shorter && slips <= (a_length < LONG_WORD ? 1 : 2))
    return slips;
  return shorter >= SHORTEST_STEM && strncmp(a, b, (size_t)shorter) == 0 ? SHARES_A_STEM
                                                                         : UNRELATED;
}

cli_hint cli_suggest_among(const char *typed, const cli_words *words) {
  char nearest[MOST_SUGGESTIONS][CLI_WORD_BYTES];
  char word[CLI_WORD_BYTES];
  int count = 0;
  int least = SHARES_A_STEM;
  for (const char *rest = words->text; hn_next_word(&rest, word, sizeof word);) {
    const int apart = distance(typed, word);
    if (apart < least) {
      least = apart;
      count = 0;
    }
    if (apart == least && count < MOST_SUGGESTIONS)
      memcpy(nearest[count++], word, sizeof word);
  }
  cli_hint hint = {""};
  for (int i = 0; i < count; i++) {
    const char *before = i == 0 ? "\nDid you mean " : i < count - 1 ? ", " : " or ";
    hn_append(hint.text, sizeof hint.text, "%s\"%s\"%s", before, nearest[i],
              i < count - 1 ? "" : "?");
  }
  return hint;
}

cli_hint cli_suggest(const char *typed, cli_vocabulary *vocabulary) {
  cli_words words = {""};
  vocabulary(&words);
  return cli_suggest_among(typed, &words);
}
