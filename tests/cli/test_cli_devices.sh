#!/usr/bin/env bash
# hone devices, the choice of a device, and drivers that the loader does not know.
set -euo pipefail
# shellcheck source=tests/support/support.sh
source "$(dirname "$0")/../support/support.sh"
# shellcheck source=tests/support/json.sh
source "$(dirname "$0")/../support/json.sh"
hone=$build/bin/hone

# The rest of the last output's line that starts with this word.
field() {
  sed -n "s/^$1  *//p" "$work/stdout"
}

test_devices_are_selected_by_index_or_name() {
  expect 0 env -u HONE_DEVICE "$hone" devices
  has stdout '^   kind +(gpu|cpu|accelerator)$'
  has stdout '^   fp64 +(yes|no)$'
  [[ $(grep -c '(default)$' "$work/stdout") == 1 ]] || fail "one device must be the default"

  expect 0 env HONE_DEVICE=0 "$hone" devices
  has stdout '^0: .* \(default\)$'
  local name part
  name=$(field 0:)
  name=${name% (default)}
  part=${name:1}
  expect 0 env HONE_DEVICE="${part^^}" "$hone" explain saxpy 8
  [[ $(field device) == "$name" ]] || fail "a part of its name must select $name"
  expect 0 env HONE_DEVICE=no-such-device "$hone" explain --device 0 saxpy 8
  [[ $(field device) == "$name" ]] || fail "--device must override HONE_DEVICE"
}

test_no_matching_device() {
  expect 3 env HONE_DEVICE=no-such-device "$hone" explain saxpy 8
  has stderr 'no device matches HONE_DEVICE="no-such-device"; the devices are 0: '
  expect 3 "$hone" bench --device 63 saxpy 8
  has stderr 'no device matches "63"'
  expect 3 env HONE_DEVICE=no-such-device "$hone" devices
  has stdout '^0: '
  lacks stdout '\(default\)'
}

test_no_platform() {
  mkdir "$work/vendors"
  local without=(env -u OCL_ICD_FILENAMES OCL_ICD_VENDORS="$work/vendors" "$hone")
  expect 3 "${without[@]}" devices
  has stderr 'lists no device'
  has stderr 'is installed and finds|apt install pocl-opencl-icd'
  lacks stdout .
  expect 3 "${without[@]}" explain sgemm 8 8 8
  has stderr 'no OpenCL platform'
  expect 3 "${without[@]}" bench --json
  has stderr '^Try "hone devices"'
  lacks stdout .
  expect 3 "${without[@]}" tune
  expect 3 "${without[@]}" check
  expect 0 "${without[@]}" bench --help
}

test_json() {
  expect 0 env HONE_DEVICE=no-such-device "$hone" devices --device 0 --json
  is_json hone-devices '[.devices[] | select(.default).index] == [0]' \
    '.devices[0] | .name != "" and .memory_bytes > 0 and (.fp64 | type) == "boolean"'
}

# stage NAME: an empty folder for the loader, and another for libraries. Sets $staged.
stage() {
  vendors=$work/$1/vendors libraries=$work/$1/libraries
  mkdir -p "$vendors" "$libraries"
  staged=(env -u OCL_ICD_FILENAMES -u HONE_DEVICE "OCL_ICD_VENDORS=$vendors"
    "LD_LIBRARY_PATH=$libraries" "$hone")
}

# fake_driver LIBRARY STATEMENT: one that runs the statement when it is asked for its functions.
fake_driver() {
  printf '#include <signal.h>\nvoid *clGetExtensionFunctionAddress(const char *name) { %s; return 0; }\n' \
    "$2" >"$work/fake.c"
  expect 0 "$(configured CMAKE_C_COMPILER)" -shared -fPIC "$work/fake.c" -o "$libraries/$1"
}

test_the_command_registers_each_vendors_driver() {
  local name library command
  while IFS='|' read -r name library; do
    stage "$name"
    ln -s "$build/tests/libmock_driver.so" "$libraries/$library"
    expect 3 "${staged[@]}" devices
    has stderr "the $name driver is installed and finds Mock GPU, but it is not registered"
    lacks stderr 'Install the'
    command=$(grep -A1 "the $name driver" "$work/stderr" | tail -n 1)
    # It is run only if it stays within this test's folder.
    [[ $command == "  echo $library > '$vendors/"*".icd'" ]] || fail "the command is $command"
    expect 0 bash -c "$command"
    expect 0 "${staged[@]}" devices
    has stdout '^0: Mock GPU \(default\)$'
    lacks stderr "the $name driver"
  done <<'DRIVERS'
NVIDIA|libnvidia-opencl.so.1
AMD|libamdocl64.so
Intel GPU|libigdrcl.so
Intel CPU|libintelocl.so
Mesa|libRusticlOpenCL.so.1
Arm|libmali.so
Qualcomm|libOpenCL_adreno.so.1
PoCL|libpocl.so.2
DRIVERS
}

test_a_device_that_cannot_run_hone_is_listed_with_the_cause() {
  local old=(env -u OCL_ICD_FILENAMES -u HONE_DEVICE MOCK_OLD_DEVICE=1
    "OCL_ICD_VENDORS=$build/tests/vendors" "$hone")
  expect 0 "${old[@]}" devices
  has stdout '^0: Old GPU$'
  has stdout '^ +unusable +it has OpenCL C 1.1'
  has stdout '^1: Mock GPU \(default\)$'
  expect 0 "${old[@]}" devices --json
  is_json hone-devices '[.devices[] | [.default, .unusable == null]] == [[false, false], [true, true]]'
  expect 3 "${old[@]}" explain --device old saxpy 8
  has stderr 'Old GPU cannot run Hone: it has OpenCL C 1.1'
}

test_a_driver_is_noticed_beside_a_registered_one() {
  stage beside
  ln -s "$build/tests/libmock_driver.so" "$libraries/libnvidia-opencl.so.1"
  expect 0 env LD_LIBRARY_PATH="$libraries:${LD_LIBRARY_PATH:-}" "$hone" devices --json
  has stderr 'the NVIDIA driver is installed and finds Mock GPU'
  [[ -z ${OCL_ICD_VENDORS:-} ]] || return 0
  is_json hone-devices '.devices != [] and all(.devices[]; .name != "Mock GPU")' \
    '.unused_drivers[0] | .state == "unregistered" and .device == "Mock GPU"' \
    '.unused_drivers[0].command |
      test("echo libnvidia-opencl.so.1 [|] (sudo )?tee /etc/OpenCL/vendors/nvidia.icd$")'
}

test_a_variable_that_hides_a_driver_is_named() {
  stage hidden
  ln -s "$build/tests/libmock_driver.so" "$libraries/libmali.so"
  rmdir "$vendors"
  expect 3 "${staged[@]}" devices
  has stderr '^  unset OCL_ICD_VENDORS; .*tee /etc/OpenCL/vendors/mali.icd$'
}

test_drivers_without_a_device_and_what_to_install() {
  stage idle
  fake_driver libnvidia-opencl.so.1 'raise(SIGSEGV)'
  fake_driver libRusticlOpenCL.so.1 ''
  local library
  for library in libamdocl64.so libigdrcl.so libintelocl.so libpocl.so.2; do # hide any real ones
    ln -s libRusticlOpenCL.so.1 "$libraries/$library"
  done
  expect 3 "${staged[@]}" devices --json
  has stderr 'NVIDIA driver .* finds no device: .*nvidia-smi'
  has stderr 'Mesa driver .* finds no device: .*RUSTICL_ENABLE'
  has stderr 'any CPU .*apt install pocl-opencl-icd'
  is_json hone-devices '.devices == []' '.unused_drivers[0] | .state == "no-device" and .command == null'

  cp "$build/tests/vendors/mock.icd" "$vendors"
  expect 0 "${staged[@]}" devices
  lacks stderr .
}

run_tests
