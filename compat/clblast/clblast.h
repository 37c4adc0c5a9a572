// The C++ interface of CLBlast 1.7, as Hone's libclblast.so.1 provides it.
//
// T is cl_half, float, double, std::complex<float> or std::complex<double>: whichever clblast_c.h
// has the routine for. hone_blas.h says what the routines compute. Nothing here throws.
//
// SPDX-License-Identifier: Apache-2.0
#ifndef CLBLAST_CLBLAST_H_
#define CLBLAST_CLBLAST_H_

#include <cstdlib>
#include <string>
#include <unordered_map>

#include "clblast_c.h"

namespace clblast {

enum class StatusCode {
  kSuccess = CLBlastSuccess,
  kOpenCLCompilerNotAvailable = CLBlastOpenCLCompilerNotAvailable,
  kTempBufferAllocFailure = CLBlastTempBufferAllocFailure,
  kOpenCLOutOfResources = CLBlastOpenCLOutOfResources,
  kOpenCLOutOfHostMemory = CLBlastOpenCLOutOfHostMemory,
  kOpenCLBuildProgramFailure = CLBlastOpenCLBuildProgramFailure,
  kInvalidValue = CLBlastInvalidValue,
  kInvalidCommandQueue = CLBlastInvalidCommandQueue,
  kInvalidMemObject = CLBlastInvalidMemObject,
  kInvalidBinary = CLBlastInvalidBinary,
  kInvalidBuildOptions = CLBlastInvalidBuildOptions,
  kInvalidProgram = CLBlastInvalidProgram,
  kInvalidProgramExecutable = CLBlastInvalidProgramExecutable,
  kInvalidKernelName = CLBlastInvalidKernelName,
  kInvalidKernelDefinition = CLBlastInvalidKernelDefinition,
  kInvalidKernel = CLBlastInvalidKernel,
  kInvalidArgIndex = CLBlastInvalidArgIndex,
  kInvalidArgValue = CLBlastInvalidArgValue,
  kInvalidArgSize = CLBlastInvalidArgSize,
  kInvalidKernelArgs = CLBlastInvalidKernelArgs,
  kInvalidLocalNumDimensions = CLBlastInvalidLocalNumDimensions,
  kInvalidLocalThreadsTotal = CLBlastInvalidLocalThreadsTotal,
  kInvalidLocalThreadsDim = CLBlastInvalidLocalThreadsDim,
  kInvalidGlobalOffset = CLBlastInvalidGlobalOffset,
  kInvalidEventWaitList = CLBlastInvalidEventWaitList,
  kInvalidEvent = CLBlastInvalidEvent,
  kInvalidOperation = CLBlastInvalidOperation,
  kInvalidBufferSize = CLBlastInvalidBufferSize,
  kInvalidGlobalWorkSize = CLBlastInvalidGlobalWorkSize,
  kInsufficientMemoryY = CLBlastInsufficientMemoryY,
  kInsufficientMemoryX = CLBlastInsufficientMemoryX,
  kInsufficientMemoryC = CLBlastInsufficientMemoryC,
  kInsufficientMemoryB = CLBlastInsufficientMemoryB,
  kInsufficientMemoryA = CLBlastInsufficientMemoryA,
  kInvalidIncrementY = CLBlastInvalidIncrementY,
  kInvalidIncrementX = CLBlastInvalidIncrementX,
  kInvalidLeadDimC = CLBlastInvalidLeadDimC,
  kInvalidLeadDimB = CLBlastInvalidLeadDimB,
  kInvalidLeadDimA = CLBlastInvalidLeadDimA,
  kInvalidDimension = CLBlastInvalidDimension,
  kInvalidVectorY = CLBlastInvalidVectorY,
  kInvalidVectorX = CLBlastInvalidVectorX,
  kInvalidMatrixC = CLBlastInvalidMatrixC,
  kInvalidMatrixB = CLBlastInvalidMatrixB,
  kInvalidMatrixA = CLBlastInvalidMatrixA,
  kNotImplemented = CLBlastNotImplemented,
  kInsufficientMemoryZ = CLBlastInsufficientMemoryZ,
  kInvalidIncrementZ = CLBlastInvalidIncrementZ,
  kInvalidVectorZ = CLBlastInvalidVectorZ,
  kUnexpectedError = CLBlastUnexpectedError,
  kUnknownError = CLBlastUnknownError,
  kDatabaseError = CLBlastDatabaseError,
  kInsufficientMemoryScalar = CLBlastInsufficientMemoryScalar,
  kInvalidVectorScalar = CLBlastInvalidVectorScalar,
  kNoDoublePrecision = CLBlastNoDoublePrecision,
  kNoHalfPrecision = CLBlastNoHalfPrecision,
  kInvalidLocalMemUsage = CLBlastInvalidLocalMemUsage,
  kMissingOverrideParameter = CLBlastMissingOverrideParameter,
  kInvalidOverrideKernel = CLBlastInvalidOverrideKernel,
  kInvalidBatchCount = CLBlastInvalidBatchCount,
  kInsufficientMemoryTemp = CLBlastInsufficientMemoryTemp
};

enum class Layout { kRowMajor = 101, kColMajor = 102 };
enum class Transpose { kNo = 111, kYes = 112, kConjugate = 113 };
enum class Triangle { kUpper = 121, kLower = 122 };
enum class Diagonal { kNonUnit = 131, kUnit = 132 };
enum class Side { kLeft = 141, kRight = 142 };
enum class KernelMode { kCrossCorrelation = 151, kConvolution = 152 };
enum class Precision {
  kHalf = 16,
  kSingle = 32,
  kDouble = 64,
  kComplexSingle = 3232,
  kComplexDouble = 6464,
  kAny = -1
};

// ---- Level 1 ------------------------------------------------------------------------------------

template <typename T>
StatusCode Rotg(cl_mem a, size_t a_offset, cl_mem b, size_t b_offset, cl_mem c, size_t c_offset,
                cl_mem s, size_t s_offset, cl_command_queue *queue, cl_event *event = nullptr);

template <typename T>
StatusCode Rotmg(cl_mem d1, size_t d1_offset, cl_mem d2, size_t d2_offset, cl_mem x1,
                 size_t x1_offset, cl_mem y1, size_t y1_offset, cl_mem param, size_t param_offset,
                 cl_command_queue *queue, cl_event *event = nullptr);

template <typename T>
StatusCode Rot(size_t n, cl_mem x, size_t x_offset, size_t x_inc, cl_mem y, size_t y_offset,
               size_t y_inc, T c, T s, cl_command_queue *queue, cl_event *event = nullptr);

template <typename T>
StatusCode Rotm(size_t n, cl_mem x, size_t x_offset, size_t x_inc, cl_mem y, size_t y_offset,
                size_t y_inc, cl_mem param, size_t param_offset, cl_command_queue *queue,
                cl_event *event = nullptr);

template <typename T>
StatusCode Swap(size_t n, cl_mem x, size_t x_offset, size_t x_inc, cl_mem y, size_t y_offset,
                size_t y_inc, cl_command_queue *queue, cl_event *event = nullptr);

template <typename T>
StatusCode Copy(size_t n, cl_mem x, size_t x_offset, size_t x_inc, cl_mem y, size_t y_offset,
                size_t y_inc, cl_command_queue *queue, cl_event *event = nullptr);

template <typename T>
StatusCode Scal(size_t n, T alpha, cl_mem x, size_t x_offset, size_t x_inc, cl_command_queue *queue,
                cl_event *event = nullptr);

template <typename T>
StatusCode Axpy(size_t n, T alpha, cl_mem x, size_t x_offset, size_t x_inc, cl_mem y,
                size_t y_offset, size_t y_inc, cl_command_queue *queue, cl_event *event = nullptr);

template <typename T>
StatusCode Had(size_t n, T alpha, cl_mem x, size_t x_offset, size_t x_inc, cl_mem y,
               size_t y_offset, size_t y_inc, T beta, cl_mem z, size_t z_offset, size_t z_inc,
               cl_command_queue *queue, cl_event *event = nullptr);

template <typename T>
StatusCode Dot(size_t n, cl_mem result, size_t result_offset, cl_mem x, size_t x_offset,
               size_t x_inc, cl_mem y, size_t y_offset, size_t y_inc, cl_command_queue *queue,
               cl_event *event = nullptr);

template <typename T>
StatusCode Dotu(size_t n, cl_mem result, size_t result_offset, cl_mem x, size_t x_offset,
                size_t x_inc, cl_mem y, size_t y_offset, size_t y_inc, cl_command_queue *queue,
                cl_event *event = nullptr);

template <typename T>
StatusCode Dotc(size_t n, cl_mem result, size_t result_offset, cl_mem x, size_t x_offset,
                size_t x_inc, cl_mem y, size_t y_offset, size_t y_inc, cl_command_queue *queue,
                cl_event *event = nullptr);

// An index is an unsigned int. A complex Nrm2 or Asum writes the real part of an element.
template <typename T>
StatusCode Nrm2(size_t n, cl_mem result, size_t result_offset, cl_mem x, size_t x_offset,
                size_t x_inc, cl_command_queue *queue, cl_event *event = nullptr);

template <typename T>
StatusCode Asum(size_t n, cl_mem result, size_t result_offset, cl_mem x, size_t x_offset,
                size_t x_inc, cl_command_queue *queue, cl_event *event = nullptr);

template <typename T>
StatusCode Sum(size_t n, cl_mem result, size_t result_offset, cl_mem x, size_t x_offset,
               size_t x_inc, cl_command_queue *queue, cl_event *event = nullptr);

template <typename T>
StatusCode Amax(size_t n, cl_mem result, size_t result_offset, cl_mem x, size_t x_offset,
                size_t x_inc, cl_command_queue *queue, cl_event *event = nullptr);

template <typename T>
StatusCode Amin(size_t n, cl_mem result, size_t result_offset, cl_mem x, size_t x_offset,
                size_t x_inc, cl_command_queue *queue, cl_event *event = nullptr);

template <typename T>
StatusCode Max(size_t n, cl_mem result, size_t result_offset, cl_mem x, size_t x_offset,
               size_t x_inc, cl_command_queue *queue, cl_event *event = nullptr);

template <typename T>
StatusCode Min(size_t n, cl_mem result, size_t result_offset, cl_mem x, size_t x_offset,
               size_t x_inc, cl_command_queue *queue, cl_event *event = nullptr);

// ---- Level 2 ------------------------------------------------------------------------------------

template <typename T>
StatusCode Gemv(Layout layout, Transpose trans, size_t m, size_t n, T alpha, cl_mem a,
                size_t a_offset, size_t a_ld, cl_mem x, size_t x_offset, size_t x_inc, T beta,
                cl_mem y, size_t y_offset, size_t y_inc, cl_command_queue *queue,
                cl_event *event = nullptr);

template <typename T>
StatusCode Gbmv(Layout layout, Transpose trans, size_t m, size_t n, size_t kl, size_t ku, T alpha,
                cl_mem a, size_t a_offset, size_t a_ld, cl_mem x, size_t x_offset, size_t x_inc,
                T beta, cl_mem y, size_t y_offset, size_t y_inc, cl_command_queue *queue,
                cl_event *event = nullptr);

template <typename T>
StatusCode Symv(Layout layout, Triangle uplo, size_t n, T alpha, cl_mem a, size_t a_offset,
                size_t a_ld, cl_mem x, size_t x_offset, size_t x_inc, T beta, cl_mem y,
                size_t y_offset, size_t y_inc, cl_command_queue *queue, cl_event *event = nullptr);

template <typename T>
StatusCode Hemv(Layout layout, Triangle uplo, size_t n, T alpha, cl_mem a, size_t a_offset,
                size_t a_ld, cl_mem x, size_t x_offset, size_t x_inc, T beta, cl_mem y,
                size_t y_offset, size_t y_inc, cl_command_queue *queue, cl_event *event = nullptr);

template <typename T>
StatusCode Sbmv(Layout layout, Triangle uplo, size_t n, size_t k, T alpha, cl_mem a,
                size_t a_offset, size_t a_ld, cl_mem x, size_t x_offset, size_t x_inc, T beta,
                cl_mem y, size_t y_offset, size_t y_inc, cl_command_queue *queue,
                cl_event *event = nullptr);

template <typename T>
StatusCode Hbmv(Layout layout, Triangle uplo, size_t n, size_t k, T alpha, cl_mem a,
                size_t a_offset, size_t a_ld, cl_mem x, size_t x_offset, size_t x_inc, T beta,
                cl_mem y, size_t y_offset, size_t y_inc, cl_command_queue *queue,
                cl_event *event = nullptr);

template <typename T>
StatusCode Spmv(Layout layout, Triangle uplo, size_t n, T alpha, cl_mem ap, size_t ap_offset,
                cl_mem x, size_t x_offset, size_t x_inc, T beta, cl_mem y, size_t y_offset,
                size_t y_inc, cl_command_queue *queue, cl_event *event = nullptr);

template <typename T>
StatusCode Hpmv(Layout layout, Triangle uplo, size_t n, T alpha, cl_mem ap, size_t ap_offset,
                cl_mem x, size_t x_offset, size_t x_inc, T beta, cl_mem y, size_t y_offset,
                size_t y_inc, cl_command_queue *queue, cl_event *event = nullptr);

template <typename T>
StatusCode Trmv(Layout layout, Triangle uplo, Transpose trans, Diagonal diag, size_t n, cl_mem a,
                size_t a_offset, size_t a_ld, cl_mem x, size_t x_offset, size_t x_inc,
                cl_command_queue *queue, cl_event *event = nullptr);

template <typename T>
StatusCode Trsv(Layout layout, Triangle uplo, Transpose trans, Diagonal diag, size_t n, cl_mem a,
                size_t a_offset, size_t a_ld, cl_mem x, size_t x_offset, size_t x_inc,
                cl_command_queue *queue, cl_event *event = nullptr);

template <typename T>
StatusCode Tbmv(Layout layout, Triangle uplo, Transpose trans, Diagonal diag, size_t n, size_t k,
                cl_mem a, size_t a_offset, size_t a_ld, cl_mem x, size_t x_offset, size_t x_inc,
                cl_command_queue *queue, cl_event *event = nullptr);

template <typename T>
StatusCode Tbsv(Layout layout, Triangle uplo, Transpose trans, Diagonal diag, size_t n, size_t k,
                cl_mem a, size_t a_offset, size_t a_ld, cl_mem x, size_t x_offset, size_t x_inc,
                cl_command_queue *queue, cl_event *event = nullptr);

template <typename T>
StatusCode Tpmv(Layout layout, Triangle uplo, Transpose trans, Diagonal diag, size_t n, cl_mem ap,
                size_t ap_offset, cl_mem x, size_t x_offset, size_t x_inc, cl_command_queue *queue,
                cl_event *event = nullptr);

template <typename T>
StatusCode Tpsv(Layout layout, Triangle uplo, Transpose trans, Diagonal diag, size_t n, cl_mem ap,
                size_t ap_offset, cl_mem x, size_t x_offset, size_t x_inc, cl_command_queue *queue,
                cl_event *event = nullptr);

template <typename T>
StatusCode Ger(Layout layout, size_t m, size_t n, T alpha, cl_mem x, size_t x_offset, size_t x_inc,
               cl_mem y, size_t y_offset, size_t y_inc, cl_mem a, size_t a_offset, size_t a_ld,
               cl_command_queue *queue, cl_event *event = nullptr);

template <typename T>
StatusCode Geru(Layout layout, size_t m, size_t n, T alpha, cl_mem x, size_t x_offset, size_t x_inc,
                cl_mem y, size_t y_offset, size_t y_inc, cl_mem a, size_t a_offset, size_t a_ld,
                cl_command_queue *queue, cl_event *event = nullptr);

template <typename T>
StatusCode Gerc(Layout layout, size_t m, size_t n, T alpha, cl_mem x, size_t x_offset, size_t x_inc,
                cl_mem y, size_t y_offset, size_t y_inc, cl_mem a, size_t a_offset, size_t a_ld,
                cl_command_queue *queue, cl_event *event = nullptr);

template <typename T>
StatusCode Syr(Layout layout, Triangle uplo, size_t n, T alpha, cl_mem x, size_t x_offset,
               size_t x_inc, cl_mem a, size_t a_offset, size_t a_ld, cl_command_queue *queue,
               cl_event *event = nullptr);

template <typename T>
StatusCode Spr(Layout layout, Triangle uplo, size_t n, T alpha, cl_mem x, size_t x_offset,
               size_t x_inc, cl_mem ap, size_t ap_offset, cl_command_queue *queue,
               cl_event *event = nullptr);

template <typename T>
StatusCode Syr2(Layout layout, Triangle uplo, size_t n, T alpha, cl_mem x, size_t x_offset,
                size_t x_inc, cl_mem y, size_t y_offset, size_t y_inc, cl_mem a, size_t a_offset,
                size_t a_ld, cl_command_queue *queue, cl_event *event = nullptr);

template <typename T>
StatusCode Her2(Layout layout, Triangle uplo, size_t n, T alpha, cl_mem x, size_t x_offset,
                size_t x_inc, cl_mem y, size_t y_offset, size_t y_inc, cl_mem a, size_t a_offset,
                size_t a_ld, cl_command_queue *queue, cl_event *event = nullptr);

template <typename T>
StatusCode Spr2(Layout layout, Triangle uplo, size_t n, T alpha, cl_mem x, size_t x_offset,
                size_t x_inc, cl_mem y, size_t y_offset, size_t y_inc, cl_mem ap, size_t ap_offset,
                cl_command_queue *queue, cl_event *event = nullptr);

template <typename T>
StatusCode Hpr2(Layout layout, Triangle uplo, size_t n, T alpha, cl_mem x, size_t x_offset,
                size_t x_inc, cl_mem y, size_t y_offset, size_t y_inc, cl_mem ap, size_t ap_offset,
                cl_command_queue *queue, cl_event *event = nullptr);

// In these two T is the real type of alpha, and the elements are std::complex<T>.
template <typename T>
StatusCode Her(Layout layout, Triangle uplo, size_t n, T alpha, cl_mem x, size_t x_offset,
               size_t x_inc, cl_mem a, size_t a_offset, size_t a_ld, cl_command_queue *queue,
               cl_event *event = nullptr);

template <typename T>
StatusCode Hpr(Layout layout, Triangle uplo, size_t n, T alpha, cl_mem x, size_t x_offset,
               size_t x_inc, cl_mem ap, size_t ap_offset, cl_command_queue *queue,
               cl_event *event = nullptr);

// ---- Level 3 ------------------------------------------------------------------------------------

// Hone keeps its own scratch memory: the size is always 0, and the buffer is never touched.
template <typename T>
StatusCode Gemm(Layout layout, Transpose transa, Transpose transb, size_t m, size_t n, size_t k,
                T alpha, cl_mem a, size_t a_offset, size_t a_ld, cl_mem b, size_t b_offset,
                size_t b_ld, T beta, cl_mem c, size_t c_offset, size_t c_ld,
                cl_command_queue *queue, cl_event *event = nullptr, cl_mem temp_buffer = nullptr);

template <typename T>
StatusCode GemmTempBufferSize(Layout layout, Transpose transa, Transpose transb, size_t m, size_t n,
                              size_t k, size_t a_offset, size_t a_ld, size_t b_offset, size_t b_ld,
                              size_t c_offset, size_t c_ld, cl_command_queue *queue, size_t &size);

template <typename T>
StatusCode Symm(Layout layout, Side side, Triangle uplo, size_t m, size_t n, T alpha, cl_mem a,
                size_t a_offset, size_t a_ld, cl_mem b, size_t b_offset, size_t b_ld, T beta,
                cl_mem c, size_t c_offset, size_t c_ld, cl_command_queue *queue,
                cl_event *event = nullptr);

template <typename T>
StatusCode Hemm(Layout layout, Side side, Triangle uplo, size_t m, size_t n, T alpha, cl_mem a,
                size_t a_offset, size_t a_ld, cl_mem b, size_t b_offset, size_t b_ld, T beta,
                cl_mem c, size_t c_offset, size_t c_ld, cl_command_queue *queue,
                cl_event *event = nullptr);

template <typename T>
StatusCode Syrk(Layout layout, Triangle uplo, Transpose trans, size_t n, size_t k, T alpha,
                cl_mem a, size_t a_offset, size_t a_ld, T beta, cl_mem c, size_t c_offset,
                size_t c_ld, cl_command_queue *queue, cl_event *event = nullptr);

template <typename T>
StatusCode Syr2k(Layout layout, Triangle uplo, Transpose trans, size_t n, size_t k, T alpha,
                 cl_mem a, size_t a_offset, size_t a_ld, cl_mem b, size_t b_offset, size_t b_ld,
                 T beta, cl_mem c, size_t c_offset, size_t c_ld, cl_command_queue *queue,
                 cl_event *event = nullptr);

template <typename T>
StatusCode Trmm(Layout layout, Side side, Triangle uplo, Transpose transa, Diagonal diag, size_t m,
                size_t n, T alpha, cl_mem a, size_t a_offset, size_t a_ld, cl_mem b,
                size_t b_offset, size_t b_ld, cl_command_queue *queue, cl_event *event = nullptr);

template <typename T>
StatusCode Trsm(Layout layout, Side side, Triangle uplo, Transpose transa, Diagonal diag, size_t m,
                size_t n, T alpha, cl_mem a, size_t a_offset, size_t a_ld, cl_mem b,
                size_t b_offset, size_t b_ld, cl_command_queue *queue, cl_event *event = nullptr);

// T is the real type of the scalars, and the elements are std::complex<T>.
template <typename T>
StatusCode Herk(Layout layout, Triangle uplo, Transpose trans, size_t n, size_t k, T alpha,
                cl_mem a, size_t a_offset, size_t a_ld, T beta, cl_mem c, size_t c_offset,
                size_t c_ld, cl_command_queue *queue, cl_event *event = nullptr);

// T is complex, and U is the type of its parts.
template <typename T, typename U>
StatusCode Her2k(Layout layout, Triangle uplo, Transpose trans, size_t n, size_t k, T alpha,
                 cl_mem a, size_t a_offset, size_t a_ld, cl_mem b, size_t b_offset, size_t b_ld,
                 U beta, cl_mem c, size_t c_offset, size_t c_ld, cl_command_queue *queue,
                 cl_event *event = nullptr);

// ---- Copies, convolution and batches ------------------------------------------------------------

template <typename T>
StatusCode Omatcopy(Layout layout, Transpose trans, size_t m, size_t n, T alpha, cl_mem a,
                    size_t a_offset, size_t a_ld, cl_mem b, size_t b_offset, size_t b_ld,
                    cl_command_queue *queue, cl_event *event = nullptr);

template <typename T>
StatusCode Im2col(KernelMode mode, size_t channels, size_t height, size_t width, size_t kernel_h,
                  size_t kernel_w, size_t pad_h, size_t pad_w, size_t stride_h, size_t stride_w,
                  size_t dilation_h, size_t dilation_w, cl_mem image, size_t image_offset,
                  cl_mem patches, size_t patches_offset, cl_command_queue *queue,
                  cl_event *event = nullptr);

// Adds to the image.
template <typename T>
StatusCode Col2im(KernelMode mode, size_t channels, size_t height, size_t width, size_t kernel_h,
                  size_t kernel_w, size_t pad_h, size_t pad_w, size_t stride_h, size_t stride_w,
                  size_t dilation_h, size_t dilation_w, cl_mem patches, size_t patches_offset,
                  cl_mem image, size_t image_offset, cl_command_queue *queue,
                  cl_event *event = nullptr);

template <typename T>
StatusCode Convgemm(KernelMode mode, size_t channels, size_t height, size_t width, size_t kernel_h,
                    size_t kernel_w, size_t pad_h, size_t pad_w, size_t stride_h, size_t stride_w,
                    size_t dilation_h, size_t dilation_w, size_t kernel_count, size_t batch_count,
                    cl_mem images, size_t images_offset, cl_mem kernels, size_t kernels_offset,
                    cl_mem outputs, size_t outputs_offset, cl_command_queue *queue,
                    cl_event *event = nullptr);

template <typename T>
StatusCode AxpyBatched(size_t n, const T *alphas, cl_mem x, const size_t *x_offsets, size_t x_inc,
                       cl_mem y, const size_t *y_offsets, size_t y_inc, size_t batch_count,
                       cl_command_queue *queue, cl_event *event = nullptr);

template <typename T>
StatusCode GemmBatched(Layout layout, Transpose transa, Transpose transb, size_t m, size_t n,
                       size_t k, const T *alphas, cl_mem a, const size_t *a_offsets, size_t a_ld,
                       cl_mem b, const size_t *b_offsets, size_t b_ld, const T *betas, cl_mem c,
                       const size_t *c_offsets, size_t c_ld, size_t batch_count,
                       cl_command_queue *queue, cl_event *event = nullptr);

template <typename T>
StatusCode GemmStridedBatched(Layout layout, Transpose transa, Transpose transb, size_t m, size_t n,
                              size_t k, T alpha, cl_mem a, size_t a_offset, size_t a_ld,
                              size_t a_stride, cl_mem b, size_t b_offset, size_t b_ld,
                              size_t b_stride, T beta, cl_mem c, size_t c_offset, size_t c_ld,
                              size_t c_stride, size_t batch_count, cl_command_queue *queue,
                              cl_event *event = nullptr);

// ---- Caches and parameters ----------------------------------------------------------------------

// These are the functions of clblast_c.h.
StatusCode ClearCache();
StatusCode FillCache(cl_device_id device);
StatusCode OverrideParameters(cl_device_id device, const std::string &kernel_name,
                              Precision precision,
                              const std::unordered_map<std::string, size_t> &parameters);

// Sets a kernel's parameters in the map: the last override's, or else a set that CLBlast accepts.
StatusCode RetrieveParameters(cl_device_id device, const std::string &kernel_name,
                              Precision precision,
                              std::unordered_map<std::string, size_t> &parameters);

// These search nothing, and answer as RetrieveParameters does. `hone tune` tunes Hone's kernels.
template <typename T>
StatusCode TuneXaxpy(cl_command_queue *queue, size_t n, double fraction,
                     std::unordered_map<std::string, size_t> &parameters);
template <typename T>
StatusCode TuneXdot(cl_command_queue *queue, size_t n, double fraction,
                    std::unordered_map<std::string, size_t> &parameters);
template <typename T>
StatusCode TuneXgemv(cl_command_queue *queue, size_t m, size_t n, double fraction,
                     std::unordered_map<std::string, size_t> &parameters);
template <typename T>
StatusCode TuneXger(cl_command_queue *queue, size_t m, size_t n, double fraction,
                    std::unordered_map<std::string, size_t> &parameters);
template <typename T>
StatusCode TuneXgemm(cl_command_queue *queue, size_t m, size_t n, size_t k, double fraction,
                     std::unordered_map<std::string, size_t> &parameters);
template <typename T>
StatusCode TuneXgemmDirect(cl_command_queue *queue, size_t m, size_t n, size_t k, double fraction,
                           std::unordered_map<std::string, size_t> &parameters);
template <typename T>
StatusCode TuneCopy(cl_command_queue *queue, size_t m, size_t n, double fraction,
                    std::unordered_map<std::string, size_t> &parameters);
template <typename T>
StatusCode TunePad(cl_command_queue *queue, size_t m, size_t n, double fraction,
                   std::unordered_map<std::string, size_t> &parameters);
template <typename T>
StatusCode TuneTranspose(cl_command_queue *queue, size_t m, size_t n, double fraction,
                         std::unordered_map<std::string, size_t> &parameters);
template <typename T>
StatusCode TunePadtranspose(cl_command_queue *queue, size_t m, size_t n, double fraction,
                            std::unordered_map<std::string, size_t> &parameters);
template <typename T>
StatusCode TuneInvert(cl_command_queue *queue, size_t m, size_t n, size_t k, double fraction,
                      std::unordered_map<std::string, size_t> &parameters);

} // namespace clblast

#endif // CLBLAST_CLBLAST_H_
