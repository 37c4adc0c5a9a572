#include "remote/stream.h"

#include "remote/connection.h"

enum { LARGE_BYTES = 1 << 20 }; // worth sending off while the next operand is packed

// A tile on its way. Only level 1 has more than one output.
typedef struct flight {
  int64_t tile;
  int64_t bytes; // of the outputs that are not in place
  int output_count;
  struct output {
    blas_region region;
    blas_slot *slot;
    int64_t offset; // in the landing
  } outputs[BLAS_MOST_OPERANDS];
} flight;

typedef struct stream {
  const blas_tiling *tiling;
  double limit;
  blas_progress progress;
  bool overlapped, in_pieces;
  flight flights[BLAS_FLIGHTS];
  int64_t launched, landed; // counts of flights
} stream;

// For the flight that is being launched.
static blas_command command(const stream *run, blas_verb verb, int slot) {
  return (blas_command){.verb = verb,
                        .flight = (int)(run->launched % BLAS_FLIGHTS),
                        .slot = slot,
                        .overlapped = run->overlapped};
}

static hone_status exceed(stream *run) {
  run->progress.exceeded = true;
  return HONE_INVALID_ARGUMENT;
}

static hone_status fill(stream *run, const blas_region *region, const blas_slot *slot) {
  blas_command order = command(run, BLAS_FILL, slot->index);
  order.bytes = blas_packed_bytes(region);
  BLAS_TRY(blas_ask(&order, 0));
  return blas_pack(region, 0, order.bytes, blas_slot_memory(slot->index), run->limit) ? HONE_SUCCESS
                                                                                      : exceed(run);
}

static hone_status upload(stream *run, const blas_region *region, const blas_slot *slot) {
  if (blas_slot_memory(slot->index))
    return fill(run, region, slot);
  const int64_t total = blas_packed_bytes(region);
  for (blas_command piece = command(run, BLAS_UPLOAD, slot->index); piece.offset < total;
       piece.offset += piece.bytes) {
    char *packed = NULL;
    piece.bytes = blas_min(total - piece.offset, run->in_pieces ? blas_piece_bytes() : total);
    BLAS_TRY(blas_reserve(&piece.bytes, &piece.source, &packed));
    if (run->in_pieces && total > blas_piece_bytes())
      piece.window = blas_window_of(region, piece.offset, &piece.bytes);
    if (!blas_pack(region, piece.offset, piece.bytes, packed, run->limit))
      return exceed(run);
    BLAS_TRY(blas_post(&piece));
    if (piece.bytes >= LARGE_BYTES)
      BLAS_TRY(blas_flush());
  }
  return HONE_SUCCESS;
}

static hone_status compute(const stream *run, const blas_call *step, int count,
                           blas_slot *const *slots) {
  blas_command order = command(run, BLAS_COMPUTE, 0);
  order.step = (blas_remote_step){.routine = step->routine->id, .call = *step};
  blas_store(step->routine->type, blas_alpha(step), &order.step.alpha);
  blas_store(step->routine->type, blas_beta(step), &order.step.beta);
  for (int i = 0; i < count; i++)
    order.step.slots[i] = slots[i]->index;
  return blas_post(&order);
}

static char *packed_result(const struct output *output, int flight_index) {
  char *in_place = blas_slot_memory(output->slot->index);
  return in_place ? in_place : blas_landing(flight_index) + output->offset;
}

static hone_status land_oldest(stream *run) {
  const int index = (int)(run->landed++ % BLAS_FLIGHTS);
  const flight *oldest = &run->flights[index];
  BLAS_TRY(
      blas_ask(&(blas_command){.verb = BLAS_LAND, .flight = index, .total = oldest->bytes}, 0));
  for (int i = 0; i < oldest->output_count; i++) {
    const struct output *output = &oldest->outputs[i];
    char *packed = packed_result(output, index);
    if (blas_solves(run->tiling->call) &&
        !blas_is_packed_within(&output->region, packed, run->limit))
      return exceed(run);
    blas_unpack(&output->region, packed);
    output->slot->users--;
  }
  run->progress.tiles = oldest->tile + 1;
  return HONE_SUCCESS;
}

static hone_status land_until(stream *run, int64_t landed) {
  while (run->landed < landed)
    BLAS_TRY(land_oldest(run));
  return HONE_SUCCESS;
}

static hone_status place_input(stream *run, const blas_operand *operand, blas_slot **slot) {
  const blas_region *region = &operand->region;
  if (operand->access == BLAS_UNUSED)
    return blas_take_slot(blas_packed_bytes(region), slot);
  if ((*slot = blas_find_slot(region)))
    return HONE_SUCCESS;
  // A solve reads its own earlier results.
  for (int64_t i = run->landed; i < run->launched; i++)
    if (run->flights[i % BLAS_FLIGHTS].outputs[0].region.data == region->data)
      BLAS_TRY(land_until(run, i + 1));
  BLAS_TRY(blas_take_slot(blas_packed_bytes(region), slot));
  (*slot)->holds = *region;
  return upload(run, region, *slot);
}

static hone_status place_output(stream *run, flight *current, const blas_operand *operand,
                                blas_slot **slot) {
  const int64_t bytes = blas_packed_bytes(&operand->region);
  BLAS_TRY(blas_take_slot(bytes, slot));
  current->outputs[current->output_count++] =
      (struct output){operand->region, *slot, current->bytes};
  current->bytes += blas_slot_memory((*slot)->index) ? 0 : bytes;
  return operand->access & BLAS_READ ? upload(run, &operand->region, *slot) : HONE_SUCCESS;
}

// The later steps of a tile find its output where the first one placed it.
static hone_status run_step(stream *run, flight *current, const blas_call *step) {
  const bool first = current->output_count == 0;
  blas_operands operands;
  blas_slot *slots[BLAS_MOST_OPERANDS];
  blas_describe(step, &operands);
  for (int i = 0; i < operands.count; i++) {
    const blas_operand *operand = &operands.list[i];
    if (!(operand->access & BLAS_WRITTEN))
      BLAS_TRY(place_input(run, operand, &slots[i]));
    else if (first)
      BLAS_TRY(place_output(run, current, operand, &slots[i]));
    else
      slots[i] = current->outputs[0].slot;
  }
  for (int i = 0; i < operands.count; i++)
    if (!(operands.list[i].access & BLAS_WRITTEN))
      slots[i]->users--;
  BLAS_TRY(compute(run, step, operands.count, slots));
  return run->overlapped ? blas_flush() : HONE_SUCCESS;
}

static hone_status download(const stream *run, const flight *current) {
  for (int i = 0; i < current->output_count; i++) {
    const struct output *output = &current->outputs[i];
    const int slot = output->slot->index;
    blas_command order = command(run, blas_slot_memory(slot) ? BLAS_EXPOSE : BLAS_DOWNLOAD, slot);
    order.bytes = blas_packed_bytes(&output->region);
    order.offset = output->offset;
    order.total = current->bytes;
    BLAS_TRY(blas_post(&order));
  }
  return HONE_SUCCESS;
}

static hone_status launch(stream *run, int64_t tile) {
  blas_call step;
  if (!blas_step(run->tiling, tile, 0, &step))
    return HONE_SUCCESS;
  BLAS_TRY(land_until(run, run->launched + 1 - BLAS_FLIGHTS));
  flight *current = &run->flights[run->launched % BLAS_FLIGHTS];
  *current = (flight){.tile = tile};
  for (int index = 0; blas_step(run->tiling, tile, index, &step); index++)
    BLAS_TRY(run_step(run, current, &step));
  BLAS_TRY(download(run, current));
  run->launched++;
  return HONE_SUCCESS;
}

static hone_status run_tiles(stream *run) {
  for (int64_t tile = 0; tile < blas_tile_count(run->tiling); tile++)
    BLAS_TRY(launch(run, tile));
  return land_until(run, run->launched);
}

hone_status blas_stream(const blas_tiling *tiling, double limit, blas_progress *progress) {
  stream run = {.tiling = tiling, .limit = limit, .overlapped = !blas_is_one_step(tiling)};
  const hone_status status = blas_end_stream(run_tiles(&run));
  *progress = run.progress;
  return status;
}

hone_status blas_send_region(const blas_region *region, const blas_slot *slot) {
  return upload(&(stream){0}, region, slot);
}

hone_status blas_send_step(const blas_call *step, int count, blas_slot *const *slots) {
  return compute(&(stream){0}, step, count, slots);
}

hone_status blas_send_in_pieces(const blas_region *region, const blas_slot *slot, double limit,
                                bool *exceeded) {
  stream run = {.limit = limit, .in_pieces = true};
  const hone_status status = upload(&run, region, slot);
  *exceeded = run.progress.exceeded;
  return status;
}

hone_status blas_end_stream(hone_status status) {
  blas_empty_slots();
  if (status == HONE_SUCCESS)
    return status;
  blas_forget_slots();
  return blas_reset() == HONE_SUCCESS ? status : HONE_OPENCL_ERROR;
}
