#include "stream.h"

#include "device.h"
#include "operands.h"
#include "transfer.h"

// One is computed, while the next is sent or the last is written back.
enum { FLIGHTS = 2 };

// A tile on its way. Only level 1 has more than one output.
typedef struct flight {
  int64_t tile;
  int output_count;
  struct output {
    hn_region region;
    hn_slot *slot;
    int64_t offset; // in the landing
  } outputs[HN_MOST_OPERANDS];
  hn_trail trail;
  hn_pinned landing;
} flight;

static flight flights[FLIGHTS];

typedef struct stream {
  const hn_tiling *tiling;
  bool stop_at_nan;
  hn_progress *progress;
  int64_t launched, landed; // counts of flights
} stream;

// A single step has nothing to overlap, and is quicker in one queue.
static cl_command_queue queue_of(const stream *run, hn_lane lane) {
  return hn_device.queues[hn_is_one_step(run->tiling) ? HN_COMPUTE : lane];
}

static hone_status land_oldest(stream *run) {
  flight *oldest = &flights[run->landed++ % FLIGHTS];
  HN_TRY(hn_await_trail(&oldest->trail));
  hn_clear_trail(&oldest->trail);
  if (run->stop_at_nan && hn_holds_nan(&oldest->outputs[0].region, oldest->landing.memory)) {
    run->progress->met_nan = true;
    return HONE_SUCCESS;
  }
  for (int i = 0; i < oldest->output_count; i++) {
    const struct output *output = &oldest->outputs[i];
    hn_unpack(&output->region, oldest->landing.memory + output->offset);
    output->slot->users--;
  }
  run->progress->tiles = oldest->tile + 1;
  return HONE_SUCCESS;
}

static hone_status land_until(stream *run, int64_t landed) {
  while (run->landed < landed)
    HN_TRY(land_oldest(run));
  return HONE_SUCCESS;
}

static hone_status place_input(stream *run, flight *current, const hn_operand *operand,
                               hn_slot **slot) {
  const hn_region *region = &operand->region;
  if (operand->access == HN_UNUSED)
    return hn_take_slot(hn_packed_bytes(region), slot);
  if ((*slot = hn_find_slot(region)))
    return HONE_SUCCESS;
  // A solve reads its own earlier results.
  for (int64_t i = run->landed; i < run->launched; i++)
    if (flights[i % FLIGHTS].outputs[0].region.data == region->data)
      HN_TRY(land_until(run, i + 1));
  HN_TRY(hn_take_slot(hn_packed_bytes(region), slot));
  (*slot)->holds = *region;
  return hn_upload(queue_of(run, HN_UP), region, *slot, &current->trail);
}

static hone_status place_output(stream *run, flight *current, const hn_operand *operand,
                                hn_slot **slot) {
  HN_TRY(hn_take_slot(hn_packed_bytes(&operand->region), slot));
  current->outputs[current->output_count++] = (struct output){operand->region, *slot, 0};
  if (operand->access & HN_READ)
    return hn_upload(queue_of(run, HN_UP), &operand->region, *slot, &current->trail);
  return HONE_SUCCESS;
}

// The later steps of a tile find its output where the first one placed it.
static hone_status run_step(stream *run, flight *current, const hn_call *step, bool first) {
  hn_operands operands;
  hn_slot *slots[HN_MOST_OPERANDS];
  cl_event waits[HN_MOST_OPERANDS], done = NULL;
  cl_uint wait_count = 0;
  hn_describe(step, &operands);
  for (int i = 0; i < operands.count; i++) {
    hn_operand *operand = &operands.list[i];
    if (!(operand->access & HN_WRITTEN))
      HN_TRY(place_input(run, current, operand, &slots[i]));
    else if (first)
      HN_TRY(place_output(run, current, operand, &slots[i]));
    else
      slots[i] = current->outputs[0].slot;
    operand->view.buffer = slots[i]->buffer;
    if (slots[i]->last_use)
      waits[wait_count++] = slots[i]->last_use;
  }
  HN_TRY(hn_from_hone(
      hn_enqueue(hn_device.handle, step, &operands, wait_count, wait_count ? waits : NULL, &done)));
  HN_TRY(hn_extend_trail(&current->trail, queue_of(run, HN_COMPUTE), done));
  for (int i = 0; i < operands.count; i++) {
    HN_TRY(hn_keep_event(&slots[i]->last_use, done));
    if (!(operands.list[i].access & HN_WRITTEN))
      slots[i]->users--;
  }
  return HONE_SUCCESS;
}

static hone_status send_home(const stream *run, flight *current) {
  int64_t bytes = 0;
  for (int i = 0; i < current->output_count; i++) {
    current->outputs[i].offset = bytes;
    bytes += hn_packed_bytes(&current->outputs[i].region);
  }
  HN_TRY(hn_reserve_pinned(&current->landing, bytes));
  for (int i = 0; i < current->output_count; i++) {
    const struct output *output = &current->outputs[i];
    HN_TRY(hn_download(queue_of(run, HN_DOWN), output->slot, hn_packed_bytes(&output->region),
                       current->landing.memory + output->offset, &current->trail));
  }
  return HONE_SUCCESS;
}

static hone_status launch(stream *run, int64_t tile) {
  hn_call step;
  if (!hn_step(run->tiling, tile, 0, &step))
    return HONE_SUCCESS;
  HN_TRY(land_until(run, run->launched + 1 - FLIGHTS));
  flight *current = &flights[run->launched % FLIGHTS];
  current->tile = tile;
  current->output_count = 0;
  for (int index = 0; hn_step(run->tiling, tile, index, &step); index++)
    HN_TRY(run_step(run, current, &step, index == 0));
  HN_TRY(send_home(run, current));
  run->launched++;
  return HONE_SUCCESS;
}

static hone_status run_tiles(stream *run) {
  for (int64_t tile = 0; tile < hn_tile_count(run->tiling); tile++)
    HN_TRY(launch(run, tile));
  return land_until(run, run->launched);
}

hone_status hn_stream(const hn_tiling *tiling, bool stop_at_nan, hn_progress *progress) {
  *progress = (hn_progress){0};
  hone_status status =
      run_tiles(&(stream){.tiling = tiling, .stop_at_nan = stop_at_nan, .progress = progress});
  if (status != HONE_SUCCESS && hn_drain_device() != HONE_SUCCESS)
    status = HONE_OPENCL_ERROR;
  for (int i = 0; i < FLIGHTS; i++)
    hn_clear_trail(&flights[i].trail);
  hn_empty_slots();
  return status;
}

void hn_abandon_device(void) {
  hn_lose_device();
  if (hn_drain_device() != HONE_SUCCESS) // it may still be using the pinned memory
    return;
  for (int i = 0; i < FLIGHTS; i++)
    hn_free_pinned(&flights[i].landing);
  hn_free_stages();
  hn_free_slots();
  hn_close_device();
}
