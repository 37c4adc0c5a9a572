// hone devices
#include <string.h>

#include "base/text.h"
#include "commands.h"
#include "devices/drivers.h"
#include "devices/profile.h"
#include "plan/solver.h"
#include "report.h"
#include "tuning/stored_profile.h"

static const char what_to_install[] =
#if defined(_WIN32)
    "\nOpenCL comes with a GPU's driver: install the latest from NVIDIA, AMD, Intel or Qualcomm.\n"
    "To run on the CPU, install Intel's CPU Runtime for OpenCL Applications.\n";
#elif defined(__APPLE__)
    "\nOpenCL comes with macOS, but a virtual machine may have no device. PoCL runs on the CPU.\n";
#else
    "\nInstall the OpenCL driver of your hardware. The packages are Debian's and Ubuntu's.\n"
    "  NVIDIA GPU    NVIDIA's driver: nvidia-opencl-icd, or libnvidia-compute-VERSION\n"
    "  AMD GPU       ROCm's rocm-opencl-icd, or Mesa's mesa-opencl-icd\n"
    "  Intel GPU     intel-opencl-icd\n"
    "  Arm Mali      your board's libmali, or mesa-opencl-icd\n"
    "  Adreno        your board's Adreno driver, or mesa-opencl-icd\n"
    "  any CPU       PoCL: sudo apt install pocl-opencl-icd\n";
#endif

typedef struct listed_device {
  hn_device device;
  char fault[256]; // "" if it answers
} listed_device;

typedef struct inventory {
  listed_device devices[HN_MAX_DEVICES];
  int count;
  cl_device_id default_id;                // NULL if none is selected
  cli_driver_answer missing[CLI_DRIVERS]; // installed, and without a device in the list
} inventory;

static bool lists_platform(const inventory *found, const char *platform) {
  for (int i = 0; i < found->count; i++)
    if (!found->devices[i].fault[0] && strcmp(found->devices[i].device.platform, platform) == 0)
      return true;
  return false;
}

static void take_inventory(inventory *found) {
  cli_ask_drivers(found->missing);
  cl_device_id ids[HN_MAX_DEVICES];
  if (hn_device_list(ids, &found->count) != HONE_SUCCESS)
    found->count = 0;
  hn_database database; // which stays empty if the host is out of memory
  hn_database_open(hn_all_spaces(), &database);
  for (int i = 0; i < found->count; i++) {
    listed_device *listed = &found->devices[i];
    if (hn_device_describe(ids[i], &listed->device) != HONE_SUCCESS ||
        hn_use_stored_profile(&database, &listed->device) != HONE_SUCCESS)
      hn_append(listed->fault, sizeof listed->fault, "%s", hone_error_message());
  }
  hn_database_close(&database);
  for (int i = 0; i < CLI_DRIVERS; i++)
    if (lists_platform(found, found->missing[i].platform))
      found->missing[i] = (cli_driver_answer){0};
}

static void print_device(const hn_device *device) {
  if (device->unmet)
    printf("   unusable  %s\n", device->unmet);
  if (device->board[0])
    printf("   board     %s\n", device->board);
  printf("   kind      %s\n", hn_device_kind_name(device->kind));
  printf("   vendor    %s\n", device->vendor);
  printf("   platform  %s\n", device->platform);
  printf("   driver    %s, %s\n", device->driver, device->version);
  printf("   compute   %d units, work-groups of up to %d\n", device->compute_units,
         device->max_group_size);
  printf("   memory    %lld MiB, buffers of up to %lld MiB, %lld KiB local\n",
         (long long)(device->global_bytes >> 20), (long long)(device->max_buffer_bytes >> 20),
         (long long)(device->local_bytes >> 10));
  printf("   fp64      %s\n", device->has_fp64 ? "yes" : "no");
  cli_print_profile(&device->profile, 3, 10);
}

static void print_text(const inventory *found) {
  for (int i = 0; i < found->count; i++) {
    const listed_device *listed = &found->devices[i];
    fputs(i > 0 ? "\n" : "", stdout);
    if (listed->fault[0]) {
      printf("%d: unusable: %s\n", i, listed->fault);
      continue;
    }
    cli_paint(stdout, CLI_BOLD, "%d: %s", i, listed->device.name);
    puts(listed->device.id == found->default_id ? " (default)" : "");
    print_device(&listed->device);
  }
}

static json_t *pack_device(const inventory *found, int index) {
  const listed_device *listed = &found->devices[index];
  json_t *object =
      json_pack("{si sb}", "index", index, "default", listed->device.id == found->default_id);
  json_t *facts = listed->fault[0] ? json_pack("{so}", "error", cli_json_text(listed->fault))
                                   : cli_json_device(&listed->device);
  json_object_update(object, facts);
  json_decref(facts);
  if (!listed->fault[0]) {
    json_object_set_new(object, "unusable", cli_json_text(listed->device.unmet));
    json_object_set_new(object, "profile", cli_json_profile(&listed->device.profile));
  }
  return object;
}

static json_t *pack_driver(const cli_driver *driver, const cli_driver_answer *answer) {
  const bool has_device = answer->device[0];
  return json_pack("{ss ss ss so so}", "name", driver->name, "library", answer->library, "state",
                   has_device ? "unregistered" : "no-device", "device",
                   cli_json_text(has_device ? answer->device : NULL), "command",
                   cli_json_text(has_device ? cli_remedy_for(driver, answer->library).text : NULL));
}

static void print_json(const inventory *found) {
  json_t *devices = json_array();
  json_t *drivers = json_array();
  for (int i = 0; i < found->count; i++)
    json_array_append_new(devices, pack_device(found, i));
  for (int i = 0; i < CLI_DRIVERS; i++)
    if (found->missing[i].library[0])
      json_array_append_new(drivers, pack_driver(&cli_drivers[i], &found->missing[i]));
  cli_json_print("hone-devices",
                 json_pack("{so so}", "devices", devices, "unused_drivers", drivers));
}

// Distributions install drivers for hardware that is absent, so one that finds no device is news
// only on a machine that lists no GPU.
static void give_advice(const inventory *found) {
  bool has_gpu = false;
  bool can_have_device = false;
  for (int i = 0; i < found->count; i++) {
    const listed_device *listed = &found->devices[i];
    const bool is_usable = !listed->fault[0] && !listed->device.unmet;
    can_have_device |= is_usable;
    has_gpu |= is_usable && listed->device.kind == HN_GPU;
  }
  for (int i = 0; i < CLI_DRIVERS; i++) {
    const cli_driver *driver = &cli_drivers[i];
    const cli_driver_answer *answer = &found->missing[i];
    can_have_device |= answer->device[0] != '\0';
    if (answer->device[0])
      cli_warn("the %s driver is installed and finds %s, but it is not registered with the OpenCL "
               "loader. To use it, run:\n  %s",
               driver->name, answer->device, cli_remedy_for(driver, answer->library).text);
    else if (answer->library[0] && !has_gpu)
      cli_warn("the %s driver (%s) is installed, but finds no device: %s", driver->name,
               answer->library, driver->needs);
  }
  if (!can_have_device)
    fputs(what_to_install, stderr);
}

static int run(const cli_arguments *arguments) {
  inventory found = {0};
  take_inventory(&found);
  // The list is most wanted when the selector matches nothing, so that does not stop it.
  const int code = found.count > 0
                       ? cli_exit_code(hone_find_device(arguments->selector, &found.default_id))
                       : cli_end_with(CLI_NO_DEVICE, "the OpenCL loader lists no device");
  (arguments->json ? print_json : print_text)(&found);
  give_advice(&found);
  return code;
}

const cli_command cli_devices = {
    .name = "hone devices",
    .summary = "list the OpenCL devices",
    .description =
        "Lists the OpenCL devices, and marks the one that Hone uses by default. One that cannot "
        "run Hone is listed with the cause. To use another, "
        "give its index or a part of its name to --device, or set HONE_DEVICE to either.\n\n"
        "If a driver is installed but not registered with the OpenCL loader, this prints the "
        "command that registers it. If there is none, it says what to install.",
    .examples = "hone devices\n"
                "hone devices --device radeon\n"
                "hone devices --json",
    .options =
        (const cli_option[]){{'d', "device", "DEVICE",
                              "mark the device that this index or part of a name selects", NULL},
                             CLI_JSON_OPTION,
                             CLI_HELP_OPTION,
                             {0}},
    .run = run};
