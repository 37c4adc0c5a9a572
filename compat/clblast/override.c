// CLBlast's parameters describe its kernels, so Hone keeps its own tuning. A program still learns
// of a kernel that it misnamed or a parameter that it left out.
#include <stdbool.h>
#include <string.h>

#include "clblast_c.h"

enum { MOST_PARAMETERS = 16 };

typedef struct kernel_names {
  const char *name;
  const char *parameters[MOST_PARAMETERS];
} kernel_names;

#define DIRECT_GEMM                                                                                \
  "KWID", "MDIMAD", "MDIMCD", "NDIMBD", "NDIMCD", "PADA", "PADB", "VWMD", "VWND", "WGD"

static const kernel_names kernels[] = {
    {"Xaxpy", {"VW", "WGS", "WPT"}},
    {"Xdot", {"WGS1", "WGS2"}},
    {"Xgemv", {"WGS1", "WPT1"}},
    {"XgemvFast", {"VW2", "WGS2", "WPT2"}},
    {"XgemvFastRot", {"VW3", "WGS3", "WPT3"}},
    {"Xger", {"WGS1", "WGS2", "WPT"}},
    {"Xgemm",
     {"GEMMK", "KREG", "KWG", "KWI", "MDIMA", "MDIMC", "MWG", "NDIMB", "NDIMC", "NWG", "SA", "SB",
      "STRM", "STRN", "VWM", "VWN"}},
    {"XgemmDirect", {DIRECT_GEMM}},
    {"Xconvgemm", {DIRECT_GEMM}},
    {"Copy", {"COPY_DIMX", "COPY_DIMY", "COPY_VW", "COPY_WPT"}},
    {"Pad", {"PAD_DIMX", "PAD_DIMY", "PAD_WPTX", "PAD_WPTY"}},
    {"Transpose", {"TRA_DIM", "TRA_PAD", "TRA_SHUFFLE", "TRA_WPT"}},
    {"Padtranspose", {"PADTRA_PAD", "PADTRA_TILE", "PADTRA_WPT"}},
    {"Invert", {"INTERNAL_BLOCK_SIZE"}},
    {"GemmRoutine", {"XGEMM_MIN_INDIRECT_SIZE"}},
    {"TrsvRoutine", {"TRSV_BLOCK_SIZE"}},
};

static bool is_among(const char *name, const char *const *names, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (names[i] && strcmp(names[i], name) == 0)
      return true;
  return false;
}

static bool has_all(const kernel_names *wanted, const char *const *names, size_t count) {
  for (int i = 0; i < MOST_PARAMETERS && wanted->parameters[i]; i++)
    if (!is_among(wanted->parameters[i], names, count))
      return false;
  return true;
}

static bool is_precision(CLBlastPrecision precision) {
  return precision == CLBlastPrecisionHalf || precision == CLBlastPrecisionSingle ||
         precision == CLBlastPrecisionDouble || precision == CLBlastPrecisionComplexSingle ||
         precision == CLBlastPrecisionComplexDouble;
}

CLBlastStatusCode CLBlastOverrideParameters(cl_device_id device, const char *kernel_name,
                                            CLBlastPrecision precision, size_t count,
                                            const char **names, const size_t *values) {
  if (!device || !kernel_name || !is_precision(precision) || (count > 0 && (!names || !values)))
    return CLBlastInvalidValue;
  for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++)
    if (strcmp(kernels[i].name, kernel_name) == 0)
      return has_all(&kernels[i], names, count) ? CLBlastSuccess : CLBlastMissingOverrideParameter;
  return CLBlastInvalidOverrideKernel;
}
