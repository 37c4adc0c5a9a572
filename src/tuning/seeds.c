// Seeds only help a search along, so whatever memory does not allow for is left out.
#include "tuning/seeds.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "tuning/lookup.h"
#include "tuning/meaning.h"
#include "tuning/poll.h"

// Returns whether the configuration fits, new or not.
static bool sow(hn_seeds *seeds, const hn_config *config) {
  if (hn_why_unsupported(config, seeds->device, seeds->tuned->type))
    return false;
  for (int i = 0; i < seeds->count; i++)
    if (hn_config_equal(&seeds->configs[i], config))
      return true;
  if (seeds->count < seeds->room)
    seeds->configs[seeds->count++] = *config;
  return true;
}

// Sows the best that fits, and frees the ranking.
static void sow_best(hn_seeds *seeds, hn_ranking ranking) {
  for (int i = 0; i < ranking.count; i++)
    if (sow(seeds, &ranking.standings[i].config))
      break;
  free(ranking.standings);
}

static hone_status open_poll(hn_poll *poll, const hn_seeds *seeds, const hn_database *database,
                             const hn_identity *identity) {
  const hn_case *tuned = seeds->tuned;
  const hn_case subject =
      hn_class_case(tuned->family, tuned->type, tuned->shape_class, identity->kind);
  return hn_poll_open(poll, database, &subject, identity, "");
}

void hn_seed_common_set(hn_seeds *seeds, const hn_database *database, const hn_identity *identity) {
  const hn_case *tuned = seeds->tuned;
  hn_config presets[32];
  const int count = hn_presets(database->spaces, seeds->device, tuned->family, tuned->type,
                               tuned->shape_class, presets, HN_COUNT(presets));
  for (int i = 0; i < count; i++)
    sow(seeds, &presets[i]);
  hn_poll poll;
  if (open_poll(&poll, seeds, database, identity) != HONE_SUCCESS)
    return;
  for (hn_group group = 0; group < HN_GROUP_COUNT; group++)
    sow_best(seeds, hn_rank_group(&poll, group, identity));
  hn_poll_close(&poll);
}

typedef enum source {
  WINNERS_OF_CLASS, // of the class itself, and of exact shapes in it
  IMPORTS_OF_CLASS,
  WINNERS_OF_PRECISION,
  WINNERS_OF_OTHER_PRECISIONS,
  OTHER_IMPORTS
} source;

static bool is_from(source from, const hn_row *row, const hn_case *held, const hn_case *tuned) {
  const bool same_class = held->shape_class == tuned->shape_class;
  const bool same_type = held->type == tuned->type;
  switch (from) {
  case WINNERS_OF_CLASS:
    return row->winner && same_class && same_type;
  case IMPORTS_OF_CLASS:
    return row->outcome == HN_IMPORTED && same_class && same_type;
  case WINNERS_OF_PRECISION:
    return row->winner && same_type;
  case WINNERS_OF_OTHER_PRECISIONS:
    return row->winner && same_class;
  default:
    return row->outcome == HN_IMPORTED && (same_class || same_type);
  }
}

static void sow_own(hn_seeds *seeds, hn_spaces spaces, const hn_device_file *own, source from) {
  enum { NEWEST_OF_A_TITLE = 256 }; // a workload may have left thousands
  const char *title = "";
  for (int i = own->section_count - 1, newer = 0; i >= 0; i--) {
    const hn_section *section = own->sections[i];
    newer = strcmp(section->heading.title, title) == 0 ? newer + 1 : 0;
    title = section->heading.title;
    hn_case held;
    if (newer >= NEWEST_OF_A_TITLE || !hn_case_of(&section->heading, own->identity.kind, &held) ||
        held.family != seeds->tuned->family)
      continue;
    for (const hn_row *row = section->rows; row < section->rows + section->row_count; row++) {
      hn_trial trial;
      if (is_from(from, row, &held, seeds->tuned) && hn_trial_of(row, spaces, held.family, &trial))
        sow(seeds, &trial.config);
    }
  }
}

// The winner of every other device of the vendor, or of every other vendor.
static void sow_relatives(hn_seeds *seeds, hn_poll *poll, bool same_vendor) {
  for (int i = 0; i < poll->database->count; i++) {
    const hn_identity *other = &poll->database->entries[i].file.identity;
    if (other->kind == poll->identity.kind && hn_same_vendor(other, &poll->identity) == same_vendor)
      sow_best(seeds, hn_rank_ballot(poll, hn_poll_ballot(poll, i)));
  }
}

void hn_seed_starts(hn_seeds *seeds, const hn_database *database, const hn_device_file *own) {
  hn_advice *advice = NULL;
  hn_poll poll;
  if (hn_look_up(database, seeds->device, &own->identity, seeds->tuned, INT_MAX, &advice) ==
          HONE_SUCCESS &&
      open_poll(&poll, seeds, database, &own->identity) == HONE_SUCCESS) {
    if (advice->count > 0)
      sow(seeds, &advice->candidates[0].config);
    for (source from = WINNERS_OF_CLASS; from < OTHER_IMPORTS; from++)
      sow_own(seeds, database->spaces, own, from);
    for (int i = 1; i < advice->count; i++)
      sow(seeds, &advice->candidates[i].config);
    sow_relatives(seeds, &poll, true);
    sow_own(seeds, database->spaces, own, OTHER_IMPORTS);
    sow_relatives(seeds, &poll, false);
    hn_poll_close(&poll);
  }
  free(advice);
}
