#include "bench/peer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "residual.h"

const cli_peer_kind *const cli_peer_kinds[CLI_PEER_KINDS] = {&cli_cublas, &cli_cusolver,
                                                             &cli_openblas, &cli_clblast};

hone_status cli_peer_open(const cli_peer_kind *kind, cli_workbench *bench, cli_peer **peer) {
  *peer = NULL;
  cli_peer *made = calloc(1, kind->size);
  if (!made)
    return hn_fail_memory();
  made->kind = kind;
  made->bench = bench;
  const hone_status status = kind->open(made);
  if (status == HONE_SUCCESS)
    *peer = made;
  else
    cli_peer_close(made);
  return status;
}

void cli_peer_close(cli_peer *peer) {
  if (peer->kind->close)
    peer->kind->close(peer);
  free(peer);
}

hone_status cli_peer_prepare(cli_peer *peer, cli_subject *subject) {
  const cli_peer_kind *kind = peer->kind;
  const hn_spec *spec = &peer->bench->call.spec;
  if (!cli_peer_covers(kind, spec->routine))
    return hn_fail(HONE_UNSUPPORTED, NULL, "it has %s factorisations",
                   kind->has_lapack ? "only" : "no");
  HN_TRY(cli_call_from_spec(spec, &peer->call));
  const char *reason = kind->why_not ? kind->why_not(peer) : NULL;
  if (reason)
    return hn_fail(HONE_UNSUPPORTED, NULL, "%s", reason);
  peer->routine = kind->find(peer);
  if (!peer->routine)
    return hn_fail(HONE_UNSUPPORTED, NULL, "it has no %s%s", peer->call.name,
                   peer->call.batch > 1 ? " for batches" : "");
  *subject = (cli_subject){.launch = kind->launch,
                           .finish = kind->finish,
                           .reset = kind->reset,
                           .self = peer,
                           .calls_per_reset = cli_workbench_subject(peer->bench).calls_per_reset};
  return kind->prepare ? kind->prepare(peer) : HONE_SUCCESS;
}

hone_status cli_peer_load(cli_peer *peer, const char *const *names) {
  for (const char *const *name = names; *name && !peer->library; name++)
    peer->library = cli_library_open(*name);
  if (!peer->library)
    return hn_fail(HONE_UNSUPPORTED, NULL, "%s cannot be loaded", names[0]);
  return HONE_SUCCESS;
}

cli_function cli_peer_function(const cli_peer *peer, const char *format, ...) {
  char name[64];
  va_list values;
  va_start(values, format);
  vsnprintf(name, sizeof name, format, values);
  va_end(values);
  return cli_library_function(peer->library, name);
}

static hone_status read_output(void *self, cli_role role, int64_t first, int64_t count,
                               void *result) {
  cli_peer *peer = self;
  const bool lies_in_a = peer->call.signature == CLI_HEEV && role == CLI_B;
  return peer->kind->read(peer, lies_in_a ? CLI_A : role, first, count, result);
}

hone_status cli_peer_check_residual(cli_peer *peer, bool *right) {
  cli_workbench left = *peer->bench;
  hone_view *views = left.call.views;
  if (peer->call.signature == CLI_HEEV && views[CLI_B].type)
    views[CLI_B] = hone_structured(views[CLI_A], HONE_GENERAL, 0);
  if (peer->gives_v)
    views[CLI_VH] = hn_transposed_by('c', views[CLI_VH]);
  return cli_check_residual(&left, read_output, peer, right);
}
