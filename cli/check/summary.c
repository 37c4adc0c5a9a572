#include "check/summary.h"

#include <inttypes.h>
#include <stdio.h>

enum { NAME_WIDTH = 22, CELL_WIDTH = 15, CELL_BYTES = 32 };

void check_print_heading(const hn_device *device, const check_survey *survey) {
  printf("Hone      %s\n", hone_version());
  printf("Device    %s (%s, %s)\n", device->name, hn_device_kind_name(device->kind),
         device->version);
  printf("Driver    %s\n", device->driver);
  printf("Platform  %s (%s)\n", device->platform, device->platform_version);
  printf("Seed      %" PRIu64 "\n", survey->setting.seed);
  for (int family = 0; family < HN_FAMILY_COUNT; family++)
    if (survey->pins[family])
      printf("Pinned    %s: %s\n", hn_family_name((hn_family)family), survey->pins[family]);
  fflush(stdout);
}

static void print_cell(const check_entry *entry) {
  char cell[CELL_BYTES] = "-";
  if (entry && entry->cases == 0)
    snprintf(cell, sizeof cell, "skipped");
  else if (entry && entry->failures > 0)
    snprintf(cell, sizeof cell, "%d of %d WRONG", entry->failures, entry->cases);
  else if (entry)
    snprintf(cell, sizeof cell, "%d ok", entry->cases);
  printf(" %*s", CELL_WIDTH, cell);
}

// The entries come routine by routine, and within one by type.
static void print_table(const check_survey *survey) {
  printf("\n%-*s", NAME_WIDTH, "routine");
  for (hone_type type = HONE_F16; type <= HONE_C64; type++)
    printf(" %*s", CELL_WIDTH, hn_type_name(type));
  putchar('\n');
  const check_entry *end = survey->entries + survey->entry_count;
  for (const check_entry *entry = survey->entries; entry < end;) {
    const check_routine *routine = entry->routine;
    printf("%-*s", NAME_WIDTH, routine->name);
    for (hone_type type = HONE_F16; type <= HONE_C64; type++)
      print_cell(entry < end && entry->routine == routine && entry->type == type ? entry++ : NULL);
    putchar('\n');
  }
}

static void print_failure(const check_survey *survey, const check_entry *entry) {
  printf("\n%s\n  To repeat it: hone check %s --precision %c --seed %" PRIu64 " --cases %d",
         entry->failure, entry->routine->name, hn_type_letter(entry->type), survey->setting.seed,
         entry->first_failure + 1);
  if (survey->selector)
    printf(" --device \"%s\"", survey->selector);
  for (int family = 0; family < HN_FAMILY_COUNT; family++)
    if (survey->pins[family])
      printf(" --pin \"%s:%s\"", hn_family_name((hn_family)family), survey->pins[family]);
  putchar('\n');
}

int64_t check_print_survey(const check_survey *survey, int64_t *cases) {
  print_table(survey);
  int64_t failures = 0;
  bool skipped = false;
  for (int i = 0; i < survey->entry_count; i++) {
    const check_entry *entry = &survey->entries[i];
    *cases += entry->cases;
    failures += entry->failures;
    skipped |= entry->cases == 0;
    if (entry->failures > 0)
      print_failure(survey, entry);
  }
  if (skipped)
    puts("\nWhat is skipped needs double precision (cl_khr_fp64), which the device lacks.");
  fflush(stdout);
  return failures;
}

int check_print_huge(const check_huge_step steps[CHECK_HUGE_STEPS]) {
  int failures = 0;
  printf("\nPast 2^%d elements\n", CHECK_HUGE_BITS);
  for (int i = 0; i < CHECK_HUGE_STEPS; i++) {
    const bool wrong = steps[i].failure[0];
    printf("%-*s %s%s\n", NAME_WIDTH, steps[i].name, wrong ? "WRONG: " : "ok", steps[i].failure);
    failures += wrong;
  }
  return failures;
}
