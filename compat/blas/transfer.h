// Moves regions between the program's memory and slots, by way of pinned memory, from which a
// device copies at the bus's speed and with no help from the host.
#ifndef HONE_BLAS_TRANSFER_H
#define HONE_BLAS_TRANSFER_H

#include "slots.h"

// The pinned buffers that uploads take in turn.
enum { HN_STAGES = 4 };

typedef struct hn_pinned {
  cl_mem buffer;
  char *memory;
  int64_t capacity;
} hn_pinned;

// No command may be using the memory. Growing loses the contents.
hone_status hn_reserve_pinned(hn_pinned *pinned, int64_t bytes);
void hn_free_pinned(hn_pinned *pinned);
void hn_free_stages(void);

// The commands that a result rests on. A driver may run a command although one that it waited for
// has failed, so each must be asked.
typedef struct hn_trail {
  cl_event *events;
  int count, capacity;
} hn_trail;

// Takes the event over, and lets its command start.
hone_status hn_extend_trail(hn_trail *trail, cl_command_queue queue, cl_event event);

// Waits for all the commands, and fails if any did.
hone_status hn_await_trail(const hn_trail *trail);
void hn_clear_trail(hn_trail *trail);

// Returns once the region has been read. Each piece travels while the next is packed.
hone_status hn_upload(cl_command_queue queue, const hn_region *region, hn_slot *slot,
                      hn_trail *trail);

// Returns at once. The packed bytes are there when the trail is done.
hone_status hn_download(cl_command_queue queue, hn_slot *slot, int64_t bytes, void *pinned,
                        hn_trail *trail);

#endif
