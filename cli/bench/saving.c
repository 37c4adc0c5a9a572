#include "bench/saving.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "bench/formats.h"
#include "report.h"

// One file of one output.
typedef struct delivery {
  cli_output output;
  const char *path;
  char *interim;
  const cli_document *document;
  bool is_timed;
} delivery;

// It appends, since /dev/stderr and its kin may lead to a file that holds more.
static hone_status write_stream(const char *path, const cli_document *document) {
  FILE *stream = strcmp(path, "-") == 0 ? stdout : fopen(path, "ab");
  bool written = stream && fwrite(document->text, 1, document->size, stream) == document->size;
  if (stream)
    written &= (stream == stdout ? fflush(stream) : fclose(stream)) == 0;
  return written ? HONE_SUCCESS
                 : hn_fail(HONE_FILE_ERROR, NULL, "cannot write %s: %s", path, strerror(errno));
}

// For "a.json" and "partial", the first of a.partial.json, a.partial-2.json, ... that is free.
static hone_status name_beside(const cli_saver *saver, const char *path, const char *word,
                               char name[HN_PATH_BYTES]) {
  char target[HN_PATH_BYTES];
  HN_TRY(hn_follow_links(path, target));
  const char *suffix = strrchr(target, '.');
  if (!suffix || strpbrk(suffix, "/\\"))
    suffix = target + strlen(target);
  for (int number = 1; number <= SHRT_MAX; number++) {
    name[0] = '\0';
    hn_append(name, HN_PATH_BYTES, "%.*s.%s", (int)(suffix - target), target, word);
    if (number > 1)
      hn_append(name, HN_PATH_BYTES, "-%d", number);
    if (hn_append(name, HN_PATH_BYTES, "%s", suffix) && hn_is_absent(name) &&
        cli_check_unclaimed(saver->outputs, name, CLI_OUTPUTS) == HONE_SUCCESS)
      return HONE_SUCCESS;
  }
  name[0] = '\0';
  return hn_fail(HONE_FILE_ERROR, NULL, "no name is free for a file beside %s", path);
}

static hone_status save_beside(const cli_saver *saver, const delivery *file) {
  if (!file->interim[0])
    HN_TRY(name_beside(saver, file->path, "partial", file->interim));
  HN_TRY(
      hn_replace_file_like(file->interim, file->path, file->document->text, file->document->size));
  if (saver->state == CLI_STOPPED)
    cli_warn("%s is left as it was, and the results so far are in %s", file->path, file->interim);
  return HONE_SUCCESS;
}

static hone_status keep_previous(const cli_saver *saver, const char *path) {
  char copy[HN_PATH_BYTES];
  char *data = NULL;
  size_t size = 0;
  HN_TRY(name_beside(saver, path, "previous", copy));
  HN_TRY(hn_read_file(path, INT_MAX, &data, &size));
  const hone_status status = hn_replace_file_like(copy, path, data, size);
  free(data);
  if (status == HONE_SUCCESS)
    cli_warn("some problems failed, so what %s held is kept in %s", path, copy);
  return status;
}

// Syncing each of thousands of plots would take long.
static hone_status replace(const delivery *file) {
  return hn_replace_file(file->path, file->document->text, file->document->size,
                         file->output != CLI_PLOTS);
}

static hone_status replace_earlier(const cli_saver *saver, const delivery *file) {
  if (!file->is_timed) {
    hn_set_error(NULL, "nothing was timed for %s, so it is left as it was", file->path);
    if (file->output != CLI_PLOTS)
      return HONE_FILE_ERROR;
    cli_warn("%s", hone_error_message()); // it is one of many, and the others are drawn
    return HONE_SUCCESS;
  }
  if (saver->state < CLI_ENDED_WITH_FAILURES)
    return save_beside(saver, file);
  hone_status status =
      saver->state == CLI_ENDED_WITH_FAILURES ? keep_previous(saver, file->path) : HONE_SUCCESS;
  if (status == HONE_SUCCESS)
    status = replace(file);
  if (!file->interim[0])
    return status;
  if (status != HONE_SUCCESS)
    return hn_fail(status, NULL, "%s; part of the results is in %s", hone_error_message(),
                   file->interim);
  hn_remove_file(file->interim);
  return HONE_SUCCESS;
}

static hone_status deliver(const cli_saver *saver, const delivery *file) {
  if (file->document->incomplete)
    return hn_fail_memory();
  if (cli_is_stream(file->path))
    return write_stream(file->path, file->document);
  // Only now can it show that the file system takes two new names for one.
  HN_TRY(cli_check_unclaimed(saver->outputs, file->path, file->output));
  hn_file_facts facts;
  if (strcmp(file->interim, file->path) != 0 && hn_describe_file(file->path, &facts) &&
      facts.bytes > 0)
    return replace_earlier(saver, file);
  file->interim[0] = '\0';
  hn_append(file->interim, HN_PATH_BYTES, "%s", file->path);
  return replace(file);
}

typedef struct plotter {
  const cli_saver *saver;
  int code;
} plotter;

// A plot that cannot be written holds up no other.
static hone_status save_plot(void *context, const char *name, const cli_document *picture,
                             bool is_timed) {
  plotter *plots = context;
  char path[HN_PATH_BYTES];
  char interim[HN_PATH_BYTES] = "";
  HN_TRY(hn_join_path(plots->saver->outputs->paths[CLI_PLOTS], name, path));
  const delivery file = {CLI_PLOTS, path, interim, picture, is_timed};
  if (deliver(plots->saver, &file) != HONE_SUCCESS)
    plots->code = cli_fail("%s", hone_error_message());
  return HONE_SUCCESS;
}

static int save_plots(const cli_saver *saver) {
  plotter plots = {saver, CLI_DONE};
  const int code = cli_exit_code(cli_each_plot(saver->results, save_plot, &plots));
  return code == CLI_DONE ? plots.code : code;
}

static bool has_timing(const cli_results *results) {
  for (int i = 0; i < results->row_count; i++)
    if (cli_row_is_timed(results, &results->rows[i]))
      return true;
  return false;
}

int cli_save(cli_saver *saver) {
  static void (*const writers[CLI_PLOTS])(cli_document *, const cli_results *) = {
      cli_write_json, cli_write_csv, cli_write_page};
  const bool is_over = saver->state != CLI_UNDER_WAY;
  const bool is_timed = has_timing(saver->results);
  int code = CLI_DONE;
  for (cli_output output = 0; output < CLI_PLOTS; output++) {
    const char *path = saver->outputs->paths[output];
    if (!path || !(is_over || (is_timed && !cli_is_stream(path))))
      continue;
    cli_document document = {0};
    writers[output](&document, saver->results);
    const delivery file = {output, path, saver->interim[output], &document, is_timed};
    if (deliver(saver, &file) != HONE_SUCCESS)
      code = cli_fail("%s", hone_error_message());
    free(document.text);
  }
  return is_over && saver->outputs->paths[CLI_PLOTS] && save_plots(saver) != CLI_DONE ? CLI_FAILED
                                                                                      : code;
}
