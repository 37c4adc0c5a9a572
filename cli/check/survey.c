#include "check/survey.h"

#include <string.h>

#include "base/integer.h"
#include "base/system.h"
#include "options.h"
#include "report.h"
#include "system.h"

enum { MAX_THREADS = 16 };

typedef struct crew {
  check_survey *survey;
  hone_handle handles[MAX_THREADS];
  hn_mutex lock;
  int started;      // threads
  int entry, index; // the next case
  int64_t taken, done, total, failures;
} crew;

// Takes case 0 of every entry, then case 1, so that threads seldom wait for the same compile.
static check_entry *take_case(crew *c, int *index) {
  check_entry *entry = NULL;
  hn_lock(&c->lock);
  while (!entry && c->taken < c->total) {
    if (c->index < c->survey->entries[c->entry].cases) {
      entry = &c->survey->entries[c->entry];
      *index = c->index;
      c->taken++;
    }
    c->entry = (c->entry + 1) % c->survey->entry_count;
    c->index += c->entry == 0;
  }
  hn_unlock(&c->lock);
  return entry;
}

static void record(crew *c, check_entry *entry, int index, const check_trial *trial) {
  hn_lock(&c->lock);
  if (trial->failure[0]) {
    if (entry->failures++ == 0 || index < entry->first_failure) {
      entry->first_failure = index;
      memcpy(entry->failure, trial->failure, sizeof entry->failure);
    }
    c->failures++;
  }
  cli_progress("%lld of %lld cases, %lld wrong", (long long)++c->done, (long long)c->total,
               (long long)c->failures);
  hn_unlock(&c->lock);
}

static void work(void *argument) {
  crew *c = argument;
  const check_setting *setting = &c->survey->setting;
  hn_lock(&c->lock);
  hone_handle handle = c->handles[c->started++];
  hn_unlock(&c->lock);

  int index = 0;
  for (check_entry *entry = take_case(c, &index); entry; entry = take_case(c, &index)) {
    check_trial trial;
    check_draw(&trial, setting, entry->routine, entry->type, index,
               check_variant(setting, entry->routine, index));
    check_run(&trial, handle);
    check_release(&trial);
    record(c, entry, index, &trial);
  }
}

static hone_status open_sibling(hone_handle handle, const check_survey *survey,
                                hone_handle *sibling) {
  cl_int error = CL_SUCCESS;
  cl_command_queue queue =
      clCreateCommandQueue(hone_context(handle), hone_device(handle), 0, &error);
  if (!queue)
    return hn_fail_opencl(error, "create a queue");
  const hone_status status = hone_create(queue, sibling);
  clReleaseCommandQueue(queue);
  HN_TRY(status);
  for (int family = 0; family < HN_FAMILY_COUNT; family++)
    for (int i = 0; i < survey->entry_count && survey->pins[family]; i++)
      if (survey->entries[i].cases > 0)
        HN_TRY(hone_pin(*sibling, hn_family_name((hn_family)family), survey->entries[i].type,
                        survey->pins[family]));
  return HONE_SUCCESS;
}

hone_status check_run_survey(hone_handle handle, check_survey *survey) {
  // Oclgrind crashes when it is called from several threads.
  const bool thread_safe = strcmp(cli_device_of(handle)->platform, "Oclgrind") != 0;
  const int threads = thread_safe ? (int)hn_clamp(cli_processor_count(), 1, MAX_THREADS) : 1;
  crew c = {.survey = survey};
  for (int i = 0; i < survey->entry_count; i++)
    c.total += survey->entries[i].cases;

  hone_status status = HONE_SUCCESS;
  for (int i = 0; i < threads && status == HONE_SUCCESS; i++)
    status = open_sibling(handle, survey, &c.handles[i]);
  if (status == HONE_SUCCESS) {
    hn_mutex_init(&c.lock);
    cli_run_threads(threads, work, &c);
    hn_mutex_destroy(&c.lock);
    cli_progress_clear();
  }
  for (int i = 0; i < threads; i++)
    hone_destroy(c.handles[i]);
  return status;
}
