// libclblast.so.1 from C++. The templates share their table with the C functions, so this tests
// what is theirs alone: scalars, default arguments, parameters in maps, and the half helpers.
#include <cmath>
#include <complex>
#include <vector>

#include "clblast/clblast.h"
#include "clblast/clblast_half.h"
#include "hone.h"
extern "C" {
#include "support/support.h"
}

namespace {

using namespace clblast;
using Parameters = std::unordered_map<std::string, size_t>;
using Values = std::vector<double>;

#define assert_code(call, code)                                                                    \
  assert_int_equal(static_cast<int>(call), static_cast<int>(StatusCode::code))

struct Device {
  hone_handle handle;
  cl_command_queue queue;
};

Device device_of(void **state) {
  hone_handle handle = static_cast<hone_handle>(*state);
  return {handle, hone_queue(handle)};
}

int64_t count_of(hone_type type, const Values &values) {
  return static_cast<int64_t>(values.size()) / (type == HONE_C32 || type == HONE_C64 ? 2 : 1);
}

cl_mem buffer_on(Device on, hone_type type, const Values &values) {
  return buffer_of(on.handle, type, count_of(type, values), values.data());
}

void assert_holds(Device on, cl_mem buffer, hone_type type, const Values &values) {
  assert_buffer(on.handle, buffer, type, count_of(type, values), values.data());
}

void gemm_takes_or_omits_an_event_and_a_temporary_buffer(void **state) {
  Device on = device_of(state);
  cl_mem a = buffer_on(on, HONE_F32, {1, 2, 3, 4});
  cl_mem c = buffer_on(on, HONE_F32, {1, 1, 1, 1});
  cl_mem temporary = buffer_on(on, HONE_F32, {9});
  size_t size = 1;
  assert_code(GemmTempBufferSize<float>(Layout::kRowMajor, Transpose::kNo, Transpose::kYes, 2, 2, 2,
                                        0, 2, 0, 2, 0, 2, &on.queue, size),
              kSuccess);
  assert_int_equal(size, 0);
  assert_code(Gemm(Layout::kRowMajor, Transpose::kNo, Transpose::kYes, 2, 2, 2, 2.0F, a, 0, 2, a, 0,
                   2, 3.0F, c, 0, 2, &on.queue),
              kSuccess);
  assert_holds(on, c, HONE_F32, {13, 25, 25, 53});

  cl_event done = nullptr;
  assert_code(Gemm(Layout::kRowMajor, Transpose::kNo, Transpose::kYes, 2, 2, 2, 1.0F, a, 0, 2, a, 0,
                   2, 0.0F, c, 0, 2, &on.queue, &done, temporary),
              kSuccess);
  assert_int_equal(clWaitForEvents(1, &done), CL_SUCCESS);
  clReleaseEvent(done);
  assert_holds(on, c, HONE_F32, {5, 11, 11, 25});
  assert_holds(on, temporary, HONE_F32, {9});
}

void scalars_keep_their_values(void **state) {
  Device on = device_of(state);
  cl_mem halves = buffer_on(on, HONE_F16, {2, -4});
  assert_code(Scal<half>(2, FloatToHalf(1.5F), halves, 0, 1, &on.queue), kSuccess);
  assert_holds(on, halves, HONE_F16, {3, -6});

  cl_mem x = buffer_on(on, HONE_C32, {1, 2});
  assert_code(Scal(1, std::complex<float>(3, 4), x, 0, 1, &on.queue), kSuccess);
  assert_holds(on, x, HONE_C32, {-5, 10});

  // Her is named after its real scalar, and works on complex elements.
  cl_mem a = buffer_on(on, HONE_C32, {1, 0});
  assert_code(Her(Layout::kColMajor, Triangle::kLower, 1, 2.0F, x, 0, 1, a, 0, 1, &on.queue),
              kSuccess);
  assert_holds(on, a, HONE_C32, {251, 0});
}

void lists_need_only_their_own_alignment(void **state) {
  Device on = device_of(state);
  alignas(16) const struct {
    double gap;
    std::complex<double> alphas[2];
  } list = {0, {{0, 1}, {2, 0}}};
  const size_t offsets[] = {0, 1};
  cl_mem x = buffer_on(on, HONE_C64, {1, 2, 3, 4});
  cl_mem y = buffer_on(on, HONE_C64, {0, 0, 0, 0});
  assert_code(AxpyBatched(1, list.alphas, x, offsets, 1, y, offsets, 1, 2, &on.queue), kSuccess);
  assert_holds(on, y, HONE_C64, {-2, 1, 6, 8});
  assert_code(
      AxpyBatched<std::complex<double>>(1, nullptr, x, offsets, 1, y, offsets, 1, 2, &on.queue),
      kInvalidValue);
}

void errors_are_codes(void **state) {
  Device on = device_of(state);
  cl_mem x = buffer_on(on, HONE_F32, {1, 2});
  assert_code(Scal(2, 1.0F, x, 0, 1, nullptr), kInvalidCommandQueue);
  assert_code(Scal(0, 1.0F, x, 0, 1, &on.queue), kInvalidDimension);
  assert_code(Scal(3, 1.0F, x, 0, 1, &on.queue), kInsufficientMemoryX);
  assert_code(FillCache(nullptr), kInvalidValue);
  assert_holds(on, x, HONE_F32, {1, 2});
}

Parameters retrieved(cl_device_id device, const char *kernel, Precision precision) {
  Parameters parameters;
  assert_code(RetrieveParameters(device, kernel, precision, parameters), kSuccess);
  return parameters;
}

void an_override_is_kept_for_its_kernel_and_precision(void **state) {
  cl_device_id device = hone_device(device_of(state).handle);
  const Parameters before = retrieved(device, "XgemmDirect", Precision::kSingle);
  Parameters changed = before;
  changed.at("WGD") = 3;
  Parameters with_extra = changed;
  with_extra["PRECISION"] = 32; // CLBlast's tuners add this one
  assert_code(OverrideParameters(device, "XgemmDirect", Precision::kSingle, with_extra), kSuccess);
  assert_code(OverrideParameters(device, "XgemmDirect", Precision::kSingle, {{"WGD", 5}}),
              kMissingOverrideParameter);
  assert_code(ClearCache(), kSuccess);
  assert_true(retrieved(device, "XgemmDirect", Precision::kSingle) == changed);
  assert_true(retrieved(device, "XgemmDirect", Precision::kDouble) == before);
  assert_true(retrieved(device, "Xconvgemm", Precision::kSingle) == before);

  assert_code(OverrideParameters(device, "XgemmDirect", Precision::kSingle, before), kSuccess);
  assert_true(retrieved(device, "XgemmDirect", Precision::kSingle) == before);
  assert_code(RetrieveParameters(device, "Xnone", Precision::kSingle, changed), kDatabaseError);
}

void a_tuner_gives_what_an_override_accepts(void **state) {
  Device on = device_of(state);
  Parameters parameters;
  assert_code(TuneXgemv<float>(&on.queue, 64, 64, 1, parameters), kSuccess);
  for (const char *kernel : {"Xgemv", "XgemvFast", "XgemvFastRot"})
    assert_code(OverrideParameters(hone_device(on.handle), kernel, Precision::kSingle, parameters),
                kSuccess);
  assert_code(TuneXgemv<float>(nullptr, 64, 64, 1, parameters), kInvalidCommandQueue);
}

// At every half, at the tie above it, and on each side of that tie.
void the_half_helpers_agree_with_the_library(void **) {
  for (unsigned bits = 0; bits < 0x7C00; bits++) {
    const float value = HalfToFloat(static_cast<half>(bits));
    assert_true(value == hone_half_to_double(static_cast<half>(bits)));
    assert_true(HalfToFloat(static_cast<half>(bits | 0x8000)) == -value);
    const float next = bits == 0x7BFF ? 65536 : HalfToFloat(static_cast<half>(bits + 1));
    const float tie = (value + next) / 2;
    for (const float x :
         {value, -value, tie, std::nextafter(tie, value), std::nextafter(tie, next)})
      assert_int_equal(FloatToHalf(x), hone_half_from_double(x));
  }
  assert_true(HalfToFloat(FloatToHalf(-1e9F)) == -INFINITY);
  assert_true(std::isnan(HalfToFloat(FloatToHalf(NAN))));
}

} // namespace

int main() {
  const CMUnitTest tests[] = {cmocka_unit_test(gemm_takes_or_omits_an_event_and_a_temporary_buffer),
                              cmocka_unit_test(scalars_keep_their_values),
                              cmocka_unit_test(lists_need_only_their_own_alignment),
                              cmocka_unit_test(errors_are_codes),
                              cmocka_unit_test(an_override_is_kept_for_its_kernel_and_precision),
                              cmocka_unit_test(a_tuner_gives_what_an_override_accepts),
                              cmocka_unit_test(the_half_helpers_agree_with_the_library)};
  return cmocka_run_group_tests(tests, open_handle, close_handle);
}
