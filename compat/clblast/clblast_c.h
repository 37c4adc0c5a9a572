/* The C interface of CLBlast 1.7, as Hone's libclblast.so.1 provides it.
 *
 * hone_blas.h says what the routines compute. Each list of parameters is written once, as a macro
 * above the functions that share it; T is the type of their scalars.
 *
 * SPDX-License-Identifier: Apache-2.0
 */
#ifndef CLBLAST_CLBLAST_C_H_
#define CLBLAST_CLBLAST_C_H_

/* A program that names no version of OpenCL gets CLBlast's default, 1.1, and no warning of what
 * later versions deprecate. It may have been written for an earlier CLBlast, which had no default,
 * so the functions of those versions are declared too. */
#if !defined(CL_TARGET_OPENCL_VERSION) || CL_TARGET_OPENCL_VERSION < 110
#define HONE_CLBLAST_DEFAULT_TARGET
#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#ifndef CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#endif
#ifndef CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#endif
#ifndef CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#endif
#ifndef CL_USE_DEPRECATED_OPENCL_2_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#endif
#endif

#if defined(__APPLE__) || defined(__MACOSX)
#include <OpenCL/opencl.h>
#else
#include <CL/opencl.h>
#endif
#include <stddef.h>

#ifdef HONE_CLBLAST_DEFAULT_TARGET
#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 110
#endif

/* CLBlast marks its functions with this, and leaves it defined. */
#ifndef PUBLIC_API
#define PUBLIC_API
#endif

#if defined(_WIN32) && defined(HONE_BUILDING_CLBLAST)
#define HONE_CLBLAST_API __declspec(dllexport) CLBlastStatusCode
#elif defined(__GNUC__) && !defined(_WIN32)
#define HONE_CLBLAST_API __attribute__((visibility("default"))) CLBlastStatusCode
#else
#define HONE_CLBLAST_API CLBlastStatusCode
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define CLBLAST_VERSION_MAJOR 1
#define CLBLAST_VERSION_MINOR 7
#define CLBLAST_VERSION_PATCH 0

/* Down to -63 these are OpenCL's own codes. */
typedef enum CLBlastStatusCode_ {
  CLBlastSuccess = 0,
  CLBlastOpenCLCompilerNotAvailable = -3,
  CLBlastTempBufferAllocFailure = -4,
  CLBlastOpenCLOutOfResources = -5,
  CLBlastOpenCLOutOfHostMemory = -6,
  CLBlastOpenCLBuildProgramFailure = -11,
  CLBlastInvalidValue = -30,
  CLBlastInvalidCommandQueue = -36,
  CLBlastInvalidMemObject = -38,
  CLBlastInvalidBinary = -42,
  CLBlastInvalidBuildOptions = -43,
  CLBlastInvalidProgram = -44,
  CLBlastInvalidProgramExecutable = -45,
  CLBlastInvalidKernelName = -46,
  CLBlastInvalidKernelDefinition = -47,
  CLBlastInvalidKernel = -48,
  CLBlastInvalidArgIndex = -49,
  CLBlastInvalidArgValue = -50,
  CLBlastInvalidArgSize = -51,
  CLBlastInvalidKernelArgs = -52,
  CLBlastInvalidLocalNumDimensions = -53,
  CLBlastInvalidLocalThreadsTotal = -54,
  CLBlastInvalidLocalThreadsDim = -55,
  CLBlastInvalidGlobalOffset = -56,
  CLBlastInvalidEventWaitList = -57,
  CLBlastInvalidEvent = -58,
  CLBlastInvalidOperation = -59,
  CLBlastInvalidBufferSize = -61,
  CLBlastInvalidGlobalWorkSize = -63,
  CLBlastInsufficientMemoryY = -1007,
  CLBlastInsufficientMemoryX = -1008,
  CLBlastInsufficientMemoryC = -1009,
  CLBlastInsufficientMemoryB = -1010,
  CLBlastInsufficientMemoryA = -1011,
  CLBlastInvalidIncrementY = -1012,
  CLBlastInvalidIncrementX = -1013,
  CLBlastInvalidLeadDimC = -1014,
  CLBlastInvalidLeadDimB = -1015,
  CLBlastInvalidLeadDimA = -1016,
  CLBlastInvalidDimension = -1017,
  CLBlastInvalidVectorY = -1018,
  CLBlastInvalidVectorX = -1019,
  CLBlastInvalidMatrixC = -1020,
  CLBlastInvalidMatrixB = -1021,
  CLBlastInvalidMatrixA = -1022,
  CLBlastNotImplemented = -1024,
  CLBlastInsufficientMemoryZ = -2036,
  CLBlastInvalidIncrementZ = -2037,
  CLBlastInvalidVectorZ = -2038,
  CLBlastUnexpectedError = -2039,
  CLBlastUnknownError = -2040,
  CLBlastDatabaseError = -2041,
  CLBlastInsufficientMemoryScalar = -2042,
  CLBlastInvalidVectorScalar = -2043,
  CLBlastNoDoublePrecision = -2044,
  CLBlastNoHalfPrecision = -2045,
  CLBlastInvalidLocalMemUsage = -2046,
  CLBlastMissingOverrideParameter = -2047,
  CLBlastInvalidOverrideKernel = -2048,
  CLBlastInvalidBatchCount = -2049,
  CLBlastInsufficientMemoryTemp = -2050
} CLBlastStatusCode;

typedef enum CLBlastLayout_ {
  CLBlastLayoutRowMajor = 101,
  CLBlastLayoutColMajor = 102
} CLBlastLayout;
typedef enum CLBlastTranspose_ {
  CLBlastTransposeNo = 111,
  CLBlastTransposeYes = 112,
  CLBlastTransposeConjugate = 113
} CLBlastTranspose;
typedef enum CLBlastTriangle_ {
  CLBlastTriangleUpper = 121,
  CLBlastTriangleLower = 122
} CLBlastTriangle;
typedef enum CLBlastDiagonal_ {
  CLBlastDiagonalNonUnit = 131,
  CLBlastDiagonalUnit = 132
} CLBlastDiagonal;
typedef enum CLBlastSide_ { CLBlastSideLeft = 141, CLBlastSideRight = 142 } CLBlastSide;
typedef enum CLBlastKernelMode_ {
  CLBlastKernelModeCrossCorrelation = 151,
  CLBlastKernelModeConvolution = 152
} CLBlastKernelMode;
typedef enum CLBlastPrecision_ {
  CLBlastPrecisionHalf = 16,
  CLBlastPrecisionSingle = 32,
  CLBlastPrecisionDouble = 64,
  CLBlastPrecisionComplexSingle = 3232,
  CLBlastPrecisionComplexDouble = 6464
} CLBlastPrecision;

/* Operands. Offsets, increments, leading dimensions and strides count elements. */
#define HONE_CLBLAST_BUFFER(x) cl_mem x, size_t x##_offset
#define HONE_CLBLAST_VECTOR(x) HONE_CLBLAST_BUFFER(x), size_t x##_inc
#define HONE_CLBLAST_MATRIX(a) HONE_CLBLAST_BUFFER(a), size_t a##_ld
#define HONE_CLBLAST_MATRICES(a) HONE_CLBLAST_MATRIX(a), size_t a##_stride
#define HONE_CLBLAST_LIST(x) cl_mem x, const size_t *x##_offsets

/* Runs of parameters that many routines share. `event` may be NULL. */
#define HONE_CLBLAST_QUEUE cl_command_queue *queue, cl_event *event
#define HONE_CLBLAST_GENERAL CLBlastLayout layout, CLBlastTranspose trans, size_t m, size_t n
#define HONE_CLBLAST_SQUARE CLBlastLayout layout, CLBlastTriangle uplo, size_t n
#define HONE_CLBLAST_TRIANGULAR                                                                    \
  CLBlastLayout layout, CLBlastTriangle uplo, CLBlastTranspose trans, CLBlastDiagonal diag, size_t n
#define HONE_CLBLAST_PRODUCT                                                                       \
  CLBlastLayout layout, CLBlastTranspose transa, CLBlastTranspose transb, size_t m, size_t n,      \
      size_t k
#define HONE_CLBLAST_SIDED CLBlastLayout layout, CLBlastSide side, CLBlastTriangle uplo
#define HONE_CLBLAST_UPDATE                                                                        \
  CLBlastLayout layout, CLBlastTriangle uplo, CLBlastTranspose trans, size_t n, size_t k
#define HONE_CLBLAST_WINDOW                                                                        \
  CLBlastKernelMode mode, size_t channels, size_t height, size_t width, size_t kernel_h,           \
      size_t kernel_w, size_t pad_h, size_t pad_w, size_t stride_h, size_t stride_w,               \
      size_t dilation_h, size_t dilation_w

/* ---- Level 1 --------------------------------------------------------------------------------- */

#define HONE_CLBLAST_ROTG                                                                          \
  HONE_CLBLAST_BUFFER(a), HONE_CLBLAST_BUFFER(b), HONE_CLBLAST_BUFFER(c), HONE_CLBLAST_BUFFER(s),  \
      HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastSrotg(HONE_CLBLAST_ROTG);
HONE_CLBLAST_API CLBlastDrotg(HONE_CLBLAST_ROTG);

#define HONE_CLBLAST_ROTMG                                                                         \
  HONE_CLBLAST_BUFFER(d1), HONE_CLBLAST_BUFFER(d2), HONE_CLBLAST_BUFFER(x1),                       \
      HONE_CLBLAST_BUFFER(y1), HONE_CLBLAST_BUFFER(param), HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastSrotmg(HONE_CLBLAST_ROTMG);
HONE_CLBLAST_API CLBlastDrotmg(HONE_CLBLAST_ROTMG);

#define HONE_CLBLAST_ROT(T)                                                                        \
  size_t n, HONE_CLBLAST_VECTOR(x), HONE_CLBLAST_VECTOR(y), T c, T s, HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastSrot(HONE_CLBLAST_ROT(float));
HONE_CLBLAST_API CLBlastDrot(HONE_CLBLAST_ROT(double));

#define HONE_CLBLAST_ROTM                                                                          \
  size_t n, HONE_CLBLAST_VECTOR(x), HONE_CLBLAST_VECTOR(y), HONE_CLBLAST_BUFFER(param),            \
      HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastSrotm(HONE_CLBLAST_ROTM);
HONE_CLBLAST_API CLBlastDrotm(HONE_CLBLAST_ROTM);

#define HONE_CLBLAST_SWAP                                                                          \
  size_t n, HONE_CLBLAST_VECTOR(x), HONE_CLBLAST_VECTOR(y), HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastHswap(HONE_CLBLAST_SWAP);
HONE_CLBLAST_API CLBlastSswap(HONE_CLBLAST_SWAP);
HONE_CLBLAST_API CLBlastDswap(HONE_CLBLAST_SWAP);
HONE_CLBLAST_API CLBlastCswap(HONE_CLBLAST_SWAP);
HONE_CLBLAST_API CLBlastZswap(HONE_CLBLAST_SWAP);
HONE_CLBLAST_API CLBlastHcopy(HONE_CLBLAST_SWAP);
HONE_CLBLAST_API CLBlastScopy(HONE_CLBLAST_SWAP);
HONE_CLBLAST_API CLBlastDcopy(HONE_CLBLAST_SWAP);
HONE_CLBLAST_API CLBlastCcopy(HONE_CLBLAST_SWAP);
HONE_CLBLAST_API CLBlastZcopy(HONE_CLBLAST_SWAP);

#define HONE_CLBLAST_SCAL(T) size_t n, T alpha, HONE_CLBLAST_VECTOR(x), HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastHscal(HONE_CLBLAST_SCAL(cl_half));
HONE_CLBLAST_API CLBlastSscal(HONE_CLBLAST_SCAL(float));
HONE_CLBLAST_API CLBlastDscal(HONE_CLBLAST_SCAL(double));
HONE_CLBLAST_API CLBlastCscal(HONE_CLBLAST_SCAL(cl_float2));
HONE_CLBLAST_API CLBlastZscal(HONE_CLBLAST_SCAL(cl_double2));

#define HONE_CLBLAST_AXPY(T)                                                                       \
  size_t n, T alpha, HONE_CLBLAST_VECTOR(x), HONE_CLBLAST_VECTOR(y), HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastHaxpy(HONE_CLBLAST_AXPY(cl_half));
HONE_CLBLAST_API CLBlastSaxpy(HONE_CLBLAST_AXPY(float));
HONE_CLBLAST_API CLBlastDaxpy(HONE_CLBLAST_AXPY(double));
HONE_CLBLAST_API CLBlastCaxpy(HONE_CLBLAST_AXPY(cl_float2));
HONE_CLBLAST_API CLBlastZaxpy(HONE_CLBLAST_AXPY(cl_double2));

#define HONE_CLBLAST_HAD(T)                                                                        \
  size_t n, T alpha, HONE_CLBLAST_VECTOR(x), HONE_CLBLAST_VECTOR(y), T beta,                       \
      HONE_CLBLAST_VECTOR(z), HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastHhad(HONE_CLBLAST_HAD(cl_half));
HONE_CLBLAST_API CLBlastShad(HONE_CLBLAST_HAD(float));
HONE_CLBLAST_API CLBlastDhad(HONE_CLBLAST_HAD(double));
HONE_CLBLAST_API CLBlastChad(HONE_CLBLAST_HAD(cl_float2));
HONE_CLBLAST_API CLBlastZhad(HONE_CLBLAST_HAD(cl_double2));

#define HONE_CLBLAST_DOT                                                                           \
  size_t n, HONE_CLBLAST_BUFFER(result), HONE_CLBLAST_VECTOR(x), HONE_CLBLAST_VECTOR(y),           \
      HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastHdot(HONE_CLBLAST_DOT);
HONE_CLBLAST_API CLBlastSdot(HONE_CLBLAST_DOT);
HONE_CLBLAST_API CLBlastDdot(HONE_CLBLAST_DOT);
HONE_CLBLAST_API CLBlastCdotu(HONE_CLBLAST_DOT);
HONE_CLBLAST_API CLBlastZdotu(HONE_CLBLAST_DOT);
HONE_CLBLAST_API CLBlastCdotc(HONE_CLBLAST_DOT);
HONE_CLBLAST_API CLBlastZdotc(HONE_CLBLAST_DOT);

/* An index is an unsigned int. Any other result is an element of x's type; a complex nrm2 or
 * asum writes only its real part. */
#define HONE_CLBLAST_REDUCE                                                                        \
  size_t n, HONE_CLBLAST_BUFFER(result), HONE_CLBLAST_VECTOR(x), HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastHnrm2(HONE_CLBLAST_REDUCE);
HONE_CLBLAST_API CLBlastSnrm2(HONE_CLBLAST_REDUCE);
HONE_CLBLAST_API CLBlastDnrm2(HONE_CLBLAST_REDUCE);
HONE_CLBLAST_API CLBlastScnrm2(HONE_CLBLAST_REDUCE);
HONE_CLBLAST_API CLBlastDznrm2(HONE_CLBLAST_REDUCE);
HONE_CLBLAST_API CLBlastHasum(HONE_CLBLAST_REDUCE);
HONE_CLBLAST_API CLBlastSasum(HONE_CLBLAST_REDUCE);
HONE_CLBLAST_API CLBlastDasum(HONE_CLBLAST_REDUCE);
HONE_CLBLAST_API CLBlastScasum(HONE_CLBLAST_REDUCE);
HONE_CLBLAST_API CLBlastDzasum(HONE_CLBLAST_REDUCE);
HONE_CLBLAST_API CLBlastHsum(HONE_CLBLAST_REDUCE);
HONE_CLBLAST_API CLBlastSsum(HONE_CLBLAST_REDUCE);
HONE_CLBLAST_API CLBlastDsum(HONE_CLBLAST_REDUCE);
HONE_CLBLAST_API CLBlastScsum(HONE_CLBLAST_REDUCE);
HONE_CLBLAST_API CLBlastDzsum(HONE_CLBLAST_REDUCE);
HONE_CLBLAST_API CLBlastiHamax(HONE_CLBLAST_REDUCE);
HONE_CLBLAST_API CLBlastiSamax(HONE_CLBLAST_REDUCE);
HONE_CLBLAST_API CLBlastiDamax(HONE_CLBLAST_REDUCE);
HONE_CLBLAST_API CLBlastiCamax(HONE_CLBLAST_REDUCE);
HONE_CLBLAST_API CLBlastiZamax(HONE_CLBLAST_REDUCE);
HONE_CLBLAST_API CLBlastiHamin(HONE_CLBLAST_REDUCE);
HONE_CLBLAST_API CLBlastiSamin(HONE_CLBLAST_REDUCE);
HONE_CLBLAST_API CLBlastiDamin(HONE_CLBLAST_REDUCE);
HONE_CLBLAST_API CLBlastiCamin(HONE_CLBLAST_REDUCE);
HONE_CLBLAST_API CLBlastiZamin(HONE_CLBLAST_REDUCE);
HONE_CLBLAST_API CLBlastiHmax(HONE_CLBLAST_REDUCE);
HONE_CLBLAST_API CLBlastiSmax(HONE_CLBLAST_REDUCE);
HONE_CLBLAST_API CLBlastiDmax(HONE_CLBLAST_REDUCE);
HONE_CLBLAST_API CLBlastiCmax(HONE_CLBLAST_REDUCE);
HONE_CLBLAST_API CLBlastiZmax(HONE_CLBLAST_REDUCE);
HONE_CLBLAST_API CLBlastiHmin(HONE_CLBLAST_REDUCE);
HONE_CLBLAST_API CLBlastiSmin(HONE_CLBLAST_REDUCE);
HONE_CLBLAST_API CLBlastiDmin(HONE_CLBLAST_REDUCE);
HONE_CLBLAST_API CLBlastiCmin(HONE_CLBLAST_REDUCE);
HONE_CLBLAST_API CLBlastiZmin(HONE_CLBLAST_REDUCE);

/* ---- Level 2 --------------------------------------------------------------------------------- */

#define HONE_CLBLAST_GEMV(T)                                                                       \
  HONE_CLBLAST_GENERAL, T alpha, HONE_CLBLAST_MATRIX(a), HONE_CLBLAST_VECTOR(x), T beta,           \
      HONE_CLBLAST_VECTOR(y), HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastHgemv(HONE_CLBLAST_GEMV(cl_half));
HONE_CLBLAST_API CLBlastSgemv(HONE_CLBLAST_GEMV(float));
HONE_CLBLAST_API CLBlastDgemv(HONE_CLBLAST_GEMV(double));
HONE_CLBLAST_API CLBlastCgemv(HONE_CLBLAST_GEMV(cl_float2));
HONE_CLBLAST_API CLBlastZgemv(HONE_CLBLAST_GEMV(cl_double2));

#define HONE_CLBLAST_GBMV(T)                                                                       \
  HONE_CLBLAST_GENERAL, size_t kl, size_t ku, T alpha, HONE_CLBLAST_MATRIX(a),                     \
      HONE_CLBLAST_VECTOR(x), T beta, HONE_CLBLAST_VECTOR(y), HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastHgbmv(HONE_CLBLAST_GBMV(cl_half));
HONE_CLBLAST_API CLBlastSgbmv(HONE_CLBLAST_GBMV(float));
HONE_CLBLAST_API CLBlastDgbmv(HONE_CLBLAST_GBMV(double));
HONE_CLBLAST_API CLBlastCgbmv(HONE_CLBLAST_GBMV(cl_float2));
HONE_CLBLAST_API CLBlastZgbmv(HONE_CLBLAST_GBMV(cl_double2));

#define HONE_CLBLAST_SYMV(T)                                                                       \
  HONE_CLBLAST_SQUARE, T alpha, HONE_CLBLAST_MATRIX(a), HONE_CLBLAST_VECTOR(x), T beta,            \
      HONE_CLBLAST_VECTOR(y), HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastHsymv(HONE_CLBLAST_SYMV(cl_half));
HONE_CLBLAST_API CLBlastSsymv(HONE_CLBLAST_SYMV(float));
HONE_CLBLAST_API CLBlastDsymv(HONE_CLBLAST_SYMV(double));
HONE_CLBLAST_API CLBlastChemv(HONE_CLBLAST_SYMV(cl_float2));
HONE_CLBLAST_API CLBlastZhemv(HONE_CLBLAST_SYMV(cl_double2));

#define HONE_CLBLAST_SBMV(T)                                                                       \
  HONE_CLBLAST_SQUARE, size_t k, T alpha, HONE_CLBLAST_MATRIX(a), HONE_CLBLAST_VECTOR(x), T beta,  \
      HONE_CLBLAST_VECTOR(y), HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastHsbmv(HONE_CLBLAST_SBMV(cl_half));
HONE_CLBLAST_API CLBlastSsbmv(HONE_CLBLAST_SBMV(float));
HONE_CLBLAST_API CLBlastDsbmv(HONE_CLBLAST_SBMV(double));
HONE_CLBLAST_API CLBlastChbmv(HONE_CLBLAST_SBMV(cl_float2));
HONE_CLBLAST_API CLBlastZhbmv(HONE_CLBLAST_SBMV(cl_double2));

#define HONE_CLBLAST_SPMV(T)                                                                       \
  HONE_CLBLAST_SQUARE, T alpha, HONE_CLBLAST_BUFFER(ap), HONE_CLBLAST_VECTOR(x), T beta,           \
      HONE_CLBLAST_VECTOR(y), HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastHspmv(HONE_CLBLAST_SPMV(cl_half));
HONE_CLBLAST_API CLBlastSspmv(HONE_CLBLAST_SPMV(float));
HONE_CLBLAST_API CLBlastDspmv(HONE_CLBLAST_SPMV(double));
HONE_CLBLAST_API CLBlastChpmv(HONE_CLBLAST_SPMV(cl_float2));
HONE_CLBLAST_API CLBlastZhpmv(HONE_CLBLAST_SPMV(cl_double2));

#define HONE_CLBLAST_TRMV                                                                          \
  HONE_CLBLAST_TRIANGULAR, HONE_CLBLAST_MATRIX(a), HONE_CLBLAST_VECTOR(x), HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastHtrmv(HONE_CLBLAST_TRMV);
HONE_CLBLAST_API CLBlastStrmv(HONE_CLBLAST_TRMV);
HONE_CLBLAST_API CLBlastDtrmv(HONE_CLBLAST_TRMV);
HONE_CLBLAST_API CLBlastCtrmv(HONE_CLBLAST_TRMV);
HONE_CLBLAST_API CLBlastZtrmv(HONE_CLBLAST_TRMV);
HONE_CLBLAST_API CLBlastStrsv(HONE_CLBLAST_TRMV);
HONE_CLBLAST_API CLBlastDtrsv(HONE_CLBLAST_TRMV);
HONE_CLBLAST_API CLBlastCtrsv(HONE_CLBLAST_TRMV);
HONE_CLBLAST_API CLBlastZtrsv(HONE_CLBLAST_TRMV);

#define HONE_CLBLAST_TBMV                                                                          \
  HONE_CLBLAST_TRIANGULAR, size_t k, HONE_CLBLAST_MATRIX(a), HONE_CLBLAST_VECTOR(x),               \
      HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastHtbmv(HONE_CLBLAST_TBMV);
HONE_CLBLAST_API CLBlastStbmv(HONE_CLBLAST_TBMV);
HONE_CLBLAST_API CLBlastDtbmv(HONE_CLBLAST_TBMV);
HONE_CLBLAST_API CLBlastCtbmv(HONE_CLBLAST_TBMV);
HONE_CLBLAST_API CLBlastZtbmv(HONE_CLBLAST_TBMV);
HONE_CLBLAST_API CLBlastStbsv(HONE_CLBLAST_TBMV);
HONE_CLBLAST_API CLBlastDtbsv(HONE_CLBLAST_TBMV);
HONE_CLBLAST_API CLBlastCtbsv(HONE_CLBLAST_TBMV);
HONE_CLBLAST_API CLBlastZtbsv(HONE_CLBLAST_TBMV);

#define HONE_CLBLAST_TPMV                                                                          \
  HONE_CLBLAST_TRIANGULAR, HONE_CLBLAST_BUFFER(ap), HONE_CLBLAST_VECTOR(x), HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastHtpmv(HONE_CLBLAST_TPMV);
HONE_CLBLAST_API CLBlastStpmv(HONE_CLBLAST_TPMV);
HONE_CLBLAST_API CLBlastDtpmv(HONE_CLBLAST_TPMV);
HONE_CLBLAST_API CLBlastCtpmv(HONE_CLBLAST_TPMV);
HONE_CLBLAST_API CLBlastZtpmv(HONE_CLBLAST_TPMV);
HONE_CLBLAST_API CLBlastStpsv(HONE_CLBLAST_TPMV);
HONE_CLBLAST_API CLBlastDtpsv(HONE_CLBLAST_TPMV);
HONE_CLBLAST_API CLBlastCtpsv(HONE_CLBLAST_TPMV);
HONE_CLBLAST_API CLBlastZtpsv(HONE_CLBLAST_TPMV);

#define HONE_CLBLAST_GER(T)                                                                        \
  CLBlastLayout layout, size_t m, size_t n, T alpha, HONE_CLBLAST_VECTOR(x),                       \
      HONE_CLBLAST_VECTOR(y), HONE_CLBLAST_MATRIX(a), HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastHger(HONE_CLBLAST_GER(cl_half));
HONE_CLBLAST_API CLBlastSger(HONE_CLBLAST_GER(float));
HONE_CLBLAST_API CLBlastDger(HONE_CLBLAST_GER(double));
HONE_CLBLAST_API CLBlastCgeru(HONE_CLBLAST_GER(cl_float2));
HONE_CLBLAST_API CLBlastZgeru(HONE_CLBLAST_GER(cl_double2));
HONE_CLBLAST_API CLBlastCgerc(HONE_CLBLAST_GER(cl_float2));
HONE_CLBLAST_API CLBlastZgerc(HONE_CLBLAST_GER(cl_double2));

#define HONE_CLBLAST_SYR(T)                                                                        \
  HONE_CLBLAST_SQUARE, T alpha, HONE_CLBLAST_VECTOR(x), HONE_CLBLAST_MATRIX(a), HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastHsyr(HONE_CLBLAST_SYR(cl_half));
HONE_CLBLAST_API CLBlastSsyr(HONE_CLBLAST_SYR(float));
HONE_CLBLAST_API CLBlastDsyr(HONE_CLBLAST_SYR(double));
HONE_CLBLAST_API CLBlastCher(HONE_CLBLAST_SYR(float));
HONE_CLBLAST_API CLBlastZher(HONE_CLBLAST_SYR(double));

#define HONE_CLBLAST_SPR(T)                                                                        \
  HONE_CLBLAST_SQUARE, T alpha, HONE_CLBLAST_VECTOR(x), HONE_CLBLAST_BUFFER(ap), HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastHspr(HONE_CLBLAST_SPR(cl_half));
HONE_CLBLAST_API CLBlastSspr(HONE_CLBLAST_SPR(float));
HONE_CLBLAST_API CLBlastDspr(HONE_CLBLAST_SPR(double));
HONE_CLBLAST_API CLBlastChpr(HONE_CLBLAST_SPR(float));
HONE_CLBLAST_API CLBlastZhpr(HONE_CLBLAST_SPR(double));

#define HONE_CLBLAST_SYR2(T)                                                                       \
  HONE_CLBLAST_SQUARE, T alpha, HONE_CLBLAST_VECTOR(x), HONE_CLBLAST_VECTOR(y),                    \
      HONE_CLBLAST_MATRIX(a), HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastHsyr2(HONE_CLBLAST_SYR2(cl_half));
HONE_CLBLAST_API CLBlastSsyr2(HONE_CLBLAST_SYR2(float));
HONE_CLBLAST_API CLBlastDsyr2(HONE_CLBLAST_SYR2(double));
HONE_CLBLAST_API CLBlastCher2(HONE_CLBLAST_SYR2(cl_float2));
HONE_CLBLAST_API CLBlastZher2(HONE_CLBLAST_SYR2(cl_double2));

#define HONE_CLBLAST_SPR2(T)                                                                       \
  HONE_CLBLAST_SQUARE, T alpha, HONE_CLBLAST_VECTOR(x), HONE_CLBLAST_VECTOR(y),                    \
      HONE_CLBLAST_BUFFER(ap), HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastHspr2(HONE_CLBLAST_SPR2(cl_half));
HONE_CLBLAST_API CLBlastSspr2(HONE_CLBLAST_SPR2(float));
HONE_CLBLAST_API CLBlastDspr2(HONE_CLBLAST_SPR2(double));
HONE_CLBLAST_API CLBlastChpr2(HONE_CLBLAST_SPR2(cl_float2));
HONE_CLBLAST_API CLBlastZhpr2(HONE_CLBLAST_SPR2(cl_double2));

/* ---- Level 3 --------------------------------------------------------------------------------- */

#define HONE_CLBLAST_GEMM(T)                                                                       \
  HONE_CLBLAST_PRODUCT, T alpha, HONE_CLBLAST_MATRIX(a), HONE_CLBLAST_MATRIX(b), T beta,           \
      HONE_CLBLAST_MATRIX(c), HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastHgemm(HONE_CLBLAST_GEMM(cl_half));
HONE_CLBLAST_API CLBlastSgemm(HONE_CLBLAST_GEMM(float));
HONE_CLBLAST_API CLBlastDgemm(HONE_CLBLAST_GEMM(double));
HONE_CLBLAST_API CLBlastCgemm(HONE_CLBLAST_GEMM(cl_float2));
HONE_CLBLAST_API CLBlastZgemm(HONE_CLBLAST_GEMM(cl_double2));

#define HONE_CLBLAST_SYMM(T)                                                                       \
  HONE_CLBLAST_SIDED, size_t m, size_t n, T alpha, HONE_CLBLAST_MATRIX(a), HONE_CLBLAST_MATRIX(b), \
      T beta, HONE_CLBLAST_MATRIX(c), HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastHsymm(HONE_CLBLAST_SYMM(cl_half));
HONE_CLBLAST_API CLBlastSsymm(HONE_CLBLAST_SYMM(float));
HONE_CLBLAST_API CLBlastDsymm(HONE_CLBLAST_SYMM(double));
HONE_CLBLAST_API CLBlastCsymm(HONE_CLBLAST_SYMM(cl_float2));
HONE_CLBLAST_API CLBlastZsymm(HONE_CLBLAST_SYMM(cl_double2));
HONE_CLBLAST_API CLBlastChemm(HONE_CLBLAST_SYMM(cl_float2));
HONE_CLBLAST_API CLBlastZhemm(HONE_CLBLAST_SYMM(cl_double2));

#define HONE_CLBLAST_SYRK(T)                                                                       \
  HONE_CLBLAST_UPDATE, T alpha, HONE_CLBLAST_MATRIX(a), T beta, HONE_CLBLAST_MATRIX(c),            \
      HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastHsyrk(HONE_CLBLAST_SYRK(cl_half));
HONE_CLBLAST_API CLBlastSsyrk(HONE_CLBLAST_SYRK(float));
HONE_CLBLAST_API CLBlastDsyrk(HONE_CLBLAST_SYRK(double));
HONE_CLBLAST_API CLBlastCsyrk(HONE_CLBLAST_SYRK(cl_float2));
HONE_CLBLAST_API CLBlastZsyrk(HONE_CLBLAST_SYRK(cl_double2));
HONE_CLBLAST_API CLBlastCherk(HONE_CLBLAST_SYRK(float));
HONE_CLBLAST_API CLBlastZherk(HONE_CLBLAST_SYRK(double));

#define HONE_CLBLAST_SYR2K(T, Beta)                                                                \
  HONE_CLBLAST_UPDATE, T alpha, HONE_CLBLAST_MATRIX(a), HONE_CLBLAST_MATRIX(b), Beta beta,         \
      HONE_CLBLAST_MATRIX(c), HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastHsyr2k(HONE_CLBLAST_SYR2K(cl_half, cl_half));
HONE_CLBLAST_API CLBlastSsyr2k(HONE_CLBLAST_SYR2K(float, float));
HONE_CLBLAST_API CLBlastDsyr2k(HONE_CLBLAST_SYR2K(double, double));
HONE_CLBLAST_API CLBlastCsyr2k(HONE_CLBLAST_SYR2K(cl_float2, cl_float2));
HONE_CLBLAST_API CLBlastZsyr2k(HONE_CLBLAST_SYR2K(cl_double2, cl_double2));
HONE_CLBLAST_API CLBlastCher2k(HONE_CLBLAST_SYR2K(cl_float2, float));
HONE_CLBLAST_API CLBlastZher2k(HONE_CLBLAST_SYR2K(cl_double2, double));

#define HONE_CLBLAST_TRMM(T)                                                                       \
  HONE_CLBLAST_SIDED, CLBlastTranspose transa, CLBlastDiagonal diag, size_t m, size_t n, T alpha,  \
      HONE_CLBLAST_MATRIX(a), HONE_CLBLAST_MATRIX(b), HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastHtrmm(HONE_CLBLAST_TRMM(cl_half));
HONE_CLBLAST_API CLBlastStrmm(HONE_CLBLAST_TRMM(float));
HONE_CLBLAST_API CLBlastDtrmm(HONE_CLBLAST_TRMM(double));
HONE_CLBLAST_API CLBlastCtrmm(HONE_CLBLAST_TRMM(cl_float2));
HONE_CLBLAST_API CLBlastZtrmm(HONE_CLBLAST_TRMM(cl_double2));
HONE_CLBLAST_API CLBlastStrsm(HONE_CLBLAST_TRMM(float));
HONE_CLBLAST_API CLBlastDtrsm(HONE_CLBLAST_TRMM(double));
HONE_CLBLAST_API CLBlastCtrsm(HONE_CLBLAST_TRMM(cl_float2));
HONE_CLBLAST_API CLBlastZtrsm(HONE_CLBLAST_TRMM(cl_double2));

/* ---- Copies and convolution ------------------------------------------------------------------ */

#define HONE_CLBLAST_OMATCOPY(T)                                                                   \
  HONE_CLBLAST_GENERAL, T alpha, HONE_CLBLAST_MATRIX(a), HONE_CLBLAST_MATRIX(b), HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastHomatcopy(HONE_CLBLAST_OMATCOPY(cl_half));
HONE_CLBLAST_API CLBlastSomatcopy(HONE_CLBLAST_OMATCOPY(float));
HONE_CLBLAST_API CLBlastDomatcopy(HONE_CLBLAST_OMATCOPY(double));
HONE_CLBLAST_API CLBlastComatcopy(HONE_CLBLAST_OMATCOPY(cl_float2));
HONE_CLBLAST_API CLBlastZomatcopy(HONE_CLBLAST_OMATCOPY(cl_double2));

#define HONE_CLBLAST_IM2COL                                                                        \
  HONE_CLBLAST_WINDOW, HONE_CLBLAST_BUFFER(image), HONE_CLBLAST_BUFFER(patches), HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastHim2col(HONE_CLBLAST_IM2COL);
HONE_CLBLAST_API CLBlastSim2col(HONE_CLBLAST_IM2COL);
HONE_CLBLAST_API CLBlastDim2col(HONE_CLBLAST_IM2COL);
HONE_CLBLAST_API CLBlastCim2col(HONE_CLBLAST_IM2COL);
HONE_CLBLAST_API CLBlastZim2col(HONE_CLBLAST_IM2COL);

/* Adds to the image. */
#define HONE_CLBLAST_COL2IM                                                                        \
  HONE_CLBLAST_WINDOW, HONE_CLBLAST_BUFFER(patches), HONE_CLBLAST_BUFFER(image), HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastHcol2im(HONE_CLBLAST_COL2IM);
HONE_CLBLAST_API CLBlastScol2im(HONE_CLBLAST_COL2IM);
HONE_CLBLAST_API CLBlastDcol2im(HONE_CLBLAST_COL2IM);
HONE_CLBLAST_API CLBlastCcol2im(HONE_CLBLAST_COL2IM);
HONE_CLBLAST_API CLBlastZcol2im(HONE_CLBLAST_COL2IM);

#define HONE_CLBLAST_CONVGEMM                                                                      \
  HONE_CLBLAST_WINDOW, size_t kernel_count, size_t batch_count, HONE_CLBLAST_BUFFER(images),       \
      HONE_CLBLAST_BUFFER(kernels), HONE_CLBLAST_BUFFER(outputs), HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastHconvgemm(HONE_CLBLAST_CONVGEMM);
HONE_CLBLAST_API CLBlastSconvgemm(HONE_CLBLAST_CONVGEMM);
HONE_CLBLAST_API CLBlastDconvgemm(HONE_CLBLAST_CONVGEMM);

/* ---- Batches --------------------------------------------------------------------------------- */

#define HONE_CLBLAST_AXPY_BATCHED(T)                                                               \
  size_t n, const T *alphas, HONE_CLBLAST_LIST(x), size_t x_inc, HONE_CLBLAST_LIST(y),             \
      size_t y_inc, size_t batch_count, HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastHaxpyBatched(HONE_CLBLAST_AXPY_BATCHED(cl_half));
HONE_CLBLAST_API CLBlastSaxpyBatched(HONE_CLBLAST_AXPY_BATCHED(float));
HONE_CLBLAST_API CLBlastDaxpyBatched(HONE_CLBLAST_AXPY_BATCHED(double));
HONE_CLBLAST_API CLBlastCaxpyBatched(HONE_CLBLAST_AXPY_BATCHED(cl_float2));
HONE_CLBLAST_API CLBlastZaxpyBatched(HONE_CLBLAST_AXPY_BATCHED(cl_double2));

#define HONE_CLBLAST_GEMM_BATCHED(T)                                                               \
  HONE_CLBLAST_PRODUCT, const T *alphas, HONE_CLBLAST_LIST(a), size_t a_ld, HONE_CLBLAST_LIST(b),  \
      size_t b_ld, const T *betas, HONE_CLBLAST_LIST(c), size_t c_ld, size_t batch_count,          \
      HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastHgemmBatched(HONE_CLBLAST_GEMM_BATCHED(cl_half));
HONE_CLBLAST_API CLBlastSgemmBatched(HONE_CLBLAST_GEMM_BATCHED(float));
HONE_CLBLAST_API CLBlastDgemmBatched(HONE_CLBLAST_GEMM_BATCHED(double));
HONE_CLBLAST_API CLBlastCgemmBatched(HONE_CLBLAST_GEMM_BATCHED(cl_float2));
HONE_CLBLAST_API CLBlastZgemmBatched(HONE_CLBLAST_GEMM_BATCHED(cl_double2));

#define HONE_CLBLAST_GEMM_STRIDED(T)                                                               \
  HONE_CLBLAST_PRODUCT, T alpha, HONE_CLBLAST_MATRICES(a), HONE_CLBLAST_MATRICES(b), T beta,       \
      HONE_CLBLAST_MATRICES(c), size_t batch_count, HONE_CLBLAST_QUEUE
HONE_CLBLAST_API CLBlastHgemmStridedBatched(HONE_CLBLAST_GEMM_STRIDED(cl_half));
HONE_CLBLAST_API CLBlastSgemmStridedBatched(HONE_CLBLAST_GEMM_STRIDED(float));
HONE_CLBLAST_API CLBlastDgemmStridedBatched(HONE_CLBLAST_GEMM_STRIDED(double));
HONE_CLBLAST_API CLBlastCgemmStridedBatched(HONE_CLBLAST_GEMM_STRIDED(cl_float2));
HONE_CLBLAST_API CLBlastZgemmStridedBatched(HONE_CLBLAST_GEMM_STRIDED(cl_double2));

/* ---- Scratch memory, caches and parameters --------------------------------------------------- */

/* Hone keeps its own scratch memory: the size is always 0, and the buffer is never touched. */
#define HONE_CLBLAST_GEMM_TEMP_SIZE                                                                \
  HONE_CLBLAST_PRODUCT, size_t a_offset, size_t a_ld, size_t b_offset, size_t b_ld,                \
      size_t c_offset, size_t c_ld, cl_command_queue *queue, size_t *size
HONE_CLBLAST_API CLBlastHGemmTempBufferSize(HONE_CLBLAST_GEMM_TEMP_SIZE);
HONE_CLBLAST_API CLBlastSGemmTempBufferSize(HONE_CLBLAST_GEMM_TEMP_SIZE);
HONE_CLBLAST_API CLBlastDGemmTempBufferSize(HONE_CLBLAST_GEMM_TEMP_SIZE);
HONE_CLBLAST_API CLBlastCGemmTempBufferSize(HONE_CLBLAST_GEMM_TEMP_SIZE);
HONE_CLBLAST_API CLBlastZGemmTempBufferSize(HONE_CLBLAST_GEMM_TEMP_SIZE);

#define HONE_CLBLAST_GEMM_WITH_TEMP(T) HONE_CLBLAST_GEMM(T), cl_mem temp_buffer
HONE_CLBLAST_API CLBlastHgemmWithTempBuffer(HONE_CLBLAST_GEMM_WITH_TEMP(cl_half));
HONE_CLBLAST_API CLBlastSgemmWithTempBuffer(HONE_CLBLAST_GEMM_WITH_TEMP(float));
HONE_CLBLAST_API CLBlastDgemmWithTempBuffer(HONE_CLBLAST_GEMM_WITH_TEMP(double));
HONE_CLBLAST_API CLBlastCgemmWithTempBuffer(HONE_CLBLAST_GEMM_WITH_TEMP(cl_float2));
HONE_CLBLAST_API CLBlastZgemmWithTempBuffer(HONE_CLBLAST_GEMM_WITH_TEMP(cl_double2));

/* Lets go of every queue, context, compiled kernel and scratch buffer that the library holds. */
HONE_CLBLAST_API CLBlastClearCache(void);

/* Compiles the usual kernel of each kind for a device into Hone's cache on disk. */
HONE_CLBLAST_API CLBlastFillCache(cl_device_id device);

/* Keeps the values for clblast::RetrieveParameters. They describe CLBlast's kernels, so Hone goes
 * on running its own tuning. */
HONE_CLBLAST_API CLBlastOverrideParameters(cl_device_id device, const char *kernel_name,
                                           CLBlastPrecision precision, size_t count,
                                           const char **names, const size_t *values);

#ifdef __cplusplus
}
#endif

#endif /* CLBLAST_CLBLAST_C_H_ */
