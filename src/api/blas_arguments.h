// Checks BLAS's arguments, and turns its arrays into views.
#ifndef HONE_API_BLAS_ARGUMENTS_H
#define HONE_API_BLAS_ARGUMENTS_H

#include <stdbool.h>

#include "base/error.h"
#include "hone_blas.h"

// The arguments that every routine has.
typedef struct hn_blas_call {
  hone_handle handle;
  cl_uint wait_count;
  const cl_event *wait_list;
  cl_event *event;
} hn_blas_call;

// The last three arguments of a call to the view API.
#define HN_EVENTS_OF(call) (call)->wait_count, (call)->wait_list, (call)->event

// An array as the caller gave it, with the names that messages use.
typedef struct hn_array {
  const char *name;
  hone_type type;
  cl_mem buffer;
  uint64_t offset;
  const char *step_name;
  int64_t step; // the increment or the leading dimension
  bool conjugate;
  hone_storage storage;
  int64_t kl, ku, k; // of a general band, and of a triangular one
  int64_t batch_stride;
  const char *offsets_name;
  const uint64_t *offsets; // of a batch by list
} hn_array;

hone_status hn_check_layout(hone_layout layout);
hone_status hn_check_side(hone_side side);
hone_status hn_check_uplo(hone_triangle uplo);
hone_status hn_check_trans(const char *name, hone_transpose trans);
hone_status hn_check_diag(hone_diagonal diag);
hone_status hn_check_size(const char *name, int64_t size);
hone_status hn_check_increment(const hn_array *vector);

static inline hone_structure hn_triangular(hone_diagonal diag) {
  return diag == HONE_UNIT ? HONE_UNIT_TRIANGULAR : HONE_TRIANGULAR;
}

// op(view)
hone_view hn_apply(hone_transpose trans, hone_view view);

// n elements, or none if n is negative. Any increment will do.
hone_view hn_array_vector(const hn_array *array, int64_t n);

// op(array), which is rows x cols, after checking the leading dimension and any band's width.
hone_status hn_array_matrix(const hn_array *array, hone_layout layout, hone_transpose trans,
                            int64_t rows, int64_t cols, hone_view *view);

// The same for an n x n matrix of which one triangle is stored.
hone_status hn_array_triangle(const hn_array *array, hone_layout layout, hone_structure structure,
                              hone_triangle uplo, int64_t n, hone_view *view);

// Gathers the lists of a batch for the view API. Without `betas`, each beta is 1.
// The caller frees *items.
hone_status hn_gather_batch(int64_t batch_count, const void *alphas, const void *betas,
                            const hn_array *arrays, int array_count, hone_batch_item **items);

#endif
