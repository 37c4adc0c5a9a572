// CLBlast's caches, parameters and tuners in C++.
#include <complex>
#include <new>
#include <vector>

#include "clblast.h"
#include "parameters.h"

namespace clblast {

using Parameters = std::unordered_map<std::string, size_t>;

StatusCode ClearCache() {
  return static_cast<StatusCode>(CLBlastClearCache());
}

StatusCode FillCache(cl_device_id device) {
  return static_cast<StatusCode>(CLBlastFillCache(device));
}

StatusCode OverrideParameters(cl_device_id device, const std::string &kernel_name,
                              Precision precision, const Parameters &parameters) {
  try {
    std::vector<const char *> names;
    std::vector<size_t> values;
    for (const auto &parameter : parameters) {
      names.push_back(parameter.first.c_str());
      values.push_back(parameter.second);
    }
    return static_cast<StatusCode>(CLBlastOverrideParameters(
        device, kernel_name.c_str(), static_cast<CLBlastPrecision>(precision), names.size(),
        names.data(), values.data()));
  } catch (const std::bad_alloc &) {
    return StatusCode::kOpenCLOutOfHostMemory;
  }
}

static StatusCode retrieve(cl_device_id device, const char *kernel_name, Precision precision,
                           Parameters &parameters) {
  kernel_parameters found = {};
  const CLBlastStatusCode code =
      parameters_retrieve(device, kernel_name, static_cast<CLBlastPrecision>(precision), &found);
  try {
    for (const auto &parameter : found.list)
      if (parameter.name)
        parameters[parameter.name] = parameter.value;
  } catch (const std::bad_alloc &) {
    return StatusCode::kOpenCLOutOfHostMemory;
  }
  return static_cast<StatusCode>(code);
}

StatusCode RetrieveParameters(cl_device_id device, const std::string &kernel_name,
                              Precision precision, Parameters &parameters) {
  return retrieve(device, kernel_name.c_str(), precision, parameters);
}

static StatusCode retrieve_tuned(const cl_command_queue *queue, Precision precision,
                                 std::initializer_list<const char *> kernel_names,
                                 Parameters &parameters) {
  if (!queue || !*queue)
    return StatusCode::kInvalidCommandQueue;
  cl_device_id device = nullptr;
  const cl_int error =
      clGetCommandQueueInfo(*queue, CL_QUEUE_DEVICE, sizeof device, &device, nullptr);
  if (error != CL_SUCCESS)
    return static_cast<StatusCode>(error);
  for (const char *kernel_name : kernel_names) {
    const StatusCode code = retrieve(device, kernel_name, precision, parameters);
    if (code != StatusCode::kSuccess)
      return code;
  }
  return StatusCode::kSuccess;
}

// A tuner's name, its sizes, and the kernels whose parameters it gives.
#define TUNER(T, precision, name, sizes, ...)                                                      \
  template <>                                                                                      \
  StatusCode name<T>(cl_command_queue * queue, sizes, double, Parameters &parameters) {            \
    return retrieve_tuned(queue, Precision::precision, {__VA_ARGS__}, parameters);                 \
  }
#define SIZES_MN size_t, size_t
#define SIZES_MNK size_t, size_t, size_t

#define TUNERS(T, precision)                                                                       \
  TUNER(T, precision, TuneXaxpy, size_t, "Xaxpy")                                                  \
  TUNER(T, precision, TuneXdot, size_t, "Xdot")                                                    \
  TUNER(T, precision, TuneXgemv, SIZES_MN, "Xgemv", "XgemvFast", "XgemvFastRot")                   \
  TUNER(T, precision, TuneXger, SIZES_MN, "Xger")                                                  \
  TUNER(T, precision, TuneXgemm, SIZES_MNK, "Xgemm")                                               \
  TUNER(T, precision, TuneXgemmDirect, SIZES_MNK, "XgemmDirect")                                   \
  TUNER(T, precision, TuneCopy, SIZES_MN, "Copy")                                                  \
  TUNER(T, precision, TunePad, SIZES_MN, "Pad")                                                    \
  TUNER(T, precision, TuneTranspose, SIZES_MN, "Transpose")                                        \
  TUNER(T, precision, TunePadtranspose, SIZES_MN, "Padtranspose")                                  \
  TUNER(T, precision, TuneInvert, SIZES_MNK, "Invert")

TUNERS(unsigned short, kHalf)
TUNERS(float, kSingle)
TUNERS(double, kDouble)
TUNERS(std::complex<float>, kComplexSingle)
TUNERS(std::complex<double>, kComplexDouble)

} // namespace clblast
