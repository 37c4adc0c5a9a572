#include "common/spectra.h"

blas_jobs blas_jobs_of(const blas_call *call) {
  if (call->routine->operation == BLAS_HEEV)
    return (blas_jobs){call->job == 'V' ? 'O' : 'N', 'N'};
  if (!blas_has(call, BLAS_DIVIDES))
    return (blas_jobs){call->job, call->right_job};
  if (call->job != 'O')
    return (blas_jobs){call->job, call->job};
  return call->m >= call->n ? (blas_jobs){'O', 'S'} : (blas_jobs){'S', 'O'};
}

static int value_count(const blas_call *call) {
  return (int)blas_min(blas_rows_of_a(call), call->n);
}

int blas_vector_count(const blas_call *call, int job, int length) {
  return job == 'N' ? 0 : job == 'A' ? length : value_count(call);
}

static int sides_with_vectors(const blas_call *call) {
  const blas_jobs jobs = blas_jobs_of(call);
  return (jobs.left != 'N') + (jobs.right != 'N');
}

// A matrix that is not square takes a QR first, whose Q is applied to the longer vectors.
double blas_spectrum_work(const blas_call *call) {
  const double k = value_count(call), reduction = call->uplo ? 2.0 / 3 : 4.0 / 3;
  const double square = k * k * k * (reduction + 5.0 / 3 * sides_with_vectors(call));
  if (blas_rows_of_a(call) == call->n)
    return square;
  const blas_jobs jobs = blas_jobs_of(call);
  const int length = (int)blas_max(call->m, call->n);
  const int count = blas_vector_count(call, call->m > call->n ? jobs.left : jobs.right, length);
  return square + k * k * (length - k / 3) + count * k * (2.0 * length - k);
}

double blas_elements_streamed(const blas_call *call) {
  const double k = blas_is_spectral(call->routine) ? value_count(call) : 0;
  return k * k * k * (call->uplo ? 1.0 / 6 : 2.0 / 3);
}

double blas_workspace_bytes(const blas_call *call) {
  if (!blas_is_spectral(call->routine))
    return 0;
  const double k = value_count(call), rows = blas_rows_of_a(call);
  const double for_qr = rows == call->n ? 0 : rows * call->n;
  return (k * k * (1 + 2.5 * sides_with_vectors(call)) + for_qr) *
         (double)blas_type_size(call->routine->type);
}
