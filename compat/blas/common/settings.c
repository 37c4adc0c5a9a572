#include "common/settings.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "common/system.h"

struct blas_settings blas_settings;

static int index_of(const char *word, const char *const *words, int count) {
  for (int i = 0; i < count; i++)
    if (strcasecmp(word, words[i]) == 0)
      return i;
  return -1;
}

static blas_log_level read_log_level(void) {
  static const char *const names[] = {"0", "off", "1", "warning", "2", "info", "3", "trace"};
  const char *value = blas_variable("HONE_LOG");
  const int index = value ? index_of(value, names, BLAS_COUNT(names)) : 0;
  return index < 0 ? BLAS_LOG_INFO : (blas_log_level)(index / 2);
}

static blas_offload_mode read_offload(void) {
  static const char *const names[] = {
      [BLAS_AUTO] = "auto", [BLAS_ALWAYS] = "always", [BLAS_NEVER] = "never"};
  const char *value = blas_variable("HONE_OFFLOAD");
  const int index = value ? index_of(value, names, BLAS_COUNT(names)) : BLAS_AUTO;
  if (index >= 0)
    return (blas_offload_mode)index;
  fprintf(stderr, "hone: blas: HONE_OFFLOAD=%s is ignored: it must be always, auto or never\n",
          value);
  return BLAS_AUTO;
}

static int64_t read_device_memory(void) {
  static const char *const units[] = {"", "K", "M", "G"};
  const char *value = blas_variable("HONE_DEVICE_MEMORY");
  if (!value)
    return 0;
  char *unit = NULL;
  const long long count = strtoll(value, &unit, 10);
  const int shift = 10 * index_of(unit, units, BLAS_COUNT(units));
  if (shift >= 0 && count > 0 && count <= INT64_MAX >> shift &&
      count << shift >= BLAS_LEAST_DEVICE_MEMORY)
    return count << shift;
  fprintf(stderr,
          "hone: blas: HONE_DEVICE_MEMORY=%s is ignored: it must be a size such as 512M or 8G, and "
          "%dK at least\n",
          value, BLAS_LEAST_DEVICE_MEMORY >> 10);
  return 0;
}

// The number that a variable starts with; -1 if there is none.
static int leading_number(const char *name) {
  const char *value = blas_variable(name);
  char *end = NULL;
  const long number = value ? strtol(value, &end, 10) : -1;
  return end != value && number >= 0 && number < INT_MAX ? (int)number : -1;
}

static void read_local_rank(void) {
  // Slurm is last: under mpirun in a job, its numbers are those of mpirun's own daemons.
  static const struct {
    const char *rank, *ranks;
  } launchers[] = {{"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"},
                   {"MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_SIZE"},
                   {"MPI_LOCALRANKID", "MPI_LOCALNRANKS"},
                   {"SLURM_LOCALID", "SLURM_STEP_TASKS_PER_NODE"}};
  blas_settings.local_ranks = 1;
  for (int i = 0; i < BLAS_COUNT(launchers); i++) {
    const int rank = leading_number(launchers[i].rank);
    if (rank >= 0) {
      blas_settings.local_rank = rank;
      blas_settings.local_ranks = (int)blas_max(rank + 1, leading_number(launchers[i].ranks));
      return;
    }
  }
}

void blas_read_settings(void) {
  blas_settings.log_level = read_log_level();
  blas_settings.counts_calls = blas_settings.log_level >= BLAS_LOG_INFO;
  blas_settings.offload = read_offload();
  blas_settings.device_memory = read_device_memory();
  read_local_rank();
}

uint64_t blas_host_limit(const blas_routine *routine) {
  if (blas_settings.offload == BLAS_ALWAYS)
    return 0;
  // At levels 1 and 2, staging the operands takes as long as computing with them.
  return blas_settings.offload == BLAS_NEVER || blas_level(routine) < 3 ? UINT64_MAX
                                                                        : BLAS_LEAST_WORK;
}
