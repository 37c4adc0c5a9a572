// The routines that solver.c and spectra.c call, with the PREFIX and SUFFIX that the build gives.
#ifndef HONE_TESTS_LAPACK_NAMES_H
#define HONE_TESTS_LAPACK_NAMES_H

// Every argument takes a word, and a routine ignores those beyond its own.
enum { LAPACK_WORDS = 17 };
typedef void lapack_routine(void *, void *, void *, void *, void *, void *, void *, void *, void *,
                            void *, void *, void *, void *, void *, void *, void *, void *);
#define WORDS(w)                                                                                   \
  (w)[0], (w)[1], (w)[2], (w)[3], (w)[4], (w)[5], (w)[6], (w)[7], (w)[8], (w)[9], (w)[10],         \
      (w)[11], (w)[12], (w)[13], (w)[14], (w)[15], (w)[16]

#define PASTED(prefix, name, suffix) prefix##name##_##suffix
#define JOINED(prefix, name, suffix) PASTED(prefix, name, suffix)
#define SYMBOL(name) JOINED(PREFIX, name, SUFFIX)
#define QUOTED(symbol) #symbol
#define QUOTE(symbol) QUOTED(symbol)

// clang-format off
#define IN_BOTH(_, name) _(d##name) _(z##name)
#define EACH_ROUTINE(_)                                                                            \
  IN_BOTH(_, gemm) IN_BOTH(_, getrf) IN_BOTH(_, getrs) IN_BOTH(_, gesv) IN_BOTH(_, getri)          \
  IN_BOTH(_, potrf) IN_BOTH(_, potrs) IN_BOTH(_, posv) IN_BOTH(_, potri) IN_BOTH(_, trtri)         \
  IN_BOTH(_, geqrf) IN_BOTH(_, gels) _(dormqr) _(zunmqr) _(dorgqr) _(zungqr)
#define EACH_SPECTRAL_ROUTINE(_)                                                                   \
  _(dsyev) _(zheev) _(dsyevd) _(zheevd) IN_BOTH(_, gesdd) IN_BOTH(_, gesvd)
// clang-format on

#endif
