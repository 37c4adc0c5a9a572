#include "devices/drivers.h"

#include <string.h>

#include "base/text.h"
#include "process.h"

static const char system_folder[] = "/etc/OpenCL/vendors";

enum { SECONDS_TO_ANSWER = 15 };

const cli_driver cli_drivers[CLI_DRIVERS] = {
    {"NVIDIA", "libnvidia-opencl.so.1", "nvidia.icd", "check that nvidia-smi lists the GPU"},
    {"AMD", "libamdocl64.so /opt/rocm/lib/libamdocl64.so /opt/rocm/opencl/lib/libamdocl64.so",
     "amdocl64.icd", "check that you may use /dev/kfd, which takes the group render"},
    {"Intel GPU",
     "libigdrcl.so /usr/lib/x86_64-linux-gnu/intel-opencl/libigdrcl.so "
     "/usr/lib64/intel-opencl/libigdrcl.so /usr/lib/intel-opencl/libigdrcl.so "
     "/usr/local/lib/intel-opencl/libigdrcl.so",
     "intel.icd", "check that you may use /dev/dri/renderD*, which takes the group render"},
    {"Intel CPU", "libintelocl.so /opt/intel/oneapi/compiler/latest/lib/libintelocl.so",
     "intel64.icd", "check that it supports this processor"},
    {"Mesa", "libRusticlOpenCL.so.1", "rusticl.icd",
     "name your GPU's driver in RUSTICL_ENABLE, such as radeonsi, iris or panfrost"},
    {"Arm", "libMaliOpenCL.so.1 libmali.so.1 libmali.so", "mali.icd",
     "check that you may use /dev/mali0"},
    {"Qualcomm", "libOpenCL_adreno.so.1 libOpenCL_adreno.so", "adreno.icd",
     "check that you may use /dev/kgsl-3d0"},
    {"PoCL", "libpocl.so.2", "pocl.icd", "check that POCL_DEVICES is unset, or names a device"},
};

// A probe answers once when it has found the library, and again when that has answered.
static void hear(cli_child *probe, cli_driver_answer *answer) {
  cli_driver_answer heard;
  if (cli_receive(probe->channel, &heard, sizeof heard))
    *answer = heard;
  else
    cli_child_stop(probe);
}

static bool any_runs(const cli_child probes[CLI_DRIVERS]) {
  for (int i = 0; i < CLI_DRIVERS; i++)
    if (probes[i].id)
      return true;
  return false;
}

void cli_ask_drivers(cli_driver_answer answers[CLI_DRIVERS]) {
  cli_child probes[CLI_DRIVERS] = {0};
  const cli_child *watched[CLI_DRIVERS];
  for (int i = 0; i < CLI_DRIVERS; i++) {
    const char *const arguments[] = {"hone", "internal", "probe-driver", cli_drivers[i].libraries,
                                     NULL};
    answers[i] = (cli_driver_answer){0};
    watched[i] = &probes[i];
    cli_child_start(&probes[i], arguments, true);
  }
  for (const double end = hn_now() + SECONDS_TO_ANSWER; any_runs(probes) && hn_now() < end;) {
    bool ready[CLI_DRIVERS];
    cli_await_children(watched, CLI_DRIVERS, end - hn_now(), ready);
    for (int i = 0; i < CLI_DRIVERS; i++)
      if (ready[i])
        hear(&probes[i], &answers[i]);
  }
  for (int i = 0; i < CLI_DRIVERS; i++)
    cli_child_stop(&probes[i]);
}

static hone_status pass_over(const char *path, void *context) {
  (void)path, (void)context;
  return HONE_SUCCESS;
}

static bool is_folder(const char *path) {
  return hn_each_file(path, ".icd", pass_over, NULL) == HONE_SUCCESS;
}

static bool holds(const char *folder, const cli_driver *driver) {
  char path[HN_PATH_BYTES];
  return hn_join_path(folder, driver->icd, path) == HONE_SUCCESS && !hn_is_absent(path);
}

// OCL_ICD_VENDORS names another folder for the loader to read, or a single driver. If that folder
// registers this one already, the loader is one that ignores the variable, as CUDA's does.
cli_remedy cli_remedy_for(const cli_driver *driver, const char *library) {
  cli_remedy remedy = {""};
  const char *chosen = hn_variable("OCL_ICD_VENDORS");
  if (chosen && is_folder(chosen) && !holds(chosen, driver) && !strchr(chosen, '\'')) {
    hn_append(remedy.text, sizeof remedy.text, "echo %s > '%s/%s'", library, chosen, driver->icd);
    return remedy;
  }
  const bool needs_file = !chosen || !holds(system_folder, driver);
  if (chosen)
    hn_append(remedy.text, sizeof remedy.text, "unset OCL_ICD_VENDORS%s", needs_file ? "; " : "");
  // Root owns /etc. In a container that is the user, and there is no sudo.
  const char *sudo = hn_is_private("/etc") ? "" : "sudo ";
  if (needs_file)
    hn_append(remedy.text, sizeof remedy.text, "%smkdir -p %s && echo %s | %stee %s/%s", sudo,
              system_folder, library, sudo, system_folder, driver->icd);
  return remedy;
}
