#include "remote/whole.h"

#include "common/spectra.h"
#include "remote/connection.h"
#include "remote/stream.h"

enum {
  ALIGNMENT = 64,
  HOST_SHARE = 4 // results wait in the host's memory, of which they may take this fraction
};

typedef struct trip {
  const blas_call *call;
  blas_operands operands;
  blas_slot *slots[BLAS_MOST_OPERANDS];
  int64_t targets[BLAS_MOST_OPERANDS]; // of the results, in the landing
} trip;

static hone_status check_room(const blas_operands *operands, double workspace) {
  int64_t all = 0, results = 0, largest = 0;
  for (int i = 0; i < operands->count; i++) {
    const int64_t bytes = blas_packed_bytes(&operands->list[i].region);
    all += bytes;
    results += operands->list[i].access & BLAS_WRITTEN ? bytes : 0;
    largest = blas_max(largest, bytes);
  }
  if (workspace > (double)blas_min(blas_device.allowance - all, blas_device.largest_buffer) ||
      largest > blas_device.largest_buffer || results > blas_device.host_memory / HOST_SHARE)
    return blas_trouble(HONE_BUFFER_TOO_SMALL, "the operands exceed the memory allowed");
  return HONE_SUCCESS;
}

static hone_status send_operands(trip *run, double limit, bool *exceeded) {
  for (int i = 0; i < run->operands.count; i++)
    BLAS_TRY(blas_take_slot(blas_packed_bytes(&run->operands.list[i].region), &run->slots[i]));
  for (int i = 0; i < run->operands.count; i++) {
    const blas_region input = blas_input_part(run->call, &run->operands.list[i].region);
    if ((run->operands.list[i].access & BLAS_READ) && input.cols > 0)
      BLAS_TRY(blas_send_in_pieces(&input, run->slots[i], limit, exceeded));
  }
  return HONE_SUCCESS;
}

static hone_status fetch(const blas_region *region, int slot, int64_t target, int64_t total) {
  const int64_t bytes = blas_packed_bytes(region);
  if (blas_slot_memory(slot) && bytes > 0)
    return blas_post(&(blas_command){.verb = BLAS_EXPOSE, .slot = slot, .bytes = bytes});
  for (blas_command piece = {.verb = BLAS_FETCH, .slot = slot, .total = total};
       piece.offset < bytes; piece.offset += piece.bytes) {
    piece.bytes = blas_min(bytes - piece.offset, blas_piece_bytes());
    piece.target = target + piece.offset;
    if (bytes > blas_piece_bytes())
      piece.window = blas_window_of(region, piece.offset, &piece.bytes);
    BLAS_TRY(blas_post(&piece));
  }
  return HONE_SUCCESS;
}

static bool is_result(const trip *run, int index) {
  return run->operands.list[index].access & BLAS_WRITTEN;
}

static hone_status fetch_results(trip *run) {
  int64_t total = 0;
  for (int i = 0; i < run->operands.count; i++) {
    run->targets[i] = total;
    if (is_result(run, i) && !blas_slot_memory(run->slots[i]->index))
      total += blas_round_up(blas_packed_bytes(&run->operands.list[i].region), ALIGNMENT);
  }
  for (int i = 0; i < run->operands.count; i++)
    if (is_result(run, i))
      BLAS_TRY(fetch(&run->operands.list[i].region, run->slots[i]->index, run->targets[i], total));
  return blas_ask(&(blas_command){.verb = BLAS_LAND}, 0);
}

static hone_status go_and_return(trip *run, double limit, bool *exceeded) {
  BLAS_TRY(send_operands(run, limit, exceeded));
  BLAS_TRY(blas_send_step(run->call, run->operands.count, run->slots));
  return fetch_results(run);
}

static char *packed_result(const trip *run, int index) {
  char *in_place = blas_slot_memory(run->slots[index]->index);
  return in_place ? in_place : blas_landing(0) + run->targets[index];
}

// LU goes on past a pivot of 0. The others stop, and leave some operands as they were.
static bool results_are_lapacks(const trip *run, double limit) {
  for (int i = run->operands.count - 1; i >= 0; i--) {
    const blas_region *region = &run->operands.list[i].region;
    if (region->data == run->call->info && run->call->routine->operation != BLAS_GETRF &&
        *(const int32_t *)packed_result(run, i) != 0)
      return false;
    if (is_result(run, i) && !blas_is_packed_within(region, packed_result(run, i), limit))
      return false;
  }
  return true;
}

hone_status blas_run_whole(const blas_call *call, double limit, bool *differs) {
  trip run = {.call = call};
  *differs = false;
  blas_describe(call, &run.operands);
  BLAS_TRY(check_room(&run.operands, blas_workspace_bytes(call)));
  BLAS_TRY(blas_end_stream(go_and_return(&run, limit, differs)));
  *differs = limit > 0 && !results_are_lapacks(&run, limit);
  if (*differs)
    return HONE_INVALID_ARGUMENT;
  for (int i = 0; i < run.operands.count; i++)
    if (is_result(&run, i))
      blas_unpack(&run.operands.list[i].region, packed_result(&run, i));
  return HONE_SUCCESS;
}
