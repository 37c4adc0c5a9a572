#include "common/routines.h"

#define QUOTE(name) #name
#define PARAMETER(kind, name)                                                                      \
  { BLAS_KIND_##kind, offsetof(blas_call, name) }
#define PARAMETERS(SIGNATURE) ((const blas_parameter[]){SIGNATURE(PARAMETER)})
#define ROUTINE(name, operation, traits, parameters)                                               \
  {BLAS_ID(name), QUOTE(name), operation, TYPE, traits, BLAS_COUNT(parameters), parameters},

const blas_routine blas_routines[BLAS_ROUTINES] = {
#define ROW(form, name, operation, traits, SIGNATURE)                                              \
  ROUTINE(name, operation, traits, PARAMETERS(SIGNATURE))
#include "common/table.h"
};

const blas_routine *blas_gemm_routine(hone_type type) {
  if (blas_is_complex(type))
    return &blas_routines[type == HONE_C32 ? BLAS_ID_cgemm : BLAS_ID_zgemm];
  return &blas_routines[type == HONE_F32 ? BLAS_ID_sgemm : BLAS_ID_dgemm];
}
