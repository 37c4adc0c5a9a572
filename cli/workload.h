// A list of problems, one a line, as HONE_RECORD writes it and as people type it.
#ifndef HONE_CLI_WORKLOAD_H
#define HONE_CLI_WORKLOAD_H

#include "tuning/shape_text.h"

typedef struct workload {
  // Set at the start, it takes only the families' own problems, as hn_spec_shape has them.
  bool of_shapes;
  hn_spec *specs; // distinct, in the file's order
  int count, room;
  int listed; // with repeats
  int *slots; // a hash table of their places, counted from 1
} workload;

// Leaves it empty, as a zeroed one is.
void workload_free(workload *problems);

// These pass over a problem that is there already. Words are those of a command line, and a file's
// lines and they may have ranges of sizes. Any fault in a file is a HONE_FILE_ERROR.
hone_status workload_add(workload *problems, const hn_spec *spec);
hone_status workload_add_shape(workload *problems, const hn_shape *shape);
hone_status workload_add_words(workload *problems, int count, char *const *words);
hone_status workload_add_file(workload *problems, const char *path);

// One of a workload of shapes.
hn_shape workload_shape(const workload *problems, int index);

// Reads a file, or standard input for "-". A failure names the file and the line, and leaves the
// workload empty. A file without a problem is a failure.
hone_status workload_read(const char *path, workload *problems);

#endif
