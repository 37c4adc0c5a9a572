// CLBlast as a peer. It works on the workbench's own queue and buffers.
#include "base/text.h"
#include "base/types.h"
#include "bench/peer.h"

enum { NO_TRANSPOSE = 111, TRANSPOSE = 112, UNIT_DIAGONAL = 132, LEFT = 141 };
enum { NO_DOUBLE_PRECISION = -2044, NO_HALF_PRECISION = -2045, HALF_ONE = 0x3c00 };

// CLBlast takes scalars by value, so each routine has five signatures. CALL(T, one) makes the call
// with scalars of type T.
#define WITH_SCALARS(peer, CALL)                                                                   \
  ((peer)->call.type == HONE_F16   ? CALL(cl_half, HALF_ONE)                                       \
   : (peer)->call.type == HONE_F32 ? CALL(float, 1)                                                \
   : (peer)->call.type == HONE_F64 ? CALL(double, 1)                                               \
   : (peer)->call.type == HONE_C32 ? CALL(cl_float2, ((cl_float2){{1, 0}}))                        \
                                   : CALL(cl_double2, ((cl_double2){{1, 0}})))

// The peer's routine, given the types of its parameters before the queue and the event.
#define ROUTINE(...) ((int (*)(__VA_ARGS__, cl_command_queue *, cl_event *))peer->routine)

// A buffer, an offset, and a leading dimension or an increment.
#define OPERAND cl_mem, size_t, size_t

typedef struct arguments {
  size_t m, n, k, lda, ldb, batch;
  int transa, transb;
  cl_mem a, b, c;
  cl_command_queue *queue;
} arguments;

#define GEMM(T, one)                                                                               \
  ROUTINE(int, int, int, size_t, size_t, size_t, T, OPERAND, OPERAND, T, OPERAND)                  \
  (HONE_COL_MAJOR, x.transa, x.transb, x.m, x.n, x.k, one, x.a, 0, x.lda, x.b, 0, x.ldb, (T){0},   \
   x.c, 0, x.m, x.queue, NULL)

#define GEMM_BATCH(T, one)                                                                         \
  ROUTINE(int, int, int, size_t, size_t, size_t, T, OPERAND, size_t, OPERAND, size_t, T, OPERAND,  \
          size_t, size_t)                                                                          \
  (HONE_COL_MAJOR, x.transa, x.transb, x.m, x.n, x.k, one, x.a, 0, x.lda, (x.m * x.k), x.b, 0,     \
   x.ldb, (x.k * x.n), (T){0}, x.c, 0, x.m, (x.m * x.n), x.batch, x.queue, NULL)

#define GEMV(T, one)                                                                               \
  ROUTINE(int, int, size_t, size_t, T, OPERAND, OPERAND, T, OPERAND)                               \
  (HONE_COL_MAJOR, x.transa, x.m, x.n, one, x.a, 0, x.lda, x.b, 0, 1, (T){0}, x.c, 0, 1, x.queue,  \
   NULL)

#define SYMV(T, one)                                                                               \
  ROUTINE(int, int, size_t, T, OPERAND, OPERAND, T, OPERAND)                                       \
  (HONE_COL_MAJOR, HONE_LOWER, x.m, one, x.a, 0, x.lda, x.b, 0, 1, (T){0}, x.c, 0, 1, x.queue, NULL)

#define GER(T, one)                                                                                \
  ROUTINE(int, size_t, size_t, T, OPERAND, OPERAND, OPERAND)                                       \
  (HONE_COL_MAJOR, x.m, x.n, one, x.a, 0, 1, x.b, 0, 1, x.c, 0, x.m, x.queue, NULL)

#define TRSM(T, one)                                                                               \
  ROUTINE(int, int, int, int, int, size_t, size_t, T, OPERAND, OPERAND)                            \
  (HONE_COL_MAJOR, LEFT, HONE_LOWER, NO_TRANSPOSE, UNIT_DIAGONAL, x.m, x.n, one, x.a, 0, x.lda,    \
   x.c, 0, x.m, x.queue, NULL)

#define AXPY(T, one)                                                                               \
  ROUTINE(size_t, T, OPERAND, OPERAND)(x.m, one, x.a, 0, 1, x.c, 0, 1, x.queue, NULL)

// This one takes the sizes of its source.
#define OMATCOPY(T, one)                                                                           \
  ROUTINE(int, int, size_t, size_t, T, OPERAND, OPERAND)                                           \
  (HONE_COL_MAJOR, x.transa, x.lda, x.transa == TRANSPOSE ? x.m : x.n, one, x.a, 0, x.lda, x.c, 0, \
   x.m, x.queue, NULL)

static int call_routine(const cli_peer *peer, arguments x) {
  switch (peer->call.routine) {
  case CLI_GEMM:
    return x.batch == 1 ? WITH_SCALARS(peer, GEMM) : WITH_SCALARS(peer, GEMM_BATCH);
  case CLI_GEMV:
    return WITH_SCALARS(peer, GEMV);
  case CLI_SYMV:
    return WITH_SCALARS(peer, SYMV);
  case CLI_GER:
    return WITH_SCALARS(peer, GER);
  case CLI_TRSM:
    return WITH_SCALARS(peer, TRSM);
  case CLI_TRSV:
    return ROUTINE(int, int, int, int, size_t, OPERAND,
                   OPERAND)(HONE_COL_MAJOR, HONE_LOWER, NO_TRANSPOSE, UNIT_DIAGONAL, x.m, x.a, 0,
                            x.lda, x.c, 0, 1, x.queue, NULL);
  case CLI_AXPY:
    return WITH_SCALARS(peer, AXPY);
  case CLI_DOT:
    return ROUTINE(size_t, cl_mem, size_t, OPERAND, OPERAND)(x.m, x.c, 0, x.a, 0, 1, x.b, 0, 1,
                                                             x.queue, NULL);
  default:
    return WITH_SCALARS(peer, OMATCOPY);
  }
}

static hone_status launch(void *self) {
  const cli_peer *peer = self;
  const cli_call *call = &peer->call;
  const cli_operand *operands = peer->bench->operands;
  cl_command_queue queue = hone_queue(peer->bench->handle);
  const arguments x = {.m = (size_t)call->m,
                       .n = (size_t)call->n,
                       .k = (size_t)call->k,
                       .lda = (size_t)call->lda,
                       .ldb = (size_t)call->ldb,
                       .batch = (size_t)call->batch,
                       .transa = call->a_transposed ? TRANSPOSE : NO_TRANSPOSE,
                       .transb = call->b_transposed ? TRANSPOSE : NO_TRANSPOSE,
                       .a = operands[CLI_A].buffer,
                       .b = operands[CLI_B].buffer,
                       .c = operands[CLI_C].buffer,
                       .queue = &queue};
  const int code = call_routine(peer, x);
  if (code == 0)
    return HONE_SUCCESS;
  const bool lacks_type = code == NO_HALF_PRECISION || code == NO_DOUBLE_PRECISION;
  return hn_fail(lacks_type ? HONE_UNSUPPORTED : HONE_OPENCL_ERROR, NULL,
                 "its routine returned status %d", code);
}

// Without cl_khr_fp16 CLBlast refuses half precision, and prints that it did.
static bool has_half_arithmetic(hone_handle handle) {
  cl_uint width = 0;
  clGetDeviceInfo(hone_device(handle), CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, sizeof width, &width,
                  NULL);
  return width > 0;
}

static cli_function find(cli_peer *peer) {
  const cli_call *call = &peer->call;
  if (!hn_is_classic(call->type) || (call->batch > 1 && call->routine != CLI_GEMM))
    return NULL;
  if (call->type == HONE_F16 && !has_half_arithmetic(peer->bench->handle))
    return NULL;
  return cli_peer_function(peer, "CLBlast%c%s%s", hn_upper(hn_traits_of(call->type)->prefix[0]),
                           call->name, call->batch > 1 ? "StridedBatched" : "");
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

static hone_status read_result(void *self, int64_t first, int64_t count, void *result) {
  return cli_workbench_read(((cli_peer *)self)->bench, first, count, result);
}

const cli_peer_kind cli_clblast = {.name = "CLBlast",
                                   .size = sizeof(cli_peer),
                                   .sums_in_half = true,
                                   .runs_on = runs_on,
                                   .open = open_library,
                                   .find = find,
                                   .launch = launch,
                                   .finish = finish,
                                   .reset = reset,
                                   .read = read_result};
