#include "runtime/kernel_cache.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "runtime/compiler.h"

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
        clReleaseKernel(kernel->object);
      hn_mutex_destroy(&kernel->lock);
      free(kernel->refusal);
      free(kernel);
    }
  }
  hn_mutex_destroy(&cache->lock);
}

static hn_kernel *find_or_add(hn_kernel_cache *cache, const hn_variant *variant) {
  hn_kernel **bucket = &cache->buckets[hn_variant_hash(variant) % HN_KERNEL_BUCKETS];
  hn_lock(&cache->lock);
  hn_kernel *kernel = *bucket;
  while (kernel && !hn_variant_equal(&kernel->variant, variant))
    kernel = kernel->next;
  if (!kernel && (kernel = calloc(1, sizeof *kernel))) {
    kernel->variant = *variant;
    hn_mutex_init(&kernel->lock);
    atomic_init(&kernel->ready, false);
    kernel->next = *bucket;
    *bucket = kernel;
  }
  hn_unlock(&cache->lock);
  return kernel;
}

static hone_status compile_once(const hn_kernel_cache *cache, hn_kernel *kernel) {
  if (kernel->object)
    return HONE_SUCCESS;
  if (kernel->refusal)
    return hn_fail(HONE_BUILD_FAILED, NULL, "%s", kernel->refusal);
  const hone_status status =
      hn_compile(cache->context, cache->device, &kernel->variant, &kernel->object);
  if (status == HONE_SUCCESS)
    atomic_store_explicit(&kernel->ready, true, memory_order_release);
  if (status == HONE_BUILD_FAILED) {
    hn_log(HN_LOG_WARNING, "%s", hone_error_message());
    kernel->refusal = strdup(hone_error_message());
  }
  return status;
}

hone_status hn_kernel_cache_get(hn_kernel_cache *cache, const hn_variant *variant,
                                hn_kernel **kernel) {
  hn_kernel *found = find_or_add(cache, variant);
  if (!found)
    return hn_fail_memory();
  *kernel = found;
  if (atomic_load_explicit(&found->ready, memory_order_acquire))
    return HONE_SUCCESS;
  hn_lock(&found->lock);
  const hone_status status = compile_once(cache, found);
  hn_unlock(&found->lock);
  return status;
}
