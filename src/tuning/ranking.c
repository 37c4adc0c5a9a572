#include "tuning/ranking.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "tuning/sections.h"

hone_status hn_query_open(hn_query *query, const hn_database *database, const hn_case *subject,
                          const hn_identity *identity, const char *driver) {
  *query = (hn_query){.database = database, .subject = *subject, .identity = *identity};
  hn_append(query->driver, sizeof query->driver, "%s", driver);
  query->files = calloc((size_t)database->count + 1, sizeof *query->files);
  return query->files ? HONE_SUCCESS : hn_fail_memory();
}

hone_status hn_query_close(hn_query *query) {
  for (int i = 0; i < query->database->count; i++)
    free(query->files[i].rows);
  free(query->files);
  return query->out_of_memory ? hn_fail_memory() : HONE_SUCCESS;
}

static void *allocate(hn_query *query, int count, size_t size) {
  void *array = calloc((size_t)count + 1, size);
  query->out_of_memory |= !array;
  return array;
}

// Fills in all but the rows. False if the section has no winner.
static bool describe_section(const hn_query *query, const hn_section *section,
                             hn_timings *timings) {
  const hn_row *winner = hn_winner_of(section);
  if (!winner)
    return false;
  hn_trial trial;
  timings->measured = winner->outcome == HN_TIMED;
  timings->old_solver =
      hn_trial_of(winner, query->database->spaces, query->subject.family, &trial) &&
      winner->version != trial.config.space->version;
  timings->old_driver = timings->measured && query->driver[0] &&
                        strcmp(section->heading.driver, query->driver) != 0 &&
                        hn_same_device(&timings->entry->file.identity, &query->identity);
  memcpy(timings->driver, section->heading.driver, sizeof timings->driver);
  return true;
}

static void read_rows(hn_query *query, const hn_section *section, hn_timings *timings) {
  const hn_row *winner = hn_winner_of(section);
  timings->rows = allocate(query, section->row_count, sizeof *timings->rows);
  for (int i = 0; timings->rows && i < section->row_count; i++) {
    const hn_row *row = &section->rows[i];
    hn_trial trial;
    if (!hn_trial_of(row, query->database->spaces, query->subject.family, &trial))
      continue;
    const bool old_solver = row->version != trial.config.space->version;
    const double slowdown = timings->measured ? hn_slowdown(row, winner) : 1;
    // The winner was timed again and verified, so a row that seems faster only ties with it.
    if (row->outcome == winner->outcome && slowdown > 0)
      timings->rows[timings->count++] =
          (hn_timing){trial.config, fmax(1, slowdown), row->winner, old_solver};
    else if (hn_is_failure(row->outcome) && !old_solver)
      timings->rows[timings->count++] = (hn_timing){.config = trial.config};
  }
}

const hn_timings *hn_query_timings(hn_query *query, int entry) {
  hn_timings *timings = &query->files[entry];
  if (timings->entry)
    return timings;
  timings->entry = &query->database->entries[entry];
  char title[HN_TITLE_BYTES];
  hn_title_of(&query->subject, title);
  hn_device_file spare;
  query->out_of_memory |= !hn_entry_file(timings->entry, title, &spare);
  const hn_section_list list = timings->entry->text
                                   ? (hn_section_list){spare.sections, spare.section_count}
                                   : hn_held_sections(timings->entry, &query->subject);
  const hn_section *chosen = NULL;
  for (int i = 0; i < list.count; i++) {
    const hn_section *section = list.sections[i];
    hn_timings rival = {.entry = timings->entry, .section = timings->entry->text ? NULL : section};
    if (!hn_section_covers(section, title, &query->subject) ||
        !describe_section(query, section, &rival))
      continue;
    if (!chosen || rival.measured > timings->measured ||
        (rival.measured == timings->measured && hn_staleness(&rival) <= hn_staleness(timings))) {
      chosen = section;
      *timings = rival;
    }
  }
  if (chosen)
    read_rows(query, chosen, timings);
  hn_device_file_free(&spare);
  return timings;
}

typedef struct device_timing {
  const hn_timing *timing;
  int device;
} device_timing;

static int config_order(const hn_config *a, const hn_config *b) {
  int order = strcmp(a->space->name, b->space->name);
  for (int i = 0; !order && i < HN_MAX_PARAMETERS; i++)
    order = a->values[i] - b->values[i];
  return order;
}

// Of one device's timings of one configuration, the first is the one that counts.
static int timing_order(const void *a, const void *b) {
  const device_timing *first = a;
  const device_timing *second = b;
  int order = config_order(&first->timing->config, &second->timing->config);
  if (!order)
    order = first->device - second->device;
  if (!order)
    order = first->timing->old_solver - second->timing->old_solver;
  return order ? order : second->timing->winner - first->timing->winner;
}

static int score_order(const void *a, const void *b) {
  const hn_score *first = a;
  const hn_score *second = b;
  if (first->devices != second->devices)
    return second->devices - first->devices;
  if (first->slowdown != second->slowdown)
    return first->slowdown < second->slowdown ? -1 : 1;
  if (first->wins != second->wins)
    return second->wins - first->wins;
  return config_order(&first->config, &second->config);
}

// Scores the run of timings of one configuration, and returns where the next run starts.
static const device_timing *add_score(const device_timing *next, const device_timing *end,
                                      hn_ranking *ranking) {
  hn_score score = {.config = next->timing->config};
  double sum = 0;
  bool failed = false;
  for (int device = -1; next < end && hn_config_equal(&next->timing->config, &score.config);
       next++) {
    const hn_timing *timing = next->timing;
    if (next->device == device)
      continue;
    device = next->device;
    failed |= timing->slowdown == 0;
    sum += failed ? 0 : log(timing->slowdown);
    score.devices++;
    score.wins += timing->winner;
    score.old_solver |= timing->old_solver;
  }
  score.slowdown = exp(sum / score.devices);
  if (!failed)
    ranking->scores[ranking->count++] = score;
  return next;
}

static hn_ranking rank(hn_query *query, const hn_timings *const *files, int devices) {
  hn_ranking ranking = {.devices = devices, .first_device = devices ? files[0] : NULL};
  int total = 0;
  for (int i = 0; i < devices; i++)
    total += files[i]->count;
  device_timing *merged = allocate(query, total, sizeof *merged);
  ranking.scores = allocate(query, total, sizeof *ranking.scores);
  if (merged && ranking.scores) {
    device_timing *end = merged;
    for (int i = 0; i < devices; i++)
      for (int j = 0; j < files[i]->count; j++)
        *end++ = (device_timing){&files[i]->rows[j], i};
    qsort(merged, (size_t)total, sizeof *merged, timing_order);
    for (const device_timing *next = merged; next < end;)
      next = add_score(next, end, &ranking);
    qsort(ranking.scores, (size_t)ranking.count, sizeof *ranking.scores, score_order);
  }
  free(merged);
  return ranking;
}

hn_ranking hn_rank_timings(hn_query *query, const hn_timings *timings) {
  return rank(query, &timings, 1);
}

bool hn_in_group(hn_group group, const hn_identity *member, const hn_identity *other) {
  const bool alike = member->kind == other->kind && strcmp(member->architecture, HN_UNKNOWN) != 0 &&
                     strcmp(member->architecture, other->architecture) == 0;
  switch (group) {
  case HN_SAME_ARCHITECTURE:
    return alike && hn_same_vendor(member, other);
  case HN_SAME_INSTRUCTIONS:
    return alike && member->kind == HN_CPU;
  case HN_SAME_VENDOR:
    return hn_same_vendor(member, other);
  default:
    return member->kind == other->kind;
  }
}

void hn_group_name(hn_group group, const hn_identity *member, char name[HN_NAME_BYTES]) {
  const bool by_vendor = group == HN_SAME_ARCHITECTURE || group == HN_SAME_VENDOR;
  name[0] = '\0';
  hn_append(name, HN_NAME_BYTES, "%s ", by_vendor ? member->vendor : "all");
  if (group == HN_SAME_ARCHITECTURE || group == HN_SAME_INSTRUCTIONS)
    hn_append(name, HN_NAME_BYTES, "%s ", member->architecture);
  hn_append(name, HN_NAME_BYTES, "%ss", hn_device_kind_name(member->kind));
}

static bool is_preferred(const hn_timings *timings, const hn_timings *rival) {
  if (hn_staleness(timings) != hn_staleness(rival))
    return hn_staleness(timings) < hn_staleness(rival);
  return timings->entry->users && !rival->entry->users;
}

static bool is_same_device(const hn_entry *a, const hn_entry *b) {
  return a->name_hash == b->name_hash && hn_same_device(&a->file.identity, &b->file.identity);
}

hn_ranking hn_rank_group(hn_query *query, hn_group group, const hn_identity *member) {
  const hn_database *database = query->database;
  const hn_timings **members = allocate(query, database->count, sizeof *members);
  int count = 0;
  for (int i = 0; members && i < database->count; i++) {
    const hn_identity *identity = &database->entries[i].file.identity;
    const hn_timings *timings =
        hn_in_group(group, member, identity) ? hn_query_timings(query, i) : NULL;
    if (!timings || !timings->measured || timings->count == 0)
      continue;
    int place = 0;
    while (place < count && !is_same_device(members[place]->entry, timings->entry))
      place++;
    if (place == count)
      members[count++] = timings;
    else if (is_preferred(timings, members[place]))
      members[place] = timings;
  }
  const hn_ranking ranking = rank(query, members, count);
  free(members);
  return ranking;
}
