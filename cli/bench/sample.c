#include "bench/sample.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/types.h"

enum { STRETCHES = 64, STRETCH_ELEMENTS = 1 << 14, SAMPLE_ELEMENTS = STRETCHES * STRETCH_ELEMENTS };

hone_status cli_sample_take(cli_sample *sample, const cli_operand *output, cli_reader *read_output,
                            void *self) {
  if (!sample->elements)
    sample->elements = malloc(SAMPLE_ELEMENTS * hone_type_size(HONE_C64));
  if (!sample->elements)
    return hn_fail_memory();
  sample->count = hn_min(output->elements, SAMPLE_ELEMENTS);
  if (output->elements <= SAMPLE_ELEMENTS)
    return read_output(self, CLI_C, 0, output->elements, sample->elements);
  for (int64_t i = 0; i < STRETCHES; i++) {
    const int64_t first = (output->elements - STRETCH_ELEMENTS) * i / (STRETCHES - 1);
    char *stretch = (char *)sample->elements + i * STRETCH_ELEMENTS * hn_size(output->type);
    HN_TRY(read_output(self, CLI_C, first, STRETCH_ELEMENTS, stretch));
  }
  return HONE_SUCCESS;
}

void cli_sample_destroy(cli_sample *sample) {
  free(sample->elements);
  *sample = (cli_sample){0};
}

// The pattern repeats, so the extreme element does too, and CLBlast may find any of them.
static bool point_at_same_values(const cli_workbench *bench, const cli_sample *a,
                                 const cli_sample *b) {
  const hone_type type = bench->operands[CLI_C].type;
  for (int64_t i = 0; i < a->count; i++) {
    const double distance =
        cli_load_element(type, a->elements, i).real - cli_load_element(type, b->elements, i).real;
    if (fmod(distance, (double)bench->operands[CLI_A].period) != 0)
      return false;
  }
  return true;
}

double cli_disagreement(const cli_workbench *bench, const cli_sample *a, const cli_sample *b) {
  if (cli_gives_index(&bench->call))
    return point_at_same_values(bench, a, b) ? 0 : INFINITY;
  // On random data, both a sum and its rounding errors grow as the root of its length. One result
  // may be small by chance while its partial sums were not. A triangle's terms shrink with its
  // size.
  const cli_formula *formula = &bench->formula;
  const double growth = sqrt((double)formula->terms);
  double scale = (formula->in_place ? 1 : growth) * fmax(fabs(formula->alpha), 1);
  const hone_type type = bench->call.views[CLI_C].type;
  double difference = 0;
  for (int64_t i = 0; i < a->count; i++) {
    const hone_scalar x = hn_load_scalar(type, a->elements, i);
    const hone_scalar y = hn_load_scalar(type, b->elements, i);
    const double distance = fabs(x.real - y.real) + fabs(x.imag - y.imag);
    if (!isfinite(distance))
      return INFINITY;
    difference = fmax(difference, distance);
    scale = fmax(scale, fabs(x.real) + fabs(x.imag));
  }
  // OpenBLAS multiplies DSDOT's terms in single precision.
  const hone_type input = bench->call.spec.precision.a;
  const hone_type sum_type = a->sums_in_half || b->sums_in_half ? type
                             : hn_is_coded(input)               ? formula->sum
                                                                : hn_compute_type(input);
  const double roundoff = fmax(formula->cut, hn_roundoff(type));
  const double bound = scale * (16 * roundoff + 8 * hn_roundoff(sum_type) * growth);
  return difference == 0 ? 0 : bound > 0 ? difference / bound : INFINITY;
}
