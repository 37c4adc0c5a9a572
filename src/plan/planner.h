// What all handles on one context and device share: compiled kernels, tuning advice and the results
// of self-tests.
#ifndef HONE_PLAN_PLANNER_H
#define HONE_PLAN_PLANNER_H

#include "plan/verdicts.h"
#include "runtime/kernel_cache.h"
#include "tuning/advisor.h"

typedef struct hn_planner {
  cl_context context; // retained, so that no other context can take its address
  hn_device device, advised_device;
  hn_kernel_cache kernels;
  hn_advisor *advisor;
  hn_verdicts verdicts;
  atomic_bool cooperates; // work-groups have passed their self-test
  int users;
  struct hn_planner *next;
} hn_planner;

// The last release frees the planner, and lets go of the context.
hone_status hn_planner_acquire(cl_context context, cl_device_id device, hn_planner **planner);
void hn_planner_release(hn_planner *planner);

#endif
