// Reads flags, checks the arguments of levels 2 and 3, and reports a bad one as the reference does.
#ifndef HONE_BLAS_ARGUMENTS_H
#define HONE_BLAS_ARGUMENTS_H

#include <string.h>

#include "rules.h"

// These run the call if its arguments are valid. `order` lists them as the signature does.
void hn_enter_fortran(const hn_call *call, const hn_arguments *order);
void hn_enter_cblas(hn_call *call, int layout, const hn_arguments *order);

// Unlike toupper, it does not depend on the locale.
static inline int hn_capital(char letter) {
  return letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter;
}

static inline int hn_fortran_flag(const char *flag, const char *letters) {
  const int letter = hn_capital(*flag);
  for (size_t i = 0; i < strlen(letters); i++)
    if (letter == letters[i])
      return letter;
  return HN_BAD_FLAG;
}

// The values of a CBLAS enum count up from `first`.
static inline int hn_cblas_flag(int flag, int first, const char *letters) {
  return flag >= first && flag < first + (int)strlen(letters) ? letters[flag - first] : HN_BAD_FLAG;
}

#endif
