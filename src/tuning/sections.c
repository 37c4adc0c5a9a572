#include "tuning/sections.h"

#include <math.h>
#include <string.h>

#include "base/hash.h"
#include "base/text.h"
#include "base/types.h"

static const char exact[] = "exact";

void hn_driver_of(const hn_device *device, char driver[HN_NAME_BYTES]) {
  // With single spaces, as the reader leaves them.
  char word[HN_NAME_BYTES];
  driver[0] = '\0';
  for (const char *cursor = device->driver; hn_next_word(&cursor, word, sizeof word);)
    hn_append(driver, HN_NAME_BYTES, "%s%s", driver[0] ? " " : "", word);
}

void hn_title_of(const hn_case *tuned, char title[HN_TITLE_BYTES]) {
  title[0] = '\0';
  hn_append(title, HN_TITLE_BYTES, "%s %s %s", hn_family_name(tuned->family),
            hn_precision_prefix(tuned->precision).text,
            tuned->exact ? exact : hn_class_name(tuned->shape_class));
}

static bool exact_shape_of(const hn_heading *heading, hn_shape *shape) {
  return heading->problem_count == 1 && hn_shape_parse(heading->problems[0], shape) == HONE_SUCCESS;
}

bool hn_case_of(const hn_heading *heading, hn_device_kind kind, hn_case *tuned) {
  char words[3][HN_WORD_BYTES];
  const char *cursor = heading->title;
  for (int i = 0; i < 3; i++)
    hn_next_word(&cursor, words[i], sizeof words[i]);
  hn_family family = HN_GEMM;
  hn_class shape_class = HN_LARGE;
  hn_shape shape;
  const char *rest = words[1];
  const hn_precision precision = hn_read_precision(&rest);
  if (!hn_family_from_name(words[0], &family) || !hn_family_has(family, precision) || *rest)
    return false;
  if (hn_class_from_name(words[2], &shape_class))
    *tuned = hn_class_case(family, precision, shape_class, kind);
  else if (strcmp(words[2], exact) == 0 && exact_shape_of(heading, &shape))
    *tuned = hn_exact_case(&shape, kind);
  else
    return false;
  return tuned->family == family && hn_same_precision(tuned->precision, precision);
}

bool hn_section_covers(const hn_section *section, const char *title, const hn_case *tuned) {
  hn_shape shape;
  return strcmp(section->heading.title, title) == 0 &&
         (!tuned->exact ||
          (exact_shape_of(&section->heading, &shape) && hn_shape_equal(&shape, tuned->problems)));
}

static uint64_t hash_case(const char *title, const hn_shape *exact_shape) {
  return hn_hash_string(exact_shape ? hn_shape_hash(exact_shape) : HN_HASH_START, title);
}

uint64_t hn_case_hash(const hn_case *tuned) {
  char title[HN_TITLE_BYTES];
  hn_title_of(tuned, title);
  return hash_case(title, tuned->exact ? tuned->problems : NULL);
}

uint64_t hn_heading_case_hash(const hn_heading *heading) {
  const char *last_word = strrchr(heading->title, ' ');
  hn_shape shape;
  const bool is_exact =
      last_word && strcmp(last_word + 1, exact) == 0 && exact_shape_of(heading, &shape);
  return hash_case(heading->title, is_exact ? &shape : NULL);
}

hn_row hn_row_of(const hn_trial *trial, char text[HN_CONFIG_TEXT_BYTES]) {
  hn_config_format(&trial->config, text);
  hn_row row = {.config = text, .version = trial->config.space->version, .outcome = trial->outcome};
  for (int i = 0; i < HN_MAX_PROBES && trial->outcome == HN_TIMED; i++)
    if (trial->seconds[i] > 0 && trial->seconds[i] < 1e8)
      row.nanoseconds[i] = llround(fmax(1, trial->seconds[i] * 1e9));
  return row;
}

bool hn_trial_of(const hn_row *row, hn_spaces spaces, hn_family family, hn_trial *trial) {
  trial->outcome = row->outcome;
  for (int i = 0; i < HN_MAX_PROBES; i++)
    trial->seconds[i] = (double)row->nanoseconds[i] / 1e9;
  return hn_config_parse(spaces, family, row->config, &trial->config) == HONE_SUCCESS;
}

double hn_slowdown(const hn_row *row, const hn_row *best) {
  double sum = 0;
  int count = 0;
  for (int i = 0; i < HN_MAX_TIMES; i++)
    if (row->nanoseconds[i] > 0 && best->nanoseconds[i] > 0) {
      sum += log((double)row->nanoseconds[i] / (double)best->nanoseconds[i]);
      count++;
    }
  return count ? exp(sum / count) : 0;
}
