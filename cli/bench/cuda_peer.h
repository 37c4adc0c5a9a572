// What cuBLAS and cuSOLVER share as peers: their libraries, a handle of cuBLAS, copies of the
// operands in CUDA's memory, and how they take the arguments of bench/signatures.h.
#ifndef HONE_CLI_BENCH_CUDA_PEER_H
#define HONE_CLI_BENCH_CUDA_PEER_H

#include "bench/cuda.h"
#include "bench/peer.h"
#include "bench/signatures.h"

// Each one's own struct starts with this. The peer's library is cuBLAS.
typedef struct cli_cuda_peer {
  cli_peer peer;
  cli_cuda cuda;
  void *solver_library; // of the same release, if it was asked for
  void *handle;
  int (*destroy)(void *handle);
  void *arrays[CLI_ROLES]; // the call's, or the lists of their addresses
} cli_cuda_peer;

hone_status cli_cuda_peer_open(cli_cuda_peer *self, bool with_solver);

// Copies the operands and finds the arrays. `listed` has a bit for each that is given as a list.
hone_status cli_cuda_peer_prepare(cli_cuda_peer *self, unsigned listed);

// For a status of cuBLAS.
hone_status cli_cublas_check(int code, const char *action);

// For a cli_peer_kind.
bool cli_cuda_peer_runs_on(const hn_device *device);
void cli_cuda_peer_close(cli_peer *peer);
hone_status cli_cuda_peer_finish(void *peer);
hone_status cli_cuda_peer_reset(void *peer);
cli_reader cli_cuda_peer_read;

enum { NO_TRANSPOSE = 0, TRANSPOSE = 1, CONJUGATE_TRANSPOSE = 2 };
enum { LEFT = 0, RIGHT = 1, LOWER = 0, UPPER = 1, NON_UNIT = 0, UNIT = 1 };

static inline int cli_cuda_transposition(char flag) {
  return flag == 'n' ? NO_TRANSPOSE : flag == 't' ? TRANSPOSE : CONJUGATE_TRANSPOSE;
}

// Its cudaDataType.
int cli_cuda_type(hone_type type);

// These read `call`, and a cli_cuda_peer called `self`.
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
#define VALUE_ARRAY(place) self->arrays[place]
#define VALUE_INT(field) call->field
#define VALUE_STRIDE VALUE_INT
#define VALUE_SCALAR(field) &call->field
#define VALUE_REAL VALUE_SCALAR
#define VALUE_SIDE(field) (call->field == 'l' ? LEFT : RIGHT)
#define VALUE_UPLO(field) (call->field == 'l' ? LOWER : UPPER)
#define VALUE_TRANS(field) cli_cuda_transposition(call->field)
#define VALUE_DIAG(field) (call->field == 'u' ? UNIT : NON_UNIT)
#define VALUE_CODE(value) (value)

#define CUDA_CALL(function, handle, LIST)                                                          \
  ((int (*)(void *, LIST(TYPE)))(function))(handle, LIST(VALUE))

#endif
