// The tasks that wait for a worker or have one, and which of them goes next.
#ifndef HONE_CLI_TUNE_QUEUE_H
#define HONE_CLI_TUNE_QUEUE_H

#include "tune/task.h"

// Start from {jobs, alternating}.
typedef struct queue {
  int jobs;          // workers that compile
  bool alternating;  // compiling disturbs a CPU's timing, so there the two take turns
  bool finals_first; // no verification starts, to disturb the device, while a final is to come
  task *tasks;       // by urgency, then by worth, then by age
  int count;
} queue;

// Whether another task is needed to keep all workers busy.
bool queue_has_room(const queue *waiting);

void queue_add(queue *waiting, task *work);
void queue_remove(queue *waiting, const task *work);

// What a free worker, the timer or another, should take up now; or NULL.
task *queue_next(const queue *waiting, bool timing);

#endif
