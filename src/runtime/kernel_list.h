// Kernels that planning has met and put off, so that they can be compiled side by side.
#ifndef HONE_RUNTIME_KERNEL_LIST_H
#define HONE_RUNTIME_KERNEL_LIST_H

#include "runtime/steps.h"

typedef struct hn_listed_kernel {
  hn_kernel *kernel;
  int argument_count;
  uint8_t sizes[HN_MAX_ARGUMENTS]; // of its arguments
} hn_listed_kernel;

// Start from {0}, or set takes_ready too.
typedef struct hn_kernel_list {
  bool takes_ready; // it lists even the kernels that this process has compiled
  hn_listed_kernel *items;
  int count, room;
  int handled; // how many of them have had their turn
} hn_kernel_list;

void hn_kernel_list_destroy(hn_kernel_list *list);

// Lists the kernel, unless it is there. Fails as compiling would, if it is known to be refused.
hone_status hn_kernel_list_add(hn_kernel_list *list, hn_kernel *kernel,
                               const hn_argument *arguments, int argument_count);

typedef hone_status hn_kernel_action(const hn_listed_kernel *listed);

// Gives the waiting kernels their turns, on all cores. Returns whether the action never failed.
// `progress` may be NULL, and is called on this thread alone.
bool hn_work_through(hn_kernel_list *list, hn_kernel_action *action, hone_progress progress,
                     void *context);

#endif
