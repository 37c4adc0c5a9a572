// Transfers that do not block. They end as late as OpenCL allows, so that a missing wait shows.
#include <stdlib.h>

#include "mock/internal.h"

enum { MOST_TRANSFERS = 256, NOT_YET = 0x55 };

static mock_transfer transfers[MOST_TRANSFERS];
static int transfer_count;

void mock_require_idle(const char *memory, size_t bytes) {
  const uintptr_t start = (uintptr_t)memory;
  for (int i = 0; i < transfer_count; i++) {
    const uintptr_t other = (uintptr_t)transfers[i].memory;
    if (start < other + transfers[i].bytes && other < start + bytes)
      mock_misuse(CL_INVALID_VALUE, "memory is reused or freed before its transfer has ended");
  }
}

void mock_begin_transfer(mock_transfer transfer) {
  if (transfer_count == MOST_TRANSFERS)
    abort();
  mock_require_idle(transfer.memory, transfer.bytes);
  if (transfer.fills)
    memset(transfer.memory, NOT_YET, transfer.bytes);
  if (transfer.event)
    mock_retain(transfer.event, EVENT);
  transfers[transfer_count++] = transfer;
}

void mock_end_transfers(cl_command_queue queue, cl_event event) {
  for (int i = transfer_count - 1; i >= 0; i--) {
    const mock_transfer transfer = transfers[i];
    if (transfer.queue != queue && (!event || transfer.event != event))
      continue;
    if (transfer.fills)
      memset(transfer.memory, 0, transfer.bytes);
    if (transfer.event)
      mock_release(transfer.event, EVENT);
    transfers[i] = transfers[--transfer_count];
  }
}
