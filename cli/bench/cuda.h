// The little of CUDA's runtime that cuBLAS and cuSOLVER need around them, loaded at run time.
#ifndef HONE_CLI_BENCH_CUDA_H
#define HONE_CLI_BENCH_CUDA_H

#include "workbench.h"

typedef struct cli_cuda {
  const char *(*error_string)(int error);
  int (*device_count)(int *count);
  int (*device_attribute)(int *value, int attribute, int device);
  int (*set_device)(int device);
  int (*allocate)(void **memory, size_t bytes);
  int (*release)(void *memory);
  int (*copy)(void *to, const void *from, size_t bytes, int direction);
  int (*synchronize)(void);
  void *operands[CLI_ROLES]; // NULL for one that the routine lacks
  void *lists[CLI_ROLES];
  void *workspace; // which is freed with them
} cli_cuda;

// Takes the functions from the runtime's library, and selects the GPU that `device` is.
hone_status cli_cuda_open(cli_cuda *cuda, void *library, const hn_device *device);

// Replaces the operands with copies of the workbench's.
hone_status cli_cuda_mirror(cli_cuda *cuda, const cli_workbench *bench);
void cli_cuda_free_operands(cli_cuda *cuda);

// Makes the operand's list of `count` addresses, from its offset and stride in bytes.
hone_status cli_cuda_make_list(cli_cuda *cuda, cli_role role, int64_t offset, int64_t stride,
                               int count);

hone_status cli_cuda_make_workspace(cli_cuda *cuda, int64_t bytes);

// Gives an operand its first values, and waits.
hone_status cli_cuda_fill(const cli_cuda *cuda, const cli_workbench *bench, cli_role role);

hone_status cli_cuda_read(const cli_cuda *cuda, cli_role role, int64_t offset, int64_t bytes,
                          void *result);
hone_status cli_cuda_finish(const cli_cuda *cuda);

#endif
