// cuSOLVER as a peer, with cuBLAS's routines for the batches that it leaves to that library.
#include <stdlib.h>

#include "base/text.h"
#include "base/types.h"
#include "bench/cuda_peer.h"

typedef struct cusolver {
  cli_cuda_peer base;
  void *handle;
  int (*destroy)(void *handle);
  cli_function apply_q, solve; // the two steps of least squares after the peer's routine, GEQRF
  void *of_syevj, *of_gesvdj;  // the settings of Jacobi's method, made when first needed

  // The present problem's. The first three lie in CUDA's workspace.
  void *work, *tau;
  void *status; // where a routine reports a bad argument, if Hone's has no info
  int work_elements;
  size_t work_bytes, host_bytes;
  void *host_work;
} cusolver;

#define TYPE_OWN void *
#define TYPE_WIDE int64_t
#define TYPE_BYTES size_t
#define TYPE_JOB signed char
#define VALUE_OWN(value) (value)
#define VALUE_WIDE VALUE_INT
#define VALUE_BYTES(value) (value)
#define VALUE_JOB(field) (signed char)hn_upper(call->field)

#define INFO(_) BARE(_, INFO)
#define STATUS(_) _(OWN, solver->status)
#define WORK(_) _(OWN, solver->work), _(CODE, solver->work_elements)
#define WITH_WORK_POTRF(_) POTRF(_), WORK(_), INFO(_)
#define WITH_WORK_POTRS(_) POTRS(_), STATUS(_)
#define WITH_WORK_GETRF(_) GETRF(_), _(OWN, solver->work), BARE(_, B), INFO(_)
#define WITH_WORK_GETRS(_) GETRS(_), STATUS(_)
#define WITH_WORK_LASWP(_) _(INT, n), SPACED(_, C), _(CODE, 1), _(INT, k), BARE(_, B), _(CODE, 1)
#define WITH_WORK_GEQRF(_) GEQRF(_), WORK(_), STATUS(_)
#define WITH_WORK_UNMQR(_) UNMQR(_), WORK(_), STATUS(_)
#define WITH_WORK_UNGQR(_) UNGQR(_), WORK(_), STATUS(_)
#define WIDE_TRTRI(_)                                                                              \
  _(UPLO, uplo), _(DIAG, diag), _(WIDE, n), _(CODE, cli_cuda_type(call->type)), BARE(_, C),        \
      _(WIDE, arrays[CLI_C].ld)
#define WITH_WORK_TRTRI(_)                                                                         \
  WIDE_TRTRI(_), _(OWN, solver->work), _(BYTES, solver->work_bytes), _(OWN, solver->host_work),    \
      _(BYTES, solver->host_bytes), INFO(_)

#define WANTS_VECTORS(_) _(CODE, call->job != 'n')
#define HEEV(_) WANTS_VECTORS(_), SQUARE(_), SPACED(_, A), BARE(_, C)
#define WITH_WORK_HEEV(_) HEEV(_), WORK(_), INFO(_)
#define WITH_WORK_GESVD(_)                                                                         \
  _(JOB, job), _(JOB, job_vh), GESVD(_), WORK(_), _(OWN, solver->tau), INFO(_)

// Least squares as cuSOLVER's manual builds it. Its own GELS refines a solution, out of place.
#define QR_OF_A(_) M_N(_), SPACED(_, A)
#define Q_OF_A(_)                                                                                  \
  _(CODE, LEFT), _(CODE, hn_is_complex(call->type) ? CONJUGATE_TRANSPOSE : TRANSPOSE), _(INT, m),  \
      _(INT, nrhs), _(INT, n), SPACED(_, A), _(OWN, solver->tau), SPACED(_, C)
#define FACTORISE_A(_) QR_OF_A(_), _(OWN, solver->tau), WORK(_), INFO(_)
#define APPLY_Q_OF_A(_) Q_OF_A(_), WORK(_), STATUS(_)
#define SOLVE_WITH_R(_)                                                                            \
  _(CODE, LEFT), _(CODE, UPPER), _(CODE, NO_TRANSPOSE), _(CODE, NON_UNIT), _(INT, n),              \
      _(INT, nrhs), ALPHA(_), SPACED(_, A), SPACED(_, C)

// cuBLAS reports a bad argument on the host.
#define ON_HOST(_) _(OWN, &(int){0})
#define BATCH_POTRF(_) POTRF(_), INFO(_), _(INT, batch)
#define BATCH_POTRS(_) POTRS(_), STATUS(_), _(INT, batch)
#define BATCH_GETRF(_) _(INT, n), SPACED(_, C), BARE(_, B), INFO(_), _(INT, batch)
#define BATCH_GETRS(_) GETRS(_), ON_HOST(_), _(INT, batch)
#define BATCH_GEQRF(_) GEQRF(_), ON_HOST(_), _(INT, batch)
#define BATCH_GELS(_) GELS(_), ON_HOST(_), INFO(_), _(INT, batch)
#define SYEVJ(_) _(OWN, solver->of_syevj), _(INT, batch)
#define GESVDJ(_) _(OWN, solver->of_gesvdj), _(INT, batch)
#define BATCH_HEEV(_) WITH_WORK_HEEV(_), SYEVJ(_)
#define BATCH_GESVD(_) WANTS_VECTORS(_), GESVD(_), WORK(_), INFO(_), GESVDJ(_)

#define SOLVER_CALL(function, LIST) check(CUDA_CALL(function, solver->handle, LIST), "run")
#define BLAS_CALL(function, LIST) cli_cublas_check(CUDA_CALL(function, self->handle, LIST), "run")

static hone_status check(int code, const char *action) {
  enum { NOT_SUPPORTED = 9 };
  if (code == 0)
    return HONE_SUCCESS;
  return hn_fail(code == NOT_SUPPORTED ? HONE_UNSUPPORTED : HONE_OPENCL_ERROR, NULL,
                 "it failed to %s, with status %d", action, code);
}

static hone_status call_batch(const cusolver *solver) {
  const cli_cuda_peer *self = &solver->base;
  const cli_call *call = &self->peer.call;
  const cli_function routine = self->peer.routine;
  switch (call->signature) {
  case CLI_POTRF:
    return SOLVER_CALL(routine, BATCH_POTRF);
  case CLI_POTRS:
    return SOLVER_CALL(routine, BATCH_POTRS);
  case CLI_GETRF:
    return BLAS_CALL(routine, BATCH_GETRF);
  case CLI_GETRS:
    return BLAS_CALL(routine, BATCH_GETRS);
  case CLI_GEQRF:
    return BLAS_CALL(routine, BATCH_GEQRF);
  case CLI_HEEV:
    return SOLVER_CALL(routine, BATCH_HEEV);
  case CLI_GESVD:
    return SOLVER_CALL(routine, BATCH_GESVD);
  default:
    return BLAS_CALL(routine, BATCH_GELS);
  }
}

#define CASE(LIST)                                                                                 \
  case CLI_##LIST:                                                                                 \
    return SOLVER_CALL(self->peer.routine, WITH_WORK_##LIST);

static hone_status launch(void *peer) {
  const cusolver *solver = peer;
  const cli_cuda_peer *self = &solver->base;
  const cli_call *call = &self->peer.call;
  if (call->batch > 1)
    return call_batch(solver);
  switch (call->signature) {
    CASE(POTRF)
    CASE(POTRS)
    CASE(GETRF)
    CASE(GETRS)
    CASE(LASWP)
    CASE(TRTRI)
    CASE(GEQRF)
    CASE(UNMQR)
    CASE(UNGQR)
    CASE(HEEV)
    CASE(GESVD)
  default:
    HN_TRY(SOLVER_CALL(self->peer.routine, FACTORISE_A));
    HN_TRY(SOLVER_CALL(solver->apply_q, APPLY_Q_OF_A));
    return BLAS_CALL(solver->solve, SOLVE_WITH_R);
  }
}

// `name` is LAPACK's without its precision.
static cli_function solver_function(const cli_peer *peer, const char *name, const char *suffix) {
  char whole[64] = "";
  const bool takes_any_type = peer->call.signature == CLI_TRTRI;
  hn_append(whole, sizeof whole, "cusolverDn%c%s%s",
            takes_any_type ? 'X' : hn_upper(peer->call.name[0]), name, suffix);
  return cli_library_function(((const cli_cuda_peer *)peer)->solver_library, whole);
}

static const char *name_of_unmqr(const cli_call *call) {
  return hn_is_complex(call->type) ? "unmqr" : "ormqr";
}

static const char *name_of_jacobi(const cli_call *call) {
  return call->signature == CLI_GESVD ? "gesvdjBatched"
         : hn_is_complex(call->type)  ? "heevjBatched"
                                      : "syevjBatched";
}

static const char *why_no_jacobi(const cli_call *call) {
  enum { LARGEST_SVD = 32 };
  const bool is_svd = call->signature == CLI_GESVD;
  if (is_svd &&
      (call->m != call->n || call->n > LARGEST_SVD || call->job == 'n' || call->job_vh == 'n'))
    return "its batches are of square matrices of order 32 at most, with the vectors of both sides";
  bool has_gaps = call->arrays[CLI_C].stride != call->n || call->arrays[CLI_INFO].stride != 1;
  const cli_role matrices[] = {CLI_A, CLI_B, CLI_VH};
  for (int i = 0; i < (is_svd ? HN_COUNT(matrices) : 1); i++)
    has_gaps |= call->arrays[matrices[i]].stride != (int64_t)call->arrays[matrices[i]].ld * call->n;
  return has_gaps ? "its batches have no gaps between their members" : NULL;
}

static const char *why_no_batch(const cli_peer *peer) {
  const cli_call *call = &peer->call;
  const hone_view *views = peer->bench->call.views;
  if (cli_is_spectrum_call(call))
    return why_no_jacobi(call);
  if (call->signature == CLI_POTRS && call->nrhs > 1)
    return "its batches have one right-hand side";
  if (call->signature == CLI_GETRF && call->m != call->n)
    return "its batches are of square matrices";
  const bool has_pivots = call->signature == CLI_GETRF || call->signature == CLI_GETRS;
  if ((has_pivots && call->arrays[CLI_B].stride != call->n) ||
      (views[CLI_INFO].type && call->arrays[CLI_INFO].stride != 1))
    return "its batches have their pivots and info without gaps";
  return NULL;
}

static const char *why_not(const cli_peer *peer) {
  const cli_call *call = &peer->call;
  if (call->signature == CLI_GELS && (call->m < call->n || call->op != 'n'))
    return "it solves least squares only for a high matrix that is not transposed";
  if (call->signature == CLI_LASWP && call->op != 'n')
    return "it makes exchanges only from first to last";
  if (call->signature == CLI_GESVD && call->m < call->n)
    return "its gesvd takes no wide matrix";
  return call->batch > 1 ? why_no_batch(peer) : NULL;
}

static cli_function find_batch(cli_peer *peer) {
  const cli_call *call = &peer->call;
  switch (call->signature) {
  case CLI_POTRF:
  case CLI_POTRS:
    return solver_function(peer, call->name + 1, "Batched");
  case CLI_GETRF:
  case CLI_GETRS:
  case CLI_GEQRF:
  case CLI_GELS:
    return cli_peer_function(peer, "cublas%c%sBatched", hn_upper(call->name[0]), call->name + 1);
  case CLI_HEEV:
  case CLI_GESVD:
    return solver_function(peer, name_of_jacobi(call), "");
  default:
    return NULL;
  }
}

static cli_function find(cli_peer *peer) {
  cusolver *solver = (cusolver *)peer;
  const cli_call *call = &peer->call;
  if (call->batch > 1)
    return find_batch(peer);
  if (call->signature != CLI_GELS)
    return solver_function(peer, call->name + 1, "");
  solver->apply_q = solver_function(peer, name_of_unmqr(call), "");
  solver->solve = cli_peer_function(peer, "cublas%ctrsm_v2", hn_upper(call->name[0]));
  return solver->apply_q && solver->solve ? solver_function(peer, "geqrf", "") : NULL;
}

#define SIZE_OF_POTRF(_) POTRF(_), _(OWN, &solver->work_elements)
#define SIZE_OF_GETRF(_) GETRF(_), _(OWN, &solver->work_elements)
#define SIZE_OF_UNMQR(_) UNMQR(_), _(OWN, &solver->work_elements)
#define SIZE_OF_UNGQR(_) UNGQR(_), _(OWN, &solver->work_elements)
#define SIZE_OF_HEEV(_) HEEV(_), _(OWN, &solver->work_elements)
#define SIZE_OF_GESVD(_) M_N(_), _(OWN, &solver->work_elements)
#define SIZE_OF_SYEVJ(_) SIZE_OF_HEEV(_), SYEVJ(_)
#define SIZE_OF_GESVDJ(_) WANTS_VECTORS(_), GESVD(_), _(OWN, &solver->work_elements), GESVDJ(_)
#define SIZE_OF_TRTRI(_) WIDE_TRTRI(_), _(OWN, &solver->work_bytes), _(OWN, &solver->host_bytes)
#define SIZE_OF_QR_OF_A(_) QR_OF_A(_), _(OWN, &solver->work_elements)
#define SIZE_OF_Q_OF_A(_) Q_OF_A(_), _(OWN, &of_q)

static hone_status lack_function(void) {
  return hn_fail(HONE_FILE_ERROR, NULL, "libcusolver lacks a function of cuSOLVER");
}

static hone_status size_least_squares(cusolver *solver) {
  const cli_cuda_peer *self = &solver->base;
  const cli_call *call = &self->peer.call;
  const cli_function size_qr = solver_function(&self->peer, "geqrf", "_bufferSize");
  const cli_function size_q = solver_function(&self->peer, name_of_unmqr(call), "_bufferSize");
  int of_q = 0;
  if (!size_qr || !size_q)
    return lack_function();
  solver->tau = self->arrays[CLI_A]; // for the query, which does not read it
  HN_TRY(SOLVER_CALL(size_qr, SIZE_OF_QR_OF_A));
  HN_TRY(SOLVER_CALL(size_q, SIZE_OF_Q_OF_A));
  solver->work_elements = (int)hn_max(solver->work_elements, of_q);
  return HONE_SUCCESS;
}

// With cuSOLVER's defaults.
static hone_status make_settings(const cusolver *solver, const char *name, void **settings) {
  if (*settings)
    return HONE_SUCCESS;
  const cli_function create = cli_library_function(solver->base.solver_library, name);
  return create ? check(((int (*)(void **))create)(settings), "start") : lack_function();
}

static void free_settings(const cusolver *solver, const char *name, void *settings) {
  const cli_function destroy =
      settings ? cli_library_function(solver->base.solver_library, name) : NULL;
  if (destroy)
    ((int (*)(void *))destroy)(settings);
}

static hone_status size_jacobi(cusolver *solver) {
  const cli_cuda_peer *self = &solver->base;
  const cli_call *call = &self->peer.call;
  const cli_function query = solver_function(&self->peer, name_of_jacobi(call), "_bufferSize");
  if (!query)
    return lack_function();
  HN_TRY(make_settings(solver, "cusolverDnCreateSyevjInfo", &solver->of_syevj));
  HN_TRY(make_settings(solver, "cusolverDnCreateGesvdjInfo", &solver->of_gesvdj));
  return call->signature == CLI_HEEV ? SOLVER_CALL(query, SIZE_OF_SYEVJ)
                                     : SOLVER_CALL(query, SIZE_OF_GESVDJ);
}

static hone_status size_work(cusolver *solver) {
  const cli_cuda_peer *self = &solver->base;
  const cli_call *call = &self->peer.call;
  const cli_signature signature = call->signature;
  if (call->batch > 1 && cli_is_spectrum_call(call))
    return size_jacobi(solver);
  if (call->batch > 1 || signature == CLI_POTRS || signature == CLI_GETRS || signature == CLI_LASWP)
    return HONE_SUCCESS;
  if (signature == CLI_GELS)
    return size_least_squares(solver);
  const cli_function query = solver_function(&self->peer, call->name + 1, "_bufferSize");
  if (!query)
    return lack_function();
  switch (signature) {
  case CLI_POTRF:
    return SOLVER_CALL(query, SIZE_OF_POTRF);
  case CLI_TRTRI:
    return SOLVER_CALL(query, SIZE_OF_TRTRI);
  case CLI_UNMQR:
    return SOLVER_CALL(query, SIZE_OF_UNMQR);
  case CLI_UNGQR:
    return SOLVER_CALL(query, SIZE_OF_UNGQR);
  case CLI_HEEV:
    return SOLVER_CALL(query, SIZE_OF_HEEV);
  case CLI_GESVD:
    return SOLVER_CALL(query, SIZE_OF_GESVD);
  default:
    return SOLVER_CALL(query, SIZE_OF_GETRF); // GEQRF's is the same
  }
}

// A batch of factorisations has lists of its matrices and of its tau, and arrays of its pivots and
// info.
static hone_status prepare(cli_peer *peer) {
  enum { ALIGNMENT = 256 };
  cusolver *solver = (cusolver *)peer;
  const cli_call *call = &peer->call;
  const unsigned listed =
      1U << CLI_A | 1U << CLI_C | (unsigned)(call->signature == CLI_GEQRF) << CLI_B;
  HN_TRY(cli_cuda_peer_prepare(&solver->base,
                               call->batch > 1 && !cli_is_spectrum_call(call) ? listed : 0));
  peer->gives_v = call->batch > 1 && call->signature == CLI_GESVD;
  solver->work_elements = 0;
  solver->work_bytes = solver->host_bytes = 0;
  HN_TRY(size_work(solver));

  const int64_t work = hn_round_up(
      (int64_t)solver->work_bytes + hn_bytes_of(call->type, solver->work_elements), ALIGNMENT);
  const int64_t tau = hn_round_up(hn_bytes_of(call->type, call->n), ALIGNMENT);
  HN_TRY(cli_cuda_make_workspace(&solver->base.cuda, work + tau + ALIGNMENT));
  char *room = solver->base.cuda.workspace;
  solver->work = room;
  solver->tau = room + work;
  solver->status = room + work + tau;
  free(solver->host_work);
  solver->host_work = malloc(solver->host_bytes + 1);
  return solver->host_work ? HONE_SUCCESS : hn_fail_memory();
}

static hone_status open_library(cli_peer *peer) {
  cusolver *solver = (cusolver *)peer;
  HN_TRY(cli_cuda_peer_open(&solver->base, true));
  void *library = solver->base.solver_library;
  const cli_function create = cli_library_function(library, "cusolverDnCreate");
  const cli_function get_version = cli_library_function(library, "cusolverGetVersion");
  solver->destroy = (int (*)(void *))cli_library_function(library, "cusolverDnDestroy");
  if (!create || !get_version || !solver->destroy)
    return lack_function();
  void *handle = NULL;
  HN_TRY(check(((int (*)(void **))create)(&handle), "start"));
  solver->handle = handle;
  int version = 0;
  if (((int (*)(int *))get_version)(&version) == 0)
    hn_append(peer->details, sizeof peer->details, "version %d.%d.%d", version / 1000,
              version % 1000 / 100, version % 100);
  return HONE_SUCCESS;
}

static void close_library(cli_peer *peer) {
  cusolver *solver = (cusolver *)peer;
  free(solver->host_work);
  free_settings(solver, "cusolverDnDestroySyevjInfo", solver->of_syevj);
  free_settings(solver, "cusolverDnDestroyGesvdjInfo", solver->of_gesvdj);
  if (solver->handle)
    solver->destroy(solver->handle);
  cli_cuda_peer_close(peer);
}

const cli_peer_kind cli_cusolver = {.name = "cuSOLVER",
                                    .size = sizeof(cusolver),
                                    .has_lapack = true,
                                    .runs_on = cli_cuda_peer_runs_on,
                                    .open = open_library,
                                    .close = close_library,
                                    .why_not = why_not,
                                    .find = find,
                                    .prepare = prepare,
                                    .launch = launch,
                                    .finish = cli_cuda_peer_finish,
                                    .reset = cli_cuda_peer_reset,
                                    .read = cli_cuda_peer_read};
