#include "runtime/kernel_cache.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "runtime/compiler.h"
#include "runtime/refusals.h"

enum { MOST_REFUSALS = 3 };

typedef struct hn_spare_object {
  cl_kernel object;
  uint32_t pointer_arguments;
  struct hn_spare_object *next;
} hn_spare_object;

static void release_objects(hn_kernel *kernel) {
  for (hn_spare_object *spare; (spare = kernel->spares);) {
    kernel->spares = spare->next;
    clReleaseKernel(spare->object);
    free(spare);
  }
  clReleaseKernel(kernel->object);
  clReleaseProgram(kernel->program);
  kernel->object = NULL;
  kernel->pointer_arguments = 0;
}

void hn_kernel_cache_init(hn_kernel_cache *cache, cl_context context, const hn_device *device) {
  *cache = (hn_kernel_cache){.context = context, .device = device};
  hn_mutex_init(&cache->lock);
}

void hn_kernel_cache_destroy(hn_kernel_cache *cache) {
  for (int i = 0; i < HN_KERNEL_BUCKETS; i++) {
    while (cache->buckets[i]) {
      hn_kernel *kernel = cache->buckets[i];
      cache->buckets[i] = kernel->next;
      if (kernel->object)
        release_objects(kernel);
      hn_mutex_destroy(&kernel->lock);
      free(kernel->refusal);
      free(kernel);
    }
  }
  hn_mutex_destroy(&cache->lock);
}

static hn_kernel *find(hn_kernel *first, const hn_variant *variant) {
  while (first && !hn_variant_equal(&first->variant, variant))
    first = first->next;
  return first;
}

// A bucket only grows, and at its head, so it can be searched without the lock.
hn_kernel *hn_kernel_cache_find(hn_kernel_cache *cache, const hn_variant *variant) {
  _Atomic(hn_kernel *) *bucket = &cache->buckets[hn_variant_hash(variant) % HN_KERNEL_BUCKETS];
  hn_kernel *kernel = find(*bucket, variant);
  if (kernel)
    return kernel;
  hn_lock(&cache->lock);
  kernel = find(*bucket, variant);
  if (!kernel && (kernel = calloc(1, sizeof *kernel))) {
    kernel->variant = *variant;
    kernel->cache = cache;
    hn_mutex_init(&kernel->lock);
    atomic_init(&kernel->ready, false);
    kernel->next = *bucket;
    *bucket = kernel;
  }
  hn_unlock(&cache->lock);
  return kernel;
}

static hn_cache_key refusal_key(const hn_kernel *kernel) {
  char options[HN_OPTIONS_BYTES];
  hn_variant_options(&kernel->variant, kernel->cache->device, options);
  return hn_refusal_key(kernel->cache->device, kernel->variant.source->digest, options);
}

// An earlier process's refusal dates from before every round of retries.
static void recall_refusal(hn_kernel *kernel) {
  if (!(kernel->refusal = hn_refusal_load(refusal_key(kernel), &kernel->cause)))
    return;
  kernel->retry_round = 0;
  kernel->cache->has_old_refusals = true;
  hn_log(HN_LOG_INFO, "as an earlier run found, %s", kernel->refusal);
}

// A shortage is neither counted nor stored, since it may pass.
static void note_refusal(hn_kernel *kernel) {
  free(kernel->refusal);
  kernel->refusal = strdup(hone_error_message());
  kernel->cause = hn_error_cause();
  kernel->shortage = hone_error_opencl();
  kernel->retry_round = kernel->cache->retry_round;
  if (kernel->refusal && kernel->shortage == CL_SUCCESS) {
    kernel->refusals++;
    hn_refusal_store(refusal_key(kernel), kernel->refusal, kernel->cause);
  }
}

static hone_status repeat_refusal(const hn_kernel *kernel) {
  if (kernel->shortage != CL_SUCCESS)
    return hn_fail_for_shortage(kernel->variant.source, kernel->shortage);
  hn_set_error(NULL, "%s", kernel->refusal ? kernel->refusal : "a kernel does not compile");
  hn_set_error_cause(kernel->cause);
  return HONE_BUILD_FAILED;
}

static void withdraw_refusal(hn_kernel *kernel) {
  hn_refusal_store(refusal_key(kernel), "", HONE_SUCCESS);
  free(kernel->refusal);
  kernel->refusal = NULL;
  kernel->shortage = CL_SUCCESS;
}

// The caller holds the kernel's lock, as for the next.
static hone_status check_refusal(hn_kernel *kernel) {
  if (!kernel->refusal)
    recall_refusal(kernel);
  if (kernel->refusal &&
      (kernel->refusals >= MOST_REFUSALS || kernel->retry_round == kernel->cache->retry_round))
    return repeat_refusal(kernel);
  return HONE_SUCCESS;
}

static hone_status compile(hn_kernel *kernel) {
  hn_kernel_cache *cache = kernel->cache;
  HN_TRY(check_refusal(kernel));
  hn_compiled compiled;
  const hone_status status = hn_compile(cache->context, cache->device, &kernel->variant, &compiled);
  kernel->program = compiled.program;
  kernel->object = compiled.kernel;
  kernel->from_source = compiled.from_source;
  if (status == HONE_BUILD_FAILED) {
    note_refusal(kernel);
    return repeat_refusal(kernel); // storing may have changed the message
  }
  HN_TRY(status);
  if (kernel->refusal)
    withdraw_refusal(kernel);
  kernel->held_step = 0;
  kernel->last_use = cache->clock++;
  cache->object_count++;
  atomic_store_explicit(&kernel->ready, true, memory_order_release);
  return HONE_SUCCESS;
}

static hn_kernel *find_stalest(hn_kernel_cache *cache) {
  hn_kernel *stalest = NULL;
  hn_lock(&cache->lock);
  for (int i = 0; i < HN_KERNEL_BUCKETS; i++)
    for (hn_kernel *kernel = cache->buckets[i]; kernel; kernel = kernel->next)
      if (kernel->ready && (!stalest || kernel->last_use < stalest->last_use))
        stalest = kernel;
  hn_unlock(&cache->lock);
  return stalest;
}

// OpenCL keeps a released kernel until its launches are done.
static void trim(hn_kernel_cache *cache) {
  for (hn_kernel *kernel; cache->object_count > HN_MAX_KERNELS && (kernel = find_stalest(cache));) {
    hn_lock(&kernel->lock);
    if (kernel->object) {
      kernel->ready = false;
      release_objects(kernel);
      cache->object_count--;
    }
    hn_unlock(&kernel->lock);
  }
}

hone_status hn_kernel_compile(hn_kernel *kernel) {
  const hone_status status = hn_kernel_lock(kernel);
  hn_unlock(&kernel->lock);
  trim(kernel->cache);
  return status;
}

hone_status hn_kernel_check_refusal(hn_kernel *kernel) {
  hn_lock(&kernel->lock);
  const hone_status status = kernel->object ? HONE_SUCCESS : check_refusal(kernel);
  hn_unlock(&kernel->lock);
  return status;
}

hone_status hn_kernel_lock(hn_kernel *kernel) {
  hn_lock(&kernel->lock);
  const unsigned now = atomic_load_explicit(&kernel->cache->clock, memory_order_relaxed);
  atomic_store_explicit(&kernel->last_use, now, memory_order_relaxed);
  return kernel->object ? HONE_SUCCESS : compile(kernel);
}

static hn_spare_object *add_spare(hn_kernel *kernel, uint32_t pointer_arguments, cl_int *error) {
  cl_kernel object = clCreateKernel(kernel->program, kernel->variant.source->name, error);
  if (!object)
    return NULL;
  hn_spare_object *spare = malloc(sizeof *spare);
  if (!spare) {
    clReleaseKernel(object);
    *error = CL_OUT_OF_HOST_MEMORY;
    return NULL;
  }
  *spare = (hn_spare_object){object, pointer_arguments, kernel->spares};
  kernel->spares = spare;
  return spare;
}

cl_int hn_kernel_take_pointers(hn_kernel *kernel, uint32_t pointer_arguments) {
  hn_spare_object *spare = kernel->spares;
  while (spare && spare->pointer_arguments != pointer_arguments)
    spare = spare->next;
  cl_int error = CL_SUCCESS;
  if (!spare && !(spare = add_spare(kernel, pointer_arguments, &error)))
    return error;
  cl_kernel wanted = spare->object;
  spare->object = kernel->object;
  spare->pointer_arguments = kernel->pointer_arguments;
  kernel->object = wanted;
  kernel->pointer_arguments = pointer_arguments;
  kernel->held_step = 0;
  return CL_SUCCESS;
}

void hn_kernel_cache_forgive(hn_kernel_cache *cache) {
  cache->retry_round++;
}
