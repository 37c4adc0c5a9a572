// The text of a device's file.
#ifndef HONE_CLI_DB_WRITER_H
#define HONE_CLI_DB_WRITER_H

#include "tuning/device_file.h"

// The caller frees *text.
hone_status db_file_format(const hn_device_file *file, char **text, size_t *size);

// A row as its line, without the end.
void db_row_format(const hn_row *row, int problem_count, char text[HN_ROW_TEXT_BYTES]);

#endif
