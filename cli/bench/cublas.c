// cuBLAS as a peer, on copies of the operands in CUDA's memory. TF32 is off but for tf32gemm, so
// the split mode meets plain SGEMM.
#include <stdio.h>

#include "base/text.h"
#include "base/types.h"
#include "bench/cuda.h"
#include "bench/peer.h"
#include "bench/signatures.h"
#include "device.h"

enum { NO_TRANSPOSE = 0, TRANSPOSE = 1, CONJUGATE_TRANSPOSE = 2 };
enum { LEFT = 0, RIGHT = 1, LOWER = 0, UPPER = 1, NON_UNIT = 0, UNIT = 1 };
enum { SCALARS_ON_HOST = 0, SCALARS_ON_DEVICE = 1 };
enum { REAL_32F = 0, REAL_16F = 2, REAL_8I = 3, REAL_32I = 10, REAL_16BF = 14 };
enum { COMPUTE_32F = 68, COMPUTE_32I = 72, COMPUTE_TF32 = 77, DEFAULT_ALGORITHM = -1 };
enum { NOT_SUPPORTED = 15 };

typedef struct cublas {
  cli_peer peer;
  cli_cuda cuda;
  void *handle;
  int (*destroy)(void *handle);
  int (*set_pointer_mode)(void *handle, int mode);
  void *arrays[CLI_ROLES]; // the call's, or for a batch by list the lists of their addresses
  int compute;             // for cublasGemmEx and its like; 0 for the other routines
} cublas;

static int compute_type_of(const cli_peer *peer) {
  const cli_call *call = &peer->call;
  if (call->signature != CLI_GEMM)
    return 0;
  if (peer->bench->call.spec.precision.math == HONE_MATH_TF32)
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

static int data_type_of(hone_type type) {
  static const int codes[HN_TYPE_END] = {[HONE_F16] = REAL_16F,
                                         [HONE_BF16] = REAL_16BF,
                                         [HONE_F32] = REAL_32F,
                                         [HONE_I8] = REAL_8I,
                                         [HONE_I32] = REAL_32I};
  return codes[type];
}

static int transposition_of(char flag) {
  return flag == 'n' ? NO_TRANSPOSE : flag == 't' ? TRANSPOSE : CONJUGATE_TRANSPOSE;
}

#define TYPE_ARRAY void *
#define TYPE_INT int
#define TYPE_STRIDE long long
#define TYPE_SCALAR const void *
#define TYPE_REAL const void *
#define TYPE_SIDE int
#define TYPE_UPLO int
#define TYPE_TRANS int
#define TYPE_DIAG int
#define TYPE_CODE int
#define VALUE_ARRAY(place) blas->arrays[place]
#define VALUE_INT(field) call->field
#define VALUE_STRIDE VALUE_INT
#define VALUE_SCALAR(field) &call->field
#define VALUE_REAL VALUE_SCALAR
#define VALUE_SIDE(field) (call->field == 'l' ? LEFT : RIGHT)
#define VALUE_UPLO(field) (call->field == 'l' ? LOWER : UPPER)
#define VALUE_TRANS(field) transposition_of(call->field)
#define VALUE_DIAG(field) (call->field == 'u' ? UNIT : NON_UNIT)
#define VALUE_CODE(value) (value)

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
  BARE(_, role), _(CODE, data_type_of(call->field)), _(INT, arrays[CLI_##role].ld)
#define TYPED_STRIDED(_, role, field) TYPED(_, role, field), _(STRIDE, arrays[CLI_##role].stride)
#define TYPED_GEMM(_, OPERAND)                                                                     \
  GEMM_SIZES(_), ALPHA(_), OPERAND(_, A, type), OPERAND(_, B, type), BETA(_), OPERAND(_, C, result)
#define METHOD(_) _(CODE, blas->compute), _(CODE, DEFAULT_ALGORITHM)
#define GEMM_EX(_) TYPED_GEMM(_, TYPED), METHOD(_)
#define LISTED_GEMM_EX(_) TYPED_GEMM(_, TYPED), _(INT, batch), METHOD(_)
#define STRIDED_GEMM_EX(_) TYPED_GEMM(_, TYPED_STRIDED), _(INT, batch), METHOD(_)

#define CALL(LIST) ((int (*)(void *, LIST(TYPE)))blas->peer.routine)(blas->handle, LIST(VALUE))
#define CASE(LIST)                                                                                 \
  case CLI_##LIST:                                                                                 \
    return CALL(LIST);

static int call_batch(const cublas *blas) {
  const cli_call *call = &blas->peer.call;
  if (blas->compute)
    return call->by_list ? CALL(LISTED_GEMM_EX) : CALL(STRIDED_GEMM_EX);
  if (call->signature == CLI_GEMM)
    return call->by_list ? CALL(LISTED_GEMM) : CALL(STRIDED_GEMM);
  return call->signature == CLI_GEMV ? CALL(STRIDED_GEMV) : CALL(LISTED_TRSM);
}

static int call_routine(const cublas *blas) {
  const cli_call *call = &blas->peer.call;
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

static hone_status check(int code, const char *action) {
  if (code == 0)
    return HONE_SUCCESS;
  return hn_fail(code == NOT_SUPPORTED ? HONE_UNSUPPORTED : HONE_OPENCL_ERROR, NULL,
                 "it failed to %s, with status %d", action, code);
}

static hone_status launch(void *self) {
  return check(call_routine(self), "run");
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
  HN_TRY(check(blas->set_pointer_mode(blas->handle, mode), "set its pointer mode"));
  HN_TRY(cli_cuda_mirror(&blas->cuda, peer->bench));
  blas->compute = compute_type_of(peer);
  for (int place = 0; place < CLI_ROLES; place++) {
    const cli_array *array = &call->arrays[place];
    const int64_t size = hn_size(peer->bench->operands[array->role].type);
    char *operand = blas->cuda.operands[array->role];
    blas->arrays[place] = operand ? operand + array->offset * size : NULL;
    if (operand && takes_lists(call)) {
      HN_TRY(cli_cuda_make_list(&blas->cuda, array->role, array->offset * size,
                                array->stride * size, call->batch));
      blas->arrays[place] = blas->cuda.lists[array->role];
    }
  }
  return HONE_SUCCESS;
}

// Loads cuBLAS and the runtime of the same release. Returns the runtime, or NULL.
static void *load_libraries(cli_peer *peer) {
  static const char *const folders[] = {"", "/usr/local/cuda/lib64/"};
  static const char *const releases[][2] = {
      {"libcublas.so", "libcudart.so"},       {"libcublas.so.13", "libcudart.so.13"},
      {"libcublas.so.12", "libcudart.so.12"}, {"libcublas.so.11", "libcudart.so.11.0"},
      {"cublas64_13.dll", "cudart64_13.dll"}, {"cublas64_12.dll", "cudart64_12.dll"},
      {"cublas64_11.dll", "cudart64_110.dll"}};
  for (int f = 0; f < HN_COUNT(folders); f++) {
    for (int v = 0; v < HN_COUNT(releases); v++) {
      char name[64];
      snprintf(name, sizeof name, "%s%s", folders[f], releases[v][1]);
      void *runtime = cli_library_open(name);
      snprintf(name, sizeof name, "%s%s", folders[f], releases[v][0]);
      peer->library = runtime ? cli_library_open(name) : NULL;
      if (peer->library)
        return runtime;
    }
  }
  return NULL;
}

// The minor number had one digit until release 12.
static void describe_version(int version, cli_peer *peer) {
  const int major_unit = version < 100000 ? 1000 : 10000;
  hn_append(peer->details, sizeof peer->details, "version %d.%d.%d", version / major_unit,
            version % major_unit / 100, version % 100);
}

static hone_status open_library(cli_peer *peer) {
  cublas *blas = (cublas *)peer;
  void *runtime = load_libraries(peer);
  if (!runtime)
    return hn_fail(HONE_UNSUPPORTED, NULL, "libcublas.so and libcudart.so cannot both be loaded");
  HN_TRY(cli_cuda_open(&blas->cuda, runtime, cli_device_of(peer->bench->handle)));

  const cli_function create = cli_library_function(peer->library, "cublasCreate_v2");
  const cli_function get_version = cli_library_function(peer->library, "cublasGetVersion_v2");
  blas->destroy = (int (*)(void *))cli_library_function(peer->library, "cublasDestroy_v2");
  blas->set_pointer_mode =
      (int (*)(void *, int))cli_library_function(peer->library, "cublasSetPointerMode_v2");
  if (!create || !get_version || !blas->destroy || !blas->set_pointer_mode)
    return hn_fail(HONE_FILE_ERROR, NULL, "libcublas lacks a function of cuBLAS");
  void *handle = NULL;
  HN_TRY(check(((int (*)(void **))create)(&handle), "start"));
  blas->handle = handle;
  int version = 0;
  if (((int (*)(void *, int *))get_version)(handle, &version) == 0)
    describe_version(version, peer);
  return HONE_SUCCESS;
}

static void close_library(cli_peer *peer) {
  cublas *blas = (cublas *)peer;
  cli_cuda_free_operands(&blas->cuda);
  if (blas->handle)
    blas->destroy(blas->handle);
}

static bool runs_on(const hn_device *device) {
  return device->kind == HN_GPU && hn_find_nocase(device->vendor, "nvidia");
}

static hone_status finish(void *self) {
  return cli_cuda_finish(&((cublas *)self)->cuda);
}

static hone_status reset(void *self) {
  const cublas *blas = self;
  for (cli_role role = CLI_A; role < CLI_ROLES; role++)
    if (cli_is_written(blas->peer.bench, role))
      HN_TRY(cli_cuda_fill(&blas->cuda, blas->peer.bench, role));
  return HONE_SUCCESS;
}

static hone_status read_result(void *self, int64_t first, int64_t count, void *result) {
  const cublas *blas = self;
  const cli_call *call = &blas->peer.call;
  const int64_t size = hn_size(call->result);
  HN_TRY(cli_cuda_read_output(&blas->cuda, first * size, count * size, result));
  // cuBLAS counts from 1. Its 32 bits are the low half of an element that was zero.
  const int64_t index_at = call->arrays[CLI_C].offset - first;
  if (call->result == HONE_U64 && index_at >= 0 && index_at < count)
    ((uint64_t *)result)[index_at]--;
  return HONE_SUCCESS;
}

const cli_peer_kind cli_cublas = {.name = "cuBLAS",
                                  .size = sizeof(cublas),
                                  .runs_on = runs_on,
                                  .open = open_library,
                                  .close = close_library,
                                  .find = find,
                                  .prepare = prepare,
                                  .launch = launch,
                                  .finish = finish,
                                  .reset = reset,
                                  .read = read_result};
