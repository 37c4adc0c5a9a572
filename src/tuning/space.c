#include "tuning/space.h"

#include <string.h>

#include "base/integer.h"
#include "base/text.h"

const hn_space *hn_space_find(hn_spaces spaces, hn_family family, const char *name) {
  for (; *spaces; spaces++)
    if ((*spaces)->family == family && hn_equal_nocase((*spaces)->name, name))
      return *spaces;
  return NULL;
}

int hn_value_index(const hn_parameter *parameter, int value) {
  for (int i = 0; i < parameter->value_count; i++)
    if (parameter->values[i] == value)
      return i;
  return -1;
}

static hone_status fail_name(const hn_space *space, const char *name) {
  char known[HN_CONFIG_TEXT_BYTES] = "";
  for (int i = 0; i < space->parameter_count; i++)
    hn_append(known, sizeof known, " %s", space->parameters[i].name);
  return hn_fail(HONE_INVALID_ARGUMENT, "parameters",
                 "the solver %s has no parameter \"%s\"; it has%s", space->name, name, known);
}

static hone_status fail_value(const hn_parameter *parameter, const char *value) {
  char known[128] = "";
  for (int i = 0; i < parameter->value_count; i++)
    hn_append(known, sizeof known, " %d", parameter->values[i]);
  return hn_fail(HONE_INVALID_ARGUMENT, "parameters", "%s is \"%s\", and must be one of%s",
                 parameter->name, value, known);
}

static hone_status assign(hn_config *config, char *word) {
  const hn_space *space = config->space;
  char *equals = strchr(word, '=');
  const char *text = equals ? equals + 1 : "";
  if (equals)
    *equals = '\0';
  for (int i = 0; i < space->parameter_count; i++) {
    const hn_parameter *parameter = &space->parameters[i];
    if (!hn_equal_nocase(word, parameter->name))
      continue;
    int64_t value = 0;
    if (!hn_parse_count(text, &value) || value > INT32_MAX ||
        hn_value_index(parameter, (int)value) < 0)
      return fail_value(parameter, text);
    config->values[i] = (int)value;
    return HONE_SUCCESS;
  }
  return fail_name(space, word);
}

hone_status hn_config_parse_values(const hn_space *space, const char *text, hn_config *config) {
  hn_config parsed = {.space = space};
  for (int i = 0; i < space->parameter_count; i++)
    parsed.values[i] = space->parameters[i].fallback;
  char word[64];
  while (hn_next_word(&text, word, sizeof word))
    HN_TRY(assign(&parsed, word));
  *config = parsed;
  return HONE_SUCCESS;
}

hone_status hn_config_parse(hn_spaces spaces, hn_family family, const char *text,
                            hn_config *config) {
  char name[64];
  hn_next_word(&text, name, sizeof name);
  const hn_space *space = hn_space_find(spaces, family, name);
  if (space)
    return hn_config_parse_values(space, text, config);
  char known[128] = "";
  for (; *spaces; spaces++)
    if ((*spaces)->family == family)
      hn_append(known, sizeof known, " %s", (*spaces)->name);
  return hn_fail(HONE_INVALID_ARGUMENT, "parameters",
                 "the family %s has no solver \"%s\"; it has%s", hn_family_name(family), name,
                 known);
}

void hn_config_format(const hn_config *config, char text[HN_CONFIG_TEXT_BYTES]) {
  text[0] = '\0';
  hn_append(text, HN_CONFIG_TEXT_BYTES, "%s", config->space->name);
  for (int i = 0; i < config->space->parameter_count; i++) {
    const hn_parameter *parameter = &config->space->parameters[i];
    if (!parameter->is_optional || config->values[i] != parameter->fallback)
      hn_append(text, HN_CONFIG_TEXT_BYTES, " %s=%d", parameter->name, config->values[i]);
  }
}

bool hn_config_equal(const hn_config *a, const hn_config *b) {
  return a->space == b->space && memcmp(a->values, b->values, sizeof a->values) == 0;
}

bool hn_same_kernel(const hn_config *a, const hn_config *b) {
  if (a->space != b->space)
    return false;
  for (int i = 0; i < a->space->parameter_count; i++)
    if (a->space->parameters[i].compiled && a->values[i] != b->values[i])
      return false;
  return !a->space->group_size ||
         a->space->group_size(a->values) == a->space->group_size(b->values);
}

// Whether the preset is meant for this kind of device and this class.
static bool read_preset(const hn_space *space, int index, const hn_device *device,
                        hn_class shape_class, hn_config *config) {
  const hn_preset *preset = &space->presets[index];
  return (preset->kinds & 1U << device->kind) && (preset->classes & HN_FOR(shape_class)) &&
         hn_config_parse_values(space, preset->parameters, config) == HONE_SUCCESS;
}

const char *hn_why_presets_unsupported(const hn_space *space, const hn_device *device,
                                       hn_precision precision, hn_class shape_class) {
  const char *reason = NULL;
  hn_config config;
  for (int i = space->preset_count - 1; i >= 0; i--)
    if (read_preset(space, i, device, shape_class, &config) &&
        !(reason = hn_why_unsupported(&config, device, precision)))
      break;
  return reason;
}

int hn_presets_of(const hn_space *space, const hn_device *device, hn_precision precision,
                  hn_class shape_class, hn_config *configs, int room) {
  int count = 0;
  for (int i = 0; i < space->preset_count && count < room; i++)
    if (read_preset(space, i, device, shape_class, &configs[count]) &&
        !hn_why_unsupported(&configs[count], device, precision))
      count++;
  return count;
}

int hn_presets(hn_spaces spaces, const hn_device *device, hn_family family, hn_precision precision,
               hn_class shape_class, hn_config *configs, int room) {
  int count = 0;
  for (; *spaces; spaces++)
    if ((*spaces)->family == family && hn_is_offered(*spaces, device))
      count +=
          hn_presets_of(*spaces, device, precision, shape_class, configs + count, room - count);
  return count;
}

// Parameters that use a mode are those that cannot run without it. They must lead, since packed
// halves gain nothing beside a matrix unit.
hn_precision hn_alias_precision(hn_spaces spaces, const hn_device *device, hn_precision precision) {
  if (hn_is_quantised(precision.a) && hn_is_mixed(precision))
    return (hn_precision){hn_traits_of(precision.a)->alias, precision.b, precision.sum, 0};
  if (!precision.math)
    return hn_precision_of(hn_traits_of(hn_input_type(precision))->alias);
  const hn_precision plain = hn_without_mode(precision);
  hn_config best;
  const bool uses_mode = hn_presets(spaces, device, HN_GEMM, precision, HN_LARGE, &best, 1) &&
                         hn_why_unsupported(&best, device, plain);
  return uses_mode ? precision : plain;
}
