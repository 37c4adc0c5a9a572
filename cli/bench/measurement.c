#include "bench/measurement.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/types.h"

enum { STRETCHES = 64, STRETCH_ELEMENTS = 1 << 14, SAMPLE_ELEMENTS = STRETCHES * STRETCH_ELEMENTS };

// The warm-up also outlasts the threads that a host BLAS leaves spinning after its last call.
static const cli_schedule schedule = {.warm_seconds = 0.1, .batch_seconds = 0.03, .batches = 5};

typedef hone_status reader(void *self, int64_t first, int64_t count, void *result);

static hone_status take_sample(reader *read_output, void *self, const cli_operand *output,
                               cli_measurement *measurement) {
  if (!measurement->sample)
    measurement->sample = malloc(SAMPLE_ELEMENTS * hone_type_size(HONE_C64));
  if (!measurement->sample)
    return hn_fail_memory();
  measurement->count = hn_min(output->elements, SAMPLE_ELEMENTS);
  if (output->elements <= SAMPLE_ELEMENTS)
    return read_output(self, 0, output->elements, measurement->sample);
  for (int64_t i = 0; i < STRETCHES; i++) {
    const int64_t first = (output->elements - STRETCH_ELEMENTS) * i / (STRETCHES - 1);
    char *stretch = (char *)measurement->sample + i * STRETCH_ELEMENTS * hn_size(output->type);
    HN_TRY(read_output(self, first, STRETCH_ELEMENTS, stretch));
  }
  return HONE_SUCCESS;
}

// The first call gives the result, and pays for compiling.
static hone_status measure(const cli_subject *subject, reader *read_output,
                           const cli_workbench *bench, cli_measurement *measurement) {
  HN_TRY(subject->reset(subject->self));
  HN_TRY(subject->launch(subject->self));
  HN_TRY(subject->finish(subject->self));
  HN_TRY(take_sample(read_output, subject->self, &bench->operands[CLI_C], measurement));
  return cli_time(subject, schedule, &measurement->seconds);
}

static hone_status read_workbench(void *bench, int64_t first, int64_t count, void *result) {
  return cli_workbench_read(bench, first, count, result);
}

hone_status cli_measure_hone(cli_workbench *bench, cli_measurement *measurement) {
  const cli_subject subject = cli_workbench_subject(bench);
  *measurement = (cli_measurement){.sample = measurement->sample};
  return measure(&subject, read_workbench, bench, measurement);
}

hone_status cli_measure_peer(cli_peer *peer, cli_measurement *measurement) {
  cli_subject subject;
  *measurement =
      (cli_measurement){.sums_in_half = peer->kind->sums_in_half, .sample = measurement->sample};
  HN_TRY(cli_peer_prepare(peer, &subject));
  return measure(&subject, peer->kind->read, peer->bench, measurement);
}

void cli_measurement_destroy(cli_measurement *measurement) {
  free(measurement->sample);
  *measurement = (cli_measurement){0};
}

static double epsilon(hone_type type) {
  return type == HONE_F16 ? 0x1p-10 : hn_is_double(type) ? DBL_EPSILON : FLT_EPSILON;
}

// How many terms one element of the result sums.
static double terms_of(const hn_shape *shape) {
  switch (shape->family) {
  case HN_GEMV_N:
    return (double)shape->n;
  case HN_GEMV_T:
  case HN_REDUCE:
  case HN_SOLVE:
    return (double)shape->m;
  default:
    return (double)shape->k;
  }
}

double cli_disagreement(const hn_shape *shape, const cli_measurement *a, const cli_measurement *b) {
  // On random data, both a sum and its rounding errors grow as the root of its length. One result
  // may be small by chance while its partial sums were not. A solve's terms shrink with its size.
  const double growth = sqrt(terms_of(shape));
  double scale = shape->family == HN_SOLVE ? 1 : growth;
  double difference = 0;
  for (int64_t i = 0; i < a->count; i++) {
    const hone_scalar x = hn_load_scalar(shape->type, a->sample, i);
    const hone_scalar y = hn_load_scalar(shape->type, b->sample, i);
    const double distance = fabs(x.real - y.real) + fabs(x.imag - y.imag);
    if (!isfinite(distance))
      return INFINITY;
    difference = fmax(difference, distance);
    scale = fmax(scale, fabs(x.real) + fabs(x.imag));
  }
  const hone_type sum_type =
      a->sums_in_half || b->sums_in_half ? shape->type : hn_compute_type(shape->type);
  return difference / (scale * (8 * epsilon(shape->type) + 4 * epsilon(sum_type) * growth));
}
