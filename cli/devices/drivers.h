// Vendors' drivers that are installed, yet give the OpenCL loader no device.
#ifndef HONE_CLI_DEVICES_DRIVERS_H
#define HONE_CLI_DEVICES_DRIVERS_H

#include "base/system.h"
#include "device/device.h"

typedef struct cli_driver {
  const char *name;
  const char *libraries; // where it may be, parted by spaces
  const char *icd;       // the file that registers it
  const char *needs;     // what to see to, if it finds no device
} cli_driver;

enum { CLI_DRIVERS = 8, CLI_LIBRARY_BYTES = 128 };
extern const cli_driver cli_drivers[CLI_DRIVERS];

// What a driver says when it is asked directly.
typedef struct cli_driver_answer {
  char library[CLI_LIBRARY_BYTES]; // "" if it is not installed
  char platform[HN_NAME_BYTES];
  char device[HN_NAME_BYTES]; // its first; "" if it has none
} cli_driver_answer;

// Asks each in a process of its own, since a driver may crash or hang, alone or beside another.
// One that does so counts as having no device.
void cli_ask_drivers(cli_driver_answer answers[CLI_DRIVERS]);

// The shell command that has the loader find a driver.
typedef struct cli_remedy {
  char text[2 * HN_PATH_BYTES];
} cli_remedy;

cli_remedy cli_remedy_for(const cli_driver *driver, const char *library);

#endif
