#include "db/census.h"

#include <string.h>

#include "base/integer.h"
#include "base/text.h"
#include "plan/solver.h"
#include "selection.h"
#include "tuning/sections.h"
#include "tuning/stored_profile.h"

db_census db_count_rows(const hn_device_file *file, const char *driver) {
  db_census census = {0};
  for (int i = 0; i < file->section_count; i++) {
    const hn_section *section = file->sections[i];
    const bool old_driver = *driver && strcmp(section->heading.driver, driver) != 0;
    hn_case held;
    const bool known = hn_case_of(&section->heading, file->identity.kind, &held);
    for (const hn_row *row = section->rows; row < section->rows + section->row_count; row++) {
      hn_trial trial;
      if (hn_is_profile(&section->heading))
        ++*(old_driver ? &census.stale : &census.measured);
      else if (!known || !hn_trial_of(row, hn_all_spaces(), held.family, &trial))
        census.unknown++;
      else if (row->outcome == HN_UNMEASURED)
        census.unmeasured++;
      else if (row->outcome == HN_IMPORTED)
        census.imported++;
      else if (old_driver || row->version != trial.config.space->version)
        census.stale++;
      else
        census.measured++;
    }
  }
  return census;
}

void db_format_census(db_census census, char text[DB_CENSUS_BYTES]) {
  const struct {
    int count;
    const char *name;
  } parts[] = {{census.measured, "measured"},
               {census.stale, "stale"},
               {census.unmeasured, "unmeasured"},
               {census.imported, "imported"},
               {census.unknown, "unknown to this version"}};
  text[0] = '\0';
  for (int i = 0; i < HN_COUNT(parts); i++)
    if (parts[i].count > 0)
      hn_append(text, DB_CENSUS_BYTES, "%s%d %s", text[0] ? ", " : "", parts[i].count,
                parts[i].name);
  if (!text[0])
    hn_append(text, DB_CENSUS_BYTES, "none");
}

json_t *db_pack_census(db_census census) {
  return json_pack("{si si si si si}", "measured", census.measured, "stale", census.stale,
                   "unmeasured", census.unmeasured, "imported", census.imported, "unknown",
                   census.unknown);
}

void db_add_precisions(const hn_device_file *file, hn_precisions *precisions) {
  hn_case held;
  for (int i = 0; i < file->section_count; i++)
    if (hn_case_of(&file->sections[i]->heading, file->identity.kind, &held) && !held.exact &&
        !(held.family == HN_FEW && cli_is_usual_for_few(held.precision)))
      hn_add_precision(precisions, held.precision);
}
