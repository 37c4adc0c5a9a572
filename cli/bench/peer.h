// Another BLAS or LAPACK, loaded at run time, that runs a workbench's problem on the same data.
#ifndef HONE_CLI_BENCH_PEER_H
#define HONE_CLI_BENCH_PEER_H

#include "base/error.h"
#include "bench/call.h"
#include "system.h"
#include "workbench.h"

typedef struct cli_peer_kind cli_peer_kind;

// A kind's own struct starts with this one.
typedef struct cli_peer {
  const cli_peer_kind *kind;
  cli_workbench *bench;
  void *library;
  char details[128]; // its version and the like, or ""
  cli_call call;
  cli_function routine;
  bool gives_v; // the routine leaves an SVD's V in place of VH
} cli_peer;

// The functions that take a void pointer take the peer, and make up its cli_subject.
struct cli_peer_kind {
  const char *name;
  size_t size; // of its own struct
  bool has_blas, has_lapack;
  bool sums_in_half; // rather than in fp32, so that its half results are coarser
  double spins_for;  // the seconds that its threads keep the processors busy after a call
  bool (*runs_on)(const hn_device *device);
  hone_status (*open)(cli_peer *peer);
  void (*close)(cli_peer *peer);                // optional; also after a failed open
  const char *(*why_not)(const cli_peer *peer); // optional; NULL unless it refuses peer->call
  cli_function (*find)(cli_peer *peer);         // the routine for peer->call, or NULL
  hone_status (*prepare)(cli_peer *peer);       // optional; copies the inputs to its own memory
  hone_status (*launch)(void *peer);
  hone_status (*finish)(void *peer);
  hone_status (*reset)(void *peer);
  cli_reader *read;
};

extern const cli_peer_kind cli_clblast, cli_cublas, cli_cusolver, cli_openblas;

enum { CLI_PEER_KINDS = 4 };
extern const cli_peer_kind *const cli_peer_kinds[CLI_PEER_KINDS];

static inline bool cli_peer_covers(const cli_peer_kind *kind, const hn_routine_form *routine) {
  return hn_is_lapack(routine) ? kind->has_lapack : kind->has_blas;
}

// HONE_UNSUPPORTED if the library is not installed.
hone_status cli_peer_open(const cli_peer_kind *kind, cli_workbench *bench, cli_peer **peer);
void cli_peer_close(cli_peer *peer);

// Takes on the workbench's present problem. HONE_UNSUPPORTED, with the reason, if it cannot.
hone_status cli_peer_prepare(cli_peer *peer, cli_subject *subject);

// Whether its routine changes the operand, which `reset` must then restore.
static inline bool cli_peer_overwrites(const cli_peer *peer, cli_role role) {
  return cli_is_written(peer->bench, role) || (role == CLI_A && cli_is_spectrum_call(&peer->call));
}

// cli_check_residual, on what its routine has left.
hone_status cli_peer_check_residual(cli_peer *peer, bool *right);

// For a kind's `open`: loads the first of `names`, which NULL ends.
hone_status cli_peer_load(cli_peer *peer, const char *const *names);

// Whether the call is in one of BLAS's five precisions, with the result that its name says.
static inline bool cli_is_classic_call(const cli_call *call) {
  return hn_is_classic(call->type) && (call->signature != CLI_GEMM || call->result == call->type);
}

// For a kind's `find`: the function whose name the format spells, or NULL.
HN_PRINTF(2) cli_function cli_peer_function(const cli_peer *peer, const char *format, ...);

#endif
