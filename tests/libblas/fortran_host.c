// A host BLAS with no CBLAS. It has a few routines of the reference, and a DGEMM that does nothing.
#include <dlfcn.h>

#define EXPORTED __attribute__((visibility("default")))
#define PARAMETERS                                                                                 \
  void *a, void *b, void *c, void *d, void *e, void *f, void *g, void *h, void *i, void *j,        \
      void *k, void *l, void *m
#define BORROW(name)                                                                               \
  EXPORTED void name(PARAMETERS);                                                                  \
  void name(PARAMETERS) {                                                                          \
    (__extension__(void (*)(PARAMETERS))                                                           \
         dlsym(dlopen(REFERENCE, RTLD_LAZY), #name))(a, b, c, d, e, f, g, h, i, j, k, l, m);       \
  }

BORROW(daxpy_)
BORROW(zgemv_)
BORROW(zgbmv_)
BORROW(zhemv_)
BORROW(zhbmv_)
BORROW(zhpmv_)
BORROW(zgerc_)
BORROW(zher_)
BORROW(zhpr2_)

EXPORTED void dgemm_(void);
void dgemm_(void) {}
