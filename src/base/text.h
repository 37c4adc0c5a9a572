// String helpers that ignore the host program's locale.
#ifndef HONE_BASE_TEXT_H
#define HONE_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

static inline char hn_lower(char c) {
  return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline char hn_upper(char c) {
  return (char)(c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c);
}

static inline bool hn_is_digit(char c) {
  return c >= '0' && c <= '9';
}

// The bytes of the space, tab or no-break space that the text starts with; 0 if it has none.
static inline int hn_space_length(const char *text) {
  return *text == ' ' || *text == '\t' ? 1 : text[0] == '\xC2' && text[1] == '\xA0' ? 2 : 0;
}

bool hn_equal_nocase(const char *a, const char *b);

// Where `part` first stands in `text`, in any letter case; NULL if nowhere.
const char *hn_find_nocase(const char *text, const char *part);

// Appends to the string in `buffer`, cutting what does not fit. Returns whether all of it did.
HN_PRINTF(3) bool hn_append(char *buffer, size_t size, const char *format, ...);

// Reads a whole string of decimal digits, up to HN_HUGE.
bool hn_parse_count(const char *text, int64_t *count);

// Reads a whole string such as "4096", "1.5" or "3.2E+01".
bool hn_parse_decimal(const char *text, double *number);

// Copies the next word of *cursor, cut to fit, and moves past it. Words are parted by white space,
// commas or semicolons. Returns false at the end of the string.
bool hn_next_word(const char **cursor, char *word, size_t size);

// Whether one of the words is the wanted one, in any letter case.
bool hn_has_word(const char *words, const char *wanted);

#endif
