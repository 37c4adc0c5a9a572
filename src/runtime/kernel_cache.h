// The compiled kernels of one context and device, shared by all threads.
#ifndef HONE_RUNTIME_KERNEL_CACHE_H
#define HONE_RUNTIME_KERNEL_CACHE_H

#include <stdatomic.h>

#include "base/system.h"
#include "runtime/variant.h"

// Drivers read an argument as its own type, so each starts at a multiple of the alignment.
enum { HN_MAX_ARGUMENTS = 28, HN_ARGUMENT_BYTES = 1280, HN_ARGUMENT_ALIGNMENT = 16 };

typedef struct hn_kernel {
  hn_variant variant;
  // Held while compiling, and from the first argument to the enqueue: arguments are shared state.
  hn_mutex lock;
  atomic_bool ready;
  cl_kernel object;   // NULL until it is compiled, and after it has been released to make room
  cl_program program; // the object's
  bool from_source;   // and not from the disk cache
  uint32_t pointer_arguments;     // a bit for each argument of the object that takes SVM or USM
  struct hn_spare_object *spares; // its objects for other such sets
  atomic_uint last_use;           // the cache's clock
  // The arguments that the object has now, other than those of a buffer's size, as in a step.
  uint64_t held_step; // the serial of the step that set them; 0 if they are unknown
  unsigned char held_values[HN_ARGUMENT_BYTES];
  // Its other arguments, which are known only to the call that set them, and while the rest are.
  uint64_t held_call;
  const void *held_memories[HN_MAX_ARGUMENTS];
  _Atomic(uint64_t) step_count;
  char *refusal;        // why it does not run here, so that not every call compiles it again
  hone_status cause;    // of that: see hn_error_cause
  cl_int shortage;      // the driver's code, if that is why
  unsigned refusals;    // how often it has been refused for another reason
  unsigned retry_round; // the cache's, at the last refusal
  struct hn_kernel_cache *cache;
  struct hn_kernel *next;
} hn_kernel;

// Past HN_MAX_KERNELS, the objects that have gone unused for longest are released.
enum { HN_KERNEL_BUCKETS = 509, HN_MAX_KERNELS = 1024 };

typedef struct hn_kernel_cache {
  cl_context context;
  const hn_device *device;
  hn_mutex lock; // guards additions to the buckets, and is never held while compiling
  _Atomic(hn_kernel *) buckets[HN_KERNEL_BUCKETS];
  atomic_int object_count;
  atomic_uint clock; // counts compilations
  atomic_uint retry_round;
  atomic_bool has_old_refusals; // some are an earlier process's: see runtime/refusals.h
} hn_kernel_cache;

void hn_kernel_cache_init(hn_kernel_cache *cache, cl_context context, const hn_device *device);
void hn_kernel_cache_destroy(hn_kernel_cache *cache);

// Adds the kernel if it is new, without compiling it. It lives as long as the cache. NULL if the
// host has no memory.
hn_kernel *hn_kernel_cache_find(hn_kernel_cache *cache, const hn_variant *variant);

static inline bool hn_is_ready(const hn_kernel *kernel) {
  return atomic_load_explicit(&kernel->ready, memory_order_acquire);
}

// Makes it ready, if it is not.
hone_status hn_kernel_compile(hn_kernel *kernel);

// Fails as that would, if it would fail without asking the driver.
hone_status hn_kernel_check_refusal(hn_kernel *kernel);

// Locks a kernel for a launch, also if it fails. One that was released since it was got, which
// takes HN_MAX_KERNELS other compilations, is loaded again.
hone_status hn_kernel_lock(hn_kernel *kernel);

// For a locked kernel: makes `object` the one whose arguments with these bits, and no others, are
// pointers. NVIDIA's driver goes on checking a pointer after a buffer has taken its place, and
// refuses the launch once that memory is freed. So no argument of an object ever changes its kind.
cl_int hn_kernel_take_pointers(hn_kernel *kernel, uint32_t pointer_arguments);

// A compiler may also fail for a passing reason, such as a full disk. So after a call that found no
// kernel at all, those that were refused get another try, up to three in all. Those that
// met a shortage always do.
void hn_kernel_cache_forgive(hn_kernel_cache *cache);

#endif
