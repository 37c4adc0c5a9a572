#include "bench/outputs.h"

#include <string.h>

#include "base/error.h"
#include "bench/formats.h"
#include "device/identity.h"
#include "input.h"

#define refuse(...) hn_fail(HONE_INVALID_ARGUMENT, NULL, __VA_ARGS__)

static bool is_standard(const char *path) {
  return strcmp(path, "-") == 0;
}

bool cli_is_stream(const char *path) {
  return is_standard(path) || hn_is_stream(path);
}

// The path of the first output at that location, but for `own`; or NULL.
static const char *find_output(const cli_outputs *outputs, const cli_location *location,
                               cli_output own) {
  for (cli_output output = 0; output < CLI_OUTPUTS; output++) {
    const char *path = outputs->paths[output];
    if (output == own || !path || is_standard(path))
      continue;
    const cli_location other = cli_locate(path);
    if (cli_same_location(location, &other))
      return path;
  }
  return NULL;
}

static hone_status check_no_plot(const cli_outputs *outputs, const char *path) {
  const char *folder = outputs->paths[CLI_PLOTS];
  if (folder && cli_is_in_folder(path, folder, CLI_PLOT_SUFFIX))
    return refuse("a plot in %s could overwrite %s: give it another name or folder", folder, path);
  return HONE_SUCCESS;
}

hone_status cli_check_unclaimed(const cli_outputs *outputs, const char *path, cli_output own) {
  const cli_location location = cli_locate(path);
  const char *other = find_output(outputs, &location, own);
  return other ? refuse("%s and %s are one file, named for two outputs", path, other)
               : HONE_SUCCESS;
}

hone_status cli_check_outputs_differ(const cli_outputs *outputs) {
  char tunings[HN_PATH_BYTES];
  const bool has_tunings = hn_user_folder(HN_DATA_FOLDER, tunings);
  for (cli_output output = 0; output < CLI_PLOTS; output++) {
    const char *path = outputs->paths[output];
    if (!path || is_standard(path))
      continue;
    HN_TRY(cli_check_unclaimed(outputs, path, output));
    HN_TRY(check_no_plot(outputs, path));
    if (has_tunings && cli_is_in_folder(path, tunings, HN_FILE_SUFFIX))
      return refuse("%s is for your tuning results: name another file", path);
  }
  const char *record = hn_variable("HONE_RECORD");
  if (record && (cli_check_unclaimed(outputs, record, CLI_OUTPUTS) != HONE_SUCCESS ||
                 check_no_plot(outputs, record) != HONE_SUCCESS))
    return refuse("HONE_RECORD: %s", hone_error_message());
  return HONE_SUCCESS;
}

hone_status cli_check_input_spared(const cli_outputs *outputs, const char *input) {
  const cli_location location = cli_locate_input(input);
  if (!location.id.is_regular)
    return HONE_SUCCESS;
  const cli_location printed = cli_locate_stdout();
  const char *output = cli_same_location(&location, &printed)
                           ? "standard output"
                           : find_output(outputs, &location, CLI_OUTPUTS);
  if (output)
    return refuse("writing %s would overwrite an input, %s: name another file", output,
                  cli_input_name(input));
  const char *folder = outputs->paths[CLI_PLOTS];
  if (folder && cli_folder_holds(folder, CLI_PLOT_SUFFIX, &location))
    return refuse("a plot in %s could overwrite an input, %s: name another folder", folder,
                  cli_input_name(input));
  return HONE_SUCCESS;
}

hone_status cli_prepare_outputs(const cli_outputs *outputs) {
  const char *folder = outputs->paths[CLI_PLOTS];
  if (folder) {
    char any[HN_PATH_BYTES];
    HN_TRY(hn_make_named_folder(folder));
    HN_TRY(hn_join_path(folder, "plot" CLI_PLOT_SUFFIX, any));
    HN_TRY(hn_check_replaceable(any));
  }
  for (cli_output output = 0; output < CLI_PLOTS; output++)
    if (outputs->paths[output] && !cli_is_stream(outputs->paths[output]))
      HN_TRY(hn_check_replaceable(outputs->paths[output]));
  return HONE_SUCCESS;
}
