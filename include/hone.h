/* Hone: an auto-tuned BLAS for OpenCL devices.
 *
 * This header works on views: a few functions that take any layout, structure and mix of types.
 * hone_blas.h has the same routines under their classic names.
 *
 * Every routine ends, as OpenCL's own commands do, in (wait_count, wait_list, event). It enqueues
 * its work and returns at once. The work starts after the listed events, and *event, unless NULL,
 * completes when all of it is done. A routine that refuses its arguments has enqueued nothing.
 * Every function may be called from any thread.
 *
 * An output may share memory with an input in any way, through buffers or pointers. The result is
 * as if all inputs had been read first.
 *
 * SPDX-License-Identifier: Apache-2.0
 */
#ifndef HONE_H
#define HONE_H

/* Hone needs only OpenCL 1.2. A program that names no version keeps every version's functions. */
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#ifndef CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#endif
#endif
#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define HONE_API __attribute__((visibility("default")))
#else
#define HONE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define HONE_VERSION_MAJOR 0
#define HONE_VERSION_MINOR 1
#define HONE_VERSION_PATCH 0

/* The version of the library in use, such as "0.1.0". */
HONE_API const char *hone_version(void);

/* ---- Errors ---------------------------------------------------------------------------------- */

/* Later versions may add to every enum here. */
typedef enum hone_status {
  HONE_SUCCESS = 0,
  HONE_INVALID_ARGUMENT = 1,   /* a null pointer, an unknown flag, a type that does not suit */
  HONE_INVALID_SIZE = 2,       /* a negative size, or sizes that do not agree */
  HONE_INVALID_STRIDE = 3,     /* a leading dimension or increment that BLAS forbids */
  HONE_INVALID_BUFFER = 4,     /* null, misaligned, not of this context, or a read-only output */
  HONE_BUFFER_TOO_SMALL = 5,   /* the operand reaches outside its buffer or allocation */
  HONE_OVERLAPPING_OUTPUT = 6, /* two results would go to one address */
  HONE_UNSUPPORTED = 7,        /* the device cannot do this: double precision without fp64 */
  HONE_NO_DEVICE = 8,          /* no OpenCL platform, or no device matches HONE_DEVICE */
  HONE_OUT_OF_MEMORY = 9,      /* on the host or on the device */
  HONE_BUILD_FAILED = 10,      /* the driver compiled none of the kernels that could serve */
  HONE_OPENCL_ERROR = 11,      /* any other failure of the driver */
  HONE_FILE_ERROR = 12         /* a file cannot be read or written, or is damaged */
} hone_status;

/* The status's own name, such as "HONE_INVALID_SIZE". */
HONE_API const char *hone_status_name(hone_status status);

/* What went wrong in the calling thread's last failed call, such as "A needs 4096 elements, its
 * buffer holds 4000". The text, like the two details below, lasts until that thread's next call. */
HONE_API const char *hone_error_message(void);

/* The argument at fault, such as "A" or "incx"; "" if the failure was no argument's. */
HONE_API const char *hone_error_argument(void);

/* OpenCL's code, if the driver reported the failure; otherwise CL_SUCCESS. */
HONE_API cl_int hone_error_opencl(void);

/* ---- Handles --------------------------------------------------------------------------------- */

/* A queue, with its scratch memory. Handles on one context and device share compiled kernels. */
typedef struct hone_handle_s *hone_handle;

/* Makes a handle that enqueues on `queue`, in order or out of order, and retains it.
 * HONE_UNSUPPORTED, with the cause, if the queue's device cannot run Hone. */
HONE_API hone_status hone_create(cl_command_queue queue, hone_handle *handle);

/* Makes a handle with a context and an in-order queue of its own, on hone_find_device(NULL). */
HONE_API hone_status hone_create_default(hone_handle *handle);

/* Releases a handle that no thread is calling. Enqueued work goes on. NULL is allowed. */
HONE_API void hone_destroy(hone_handle handle);

/* The handle's OpenCL objects, valid while it lives; NULL for a null handle. */
HONE_API cl_command_queue hone_queue(hone_handle handle);
HONE_API cl_context hone_context(hone_handle handle);
HONE_API cl_device_id hone_device(hone_handle handle);

/* Finds a device by its index in `hone devices`, or by part of its name in any letter case. With
 * NULL the variable HONE_DEVICE selects; without that, a GPU is preferred. It finds only devices
 * that can run Hone. If only others match, HONE_NO_DEVICE gives the cause. */
HONE_API hone_status hone_find_device(const char *selector, cl_device_id *device);

/* What a handle's products of matrices may do: GEMM and its structured relatives, TRMM and
 * convgemm, but no solve. TF32 and SPLIT hold where both factors are HONE_F32, and HALF where both
 * are HONE_F16. A mode is a permission, which a device that gains nothing by it ignores. A new
 * handle takes its mode from HONE_MATH: "default", "tf32", "split", "half" or "narrow". */
typedef enum hone_math {
  HONE_MATH_DEFAULT = 0, /* fp32 arithmetic */
  HONE_MATH_TF32 = 1,    /* inputs may be cut to 11 significant bits; sums stay in fp32 */
  HONE_MATH_SPLIT = 2,   /* inputs may be split into narrow parts that keep fp32's accuracy */
  /* Runs of up to 32 terms may be summed in half precision, where they can overflow, before they
   * are added in fp32. Subnormal halves may count as zero. */
  HONE_MATH_HALF = 3,
  /* Where one factor is HONE_F32 and the other has 16 bits or fewer, both may be rounded to half
   * precision, in which they can overflow. If the other is HONE_BF16, they are rounded to that. */
  HONE_MATH_NARROW = 4
} hone_math;

/* Sets the mode of the calls that start after it. */
HONE_API hone_status hone_set_math(hone_handle handle, hone_math math);

/* HONE_MATH_DEFAULT for a null handle. */
HONE_API hone_math hone_get_math(hone_handle handle);

/* Starts the handle's timer from zero. Its queue must have CL_QUEUE_PROFILING_ENABLE. */
HONE_API hone_status hone_start_timer(hone_handle handle);

/* Waits for the handle's calls since the timer started, and gives the sum of their times on the
 * device, each from the start of its first kernel to the end of its last. Compiling, and waiting
 * for a wait list or for other commands, are left out. */
HONE_API hone_status hone_stop_timer(hone_handle handle, double *seconds);

/* ---- Scalars and views ----------------------------------------------------------------------- */

/* A routine computes in the widest type among its operands, and in fp32 at least. */
typedef enum hone_type {
  HONE_F16 = 1, /* half; needs no cl_khr_fp16 */
  HONE_F32 = 2,
  HONE_F64 = 3,
  HONE_C32 = 4,  /* a pair of F32 */
  HONE_C64 = 5,  /* a pair of F64 */
  HONE_BF16 = 6, /* bfloat16: the upper half of an F32 */
  HONE_I8 = 7,   /* signed; a factor of a product */
  HONE_I32 = 8,  /* signed; the result of an integer GEMM, and LAPACK's pivots and info */
  HONE_U32 = 9,  /* indices only */
  HONE_U64 = 10, /* indices only */
  /* The rest are factors of hone_gemm and hone_gemv, and inputs of hone_copy. */
  HONE_F8_E4M3 = 11, /* OCP's fp8, with no infinity; hone_copy also writes these two */
  HONE_F8_E5M2 = 12,
  /* Quantised types, in GGUF's blocks of 32 elements, or of 256 if the name ends in K. */
  HONE_Q4_0 = 13,
  HONE_Q4_1 = 14,
  HONE_Q5_0 = 15,
  HONE_Q5_1 = 16,
  HONE_Q8_0 = 17,
  HONE_Q4_K = 18,
  HONE_Q5_K = 19,
  HONE_Q6_K = 20,
  HONE_MXFP4 = 21
} hone_type;

/* The bytes in one element; 0 for a quantised or an unknown type. */
HONE_API size_t hone_type_size(hone_type type);

/* The elements and the bytes in one block of a quantised type. Any other type's block is one
 * element, and an unknown type gives 0. */
HONE_API size_t hone_block_length(hone_type type);
HONE_API size_t hone_block_size(hone_type type);

/* Host conversions of half precision; the first rounds to nearest, ties to even. */
HONE_API cl_half hone_half_from_double(double value);
HONE_API double hone_half_to_double(cl_half value);

/* The same for bfloat16. */
HONE_API cl_ushort hone_bfloat16_from_double(double value);
HONE_API double hone_bfloat16_to_double(cl_ushort value);

/* A factor of any type. It is rounded to the type that the routine computes in. */
typedef struct hone_scalar {
  double real, imag;
} hone_scalar;

/* The factors real + 0 i and real + imag i. */
HONE_API hone_scalar hone_real(double real);
HONE_API hone_scalar hone_complex(double real, double imag);

/* These three have CBLAS's values. */
typedef enum hone_layout { HONE_ROW_MAJOR = 101, HONE_COL_MAJOR = 102 } hone_layout;
typedef enum hone_transpose {
  HONE_NO_TRANS = 111,
  HONE_TRANS = 112,
  HONE_CONJ_TRANS = 113
} hone_transpose;
typedef enum hone_triangle { HONE_UPPER = 121, HONE_LOWER = 122 } hone_triangle;

/* A structured matrix is square, and only its one triangle is ever read or written. */
typedef enum hone_structure {
  HONE_GENERAL = 0,
  HONE_SYMMETRIC = 1,
  HONE_HERMITIAN = 2,      /* the diagonal's imaginary parts are read, and written, as zero */
  HONE_TRIANGULAR = 3,     /* zero outside the triangle */
  HONE_UNIT_TRIANGULAR = 4 /* and one on the diagonal, which is not read */
} hone_structure;

typedef enum hone_storage {
  HONE_DENSE = 0,
  HONE_BAND = 1,  /* addressed as dense; zero, and not touched, outside the band */
  HONE_PACKED = 2 /* a triangle without gaps: strides (1, 0) by columns, (0, 1) by rows */
} hone_storage;

typedef enum hone_memory {
  HONE_BUFFER = 0,
  HONE_SVM = 1, /* shared virtual memory, of OpenCL 2.0 */
  HONE_USM = 2  /* unified shared memory, of cl_intel_unified_shared_memory */
} hone_memory;

/* A matrix, a vector (one column) or a batch of them, inside a buffer or behind a pointer. Element
 * (i, j) of matrix b lies at offset + i * row_stride + j * col_stride + b * batch_stride, counted
 * in elements. Strides may be negative and, in an input, zero. An input with a batch of 1 serves
 * the whole batch. Start from one of the functions below, then set any field.
 *
 * A quantised view has a stride of 1 along its blocks, and a whole number of them that way. Its
 * offset and its other strides count bytes, and may have any value. */
typedef struct hone_view {
  cl_mem buffer;
  const char *name; /* what error messages call it; NULL for the parameter's name */
  uint64_t offset;
  int64_t rows, cols, batch;
  int64_t row_stride, col_stride, batch_stride;
  int64_t lower_bands, upper_bands; /* HONE_BAND: the diagonals below and above the main one */
  hone_type type;
  hone_structure structure;
  hone_triangle triangle; /* the stored one, unless HONE_GENERAL */
  hone_storage storage;
  int32_t conjugate;   /* nonzero: an input is read conjugated */
  hone_memory memory;  /* unless HONE_BUFFER, `buffer` is NULL and these two take its place: */
  uint64_t bytes;      /* from `pointer` on; with HONE_USM, 0 for the rest of the allocation */
  const void *pointer; /* an output is written through it */
#if UINTPTR_MAX <= UINT32_MAX
  int32_t padding;
#endif
  /* A second axis of the batch, for products and hone_copy: so many such batches, this far apart.
   * 0 counts as 1. An input with 1 on either axis serves all of that axis. */
  int64_t outer_batch, outer_stride;
} hone_view;

/* Elements side by side from the start of the buffer. */
HONE_API hone_view hone_vector(cl_mem buffer, hone_type type, int64_t length);
HONE_API hone_view hone_matrix(cl_mem buffer, hone_type type, hone_layout layout, int64_t rows,
                               int64_t cols);

/* BLAS's band array, whose columns (rows, if row-major) are `ld` apart. Add to its offset to move
 * it: that already points at element (0, 0). */
HONE_API hone_view hone_band_matrix(cl_mem buffer, hone_type type, hone_layout layout, int64_t rows,
                                    int64_t cols, int64_t lower_bands, int64_t upper_bands,
                                    int64_t ld);

/* BLAS's packed array of n (n + 1) / 2 elements. */
HONE_API hone_view hone_packed_matrix(cl_mem buffer, hone_type type, hone_layout layout, int64_t n,
                                      hone_structure structure, hone_triangle triangle);

/* The same view with a pointer in place of its buffer, which may have been NULL. The pointer may
 * lead anywhere into an allocation of the handle's context, at a multiple of the element's size. No
 * element may lie before it, or past `bytes` from it; the driver knows that limit for USM. OpenCL
 * does not retain an allocation, so keep it until the routine's work is done. */
HONE_API hone_view hone_in_svm(hone_view view, const void *pointer, size_t bytes);
HONE_API hone_view hone_in_usm(hone_view view, const void *pointer);

/* Other views of the same memory. These check nothing; the routine that gets the result does. */
HONE_API hone_view hone_transposed(hone_view view);
HONE_API hone_view hone_conjugated(hone_view view);
HONE_API hone_view hone_structured(hone_view view, hone_structure structure,
                                   hone_triangle triangle);
HONE_API hone_view hone_batched(hone_view view, int64_t batch, int64_t batch_stride);
HONE_API hone_view hone_outer_batched(hone_view view, int64_t outer_batch, int64_t outer_stride);

/* The rows x cols block of a dense view that starts at (row, col), as a general matrix. In a
 * quantised view it must start where one of the type's blocks does. */
HONE_API hone_view hone_block(hone_view view, int64_t row, int64_t col, int64_t rows, int64_t cols);

/* The stored main diagonal of a dense or band view, as a vector. */
HONE_API hone_view hone_main_diagonal(hone_view view);

/* An input of rows x cols that repeats a dense view's one row, one column or one element. So a
 * scalar on the device becomes a factor of hone_had or hone_div. */
HONE_API hone_view hone_broadcast(hone_view view, int64_t rows, int64_t cols);

/* ---- Matrix routines -------------------------------------------------------------------------
 * All take batches. With alpha = 0 the operands that it multiplies are not read, and with beta = 0
 * neither is the output. Operands are all real or all complex. */

/* C = alpha A B + beta C, all dense. One of A and B may be structured (SYMM, HEMM), or else C may
 * be, and then only its triangle is computed (GEMMT, SYRK, HERK). A and B may be HONE_I8, with a C
 * of HONE_I32: then alpha and beta are whole numbers, and the arithmetic wraps at 32 bits. With a
 * real floating-point C, either or both may be HONE_I8, fp8 or quantised, if they are general. */
HONE_API hone_status hone_gemm(hone_handle handle, hone_scalar alpha, hone_view a, hone_view b,
                               hone_scalar beta, hone_view c, cl_uint wait_count,
                               const cl_event *wait_list, cl_event *event);

typedef enum hone_activation {
  HONE_ACTIVATION_NONE = 0,
  HONE_ACTIVATION_RELU = 1, /* 0 if x < 0, and otherwise x, so a NaN stays */
  /* The rest are not for integers. */
  HONE_ACTIVATION_GELU = 2,     /* x (1 + erf(x / sqrt(2))) / 2 */
  HONE_ACTIVATION_SILU = 3,     /* x / (1 + exp(-x)) */
  HONE_ACTIVATION_GELU_TANH = 4 /* x (1 + tanh(sqrt(2 / pi) (x + 0.044715 x^3))) / 2 */
} hone_activation;

/* What is done to an m x n product before it is stored. Start from {0}, which does nothing. Each
 * view has any real floating-point type, or HONE_I32 if C has, and may be a batch. */
typedef struct hone_epilogue {
  /* m x 1, added to every column, or 1 x n, added to every row; absent if its buffer and its
   * pointer are NULL. */
  hone_view bias;
  hone_activation activation;
  /* These are absent if NULL. A size of 1 in any of them is repeated. */
  const hone_view *row_scale;                     /* m x 1: a factor for each row of A B */
  const hone_view *col_scale;                     /* 1 x n: a factor for each column */
  const hone_view *addend;                        /* m x n, such as a mask or a residual */
  const hone_view *gate;                          /* m x n */
  int32_t reserved[128 - 5 * sizeof(void *) / 4]; /* zero */
} hone_epilogue;

/* T = alpha row_scale col_scale A B + beta C + bias + addend, element by element. Then
 * C = activation(T), or with a gate, C = T activation(gate), rounded once to C's type. The operands
 * are those of hone_gemm, but real, and C is general. A NULL epilogue does nothing. */
HONE_API hone_status hone_gemm_fused(hone_handle handle, hone_scalar alpha, hone_view a,
                                     hone_view b, hone_scalar beta, hone_view c,
                                     const hone_epilogue *epilogue, cl_uint wait_count,
                                     const cl_event *wait_list, cl_event *event);

/* Which of a batch of matrices, such as a layer's experts, multiplies each row. Both are vectors of
 * HONE_I32 on the device, with an element for each group of neighbouring rows. One may be NULL. */
typedef struct hone_groups {
  const hone_view *sizes;   /* its rows, where less than 0 is 0; without it, one row each */
  const hone_view *indices; /* its matrix, counted from 0; without it, group g has matrix g */
  int64_t reserved[6];      /* zero */
} hone_groups;

/* hone_gemm_fused for each group's rows of A and C, with its matrix of the batch B. A and C are
 * single general matrices, and a view of the epilogue is one too, or has B's batch. Rows past the
 * last group, and those whose index names no matrix, are left as they are. A quantised B has its
 * blocks along its columns, and A is not quantised. */
HONE_API hone_status hone_gemm_grouped(hone_handle handle, const hone_groups *groups,
                                       hone_scalar alpha, hone_view a, hone_view b,
                                       hone_scalar beta, hone_view c, const hone_epilogue *epilogue,
                                       cl_uint wait_count, const cl_event *wait_list,
                                       cl_event *event);

/* C = alpha A B' + alpha' B A' + beta C, where ' transposes if C is symmetric, and also conjugates
 * if C is Hermitian (SYR2K, HER2K). */
HONE_API hone_status hone_rank_2k(hone_handle handle, hone_scalar alpha, hone_view a, hone_view b,
                                  hone_scalar beta, hone_view c, cl_uint wait_count,
                                  const cl_event *wait_list, cl_event *event);

/* B = alpha A B, for a triangular A. A band or packed A takes a B of one column. For a product
 * from the right, transpose both views. */
HONE_API hone_status hone_trmm(hone_handle handle, hone_scalar alpha, hone_view a, hone_view b,
                               cl_uint wait_count, const cl_event *wait_list, cl_event *event);

/* B = alpha inverse(A) B, by substitution, with the operands of hone_trmm. */
HONE_API hone_status hone_trsm(hone_handle handle, hone_scalar alpha, hone_view a, hone_view b,
                               cl_uint wait_count, const cl_event *wait_list, cl_event *event);

/* y = alpha A x + beta y, for an A of any structure and storage. */
HONE_API hone_status hone_gemv(hone_handle handle, hone_scalar alpha, hone_view a, hone_view x,
                               hone_scalar beta, hone_view y, cl_uint wait_count,
                               const cl_event *wait_list, cl_event *event);

/* A += alpha x transpose(y), on the stored part of A (GER, SYR, HER, SPR, HPR). */
HONE_API hone_status hone_rank_1(hone_handle handle, hone_scalar alpha, hone_view x, hone_view y,
                                 hone_view a, cl_uint wait_count, const cl_event *wait_list,
                                 cl_event *event);

/* A += alpha x y' + alpha' y x', with ' as in hone_rank_2k (SYR2, HER2, SPR2, HPR2). */
HONE_API hone_status hone_rank_2(hone_handle handle, hone_scalar alpha, hone_view x, hone_view y,
                                 hone_view a, cl_uint wait_count, const cl_event *wait_list,
                                 cl_event *event);

/* B = alpha A, converted to B's type, which may be complex where A's is real. A larger B is padded
 * with zeros. A may have any structure and storage; a structured B gets only its triangle. An
 * integer B takes only its own type. A may also be fp8 or quantised, and B fp8. */
HONE_API hone_status hone_copy(hone_handle handle, hone_scalar alpha, hone_view a, hone_view b,
                               cl_uint wait_count, const cl_event *wait_list, cl_event *event);

/* ---- Vector routines -------------------------------------------------------------------------
 * All but hone_rotg and hone_rotmg take batches. A scalar result goes to a view of one element on
 * the device, or to a batch of those. */

/* y = alpha x + beta y */
HONE_API hone_status hone_axpby(hone_handle handle, hone_scalar alpha, hone_view x,
                                hone_scalar beta, hone_view y, cl_uint wait_count,
                                const cl_event *wait_list, cl_event *event);

/* x = alpha x. As in the reference BLAS this always multiplies: 0 times NaN is NaN. */
HONE_API hone_status hone_scal(hone_handle handle, hone_scalar alpha, hone_view x,
                               cl_uint wait_count, const cl_event *wait_list, cl_event *event);

/* z = alpha x y + beta z, element by element. */
HONE_API hone_status hone_had(hone_handle handle, hone_scalar alpha, hone_view x, hone_view y,
                              hone_scalar beta, hone_view z, cl_uint wait_count,
                              const cl_event *wait_list, cl_event *event);

/* z = alpha x / y + beta z, with the operands of hone_had. */
HONE_API hone_status hone_div(hone_handle handle, hone_scalar alpha, hone_view x, hone_view y,
                              hone_scalar beta, hone_view z, cl_uint wait_count,
                              const cl_event *wait_list, cl_event *event);

/* The same, but x / y counts as 0 wherever y is 0. An iteration that has converged exactly then
 * stays where it is. */
HONE_API hone_status hone_div_no_nan(hone_handle handle, hone_scalar alpha, hone_view x,
                                     hone_view y, hone_scalar beta, hone_view z, cl_uint wait_count,
                                     const cl_event *wait_list, cl_event *event);

/* Exchanges x and y. They may share only elements that would be exchanged with themselves. */
HONE_API hone_status hone_swap(hone_handle handle, hone_view x, hone_view y, cl_uint wait_count,
                               const cl_event *wait_list, cl_event *event);

/* (x, y) = (c x + s y, c y - conjugate(s) x) */
HONE_API hone_status hone_rot(hone_handle handle, hone_view x, hone_view y, double c, hone_scalar s,
                              cl_uint wait_count, const cl_event *wait_list, cl_event *event);

/* Applies the modified rotation in the five elements of `param` to real x and y. */
HONE_API hone_status hone_rotm(hone_handle handle, hone_view x, hone_view y, hone_view param,
                               cl_uint wait_count, const cl_event *wait_list, cl_event *event);

/* Computes the rotation (c, s) that zeroes b, as BLAS's ROTG does. c has the real type of a. */
HONE_API hone_status hone_rotg(hone_handle handle, hone_view a, hone_view b, hone_view c,
                               hone_view s, cl_uint wait_count, const cl_event *wait_list,
                               cl_event *event);

/* Computes the five elements of a modified rotation, as BLAS's ROTMG does. */
HONE_API hone_status hone_rotmg(hone_handle handle, hone_view d1, hone_view d2, hone_view x1,
                                hone_view y1, hone_view param, cl_uint wait_count,
                                const cl_event *wait_list, cl_event *event);

/* result = sum of x y. Conjugate x for DOTC; an F64 result gives DSDOT. */
HONE_API hone_status hone_dot(hone_handle handle, hone_view x, hone_view y, hone_view result,
                              cl_uint wait_count, const cl_event *wait_list, cl_event *event);

/* result = addend + sum of x y, summed in double precision whatever the types (SDSDOT). */
HONE_API hone_status hone_dot_wide(hone_handle handle, hone_scalar addend, hone_view x, hone_view y,
                                   hone_view result, cl_uint wait_count, const cl_event *wait_list,
                                   cl_event *event);

/* The magnitude of a complex element is |real| + |imag| here, as in BLAS, except in the norm. An
 * index counts from 0 and is the first among equals; a NaN wins only in first place. */
typedef enum hone_reduction {
  HONE_NRM2 = 1,  /* the Euclidean norm, free of overflow and underflow on the way */
  HONE_ASUM = 2,  /* the sum of magnitudes */
  HONE_SUM = 3,   /* the sum; a real result of a complex x adds both parts */
  HONE_IAMAX = 4, /* the index of the largest magnitude */
  HONE_IAMIN = 5, /* the index of the smallest magnitude */
  HONE_IMAX = 6,  /* the index of the largest value; magnitude, if complex */
  HONE_IMIN = 7,  /* the index of the smallest value; magnitude, if complex */
  /* NumPy's argmax: the index of the first NaN, or else of the largest value. Complex values are
   * ordered by their real parts, and then by their imaginary parts. */
  HONE_ARGMAX = 8
} hone_reduction;

/* Reduces x to one value, or to one index of type HONE_U32 or HONE_U64. An empty x gives 0. */
HONE_API hone_status hone_reduce(hone_handle handle, hone_reduction reduction, hone_view x,
                                 hone_view result, cl_uint wait_count, const cl_event *wait_list,
                                 cl_event *event);

/* ---- Factorisations --------------------------------------------------------------------------
 * These have LAPACK's names, results and storage, and all take batches. The matrices and `tau` of
 * a call share one type: HONE_F32, HONE_F64, HONE_C32 or HONE_C64. Sizes are under 2^31.
 *
 * `info` is one HONE_I32 on the device for each matrix. It gets 0, or the place of the failure,
 * counted from 1. The other matrices of the batch are not affected.
 *
 * `pivots` is a vector whose element i names the row that is exchanged with row i. As HONE_I32 it
 * counts rows from 1, as LAPACK does, and as HONE_U32 from 0. */

/* Cholesky: A = L L' or U' U, in the triangle of a Hermitian A, or of a real symmetric one. `info`
 * is the order of the first leading minor that is not positive. The factor is valid up to there. */
HONE_API hone_status hone_potrf(hone_handle handle, hone_view a, hone_view info, cl_uint wait_count,
                                const cl_event *wait_list, cl_event *event);

/* B = inverse(A) B, from the view that hone_potrf has factorised. */
HONE_API hone_status hone_potrs(hone_handle handle, hone_view a, hone_view b, cl_uint wait_count,
                                const cl_event *wait_list, cl_event *event);

/* Replaces that factor by the triangle of inverse(A). `info` is its diagonal's first zero. */
HONE_API hone_status hone_potri(hone_handle handle, hone_view a, hone_view info, cl_uint wait_count,
                                const cl_event *wait_list, cl_event *event);

/* LU with partial pivoting: P A = L U, for an m x n A and min(m, n) pivots. L's unit diagonal is
 * not stored. `info` is the first zero on U's diagonal, and the factors are complete even then. */
HONE_API hone_status hone_getrf(hone_handle handle, hone_view a, hone_view pivots, hone_view info,
                                cl_uint wait_count, const cl_event *wait_list, cl_event *event);

/* B = inverse(op(A)) B, from what hone_getrf has made of a square A. */
HONE_API hone_status hone_getrs(hone_handle handle, hone_transpose op, hone_view a,
                                hone_view pivots, hone_view b, cl_uint wait_count,
                                const cl_event *wait_list, cl_event *event);

/* Replaces those factors by inverse(A). `info` is the first zero on U's diagonal. */
HONE_API hone_status hone_getri(hone_handle handle, hone_view a, hone_view pivots, hone_view info,
                                cl_uint wait_count, const cl_event *wait_list, cl_event *event);

typedef enum hone_determinant {
  HONE_DETERMINANT = 1, /* with no overflow or underflow on the way */
  HONE_SIGN = 2,        /* the determinant over its magnitude, or 0 */
  HONE_LOG_ABS = 3      /* the natural logarithm of its magnitude; the result is real */
} hone_determinant;

/* One element for each matrix, from what hone_getrf has made of a square A. */
HONE_API hone_status hone_det(hone_handle handle, hone_determinant form, hone_view a,
                              hone_view pivots, hone_view result, cl_uint wait_count,
                              const cl_event *wait_list, cl_event *event);

/* A = op(P) A. HONE_NO_TRANS makes the pivots' exchanges from first to last, and the others undo
 * that. A pivot that names no row of A exchanges nothing. For columns, transpose A. */
HONE_API hone_status hone_laswp(hone_handle handle, hone_transpose op, hone_view pivots,
                                hone_view a, cl_uint wait_count, const cl_event *wait_list,
                                cl_event *event);

/* Inverts a triangular A in place. `info` is the first zero on its diagonal. */
HONE_API hone_status hone_trtri(hone_handle handle, hone_view a, hone_view info, cl_uint wait_count,
                                const cl_event *wait_list, cl_event *event);

/* Householder QR of an m x n A. R takes the upper triangle. Q is the product of the min(m, n)
 * reflectors I - tau v v', whose vectors lie below the diagonal without their leading 1. */
HONE_API hone_status hone_geqrf(hone_handle handle, hone_view a, hone_view tau, cl_uint wait_count,
                                const cl_event *wait_list, cl_event *event);

/* C = op(Q) C, for the square Q of the reflectors in `tau` and in as many columns of A (ORMQR,
 * UNMQR). For a product from the right, transpose C and Q. */
HONE_API hone_status hone_unmqr(hone_handle handle, hone_transpose op, hone_view a, hone_view tau,
                                hone_view c, cl_uint wait_count, const cl_event *wait_list,
                                cl_event *event);

/* Replaces an m x n A by the first n columns of that Q (ORGQR, UNGQR). m is n at least, and there
 * are n reflectors at most. */
HONE_API hone_status hone_ungqr(hone_handle handle, hone_view a, hone_view tau, cl_uint wait_count,
                                const cl_event *wait_list, cl_event *event);

/* Solves op(A) X = B for an m x n op(A) of full rank: in least squares if m > n, and with the least
 * norm if m < n. B has max(m, n) rows. The first m hold the right-hand sides, and the first n get
 * X. The norm of the rest of a column is that of its residual. A gets its QR or LQ factors, and
 * `info` is the first zero on their diagonal. */
HONE_API hone_status hone_gels(hone_handle handle, hone_transpose op, hone_view a, hone_view b,
                               hone_view info, cl_uint wait_count, const cl_event *wait_list,
                               cl_event *event);

/* The same for an A of any rank, which is destroyed: X has the least norm among the solutions in
 * least squares, and B tells the residual only if the rank is n. `rank` is one HONE_I32 for each
 * matrix. It gets the order of the largest leading triangle of A's QR with column pivoting whose
 * estimated condition number is 1 / rcond at most. */
HONE_API hone_status hone_gelsy(hone_handle handle, double rcond, hone_view a, hone_view b,
                                hone_view rank, cl_uint wait_count, const cl_event *wait_list,
                                cl_event *event);

/* ---- Eigenvalues and singular values -----------------------------------------------------------
 * These take the types of the factorisations, and batches. A is only read, and `values` is a vector
 * of its real type. Vectors that are NULL are not computed. `info` gets 0, or one of these. */

typedef enum hone_failure {
  HONE_NOT_FINITE = 1,   /* A holds an infinity or a NaN; the values are NaN */
  HONE_NOT_CONVERGED = 2 /* the results may be inaccurate */
} hone_failure;

/* A = V diag(values) V', for a Hermitian A, or a real symmetric one. The values ascend, and V is
 * unitary. */
HONE_API hone_status hone_heev(hone_handle handle, hone_view a, hone_view values,
                               const hone_view *v, hone_view info, cl_uint wait_count,
                               const cl_event *wait_list, cl_event *event);

/* A = U diag(values) VH, for an m x n A and k = min(m, n) values, which descend. U is m x k, or
 * m x m for all its columns. VH is k x n, or n x n. */
HONE_API hone_status hone_gesvd(hone_handle handle, hone_view a, hone_view values,
                                const hone_view *u, const hone_view *vh, hone_view info,
                                cl_uint wait_count, const cl_event *wait_list, cl_event *event);

/* ---- Batches by list ------------------------------------------------------------------------- */

/* One problem of a list. The list is copied before the call returns. */
typedef struct hone_batch_item {
  hone_scalar alpha, beta;
  uint64_t offsets[4]; /* added to the views' offsets, in the views' order; the rest are unused */
} hone_batch_item;

/* hone_gemm for each item, on single general matrices. */
HONE_API hone_status hone_gemm_list(hone_handle handle, int64_t count, const hone_batch_item *items,
                                    hone_view a, hone_view b, hone_view c, cl_uint wait_count,
                                    const cl_event *wait_list, cl_event *event);

/* hone_axpby for each item, on single vectors. */
HONE_API hone_status hone_axpby_list(hone_handle handle, int64_t count,
                                     const hone_batch_item *items, hone_view x, hone_view y,
                                     cl_uint wait_count, const cl_event *wait_list,
                                     cl_event *event);

/* ---- Convolution -----------------------------------------------------------------------------
 * All take batches. An image is a vector of channels * height * width elements, width fastest. Its
 * matrix of patches has a row for each of the out_h * out_w window positions, out_w fastest, and a
 * column for each of the channels * kernel_h * kernel_w taps, kernel_w fastest, where
 *   out_h = (height + 2 pad_h - dilation_h (kernel_h - 1) - 1) / stride_h + 1,
 * and 1 if the window is larger than the padded image. With `channels_last` (NHWC), the channel is
 * the fastest in both the image and the taps. */

typedef struct hone_window {
  int64_t channels, height, width;
  int64_t kernel_h, kernel_w, pad_h, pad_w, stride_h, stride_w, dilation_h, dilation_w;
  int64_t flip;          /* nonzero reverses each channel's taps: convolution, not correlation */
  int64_t channels_last; /* not for hone_col2im */
  /* For hone_convgemm: the channels and the result's columns are cut into so many groups, each of
   * which is a convolution of its own. `kernels` has the taps of one group. 0 counts as 1. */
  int64_t groups;
  int64_t reserved[2]; /* zero */
} hone_window;

/* Gives out_h and out_w. */
HONE_API hone_status hone_window_output(const hone_window *window, int64_t *out_h, int64_t *out_w);

/* Writes the image's matrix of patches. */
HONE_API hone_status hone_im2col(hone_handle handle, const hone_window *window, hone_view image,
                                 hone_view patches, cl_uint wait_count, const cl_event *wait_list,
                                 cl_event *event);

/* image = beta image + the patches, each added back to where it came from. */
HONE_API hone_status hone_col2im(hone_handle handle, const hone_window *window, hone_view patches,
                                 hone_scalar beta, hone_view image, cl_uint wait_count,
                                 const cl_event *wait_list, cl_event *event);

/* result = alpha patches(image) kernels + beta result, without storing the patches. `kernels` and
 * `result` have a column for each output channel. */
HONE_API hone_status hone_convgemm(hone_handle handle, const hone_window *window, hone_scalar alpha,
                                   hone_view image, hone_view kernels, hone_scalar beta,
                                   hone_view result, cl_uint wait_count, const cl_event *wait_list,
                                   cl_event *event);

/* The same with the epilogue of hone_gemm_fused, where a bias of 1 x n has a value for each output
 * channel. */
HONE_API hone_status hone_convgemm_fused(hone_handle handle, const hone_window *window,
                                         hone_scalar alpha, hone_view image, hone_view kernels,
                                         hone_scalar beta, hone_view result,
                                         const hone_epilogue *epilogue, cl_uint wait_count,
                                         const cl_event *wait_list, cl_event *event);

/* ---- Choosing kernels ------------------------------------------------------------------------ */

/* Makes this handle run a kernel family ("gemm") in one precision with the given solver and
 * parameters ("tiled tile_m=64 tile_n=64"); those left out take the solver's defaults. A solver's
 * name alone ("tiled") runs it with the best parameters known for each problem. Parameters that
 * the device cannot run are refused. NULL parameters remove the pin. `type` is that of the inputs,
 * or for "gemm_few" of the few columns, and the pin holds in each of that type's modes in which its
 * solver can run. */
HONE_API hone_status hone_pin(hone_handle handle, const char *family, hone_type type,
                              const char *parameters);

typedef struct hone_choice {
  char family[32];        /* "gemm" */
  char shape_class[32];   /* "large" */
  char parameters[448];   /* the solver and its parameters, as hone_pin takes them */
  char origin[256];       /* where they came from, in words */
  char passed_over[1024]; /* why preferred solvers do not run: a line "solver: reason" for each */
  char problem[128];      /* what the family is handed: "sgemv 4096 4096" */
  char reserved[128];
} hone_choice;

/* Tells what would run a problem written as in a workload file: "sgemm 4096 4096 4096 tn". That is
 * checked and planned as its call would be, but in the mode that it names ("tf32gemm"), whatever
 * the handle's. It compiles the kernels, since their limits are part of the choice, and enqueues
 * nothing. Of several choices it gives the one with the most arithmetic. Where the kernel has
 * nothing to tune, only `origin` has text. */
HONE_API hone_status hone_explain(hone_handle handle, const char *problem, hone_choice *choice);

/* One launch of a kernel. */
typedef struct hone_step {
  char kernel[32];
  hone_choice choice; /* that it serves, with no `passed_over` */
  int64_t work_groups, group_size;
  int64_t split;         /* the pieces that a product's sums are cut into (split-K), or 1 */
  int64_t scratch_bytes; /* in use while it runs */
  int64_t reserved[8];
} hone_step;

/* As hone_explain, but gives the number of the call's steps, and the first `room` of them. */
HONE_API hone_status hone_explain_steps(hone_handle handle, const char *problem, size_t room,
                                        hone_step *steps, size_t *count);

/* ---- Compiling ahead ------------------------------------------------------------------------- */

/* Hears, on the calling thread, how many kernels are done. The total grows if the driver refuses a
 * kernel, and another takes its place. */
typedef void (*hone_progress)(int64_t done, int64_t total, void *context);

/* Compiles the kernels of a workload's problems on a thread for each core, and keeps them on disk.
 * Those calls then compile nothing, in this process or a later one. `workload` has a problem a
 * line, as HONE_RECORD writes them: "sgemm 768 1..512+1 768 beta=1". `progress` may be NULL. A line
 * that is no problem fails the call before any work. One that the device cannot run fails it after
 * the others are prepared. The message names the line. */
HONE_API hone_status hone_prepare(hone_handle handle, const char *workload, hone_progress progress,
                                  void *context);

/* The same for the workload in a file. */
HONE_API hone_status hone_prepare_file(hone_handle handle, const char *path, hone_progress progress,
                                       void *context);

#ifdef __cplusplus
}
#endif

#endif /* HONE_H */
