// CLBlast as a peer. It works on the workbench's own queue and buffers.
#include <stdlib.h>

#include "base/text.h"
#include "base/types.h"
#include "bench/peer.h"
#include "bench/signatures.h"

enum { NO_TRANSPOSE = 111, TRANSPOSE = 112, CONJUGATE_TRANSPOSE = 113 };
enum { NON_UNIT = 131, UNIT = 132, LEFT = 141, RIGHT = 142, CORRELATION = 151 };
enum { NOT_IMPLEMENTED = -1024, NO_DOUBLE_PRECISION = -2044, NO_HALF_PRECISION = -2045 };

typedef struct clblast {
  cli_peer peer;
  // For a batch by list:
  void *alpha, *beta;
  size_t *offsets[CLI_ROLES];
} clblast;

// Scalars pass by value, as the types `scalar` and `real` and the variables of the function that
// makes the call.
#define TYPE_ARRAY cl_mem, size_t
#define TYPE_INT size_t
#define TYPE_STRIDE size_t
#define TYPE_SCALAR scalar
#define TYPE_REAL real
#define TYPE_SIDE int
#define TYPE_UPLO int
#define TYPE_TRANS int
#define TYPE_DIAG int
#define TYPE_WINDOW size_t
#define TYPE_CONSTANT int
#define TYPE_SCALARS const void *
#define TYPE_ARRAYS cl_mem, const size_t *
#define BUFFER(place) peer->bench->operands[call->arrays[place].role].buffer
#define VALUE_ARRAY(place) BUFFER(place), (size_t)call->arrays[place].offset
#define VALUE_INT(field) (size_t) call->field
#define VALUE_STRIDE VALUE_INT
#define VALUE_SCALAR(field) (field).whole
#define VALUE_REAL(field) (field).part
#define VALUE_SIDE(field) (call->field == 'l' ? LEFT : RIGHT)
#define VALUE_UPLO(field) (call->field == 'l' ? HONE_LOWER : HONE_UPPER)
#define VALUE_TRANS(field) transposition_of(call->field)
#define VALUE_DIAG(field) (call->field == 'u' ? UNIT : NON_UNIT)
#define VALUE_WINDOW(field) (size_t) peer->bench->call.window.field
#define VALUE_CONSTANT(value) value
#define VALUE_SCALARS(field) blas->field
#define VALUE_ARRAYS(place) BUFFER(place), blas->offsets[place]

#define WINDOW(_)                                                                                  \
  _(CONSTANT, CORRELATION), _(WINDOW, channels), _(WINDOW, height), _(WINDOW, width),              \
      _(WINDOW, kernel_h), _(WINDOW, kernel_w), _(WINDOW, pad_h), _(WINDOW, pad_w),                \
      _(WINDOW, stride_h), _(WINDOW, stride_w), _(WINDOW, dilation_h), _(WINDOW, dilation_w)
#define IM2COL(_) WINDOW(_), BARE(_, A), BARE(_, C)
#define CONVGEMM(_) WINDOW(_), _(INT, k), _(INT, batch), BARE(_, A), BARE(_, B), BARE(_, C)
#define REDUCE_TO_BUFFER(_) _(INT, n), BARE(_, C), SPACED(_, A)
#define DOT_TO_BUFFER(_) REDUCE_TO_BUFFER(_), SPACED(_, B)
#define LISTED(_, role) _(ARRAYS, CLI_##role), _(INT, arrays[CLI_##role].ld)
#define LISTED_AXPY(_) _(INT, n), _(SCALARS, alpha), LISTED(_, A), LISTED(_, C), _(INT, batch)
#define LISTED_GEMM(_)                                                                             \
  GEMM_SIZES(_), _(SCALARS, alpha), LISTED(_, A), LISTED(_, B), _(SCALARS, beta), LISTED(_, C),    \
      _(INT, batch)

#define CALL(LIST)                                                                                 \
  ((int (*)(LIST(TYPE), cl_command_queue *, cl_event *))peer->routine)(LIST(VALUE), &queue, NULL)
#define CALL_BY_COLUMNS(LIST)                                                                      \
  ((int (*)(int, LIST(TYPE), cl_command_queue *, cl_event *))peer->routine)(                       \
      HONE_COL_MAJOR, LIST(VALUE), &queue, NULL)
#define VECTOR_CASE(LIST)                                                                          \
  case CLI_##LIST:                                                                                 \
    return CALL(LIST);
#define MATRIX_CASE(LIST)                                                                          \
  case CLI_##LIST:                                                                                 \
    return CALL_BY_COLUMNS(LIST);

static int transposition_of(char flag) {
  return flag == 'n' ? NO_TRANSPOSE : flag == 't' ? TRANSPOSE : CONJUGATE_TRANSPOSE;
}

// CLBlast's half routines take their scalars in half.
static void store_scalar(const cli_call *call, const cli_scalar *value, void *array, int index) {
  hn_store_scalar(call->type, array, index, hn_load_scalar(hn_compute_type(call->type), value, 0));
}

// clang-format off
#define DEFINE_CALLER(name, SCALAR_TYPE, REAL_TYPE)                                                \
  static int name(const cli_peer *peer, cl_command_queue queue) {                                  \
    typedef SCALAR_TYPE scalar;                                                                    \
    typedef REAL_TYPE real;                                                                        \
    const cli_call *call = &peer->call;                                                            \
    union { scalar whole; real part; } alpha, beta;                                                \
    store_scalar(call, &call->alpha, &alpha, 0);                                                   \
    store_scalar(call, &call->beta, &beta, 0);                                                     \
    if (call->batch > 1)                                                                           \
      return CALL_BY_COLUMNS(STRIDED_GEMM);                                                        \
    switch (call->signature) {                                                                     \
      VECTOR_LISTS(VECTOR_CASE)                                                                    \
      MATRIX_LISTS(MATRIX_CASE)                                                                    \
      MATRIX_CASE(TRMM)                                                                            \
    default:                                                                                       \
      return CALL_BY_COLUMNS(OMATCOPY);                                                            \
    }                                                                                              \
  }
// clang-format on

// NOLINTBEGIN(bugprone-branch-clone): some lists differ only in kinds that pass alike
DEFINE_CALLER(call_half, cl_half, cl_half)
DEFINE_CALLER(call_single, float, float)
DEFINE_CALLER(call_double, double, double)
DEFINE_CALLER(call_complex, cl_float2, float)
DEFINE_CALLER(call_double_complex, cl_double2, double)
// NOLINTEND(bugprone-branch-clone)

static int call_routine(const clblast *blas, cl_command_queue queue) {
  static int (*const with_scalars[HN_TYPE_END])(const cli_peer *, cl_command_queue) = {
      [HONE_F16] = call_half,
      [HONE_F32] = call_single,
      [HONE_F64] = call_double,
      [HONE_C32] = call_complex,
      [HONE_C64] = call_double_complex};
  const cli_peer *peer = &blas->peer;
  const cli_call *call = &peer->call;
  if (call->by_list)
    return call->signature == CLI_GEMM ? CALL_BY_COLUMNS(LISTED_GEMM) : CALL(LISTED_AXPY);
  switch (call->signature) {
  case CLI_REDUCE:
    return CALL(REDUCE_TO_BUFFER);
  case CLI_DOT:
    return CALL(DOT_TO_BUFFER);
  case CLI_IM2COL:
  case CLI_COL2IM:
    return CALL(IM2COL);
  case CLI_CONVGEMM:
    return CALL(CONVGEMM);
  default:
    return with_scalars[call->type](peer, queue);
  }
}

static hone_status launch(void *self) {
  const clblast *blas = self;
  const int code = call_routine(blas, hone_queue(blas->peer.bench->handle));
  if (code == 0)
    return HONE_SUCCESS;
  const bool lacks_it =
      code == NOT_IMPLEMENTED || code == NO_HALF_PRECISION || code == NO_DOUBLE_PRECISION;
  return hn_fail(lacks_it ? HONE_UNSUPPORTED : HONE_OPENCL_ERROR, NULL,
                 "its routine returned status %d", code);
}

static void free_lists(cli_peer *peer) {
  clblast *blas = (clblast *)peer;
  free(blas->alpha);
  free(blas->beta);
  for (int place = 0; place < CLI_ROLES; place++)
    free(blas->offsets[place]);
  *blas = (clblast){.peer = *peer};
}

static void *repeat(const cli_call *call, const cli_scalar *value) {
  void *list = calloc((size_t)call->batch, hone_type_size(call->type));
  for (int i = 0; list && i < call->batch; i++)
    store_scalar(call, value, list, i);
  return list;
}

static hone_status make_lists(cli_peer *peer) {
  clblast *blas = (clblast *)peer;
  const cli_call *call = &peer->call;
  free_lists(peer);
  if (!call->by_list)
    return HONE_SUCCESS;
  blas->alpha = repeat(call, &call->alpha);
  blas->beta = repeat(call, &call->beta);
  for (int place = CLI_A; place <= CLI_C; place++) {
    const cli_array *array = &call->arrays[place];
    blas->offsets[place] = calloc((size_t)call->batch, sizeof(size_t));
    if (!blas->offsets[place])
      return hn_fail_memory();
    for (int i = 0; i < call->batch; i++)
      blas->offsets[place][i] = (size_t)(array->offset + i * array->stride);
  }
  return blas->alpha && blas->beta ? HONE_SUCCESS : hn_fail_memory();
}

// Without cl_khr_fp16 CLBlast refuses half precision, and prints that it did.
static bool has_half_arithmetic(hone_handle handle) {
  cl_uint width = 0;
  clGetDeviceInfo(hone_device(handle), CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, sizeof width, &width,
                  NULL);
  return width > 0;
}

// Its increments are unsigned, and CONVGEMM's batch has no strides.
static bool takes_layout(const cli_peer *peer) {
  const cli_call *call = &peer->call;
  for (cli_role role = CLI_A; role <= CLI_C; role++)
    if (call->arrays[role].ld < 0 ||
        (call->signature == CLI_CONVGEMM &&
         peer->bench->call.spec.operands[role][HN_OPERAND_STRIDE] != HN_UNSET))
      return false;
  return true;
}

static cli_function find(cli_peer *peer) {
  const cli_call *call = &peer->call;
  if (!cli_is_classic_call(call) || !takes_layout(peer) ||
      (call->type == HONE_F16 && !has_half_arithmetic(peer->bench->handle)))
    return NULL;
  const bool is_strided = call->batch > 1 && call->signature != CLI_CONVGEMM;
  const char *suffix = call->by_list ? "Batched" : is_strided ? "StridedBatched" : "";
  const int lead = call->name[0] == 'i'; // "iSamax"
  return cli_peer_function(peer, "CLBlast%.*s%c%s%s", lead, call->name, hn_upper(call->name[lead]),
                           call->name + lead + 1, suffix);
}

static hone_status open_library(cli_peer *peer) {
  static const char *const names[] = {"libclblast.so.1", "libclblast.so", "libclblast.dylib",
                                      "clblast.dll", NULL};
  HN_TRY(cli_peer_load(peer, names));
  // The drop-in depends on libhone, so a search of it finds Hone's functions too.
  if (cli_library_function(peer->library, "hone_version"))
    return hn_fail(HONE_INVALID_ARGUMENT, NULL, "the %s on the library path is Hone's own drop-in",
                   names[0]);
  return HONE_SUCCESS;
}

static bool runs_on(const hn_device *device) {
  (void)device;
  return true;
}

static hone_status finish(void *self) {
  return cli_workbench_finish(((cli_peer *)self)->bench);
}

static hone_status reset(void *self) {
  return cli_workbench_reset(((cli_peer *)self)->bench);
}

static hone_status read_result(void *self, cli_role role, int64_t first, int64_t count,
                               void *result) {
  return cli_workbench_read(((cli_peer *)self)->bench, role, first, count, result);
}

const cli_peer_kind cli_clblast = {.name = "CLBlast",
                                   .size = sizeof(clblast),
                                   .has_blas = true,
                                   .sums_in_half = true,
                                   .runs_on = runs_on,
                                   .open = open_library,
                                   .close = free_lists,
                                   .find = find,
                                   .prepare = make_lists,
                                   .launch = launch,
                                   .finish = finish,
                                   .reset = reset,
                                   .read = read_result};
