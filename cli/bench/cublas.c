// cuBLAS as a peer, on copies of the operands in CUDA's memory. TF32 is off but for tf32gemm, so
// the split mode meets plain SGEMM.
#include <stdio.h>

#include "base/text.h"
#include "base/types.h"
#include "bench/cuda.h"
#include "bench/peer.h"
#include "device.h"

enum { NO_TRANSPOSE = 0, TRANSPOSE = 1, LEFT = 0, LOWER = 0, UNIT_DIAGONAL = 1 };
enum { SCALARS_ON_HOST = 0, SCALARS_ON_DEVICE = 1 };
enum { REAL_32F = 0, REAL_16F = 2, REAL_8I = 3, REAL_32I = 10, REAL_16BF = 14 };
enum { COMPUTE_32F = 68, COMPUTE_32I = 72, COMPUTE_TF32 = 77, DEFAULT_ALGORITHM = -1 };
enum { NOT_SUPPORTED = 15 };

typedef struct mixture {
  int input, output, compute;
} mixture;

// For cublasGemmEx. A precision that does not go through it has a `compute` of 0.
static mixture mixture_of(hn_precision precision) {
  static const mixture of_types[HN_TYPE_END] = {[HONE_F16] = {REAL_16F, REAL_16F, COMPUTE_32F},
                                                [HONE_BF16] = {REAL_16BF, REAL_16BF, COMPUTE_32F},
                                                [HONE_I8] = {REAL_8I, REAL_32I, COMPUTE_32I}};
  return precision.math == HONE_MATH_TF32 ? (mixture){REAL_32F, REAL_32F, COMPUTE_TF32}
                                          : of_types[precision.a];
}

typedef struct cublas {
  cli_peer peer;
  cli_cuda cuda;
  void *handle;
  int (*destroy)(void *handle);
  int (*set_pointer_mode)(void *handle, int mode);
} cublas;

typedef const void *in;
typedef int gemm_function(void *handle, int transa, int transb, int m, int n, int k, in alpha, in a,
                          int lda, in b, int ldb, in beta, void *c, int ldc);
typedef int gemm_batch_function(void *handle, int transa, int transb, int m, int n, int k, in alpha,
                                in a, int lda, long long a_stride, in b, int ldb,
                                long long b_stride, in beta, void *c, int ldc, long long c_stride,
                                int batch);
typedef int mixed_gemm_function(void *handle, int transa, int transb, int m, int n, int k, in alpha,
                                in a, int a_type, int lda, in b, int b_type, int ldb, in beta,
                                void *c, int c_type, int ldc, int sum_type, int algorithm);
typedef int mixed_gemm_batch_function(void *handle, int transa, int transb, int m, int n, int k,
                                      in alpha, in a, int a_type, int lda, long long a_stride, in b,
                                      int b_type, int ldb, long long b_stride, in beta, void *c,
                                      int c_type, int ldc, long long c_stride, int batch,
                                      int sum_type, int algorithm);
typedef int gemv_function(void *handle, int trans, int m, int n, in alpha, in a, int lda, in x,
                          int incx, in beta, void *y, int incy);
typedef int symv_function(void *handle, int triangle, int n, in alpha, in a, int lda, in x,
                          int incx, in beta, void *y, int incy);
typedef int ger_function(void *handle, int m, int n, in alpha, in x, int incx, in y, int incy,
                         void *a, int lda);
typedef int trsm_function(void *handle, int side, int triangle, int trans, int diagonal, int m,
                          int n, in alpha, in a, int lda, void *b, int ldb);
typedef int trsv_function(void *handle, int triangle, int trans, int diagonal, int n, in a, int lda,
                          void *x, int incx);
typedef int axpy_function(void *handle, int n, in alpha, in x, int incx, void *y, int incy);
typedef int dot_function(void *handle, int n, in x, int incx, in y, int incy, void *result);
typedef int geam_function(void *handle, int transa, int transb, int m, int n, in alpha, in a,
                          int lda, in beta, in b, int ldb, void *c, int ldc);

static int call_gemm(const cublas *blas, int transa, in a, in b, void *c) {
  const cli_call *call = &blas->peer.call;
  const cli_function routine = blas->peer.routine;
  const int transb = call->b_transposed ? TRANSPOSE : NO_TRANSPOSE;
  const int m = call->m;
  const int n = call->n;
  const int k = call->k;
  in one = cli_call_one(call);
  in zero = cli_call_zero();
  const mixture mixed = mixture_of(call->precision);
  if (call->batch == 1 && mixed.compute)
    return ((mixed_gemm_function *)routine)(blas->handle, transa, transb, m, n, k, one, a,
                                            mixed.input, call->lda, b, mixed.input, call->ldb, zero,
                                            c, mixed.output, m, mixed.compute, DEFAULT_ALGORITHM);
  if (call->batch == 1)
    return ((gemm_function *)routine)(blas->handle, transa, transb, m, n, k, one, a, call->lda, b,
                                      call->ldb, zero, c, m);

  const long long a_stride = (long long)m * k;
  const long long b_stride = (long long)k * n;
  const long long c_stride = (long long)m * n;
  if (mixed.compute)
    return ((mixed_gemm_batch_function *)routine)(
        blas->handle, transa, transb, m, n, k, one, a, mixed.input, call->lda, a_stride, b,
        mixed.input, call->ldb, b_stride, zero, c, mixed.output, m, c_stride, call->batch,
        mixed.compute, DEFAULT_ALGORITHM);
  return ((gemm_batch_function *)routine)(blas->handle, transa, transb, m, n, k, one, a, call->lda,
                                          a_stride, b, call->ldb, b_stride, zero, c, m, c_stride,
                                          call->batch);
}

static int call_routine(const cublas *blas, in a, in b, void *c) {
  const cli_call *call = &blas->peer.call;
  const cli_function routine = blas->peer.routine;
  void *handle = blas->handle;
  const int transa = call->a_transposed ? TRANSPOSE : NO_TRANSPOSE;
  const int m = call->m;
  const int n = call->n;
  in one = cli_call_one(call);
  in zero = cli_call_zero();
  switch (call->routine) {
  case CLI_GEMM:
    return call_gemm(blas, transa, a, b, c);
  case CLI_GEMV:
    return ((gemv_function *)routine)(handle, transa, m, n, one, a, call->lda, b, 1, zero, c, 1);
  case CLI_SYMV:
    return ((symv_function *)routine)(handle, LOWER, m, one, a, call->lda, b, 1, zero, c, 1);
  case CLI_GER:
    return ((ger_function *)routine)(handle, m, n, one, a, 1, b, 1, c, m);
  case CLI_TRSM:
    return ((trsm_function *)routine)(handle, LEFT, LOWER, NO_TRANSPOSE, UNIT_DIAGONAL, m, n, one,
                                      a, call->lda, c, m);
  case CLI_TRSV:
    return ((trsv_function *)routine)(handle, LOWER, NO_TRANSPOSE, UNIT_DIAGONAL, m, a, call->lda,
                                      c, 1);
  case CLI_AXPY:
    return ((axpy_function *)routine)(handle, m, one, a, 1, c, 1);
  case CLI_DOT:
    return ((dot_function *)routine)(handle, m, a, 1, b, 1, c);
  default:
    return ((geam_function *)routine)(handle, transa, NO_TRANSPOSE, m, n, one, a, call->lda, zero,
                                      c, m, c, m);
  }
}

static hone_status check(int code, const char *action) {
  if (code == 0)
    return HONE_SUCCESS;
  return hn_fail(code == NOT_SUPPORTED ? HONE_UNSUPPORTED : HONE_OPENCL_ERROR, NULL,
                 "it failed to %s, with status %d", action, code);
}

static hone_status launch(void *self) {
  const cublas *blas = self;
  void *const *operands = blas->cuda.operands;
  return check(call_routine(blas, operands[CLI_A], operands[CLI_B], operands[CLI_C]), "run");
}

static cli_function find(cli_peer *peer) {
  const cli_call *call = &peer->call;
  const char letter = hn_upper(hn_traits_of(call->type)->prefix[0]);
  if (call->routine == CLI_GEMM && mixture_of(call->precision).compute)
    return cli_peer_function(peer, "cublasGemm%sEx", call->batch > 1 ? "StridedBatched" : "");
  if (call->batch > 1 && call->routine == CLI_GEMM)
    return cli_peer_function(peer, "cublas%cgemmStridedBatched", letter);
  if (call->batch > 1)
    return NULL;
  if (call->routine == CLI_OMATCOPY)
    return cli_peer_function(peer, "cublas%cgeam", letter);
  return cli_peer_function(peer, "cublas%c%s_v2", letter, call->name);
}

static hone_status prepare(cli_peer *peer) {
  cublas *blas = (cublas *)peer;
  // A dot product stays on the device, as Hone's does, so that its call need not wait.
  const int mode = peer->call.routine == CLI_DOT ? SCALARS_ON_DEVICE : SCALARS_ON_HOST;
  HN_TRY(check(blas->set_pointer_mode(blas->handle, mode), "set its pointer mode"));
  return cli_cuda_mirror(&blas->cuda, peer->bench);
}

// Loads cuBLAS and the runtime of the same release. Returns the runtime, or NULL.
static void *load_libraries(cli_peer *peer) {
  static const char *const folders[] = {"", "/usr/local/cuda/lib64/"};
  static const char *const releases[][2] = {
      {"libcublas.so", "libcudart.so"},       {"libcublas.so.13", "libcudart.so.13"},
      {"libcublas.so.12", "libcudart.so.12"}, {"libcublas.so.11", "libcudart.so.11.0"},
      {"cublas64_13.dll", "cudart64_13.dll"}, {"cublas64_12.dll", "cudart64_12.dll"},
      {"cublas64_11.dll", "cudart64_110.dll"}};
  for (int f = 0; f < HN_COUNT(folders); f++) {
    for (int v = 0; v < HN_COUNT(releases); v++) {
      char name[64];
      snprintf(name, sizeof name, "%s%s", folders[f], releases[v][1]);
      void *runtime = cli_library_open(name);
      snprintf(name, sizeof name, "%s%s", folders[f], releases[v][0]);
      peer->library = runtime ? cli_library_open(name) : NULL;
      if (peer->library)
        return runtime;
    }
  }
  return NULL;
}

// The minor number had one digit until release 12.
static void describe_version(int version, cli_peer *peer) {
  const int major_unit = version < 100000 ? 1000 : 10000;
  hn_append(peer->details, sizeof peer->details, "version %d.%d.%d", version / major_unit,
            version % major_unit / 100, version % 100);
}

static hone_status open_library(cli_peer *peer) {
  cublas *blas = (cublas *)peer;
  void *runtime = load_libraries(peer);
  if (!runtime)
    return hn_fail(HONE_UNSUPPORTED, NULL, "libcublas.so and libcudart.so cannot both be loaded");
  HN_TRY(cli_cuda_open(&blas->cuda, runtime, cli_device_of(peer->bench->handle)));

  const cli_function create = cli_library_function(peer->library, "cublasCreate_v2");
  const cli_function get_version = cli_library_function(peer->library, "cublasGetVersion_v2");
  blas->destroy = (int (*)(void *))cli_library_function(peer->library, "cublasDestroy_v2");
  blas->set_pointer_mode =
      (int (*)(void *, int))cli_library_function(peer->library, "cublasSetPointerMode_v2");
  if (!create || !get_version || !blas->destroy || !blas->set_pointer_mode)
    return hn_fail(HONE_FILE_ERROR, NULL, "libcublas lacks a function of cuBLAS");
  void *handle = NULL;
  HN_TRY(check(((int (*)(void **))create)(&handle), "start"));
  blas->handle = handle;
  int version = 0;
  if (((int (*)(void *, int *))get_version)(handle, &version) == 0)
    describe_version(version, peer);
  return HONE_SUCCESS;
}

static void close_library(cli_peer *peer) {
  cublas *blas = (cublas *)peer;
  cli_cuda_free_operands(&blas->cuda);
  if (blas->handle)
    blas->destroy(blas->handle);
}

static bool runs_on(const hn_device *device) {
  return device->kind == HN_GPU && hn_find_nocase(device->vendor, "nvidia");
}

static hone_status finish(void *self) {
  return cli_cuda_finish(&((cublas *)self)->cuda);
}

static hone_status reset(void *self) {
  const cublas *blas = self;
  return cli_cuda_fill(&blas->cuda, blas->peer.bench, CLI_C);
}

static hone_status read_result(void *self, int64_t first, int64_t count, void *result) {
  const cublas *blas = self;
  const int64_t size = hn_size(hn_result_type(blas->peer.call.precision));
  return cli_cuda_read_output(&blas->cuda, first * size, count * size, result);
}

const cli_peer_kind cli_cublas = {.name = "cuBLAS",
                                  .size = sizeof(cublas),
                                  .runs_on = runs_on,
                                  .open = open_library,
                                  .close = close_library,
                                  .find = find,
                                  .prepare = prepare,
                                  .launch = launch,
                                  .finish = finish,
                                  .reset = reset,
                                  .read = read_result};
