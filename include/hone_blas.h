/* Hone's routines under their classic names, with the semantics of Netlib's BLAS.
 *
 * The first letter is the precision: h (half), s (float), d (double), c (complex float) or
 * z (complex double). Half routines compute in fp32, so their scalars are floats.
 *
 * The arguments are CBLAS's, in its order, after a handle. An array becomes a buffer and an offset
 * that counts elements. With a negative increment the offset is still the vector's lowest address.
 * A scalar result goes to a buffer too, so that no call waits for the device. Errors, events and
 * threads are as in hone.h.
 *
 * With alpha = 0 the operands that it multiplies are not read, and with beta = 0 neither is the
 * output. Only the `uplo` triangle of a structured matrix is touched. op(A) is A, its transpose or
 * its adjoint (the conjugate transpose), as `trans` says.
 *
 * SPDX-License-Identifier: Apache-2.0
 */
#ifndef HONE_BLAS_H
#define HONE_BLAS_H

#include "hone.h"

#ifdef __cplusplus
extern "C" {
#endif

/* These have CBLAS's values, like hone_layout and hone_triangle. */
typedef enum hone_diagonal { HONE_NON_UNIT = 131, HONE_UNIT = 132 } hone_diagonal;
typedef enum hone_side { HONE_LEFT = 141, HONE_RIGHT = 142 } hone_side;

/* The last three parameters of every routine. Pass 0, NULL, NULL to use none. */
#define HONE_EVENTS cl_uint wait_count, const cl_event *wait_list, cl_event *event

/* ---- Level 1 -----------------------------------------------------------------------------------
 * A negative n is an empty vector. An input may have an increment of 0. The routines of one vector
 * (scal, and all from nrm2 on) take it as empty if incx <= 0, except that nrm2 follows any
 * increment. */

/* Exchanges x and y. */
HONE_API hone_status hone_hswap(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy,
                                HONE_EVENTS);
HONE_API hone_status hone_sswap(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy,
                                HONE_EVENTS);
HONE_API hone_status hone_dswap(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy,
                                HONE_EVENTS);
HONE_API hone_status hone_cswap(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy,
                                HONE_EVENTS);
HONE_API hone_status hone_zswap(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy,
                                HONE_EVENTS);

/* x = alpha x. This always multiplies: 0 times NaN is NaN. */
HONE_API hone_status hone_hscal(hone_handle handle, int64_t n, float alpha, cl_mem x,
                                uint64_t x_offset, int64_t incx, HONE_EVENTS);
HONE_API hone_status hone_sscal(hone_handle handle, int64_t n, float alpha, cl_mem x,
                                uint64_t x_offset, int64_t incx, HONE_EVENTS);
HONE_API hone_status hone_dscal(hone_handle handle, int64_t n, double alpha, cl_mem x,
                                uint64_t x_offset, int64_t incx, HONE_EVENTS);
HONE_API hone_status hone_cscal(hone_handle handle, int64_t n, cl_float2 alpha, cl_mem x,
                                uint64_t x_offset, int64_t incx, HONE_EVENTS);
HONE_API hone_status hone_zscal(hone_handle handle, int64_t n, cl_double2 alpha, cl_mem x,
                                uint64_t x_offset, int64_t incx, HONE_EVENTS);
HONE_API hone_status hone_csscal(hone_handle handle, int64_t n, float alpha, cl_mem x,
                                 uint64_t x_offset, int64_t incx, HONE_EVENTS);
HONE_API hone_status hone_zdscal(hone_handle handle, int64_t n, double alpha, cl_mem x,
                                 uint64_t x_offset, int64_t incx, HONE_EVENTS);

/* y = x */
HONE_API hone_status hone_hcopy(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy,
                                HONE_EVENTS);
HONE_API hone_status hone_scopy(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy,
                                HONE_EVENTS);
HONE_API hone_status hone_dcopy(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy,
                                HONE_EVENTS);
HONE_API hone_status hone_ccopy(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy,
                                HONE_EVENTS);
HONE_API hone_status hone_zcopy(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy,
                                HONE_EVENTS);

/* y = alpha x + y */
HONE_API hone_status hone_haxpy(hone_handle handle, int64_t n, float alpha, cl_mem x,
                                uint64_t x_offset, int64_t incx, cl_mem y, uint64_t y_offset,
                                int64_t incy, HONE_EVENTS);
HONE_API hone_status hone_saxpy(hone_handle handle, int64_t n, float alpha, cl_mem x,
                                uint64_t x_offset, int64_t incx, cl_mem y, uint64_t y_offset,
                                int64_t incy, HONE_EVENTS);
HONE_API hone_status hone_daxpy(hone_handle handle, int64_t n, double alpha, cl_mem x,
                                uint64_t x_offset, int64_t incx, cl_mem y, uint64_t y_offset,
                                int64_t incy, HONE_EVENTS);
HONE_API hone_status hone_caxpy(hone_handle handle, int64_t n, cl_float2 alpha, cl_mem x,
                                uint64_t x_offset, int64_t incx, cl_mem y, uint64_t y_offset,
                                int64_t incy, HONE_EVENTS);
HONE_API hone_status hone_zaxpy(hone_handle handle, int64_t n, cl_double2 alpha, cl_mem x,
                                uint64_t x_offset, int64_t incx, cl_mem y, uint64_t y_offset,
                                int64_t incy, HONE_EVENTS);

/* y = alpha x + beta y */
HONE_API hone_status hone_haxpby(hone_handle handle, int64_t n, float alpha, cl_mem x,
                                 uint64_t x_offset, int64_t incx, float beta, cl_mem y,
                                 uint64_t y_offset, int64_t incy, HONE_EVENTS);
HONE_API hone_status hone_saxpby(hone_handle handle, int64_t n, float alpha, cl_mem x,
                                 uint64_t x_offset, int64_t incx, float beta, cl_mem y,
                                 uint64_t y_offset, int64_t incy, HONE_EVENTS);
HONE_API hone_status hone_daxpby(hone_handle handle, int64_t n, double alpha, cl_mem x,
                                 uint64_t x_offset, int64_t incx, double beta, cl_mem y,
                                 uint64_t y_offset, int64_t incy, HONE_EVENTS);
HONE_API hone_status hone_caxpby(hone_handle handle, int64_t n, cl_float2 alpha, cl_mem x,
                                 uint64_t x_offset, int64_t incx, cl_float2 beta, cl_mem y,
                                 uint64_t y_offset, int64_t incy, HONE_EVENTS);
HONE_API hone_status hone_zaxpby(hone_handle handle, int64_t n, cl_double2 alpha, cl_mem x,
                                 uint64_t x_offset, int64_t incx, cl_double2 beta, cl_mem y,
                                 uint64_t y_offset, int64_t incy, HONE_EVENTS);

/* z = alpha x y + beta z, element by element. z may be the very same vector as x or y. */
HONE_API hone_status hone_hhad(hone_handle handle, int64_t n, float alpha, cl_mem x,
                               uint64_t x_offset, int64_t incx, cl_mem y, uint64_t y_offset,
                               int64_t incy, float beta, cl_mem z, uint64_t z_offset, int64_t incz,
                               HONE_EVENTS);
HONE_API hone_status hone_shad(hone_handle handle, int64_t n, float alpha, cl_mem x,
                               uint64_t x_offset, int64_t incx, cl_mem y, uint64_t y_offset,
                               int64_t incy, float beta, cl_mem z, uint64_t z_offset, int64_t incz,
                               HONE_EVENTS);
HONE_API hone_status hone_dhad(hone_handle handle, int64_t n, double alpha, cl_mem x,
                               uint64_t x_offset, int64_t incx, cl_mem y, uint64_t y_offset,
                               int64_t incy, double beta, cl_mem z, uint64_t z_offset, int64_t incz,
                               HONE_EVENTS);
HONE_API hone_status hone_chad(hone_handle handle, int64_t n, cl_float2 alpha, cl_mem x,
                               uint64_t x_offset, int64_t incx, cl_mem y, uint64_t y_offset,
                               int64_t incy, cl_float2 beta, cl_mem z, uint64_t z_offset,
                               int64_t incz, HONE_EVENTS);
HONE_API hone_status hone_zhad(hone_handle handle, int64_t n, cl_double2 alpha, cl_mem x,
                               uint64_t x_offset, int64_t incx, cl_mem y, uint64_t y_offset,
                               int64_t incy, cl_double2 beta, cl_mem z, uint64_t z_offset,
                               int64_t incz, HONE_EVENTS);

/* (x, y) = (c x + s y, c y - conjugate(s) x) */
HONE_API hone_status hone_hrot(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                               int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy, float c,
                               float s, HONE_EVENTS);
HONE_API hone_status hone_srot(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                               int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy, float c,
                               float s, HONE_EVENTS);
HONE_API hone_status hone_drot(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                               int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy, double c,
                               double s, HONE_EVENTS);
HONE_API hone_status hone_crot(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                               int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy, float c,
                               cl_float2 s, HONE_EVENTS);
HONE_API hone_status hone_zrot(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                               int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy, double c,
                               cl_double2 s, HONE_EVENTS);
HONE_API hone_status hone_csrot(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy, float c,
                                float s, HONE_EVENTS);
HONE_API hone_status hone_zdrot(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy, double c,
                                double s, HONE_EVENTS);

/* Computes the rotation (c, s) that zeroes b, and leaves the rotated value in a. c is real. The
 * real routines leave in b a number from which c and s can be recovered. */
HONE_API hone_status hone_hrotg(hone_handle handle, cl_mem a, uint64_t a_offset, cl_mem b,
                                uint64_t b_offset, cl_mem c, uint64_t c_offset, cl_mem s,
                                uint64_t s_offset, HONE_EVENTS);
HONE_API hone_status hone_srotg(hone_handle handle, cl_mem a, uint64_t a_offset, cl_mem b,
                                uint64_t b_offset, cl_mem c, uint64_t c_offset, cl_mem s,
                                uint64_t s_offset, HONE_EVENTS);
HONE_API hone_status hone_drotg(hone_handle handle, cl_mem a, uint64_t a_offset, cl_mem b,
                                uint64_t b_offset, cl_mem c, uint64_t c_offset, cl_mem s,
                                uint64_t s_offset, HONE_EVENTS);
HONE_API hone_status hone_crotg(hone_handle handle, cl_mem a, uint64_t a_offset, cl_mem b,
                                uint64_t b_offset, cl_mem c, uint64_t c_offset, cl_mem s,
                                uint64_t s_offset, HONE_EVENTS);
HONE_API hone_status hone_zrotg(hone_handle handle, cl_mem a, uint64_t a_offset, cl_mem b,
                                uint64_t b_offset, cl_mem c, uint64_t c_offset, cl_mem s,
                                uint64_t s_offset, HONE_EVENTS);

/* Applies the modified rotation in the five elements of param to x and y. */
HONE_API hone_status hone_hrotm(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy,
                                cl_mem param, uint64_t param_offset, HONE_EVENTS);
HONE_API hone_status hone_srotm(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy,
                                cl_mem param, uint64_t param_offset, HONE_EVENTS);
HONE_API hone_status hone_drotm(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy,
                                cl_mem param, uint64_t param_offset, HONE_EVENTS);

/* Computes the modified rotation that zeroes y1, and updates d1, d2 and x1. */
HONE_API hone_status hone_hrotmg(hone_handle handle, cl_mem d1, uint64_t d1_offset, cl_mem d2,
                                 uint64_t d2_offset, cl_mem x1, uint64_t x1_offset, cl_mem y1,
                                 uint64_t y1_offset, cl_mem param, uint64_t param_offset,
                                 HONE_EVENTS);
HONE_API hone_status hone_srotmg(hone_handle handle, cl_mem d1, uint64_t d1_offset, cl_mem d2,
                                 uint64_t d2_offset, cl_mem x1, uint64_t x1_offset, cl_mem y1,
                                 uint64_t y1_offset, cl_mem param, uint64_t param_offset,
                                 HONE_EVENTS);
HONE_API hone_status hone_drotmg(hone_handle handle, cl_mem d1, uint64_t d1_offset, cl_mem d2,
                                 uint64_t d2_offset, cl_mem x1, uint64_t x1_offset, cl_mem y1,
                                 uint64_t y1_offset, cl_mem param, uint64_t param_offset,
                                 HONE_EVENTS);

/* result = the sum of x y; dotc conjugates x. */
HONE_API hone_status hone_hdot(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                               int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy,
                               cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_sdot(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                               int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy,
                               cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_ddot(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                               int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy,
                               cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_cdotu(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy,
                                cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_zdotu(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy,
                                cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_cdotc(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy,
                                cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_zdotc(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy,
                                cl_mem result, uint64_t result_offset, HONE_EVENTS);

/* The same for vectors of floats, summed in double precision. sdsdot adds sb and stores a float;
 * dsdot stores a double. */
HONE_API hone_status hone_sdsdot(hone_handle handle, int64_t n, float sb, cl_mem x,
                                 uint64_t x_offset, int64_t incx, cl_mem y, uint64_t y_offset,
                                 int64_t incy, cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_dsdot(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy,
                                cl_mem result, uint64_t result_offset, HONE_EVENTS);

/* result = the Euclidean norm of x, free of overflow and underflow on the way. It is real, and
 * result_offset counts real elements, as in asum and sum. */
HONE_API hone_status hone_hnrm2(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_snrm2(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_dnrm2(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_scnrm2(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                 int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_dznrm2(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                 int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);

/* result = the sum of |real| + |imag| */
HONE_API hone_status hone_hasum(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_sasum(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_dasum(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_scasum(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                 int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_dzasum(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                 int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);

/* result = the sum of real + imag */
HONE_API hone_status hone_hsum(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                               int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_ssum(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                               int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_dsum(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                               int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_scsum(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_dzsum(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);

/* result = the index of the largest |real| + |imag|: a cl_ulong that counts from 0, the first among
 * equals, and 0 for an empty x. */
HONE_API hone_status hone_ihamax(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                 int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_isamax(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                 int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_idamax(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                 int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_icamax(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                 int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_izamax(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                 int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);

/* As iamax, for the smallest. */
HONE_API hone_status hone_ihamin(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                 int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_isamin(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                 int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_idamin(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                 int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_icamin(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                 int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_izamin(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                 int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);

/* As iamax and iamin, but real values keep their signs. */
HONE_API hone_status hone_ihmax(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_ismax(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_idmax(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_icmax(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_izmax(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_ihmin(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_ismin(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_idmin(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_icmin(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);
HONE_API hone_status hone_izmin(hone_handle handle, int64_t n, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem result, uint64_t result_offset, HONE_EVENTS);

/* ---- Level 2 -----------------------------------------------------------------------------------
 * No increment may be 0. A band has kl diagonals below the main one and ku above, or k in its
 * triangle. AP is a packed triangle of n (n + 1) / 2 elements. */

/* y = alpha op(A) x + beta y, for an m x n A, dense (gemv) or a band (gbmv). If m or n is 0, y is
 * left as it is. */
HONE_API hone_status hone_hgemv(hone_handle handle, hone_layout layout, hone_transpose trans,
                                int64_t m, int64_t n, float alpha, cl_mem a, uint64_t a_offset,
                                int64_t lda, cl_mem x, uint64_t x_offset, int64_t incx, float beta,
                                cl_mem y, uint64_t y_offset, int64_t incy, HONE_EVENTS);
HONE_API hone_status hone_sgemv(hone_handle handle, hone_layout layout, hone_transpose trans,
                                int64_t m, int64_t n, float alpha, cl_mem a, uint64_t a_offset,
                                int64_t lda, cl_mem x, uint64_t x_offset, int64_t incx, float beta,
                                cl_mem y, uint64_t y_offset, int64_t incy, HONE_EVENTS);
HONE_API hone_status hone_dgemv(hone_handle handle, hone_layout layout, hone_transpose trans,
                                int64_t m, int64_t n, double alpha, cl_mem a, uint64_t a_offset,
                                int64_t lda, cl_mem x, uint64_t x_offset, int64_t incx, double beta,
                                cl_mem y, uint64_t y_offset, int64_t incy, HONE_EVENTS);
HONE_API hone_status hone_cgemv(hone_handle handle, hone_layout layout, hone_transpose trans,
                                int64_t m, int64_t n, cl_float2 alpha, cl_mem a, uint64_t a_offset,
                                int64_t lda, cl_mem x, uint64_t x_offset, int64_t incx,
                                cl_float2 beta, cl_mem y, uint64_t y_offset, int64_t incy,
                                HONE_EVENTS);
HONE_API hone_status hone_zgemv(hone_handle handle, hone_layout layout, hone_transpose trans,
                                int64_t m, int64_t n, cl_double2 alpha, cl_mem a, uint64_t a_offset,
                                int64_t lda, cl_mem x, uint64_t x_offset, int64_t incx,
                                cl_double2 beta, cl_mem y, uint64_t y_offset, int64_t incy,
                                HONE_EVENTS);
HONE_API hone_status hone_hgbmv(hone_handle handle, hone_layout layout, hone_transpose trans,
                                int64_t m, int64_t n, int64_t kl, int64_t ku, float alpha, cl_mem a,
                                uint64_t a_offset, int64_t lda, cl_mem x, uint64_t x_offset,
                                int64_t incx, float beta, cl_mem y, uint64_t y_offset, int64_t incy,
                                HONE_EVENTS);
HONE_API hone_status hone_sgbmv(hone_handle handle, hone_layout layout, hone_transpose trans,
                                int64_t m, int64_t n, int64_t kl, int64_t ku, float alpha, cl_mem a,
                                uint64_t a_offset, int64_t lda, cl_mem x, uint64_t x_offset,
                                int64_t incx, float beta, cl_mem y, uint64_t y_offset, int64_t incy,
                                HONE_EVENTS);
HONE_API hone_status hone_dgbmv(hone_handle handle, hone_layout layout, hone_transpose trans,
                                int64_t m, int64_t n, int64_t kl, int64_t ku, double alpha,
                                cl_mem a, uint64_t a_offset, int64_t lda, cl_mem x,
                                uint64_t x_offset, int64_t incx, double beta, cl_mem y,
                                uint64_t y_offset, int64_t incy, HONE_EVENTS);
HONE_API hone_status hone_cgbmv(hone_handle handle, hone_layout layout, hone_transpose trans,
                                int64_t m, int64_t n, int64_t kl, int64_t ku, cl_float2 alpha,
                                cl_mem a, uint64_t a_offset, int64_t lda, cl_mem x,
                                uint64_t x_offset, int64_t incx, cl_float2 beta, cl_mem y,
                                uint64_t y_offset, int64_t incy, HONE_EVENTS);
HONE_API hone_status hone_zgbmv(hone_handle handle, hone_layout layout, hone_transpose trans,
                                int64_t m, int64_t n, int64_t kl, int64_t ku, cl_double2 alpha,
                                cl_mem a, uint64_t a_offset, int64_t lda, cl_mem x,
                                uint64_t x_offset, int64_t incx, cl_double2 beta, cl_mem y,
                                uint64_t y_offset, int64_t incy, HONE_EVENTS);

/* y = alpha A x + beta y, for a symmetric A: dense (symv), a band (sbmv) or packed (spmv). */
HONE_API hone_status hone_hsymv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, float alpha, cl_mem a, uint64_t a_offset, int64_t lda,
                                cl_mem x, uint64_t x_offset, int64_t incx, float beta, cl_mem y,
                                uint64_t y_offset, int64_t incy, HONE_EVENTS);
HONE_API hone_status hone_ssymv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, float alpha, cl_mem a, uint64_t a_offset, int64_t lda,
                                cl_mem x, uint64_t x_offset, int64_t incx, float beta, cl_mem y,
                                uint64_t y_offset, int64_t incy, HONE_EVENTS);
HONE_API hone_status hone_dsymv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, double alpha, cl_mem a, uint64_t a_offset, int64_t lda,
                                cl_mem x, uint64_t x_offset, int64_t incx, double beta, cl_mem y,
                                uint64_t y_offset, int64_t incy, HONE_EVENTS);
HONE_API hone_status hone_csymv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, cl_float2 alpha, cl_mem a, uint64_t a_offset,
                                int64_t lda, cl_mem x, uint64_t x_offset, int64_t incx,
                                cl_float2 beta, cl_mem y, uint64_t y_offset, int64_t incy,
                                HONE_EVENTS);
HONE_API hone_status hone_zsymv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, cl_double2 alpha, cl_mem a, uint64_t a_offset,
                                int64_t lda, cl_mem x, uint64_t x_offset, int64_t incx,
                                cl_double2 beta, cl_mem y, uint64_t y_offset, int64_t incy,
                                HONE_EVENTS);
HONE_API hone_status hone_hsbmv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, int64_t k, float alpha, cl_mem a, uint64_t a_offset,
                                int64_t lda, cl_mem x, uint64_t x_offset, int64_t incx, float beta,
                                cl_mem y, uint64_t y_offset, int64_t incy, HONE_EVENTS);
HONE_API hone_status hone_ssbmv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, int64_t k, float alpha, cl_mem a, uint64_t a_offset,
                                int64_t lda, cl_mem x, uint64_t x_offset, int64_t incx, float beta,
                                cl_mem y, uint64_t y_offset, int64_t incy, HONE_EVENTS);
HONE_API hone_status hone_dsbmv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, int64_t k, double alpha, cl_mem a, uint64_t a_offset,
                                int64_t lda, cl_mem x, uint64_t x_offset, int64_t incx, double beta,
                                cl_mem y, uint64_t y_offset, int64_t incy, HONE_EVENTS);
HONE_API hone_status hone_csbmv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, int64_t k, cl_float2 alpha, cl_mem a, uint64_t a_offset,
                                int64_t lda, cl_mem x, uint64_t x_offset, int64_t incx,
                                cl_float2 beta, cl_mem y, uint64_t y_offset, int64_t incy,
                                HONE_EVENTS);
HONE_API hone_status hone_zsbmv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, int64_t k, cl_double2 alpha, cl_mem a, uint64_t a_offset,
                                int64_t lda, cl_mem x, uint64_t x_offset, int64_t incx,
                                cl_double2 beta, cl_mem y, uint64_t y_offset, int64_t incy,
                                HONE_EVENTS);
HONE_API hone_status hone_hspmv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, float alpha, cl_mem ap, uint64_t ap_offset, cl_mem x,
                                uint64_t x_offset, int64_t incx, float beta, cl_mem y,
                                uint64_t y_offset, int64_t incy, HONE_EVENTS);
HONE_API hone_status hone_sspmv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, float alpha, cl_mem ap, uint64_t ap_offset, cl_mem x,
                                uint64_t x_offset, int64_t incx, float beta, cl_mem y,
                                uint64_t y_offset, int64_t incy, HONE_EVENTS);
HONE_API hone_status hone_dspmv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, double alpha, cl_mem ap, uint64_t ap_offset, cl_mem x,
                                uint64_t x_offset, int64_t incx, double beta, cl_mem y,
                                uint64_t y_offset, int64_t incy, HONE_EVENTS);
HONE_API hone_status hone_cspmv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, cl_float2 alpha, cl_mem ap, uint64_t ap_offset, cl_mem x,
                                uint64_t x_offset, int64_t incx, cl_float2 beta, cl_mem y,
                                uint64_t y_offset, int64_t incy, HONE_EVENTS);
HONE_API hone_status hone_zspmv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, cl_double2 alpha, cl_mem ap, uint64_t ap_offset,
                                cl_mem x, uint64_t x_offset, int64_t incx, cl_double2 beta,
                                cl_mem y, uint64_t y_offset, int64_t incy, HONE_EVENTS);

/* y = alpha A x + beta y, for a Hermitian A: dense (hemv), a band (hbmv) or packed (hpmv). */
HONE_API hone_status hone_chemv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, cl_float2 alpha, cl_mem a, uint64_t a_offset,
                                int64_t lda, cl_mem x, uint64_t x_offset, int64_t incx,
                                cl_float2 beta, cl_mem y, uint64_t y_offset, int64_t incy,
                                HONE_EVENTS);
HONE_API hone_status hone_zhemv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, cl_double2 alpha, cl_mem a, uint64_t a_offset,
                                int64_t lda, cl_mem x, uint64_t x_offset, int64_t incx,
                                cl_double2 beta, cl_mem y, uint64_t y_offset, int64_t incy,
                                HONE_EVENTS);
HONE_API hone_status hone_chbmv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, int64_t k, cl_float2 alpha, cl_mem a, uint64_t a_offset,
                                int64_t lda, cl_mem x, uint64_t x_offset, int64_t incx,
                                cl_float2 beta, cl_mem y, uint64_t y_offset, int64_t incy,
                                HONE_EVENTS);
HONE_API hone_status hone_zhbmv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, int64_t k, cl_double2 alpha, cl_mem a, uint64_t a_offset,
                                int64_t lda, cl_mem x, uint64_t x_offset, int64_t incx,
                                cl_double2 beta, cl_mem y, uint64_t y_offset, int64_t incy,
                                HONE_EVENTS);
HONE_API hone_status hone_chpmv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, cl_float2 alpha, cl_mem ap, uint64_t ap_offset, cl_mem x,
                                uint64_t x_offset, int64_t incx, cl_float2 beta, cl_mem y,
                                uint64_t y_offset, int64_t incy, HONE_EVENTS);
HONE_API hone_status hone_zhpmv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, cl_double2 alpha, cl_mem ap, uint64_t ap_offset,
                                cl_mem x, uint64_t x_offset, int64_t incx, cl_double2 beta,
                                cl_mem y, uint64_t y_offset, int64_t incy, HONE_EVENTS);

/* x = op(A) x, for a triangular A: dense (trmv), a band (tbmv) or packed (tpmv). */
HONE_API hone_status hone_htrmv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, hone_diagonal diag, int64_t n, cl_mem a,
                                uint64_t a_offset, int64_t lda, cl_mem x, uint64_t x_offset,
                                int64_t incx, HONE_EVENTS);
HONE_API hone_status hone_strmv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, hone_diagonal diag, int64_t n, cl_mem a,
                                uint64_t a_offset, int64_t lda, cl_mem x, uint64_t x_offset,
                                int64_t incx, HONE_EVENTS);
HONE_API hone_status hone_dtrmv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, hone_diagonal diag, int64_t n, cl_mem a,
                                uint64_t a_offset, int64_t lda, cl_mem x, uint64_t x_offset,
                                int64_t incx, HONE_EVENTS);
HONE_API hone_status hone_ctrmv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, hone_diagonal diag, int64_t n, cl_mem a,
                                uint64_t a_offset, int64_t lda, cl_mem x, uint64_t x_offset,
                                int64_t incx, HONE_EVENTS);
HONE_API hone_status hone_ztrmv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, hone_diagonal diag, int64_t n, cl_mem a,
                                uint64_t a_offset, int64_t lda, cl_mem x, uint64_t x_offset,
                                int64_t incx, HONE_EVENTS);
HONE_API hone_status hone_htbmv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, hone_diagonal diag, int64_t n, int64_t k,
                                cl_mem a, uint64_t a_offset, int64_t lda, cl_mem x,
                                uint64_t x_offset, int64_t incx, HONE_EVENTS);
HONE_API hone_status hone_stbmv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, hone_diagonal diag, int64_t n, int64_t k,
                                cl_mem a, uint64_t a_offset, int64_t lda, cl_mem x,
                                uint64_t x_offset, int64_t incx, HONE_EVENTS);
HONE_API hone_status hone_dtbmv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, hone_diagonal diag, int64_t n, int64_t k,
                                cl_mem a, uint64_t a_offset, int64_t lda, cl_mem x,
                                uint64_t x_offset, int64_t incx, HONE_EVENTS);
HONE_API hone_status hone_ctbmv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, hone_diagonal diag, int64_t n, int64_t k,
                                cl_mem a, uint64_t a_offset, int64_t lda, cl_mem x,
                                uint64_t x_offset, int64_t incx, HONE_EVENTS);
HONE_API hone_status hone_ztbmv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, hone_diagonal diag, int64_t n, int64_t k,
                                cl_mem a, uint64_t a_offset, int64_t lda, cl_mem x,
                                uint64_t x_offset, int64_t incx, HONE_EVENTS);
HONE_API hone_status hone_htpmv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, hone_diagonal diag, int64_t n, cl_mem ap,
                                uint64_t ap_offset, cl_mem x, uint64_t x_offset, int64_t incx,
                                HONE_EVENTS);
HONE_API hone_status hone_stpmv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, hone_diagonal diag, int64_t n, cl_mem ap,
                                uint64_t ap_offset, cl_mem x, uint64_t x_offset, int64_t incx,
                                HONE_EVENTS);
HONE_API hone_status hone_dtpmv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, hone_diagonal diag, int64_t n, cl_mem ap,
                                uint64_t ap_offset, cl_mem x, uint64_t x_offset, int64_t incx,
                                HONE_EVENTS);
HONE_API hone_status hone_ctpmv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, hone_diagonal diag, int64_t n, cl_mem ap,
                                uint64_t ap_offset, cl_mem x, uint64_t x_offset, int64_t incx,
                                HONE_EVENTS);
HONE_API hone_status hone_ztpmv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, hone_diagonal diag, int64_t n, cl_mem ap,
                                uint64_t ap_offset, cl_mem x, uint64_t x_offset, int64_t incx,
                                HONE_EVENTS);

/* x = inverse(op(A)) x, for a triangular A: dense (trsv), a band (tbsv) or packed (tpsv). */
HONE_API hone_status hone_htrsv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, hone_diagonal diag, int64_t n, cl_mem a,
                                uint64_t a_offset, int64_t lda, cl_mem x, uint64_t x_offset,
                                int64_t incx, HONE_EVENTS);
HONE_API hone_status hone_strsv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, hone_diagonal diag, int64_t n, cl_mem a,
                                uint64_t a_offset, int64_t lda, cl_mem x, uint64_t x_offset,
                                int64_t incx, HONE_EVENTS);
HONE_API hone_status hone_dtrsv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, hone_diagonal diag, int64_t n, cl_mem a,
                                uint64_t a_offset, int64_t lda, cl_mem x, uint64_t x_offset,
                                int64_t incx, HONE_EVENTS);
HONE_API hone_status hone_ctrsv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, hone_diagonal diag, int64_t n, cl_mem a,
                                uint64_t a_offset, int64_t lda, cl_mem x, uint64_t x_offset,
                                int64_t incx, HONE_EVENTS);
HONE_API hone_status hone_ztrsv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, hone_diagonal diag, int64_t n, cl_mem a,
                                uint64_t a_offset, int64_t lda, cl_mem x, uint64_t x_offset,
                                int64_t incx, HONE_EVENTS);
HONE_API hone_status hone_htbsv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, hone_diagonal diag, int64_t n, int64_t k,
                                cl_mem a, uint64_t a_offset, int64_t lda, cl_mem x,
                                uint64_t x_offset, int64_t incx, HONE_EVENTS);
HONE_API hone_status hone_stbsv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, hone_diagonal diag, int64_t n, int64_t k,
                                cl_mem a, uint64_t a_offset, int64_t lda, cl_mem x,
                                uint64_t x_offset, int64_t incx, HONE_EVENTS);
HONE_API hone_status hone_dtbsv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, hone_diagonal diag, int64_t n, int64_t k,
                                cl_mem a, uint64_t a_offset, int64_t lda, cl_mem x,
                                uint64_t x_offset, int64_t incx, HONE_EVENTS);
HONE_API hone_status hone_ctbsv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, hone_diagonal diag, int64_t n, int64_t k,
                                cl_mem a, uint64_t a_offset, int64_t lda, cl_mem x,
                                uint64_t x_offset, int64_t incx, HONE_EVENTS);
HONE_API hone_status hone_ztbsv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, hone_diagonal diag, int64_t n, int64_t k,
                                cl_mem a, uint64_t a_offset, int64_t lda, cl_mem x,
                                uint64_t x_offset, int64_t incx, HONE_EVENTS);
HONE_API hone_status hone_htpsv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, hone_diagonal diag, int64_t n, cl_mem ap,
                                uint64_t ap_offset, cl_mem x, uint64_t x_offset, int64_t incx,
                                HONE_EVENTS);
HONE_API hone_status hone_stpsv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, hone_diagonal diag, int64_t n, cl_mem ap,
                                uint64_t ap_offset, cl_mem x, uint64_t x_offset, int64_t incx,
                                HONE_EVENTS);
HONE_API hone_status hone_dtpsv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, hone_diagonal diag, int64_t n, cl_mem ap,
                                uint64_t ap_offset, cl_mem x, uint64_t x_offset, int64_t incx,
                                HONE_EVENTS);
HONE_API hone_status hone_ctpsv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, hone_diagonal diag, int64_t n, cl_mem ap,
                                uint64_t ap_offset, cl_mem x, uint64_t x_offset, int64_t incx,
                                HONE_EVENTS);
HONE_API hone_status hone_ztpsv(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, hone_diagonal diag, int64_t n, cl_mem ap,
                                uint64_t ap_offset, cl_mem x, uint64_t x_offset, int64_t incx,
                                HONE_EVENTS);

/* A += alpha x transpose(y), for an m x n A; gerc conjugates y. */
HONE_API hone_status hone_hger(hone_handle handle, hone_layout layout, int64_t m, int64_t n,
                               float alpha, cl_mem x, uint64_t x_offset, int64_t incx, cl_mem y,
                               uint64_t y_offset, int64_t incy, cl_mem a, uint64_t a_offset,
                               int64_t lda, HONE_EVENTS);
HONE_API hone_status hone_sger(hone_handle handle, hone_layout layout, int64_t m, int64_t n,
                               float alpha, cl_mem x, uint64_t x_offset, int64_t incx, cl_mem y,
                               uint64_t y_offset, int64_t incy, cl_mem a, uint64_t a_offset,
                               int64_t lda, HONE_EVENTS);
HONE_API hone_status hone_dger(hone_handle handle, hone_layout layout, int64_t m, int64_t n,
                               double alpha, cl_mem x, uint64_t x_offset, int64_t incx, cl_mem y,
                               uint64_t y_offset, int64_t incy, cl_mem a, uint64_t a_offset,
                               int64_t lda, HONE_EVENTS);
HONE_API hone_status hone_cgeru(hone_handle handle, hone_layout layout, int64_t m, int64_t n,
                                cl_float2 alpha, cl_mem x, uint64_t x_offset, int64_t incx,
                                cl_mem y, uint64_t y_offset, int64_t incy, cl_mem a,
                                uint64_t a_offset, int64_t lda, HONE_EVENTS);
HONE_API hone_status hone_zgeru(hone_handle handle, hone_layout layout, int64_t m, int64_t n,
                                cl_double2 alpha, cl_mem x, uint64_t x_offset, int64_t incx,
                                cl_mem y, uint64_t y_offset, int64_t incy, cl_mem a,
                                uint64_t a_offset, int64_t lda, HONE_EVENTS);
HONE_API hone_status hone_cgerc(hone_handle handle, hone_layout layout, int64_t m, int64_t n,
                                cl_float2 alpha, cl_mem x, uint64_t x_offset, int64_t incx,
                                cl_mem y, uint64_t y_offset, int64_t incy, cl_mem a,
                                uint64_t a_offset, int64_t lda, HONE_EVENTS);
HONE_API hone_status hone_zgerc(hone_handle handle, hone_layout layout, int64_t m, int64_t n,
                                cl_double2 alpha, cl_mem x, uint64_t x_offset, int64_t incx,
                                cl_mem y, uint64_t y_offset, int64_t incy, cl_mem a,
                                uint64_t a_offset, int64_t lda, HONE_EVENTS);

/* A += alpha x transpose(x), for a symmetric A, dense (syr) or packed (spr). */
HONE_API hone_status hone_hsyr(hone_handle handle, hone_layout layout, hone_triangle uplo,
                               int64_t n, float alpha, cl_mem x, uint64_t x_offset, int64_t incx,
                               cl_mem a, uint64_t a_offset, int64_t lda, HONE_EVENTS);
HONE_API hone_status hone_ssyr(hone_handle handle, hone_layout layout, hone_triangle uplo,
                               int64_t n, float alpha, cl_mem x, uint64_t x_offset, int64_t incx,
                               cl_mem a, uint64_t a_offset, int64_t lda, HONE_EVENTS);
HONE_API hone_status hone_dsyr(hone_handle handle, hone_layout layout, hone_triangle uplo,
                               int64_t n, double alpha, cl_mem x, uint64_t x_offset, int64_t incx,
                               cl_mem a, uint64_t a_offset, int64_t lda, HONE_EVENTS);
HONE_API hone_status hone_csyr(hone_handle handle, hone_layout layout, hone_triangle uplo,
                               int64_t n, cl_float2 alpha, cl_mem x, uint64_t x_offset,
                               int64_t incx, cl_mem a, uint64_t a_offset, int64_t lda, HONE_EVENTS);
HONE_API hone_status hone_zsyr(hone_handle handle, hone_layout layout, hone_triangle uplo,
                               int64_t n, cl_double2 alpha, cl_mem x, uint64_t x_offset,
                               int64_t incx, cl_mem a, uint64_t a_offset, int64_t lda, HONE_EVENTS);
HONE_API hone_status hone_hspr(hone_handle handle, hone_layout layout, hone_triangle uplo,
                               int64_t n, float alpha, cl_mem x, uint64_t x_offset, int64_t incx,
                               cl_mem ap, uint64_t ap_offset, HONE_EVENTS);
HONE_API hone_status hone_sspr(hone_handle handle, hone_layout layout, hone_triangle uplo,
                               int64_t n, float alpha, cl_mem x, uint64_t x_offset, int64_t incx,
                               cl_mem ap, uint64_t ap_offset, HONE_EVENTS);
HONE_API hone_status hone_dspr(hone_handle handle, hone_layout layout, hone_triangle uplo,
                               int64_t n, double alpha, cl_mem x, uint64_t x_offset, int64_t incx,
                               cl_mem ap, uint64_t ap_offset, HONE_EVENTS);
HONE_API hone_status hone_cspr(hone_handle handle, hone_layout layout, hone_triangle uplo,
                               int64_t n, cl_float2 alpha, cl_mem x, uint64_t x_offset,
                               int64_t incx, cl_mem ap, uint64_t ap_offset, HONE_EVENTS);
HONE_API hone_status hone_zspr(hone_handle handle, hone_layout layout, hone_triangle uplo,
                               int64_t n, cl_double2 alpha, cl_mem x, uint64_t x_offset,
                               int64_t incx, cl_mem ap, uint64_t ap_offset, HONE_EVENTS);

/* A += alpha x adjoint(x), for a Hermitian A, dense (her) or packed (hpr). */
HONE_API hone_status hone_cher(hone_handle handle, hone_layout layout, hone_triangle uplo,
                               int64_t n, float alpha, cl_mem x, uint64_t x_offset, int64_t incx,
                               cl_mem a, uint64_t a_offset, int64_t lda, HONE_EVENTS);
HONE_API hone_status hone_zher(hone_handle handle, hone_layout layout, hone_triangle uplo,
                               int64_t n, double alpha, cl_mem x, uint64_t x_offset, int64_t incx,
                               cl_mem a, uint64_t a_offset, int64_t lda, HONE_EVENTS);
HONE_API hone_status hone_chpr(hone_handle handle, hone_layout layout, hone_triangle uplo,
                               int64_t n, float alpha, cl_mem x, uint64_t x_offset, int64_t incx,
                               cl_mem ap, uint64_t ap_offset, HONE_EVENTS);
HONE_API hone_status hone_zhpr(hone_handle handle, hone_layout layout, hone_triangle uplo,
                               int64_t n, double alpha, cl_mem x, uint64_t x_offset, int64_t incx,
                               cl_mem ap, uint64_t ap_offset, HONE_EVENTS);

/* A += alpha x transpose(y) + alpha y transpose(x), for a symmetric A, dense (syr2) or packed
 * (spr2). */
HONE_API hone_status hone_hsyr2(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, float alpha, cl_mem x, uint64_t x_offset, int64_t incx,
                                cl_mem y, uint64_t y_offset, int64_t incy, cl_mem a,
                                uint64_t a_offset, int64_t lda, HONE_EVENTS);
HONE_API hone_status hone_ssyr2(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, float alpha, cl_mem x, uint64_t x_offset, int64_t incx,
                                cl_mem y, uint64_t y_offset, int64_t incy, cl_mem a,
                                uint64_t a_offset, int64_t lda, HONE_EVENTS);
HONE_API hone_status hone_dsyr2(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, double alpha, cl_mem x, uint64_t x_offset, int64_t incx,
                                cl_mem y, uint64_t y_offset, int64_t incy, cl_mem a,
                                uint64_t a_offset, int64_t lda, HONE_EVENTS);
HONE_API hone_status hone_csyr2(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, cl_float2 alpha, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy, cl_mem a,
                                uint64_t a_offset, int64_t lda, HONE_EVENTS);
HONE_API hone_status hone_zsyr2(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, cl_double2 alpha, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy, cl_mem a,
                                uint64_t a_offset, int64_t lda, HONE_EVENTS);
HONE_API hone_status hone_hspr2(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, float alpha, cl_mem x, uint64_t x_offset, int64_t incx,
                                cl_mem y, uint64_t y_offset, int64_t incy, cl_mem ap,
                                uint64_t ap_offset, HONE_EVENTS);
HONE_API hone_status hone_sspr2(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, float alpha, cl_mem x, uint64_t x_offset, int64_t incx,
                                cl_mem y, uint64_t y_offset, int64_t incy, cl_mem ap,
                                uint64_t ap_offset, HONE_EVENTS);
HONE_API hone_status hone_dspr2(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, double alpha, cl_mem x, uint64_t x_offset, int64_t incx,
                                cl_mem y, uint64_t y_offset, int64_t incy, cl_mem ap,
                                uint64_t ap_offset, HONE_EVENTS);
HONE_API hone_status hone_cspr2(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, cl_float2 alpha, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy, cl_mem ap,
                                uint64_t ap_offset, HONE_EVENTS);
HONE_API hone_status hone_zspr2(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, cl_double2 alpha, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy, cl_mem ap,
                                uint64_t ap_offset, HONE_EVENTS);

/* A += alpha x adjoint(y) + conjugate(alpha) y adjoint(x), for a Hermitian A, dense (her2) or
 * packed (hpr2). */
HONE_API hone_status hone_cher2(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, cl_float2 alpha, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy, cl_mem a,
                                uint64_t a_offset, int64_t lda, HONE_EVENTS);
HONE_API hone_status hone_zher2(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, cl_double2 alpha, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy, cl_mem a,
                                uint64_t a_offset, int64_t lda, HONE_EVENTS);
HONE_API hone_status hone_chpr2(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, cl_float2 alpha, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy, cl_mem ap,
                                uint64_t ap_offset, HONE_EVENTS);
HONE_API hone_status hone_zhpr2(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                int64_t n, cl_double2 alpha, cl_mem x, uint64_t x_offset,
                                int64_t incx, cl_mem y, uint64_t y_offset, int64_t incy, cl_mem ap,
                                uint64_t ap_offset, HONE_EVENTS);

/* ---- Level 3 --------------------------------------------------------------------------------- */

/* C = alpha op(A) op(B) + beta C, where op(A) is m x k and op(B) is k x n. */
HONE_API hone_status hone_hgemm(hone_handle handle, hone_layout layout, hone_transpose transa,
                                hone_transpose transb, int64_t m, int64_t n, int64_t k, float alpha,
                                cl_mem a, uint64_t a_offset, int64_t lda, cl_mem b,
                                uint64_t b_offset, int64_t ldb, float beta, cl_mem c,
                                uint64_t c_offset, int64_t ldc, HONE_EVENTS);
HONE_API hone_status hone_sgemm(hone_handle handle, hone_layout layout, hone_transpose transa,
                                hone_transpose transb, int64_t m, int64_t n, int64_t k, float alpha,
                                cl_mem a, uint64_t a_offset, int64_t lda, cl_mem b,
                                uint64_t b_offset, int64_t ldb, float beta, cl_mem c,
                                uint64_t c_offset, int64_t ldc, HONE_EVENTS);
HONE_API hone_status hone_dgemm(hone_handle handle, hone_layout layout, hone_transpose transa,
                                hone_transpose transb, int64_t m, int64_t n, int64_t k,
                                double alpha, cl_mem a, uint64_t a_offset, int64_t lda, cl_mem b,
                                uint64_t b_offset, int64_t ldb, double beta, cl_mem c,
                                uint64_t c_offset, int64_t ldc, HONE_EVENTS);
HONE_API hone_status hone_cgemm(hone_handle handle, hone_layout layout, hone_transpose transa,
                                hone_transpose transb, int64_t m, int64_t n, int64_t k,
                                cl_float2 alpha, cl_mem a, uint64_t a_offset, int64_t lda, cl_mem b,
                                uint64_t b_offset, int64_t ldb, cl_float2 beta, cl_mem c,
                                uint64_t c_offset, int64_t ldc, HONE_EVENTS);
HONE_API hone_status hone_zgemm(hone_handle handle, hone_layout layout, hone_transpose transa,
                                hone_transpose transb, int64_t m, int64_t n, int64_t k,
                                cl_double2 alpha, cl_mem a, uint64_t a_offset, int64_t lda,
                                cl_mem b, uint64_t b_offset, int64_t ldb, cl_double2 beta, cl_mem c,
                                uint64_t c_offset, int64_t ldc, HONE_EVENTS);

/* As gemm, for one triangle of an n x n C. */
HONE_API hone_status hone_hgemmt(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                 hone_transpose transa, hone_transpose transb, int64_t n, int64_t k,
                                 float alpha, cl_mem a, uint64_t a_offset, int64_t lda, cl_mem b,
                                 uint64_t b_offset, int64_t ldb, float beta, cl_mem c,
                                 uint64_t c_offset, int64_t ldc, HONE_EVENTS);
HONE_API hone_status hone_sgemmt(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                 hone_transpose transa, hone_transpose transb, int64_t n, int64_t k,
                                 float alpha, cl_mem a, uint64_t a_offset, int64_t lda, cl_mem b,
                                 uint64_t b_offset, int64_t ldb, float beta, cl_mem c,
                                 uint64_t c_offset, int64_t ldc, HONE_EVENTS);
HONE_API hone_status hone_dgemmt(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                 hone_transpose transa, hone_transpose transb, int64_t n, int64_t k,
                                 double alpha, cl_mem a, uint64_t a_offset, int64_t lda, cl_mem b,
                                 uint64_t b_offset, int64_t ldb, double beta, cl_mem c,
                                 uint64_t c_offset, int64_t ldc, HONE_EVENTS);
HONE_API hone_status hone_cgemmt(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                 hone_transpose transa, hone_transpose transb, int64_t n, int64_t k,
                                 cl_float2 alpha, cl_mem a, uint64_t a_offset, int64_t lda,
                                 cl_mem b, uint64_t b_offset, int64_t ldb, cl_float2 beta, cl_mem c,
                                 uint64_t c_offset, int64_t ldc, HONE_EVENTS);
HONE_API hone_status hone_zgemmt(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                 hone_transpose transa, hone_transpose transb, int64_t n, int64_t k,
                                 cl_double2 alpha, cl_mem a, uint64_t a_offset, int64_t lda,
                                 cl_mem b, uint64_t b_offset, int64_t ldb, cl_double2 beta,
                                 cl_mem c, uint64_t c_offset, int64_t ldc, HONE_EVENTS);

/* C = alpha A B + beta C (HONE_LEFT) or alpha B A + beta C (HONE_RIGHT), for m x n B and C and a
 * symmetric (symm) or Hermitian (hemm) A. */
HONE_API hone_status hone_hsymm(hone_handle handle, hone_layout layout, hone_side side,
                                hone_triangle uplo, int64_t m, int64_t n, float alpha, cl_mem a,
                                uint64_t a_offset, int64_t lda, cl_mem b, uint64_t b_offset,
                                int64_t ldb, float beta, cl_mem c, uint64_t c_offset, int64_t ldc,
                                HONE_EVENTS);
HONE_API hone_status hone_ssymm(hone_handle handle, hone_layout layout, hone_side side,
                                hone_triangle uplo, int64_t m, int64_t n, float alpha, cl_mem a,
                                uint64_t a_offset, int64_t lda, cl_mem b, uint64_t b_offset,
                                int64_t ldb, float beta, cl_mem c, uint64_t c_offset, int64_t ldc,
                                HONE_EVENTS);
HONE_API hone_status hone_dsymm(hone_handle handle, hone_layout layout, hone_side side,
                                hone_triangle uplo, int64_t m, int64_t n, double alpha, cl_mem a,
                                uint64_t a_offset, int64_t lda, cl_mem b, uint64_t b_offset,
                                int64_t ldb, double beta, cl_mem c, uint64_t c_offset, int64_t ldc,
                                HONE_EVENTS);
HONE_API hone_status hone_csymm(hone_handle handle, hone_layout layout, hone_side side,
                                hone_triangle uplo, int64_t m, int64_t n, cl_float2 alpha, cl_mem a,
                                uint64_t a_offset, int64_t lda, cl_mem b, uint64_t b_offset,
                                int64_t ldb, cl_float2 beta, cl_mem c, uint64_t c_offset,
                                int64_t ldc, HONE_EVENTS);
HONE_API hone_status hone_zsymm(hone_handle handle, hone_layout layout, hone_side side,
                                hone_triangle uplo, int64_t m, int64_t n, cl_double2 alpha,
                                cl_mem a, uint64_t a_offset, int64_t lda, cl_mem b,
                                uint64_t b_offset, int64_t ldb, cl_double2 beta, cl_mem c,
                                uint64_t c_offset, int64_t ldc, HONE_EVENTS);
HONE_API hone_status hone_chemm(hone_handle handle, hone_layout layout, hone_side side,
                                hone_triangle uplo, int64_t m, int64_t n, cl_float2 alpha, cl_mem a,
                                uint64_t a_offset, int64_t lda, cl_mem b, uint64_t b_offset,
                                int64_t ldb, cl_float2 beta, cl_mem c, uint64_t c_offset,
                                int64_t ldc, HONE_EVENTS);
HONE_API hone_status hone_zhemm(hone_handle handle, hone_layout layout, hone_side side,
                                hone_triangle uplo, int64_t m, int64_t n, cl_double2 alpha,
                                cl_mem a, uint64_t a_offset, int64_t lda, cl_mem b,
                                uint64_t b_offset, int64_t ldb, cl_double2 beta, cl_mem c,
                                uint64_t c_offset, int64_t ldc, HONE_EVENTS);

/* C = alpha op(A) transpose(op(A)) + beta C, for a symmetric C and an n x k op(A). The complex
 * routines refuse HONE_CONJ_TRANS. */
HONE_API hone_status hone_hsyrk(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, int64_t n, int64_t k, float alpha, cl_mem a,
                                uint64_t a_offset, int64_t lda, float beta, cl_mem c,
                                uint64_t c_offset, int64_t ldc, HONE_EVENTS);
HONE_API hone_status hone_ssyrk(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, int64_t n, int64_t k, float alpha, cl_mem a,
                                uint64_t a_offset, int64_t lda, float beta, cl_mem c,
                                uint64_t c_offset, int64_t ldc, HONE_EVENTS);
HONE_API hone_status hone_dsyrk(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, int64_t n, int64_t k, double alpha, cl_mem a,
                                uint64_t a_offset, int64_t lda, double beta, cl_mem c,
                                uint64_t c_offset, int64_t ldc, HONE_EVENTS);
HONE_API hone_status hone_csyrk(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, int64_t n, int64_t k, cl_float2 alpha,
                                cl_mem a, uint64_t a_offset, int64_t lda, cl_float2 beta, cl_mem c,
                                uint64_t c_offset, int64_t ldc, HONE_EVENTS);
HONE_API hone_status hone_zsyrk(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, int64_t n, int64_t k, cl_double2 alpha,
                                cl_mem a, uint64_t a_offset, int64_t lda, cl_double2 beta, cl_mem c,
                                uint64_t c_offset, int64_t ldc, HONE_EVENTS);

/* C = alpha op(A) adjoint(op(A)) + beta C, for a Hermitian C. HONE_TRANS is refused. */
HONE_API hone_status hone_cherk(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, int64_t n, int64_t k, float alpha, cl_mem a,
                                uint64_t a_offset, int64_t lda, float beta, cl_mem c,
                                uint64_t c_offset, int64_t ldc, HONE_EVENTS);
HONE_API hone_status hone_zherk(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                hone_transpose trans, int64_t n, int64_t k, double alpha, cl_mem a,
                                uint64_t a_offset, int64_t lda, double beta, cl_mem c,
                                uint64_t c_offset, int64_t ldc, HONE_EVENTS);

/* C = alpha op(A) transpose(op(B)) + alpha op(B) transpose(op(A)) + beta C; otherwise as syrk. */
HONE_API hone_status hone_hsyr2k(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                 hone_transpose trans, int64_t n, int64_t k, float alpha, cl_mem a,
                                 uint64_t a_offset, int64_t lda, cl_mem b, uint64_t b_offset,
                                 int64_t ldb, float beta, cl_mem c, uint64_t c_offset, int64_t ldc,
                                 HONE_EVENTS);
HONE_API hone_status hone_ssyr2k(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                 hone_transpose trans, int64_t n, int64_t k, float alpha, cl_mem a,
                                 uint64_t a_offset, int64_t lda, cl_mem b, uint64_t b_offset,
                                 int64_t ldb, float beta, cl_mem c, uint64_t c_offset, int64_t ldc,
                                 HONE_EVENTS);
HONE_API hone_status hone_dsyr2k(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                 hone_transpose trans, int64_t n, int64_t k, double alpha, cl_mem a,
                                 uint64_t a_offset, int64_t lda, cl_mem b, uint64_t b_offset,
                                 int64_t ldb, double beta, cl_mem c, uint64_t c_offset, int64_t ldc,
                                 HONE_EVENTS);
HONE_API hone_status hone_csyr2k(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                 hone_transpose trans, int64_t n, int64_t k, cl_float2 alpha,
                                 cl_mem a, uint64_t a_offset, int64_t lda, cl_mem b,
                                 uint64_t b_offset, int64_t ldb, cl_float2 beta, cl_mem c,
                                 uint64_t c_offset, int64_t ldc, HONE_EVENTS);
HONE_API hone_status hone_zsyr2k(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                 hone_transpose trans, int64_t n, int64_t k, cl_double2 alpha,
                                 cl_mem a, uint64_t a_offset, int64_t lda, cl_mem b,
                                 uint64_t b_offset, int64_t ldb, cl_double2 beta, cl_mem c,
                                 uint64_t c_offset, int64_t ldc, HONE_EVENTS);

/* C = alpha op(A) adjoint(op(B)) + conjugate(alpha) op(B) adjoint(op(A)) + beta C; otherwise as
 * herk. */
HONE_API hone_status hone_cher2k(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                 hone_transpose trans, int64_t n, int64_t k, cl_float2 alpha,
                                 cl_mem a, uint64_t a_offset, int64_t lda, cl_mem b,
                                 uint64_t b_offset, int64_t ldb, float beta, cl_mem c,
                                 uint64_t c_offset, int64_t ldc, HONE_EVENTS);
HONE_API hone_status hone_zher2k(hone_handle handle, hone_layout layout, hone_triangle uplo,
                                 hone_transpose trans, int64_t n, int64_t k, cl_double2 alpha,
                                 cl_mem a, uint64_t a_offset, int64_t lda, cl_mem b,
                                 uint64_t b_offset, int64_t ldb, double beta, cl_mem c,
                                 uint64_t c_offset, int64_t ldc, HONE_EVENTS);

/* B = alpha op(A) B (HONE_LEFT) or alpha B op(A) (HONE_RIGHT), for an m x n B and a triangular A.
 * */
HONE_API hone_status hone_htrmm(hone_handle handle, hone_layout layout, hone_side side,
                                hone_triangle uplo, hone_transpose transa, hone_diagonal diag,
                                int64_t m, int64_t n, float alpha, cl_mem a, uint64_t a_offset,
                                int64_t lda, cl_mem b, uint64_t b_offset, int64_t ldb, HONE_EVENTS);
HONE_API hone_status hone_strmm(hone_handle handle, hone_layout layout, hone_side side,
                                hone_triangle uplo, hone_transpose transa, hone_diagonal diag,
                                int64_t m, int64_t n, float alpha, cl_mem a, uint64_t a_offset,
                                int64_t lda, cl_mem b, uint64_t b_offset, int64_t ldb, HONE_EVENTS);
HONE_API hone_status hone_dtrmm(hone_handle handle, hone_layout layout, hone_side side,
                                hone_triangle uplo, hone_transpose transa, hone_diagonal diag,
                                int64_t m, int64_t n, double alpha, cl_mem a, uint64_t a_offset,
                                int64_t lda, cl_mem b, uint64_t b_offset, int64_t ldb, HONE_EVENTS);
HONE_API hone_status hone_ctrmm(hone_handle handle, hone_layout layout, hone_side side,
                                hone_triangle uplo, hone_transpose transa, hone_diagonal diag,
                                int64_t m, int64_t n, cl_float2 alpha, cl_mem a, uint64_t a_offset,
                                int64_t lda, cl_mem b, uint64_t b_offset, int64_t ldb, HONE_EVENTS);
HONE_API hone_status hone_ztrmm(hone_handle handle, hone_layout layout, hone_side side,
                                hone_triangle uplo, hone_transpose transa, hone_diagonal diag,
                                int64_t m, int64_t n, cl_double2 alpha, cl_mem a, uint64_t a_offset,
                                int64_t lda, cl_mem b, uint64_t b_offset, int64_t ldb, HONE_EVENTS);

/* As trmm, with inverse(op(A)) for op(A). It solves by substitution. */
HONE_API hone_status hone_htrsm(hone_handle handle, hone_layout layout, hone_side side,
                                hone_triangle uplo, hone_transpose transa, hone_diagonal diag,
                                int64_t m, int64_t n, float alpha, cl_mem a, uint64_t a_offset,
                                int64_t lda, cl_mem b, uint64_t b_offset, int64_t ldb, HONE_EVENTS);
HONE_API hone_status hone_strsm(hone_handle handle, hone_layout layout, hone_side side,
                                hone_triangle uplo, hone_transpose transa, hone_diagonal diag,
                                int64_t m, int64_t n, float alpha, cl_mem a, uint64_t a_offset,
                                int64_t lda, cl_mem b, uint64_t b_offset, int64_t ldb, HONE_EVENTS);
HONE_API hone_status hone_dtrsm(hone_handle handle, hone_layout layout, hone_side side,
                                hone_triangle uplo, hone_transpose transa, hone_diagonal diag,
                                int64_t m, int64_t n, double alpha, cl_mem a, uint64_t a_offset,
                                int64_t lda, cl_mem b, uint64_t b_offset, int64_t ldb, HONE_EVENTS);
HONE_API hone_status hone_ctrsm(hone_handle handle, hone_layout layout, hone_side side,
                                hone_triangle uplo, hone_transpose transa, hone_diagonal diag,
                                int64_t m, int64_t n, cl_float2 alpha, cl_mem a, uint64_t a_offset,
                                int64_t lda, cl_mem b, uint64_t b_offset, int64_t ldb, HONE_EVENTS);
HONE_API hone_status hone_ztrsm(hone_handle handle, hone_layout layout, hone_side side,
                                hone_triangle uplo, hone_transpose transa, hone_diagonal diag,
                                int64_t m, int64_t n, cl_double2 alpha, cl_mem a, uint64_t a_offset,
                                int64_t lda, cl_mem b, uint64_t b_offset, int64_t ldb, HONE_EVENTS);

/* ---- Copies of matrices ------------------------------------------------------------------------
 * A is m x n. These also work in place. */

/* B = alpha op(A) */
HONE_API hone_status hone_homatcopy(hone_handle handle, hone_layout layout, hone_transpose trans,
                                    int64_t m, int64_t n, float alpha, cl_mem a, uint64_t a_offset,
                                    int64_t lda, cl_mem b, uint64_t b_offset, int64_t ldb,
                                    HONE_EVENTS);
HONE_API hone_status hone_somatcopy(hone_handle handle, hone_layout layout, hone_transpose trans,
                                    int64_t m, int64_t n, float alpha, cl_mem a, uint64_t a_offset,
                                    int64_t lda, cl_mem b, uint64_t b_offset, int64_t ldb,
                                    HONE_EVENTS);
HONE_API hone_status hone_domatcopy(hone_handle handle, hone_layout layout, hone_transpose trans,
                                    int64_t m, int64_t n, double alpha, cl_mem a, uint64_t a_offset,
                                    int64_t lda, cl_mem b, uint64_t b_offset, int64_t ldb,
                                    HONE_EVENTS);
HONE_API hone_status hone_comatcopy(hone_handle handle, hone_layout layout, hone_transpose trans,
                                    int64_t m, int64_t n, cl_float2 alpha, cl_mem a,
                                    uint64_t a_offset, int64_t lda, cl_mem b, uint64_t b_offset,
                                    int64_t ldb, HONE_EVENTS);
HONE_API hone_status hone_zomatcopy(hone_handle handle, hone_layout layout, hone_transpose trans,
                                    int64_t m, int64_t n, cl_double2 alpha, cl_mem a,
                                    uint64_t a_offset, int64_t lda, cl_mem b, uint64_t b_offset,
                                    int64_t ldb, HONE_EVENTS);

/* As omatcopy, into the top left of a b_rows x b_cols B, whose other elements become 0. */
HONE_API hone_status hone_hpadcopy(hone_handle handle, hone_layout layout, hone_transpose trans,
                                   int64_t m, int64_t n, int64_t b_rows, int64_t b_cols,
                                   float alpha, cl_mem a, uint64_t a_offset, int64_t lda, cl_mem b,
                                   uint64_t b_offset, int64_t ldb, HONE_EVENTS);
HONE_API hone_status hone_spadcopy(hone_handle handle, hone_layout layout, hone_transpose trans,
                                   int64_t m, int64_t n, int64_t b_rows, int64_t b_cols,
                                   float alpha, cl_mem a, uint64_t a_offset, int64_t lda, cl_mem b,
                                   uint64_t b_offset, int64_t ldb, HONE_EVENTS);
HONE_API hone_status hone_dpadcopy(hone_handle handle, hone_layout layout, hone_transpose trans,
                                   int64_t m, int64_t n, int64_t b_rows, int64_t b_cols,
                                   double alpha, cl_mem a, uint64_t a_offset, int64_t lda, cl_mem b,
                                   uint64_t b_offset, int64_t ldb, HONE_EVENTS);
HONE_API hone_status hone_cpadcopy(hone_handle handle, hone_layout layout, hone_transpose trans,
                                   int64_t m, int64_t n, int64_t b_rows, int64_t b_cols,
                                   cl_float2 alpha, cl_mem a, uint64_t a_offset, int64_t lda,
                                   cl_mem b, uint64_t b_offset, int64_t ldb, HONE_EVENTS);
HONE_API hone_status hone_zpadcopy(hone_handle handle, hone_layout layout, hone_transpose trans,
                                   int64_t m, int64_t n, int64_t b_rows, int64_t b_cols,
                                   cl_double2 alpha, cl_mem a, uint64_t a_offset, int64_t lda,
                                   cl_mem b, uint64_t b_offset, int64_t ldb, HONE_EVENTS);

/* B = op(A), converted to b_type, which must be complex if a_type is. Each offset and leading
 * dimension counts its own matrix's elements. */
HONE_API hone_status hone_convert(hone_handle handle, hone_layout layout, hone_transpose trans,
                                  int64_t m, int64_t n, hone_type a_type, cl_mem a,
                                  uint64_t a_offset, int64_t lda, hone_type b_type, cl_mem b,
                                  uint64_t b_offset, int64_t ldb, HONE_EVENTS);

/* ---- Convolution -------------------------------------------------------------------------------
 * hone.h describes the window. An image is [channels][height][width] and its patches are
 * [channels][kernel_h][kernel_w][out_h][out_w], both without gaps. */

/* Writes the image's patches. */
HONE_API hone_status hone_him2col(hone_handle handle, const hone_window *window, cl_mem image,
                                  uint64_t image_offset, cl_mem patches, uint64_t patches_offset,
                                  HONE_EVENTS);
HONE_API hone_status hone_sim2col(hone_handle handle, const hone_window *window, cl_mem image,
                                  uint64_t image_offset, cl_mem patches, uint64_t patches_offset,
                                  HONE_EVENTS);
HONE_API hone_status hone_dim2col(hone_handle handle, const hone_window *window, cl_mem image,
                                  uint64_t image_offset, cl_mem patches, uint64_t patches_offset,
                                  HONE_EVENTS);
HONE_API hone_status hone_cim2col(hone_handle handle, const hone_window *window, cl_mem image,
                                  uint64_t image_offset, cl_mem patches, uint64_t patches_offset,
                                  HONE_EVENTS);
HONE_API hone_status hone_zim2col(hone_handle handle, const hone_window *window, cl_mem image,
                                  uint64_t image_offset, cl_mem patches, uint64_t patches_offset,
                                  HONE_EVENTS);

/* image = beta image + the patches, each added back to where it came from. */
HONE_API hone_status hone_hcol2im(hone_handle handle, const hone_window *window, cl_mem patches,
                                  uint64_t patches_offset, float beta, cl_mem image,
                                  uint64_t image_offset, HONE_EVENTS);
HONE_API hone_status hone_scol2im(hone_handle handle, const hone_window *window, cl_mem patches,
                                  uint64_t patches_offset, float beta, cl_mem image,
                                  uint64_t image_offset, HONE_EVENTS);
HONE_API hone_status hone_dcol2im(hone_handle handle, const hone_window *window, cl_mem patches,
                                  uint64_t patches_offset, double beta, cl_mem image,
                                  uint64_t image_offset, HONE_EVENTS);
HONE_API hone_status hone_ccol2im(hone_handle handle, const hone_window *window, cl_mem patches,
                                  uint64_t patches_offset, cl_float2 beta, cl_mem image,
                                  uint64_t image_offset, HONE_EVENTS);
HONE_API hone_status hone_zcol2im(hone_handle handle, const hone_window *window, cl_mem patches,
                                  uint64_t patches_offset, cl_double2 beta, cl_mem image,
                                  uint64_t image_offset, HONE_EVENTS);

/* Convolves [batch_count] images with [kernel_count][channels][kernel_h][kernel_w] kernels into
 * [batch_count][kernel_count][out_h][out_w] outputs, without storing the patches. */
HONE_API hone_status hone_hconvgemm(hone_handle handle, const hone_window *window,
                                    int64_t kernel_count, int64_t batch_count, cl_mem images,
                                    uint64_t images_offset, cl_mem kernels, uint64_t kernels_offset,
                                    cl_mem outputs, uint64_t outputs_offset, HONE_EVENTS);
HONE_API hone_status hone_sconvgemm(hone_handle handle, const hone_window *window,
                                    int64_t kernel_count, int64_t batch_count, cl_mem images,
                                    uint64_t images_offset, cl_mem kernels, uint64_t kernels_offset,
                                    cl_mem outputs, uint64_t outputs_offset, HONE_EVENTS);
HONE_API hone_status hone_dconvgemm(hone_handle handle, const hone_window *window,
                                    int64_t kernel_count, int64_t batch_count, cl_mem images,
                                    uint64_t images_offset, cl_mem kernels, uint64_t kernels_offset,
                                    cl_mem outputs, uint64_t outputs_offset, HONE_EVENTS);
HONE_API hone_status hone_cconvgemm(hone_handle handle, const hone_window *window,
                                    int64_t kernel_count, int64_t batch_count, cl_mem images,
                                    uint64_t images_offset, cl_mem kernels, uint64_t kernels_offset,
                                    cl_mem outputs, uint64_t outputs_offset, HONE_EVENTS);
HONE_API hone_status hone_zconvgemm(hone_handle handle, const hone_window *window,
                                    int64_t kernel_count, int64_t batch_count, cl_mem images,
                                    uint64_t images_offset, cl_mem kernels, uint64_t kernels_offset,
                                    cl_mem outputs, uint64_t outputs_offset, HONE_EVENTS);

/* ---- Batches by list ---------------------------------------------------------------------------
 * Problem i takes element i of each list. The lists are on the host, hold batch_count elements, and
 * are copied before the call returns. No two problems may write the same element. */

/* axpy, with an alpha and offsets for each problem. */
HONE_API hone_status hone_haxpy_batched(hone_handle handle, int64_t n, const float *alphas,
                                        cl_mem x, const uint64_t *x_offsets, int64_t incx, cl_mem y,
                                        const uint64_t *y_offsets, int64_t incy,
                                        int64_t batch_count, HONE_EVENTS);
HONE_API hone_status hone_saxpy_batched(hone_handle handle, int64_t n, const float *alphas,
                                        cl_mem x, const uint64_t *x_offsets, int64_t incx, cl_mem y,
                                        const uint64_t *y_offsets, int64_t incy,
                                        int64_t batch_count, HONE_EVENTS);
HONE_API hone_status hone_daxpy_batched(hone_handle handle, int64_t n, const double *alphas,
                                        cl_mem x, const uint64_t *x_offsets, int64_t incx, cl_mem y,
                                        const uint64_t *y_offsets, int64_t incy,
                                        int64_t batch_count, HONE_EVENTS);
HONE_API hone_status hone_caxpy_batched(hone_handle handle, int64_t n, const cl_float2 *alphas,
                                        cl_mem x, const uint64_t *x_offsets, int64_t incx, cl_mem y,
                                        const uint64_t *y_offsets, int64_t incy,
                                        int64_t batch_count, HONE_EVENTS);
HONE_API hone_status hone_zaxpy_batched(hone_handle handle, int64_t n, const cl_double2 *alphas,
                                        cl_mem x, const uint64_t *x_offsets, int64_t incx, cl_mem y,
                                        const uint64_t *y_offsets, int64_t incy,
                                        int64_t batch_count, HONE_EVENTS);

/* gemm, with an alpha, a beta and offsets for each problem. */
HONE_API hone_status hone_hgemm_batched(hone_handle handle, hone_layout layout,
                                        hone_transpose transa, hone_transpose transb, int64_t m,
                                        int64_t n, int64_t k, const float *alphas, cl_mem a,
                                        const uint64_t *a_offsets, int64_t lda, cl_mem b,
                                        const uint64_t *b_offsets, int64_t ldb, const float *betas,
                                        cl_mem c, const uint64_t *c_offsets, int64_t ldc,
                                        int64_t batch_count, HONE_EVENTS);
HONE_API hone_status hone_sgemm_batched(hone_handle handle, hone_layout layout,
                                        hone_transpose transa, hone_transpose transb, int64_t m,
                                        int64_t n, int64_t k, const float *alphas, cl_mem a,
                                        const uint64_t *a_offsets, int64_t lda, cl_mem b,
                                        const uint64_t *b_offsets, int64_t ldb, const float *betas,
                                        cl_mem c, const uint64_t *c_offsets, int64_t ldc,
                                        int64_t batch_count, HONE_EVENTS);
HONE_API hone_status hone_dgemm_batched(hone_handle handle, hone_layout layout,
                                        hone_transpose transa, hone_transpose transb, int64_t m,
                                        int64_t n, int64_t k, const double *alphas, cl_mem a,
                                        const uint64_t *a_offsets, int64_t lda, cl_mem b,
                                        const uint64_t *b_offsets, int64_t ldb, const double *betas,
                                        cl_mem c, const uint64_t *c_offsets, int64_t ldc,
                                        int64_t batch_count, HONE_EVENTS);
HONE_API hone_status hone_cgemm_batched(hone_handle handle, hone_layout layout,
                                        hone_transpose transa, hone_transpose transb, int64_t m,
                                        int64_t n, int64_t k, const cl_float2 *alphas, cl_mem a,
                                        const uint64_t *a_offsets, int64_t lda, cl_mem b,
                                        const uint64_t *b_offsets, int64_t ldb,
                                        const cl_float2 *betas, cl_mem c, const uint64_t *c_offsets,
                                        int64_t ldc, int64_t batch_count, HONE_EVENTS);
HONE_API hone_status hone_zgemm_batched(
    hone_handle handle, hone_layout layout, hone_transpose transa, hone_transpose transb, int64_t m,
    int64_t n, int64_t k, const cl_double2 *alphas, cl_mem a, const uint64_t *a_offsets,
    int64_t lda, cl_mem b, const uint64_t *b_offsets, int64_t ldb, const cl_double2 *betas,
    cl_mem c, const uint64_t *c_offsets, int64_t ldc, int64_t batch_count, HONE_EVENTS);

/* ---- Batches by stride -------------------------------------------------------------------------
 * An operand of problem i starts at offset + i * stride. An input's stride may be 0, to share it;
 * outputs that overlap are refused. */

/* gemv for each problem, with the same scalars. */
HONE_API hone_status hone_hgemv_strided_batched(
    hone_handle handle, hone_layout layout, hone_transpose trans, int64_t m, int64_t n, float alpha,
    cl_mem a, uint64_t a_offset, int64_t lda, int64_t a_stride, cl_mem x, uint64_t x_offset,
    int64_t incx, int64_t x_stride, float beta, cl_mem y, uint64_t y_offset, int64_t incy,
    int64_t y_stride, int64_t batch_count, HONE_EVENTS);
HONE_API hone_status hone_sgemv_strided_batched(
    hone_handle handle, hone_layout layout, hone_transpose trans, int64_t m, int64_t n, float alpha,
    cl_mem a, uint64_t a_offset, int64_t lda, int64_t a_stride, cl_mem x, uint64_t x_offset,
    int64_t incx, int64_t x_stride, float beta, cl_mem y, uint64_t y_offset, int64_t incy,
    int64_t y_stride, int64_t batch_count, HONE_EVENTS);
HONE_API hone_status hone_dgemv_strided_batched(
    hone_handle handle, hone_layout layout, hone_transpose trans, int64_t m, int64_t n,
    double alpha, cl_mem a, uint64_t a_offset, int64_t lda, int64_t a_stride, cl_mem x,
    uint64_t x_offset, int64_t incx, int64_t x_stride, double beta, cl_mem y, uint64_t y_offset,
    int64_t incy, int64_t y_stride, int64_t batch_count, HONE_EVENTS);
HONE_API hone_status hone_cgemv_strided_batched(
    hone_handle handle, hone_layout layout, hone_transpose trans, int64_t m, int64_t n,
    cl_float2 alpha, cl_mem a, uint64_t a_offset, int64_t lda, int64_t a_stride, cl_mem x,
    uint64_t x_offset, int64_t incx, int64_t x_stride, cl_float2 beta, cl_mem y, uint64_t y_offset,
    int64_t incy, int64_t y_stride, int64_t batch_count, HONE_EVENTS);
HONE_API hone_status hone_zgemv_strided_batched(
    hone_handle handle, hone_layout layout, hone_transpose trans, int64_t m, int64_t n,
    cl_double2 alpha, cl_mem a, uint64_t a_offset, int64_t lda, int64_t a_stride, cl_mem x,
    uint64_t x_offset, int64_t incx, int64_t x_stride, cl_double2 beta, cl_mem y, uint64_t y_offset,
    int64_t incy, int64_t y_stride, int64_t batch_count, HONE_EVENTS);

/* gemm for each problem, with the same scalars. */
HONE_API hone_status hone_hgemm_strided_batched(
    hone_handle handle, hone_layout layout, hone_transpose transa, hone_transpose transb, int64_t m,
    int64_t n, int64_t k, float alpha, cl_mem a, uint64_t a_offset, int64_t lda, int64_t a_stride,
    cl_mem b, uint64_t b_offset, int64_t ldb, int64_t b_stride, float beta, cl_mem c,
    uint64_t c_offset, int64_t ldc, int64_t c_stride, int64_t batch_count, HONE_EVENTS);
HONE_API hone_status hone_sgemm_strided_batched(
    hone_handle handle, hone_layout layout, hone_transpose transa, hone_transpose transb, int64_t m,
    int64_t n, int64_t k, float alpha, cl_mem a, uint64_t a_offset, int64_t lda, int64_t a_stride,
    cl_mem b, uint64_t b_offset, int64_t ldb, int64_t b_stride, float beta, cl_mem c,
    uint64_t c_offset, int64_t ldc, int64_t c_stride, int64_t batch_count, HONE_EVENTS);
HONE_API hone_status hone_dgemm_strided_batched(
    hone_handle handle, hone_layout layout, hone_transpose transa, hone_transpose transb, int64_t m,
    int64_t n, int64_t k, double alpha, cl_mem a, uint64_t a_offset, int64_t lda, int64_t a_stride,
    cl_mem b, uint64_t b_offset, int64_t ldb, int64_t b_stride, double beta, cl_mem c,
    uint64_t c_offset, int64_t ldc, int64_t c_stride, int64_t batch_count, HONE_EVENTS);
HONE_API hone_status hone_cgemm_strided_batched(
    hone_handle handle, hone_layout layout, hone_transpose transa, hone_transpose transb, int64_t m,
    int64_t n, int64_t k, cl_float2 alpha, cl_mem a, uint64_t a_offset, int64_t lda,
    int64_t a_stride, cl_mem b, uint64_t b_offset, int64_t ldb, int64_t b_stride, cl_float2 beta,
    cl_mem c, uint64_t c_offset, int64_t ldc, int64_t c_stride, int64_t batch_count, HONE_EVENTS);
HONE_API hone_status hone_zgemm_strided_batched(
    hone_handle handle, hone_layout layout, hone_transpose transa, hone_transpose transb, int64_t m,
    int64_t n, int64_t k, cl_double2 alpha, cl_mem a, uint64_t a_offset, int64_t lda,
    int64_t a_stride, cl_mem b, uint64_t b_offset, int64_t ldb, int64_t b_stride, cl_double2 beta,
    cl_mem c, uint64_t c_offset, int64_t ldc, int64_t c_stride, int64_t batch_count, HONE_EVENTS);

/* trsm for each problem, with the same alpha. */
HONE_API hone_status hone_htrsm_strided_batched(hone_handle handle, hone_layout layout,
                                                hone_side side, hone_triangle uplo,
                                                hone_transpose transa, hone_diagonal diag,
                                                int64_t m, int64_t n, float alpha, cl_mem a,
                                                uint64_t a_offset, int64_t lda, int64_t a_stride,
                                                cl_mem b, uint64_t b_offset, int64_t ldb,
                                                int64_t b_stride, int64_t batch_count, HONE_EVENTS);
HONE_API hone_status hone_strsm_strided_batched(hone_handle handle, hone_layout layout,
                                                hone_side side, hone_triangle uplo,
                                                hone_transpose transa, hone_diagonal diag,
                                                int64_t m, int64_t n, float alpha, cl_mem a,
                                                uint64_t a_offset, int64_t lda, int64_t a_stride,
                                                cl_mem b, uint64_t b_offset, int64_t ldb,
                                                int64_t b_stride, int64_t batch_count, HONE_EVENTS);
HONE_API hone_status hone_dtrsm_strided_batched(hone_handle handle, hone_layout layout,
                                                hone_side side, hone_triangle uplo,
                                                hone_transpose transa, hone_diagonal diag,
                                                int64_t m, int64_t n, double alpha, cl_mem a,
                                                uint64_t a_offset, int64_t lda, int64_t a_stride,
                                                cl_mem b, uint64_t b_offset, int64_t ldb,
                                                int64_t b_stride, int64_t batch_count, HONE_EVENTS);
HONE_API hone_status hone_ctrsm_strided_batched(hone_handle handle, hone_layout layout,
                                                hone_side side, hone_triangle uplo,
                                                hone_transpose transa, hone_diagonal diag,
                                                int64_t m, int64_t n, cl_float2 alpha, cl_mem a,
                                                uint64_t a_offset, int64_t lda, int64_t a_stride,
                                                cl_mem b, uint64_t b_offset, int64_t ldb,
                                                int64_t b_stride, int64_t batch_count, HONE_EVENTS);
HONE_API hone_status hone_ztrsm_strided_batched(hone_handle handle, hone_layout layout,
                                                hone_side side, hone_triangle uplo,
                                                hone_transpose transa, hone_diagonal diag,
                                                int64_t m, int64_t n, cl_double2 alpha, cl_mem a,
                                                uint64_t a_offset, int64_t lda, int64_t a_stride,
                                                cl_mem b, uint64_t b_offset, int64_t ldb,
                                                int64_t b_stride, int64_t batch_count, HONE_EVENTS);

#ifdef __cplusplus
}
#endif

#endif /* HONE_BLAS_H */
