// The values describe CLBlast's kernels, and would only slow Hone's, or keep them off a device's
// matrix units. So they are checked and kept, and steer nothing.
#include "parameters.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/system/mutex.h"

// clang-format off
#define DIRECT_GEMM {{"KWID", 1}, {"MDIMAD", 8}, {"MDIMCD", 8}, {"NDIMBD", 8}, {"NDIMCD", 8},      \
                     {"PADA", 1}, {"PADB", 1}, {"VWMD", 1}, {"VWND", 1}, {"WGD", 16}}

// Unmeasured. They meet CLBlast's constraints with work-groups of at most 64.
static const kernel_parameters defaults[] = {
    {"Xaxpy", {{"VW", 1}, {"WGS", 64}, {"WPT", 1}}},
    {"Xdot", {{"WGS1", 64}, {"WGS2", 32}}},
    {"Xgemv", {{"WGS1", 64}, {"WPT1", 1}}},
    {"XgemvFast", {{"VW2", 1}, {"WGS2", 64}, {"WPT2", 1}}},
    {"XgemvFastRot", {{"VW3", 4}, {"WGS3", 16}, {"WPT3", 8}}},
    {"Xger", {{"WGS1", 16}, {"WGS2", 4}, {"WPT", 1}}},
    {"Xgemm", {{"GEMMK", 0}, {"KREG", 1}, {"KWG", 16}, {"KWI", 2}, {"MDIMA", 8}, {"MDIMC", 8},
               {"MWG", 32}, {"NDIMB", 8}, {"NDIMC", 8}, {"NWG", 32}, {"SA", 0}, {"SB", 0},
               {"STRM", 0}, {"STRN", 0}, {"VWM", 1}, {"VWN", 1}}},
    {"XgemmDirect", DIRECT_GEMM},
    {"Xconvgemm", DIRECT_GEMM},
    {"Copy", {{"COPY_DIMX", 8}, {"COPY_DIMY", 8}, {"COPY_VW", 1}, {"COPY_WPT", 1}}},
    {"Pad", {{"PAD_DIMX", 8}, {"PAD_DIMY", 8}, {"PAD_WPTX", 1}, {"PAD_WPTY", 1}}},
    {"Transpose", {{"TRA_DIM", 8}, {"TRA_PAD", 0}, {"TRA_SHUFFLE", 0}, {"TRA_WPT", 1}}},
    {"Padtranspose", {{"PADTRA_PAD", 0}, {"PADTRA_TILE", 8}, {"PADTRA_WPT", 1}}},
    {"Invert", {{"INTERNAL_BLOCK_SIZE", 16}}},
    {"GemmRoutine", {{"XGEMM_MIN_INDIRECT_SIZE", 512}}},
    {"TrsvRoutine", {{"TRSV_BLOCK_SIZE", 32}}},
};
// clang-format on

typedef struct override {
  cl_device_id device;
  CLBlastPrecision precision;
  kernel_parameters parameters;
  struct override *next;
} override;

// They last as long as the process: clearing the cache keeps them, as in CLBlast.
static hn_mutex lock = HN_MUTEX_INITIALIZER;
static override *overrides;

static const kernel_parameters *defaults_of(const char *kernel_name) {
  for (size_t i = 0; i < sizeof defaults / sizeof *defaults; i++)
    if (strcmp(defaults[i].kernel, kernel_name) == 0)
      return &defaults[i];
  return NULL;
}

// The caller holds the lock.
static override *find_override(cl_device_id device, const char *kernel_name,
                               CLBlastPrecision precision) {
  override *found = overrides;
  while (found && (found->device != device || found->precision != precision ||
                   strcmp(found->parameters.kernel, kernel_name) != 0))
    found = found->next;
  return found;
}

static bool is_precision(CLBlastPrecision precision) {
  return precision == CLBlastPrecisionHalf || precision == CLBlastPrecisionSingle ||
         precision == CLBlastPrecisionDouble || precision == CLBlastPrecisionComplexSingle ||
         precision == CLBlastPrecisionComplexDouble;
}

// False if one of the kernel's parameters is not given. Other names are passed over.
static bool assign(kernel_parameters *parameters, size_t count, const char *const *names,
                   const size_t *values) {
  for (int i = 0; i < MOST_PARAMETERS && parameters->list[i].name; i++) {
    size_t last = count;
    while (last > 0 && (!names[last - 1] || strcmp(names[last - 1], parameters->list[i].name) != 0))
      last--;
    if (last == 0)
      return false;
    parameters->list[i].value = values[last - 1];
  }
  return true;
}

static CLBlastStatusCode keep(cl_device_id device, CLBlastPrecision precision,
                              const kernel_parameters *parameters) {
  hn_lock(&lock);
  override *kept = find_override(device, parameters->kernel, precision);
  if (!kept && (kept = malloc(sizeof *kept))) {
    *kept = (override){.device = device, .precision = precision, .next = overrides};
    overrides = kept;
  }
  if (kept)
    kept->parameters = *parameters;
  hn_unlock(&lock);
  return kept ? CLBlastSuccess : CLBlastOpenCLOutOfHostMemory;
}

CLBlastStatusCode CLBlastOverrideParameters(cl_device_id device, const char *kernel_name,
                                            CLBlastPrecision precision, size_t count,
                                            const char **names, const size_t *values) {
  if (!device || !kernel_name || !is_precision(precision) || (count > 0 && (!names || !values)))
    return CLBlastInvalidValue;
  const kernel_parameters *known = defaults_of(kernel_name);
  if (!known)
    return CLBlastInvalidOverrideKernel;
  kernel_parameters given = *known;
  return assign(&given, count, names, values) ? keep(device, precision, &given)
                                              : CLBlastMissingOverrideParameter;
}

CLBlastStatusCode parameters_retrieve(cl_device_id device, const char *kernel_name,
                                      CLBlastPrecision precision, kernel_parameters *found) {
  if (!device || !is_precision(precision))
    return CLBlastInvalidValue;
  const kernel_parameters *known = defaults_of(kernel_name);
  if (!known)
    return CLBlastDatabaseError;
  hn_lock(&lock);
  const override *kept = find_override(device, kernel_name, precision);
  *found = kept ? kept->parameters : *known;
  hn_unlock(&lock);
  return CLBlastSuccess;
}
