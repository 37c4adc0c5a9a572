// OpenBLAS and its LAPACK as a peer, on copies of the operands in host memory. It is called through
// its Fortran names, which take scalars of every type by address.
#include <limits.h>
#include <math.h>
#include <stdlib.h>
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
  // LAPACK's workspaces.
  void *work, *reals;
  int *integers;
  int work_elements, real_elements, integer_elements;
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

#define TYPE_OWN const void *
#define VALUE_OWN(address) (address)

#define INFO(_) _(OWN, info)
#define WORK(_) _(OWN, blas->work), _(OWN, &blas->work_elements)
#define WHOLE_POTRF(_) POTRF(_), INFO(_)
#define WHOLE_POTRS(_) POTRS(_), INFO(_)
#define WHOLE_GETRF(_) GETRF(_), BARE(_, B), INFO(_)
#define WHOLE_GETRS(_) GETRS(_), INFO(_)
#define WHOLE_GETRI(_) _(INT, n), SPACED(_, C), BARE(_, B), WORK(_), INFO(_)
#define WHOLE_LASWP(_)                                                                             \
  _(INT, n), SPACED(_, C), _(OWN, &(int){1}), _(INT, k), BARE(_, B),                               \
      _(OWN, &(int){call->op == 'n' ? 1 : -1})
#define WHOLE_TRTRI(_) _(UPLO, uplo), _(DIAG, diag), _(INT, n), SPACED(_, C), INFO(_)
#define WHOLE_GEQRF(_) GEQRF(_), WORK(_), INFO(_)
#define WHOLE_UNMQR(_) UNMQR(_), WORK(_), INFO(_)
#define WHOLE_UNGQR(_) UNGQR(_), WORK(_), INFO(_)
#define WHOLE_GELS(_) GELS(_), WORK(_), INFO(_)
#define RANKED(_) GELSY(_), _(OWN, blas->integers), _(REAL, alpha), INFO(_), WORK(_)
#define REAL_GELSY(_) RANKED(_), _(OWN, &ignored)
#define COMPLEX_GELSY(_) RANKED(_), _(OWN, blas->reals), _(OWN, &ignored)
#define INTEGERS(_) _(OWN, blas->integers), _(OWN, &blas->integer_elements)
#define EIGENPROBLEM(_) _(OWN, &call->job), SQUARE(_), SPACED(_, A), BARE(_, C), WORK(_)
#define REAL_HEEV(_) EIGENPROBLEM(_), INTEGERS(_), INFO(_)
#define COMPLEX_HEEV(_)                                                                            \
  EIGENPROBLEM(_), _(OWN, blas->reals), _(OWN, &blas->real_elements), INTEGERS(_), INFO(_)
// GESDD has one job, and only the longer side's makes a difference.
#define SVD(_) _(OWN, call->m >= call->n ? &call->job : &call->job_vh), GESVD(_), WORK(_)
#define REAL_GESVD(_) SVD(_), _(OWN, blas->integers), INFO(_)
#define COMPLEX_GESVD(_) SVD(_), _(OWN, blas->reals), _(OWN, blas->integers), INFO(_)

// Fortran takes the length of each flag after the other arguments, and there are two at most.
#define LAPACK_CALL(LIST)                                                                          \
  ((void (*)(LIST(TYPE), size_t, size_t))blas->peer.routine)(LIST(VALUE), 1, 1)
#define LAPACK_CASE(LIST)                                                                          \
  case CLI_##LIST:                                                                                 \
    LAPACK_CALL(WHOLE_##LIST);                                                                     \
    break;
#define CALL_BY_DOMAIN(LIST)                                                                       \
  (hn_is_complex(call->type) ? LAPACK_CALL(COMPLEX_##LIST) : LAPACK_CALL(REAL_##LIST))

static void call_lapack(const openblas *blas, void *const *arrays) {
  const cli_call *call = &blas->peer.call;
  int ignored = 0;
  void *info = blas->peer.bench->call.views[CLI_INFO].type ? arrays[CLI_INFO] : &ignored;
  switch (call->signature) {
    LAPACK_CASE(POTRF)
    LAPACK_CASE(POTRS)
    LAPACK_CASE(GETRF)
    LAPACK_CASE(GETRS)
    LAPACK_CASE(GETRI)
    LAPACK_CASE(LASWP)
    LAPACK_CASE(TRTRI)
    LAPACK_CASE(GEQRF)
    LAPACK_CASE(UNMQR)
    LAPACK_CASE(UNGQR)
    LAPACK_CASE(GELS)
  case CLI_HEEV:
    CALL_BY_DOMAIN(HEEV);
    break;
  case CLI_GESVD:
    CALL_BY_DOMAIN(GESVD);
    break;
  default:
    memset(blas->integers, 0, (size_t)call->n * sizeof *blas->integers); // all are free to move
    CALL_BY_DOMAIN(GELSY);
  }
}

static void call_blas(const cli_peer *peer, void *const *arrays) {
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
    if (cli_is_lapack_call(&peer->call))
      call_lapack(blas, arrays);
    else
      call_blas(peer, arrays);
  }
  return HONE_SUCCESS;
}

static const char *why_not(const cli_peer *peer) {
  const cli_call *call = &peer->call;
  return call->signature == CLI_GESVD && (call->job == 'n') != (call->job_vh == 'n')
             ? "its gesdd finds the vectors of both sides or of neither"
             : NULL;
}

static cli_function find(cli_peer *peer) {
  const cli_call *call = &peer->call;
  if (!cli_is_classic_call(call) || call->type == HONE_F16 || call->signature >= CLI_IM2COL)
    return NULL;
  if (call->signature == CLI_GESVD)
    return cli_peer_function(peer, "%cgesdd_", call->name[0]);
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
  cli_free_aligned(blas->work);
  free(blas->reals);
  free(blas->integers);
  blas->work = blas->reals = blas->integers = NULL;
}

static void *allocate(int64_t bytes) {
  return cli_allocate_aligned(ALIGNMENT, (size_t)hn_round_up(hn_max(bytes, 1), ALIGNMENT));
}

// Asked for a size of -1, a routine only tells the best one. One that takes no workspace just runs.
static hone_status make_workspace(openblas *blas) {
  const cli_call *call = &blas->peer.call;
  // These two are enough for GELSY, HEEVD and GESDD.
  const int64_t longer = hn_max(call->m, call->n);
  const int64_t shorter = call->m ? hn_min(call->m, call->n) : call->n;
  const bool has_real_vectors = hn_is_complex(call->type) && call->job != 'n';
  const int64_t linear = 8 * longer + 3;
  const int64_t reals = linear + (has_real_vectors ? shorter * (3 * shorter + 2 * longer) : 0);
  if (reals > INT_MAX)
    return hn_fail(HONE_UNSUPPORTED, NULL, "its workspace is too large for its 32-bit integers");
  blas->real_elements = (int)reals;
  blas->integer_elements = (int)linear;
  blas->reals = calloc((size_t)reals, sizeof(double));
  blas->integers = calloc((size_t)linear, sizeof *blas->integers);
  if (!blas->reals || !blas->integers)
    return hn_fail_memory();
  cli_scalar best = {.wide = {{0, 0}}};
  openblas query = *blas;
  query.work = &best;
  query.work_elements = -1;
  query.peer.call.batch = 1;
  HN_TRY(launch(&query));
  // A float may have rounded it down.
  blas->work_elements = (int)fmin(1.001 * hn_load_scalar(call->type, &best, 0).real + 1, INT_MAX);
  blas->work = allocate(hn_bytes_of(call->type, blas->work_elements));
  return blas->work ? HONE_SUCCESS : hn_fail_memory();
}

static hone_status prepare(cli_peer *peer) {
  openblas *blas = (openblas *)peer;
  free_operands(peer);
  for (cli_role role = CLI_A; role < CLI_ROLES; role++) {
    const cli_operand *operand = &peer->bench->operands[role];
    blas->operands[role] = allocate((int64_t)cli_operand_bytes(operand));
    if (!blas->operands[role])
      return hn_fail_memory();
    cli_operand_copy(operand, blas->operands[role]);
  }
  return cli_is_lapack_call(&peer->call) ? make_workspace(blas) : HONE_SUCCESS;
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
    if (cli_peer_overwrites(&blas->peer, role))
      cli_operand_copy(&blas->peer.bench->operands[role], blas->operands[role]);
  return HONE_SUCCESS;
}

static hone_status read_result(void *self, cli_role role, int64_t first, int64_t count,
                               void *result) {
  const openblas *blas = self;
  const int64_t size = hn_size(blas->peer.bench->operands[role].type);
  memcpy(result, blas->operands[role] + first * size, (size_t)(count * size));
  return HONE_SUCCESS;
}

const cli_peer_kind cli_openblas = {.name = "OpenBLAS",
                                    .size = sizeof(openblas),
                                    .has_blas = true,
                                    .has_lapack = true,
                                    .spins_for = 0.1,
                                    .runs_on = runs_on,
                                    .open = open_library,
                                    .close = free_operands,
                                    .why_not = why_not,
                                    .find = find,
                                    .prepare = prepare,
                                    .launch = launch,
                                    .finish = finish,
                                    .reset = reset,
                                    .read = read_result};
