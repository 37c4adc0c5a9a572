#include "base/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/integer.h"

static bool starts_with_nocase(const char *text, const char *prefix) {
  for (; *prefix; text++, prefix++)
    if (hn_lower(*text) != hn_lower(*prefix))
      return false;
  return true;
}

bool hn_equal_nocase(const char *a, const char *b) {
  return starts_with_nocase(a, b) && a[strlen(b)] == '\0';
}

const char *hn_find_nocase(const char *text, const char *part) {
  for (; *text; text++)
    if (starts_with_nocase(text, part))
      return text;
  return NULL;
}

bool hn_append(char *buffer, size_t size, const char *format, ...) {
  const size_t used = strlen(buffer);
  va_list values;
  va_start(values, format);
  const int added = vsnprintf(buffer + used, size - used, format, values);
  va_end(values);
  return added >= 0 && (size_t)added < size - used;
}

bool hn_parse_count(const char *text, int64_t *count) {
  int64_t value = 0;
  if (!*text)
    return false;
  for (; *text; text++) {
    if (!hn_is_digit(*text) || value >= HN_HUGE / 10)
      return false;
    value = value * 10 + (*text - '0');
  }
  *count = value;
  return true;
}

// strtod would want the locale's decimal point.
bool hn_parse_decimal(const char *text, double *number) {
  enum { MOST_POWER = 22 }; // of ten, that a double holds
  const char *point = NULL;
  double digits = 0;
  if (!hn_is_digit(*text))
    return false;
  for (; hn_is_digit(*text) || (*text == '.' && !point); text++) {
    if (*text == '.')
      point = text;
    else
      digits = digits * 10 + (*text - '0');
  }
  int64_t power = 0;
  if (*text && (hn_lower(*text) != 'e' || !hn_parse_count(text + 1 + (text[1] == '+'), &power)))
    return false;
  power -= point ? text - point - 1 : 0;
  if (hn_abs(power) > MOST_POWER)
    return false;
  const double scale = pow(10, (double)hn_abs(power));
  *number = power < 0 ? digits / scale : digits * scale;
  return true;
}

static int separator_length(const char *text) {
  return *text == '\r' || *text == '\n' || *text == ',' || *text == ';' ? 1 : hn_space_length(text);
}

bool hn_next_word(const char **cursor, char *word, size_t size) {
  const char *start = *cursor;
  while (separator_length(start))
    start += separator_length(start);
  size_t length = 0;
  while (start[length] && !separator_length(start + length))
    length++;
  const size_t kept = length < size ? length : size - 1;
  memcpy(word, start, kept);
  word[kept] = '\0';
  *cursor = start + length;
  return length > 0;
}

bool hn_has_word(const char *words, const char *wanted) {
  char word[64];
  while (hn_next_word(&words, word, sizeof word))
    if (hn_equal_nocase(word, wanted))
      return true;
  return false;
}
