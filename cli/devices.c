// hone devices
#include <getopt.h>
#include <stdio.h>

#include "commands.h"
#include "report.h"
#include "runtime/device.h"

static const char help[] =
    "Usage: hone devices\n"
    "\n"
    "Lists the OpenCL devices, and marks the one that Hone uses by default. To use another,\n"
    "give its index or a part of its name to --device, or set HONE_DEVICE to either.\n"
    "\n"
    "Options:\n"
    "  -h, --help  show this text\n"
    "\n"
    "Examples:\n"
    "  hone devices\n"
    "  HONE_DEVICE=radeon hone devices\n";

static void print_device(int index, const hn_device *device, bool is_default) {
  printf("%d: %s%s\n", index, device->name, is_default ? " (default)" : "");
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
}

static int list_devices(void) {
  cl_device_id ids[HN_MAX_DEVICES];
  int count = 0;
  const hone_status listed = hn_device_list(ids, &count);
  if (listed != HONE_SUCCESS)
    return cli_exit_code(listed);

  // The list is most wanted when HONE_DEVICE matches nothing, so that does not stop it.
  cl_device_id default_id = NULL;
  const int code = cli_exit_code(hone_find_device(NULL, &default_id));
  for (int i = 0; i < count; i++) {
    hn_device device;
    if (i > 0)
      putchar('\n');
    if (hn_device_describe(ids[i], &device) == HONE_SUCCESS)
      print_device(i, &device, ids[i] == default_id);
    else
      printf("%d: unusable: %s\n", i, hone_error_message());
  }
  return code;
}

int cli_devices(int argc, char **argv) {
  static const struct option options[] = {{"help", no_argument, NULL, 'h'}, {0}};
  const int option = getopt_long(argc, argv, ":h", options, NULL);
  if (option == 'h') {
    fputs(help, stdout);
    return CLI_DONE;
  }
  if (option != -1)
    return cli_bad_option("devices", option, argv);
  if (optind < argc)
    return cli_bad_usage("devices", "devices takes no argument, and got \"%s\"", argv[optind]);
  return list_devices();
}
