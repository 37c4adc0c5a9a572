#include "prepare/worker.h"

#include "api/explain.h"
#include "base/hash.h"
#include "base/text.h"
#include "commands.h"
#include "device.h"
#include "process.h"
#include "report.h"
#include "runtime/preparation.h"

uint64_t prepare_kernel_name(const hn_kernel *kernel) {
  char options[HN_OPTIONS_BYTES];
  hn_variant_options(&kernel->variant, kernel->cache->device, options);
  return hn_hash_string(hn_hash_string(HN_HASH_START, kernel->variant.source->name), options);
}

static prepare_outcome prepare(hone_handle handle, const prepare_request *request) {
  hn_spec spec;
  hn_kernel_list needed = {.takes_ready = true};
  prepare_outcome outcome = PREPARE_REFUSED;
  // A plan that fails in the end has still listed its kernels.
  if (hn_spec_parse(request->problem, &spec) == HONE_SUCCESS)
    hn_list_kernels(handle, &spec, &needed);
  for (int i = 0; i < needed.count; i++) {
    const hn_listed_kernel *listed = &needed.items[i];
    if (prepare_kernel_name(listed->kernel) == request->kernel &&
        hn_prepare_kernel(listed) == HONE_SUCCESS)
      outcome = listed->kernel->from_source ? PREPARE_COMPILED : PREPARE_CACHED;
  }
  hn_kernel_list_destroy(&needed);
  return outcome;
}

static int serve(const cli_arguments *arguments) {
  (void)arguments;
  const int channel = cli_join_parent();
  if (channel < 0)
    return cli_bad_usage("only \"hone prepare\" starts this command");
  hone_handle handle = NULL;
  prepare_reply reply = {.outcome = PREPARE_NO_DEVICE};
  if (cli_open_handle(NULL, &handle) != HONE_SUCCESS)
    hn_append(reply.message, sizeof reply.message, "%s", hone_error_message());
  for (prepare_request request; cli_receive(channel, &request, sizeof request);) {
    if (handle)
      reply.outcome = prepare(handle, &request);
    cli_send(channel, &reply, sizeof reply);
  }
  hone_destroy(handle);
  return CLI_DONE;
}

const cli_command cli_prepare_worker = {
    .name = "hone internal prepare-worker",
    .description = "Prepares the kernels that \"hone prepare\" names, on the default device, until "
                   "that is gone.",
    .options = cli_help_alone,
    .run = serve};
