// Each OpenCL call and each allocation fails in turn under libclblast.so.1, on the mock driver.
#include <complex>
#include <cstdlib>
#include <new>

#include "clblast/clblast.h"
#include "clblast/clblast_c.h"
extern "C" {
#include "faults/sweep.h"
#include "support/mock_setup.h"
}

// So that C++ allocates through the layer too. Inlined, they would look like a mismatch.
__attribute__((noinline)) void *operator new(size_t bytes) {
  void *memory = std::malloc(bytes);
  if (!memory)
    throw std::bad_alloc();
  return memory;
}

__attribute__((noinline)) void operator delete(void *memory) noexcept {
  std::free(memory);
}

namespace {

using namespace clblast;
using Parameters = std::unordered_map<std::string, size_t>;

enum { ORDER = 64, BATCH = 2, ALL_REPEATS = UINT16_MAX };
const size_t offsets[BATCH] = {0, size_t{ORDER} * ORDER};

// A context of its own.
struct Program {
  cl_device_id device;
  cl_context context;
  cl_command_queue queue;
  cl_mem a, c;
};

Program start() {
  Program p = {};
  assert_success(hone_find_device(nullptr, &p.device));
  p.context = clCreateContext(nullptr, 1, &p.device, nullptr, nullptr, nullptr);
  p.queue = clCreateCommandQueue(p.context, p.device, 0, nullptr);
  p.a = clCreateBuffer(p.context, CL_MEM_ALLOC_HOST_PTR, 1 << 20, nullptr, nullptr);
  p.c = clCreateBuffer(p.context, CL_MEM_ALLOC_HOST_PTR, 1 << 21, nullptr, nullptr);
  return p;
}

void release(const Program &p) {
  clReleaseMemObject(p.a);
  clReleaseMemObject(p.c);
  clReleaseCommandQueue(p.queue);
  clReleaseContext(p.context);
}

// It gives an event if it launches anything.
using Call = int (*)(Program &on, cl_event *event);

struct Outcome {
  int code;
  cl_event event;
  uint64_t digest; // of its launches
};

void note_launch(const mock_launch *launch, void *digest) {
  *static_cast<uint64_t *>(digest) = *static_cast<uint64_t *>(digest) * 31 + launch->digest;
}

Outcome attempt(Call call, Program &on) {
  Outcome got = {};
  mock_watch(note_launch, &got.digest);
  got.code = call(on, &got.event);
  mock_watch(nullptr, nullptr);
  return got;
}

struct Ordeal {
  Call call;
  bool after_others; // the library knows a queue that was released, and one of another context
  uint64_t wanted;
};

bool is_a_failure_of_the_machine(int code) {
  return code == CLBlastOpenCLOutOfResources || code == CLBlastOpenCLOutOfHostMemory ||
         code == CLBlastTempBufferAllocFailure || code == CLBlastOpenCLBuildProgramFailure;
}

void judge(const Ordeal &o, fault planned, const char *failed, Outcome got) {
  const bool succeeded = got.code == CLBlastSuccess;
  const bool fell_back = struck_while_compiling(failed) && o.wanted;
  const char *flaw = nullptr;
  if ((got.event != nullptr) != (succeeded && o.wanted))
    flaw = "the event and the status disagree";
  else if (succeeded && (fell_back ? got.digest == 0 : got.digest != o.wanted))
    flaw = "it succeeded with other launches";
  else if (!succeeded && !is_a_failure_of_the_machine(got.code))
    flaw = "it blames the caller";
  if (flaw)
    fail_msg("with call %d (%s) failed, the code is %d: %s", static_cast<int>(planned.index),
             failed, got.code, flaw);
  if (got.event)
    clReleaseEvent(got.event);
}

void call_without_fault(const Ordeal &o, Program &on, fault earlier, const char *failed) {
  const Outcome got = attempt(o.call, on);
  assert_int_equal(got.code, CLBlastSuccess);
  judge(o, earlier, failed, got);
}

const fault_log *call_from_the_start(fault planned, void *context) {
  Ordeal &o = *static_cast<Ordeal *>(context);
  Program program = start(), other = start(), released = start();
  if (o.after_others) {
    assert_int_equal(CLBlastSscal(1, 2, other.c, 0, 1, &other.queue, nullptr), CLBlastSuccess);
    assert_int_equal(CLBlastSscal(1, 2, released.c, 0, 1, &released.queue, nullptr),
                     CLBlastSuccess);
  }
  release(released);

  fault_arm(planned);
  const Outcome got = attempt(o.call, program);
  const fault_log *log = fault_disarm();
  if (planned.index < 0)
    o.wanted = got.digest;
  judge(o, planned, log->failed, got);
  call_without_fault(o, program, planned, log->failed);
  if (o.after_others)
    call_without_fault(o, other, planned, log->failed);

  release(program);
  release(other);
  assert_int_equal(CLBlastClearCache(), CLBlastSuccess);
  assert_int_equal(mock_count().objects, 0);
  assert_int_equal(mock_count().misuses, 0);
  return log;
}

void sweep(Call call, bool after_others, int repeats) {
  Ordeal ordeal = {call, after_others, 0};
  print_message("%d calls failed in turn\n", sweep_faults(call_from_the_start, &ordeal, repeats));
}

int add_halves(Program &on, cl_event *event) {
  const cl_half alphas[BATCH] = {0x3c00, 0x4000};
  return CLBlastHaxpyBatched(ORDER, alphas, on.a, offsets, 1, on.c, offsets, 1, BATCH, &on.queue,
                             event);
}

int take_norm(Program &on, cl_event *event) {
  return CLBlastDnrm2(ORDER, on.c, 0, on.a, 0, 1, &on.queue, event);
}

int multiply_complex_lists(Program &on, cl_event *event) {
  const std::complex<float> scalars[BATCH] = {{1, 2}, {3, 4}};
  return static_cast<int>(GemmBatched(Layout::kColMajor, Transpose::kNo, Transpose::kNo, ORDER,
                                      ORDER, ORDER, scalars, on.a, offsets, ORDER, on.a, offsets,
                                      ORDER, scalars, on.c, offsets, ORDER, BATCH, &on.queue,
                                      event));
}

void routines_survive(void **) {
  sweep(add_halves, false, 1);
  sweep(multiply_complex_lists, false, 2);
  sweep(take_norm, true, 1);
}

void filling_the_cache_survives(void **) {
  // The first few calls are its own, and the rest are those of hone_explain.
  Ordeal ordeal = {[](Program &on, cl_event *) -> int { return CLBlastFillCache(on.device); },
                   false, 0};
  for (int index = 0; index < 64; index += index < 4 ? 1 : 20)
    assert_non_null(call_from_the_start({index, true, CL_OUT_OF_HOST_MEMORY}, &ordeal)->failed);
}

const Parameters *given;

// A device is only a key here. A new one each time makes the library allocate each time.
int override_and_retrieve(Program &, cl_event *) {
  static char devices[1024];
  static size_t used;
  assert_true(used < sizeof devices);
  cl_device_id device = reinterpret_cast<cl_device_id>(&devices[used++]);
  Parameters found;
  StatusCode code = OverrideParameters(device, "Xaxpy", Precision::kSingle, *given);
  if (code == StatusCode::kSuccess)
    code = RetrieveParameters(device, "Xaxpy", Precision::kSingle, found);
  assert_true(code != StatusCode::kSuccess || found == *given);
  return static_cast<int>(code);
}

int tune(Program &on, cl_event *) {
  Parameters found;
  const StatusCode code = TuneXgemv<float>(&on.queue, ORDER, ORDER, 1, found);
  assert_true(code != StatusCode::kSuccess || found.size() == 8);
  return static_cast<int>(code);
}

void no_exception_leaves_the_calls_on_parameters(void **) {
  const Parameters parameters = {{"VW", 2}, {"WGS", 128}, {"WPT", 4}};
  given = &parameters;
  sweep(override_and_retrieve, false, ALL_REPEATS);
  sweep(tune, false, ALL_REPEATS);
}

} // namespace

int main() {
  use_mock_driver();
  do_without_disk_cache();
  const CMUnitTest tests[] = {cmocka_unit_test(routines_survive),
                              cmocka_unit_test(filling_the_cache_survives),
                              cmocka_unit_test(no_exception_leaves_the_calls_on_parameters)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
