// The symbols of the library that are no rows of the table.
#ifndef HONE_BLAS_EXPORTS_H
#define HONE_BLAS_EXPORTS_H

#include <stddef.h>
#include <stdint.h>

#include "entry/arguments.h"

// A program may replace these two, so the library reaches them through the dynamic linker. If it
// does not, they lead to the host's. Integers have the host's width.
BLAS_EXPORT void xerbla_(const char *routine, const void *position, size_t length);
BLAS_EXPORT void cblas_xerbla(intptr_t position, const char *routine, const char *format, ...);

BLAS_EXPORT void xerbla_array_(const char *routine, const void *length, const void *position,
                               size_t one);
BLAS_EXPORT intptr_t lsame_(const char *left, const char *right);

// |real| + |imaginary|
BLAS_EXPORT float scabs1_(const float *number);
BLAS_EXPORT double dcabs1_(const double *number);
BLAS_EXPORT void scabs1sub_(const float *number, float *result);
BLAS_EXPORT void dcabs1sub_(const double *number, double *result);
BLAS_EXPORT float cblas_scabs1(const float *number);
BLAS_EXPORT double cblas_dcabs1(const double *number);

// The reference's CBLAS tells its error handlers through these how to translate a position.
BLAS_EXPORT extern int RowMajorStrg;
BLAS_EXPORT extern int CBLAS_CallFromC;

// Tells a copy of this library from a BLAS that can be its host.
BLAS_EXPORT extern const char hone_blas_drop_in;

#endif
