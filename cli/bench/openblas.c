// OpenBLAS as a peer, on copies of the operands in host memory. It is called through its Fortran
// names, which take scalars of every type by address.
#include <string.h>

#include "base/text.h"
#include "base/types.h"
#include "bench/peer.h"

// OpenCL's buffers have at least this alignment, so both sides start equal.
enum { ALIGNMENT = 128 };

typedef struct openblas {
  cli_peer peer;
  char *operands[CLI_ROLES];
} openblas;

typedef const void *in;
typedef void gemm_function(in transa, in transb, in m, in n, in k, in alpha, in a, in lda, in b,
                           in ldb, in beta, void *c, in ldc);
typedef void gemv_function(in trans, in m, in n, in alpha, in a, in lda, in x, in incx, in beta,
                           void *y, in incy);
typedef void symv_function(in triangle, in n, in alpha, in a, in lda, in x, in incx, in beta,
                           void *y, in incy);
typedef void ger_function(in m, in n, in alpha, in x, in incx, in y, in incy, void *a, in lda);
typedef void trsm_function(in side, in triangle, in trans, in diagonal, in m, in n, in alpha, in a,
                           in lda, void *b, in ldb);
typedef void trsv_function(in triangle, in trans, in diagonal, in n, in a, in lda, void *x,
                           in incx);
typedef void axpy_function(in n, in alpha, in x, in incx, void *y, in incy);
typedef void omatcopy_function(in layout, in trans, in rows, in cols, in alpha, in a, in lda,
                               void *b, in ldb);

// Fortran compilers differ in how they return a value, so the dot products go through CBLAS.
typedef float sdot_function(int n, in x, int incx, in y, int incy);
typedef double ddot_function(int n, in x, int incx, in y, int incy);
typedef void dotu_function(int n, in x, int incx, in y, int incy, void *result);

static void call_dot(const cli_peer *peer, in x, in y, void *result) {
  const int n = peer->call.m;
  if (peer->call.type == HONE_F32)
    *(float *)result = ((sdot_function *)peer->routine)(n, x, 1, y, 1);
  else if (peer->call.type == HONE_F64)
    *(double *)result = ((ddot_function *)peer->routine)(n, x, 1, y, 1);
  else
    ((dotu_function *)peer->routine)(n, x, 1, y, 1, result);
}

static void call_routine(const cli_peer *peer, in a, in b, void *c) {
  static const int step = 1;
  const cli_call *call = &peer->call;
  const cli_function routine = peer->routine;
  const int *m = &call->m;
  const int *n = &call->n;
  const int *lda = &call->lda;
  const char *transa = call->a_transposed ? "T" : "N";
  in one = cli_call_one(call);
  switch (call->routine) {
  case CLI_GEMM:
    ((gemm_function *)routine)(transa, call->b_transposed ? "T" : "N", m, n, &call->k, one, a, lda,
                               b, &call->ldb, cli_call_zero(), c, m);
    break;
  case CLI_GEMV:
    ((gemv_function *)routine)(transa, m, n, one, a, lda, b, &step, cli_call_zero(), c, &step);
    break;
  case CLI_SYMV:
    ((symv_function *)routine)("L", m, one, a, lda, b, &step, cli_call_zero(), c, &step);
    break;
  case CLI_GER:
    ((ger_function *)routine)(m, n, one, a, &step, b, &step, c, m);
    break;
  case CLI_TRSM:
    ((trsm_function *)routine)("L", "L", "N", "U", m, n, one, a, lda, c, m);
    break;
  case CLI_TRSV:
    ((trsv_function *)routine)("L", "N", "U", m, a, lda, c, &step);
    break;
  case CLI_AXPY:
    ((axpy_function *)routine)(m, one, a, &step, c, &step);
    break;
  case CLI_DOT:
    call_dot(peer, a, b, c);
    break;
  case CLI_OMATCOPY:
    ((omatcopy_function *)routine)("C", transa, lda, call->a_transposed ? m : n, one, a, lda, c, m);
    break;
  }
}

static hone_status launch(void *self) {
  const openblas *blas = self;
  const cli_peer *peer = &blas->peer;
  const size_t batch = (size_t)peer->call.batch;
  size_t strides[CLI_ROLES];
  for (cli_role role = CLI_A; role < CLI_ROLES; role++)
    strides[role] = cli_operand_bytes(&peer->bench->operands[role]) / batch;
  for (size_t i = 0; i < batch; i++)
    call_routine(peer, blas->operands[CLI_A] + i * strides[CLI_A],
                 blas->operands[CLI_B] + i * strides[CLI_B],
                 blas->operands[CLI_C] + i * strides[CLI_C]);
  return HONE_SUCCESS;
}

static cli_function find(cli_peer *peer) {
  const cli_call *call = &peer->call;
  const char letter = hn_traits_of(call->type)->prefix[0];
  if (!hn_is_classic(call->type))
    return NULL;
  if (call->routine == CLI_DOT)
    return cli_peer_function(peer, "cblas_%c%s%s", letter, call->name,
                             hn_is_complex(call->type) ? "_sub" : "");
  return cli_peer_function(peer, "%c%s_", letter, call->name);
}

static void free_operands(cli_peer *peer) {
  openblas *blas = (openblas *)peer;
  for (cli_role role = CLI_A; role < CLI_ROLES; role++) {
    cli_free_aligned(blas->operands[role]);
    blas->operands[role] = NULL;
  }
}

static hone_status prepare(cli_peer *peer) {
  openblas *blas = (openblas *)peer;
  free_operands(peer);
  for (cli_role role = CLI_A; role < CLI_ROLES; role++) {
    const cli_operand *operand = &peer->bench->operands[role];
    const int64_t bytes = hn_round_up((int64_t)cli_operand_bytes(operand), ALIGNMENT);
    blas->operands[role] = cli_allocate_aligned(ALIGNMENT, (size_t)bytes);
    if (!blas->operands[role])
      return hn_fail_memory();
    cli_operand_copy(operand, blas->operands[role]);
  }
  return HONE_SUCCESS;
}

static hone_status open_library(cli_peer *peer) {
  static const char *const names[] = {"libopenblas.so.0", "libopenblas.so", "libopenblas.dylib",
                                      "libopenblas.dll",  "openblas.dll",   NULL};
  HN_TRY(cli_peer_load(peer, names));
  // Its speed depends on which processor it takes this one for.
  const cli_function core = cli_library_function(peer->library, "openblas_get_corename");
  const cli_function threads = cli_library_function(peer->library, "openblas_get_num_threads");
  if (core && threads)
    hn_append(peer->details, sizeof peer->details, "%s kernels, %d threads",
              ((char *(*)(void))core)(), ((int (*)(void))threads)());
  return HONE_SUCCESS;
}

static bool runs_on(const hn_device *device) {
  return device->kind == HN_CPU;
}

static hone_status finish(void *self) {
  (void)self;
  return HONE_SUCCESS;
}

static hone_status reset(void *self) {
  const openblas *blas = self;
  cli_operand_copy(&blas->peer.bench->operands[CLI_C], blas->operands[CLI_C]);
  return HONE_SUCCESS;
}

static hone_status read_result(void *self, int64_t first, int64_t count, void *result) {
  const openblas *blas = self;
  const int64_t size = hn_size(blas->peer.call.type);
  memcpy(result, blas->operands[CLI_C] + first * size, (size_t)(count * size));
  return HONE_SUCCESS;
}

const cli_peer_kind cli_openblas = {.name = "OpenBLAS",
                                    .size = sizeof(openblas),
                                    .spins_for = 0.1,
                                    .runs_on = runs_on,
                                    .open = open_library,
                                    .close = free_operands,
                                    .find = find,
                                    .prepare = prepare,
                                    .launch = launch,
                                    .finish = finish,
                                    .reset = reset,
                                    .read = read_result};
