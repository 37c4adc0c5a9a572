// Seeds only help a search along, so whatever memory does not allow for is left out.
#include "db/seeds.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "tuning/lookup.h"
#include "tuning/ranking.h"
#include "tuning/sections.h"

// Returns whether the configuration fits, new or not.
static bool add_seed(db_seeds *seeds, const hn_config *config) {
  if (hn_why_unsupported(config, seeds->device, seeds->tuned->precision))
    return false;
  for (int i = 0; i < seeds->count; i++)
    if (hn_config_equal(&seeds->configs[i], config))
      return true;
  if (seeds->count < seeds->room)
    seeds->configs[seeds->count++] = *config;
  return true;
}

// Adds the best that fits, and frees the ranking.
static void add_best(db_seeds *seeds, hn_ranking ranking) {
  for (int i = 0; i < ranking.count; i++)
    if (add_seed(seeds, &ranking.scores[i].config))
      break;
  free(ranking.scores);
}

static hone_status open_query(hn_query *query, const db_seeds *seeds, const hn_database *database,
                              const hn_identity *identity) {
  const hn_case *tuned = seeds->tuned;
  const hn_case subject =
      hn_class_case(tuned->family, tuned->precision, tuned->shape_class, identity->kind);
  return hn_query_open(query, database, &subject, identity, "");
}

void db_seed_common_set(db_seeds *seeds, const hn_database *database, const hn_identity *identity) {
  const hn_case *tuned = seeds->tuned;
  hn_config presets[32];
  const int count = hn_presets(database->spaces, seeds->device, tuned->family, tuned->precision,
                               tuned->shape_class, presets, HN_COUNT(presets));
  for (int i = 0; i < count; i++)
    add_seed(seeds, &presets[i]);
  hn_query query;
  if (open_query(&query, seeds, database, identity) != HONE_SUCCESS)
    return;
  for (hn_group group = 0; group < HN_GROUP_COUNT; group++)
    add_best(seeds, hn_rank_group(&query, group, identity));
  hn_query_close(&query);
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
  const bool same_type = hn_same_precision(held->precision, tuned->precision);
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

static void add_own(db_seeds *seeds, hn_spaces spaces, const hn_device_file *own, source from) {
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
        add_seed(seeds, &trial.config);
    }
  }
}

// The winner of every other device of the vendor, or of every other vendor.
static void add_relatives(db_seeds *seeds, hn_query *query, bool same_vendor) {
  for (int i = 0; i < query->database->count; i++) {
    const hn_identity *other = &query->database->entries[i].file.identity;
    if (other->kind == query->identity.kind &&
        hn_same_vendor(other, &query->identity) == same_vendor)
      add_best(seeds, hn_rank_timings(query, hn_query_timings(query, i)));
  }
}

void db_seed_starts(db_seeds *seeds, const hn_database *database, const hn_device_file *own) {
  hn_advice *advice = NULL;
  hn_query query;
  if (hn_look_up(database, seeds->device, &own->identity, seeds->tuned, INT_MAX, &advice) ==
          HONE_SUCCESS &&
      open_query(&query, seeds, database, &own->identity) == HONE_SUCCESS) {
    if (advice->count > 0)
      add_seed(seeds, &advice->candidates[0].config);
    for (source from = WINNERS_OF_CLASS; from < OTHER_IMPORTS; from++)
      add_own(seeds, database->spaces, own, from);
    for (int i = 1; i < advice->count; i++)
      add_seed(seeds, &advice->candidates[i].config);
    add_relatives(seeds, &query, true);
    add_own(seeds, database->spaces, own, OTHER_IMPORTS);
    add_relatives(seeds, &query, false);
    hn_query_close(&query);
  }
  free(advice);
}
