#include "printable.h"

#include <jansson.h>
#include <string.h>

// The bytes of a control character, or of one that XML forbids; 0 for any other.
static size_t unfit_length(const unsigned char *text) {
  if (*text < ' ' || *text == 0x7F)
    return 1;
  if (text[0] == 0xC2 && text[1] < 0xA0)
    return 2;
  return text[0] == 0xEF && text[1] == 0xBF && text[2] >= 0xBE ? 3 : 0;
}

void cli_copy_printable(char *copy, size_t size, const char *text) {
  json_t *as_utf8 = json_string(text);
  size_t length = strnlen(text, size - 1);
  while (as_utf8 && (text[length] & 0xC0) == 0x80)
    length--;
  memcpy(copy, text, length);
  copy[length] = '\0';
  for (unsigned char *c = (unsigned char *)copy; *c; c++)
    memset(c, '?', as_utf8 || *c < 0x80 ? unfit_length(c) : 1);
  json_decref(as_utf8);
}
