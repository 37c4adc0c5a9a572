// A piece of the tuner's work, as a sequence of requests to workers.
#ifndef HONE_CLI_TUNE_TASK_H
#define HONE_CLI_TUNE_TASK_H

#include "tune/worker.h"

// The most urgent first.
typedef enum task_kind {
  TASK_FINAL,    // time several configurations by turns
  TASK_VERIFY,   // check one configuration on awkward shapes
  TASK_IDENTIFY, // learn which configuration the library would choose
  TASK_MEASURE   // compile and time one configuration, a problem at a time
} task_kind;

enum { TASK_MAX_TRIALS = 3, TASK_ROUNDS = 4 };

typedef struct task {
  task_kind kind;
  hn_case tuned;
  void *owner;
  const hn_device *device; // if set, a class's configurations are fitted to each of its problems
  // The caller sets each configuration, and the task the rest. It ends at the first failure.
  int count;
  hn_trial trials[TASK_MAX_TRIALS];
  double cutoff;    // if set, a candidate this slow on the first problem goes no further
  double expected;  // if set, the seconds of a good call, from which a hang is told
  double worth;     // among tasks of its kind, those with more go first
  bool is_compiled; // the cache is known to have its kernels

  double rounds[TASK_MAX_TRIALS][HN_MAX_PROBES][TASK_ROUNDS]; // a final's times
  const hn_trial *failed;                                     // NULL if all went well
  hn_config failed_as;                                        // what ran then, once it was fitted
  char message[CHECK_FAILURE_BYTES];
  int requests[WORKER_ACTIONS];
  double worker_seconds[WORKER_ACTIONS];
  int compiles; // those of its builds that did more than load from a cache, and their time
  double compile_seconds;

  int step;
  int edition; // of the results at its first step, so that the timer finds what was built
  int kills;   // of its workers, from outside
  bool running;
  struct task *next;
} task;

// NULL if the host is out of memory. The caller frees the task.
task *task_create(task_kind kind, const hn_case *tuned, void *owner);
void task_add(task *work, const hn_config *config);

// What comes next: the action, the configuration that it is about, and the whole request.
worker_action task_action(const task *work);
const hn_config *task_config(const task *work);
worker_request task_request(const task *work);

// The seconds after which the next request counts as hung.
double task_patience(const task *work);

// Takes the reply to that request, which took a worker so long. Returns whether the task is done.
bool task_advance(task *work, const worker_reply *reply, double seconds);

// In how many rounds of a final the one trial was faster than the other.
int task_rounds_won(const task *work, int one, int other);

#endif
