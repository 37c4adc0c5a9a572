// Translates between a file's sections and rows, which hold words, and cases and trials.
#ifndef HONE_TUNING_SECTIONS_H
#define HONE_TUNING_SECTIONS_H

#include "tuning/device_file.h"

// A file's word for the device's driver.
void hn_driver_of(const hn_device *device, char driver[HN_NAME_BYTES]);

void hn_title_of(const hn_case *tuned, char title[HN_TITLE_BYTES]);

// The case of a heading; a class comes with this version's probes. False for an unknown one.
bool hn_case_of(const hn_heading *heading, hn_device_kind kind, hn_case *tuned);

// Whether the section is about the class or the exact shape, on whatever problems and driver.
bool hn_section_covers(const hn_section *section, const char *title, const hn_case *tuned);

// Equal for a case and the headings of the sections that cover it.
uint64_t hn_case_hash(const hn_case *tuned);
uint64_t hn_heading_case_hash(const hn_heading *heading);

// The row's configuration is written to `text`, which must outlive it.
hn_row hn_row_of(const hn_trial *trial, char text[HN_CONFIG_TEXT_BYTES]);

// False if the row's solver, or a parameter or its value, is unknown.
bool hn_trial_of(const hn_row *row, hn_spaces spaces, hn_family family, hn_trial *trial);

// How many times longer the row took than `best`: the geometric mean over the problems that both
// were timed on. 0 if there are none.
double hn_slowdown(const hn_row *row, const hn_row *best);

static inline bool hn_is_failure(hn_outcome outcome) {
  return outcome >= HN_COMPILE_ERROR && outcome <= HN_WRONG_RESULT;
}

#endif
