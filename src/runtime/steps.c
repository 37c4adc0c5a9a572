#include "runtime/steps.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"

void hn_steps_init(hn_steps *steps) {
  steps->items = steps->first;
  steps->count = 0;
  steps->capacity = HN_INLINE_STEPS;
  steps->scratch_bytes = 0;
  steps->memories = NULL;
}

void hn_steps_destroy(hn_steps *steps) {
  if (steps->items != steps->first)
    free(steps->items);
}

static hone_status grow(hn_steps *steps) {
  hn_step *items = malloc((size_t)steps->capacity * 4 * sizeof *items);
  if (!items)
    return hn_fail_memory();
  memcpy(items, steps->items, (size_t)steps->count * sizeof *items);
  hn_steps_destroy(steps);
  steps->items = items;
  steps->capacity *= 4;
  return HONE_SUCCESS;
}

// The bytes from one of a step's values to the next.
static size_t argument_room(size_t size) {
  return size ? ((size - 1) | (HN_ARGUMENT_ALIGNMENT - 1)) + 1 : HN_ARGUMENT_ALIGNMENT;
}

static int slot_of(const hn_argument *argument) {
  return argument->value ? *(const int *)argument->value : HN_SCRATCH_SLOT;
}

hone_status hn_steps_add(hn_steps *steps, hn_kernel *kernel, int64_t groups,
                         const hn_argument *arguments, int argument_count) {
  const char *name = kernel->variant.source->name;
  // Kernels count their work-groups in 32 bits.
  if (groups > UINT32_MAX)
    return hn_fail(HONE_UNSUPPORTED, NULL, "the kernel %s would need %lld work-groups", name,
                   (long long)groups);
  if (steps->count == steps->capacity)
    HN_TRY(grow(steps));

  hn_step *step = &steps->items[steps->count];
  step->kernel = kernel;
  step->serial = atomic_fetch_add_explicit(&kernel->step_count, 1, memory_order_relaxed) + 1;
  step->groups = groups;
  step->argument_count = argument_count;
  step->buffer_count = 0;
  size_t used = 0;
  for (int i = 0; i < argument_count; i++) {
    const size_t size = arguments[i].value ? arguments[i].size : 0;
    if (i == HN_MAX_ARGUMENTS || size > UINT8_MAX ||
        used + argument_room(size) > sizeof step->values)
      return hn_fail(HONE_UNSUPPORTED, NULL, "the kernel %s has too many arguments", name);
    // Most arguments have one of these two sizes, at which the compiler copies without a call.
    if (size == sizeof(cl_long))
      memcpy(step->values + used, arguments[i].value, sizeof(cl_long));
    else if (size == sizeof(cl_int))
      memcpy(step->values + used, arguments[i].value, sizeof(cl_int));
    else if (size > 0)
      memcpy(step->values + used, arguments[i].value, size);
    else
      step->values[used] = (uint8_t)slot_of(&arguments[i]);
    if (size == 0 || (size == sizeof(cl_mem) && !arguments[i].is_number))
      step->buffers[step->buffer_count++] = (uint8_t)i;
    step->sizes[i] = (uint8_t)size;
    step->places[i] = (uint16_t)used;
    used += argument_room(size);
  }
  steps->count += groups > 0;
  return HONE_SUCCESS;
}

hone_status hn_steps_repeat(hn_steps *steps, int64_t first, int64_t count) {
  for (int64_t i = first; i < first + count; i++) {
    if (steps->count == steps->capacity)
      HN_TRY(grow(steps));
    steps->items[steps->count++] = steps->items[i];
  }
  return HONE_SUCCESS;
}
