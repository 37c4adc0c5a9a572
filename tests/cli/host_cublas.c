// A stand-in for libcublas and libcudart that computes on the host, with CBLAS. It is compiled
// against NVIDIA's headers, so it takes its arguments exactly as cuBLAS does. It has one routine
// for each of the argument lists that "hone bench" knows.
#include <cblas.h>
#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <stdlib.h>
#include <string.h>

#include "hone.h"

const char *cudaGetErrorString(cudaError_t error) {
  return "no memory";
}
cudaError_t cudaGetDeviceCount(int *count) {
  *count = 1;
  return cudaSuccess;
}
cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device) {
  return cudaErrorInvalidValue;
}
cudaError_t cudaSetDevice(int device) {
  return cudaSuccess;
}
cudaError_t cudaMalloc(void **memory, size_t bytes) {
  *memory = malloc(bytes);
  return *memory ? cudaSuccess : cudaErrorMemoryAllocation;
}
cudaError_t cudaFree(void *memory) {
  free(memory);
  return cudaSuccess;
}
cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind direction) {
  memcpy(to, from, bytes);
  return cudaSuccess;
}
cudaError_t cudaDeviceSynchronize(void) {
  return cudaSuccess;
}

static cublasPointerMode_t pointer_mode;

cublasStatus_t cublasCreate(cublasHandle_t *handle) {
  *handle = (cublasHandle_t)&pointer_mode;
  return CUBLAS_STATUS_SUCCESS;
}

// A routine that the pointer mode does not suit would read the wrong memory on a GPU.
#define DEFINE(name, parameters, mode, ...)                                                        \
  cublasStatus_t cublas##name(cublasHandle_t handle, UNPACK parameters) {                          \
    __VA_ARGS__;                                                                                   \
    return pointer_mode == (mode) ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;           \
  }
#define UNPACK(...) __VA_ARGS__
#define HOST CUBLAS_POINTER_MODE_HOST
#define DEVICE CUBLAS_POINTER_MODE_DEVICE
#define EITHER pointer_mode

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  return CUBLAS_STATUS_SUCCESS;
}

typedef cuComplex *out;
typedef const cuComplex *in;
typedef const float *real;
typedef cublasOperation_t op;
typedef cublasFillMode_t fill;
typedef cublasSideMode_t side;
typedef cublasDiagType_t diag;
typedef long long stride;
typedef cudaDataType type;

#define COLUMNS CblasColMajor
#define OP(t) ((t) == CUBLAS_OP_N ? CblasNoTrans : (t) == CUBLAS_OP_T ? CblasTrans : CblasConjTrans)
#define UPLO COLUMNS, u == CUBLAS_FILL_MODE_LOWER ? CblasLower : CblasUpper
#define SIDE                                                                                       \
  COLUMNS, s == CUBLAS_SIDE_LEFT ? CblasLeft : CblasRight,                                         \
      u == CUBLAS_FILL_MODE_LOWER ? CblasLower : CblasUpper
#define TRIANGLE OP(t), d == CUBLAS_DIAG_UNIT ? CblasUnit : CblasNonUnit
#define EACH for (int i = 0; i < count; i++)

// Only half by half, with sums in single.
static void gemm_of_halves(op t, op tb, int m, int n, int k, real alpha, const cl_half *a, int lda,
                           const cl_half *b, int ldb, real beta, void *c, type c_type, int ldc) {
  for (int j = 0; j < n; j++) {
    for (int i = 0; i < m; i++) {
      double sum = 0;
      for (int l = 0; l < k; l++)
        sum += hone_half_to_double(a[t ? i * lda + l : l * lda + i]) *
               hone_half_to_double(b[tb ? l * ldb + j : j * ldb + l]);
      float *single = (float *)c + j * ldc + i;
      cl_half *half = (cl_half *)c + j * ldc + i;
      if (c_type == CUDA_R_32F)
        *single = (float)(*alpha * sum + *beta * *single);
      else
        *half = hone_half_from_double(*alpha * sum + *beta * hone_half_to_double(*half));
    }
  }
}

#define IN_HALF                                                                                    \
  if (a_type != CUDA_R_16F || b_type != CUDA_R_16F || sums != CUBLAS_COMPUTE_32F ||                \
      algorithm != CUBLAS_GEMM_DEFAULT)                                                            \
  return CUBLAS_STATUS_INVALID_VALUE
#define METHOD cublasComputeType_t sums, cublasGemmAlgo_t algorithm

static void copy_matrix(op t, int m, int n, in alpha, in a, int lda, out c, int ldc) {
  for (int j = 0; j < n; j++) {
    for (int i = 0; i < m; i++) {
      const cuComplex value = a[t ? i * lda + j : j * lda + i];
      c[j * ldc + i] = cuCmulf(*alpha, t == CUBLAS_OP_C ? cuConjf(value) : value);
    }
  }
}

// clang-format off
DEFINE(GetVersion_v2, (int *version), EITHER, *version = CUBLAS_VERSION)
DEFINE(SetPointerMode_v2, (cublasPointerMode_t mode), EITHER, pointer_mode = mode)

DEFINE(Cswap_v2, (int n, out x, int ix, out y, int iy), EITHER, cblas_cswap(n, x, ix, y, iy))
DEFINE(Cscal_v2, (int n, in alpha, out x, int ix), HOST, cblas_cscal(n, alpha, x, ix))
DEFINE(Caxpy_v2, (int n, in alpha, in x, int ix, out y, int iy), HOST,
       cblas_caxpy(n, alpha, x, ix, y, iy))
DEFINE(Csrot_v2, (int n, out x, int ix, out y, int iy, real c, real s), HOST,
       cblas_srot(n, &x->x, 2 * ix, &y->x, 2 * iy, *c, *s);
       cblas_srot(n, &x->y, 2 * ix, &y->y, 2 * iy, *c, *s))
DEFINE(Srotm_v2, (int n, float *x, int ix, float *y, int iy, real param), DEVICE,
       cblas_srotm(n, x, ix, y, iy, param))
DEFINE(Crotg_v2, (out a, out b, float *c, out s), DEVICE,
       *c = cuCabsf(*a) / hypotf(cuCabsf(*a), cuCabsf(*b)))
DEFINE(Srotmg_v2, (float *d1, float *d2, float *x1, real y1, float *param), DEVICE,
       cblas_srotmg(d1, d2, x1, *y1, param))
DEFINE(Cdotc_v2, (int n, in x, int ix, in y, int iy, out result), DEVICE,
       cblas_cdotc_sub(n, x, ix, y, iy, result))
DEFINE(Scnrm2_v2, (int n, in x, int ix, float *result), DEVICE, *result = cblas_scnrm2(n, x, ix))
DEFINE(Icamax_v2, (int n, in x, int ix, int *result), DEVICE,
       *result = 1 + (int)cblas_icamax(n, x, ix))

DEFINE(Cgemv_v2, (op t, int m, int n, in alpha, in a, int lda, in x, int ix, in beta, out y, int iy),
       HOST, cblas_cgemv(COLUMNS, OP(t), m, n, alpha, a, lda, x, ix, beta, y, iy))
DEFINE(CgemvStridedBatched, (op t, int m, int n, in alpha, in a, int lda, stride sa, in x, int ix,
                             stride sx, in beta, out y, int iy, stride sy, int count), HOST,
       EACH cblas_cgemv(COLUMNS, OP(t), m, n, alpha, a + i * sa, lda, x + i * sx, ix, beta,
                        y + i * sy, iy))
DEFINE(Cgbmv_v2, (op t, int m, int n, int kl, int ku, in alpha, in a, int lda, in x, int ix, in beta,
                  out y, int iy), HOST,
       cblas_cgbmv(COLUMNS, OP(t), m, n, kl, ku, alpha, a, lda, x, ix, beta, y, iy))
DEFINE(Chemv_v2, (fill u, int n, in alpha, in a, int lda, in x, int ix, in beta, out y, int iy),
       HOST, cblas_chemv(UPLO, n, alpha, a, lda, x, ix, beta, y, iy))
DEFINE(Chbmv_v2, (fill u, int n, int k, in alpha, in a, int lda, in x, int ix, in beta, out y,
                  int iy), HOST, cblas_chbmv(UPLO, n, k, alpha, a, lda, x, ix, beta, y, iy))
DEFINE(Chpmv_v2, (fill u, int n, in alpha, in a, in x, int ix, in beta, out y, int iy), HOST,
       cblas_chpmv(UPLO, n, alpha, a, x, ix, beta, y, iy))
DEFINE(Ctrsv_v2, (fill u, op t, diag d, int n, in a, int lda, out x, int ix), EITHER,
       cblas_ctrsv(UPLO, TRIANGLE, n, a, lda, x, ix))
DEFINE(Ctbsv_v2, (fill u, op t, diag d, int n, int k, in a, int lda, out x, int ix), EITHER,
       cblas_ctbsv(UPLO, TRIANGLE, n, k, a, lda, x, ix))
DEFINE(Ctpsv_v2, (fill u, op t, diag d, int n, in a, out x, int ix), EITHER,
       cblas_ctpsv(UPLO, TRIANGLE, n, a, x, ix))
DEFINE(Cgerc_v2, (int m, int n, in alpha, in x, int ix, in y, int iy, out a, int lda), HOST,
       cblas_cgerc(COLUMNS, m, n, alpha, x, ix, y, iy, a, lda))
DEFINE(Sspr_v2, (fill u, int n, real alpha, real x, int ix, float *a), HOST,
       cblas_sspr(UPLO, n, *alpha, x, ix, a))
DEFINE(Cher_v2, (fill u, int n, real alpha, in x, int ix, out a, int lda), HOST,
       cblas_cher(UPLO, n, *alpha, x, ix, a, lda))
DEFINE(Chpr_v2, (fill u, int n, real alpha, in x, int ix, out a), HOST,
       cblas_chpr(UPLO, n, *alpha, x, ix, a))
DEFINE(Cher2_v2, (fill u, int n, in alpha, in x, int ix, in y, int iy, out a, int lda), HOST,
       cblas_cher2(UPLO, n, alpha, x, ix, y, iy, a, lda))
DEFINE(Chpr2_v2, (fill u, int n, in alpha, in x, int ix, in y, int iy, out a), HOST,
       cblas_chpr2(UPLO, n, alpha, x, ix, y, iy, a))

DEFINE(Cgemm_v2, (op t, op tb, int m, int n, int k, in alpha, in a, int lda, in b, int ldb, in beta,
                  out c, int ldc), HOST,
       cblas_cgemm(COLUMNS, OP(t), OP(tb), m, n, k, alpha, a, lda, b, ldb, beta, c, ldc))
DEFINE(CgemmStridedBatched, (op t, op tb, int m, int n, int k, in alpha, in a, int lda, stride sa,
                             in b, int ldb, stride sb, in beta, out c, int ldc, stride sc,
                             int count), HOST,
       EACH cublasCgemm(handle, t, tb, m, n, k, alpha, a + i * sa, lda, b + i * sb, ldb, beta,
                        c + i * sc, ldc))
DEFINE(CgemmBatched, (op t, op tb, int m, int n, int k, in alpha, const in a[], int lda,
                      const in b[], int ldb, in beta, const out c[], int ldc, int count), HOST,
       EACH cublasCgemm(handle, t, tb, m, n, k, alpha, a[i], lda, b[i], ldb, beta, c[i], ldc))
DEFINE(GemmEx, (op t, op tb, int m, int n, int k, const void *alpha, const void *a, type a_type,
                int lda, const void *b, type b_type, int ldb, const void *beta, void *c,
                type c_type, int ldc, METHOD), HOST,
       IN_HALF; gemm_of_halves(t, tb, m, n, k, alpha, a, lda, b, ldb, beta, c, c_type, ldc))
DEFINE(GemmBatchedEx, (op t, op tb, int m, int n, int k, const void *alpha, const void *const a[],
                       type a_type, int lda, const void *const b[], type b_type, int ldb,
                       const void *beta, void *const c[], type c_type, int ldc, int count, METHOD),
       HOST, IN_HALF;
       EACH gemm_of_halves(t, tb, m, n, k, alpha, a[i], lda, b[i], ldb, beta, c[i], c_type, ldc))
DEFINE(GemmStridedBatchedEx, (op t, op tb, int m, int n, int k, const void *alpha, const void *a,
                              type a_type, int lda, stride sa, const void *b, type b_type, int ldb,
                              stride sb, const void *beta, void *c, type c_type, int ldc, stride sc,
                              int count, METHOD), HOST, IN_HALF;
       EACH gemm_of_halves(t, tb, m, n, k, alpha, (const cl_half *)a + i * sa, lda,
                           (const cl_half *)b + i * sb, ldb, beta, (cl_half *)c + i * sc, c_type,
                           ldc))
DEFINE(Csymm_v2, (side s, fill u, int m, int n, in alpha, in a, int lda, in b, int ldb, in beta,
                  out c, int ldc), HOST, cblas_csymm(SIDE, m, n, alpha, a, lda, b, ldb, beta, c, ldc))
DEFINE(Csyrk_v2, (fill u, op t, int n, int k, in alpha, in a, int lda, in beta, out c, int ldc),
       HOST, cblas_csyrk(UPLO, OP(t), n, k, alpha, a, lda, beta, c, ldc))
DEFINE(Cherk_v2, (fill u, op t, int n, int k, real alpha, in a, int lda, real beta, out c, int ldc),
       HOST, cblas_cherk(UPLO, OP(t), n, k, *alpha, a, lda, *beta, c, ldc))
DEFINE(Csyr2k_v2, (fill u, op t, int n, int k, in alpha, in a, int lda, in b, int ldb, in beta,
                   out c, int ldc), HOST,
       cblas_csyr2k(UPLO, OP(t), n, k, alpha, a, lda, b, ldb, beta, c, ldc))
DEFINE(Cher2k_v2, (fill u, op t, int n, int k, in alpha, in a, int lda, in b, int ldb, real beta,
                   out c, int ldc), HOST,
       cblas_cher2k(UPLO, OP(t), n, k, alpha, a, lda, b, ldb, *beta, c, ldc))
DEFINE(Ctrmm_v2, (side s, fill u, op t, diag d, int m, int n, in alpha, in a, int lda, in b, int ldb,
                  out c, int ldc), HOST,
       copy_matrix(CUBLAS_OP_N, m, n, &(cuComplex){1, 0}, b, ldb, c, ldc);
       cblas_ctrmm(SIDE, TRIANGLE, m, n, alpha, a, lda, c, ldc))
DEFINE(Ctrsm_v2, (side s, fill u, op t, diag d, int m, int n, in alpha, in a, int lda, out b,
                  int ldb), HOST, cblas_ctrsm(SIDE, TRIANGLE, m, n, alpha, a, lda, b, ldb))
DEFINE(CtrsmBatched, (side s, fill u, op t, diag d, int m, int n, in alpha, const in a[], int lda,
                      const out b[], int ldb, int count), HOST,
       EACH cublasCtrsm(handle, s, u, t, d, m, n, alpha, a[i], lda, b[i], ldb))
DEFINE(Cgeam, (op t, op tb, int m, int n, in alpha, in a, int lda, in beta, in b, int ldb, out c,
               int ldc), HOST,
       if (tb != CUBLAS_OP_N || beta->x != 0 || ldb < m) return CUBLAS_STATUS_INVALID_VALUE;
       copy_matrix(t, m, n, alpha, a, lda, c, ldc))
// clang-format on
