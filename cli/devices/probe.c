// hone internal probe-driver: asks a driver for its devices as the loader would (cl_khr_icd).
#include <string.h>

#include "base/text.h"
#include "commands.h"
#include "devices/drivers.h"
#include "process.h"
#include "report.h"
#include "system.h"

typedef cl_int CL_API_CALL list_platforms(cl_uint room, cl_platform_id *ids, cl_uint *count);
typedef list_platforms *CL_API_CALL find_function(const char *name);
typedef cl_int CL_API_CALL describe(void *object, cl_uint key, size_t room, void *value,
                                    size_t *size);

// Each of a driver's objects starts with a pointer to its functions. These are the first of them.
typedef struct dispatch {
  list_platforms *unused;
  describe *describe_platform;
  cl_int(CL_API_CALL *list_devices)(cl_platform_id platform, cl_device_type type, cl_uint room,
                                    cl_device_id *ids, cl_uint *count);
  describe *describe_device;
} dispatch;

// Without the spaces around it, as hn_device has it.
static void ask_name(describe *ask, void *object, cl_uint key, char name[HN_NAME_BYTES]) {
  char text[8 * HN_NAME_BYTES] = "";
  ask(object, key, sizeof text - 1, text, NULL);
  hn_append(name, HN_NAME_BYTES, "%s", text + strspn(text, " "));
  for (size_t length = strlen(name); length > 0 && name[length - 1] == ' ';)
    name[--length] = '\0';
}

static void ask_driver(void *library, cli_driver_answer *answer) {
  find_function *find =
      (find_function *)cli_library_function(library, "clGetExtensionFunctionAddress");
  list_platforms *list = find ? find("clIcdGetPlatformIDsKHR") : NULL;
  cl_platform_id platform = NULL;
  if (!list || list(1, &platform, &(cl_uint){0}) != CL_SUCCESS || !platform)
    return;
  const dispatch *functions = *(const dispatch **)platform;
  ask_name(functions->describe_platform, platform, CL_PLATFORM_NAME, answer->platform);
  cl_device_id device = NULL;
  if (functions->list_devices(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS &&
      device)
    ask_name(functions->describe_device, device, CL_DEVICE_NAME, answer->device);
}

static int run(const cli_arguments *arguments) {
  const int channel = cli_join_parent();
  if (channel < 0)
    return cli_bad_usage("only \"hone devices\" starts this command");
  cli_driver_answer answer = {0};
  void *library = NULL;
  for (const char *rest = arguments->operands[0];
       !library && hn_next_word(&rest, answer.library, sizeof answer.library);)
    library = cli_library_open(answer.library);
  if (library && cli_send(channel, &answer, sizeof answer)) {
    ask_driver(library, &answer);
    cli_send(channel, &answer, sizeof answer);
  }
  return CLI_DONE;
}

const cli_command cli_probe_driver = {
    .name = "hone internal probe-driver",
    .description = "Tells \"hone devices\" what the first of these libraries that loads offers.",
    .options = cli_help_alone,
    .operands = "LIBRARIES",
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run};
