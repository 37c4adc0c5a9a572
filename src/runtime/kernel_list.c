#include "runtime/kernel_list.h"

#include "base/array.h"
#include "base/error.h"
#include "base/integer.h"
#include "base/system/threads.h"

void hn_kernel_list_destroy(hn_kernel_list *list) {
  free(list->items);
}

hone_status hn_kernel_list_add(hn_kernel_list *list, hn_kernel *kernel,
                               const hn_argument *arguments, int argument_count) {
  int place = list->count - 1;
  while (place >= 0 && list->items[place].kernel != kernel)
    place--;
  if (place >= list->handled)
    return HONE_SUCCESS;
  HN_TRY(hn_kernel_check_refusal(kernel));
  if (place >= 0)
    return HONE_SUCCESS;
  hn_listed_kernel *items = hn_make_room(list->items, list->count, &list->room, sizeof *items);
  if (!items)
    return hn_fail_memory();
  list->items = items;
  hn_listed_kernel *added = &items[list->count++];
  *added =
      (hn_listed_kernel){kernel, .argument_count = (int)hn_min(argument_count, HN_MAX_ARGUMENTS)};
  for (int i = 0; i < added->argument_count; i++)
    added->sizes[i] =
        (uint8_t)(arguments[i].value && arguments[i].size ? arguments[i].size : sizeof(cl_mem));
  return HONE_SUCCESS;
}

typedef struct shift {
  const hn_kernel_list *list;
  hn_kernel_action *action;
  hone_progress progress;
  void *context;
  atomic_int next, done;
  atomic_bool failed;
} shift;

// The last report waits until all threads have ended.
static void take_turns(void *context, bool is_caller) {
  shift *work = context;
  const int count = work->list->count;
  for (int turn; (turn = work->next++) < count; work->done++) {
    if (is_caller && work->progress)
      work->progress(work->done, count, work->context);
    if (work->action(&work->list->items[turn]) != HONE_SUCCESS)
      work->failed = true;
  }
}

bool hn_work_through(hn_kernel_list *list, hn_kernel_action *action, hone_progress progress,
                     void *context) {
  shift work = {list, action, progress, context, list->handled, list->handled, false};
  const bool is_alone =
      list->count > 0 && list->items[0].kernel->cache->device->profile.quirks.compiles_alone;
  hn_run_on_threads((int)hn_min(list->count - list->handled, is_alone ? 1 : hn_cores()), take_turns,
                    &work);
  list->handled = list->count;
  if (progress)
    progress(list->count, list->count, context);
  return !work.failed;
}
