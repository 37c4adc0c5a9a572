// OpenBLAS as a peer, on copies of the operands in host memory. It is called through its Fortran
// names, which take scalars of every type by address.
#include <string.h>

#include "base/text.h"
#include "base/types.h"
#include "bench/peer.h"
#include "bench/signatures.h"

// OpenCL's buffers have at least this alignment, so both sides start equal.
enum { ALIGNMENT = 128 };

typedef struct openblas {
  cli_peer peer;
  char *operands[CLI_ROLES];
} openblas;

#define TYPE_ARRAY void *
#define TYPE_INT const int *
#define TYPE_SCALAR const void *
#define TYPE_REAL const void *
#define TYPE_SIDE const char *
#define TYPE_UPLO const char *
#define TYPE_TRANS const char *
#define TYPE_DIAG const char *
#define VALUE_ARRAY(role) arrays[role]
#define VALUE_INT(field) &call->field
#define VALUE_SCALAR VALUE_INT
#define VALUE_REAL VALUE_INT
#define VALUE_SIDE VALUE_INT
#define VALUE_UPLO VALUE_INT
#define VALUE_TRANS VALUE_INT
#define VALUE_DIAG VALUE_INT

// Fortran compilers differ in how they return a value, so these go through CBLAS.
#define C_TYPE(kind, field) C_TYPE_##kind
#define C_VALUE(kind, field) C_VALUE_##kind(field)
#define C_TYPE_ARRAY void *
#define C_TYPE_INT int
#define C_VALUE_ARRAY(role) arrays[role]
#define C_VALUE_INT(field) call->field
#define RETURNED(type, LIST) ((type(*)(LIST(C_TYPE)))peer->routine)(LIST(C_VALUE))

static bool returns_value(const cli_call *call) {
  return call->signature == CLI_REDUCE || call->signature == CLI_DOT;
}

static void call_reduction(const cli_peer *peer, void *const *arrays) {
  const cli_call *call = &peer->call;
  const bool is_dot = call->signature == CLI_DOT;
  void *result = arrays[CLI_C];
  if (call->result == HONE_U64)
    *(uint64_t *)result = RETURNED(size_t, REDUCE);
  else if (hn_is_complex(call->result))
    ((void (*)(DOT(C_TYPE), void *))peer->routine)(DOT(C_VALUE), result);
  else if (call->result == HONE_F64)
    *(double *)result = is_dot ? RETURNED(double, DOT) : RETURNED(double, REDUCE);
  else if (cli_function_of(&peer->bench->call) == HN_FN_DOT_WIDE)
    *(float *)result = ((float (*)(int, float, void *, int, void *, int))peer->routine)(
        call->n, 0, SPACED(C_VALUE, A), SPACED(C_VALUE, B));
  else
    *(float *)result = is_dot ? RETURNED(float, DOT) : RETURNED(float, REDUCE);
}

#define CASE(LIST)                                                                                 \
  case CLI_##LIST:                                                                                 \
    ((void (*)(LIST(TYPE)))peer->routine)(LIST(VALUE));                                            \
    break;

static void call_routine(const cli_peer *peer, void *const *arrays) {
  const cli_call *call = &peer->call;
  // NOLINTBEGIN(bugprone-branch-clone): some lists differ only in kinds that pass alike
  switch (call->signature) {
    VECTOR_LISTS(CASE)
    MATRIX_LISTS(CASE)
    CASE(TRMM)
  case CLI_OMATCOPY:
    ((void (*)(const char *, OMATCOPY(TYPE)))peer->routine)("C", OMATCOPY(VALUE));
    break;
  default:
    call_reduction(peer, arrays);
  }
  // NOLINTEND(bugprone-branch-clone)
}

static hone_status launch(void *self) {
  const openblas *blas = self;
  const cli_peer *peer = &blas->peer;
  char *starts[CLI_ROLES];
  int64_t steps[CLI_ROLES];
  for (int i = 0; i < CLI_ROLES; i++) {
    const cli_array *array = &peer->call.arrays[i];
    const int64_t size = hn_size(peer->bench->operands[array->role].type);
    starts[i] = blas->operands[array->role] + array->offset * size;
    steps[i] = array->stride * size;
  }
  for (int item = 0; item < peer->call.batch; item++) {
    void *arrays[CLI_ROLES];
    for (int i = 0; i < CLI_ROLES; i++)
      arrays[i] = starts[i] + item * steps[i];
    call_routine(peer, arrays);
  }
  return HONE_SUCCESS;
}

static cli_function find(cli_peer *peer) {
  const cli_call *call = &peer->call;
  if (!cli_is_classic_call(call) || call->type == HONE_F16 || call->signature >= CLI_IM2COL)
    return NULL;
  if (returns_value(call))
    return cli_peer_function(peer, "cblas_%s%s", call->name,
                             hn_is_complex(call->result) ? "_sub" : "");
  return cli_peer_function(peer, "%s_", call->name);
}

static void free_operands(cli_peer *peer) {
  openblas *blas = (openblas *)peer;
  for (cli_role role = CLI_A; role < CLI_ROLES; role++) {
    cli_free_aligned(blas->operands[role]);
    blas->operands[role] = NULL;
  }
}

static hone_status prepare(cli_peer *peer) {
  openblas *blas = (openblas *)peer;
  free_operands(peer);
  for (cli_role role = CLI_A; role < CLI_ROLES; role++) {
    const cli_operand *operand = &peer->bench->operands[role];
    const int64_t bytes = hn_round_up(hn_max((int64_t)cli_operand_bytes(operand), 1), ALIGNMENT);
    blas->operands[role] = cli_allocate_aligned(ALIGNMENT, (size_t)bytes);
    if (!blas->operands[role])
      return hn_fail_memory();
    cli_operand_copy(operand, blas->operands[role]);
  }
  return HONE_SUCCESS;
}

static hone_status open_library(cli_peer *peer) {
  static const char *const names[] = {"libopenblas.so.0", "libopenblas.so", "libopenblas.dylib",
                                      "libopenblas.dll",  "openblas.dll",   NULL};
  HN_TRY(cli_peer_load(peer, names));
  // Its speed depends on which processor it takes this one for.
  const cli_function core = cli_library_function(peer->library, "openblas_get_corename");
  const cli_function threads = cli_library_function(peer->library, "openblas_get_num_threads");
  if (core && threads)
    hn_append(peer->details, sizeof peer->details, "%s kernels, %d threads",
              ((char *(*)(void))core)(), ((int (*)(void))threads)());
  return HONE_SUCCESS;
}

static bool runs_on(const hn_device *device) {
  return device->kind == HN_CPU;
}

static hone_status finish(void *self) {
  (void)self;
  return HONE_SUCCESS;
}

static hone_status reset(void *self) {
  const openblas *blas = self;
  for (cli_role role = CLI_A; role < CLI_ROLES; role++)
    if (cli_is_written(blas->peer.bench, role))
      cli_operand_copy(&blas->peer.bench->operands[role], blas->operands[role]);
  return HONE_SUCCESS;
}

static hone_status read_result(void *self, int64_t first, int64_t count, void *result) {
  const openblas *blas = self;
  const int64_t size = hn_size(blas->peer.call.result);
  memcpy(result, blas->operands[CLI_C] + first * size, (size_t)(count * size));
  return HONE_SUCCESS;
}

const cli_peer_kind cli_openblas = {.name = "OpenBLAS",
                                    .size = sizeof(openblas),
                                    .spins_for = 0.1,
                                    .runs_on = runs_on,
                                    .open = open_library,
                                    .close = free_operands,
                                    .find = find,
                                    .prepare = prepare,
                                    .launch = launch,
                                    .finish = finish,
                                    .reset = reset,
                                    .read = read_result};
