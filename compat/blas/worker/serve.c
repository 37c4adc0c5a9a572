#include "worker/serve.h"

#include <errno.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#include "worker/compute.h"
#include "worker/transfer.h"

static hone_status reset(void) {
  BLAS_TRY(blas_drain_queues());
  blas_forget_fetches();
  for (int flight = 0; flight < BLAS_FLIGHTS; flight++)
    blas_clear_trail(&blas_trails[flight]);
  for (int slot = 0; slot < BLAS_SLOTS; slot++)
    blas_resize(slot, 0);
  return HONE_SUCCESS;
}

// Sets `*area` to any shared memory that the library must have.
static hone_status carry_out(const blas_command *command, const char *data, blas_shared **area) {
  switch (command->verb) {
  case BLAS_FIND:
    blas_settings = command->settings;
    return blas_choose_device();
  case BLAS_OPEN:
    return blas_make_queues();
  case BLAS_RESIZE:
    return blas_resize(command->slot, command->bytes);
  case BLAS_SHARE:
    *area = &blas_buffers[command->slot].shared;
    return blas_share_slot(command->slot, command->bytes);
  case BLAS_FILL:
    return blas_fill(command);
  case BLAS_EXPOSE:
    return blas_expose(command);
  case BLAS_UPLOAD:
    return blas_upload(command, data + command->source);
  case BLAS_COMPUTE:
    return blas_compute(command);
  case BLAS_DOWNLOAD:
    return blas_download(command);
  case BLAS_FETCH:
    return blas_fetch(command);
  case BLAS_LAND:
    return blas_land(command, area);
  default:
    return reset();
  }
}

// The shared memory, if there is any, goes with it unless the library already has it.
static bool reply(int socket, hone_status status, int area, blas_shared *shared) {
  static blas_reply answer = {.protocol = BLAS_PROTOCOL};
  const int memory = shared && shared->memory ? shared->descriptor : -1;
  answer.status = status;
  answer.device = blas_opencl.facts;
  answer.area = area;
  answer.shared_bytes = memory >= 0 ? shared->bytes : 0;
  if (status != HONE_SUCCESS)
    snprintf(answer.trouble, sizeof answer.trouble, "%s", blas_last_trouble());
  bool sent = false;
  while (!(sent = blas_send_reply(socket, &answer, memory)) && errno == EINTR)
    continue;
  if (memory >= 0) {
    close(memory);
    shared->descriptor = -1;
  }
  return sent;
}

static bool await_parcel(int socket) {
  char ring = 0;
  ssize_t received = 0;
  while ((received = recv(socket, &ring, 1, 0)) < 0 && errno == EINTR)
    continue;
  return received == 1;
}

void blas_serve(int socket) {
  blas_shared shared = {0};
  hone_status status = blas_make_shared(BLAS_PARCELS * sizeof(blas_parcel), &shared);
  bool connected = reply(socket, status, 0, &shared) && shared.memory;
  for (int turn = 0; connected && await_parcel(socket); turn = (turn + 1) % BLAS_PARCELS) {
    const blas_parcel *parcel = (const blas_parcel *)shared.memory + turn;
    blas_shared *area = NULL;
    int index = 0;
    for (int i = 0; i < parcel->count; i++) {
      const blas_command *command = &parcel->commands[i];
      index = command->verb == BLAS_SHARE ? command->slot : BLAS_SLOTS + command->flight;
      if (status == HONE_SUCCESS || command->verb == BLAS_RESET)
        status = carry_out(command, parcel->data, &area);
    }
    connected = reply(socket, status, index, area);
  }
}
