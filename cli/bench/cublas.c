// cuBLAS as a peer, on copies of the operands in CUDA's memory. TF32 is off but for tf32gemm, so
// the split mode meets plain SGEMM.
#include "base/text.h"
#include "base/types.h"
#include "bench/cuda_peer.h"

enum { SCALARS_ON_HOST = 0, SCALARS_ON_DEVICE = 1 };
enum { COMPUTE_32F = 68, COMPUTE_32I = 72, COMPUTE_TF32 = 77, DEFAULT_ALGORITHM = -1 };

typedef struct cublas {
  cli_cuda_peer base;
  int (*set_pointer_mode)(void *handle, int mode);
  int compute; // for cublasGemmEx and its like; 0 for the other routines
} cublas;

static int compute_type_of(const cli_peer *peer) {
  const cli_call *call = &peer->call;
  if (call->signature != CLI_GEMM)
    return 0;
  if (hn_spec_math(&peer->bench->call.spec) == HONE_MATH_TF32)
    return call->result == HONE_F32 ? COMPUTE_TF32 : 0;
  if (call->type == HONE_I8)
    return call->result == HONE_I32 ? COMPUTE_32I : 0;
  const bool has_result = call->result == call->type || call->result == HONE_F32;
  return hn_is_narrow(call->type) && has_result ? COMPUTE_32F : 0;
}

// cuBLAS has no strided batch of TRSM.
static bool takes_lists(const cli_call *call) {
  return call->by_list || (call->signature == CLI_TRSM && call->batch > 1);
}

#define REDUCE_TO_MEMORY(_) REDUCE(_), BARE(_, C)
#define DOT_TO_MEMORY(_) DOT(_), BARE(_, C)
#define TRMM_IN_PLACE(_) TRMM(_), SPACED(_, C)
#define GEAM(_)                                                                                    \
  TRANS(_), _(CODE, NO_TRANSPOSE), _(CODE, call->transa == 'n' ? call->m : call->n),               \
      _(CODE, call->transa == 'n' ? call->n : call->m), ALPHA(_), SPACED(_, A), BETA(_),           \
      SPACED(_, C), SPACED(_, C)
#define STRIDED_GEMV(_) TRANS(_), M_N(_), STRIDED_PRODUCT(_)
#define LISTED_GEMM(_) GEMM(_), _(INT, batch)
#define LISTED_TRSM(_) TRSM(_), _(INT, batch)

#define TYPED(_, role, field)                                                                      \
  BARE(_, role), _(CODE, cli_cuda_type(call->field)), _(INT, arrays[CLI_##role].ld)
#define TYPED_STRIDED(_, role, field) TYPED(_, role, field), _(STRIDE, arrays[CLI_##role].stride)
#define TYPED_GEMM(_, OPERAND)                                                                     \
  GEMM_SIZES(_), ALPHA(_), OPERAND(_, A, type), OPERAND(_, B, type), BETA(_), OPERAND(_, C, result)
#define METHOD(_) _(CODE, blas->compute), _(CODE, DEFAULT_ALGORITHM)
#define GEMM_EX(_) TYPED_GEMM(_, TYPED), METHOD(_)
#define LISTED_GEMM_EX(_) TYPED_GEMM(_, TYPED), _(INT, batch), METHOD(_)
#define STRIDED_GEMM_EX(_) TYPED_GEMM(_, TYPED_STRIDED), _(INT, batch), METHOD(_)

#define CALL(LIST) CUDA_CALL(self->peer.routine, self->handle, LIST)
#define CASE(LIST)                                                                                 \
  case CLI_##LIST:                                                                                 \
    return CALL(LIST);

static int call_batch(const cublas *blas) {
  const cli_cuda_peer *self = &blas->base;
  const cli_call *call = &self->peer.call;
  if (blas->compute)
    return call->by_list ? CALL(LISTED_GEMM_EX) : CALL(STRIDED_GEMM_EX);
  if (call->signature == CLI_GEMM)
    return call->by_list ? CALL(LISTED_GEMM) : CALL(STRIDED_GEMM);
  return call->signature == CLI_GEMV ? CALL(STRIDED_GEMV) : CALL(LISTED_TRSM);
}

static int call_routine(const cublas *blas) {
  const cli_cuda_peer *self = &blas->base;
  const cli_call *call = &self->peer.call;
  if (call->batch > 1 || call->by_list)
    return call_batch(blas);
  if (blas->compute)
    return CALL(GEMM_EX);
  // NOLINTBEGIN(bugprone-branch-clone): some lists differ only in kinds that pass alike
  switch (call->signature) {
    VECTOR_LISTS(CASE)
    MATRIX_LISTS(CASE)
  case CLI_REDUCE:
    return CALL(REDUCE_TO_MEMORY);
  case CLI_DOT:
    return CALL(DOT_TO_MEMORY);
  case CLI_TRMM:
    return CALL(TRMM_IN_PLACE);
  default:
    return CALL(GEAM);
  }
  // NOLINTEND(bugprone-branch-clone)
}

static hone_status launch(void *self) {
  return cli_cublas_check(call_routine(self), "run");
}

static cli_function find(cli_peer *peer) {
  const cli_call *call = &peer->call;
  const char *batch = takes_lists(call) ? "Batched" : call->batch > 1 ? "StridedBatched" : "";
  const char letter = hn_upper(call->name[0]);
  if (compute_type_of(peer))
    return cli_peer_function(peer, "cublasGemm%sEx", batch);
  if (!cli_is_classic_call(call) || call->type == HONE_F16 || call->signature >= CLI_IM2COL)
    return NULL;
  if (call->signature == CLI_OMATCOPY)
    return *batch ? NULL : cli_peer_function(peer, "cublas%cgeam", letter);
  const bool has_batch =
      call->signature == CLI_GEMM || call->signature == CLI_GEMV || call->signature == CLI_TRSM;
  if (*batch && !has_batch)
    return NULL;
  return cli_peer_function(peer, "cublas%c%s%s", letter, call->name + 1, *batch ? batch : "_v2");
}

// Their results and parameters stay on the device, as Hone's do, so that a call need not wait.
static bool has_scalars_on_device(cli_signature signature) {
  return signature == CLI_REDUCE || signature == CLI_DOT || signature == CLI_ROTM ||
         signature == CLI_ROTG || signature == CLI_ROTMG;
}

static hone_status prepare(cli_peer *peer) {
  cublas *blas = (cublas *)peer;
  const cli_call *call = &peer->call;
  const int mode = has_scalars_on_device(call->signature) ? SCALARS_ON_DEVICE : SCALARS_ON_HOST;
  HN_TRY(cli_cublas_check(blas->set_pointer_mode(blas->base.handle, mode), "set its pointer mode"));
  blas->compute = compute_type_of(peer);
  return cli_cuda_peer_prepare(&blas->base, takes_lists(call) ? ~0U : 0);
}

// The minor number had one digit until release 12.
static void describe_version(int version, cli_peer *peer) {
  const int major_unit = version < 100000 ? 1000 : 10000;
  hn_append(peer->details, sizeof peer->details, "version %d.%d.%d", version / major_unit,
            version % major_unit / 100, version % 100);
}

static hone_status open_library(cli_peer *peer) {
  cublas *blas = (cublas *)peer;
  HN_TRY(cli_cuda_peer_open(&blas->base, false));
  const cli_function get_version = cli_library_function(peer->library, "cublasGetVersion_v2");
  blas->set_pointer_mode =
      (int (*)(void *, int))cli_library_function(peer->library, "cublasSetPointerMode_v2");
  if (!get_version || !blas->set_pointer_mode)
    return hn_fail(HONE_FILE_ERROR, NULL, "libcublas lacks a function of cuBLAS");
  int version = 0;
  if (((int (*)(void *, int *))get_version)(blas->base.handle, &version) == 0)
    describe_version(version, peer);
  return HONE_SUCCESS;
}

static hone_status read_result(void *peer, cli_role role, int64_t first, int64_t count,
                               void *result) {
  const cli_call *call = &((const cli_peer *)peer)->call;
  HN_TRY(cli_cuda_peer_read(peer, role, first, count, result));
  // cuBLAS counts from 1. Its 32 bits are the low half of an element that was zero.
  const int64_t index_at = call->arrays[CLI_C].offset - first;
  if (call->result == HONE_U64 && index_at >= 0 && index_at < count)
    ((uint64_t *)result)[index_at]--;
  return HONE_SUCCESS;
}

const cli_peer_kind cli_cublas = {.name = "cuBLAS",
                                  .size = sizeof(cublas),
                                  .has_blas = true,
                                  .runs_on = cli_cuda_peer_runs_on,
                                  .open = open_library,
                                  .close = cli_cuda_peer_close,
                                  .find = find,
                                  .prepare = prepare,
                                  .launch = launch,
                                  .finish = cli_cuda_peer_finish,
                                  .reset = cli_cuda_peer_reset,
                                  .read = read_result};
