// The symbols of the library that `hone run` preloads: level 3 and LAPACK, under each naming.
//
// Each is the first version of its name, and is no default version. The loader binds a reference to
// such a symbol, and dlsym passes it over. So a program that asks for a name learns the truth.
#include "entry/subroutines.h"
#include "run/callers.h"

#ifdef __GLIBC__
#define VERSION "@HONE_RUN"
#else // musl binds only to default versions
#define VERSION "@@HONE_RUN"
#endif

#define QUOTED(symbol) #symbol
#define SERVER(symbol) JOIN(serve_, symbol)
#define PUBLISH(server, symbol) __asm__(".symver " QUOTED(server) ", " QUOTED(symbol) VERSION);
#define FIND_HOST(naming, is_cblas, name)                                                          \
  const blas_host *host = blas_host_of_caller(__builtin_return_address(0),                         \
                                              (blas_wanted){naming, is_cblas, BLAS_ID(name)})

#define SERVE(SUBROUTINE_OF, symbol, finding, ...)                                                 \
  SUBROUTINE_OF(SERVER(symbol), finding, __VA_ARGS__)                                              \
  PUBLISH(SERVER(symbol), symbol)

#define FORTRAN(naming, prefix, suffix, name, ...)                                                 \
  SERVE(FORTRAN_SUBROUTINE, JOIN(JOIN(prefix, name), JOIN(_, suffix)),                             \
        FIND_HOST(naming, false, name), name, __VA_ARGS__)
#define CBLAS(naming, prefix, suffix, name, ...)                                                   \
  SERVE(CBLAS_SUBROUTINE, JOIN(JOIN(prefix, cblas_), JOIN(name, suffix)),                          \
        FIND_HOST(naming, true, name), name, __VA_ARGS__)

#define LAPACK_ROW(...) BLAS_EACH_NAMING(FORTRAN, __VA_ARGS__)
#define PRODUCT_ROW(...) BLAS_EACH_NAMING(FORTRAN, __VA_ARGS__) BLAS_EACH_NAMING(CBLAS, __VA_ARGS__)

// Levels 1 and 2 never gain, and go straight to the program's library.
#define REAL_ROW(...)
#define DOUBLE_ROW(...)
#define COMPLEX_ROW(...)
#define INDEX_ROW(...)
#define VECTOR_ROW(...)
#define MATRIX_ROW(...)

#define ROW(form, name, operation, traits, SIGNATURE) form##_ROW(name, operation, SIGNATURE)
#include "common/table.h"
