#include "tuning/poll.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "tuning/meaning.h"

hone_status hn_poll_open(hn_poll *poll, const hn_database *database, const hn_case *subject,
                         const hn_identity *identity, const char *driver) {
  *poll = (hn_poll){.database = database, .subject = *subject, .identity = *identity};
  hn_append(poll->driver, sizeof poll->driver, "%s", driver);
  poll->ballots = calloc((size_t)database->count + 1, sizeof *poll->ballots);
  return poll->ballots ? HONE_SUCCESS : hn_fail_memory();
}

hone_status hn_poll_close(hn_poll *poll) {
  for (int i = 0; i < poll->database->count; i++)
    free(poll->ballots[i].votes);
  free(poll->ballots);
  return poll->out_of_memory ? hn_fail_memory() : HONE_SUCCESS;
}

static void *allocate(hn_poll *poll, int count, size_t size) {
  void *array = calloc((size_t)count + 1, size);
  poll->out_of_memory |= !array;
  return array;
}

// Fills in all but the votes. False if the section has no say.
static bool judge_section(const hn_poll *poll, const hn_section *section, hn_ballot *ballot) {
  const hn_row *winner = hn_winner_of(section);
  if (!winner)
    return false;
  hn_trial trial;
  ballot->measured = winner->outcome == HN_TIMED;
  ballot->old_solver = hn_trial_of(winner, poll->database->spaces, poll->subject.family, &trial) &&
                       winner->version != trial.config.space->version;
  ballot->old_driver = ballot->measured && poll->driver[0] &&
                       strcmp(section->heading.driver, poll->driver) != 0 &&
                       hn_same_device(&ballot->entry->file.identity, &poll->identity);
  memcpy(ballot->driver, section->heading.driver, sizeof ballot->driver);
  return true;
}

static void read_votes(hn_poll *poll, const hn_section *section, hn_ballot *ballot) {
  const hn_row *winner = hn_winner_of(section);
  ballot->votes = allocate(poll, section->row_count, sizeof *ballot->votes);
  for (int i = 0; ballot->votes && i < section->row_count; i++) {
    const hn_row *row = &section->rows[i];
    hn_trial trial;
    if (!hn_trial_of(row, poll->database->spaces, poll->subject.family, &trial))
      continue;
    const bool old_solver = row->version != trial.config.space->version;
    const double slowdown = ballot->measured ? hn_slowdown(row, winner) : 1;
    // The winner was timed again and verified, so a row that seems faster only ties with it.
    if (row->outcome == winner->outcome && slowdown > 0)
      ballot->votes[ballot->count++] =
          (hn_vote){trial.config, fmax(1, slowdown), row->winner, old_solver};
    else if (hn_is_failure(row->outcome) && !old_solver)
      ballot->votes[ballot->count++] = (hn_vote){.config = trial.config};
  }
}

const hn_ballot *hn_poll_ballot(hn_poll *poll, int entry) {
  hn_ballot *ballot = &poll->ballots[entry];
  if (ballot->entry)
    return ballot;
  ballot->entry = &poll->database->entries[entry];
  char title[HN_TITLE_BYTES];
  hn_title_of(&poll->subject, title);
  hn_device_file spare;
  poll->out_of_memory |= !hn_entry_file(ballot->entry, title, &spare);
  const hn_section_list list = ballot->entry->text
                                   ? (hn_section_list){spare.sections, spare.section_count}
                                   : hn_held_sections(ballot->entry, &poll->subject);
  const hn_section *chosen = NULL;
  for (int i = 0; i < list.count; i++) {
    const hn_section *section = list.sections[i];
    hn_ballot rival = {.entry = ballot->entry, .section = ballot->entry->text ? NULL : section};
    if (!hn_section_covers(section, title, &poll->subject) || !judge_section(poll, section, &rival))
      continue;
    if (!chosen || rival.measured > ballot->measured ||
        (rival.measured == ballot->measured && hn_staleness(&rival) <= hn_staleness(ballot))) {
      chosen = section;
      *ballot = rival;
    }
  }
  if (chosen)
    read_votes(poll, chosen, ballot);
  hn_device_file_free(&spare);
  return ballot;
}

typedef struct cast_vote {
  const hn_vote *vote;
  int voter;
} cast_vote;

static int config_order(const hn_config *a, const hn_config *b) {
  int order = strcmp(a->space->name, b->space->name);
  for (int i = 0; !order && i < HN_MAX_PARAMETERS; i++)
    order = a->values[i] - b->values[i];
  return order;
}

// Of one voter's votes for one configuration, the first is the one that counts.
static int vote_order(const void *a, const void *b) {
  const cast_vote *first = a;
  const cast_vote *second = b;
  int order = config_order(&first->vote->config, &second->vote->config);
  if (!order)
    order = first->voter - second->voter;
  if (!order)
    order = first->vote->old_solver - second->vote->old_solver;
  return order ? order : second->vote->winner - first->vote->winner;
}

static int standing_order(const void *a, const void *b) {
  const hn_standing *first = a;
  const hn_standing *second = b;
  if (first->devices != second->devices)
    return second->devices - first->devices;
  if (first->slowdown != second->slowdown)
    return first->slowdown < second->slowdown ? -1 : 1;
  if (first->wins != second->wins)
    return second->wins - first->wins;
  return config_order(&first->config, &second->config);
}

// Counts the run of votes for one configuration, and returns where the next run starts.
static const cast_vote *tally(const cast_vote *cast, const cast_vote *end, hn_ranking *ranking) {
  hn_standing standing = {.config = cast->vote->config};
  double sum = 0;
  bool failed = false;
  for (int voter = -1; cast < end && hn_config_equal(&cast->vote->config, &standing.config);
       cast++) {
    const hn_vote *vote = cast->vote;
    if (cast->voter == voter)
      continue;
    voter = cast->voter;
    failed |= vote->slowdown == 0;
    sum += failed ? 0 : log(vote->slowdown);
    standing.devices++;
    standing.wins += vote->winner;
    standing.old_solver |= vote->old_solver;
  }
  standing.slowdown = exp(sum / standing.devices);
  if (!failed)
    ranking->standings[ranking->count++] = standing;
  return cast;
}

static hn_ranking rank(hn_poll *poll, const hn_ballot *const *ballots, int voters) {
  hn_ranking ranking = {.voters = voters, .first_voter = voters ? ballots[0] : NULL};
  int total = 0;
  for (int i = 0; i < voters; i++)
    total += ballots[i]->count;
  cast_vote *votes = allocate(poll, total, sizeof *votes);
  ranking.standings = allocate(poll, total, sizeof *ranking.standings);
  if (votes && ranking.standings) {
    cast_vote *end = votes;
    for (int i = 0; i < voters; i++)
      for (int j = 0; j < ballots[i]->count; j++)
        *end++ = (cast_vote){&ballots[i]->votes[j], i};
    qsort(votes, (size_t)total, sizeof *votes, vote_order);
    for (const cast_vote *cast = votes; cast < end;)
      cast = tally(cast, end, &ranking);
    qsort(ranking.standings, (size_t)ranking.count, sizeof *ranking.standings, standing_order);
  }
  free(votes);
  return ranking;
}

hn_ranking hn_rank_ballot(hn_poll *poll, const hn_ballot *ballot) {
  return rank(poll, &ballot, 1);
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

static bool is_preferred(const hn_ballot *ballot, const hn_ballot *rival) {
  if (hn_staleness(ballot) != hn_staleness(rival))
    return hn_staleness(ballot) < hn_staleness(rival);
  return ballot->entry->users && !rival->entry->users;
}

static bool is_same_voter(const hn_entry *a, const hn_entry *b) {
  return a->name_hash == b->name_hash && hn_same_device(&a->file.identity, &b->file.identity);
}

hn_ranking hn_rank_group(hn_poll *poll, hn_group group, const hn_identity *member) {
  const hn_database *database = poll->database;
  const hn_ballot **voters = allocate(poll, database->count, sizeof *voters);
  int count = 0;
  for (int i = 0; voters && i < database->count; i++) {
    const hn_identity *identity = &database->entries[i].file.identity;
    const hn_ballot *ballot = hn_in_group(group, member, identity) ? hn_poll_ballot(poll, i) : NULL;
    if (!ballot || !ballot->measured || ballot->count == 0)
      continue;
    int seat = 0;
    while (seat < count && !is_same_voter(voters[seat]->entry, ballot->entry))
      seat++;
    if (seat == count)
      voters[count++] = ballot;
    else if (is_preferred(ballot, voters[seat]))
      voters[seat] = ballot;
  }
  const hn_ranking ranking = rank(poll, voters, count);
  free(voters);
  return ranking;
}
