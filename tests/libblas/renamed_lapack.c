// The library REAL under other names, like the OpenBLAS in a wheel.
#include <dlfcn.h>

#include "lapack_names.h"

static void pass_on(const char *symbol, void *const *words) {
  lapack_routine *function = 0;
  *(void **)&function = dlsym(dlopen(REAL, RTLD_LAZY), symbol);
  function(WORDS(words));
}

#define RENAME(name)                                                                               \
  __attribute__((visibility("default"))) lapack_routine SYMBOL(name);                              \
  void SYMBOL(name)(void *a, void *b, void *c, void *d, void *e, void *f, void *g, void *h,        \
                    void *i, void *j, void *k, void *l, void *m, void *n, void *o, void *p,        \
                    void *q) {                                                                     \
    pass_on(#name "_", (void *[]){a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q});             \
  }
EACH_ROUTINE(RENAME)
EACH_SPECTRAL_ROUTINE(RENAME)
