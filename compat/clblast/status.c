#include "status.h"

#include <string.h>

// CLBlast has a code for each fault of each operand.
typedef struct operand_codes {
  const char *names[5]; // what Hone calls the operand, and its leading dimension or increment
  CLBlastStatusCode invalid, too_small, bad_step;
} operand_codes;

static const operand_codes operands[] = {
    {{"A", "lda", "AP", "image", "images"},
     CLBlastInvalidMatrixA,
     CLBlastInsufficientMemoryA,
     CLBlastInvalidLeadDimA},
    {{"B", "ldb", "patches", "kernels"},
     CLBlastInvalidMatrixB,
     CLBlastInsufficientMemoryB,
     CLBlastInvalidLeadDimB},
    {{"C", "ldc", "outputs"},
     CLBlastInvalidMatrixC,
     CLBlastInsufficientMemoryC,
     CLBlastInvalidLeadDimC},
    {{"x", "incx"}, CLBlastInvalidVectorX, CLBlastInsufficientMemoryX, CLBlastInvalidIncrementX},
    {{"y", "incy"}, CLBlastInvalidVectorY, CLBlastInsufficientMemoryY, CLBlastInvalidIncrementY},
    {{"z", "incz"}, CLBlastInvalidVectorZ, CLBlastInsufficientMemoryZ, CLBlastInvalidIncrementZ},
};

// Results, and the operands of ROTG and ROTMG.
static const operand_codes scalar = {
    {NULL}, CLBlastInvalidVectorScalar, CLBlastInsufficientMemoryScalar, CLBlastInvalidValue};

static const operand_codes *faulty_operand(void) {
  const char *argument = hone_error_argument();
  for (size_t i = 0; i < sizeof operands / sizeof *operands; i++) {
    const operand_codes *operand = &operands[i];
    for (size_t j = 0; j < sizeof operand->names / sizeof *operand->names; j++)
      if (operand->names[j] && strcmp(operand->names[j], argument) == 0)
        return operand;
  }
  return &scalar;
}

// CLBlast passes on the driver's own code.
static CLBlastStatusCode opencl_code_or(CLBlastStatusCode otherwise) {
  const cl_int code = hone_error_opencl();
  return code != CL_SUCCESS ? (CLBlastStatusCode)code : otherwise;
}

CLBlastStatusCode clblast_status(hone_status status) {
  switch (status) {
  case HONE_SUCCESS:
    return CLBlastSuccess;
  case HONE_INVALID_ARGUMENT:
    return CLBlastInvalidValue;
  case HONE_INVALID_SIZE:
  case HONE_OVERLAPPING_OUTPUT:
    return CLBlastInvalidDimension;
  case HONE_INVALID_STRIDE:
    return faulty_operand()->bad_step;
  case HONE_INVALID_BUFFER:
    return faulty_operand()->invalid;
  case HONE_BUFFER_TOO_SMALL:
    return faulty_operand()->too_small;
  case HONE_UNSUPPORTED: // no kernel fits the device's limits
    return CLBlastOpenCLOutOfResources;
  case HONE_OUT_OF_MEMORY:
    return opencl_code_or(CLBlastTempBufferAllocFailure);
  case HONE_BUILD_FAILED:
    return CLBlastOpenCLBuildProgramFailure;
  case HONE_OPENCL_ERROR:
    return opencl_code_or(CLBlastUnknownError);
  default:
    return CLBlastUnknownError;
  }
}
