#include "common/tally.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/routines.h"
#include "common/settings.h"
#include "common/system.h"

static blas_tally *tally;
_Static_assert((int)BLAS_ROUTINES <= BLAS_TALLY_ROWS, "every routine needs a row");

// A process may outlive the command, and the path may then lead to another file.
static bool is_tally(int file) {
  struct stat facts;
  char mark[sizeof BLAS_TALLY_MARK];
  return fstat(file, &facts) == 0 && facts.st_size == sizeof *tally &&
         pread(file, mark, sizeof mark, 0) == sizeof mark &&
         memcmp(mark, BLAS_TALLY_MARK, sizeof mark) == 0;
}

void blas_join_tally(void) {
  const char *path = blas_variable(BLAS_TALLY_VARIABLE);
  const int file = path ? open(path, O_RDWR | O_CLOEXEC | O_NOCTTY | O_NONBLOCK) : -1;
  if (file < 0)
    return;
  void *memory = is_tally(file)
                     ? mmap(NULL, sizeof *tally, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                     : MAP_FAILED;
  close(file);
  if (memory == MAP_FAILED)
    return;
  tally = memory;
  tally->processes++;
  blas_settings.counts_calls = true;
}

void blas_tally_trouble(const char *trouble) {
  if (tally && !atomic_exchange(&tally->has_trouble, true))
    snprintf(tally->trouble, sizeof tally->trouble, "%s", trouble);
}

void blas_tally_call(const blas_routine *routine, blas_outcome outcome) {
  if (!tally)
    return;
  struct blas_tally_row *row = &tally->rows[routine->id];
  if (!row->is_named && !atomic_exchange(&row->is_named, true))
    snprintf(row->name, sizeof row->name, "%s", routine->name);
  atomic_fetch_add_explicit(&row->calls[outcome], 1, memory_order_relaxed);
}
