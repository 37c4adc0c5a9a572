// What the library and its worker say to each other.
//
// The library fills parcels of shared memory in turn, with commands and packed operands, and rings
// for each with a byte on a socket. The worker carries the commands out in order, and replies once
// the parcel is free again. Its very first message is a reply too, which brings the parcels.
//
// On a device that shares the host's memory, a slot may be in place: its buffer is itself memory of
// both processes, which the library packs into and unpacks from while the worker has it mapped.
#ifndef HONE_BLAS_PROTOCOL_H
#define HONE_BLAS_PROTOCOL_H

#include <sys/types.h>

#include "common/operands.h"
#include "common/settings.h"

enum {
  BLAS_PROTOCOL = 5,      // raise it with any change here, or in the table of routines
  BLAS_WORKER_SOCKET = 3, // the descriptor that the worker starts with
  BLAS_PARCELS = 3,
  BLAS_PARCEL_BYTES = 16 << 20,
  BLAS_PARCEL_COMMANDS = 32,
  BLAS_SLOTS = 256,
  BLAS_FLIGHTS = 2, // one tile is computed, while the next is sent or the last is written back
  BLAS_AREAS = BLAS_SLOTS + BLAS_FLIGHTS, // of shared memory: one for each slot, then the landings
  BLAS_TROUBLE_BYTES = 512
};

typedef enum blas_verb {
  BLAS_FIND,     // starts the driver, and chooses the device
  BLAS_OPEN,     // makes queues on it
  BLAS_RESIZE,   // gives `slot` a buffer of `bytes`, or none
  BLAS_SHARE,    // the same, but in place if it can be; last in a parcel
  BLAS_FILL,     // maps `bytes` of a slot in place, for the library to write; last in a parcel
  BLAS_EXPOSE,   // maps `bytes` of a slot in place, for the library to read after BLAS_LAND
  BLAS_UPLOAD,   // sends `bytes` from `source` in the parcel to `offset` in `slot`
  BLAS_COMPUTE,  // makes the step on its slots
  BLAS_DOWNLOAD, // fetches `bytes` of `slot` to `offset` in the flight's landing, which takes
                 // `total`
  BLAS_FETCH, // the same in pieces: `bytes` from `offset` in `slot` go to `target` in the landing
  BLAS_LAND,  // waits for the flight, and puts `total` bytes in its landing; last in a parcel
  BLAS_RESET  // waits for everything, frees the buffers, and ends the skipping after a failure
} blas_verb;

// The addresses in `call` mean nothing to the worker.
typedef struct blas_remote_step {
  int routine;
  blas_call call;
  blas_number alpha, beta;
  int slots[BLAS_MOST_OPERANDS];
} blas_remote_step;

typedef struct blas_command {
  blas_verb verb;
  int flight, slot;
  bool overlapped; // transfers take queues of their own
  int64_t bytes, source, offset, target, total;
  blas_window window; // of BLAS_UPLOAD and BLAS_FETCH
  union {
    struct blas_settings settings; // BLAS_FIND
    blas_remote_step step;         // BLAS_COMPUTE
  };
} blas_command;

typedef struct blas_parcel {
  int count;
  blas_command commands[BLAS_PARCEL_COMMANDS];
  _Alignas(64) char data[BLAS_PARCEL_BYTES];
} blas_parcel;

typedef struct blas_device_facts {
  bool is_cpu, shares_memory; // known after BLAS_FIND
  int64_t allowance; // the bytes that operands may take on the device; this on after BLAS_OPEN
  int64_t largest_buffer;
  int64_t host_memory; // this rank's share
} blas_device_facts;

typedef struct blas_reply {
  int protocol;
  hone_status status; // of the first command that failed since BLAS_RESET
  blas_device_facts device;
  int area;             // which has moved, if shared memory comes with a later reply
  int64_t shared_bytes; // of that memory
  char trouble[BLAS_TROUBLE_BYTES];
} blas_reply;

// `memory` is the descriptor of the shared memory, or -1. Receiving gives what recvmsg does.
bool blas_send_reply(int socket, const blas_reply *reply, int memory);
ssize_t blas_receive_reply(int socket, blas_reply *reply, int *memory);

// Keeps the reason for a failure, which blas_last_trouble then gives.
__attribute__((format(printf, 2, 3))) hone_status blas_trouble(hone_status status,
                                                               const char *format, ...);
const char *blas_last_trouble(void);

#endif
