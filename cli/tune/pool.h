// Runs tasks on worker processes: many that compile and verify, and one that times. A worker that
// crashes or hangs fails its task, and is replaced.
#ifndef HONE_CLI_TUNE_POOL_H
#define HONE_CLI_TUNE_POOL_H

#include "process.h"
#include "tune/queue.h"

enum { POOL_MAX_JOBS = CLI_MAX_CHILDREN - 1 };

typedef struct pool_statistics {
  int requests[WORKER_ACTIONS];
  double seconds[WORKER_ACTIONS];
  double load_seconds; // the part of timing that went on loading kernels
} pool_statistics;

typedef struct pool_seat {
  cli_child child;
  bool ready;   // it has opened the device
  bool retired; // it could not, and the others do without it
  int kills;    // from outside, before it had opened the device
  task *work;
  double since, deadline;
} pool_seat;

enum { POOL_VARIABLES = 4 };

typedef struct pool {
  int jobs;
  pool_seat seats[CLI_MAX_CHILDREN]; // the timer, then those that compile
  cli_folder folder;
  char *former_values[POOL_VARIABLES]; // of those that lead to the caches; NULL if unset
  queue waiting; // the caller adds tasks, which are the pool's until pool_run gives them back
  task *done;
  int edition; // the caller may change it at any time
  pool_statistics statistics;
} pool;

// How many compile workers suit the device and the host.
int pool_default_jobs(const hn_device *device);

// Points the variables that the workers inherit at the device and at a temporary cache.
hone_status pool_open(pool *workers, const hn_device *device, const char *selector, int jobs);

// Kills the workers, drops the tasks that are left, removes the folder, and gives the user's
// caches back.
void pool_close(pool *workers);

static inline bool pool_is_idle(const pool *workers) {
  return workers->waiting.count == 0 && !workers->done;
}

// Works for `seconds` at most. *done is a finished task, or NULL. Fails if no worker can start.
hone_status pool_run(pool *workers, double seconds, task **done);

#endif
