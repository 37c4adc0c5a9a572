#include "bench/cuda_peer.h"

#include <stdio.h>

#include "base/text.h"
#include "base/types.h"
#include "device.h"

int cli_cuda_type(hone_type type) {
  static const int codes[HN_TYPE_END] = {
      [HONE_F32] = 0, [HONE_F64] = 1, [HONE_F16] = 2,  [HONE_I8] = 3,
      [HONE_C32] = 4, [HONE_C64] = 5, [HONE_I32] = 10, [HONE_BF16] = 14};
  return codes[type];
}

hone_status cli_cublas_check(int code, const char *action) {
  enum { NOT_SUPPORTED = 15 };
  if (code == 0)
    return HONE_SUCCESS;
  return hn_fail(code == NOT_SUPPORTED ? HONE_UNSUPPORTED : HONE_OPENCL_ERROR, NULL,
                 "it failed to %s, with status %d", action, code);
}

static void *open_in(const char *folder, const char *file) {
  char path[64];
  snprintf(path, sizeof path, "%s%s", folder, file);
  return cli_library_open(path);
}

// Loads the libraries of one release. Returns its runtime, or NULL.
static void *load_libraries(cli_cuda_peer *self, bool with_solver) {
  static const char *const folders[] = {"", "/usr/local/cuda/lib64/"};
  static const struct {
    const char *runtime, *blas, *solver;
  } releases[] = {{"libcudart.so", "libcublas.so", "libcusolver.so"},
                  {"libcudart.so.13", "libcublas.so.13", "libcusolver.so.12"},
                  {"libcudart.so.12", "libcublas.so.12", "libcusolver.so.11"},
                  {"libcudart.so.11.0", "libcublas.so.11", "libcusolver.so.11"},
                  {"cudart64_13.dll", "cublas64_13.dll", "cusolver64_12.dll"},
                  {"cudart64_12.dll", "cublas64_12.dll", "cusolver64_11.dll"},
                  {"cudart64_110.dll", "cublas64_11.dll", "cusolver64_11.dll"}};
  for (int f = 0; f < HN_COUNT(folders); f++) {
    for (int v = 0; v < HN_COUNT(releases); v++) {
      void *runtime = open_in(folders[f], releases[v].runtime);
      self->peer.library = runtime ? open_in(folders[f], releases[v].blas) : NULL;
      if (self->peer.library &&
          (!with_solver || (self->solver_library = open_in(folders[f], releases[v].solver))))
        return runtime;
    }
  }
  return NULL;
}

hone_status cli_cuda_peer_open(cli_cuda_peer *self, bool with_solver) {
  void *runtime = load_libraries(self, with_solver);
  if (!runtime)
    return hn_fail(HONE_UNSUPPORTED, NULL, "%slibcublas.so and libcudart.so cannot %s be loaded",
                   with_solver ? "libcusolver.so, " : "", with_solver ? "all" : "both");
  HN_TRY(cli_cuda_open(&self->cuda, runtime, cli_device_of(self->peer.bench->handle)));
  const cli_function create = cli_library_function(self->peer.library, "cublasCreate_v2");
  self->destroy = (int (*)(void *))cli_library_function(self->peer.library, "cublasDestroy_v2");
  if (!create || !self->destroy)
    return hn_fail(HONE_FILE_ERROR, NULL, "libcublas lacks a function of cuBLAS");
  void *handle = NULL;
  HN_TRY(cli_cublas_check(((int (*)(void **))create)(&handle), "start"));
  self->handle = handle;
  return HONE_SUCCESS;
}

hone_status cli_cuda_peer_prepare(cli_cuda_peer *self, unsigned listed) {
  const cli_call *call = &self->peer.call;
  HN_TRY(cli_cuda_mirror(&self->cuda, self->peer.bench));
  for (int place = 0; place < CLI_ROLES; place++) {
    const cli_array *array = &call->arrays[place];
    const int64_t size = hn_size(self->peer.bench->operands[array->role].type);
    char *operand = self->cuda.operands[array->role];
    self->arrays[place] = operand ? operand + array->offset * size : NULL;
    if (operand && listed >> place & 1) {
      HN_TRY(cli_cuda_make_list(&self->cuda, array->role, array->offset * size,
                                array->stride * size, call->batch));
      self->arrays[place] = self->cuda.lists[array->role];
    }
  }
  return HONE_SUCCESS;
}

bool cli_cuda_peer_runs_on(const hn_device *device) {
  return device->kind == HN_GPU && hn_find_nocase(device->vendor, "nvidia");
}

void cli_cuda_peer_close(cli_peer *peer) {
  cli_cuda_peer *self = (cli_cuda_peer *)peer;
  cli_cuda_free_operands(&self->cuda);
  if (self->handle)
    self->destroy(self->handle);
}

hone_status cli_cuda_peer_finish(void *peer) {
  return cli_cuda_finish(&((cli_cuda_peer *)peer)->cuda);
}

hone_status cli_cuda_peer_reset(void *peer) {
  const cli_cuda_peer *self = peer;
  for (cli_role role = CLI_A; role < CLI_ROLES; role++)
    if (cli_peer_overwrites(&self->peer, role))
      HN_TRY(cli_cuda_fill(&self->cuda, self->peer.bench, role));
  return HONE_SUCCESS;
}

hone_status cli_cuda_peer_read(void *peer, cli_role role, int64_t first, int64_t count,
                               void *result) {
  const cli_cuda_peer *self = peer;
  const int64_t size = hn_size(self->peer.bench->operands[role].type);
  return cli_cuda_read(&self->cuda, role, first * size, count * size, result);
}
