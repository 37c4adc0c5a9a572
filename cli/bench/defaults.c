#include "bench/defaults.h"

#include "base/integer.h"
#include "tuning/shape_text.h"
#include "workbench.h"

// Each is large enough to fill its kind of device, or to leave its caches.
static const struct {
  const char *on_gpu, *on_cpu;
} problems[] = {
    {"sgemm 256 256 256", "sgemm 256 256 256"},
    {"sgemm 1024 1024 1024", "sgemm 512 512 512"},
    {"sgemm 4096 4096 4096", "sgemm 1536 1536 1536"},
    {"sgemm 4095 4097 4093 tn", "sgemm 1023 1025 1021 tn"},
    {"sgemm 4096 16 4096 tn", "sgemm 2048 16 2048 tn"},
    {"sgemm 64 64 64 batch=4096", "sgemm 16 16 16 batch=4096"},
    {"hgemm 4096 4096 4096", "hgemm 1024 1024 1024"},
    {"dgemm 2048 2048 2048", "dgemm 1024 1024 1024"},
    {"cgemm 2048 2048 2048", "cgemm 512 512 512"},
    {"zgemm 1024 1024 1024", "zgemm 512 512 512"},
    {"strsm 4096 4096", "strsm 1024 1024"},
    {"sgemv 8192 8192", "sgemv 4096 4096"},
    {"sgemv 8192 8192 t", "sgemv 4096 4096 t"},
    {"sger 8192 8192", "sger 4096 4096"},
    {"strsv 8192", "strsv 4096"},
    {"saxpy 67108864", "saxpy 16777216"},
    {"sdot 67108864", "sdot 16777216"},
    {"somatcopy 8192 8192", "somatcopy 4096 4096"},
    {"somatcopy 8192 8192 t", "somatcopy 4096 4096 t"},
};
_Static_assert(HN_COUNT(problems) <= CLI_MAX_DEFAULT_PROBLEMS, "the callers' arrays are too short");

int cli_default_problems(const hn_device *device, hn_shape shapes[CLI_MAX_DEFAULT_PROBLEMS]) {
  int count = 0;
  for (int i = 0; i < HN_COUNT(problems); i++) {
    hn_shape *shape = &shapes[count];
    const char *text = device->kind == HN_CPU ? problems[i].on_cpu : problems[i].on_gpu;
    if (hn_shape_parse(text, shape) == HONE_SUCCESS &&
        cli_workbench_fits(device, shape) == HONE_SUCCESS)
      count++;
  }
  return count;
}
