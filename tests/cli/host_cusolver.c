// A stand-in for libcusolver, and for cuBLAS's batched factorisations, that computes on the host
// with OpenBLAS's LAPACK. Like host_cublas.c, it is compiled against NVIDIA's headers.
#include <cusolverDn.h>
#include <stdlib.h>
#include <string.h>

typedef cuComplex *out;
typedef const cuComplex *in;
typedef cublasOperation_t op;
typedef cublasFillMode_t fill;
typedef cublasSideMode_t side;
typedef cusolverEigMode_t mode;

// Fortran takes every argument by address, and then the lengths of two flags at most.
typedef void routine(const void *first, ...);
routine cpotrf_, cpotrs_, cpotri_, cgetrf_, cgetrs_, claswp_, ctrtri_, cgeqrf_, cunmqr_, cungqr_,
    cgels_, cheev_, cgesvd_;
#define LAPACK(name, ...) name##_(__VA_ARGS__, (size_t)1, (size_t)1)
#ifdef FORGETS_TO_TRANSPOSE
#define OP(t) "n"
#else
#define OP(t) ((t) == CUBLAS_OP_N ? "n" : (t) == CUBLAS_OP_T ? "t" : "c")
#endif
#define UPLO (u == CUBLAS_FILL_MODE_LOWER ? "l" : "u")
#define EACH for (int i = 0; i < count; i++)
#define UNPACK(...) __VA_ARGS__

enum { WORK = 1000, HOST_BYTES = 24 };

static int own_handle;

// Each library refuses the other's handle.
#define SOLVER(name, parameters, ...)                                                              \
  cusolverStatus_t cusolverDn##name(cusolverDnHandle_t handle, UNPACK parameters) {                \
    __VA_ARGS__;                                                                                   \
    return (int *)handle == &own_handle ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_INVALID_VALUE; \
  }
#define BLAS(name, parameters, ...)                                                                \
  cublasStatus_t cublas##name(cublasHandle_t handle, UNPACK parameters) {                          \
    __VA_ARGS__;                                                                                   \
    return (int *)handle != &own_handle ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;     \
  }

// All of the workspace is written, which spoils whatever shares its memory.
#define USE(count)                                                                                 \
  if ((count) != WORK)                                                                             \
    return CUSOLVER_STATUS_INVALID_VALUE;                                                          \
  memset(work, 0xff, WORK * sizeof(cuComplex))

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t *handle) {
  *handle = (cusolverDnHandle_t)&own_handle;
  return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle) {
  (void)handle;
  return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverGetVersion(int *version) {
  *version = CUSOLVER_VERSION;
  return CUSOLVER_STATUS_SUCCESS;
}

// Its manual says that the batched Cholesky uses the other triangle as workspace.
static void spoil_other_triangle(fill u, int n, out a, int lda) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < j; i++)
      a[u == CUBLAS_FILL_MODE_LOWER ? j * lda + i : i * lda + j].x = 1e9F;
}

static cuComplex spare[WORK];
static float reals[WORK];

#define JOB (j == CUSOLVER_EIG_MODE_VECTOR ? "v" : "n")
#define SETTINGS(Name, type)                                                                       \
  static int own_##type;                                                                           \
  cusolverStatus_t cusolverDnCreate##Name(type *settings) {                                        \
    *settings = (type)&own_##type;                                                                 \
    return CUSOLVER_STATUS_SUCCESS;                                                                \
  }
SETTINGS(SyevjInfo, syevjInfo_t)
SETTINGS(GesvdjInfo, gesvdjInfo_t)
#define SIZE_WITH(type) ((int *)settings == &own_##type ? WORK : 0)

// The batched SVD gives V, and not its adjoint.
static void find_u_and_v(int n, out a, int lda, float *s, out u, int ldu, out v, int ldv,
                         int *info) {
  static cuComplex vh[WORK];
  LAPACK(cgesvd, "a", "a", &n, &n, a, &lda, s, u, &ldu, vh, &n, spare, &(int){WORK}, reals, info);
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      v[j * ldv + i] = cuConjf(vh[i * n + j]);
}

// clang-format off
SOLVER(Cpotrf_bufferSize, (fill u, int n, out a, int lda, int *size), *size = WORK)
SOLVER(Cpotri_bufferSize, (fill u, int n, out a, int lda, int *size), *size = WORK)
SOLVER(Cgetrf_bufferSize, (int m, int n, out a, int lda, int *size), *size = WORK)
SOLVER(Cgeqrf_bufferSize, (int m, int n, out a, int lda, int *size), *size = WORK)
SOLVER(Cunmqr_bufferSize, (side s, op t, int m, int n, int k, in a, int lda, in tau, in c, int ldc,
                           int *size), *size = WORK)
SOLVER(Cungqr_bufferSize, (int m, int n, int k, in a, int lda, in tau, int *size), *size = WORK)
SOLVER(Cheevd_bufferSize, (mode j, fill u, int n, in a, int lda, const float *w, int *size),
       *size = WORK)
SOLVER(Cgesvd_bufferSize, (int m, int n, int *size), *size = WORK)
SOLVER(CheevjBatched_bufferSize, (mode j, fill u, int n, in a, int lda, const float *w, int *size,
                                  syevjInfo_t settings, int count),
       *size = SIZE_WITH(syevjInfo_t))
SOLVER(CgesvdjBatched_bufferSize, (mode j, int m, int n, in a, int lda, const float *s, in u,
                                   int ldu, in v, int ldv, int *size, gesvdjInfo_t settings,
                                   int count),
       *size = SIZE_WITH(gesvdjInfo_t))
SOLVER(Xtrtri_bufferSize, (fill u, cublasDiagType_t d, int64_t n, cudaDataType type, void *a,
                           int64_t lda, size_t *bytes, size_t *host_bytes),
       *bytes = WORK * sizeof(cuComplex); *host_bytes = HOST_BYTES)

SOLVER(Cpotrf, (fill u, int n, out a, int lda, out work, int size, int *info),
       USE(size); LAPACK(cpotrf, UPLO, &n, a, &lda, info))
SOLVER(Cpotrs, (fill u, int n, int nrhs, in a, int lda, out b, int ldb, int *info),
       LAPACK(cpotrs, UPLO, &n, &nrhs, a, &lda, b, &ldb, info))
SOLVER(Cpotri, (fill u, int n, out a, int lda, out work, int size, int *info),
       USE(size); LAPACK(cpotri, UPLO, &n, a, &lda, info))
SOLVER(Cgetrf, (int m, int n, out a, int lda, out work, int *pivots, int *info),
       USE(WORK); LAPACK(cgetrf, &m, &n, a, &lda, pivots, info))
SOLVER(Cgetrs, (op t, int n, int nrhs, in a, int lda, const int *pivots, out b, int ldb, int *info),
       LAPACK(cgetrs, OP(t), &n, &nrhs, a, &lda, pivots, b, &ldb, info))
SOLVER(Claswp, (int n, out a, int lda, int first, int last, const int *pivots, int step),
       LAPACK(claswp, &n, a, &lda, &first, &last, pivots, &step))
SOLVER(Xtrtri, (fill u, cublasDiagType_t d, int64_t n, cudaDataType type, void *a, int64_t lda,
                void *work, size_t bytes, void *host, size_t host_bytes, int *info),
       USE(type == CUDA_C_32F && host_bytes == HOST_BYTES ? bytes / sizeof(cuComplex) : 0);
       memset(host, 0, host_bytes);
       LAPACK(ctrtri, UPLO, d == CUBLAS_DIAG_UNIT ? "u" : "n", &(int){(int)n}, a, &(int){(int)lda},
              info))
SOLVER(Cgeqrf, (int m, int n, out a, int lda, out tau, out work, int size, int *info),
       USE(size); LAPACK(cgeqrf, &m, &n, a, &lda, tau, work, &size, info))
SOLVER(Cunmqr, (side s, op t, int m, int n, int k, in a, int lda, in tau, out c, int ldc, out work,
                int size, int *info),
       USE(size); LAPACK(cunmqr, s == CUBLAS_SIDE_LEFT ? "l" : "r", OP(t), &m, &n, &k, a, &lda, tau,
                         c, &ldc, work, &size, info))
SOLVER(Cungqr, (int m, int n, int k, out a, int lda, in tau, out work, int size, int *info),
       USE(size); LAPACK(cungqr, &m, &n, &k, a, &lda, tau, work, &size, info))
SOLVER(Cheevd, (mode j, fill u, int n, out a, int lda, float *w, out work, int size, int *info),
       USE(size); LAPACK(cheev, JOB, UPLO, &n, a, &lda, w, work, &size, reals, info))
SOLVER(Cgesvd, (signed char left, signed char right, int m, int n, out a, int lda, float *s, out u,
                int ldu, out vh, int ldvh, out work, int size, float *unconverged, int *info),
       USE(left < 'a' && right < 'a' ? size : 0); memset(unconverged, 0, (n - 1) * sizeof *s);
       LAPACK(cgesvd, &left, &right, &m, &n, a, &lda, s, u, &ldu, vh, &ldvh, work, &size, reals,
              info))

SOLVER(CheevjBatched, (mode j, fill u, int n, out a, int lda, float *w, out work, int size,
                       int *info, syevjInfo_t settings, int count),
       USE(size); USE(SIZE_WITH(syevjInfo_t));
       EACH LAPACK(cheev, JOB, UPLO, &n, a + (size_t)i * lda * n, &lda, w + (size_t)i * n, work,
                   &size, reals, info + i))
SOLVER(CgesvdjBatched, (mode j, int m, int n, out a, int lda, float *s, out u, int ldu, out v,
                        int ldv, out work, int size, int *info, gesvdjInfo_t settings, int count),
       USE(j == CUSOLVER_EIG_MODE_VECTOR ? size : 0); USE(SIZE_WITH(gesvdjInfo_t));
       EACH find_u_and_v(n, a + (size_t)i * lda * n, lda, s + (size_t)i * n,
                         u + (size_t)i * ldu * m, ldu, v + (size_t)i * ldv * n, ldv, info + i))
SOLVER(CpotrfBatched, (fill u, int n, out a[], int lda, int *info, int count),
       EACH { LAPACK(cpotrf, UPLO, &n, a[i], &lda, info + i); spoil_other_triangle(u, n, a[i], lda); })
SOLVER(CpotrsBatched, (fill u, int n, int nrhs, out a[], int lda, out b[], int ldb, int *info,
                       int count),
       EACH LAPACK(cpotrs, UPLO, &n, &nrhs, a[i], &lda, b[i], &ldb, info))
BLAS(CgetrfBatched, (int n, const out a[], int lda, int *pivots, int *info, int count),
     EACH LAPACK(cgetrf, &n, &n, a[i], &lda, pivots + (size_t)i * n, info + i))
BLAS(CgetrsBatched, (op t, int n, int nrhs, const in a[], int lda, const int *pivots, const out b[],
                     int ldb, int *info, int count),
     EACH LAPACK(cgetrs, OP(t), &n, &nrhs, a[i], &lda, pivots + (size_t)i * n, b[i], &ldb, info))
BLAS(CgeqrfBatched, (int m, int n, const out a[], int lda, const out tau[], int *info, int count),
     EACH LAPACK(cgeqrf, &m, &n, a[i], &lda, tau[i], spare, &(int){WORK}, info))
BLAS(CgelsBatched, (op t, int m, int n, int nrhs, const out a[], int lda, const out c[], int ldc,
                    int *status, int *info, int count),
     *status = 0;
     EACH LAPACK(cgels, OP(t), &m, &n, &nrhs, a[i], &lda, c[i], &ldc, spare, &(int){WORK}, info + i))
// clang-format on
