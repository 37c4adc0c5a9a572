#include "printable.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// The bytes of the printable character that starts here, or 0 if there is none.
static size_t character_length(const unsigned char *text) {
  static const uint32_t least[] = {0, ' ', 0xA0, 0x800, 0x10000};
  const size_t length = *text < 0x80   ? 1
                        : *text < 0xC0 ? 0
                        : *text < 0xE0 ? 2
                        : *text < 0xF0 ? 3
                                       : 4;
  uint32_t code = length > 1 ? *text & 0xFFU >> length : *text;
  for (size_t i = 1; i < length; i++) {
    if ((text[i] & 0xC0) != 0x80)
      return 0;
    code = code << 6 | (text[i] & 0x3FU);
  }
  const bool reserved = code == 0x7F || (code >= 0xD800 && code < 0xE000) || (code | 1) == 0xFFFF;
  return code >= least[length] && code <= 0x10FFFF && !reserved ? length : 0;
}

void cli_copy_printable(char *copy, size_t size, const char *text) {
  size_t at = 0;
  while (text[at]) {
    const size_t length = character_length((const unsigned char *)text + at);
    const size_t taken = length ? length : 1;
    if (at + taken >= size)
      break;
    memcpy(copy + at, length ? text + at : "?", taken);
    at += taken;
  }
  copy[at] = '\0';
}
