#include "tuning/shape_text.h"

#include <string.h>

#include "base/text.h"

static hn_spec spec_with(const char *routine, const hn_shape *shape) {
  const hn_family_traits *family = &hn_families[shape->family];
  const hn_routine_form *form = hn_routine_forms;
  while (strcmp(form->name, routine) != 0)
    form++;
  hn_spec spec = hn_plain_spec(form, shape->precision);
  for (int i = 0; family->sizes[i]; i++)
    spec.sizes[i] = hn_shape_size(shape, family->sizes[i]);
  spec.options[HN_BATCH] = shape->batch;
  hn_spec_set_flag(&spec, 'a', shape->a_transposed || family->transposed ? 't' : 'n');
  hn_spec_set_flag(&spec, 'b', shape->b_transposed ? 't' : 'n');
  return spec;
}

// Files write a Hermitian matrix's product as SYMV.
hn_spec hn_shape_spec(const hn_shape *shape) {
  const bool is_hemv = shape->family == HN_SYMV && hn_is_complex(shape->precision.a);
  return spec_with(is_hemv ? "hemv" : hn_families[shape->family].routine, shape);
}

void hn_shape_format(const hn_shape *shape, char text[HN_SHAPE_TEXT_BYTES]) {
  const hn_spec spec = spec_with(hn_families[shape->family].routine, shape);
  char whole[HN_SPEC_TEXT_BYTES];
  hn_spec_format(&spec, whole);
  text[0] = '\0';
  hn_append(text, HN_SHAPE_TEXT_BYTES, "%s", whole);
}

hone_status hn_check_elements(int64_t elements) {
  if (elements > (int64_t)1 << 44)
    return hn_fail(HONE_INVALID_SIZE, "problem",
                   "an operand of this problem has over 2^44 elements");
  return HONE_SUCCESS;
}

static bool is_written_as(const hn_family_traits *family, const hn_spec *spec) {
  const char *routine = spec->routine->timed_as;
  return routine && strcmp(family->routine, routine) == 0 &&
         (family->is_general_product || family->transposed == (hn_spec_flag(spec, 'a') != 'n')) &&
         hn_spec_flag(spec, 's') == 'l' && hn_spec_flag(spec, 'u') == 'l' &&
         hn_spec_flag(spec, 'd') == 'u' && !hn_has_options(spec) && !hn_spec_is_empty(spec);
}

static hone_status refuse(const hn_spec *spec) {
  char text[HN_SPEC_TEXT_BYTES];
  hn_spec_format(spec, text);
  return hn_fail(
      HONE_INVALID_ARGUMENT, "problem",
      "\"%s\" is no kernel family's own problem; \"hone explain %s\" lists those that it runs",
      text, text);
}

hone_status hn_spec_shape(const hn_spec *spec, hn_shape *shape) {
  hn_shape found = {.m = 1, .n = 1, .k = 1, .batch = spec->options[HN_BATCH]};
  while (found.family < HN_FAMILY_COUNT && !is_written_as(&hn_families[found.family], spec))
    found.family++;
  // DSDOT counts as double precision.
  found.precision = found.family == HN_REDUCE && spec->precision.a == spec->precision.b
                        ? hn_unmixed(spec->precision)
                        : spec->precision;
  if (found.family == HN_FAMILY_COUNT || !hn_family_has(found.family, found.precision))
    return refuse(spec);
  const hn_family_traits *family = &hn_families[found.family];
  for (int i = 0; family->sizes[i] && spec->sizes[i]; i++)
    hn_set_shape_size(&found, family->sizes[i], spec->sizes[i]);
  found.a_transposed = family->is_general_product && hn_spec_flag(spec, 'a') != 'n';
  found.b_transposed = hn_spec_flag(spec, 'b') != 'n';
  HN_TRY(hn_check_elements(hn_most_elements(&found)));
  *shape = found;
  return HONE_SUCCESS;
}

hone_status hn_shape_parse(const char *text, hn_shape *shape) {
  hn_spec spec;
  HN_TRY(hn_spec_parse(text, &spec));
  return hn_spec_shape(&spec, shape);
}
