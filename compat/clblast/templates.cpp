// CLBlast's routines in C++. A specialisation has the same symbol as CLBlast's instantiation.
#include <complex>

#include "call.h"
#include "clblast.h"
#include "gemm_list.h"

namespace clblast {
namespace {

// The table's lists of parameters name C's enumerations, and get C++'s here.
using CLBlastLayout = Layout;
using CLBlastTranspose = Transpose;
using CLBlastTriangle = Triangle;
using CLBlastDiagonal = Diagonal;
using CLBlastSide = Side;
using CLBlastKernelMode = KernelMode;

using half_scalar = unsigned short;
using complex_float = std::complex<float>;
using complex_double = std::complex<double>;

// Real scalars pass as they are, except that Hone takes floats for halves.
template <typename T> T factor(T value) {
  return value;
}

float factor(half_scalar value) {
  return static_cast<float>(hone_half_to_double(value));
}

cl_float2 factor(complex_float value) {
  return {{value.real(), value.imag()}};
}

cl_double2 factor(complex_double value) {
  return {{value.real(), value.imag()}};
}

template <typename T>
auto factors(clblast_call *call, const T *list, size_t count) -> const decltype(factor(*list)) * {
  return static_cast<const decltype(factor(*list)) *>(call_aligned(call, list, count));
}

const float *factors(clblast_call *call, const half_scalar *list, size_t count) {
  return call_halves(call, list, count);
}

} // namespace

#define STATUS StatusCode
#define DECLARATOR(c_name, template_name) template <> STATUS template_name
#define FACTOR(value) factor(value)
#define FACTORS(list) factors(&call, list, batch_count)
#include "entry_points.h"

#define TEMP_BUFFER_SIZE(T, type)                                                                  \
  template <>                                                                                      \
  StatusCode GemmTempBufferSize<T>(Layout, Transpose, Transpose, size_t m, size_t n, size_t k,     \
                                   size_t, size_t, size_t, size_t, size_t, size_t,                 \
                                   cl_command_queue * queue, size_t & size) {                      \
    return static_cast<StatusCode>(temp_buffer_size(queue, type, m, n, k, &size));                 \
  }
TEMP_BUFFER_SIZE(half_scalar, HONE_F16)
TEMP_BUFFER_SIZE(float, HONE_F32)
TEMP_BUFFER_SIZE(double, HONE_F64)
TEMP_BUFFER_SIZE(complex_float, HONE_C32)
TEMP_BUFFER_SIZE(complex_double, HONE_C64)

} // namespace clblast
