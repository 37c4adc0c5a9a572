// Lists of the words that may stand in some place, and the nearest to one that was mistyped.
#ifndef HONE_CLI_WORDS_H
#define HONE_CLI_WORDS_H

#include <stdbool.h>

#include "base/error.h"

enum { CLI_WORD_BYTES = 64 };

// Start from {""}. Each word follows a space, and hn_next_word reads them.
typedef struct cli_words {
  char text[1 << 14];
} cli_words;

// Passes over a word that is there already.
HN_PRINTF(2) void cli_add_word(cli_words *words, const char *format, ...);

// Adds the words of one kind.
typedef void cli_vocabulary(cli_words *words);

// To end a message with: a new line that asks "Did you mean ...?", or "" if no word is near.
typedef struct cli_hint {
  char text[256];
} cli_hint;

cli_hint cli_suggest_among(const char *typed, const cli_words *words);
cli_hint cli_suggest(const char *typed, cli_vocabulary *vocabulary);

#endif
