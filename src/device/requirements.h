// What Hone requires of a device.
#ifndef HONE_DEVICE_REQUIREMENTS_H
#define HONE_DEVICE_REQUIREMENTS_H

#include "hone.h"

// Why the device cannot run Hone, as a static string; NULL if it can. A query that the driver does
// not answer counts in the device's favour.
const char *hn_unmet_requirement(cl_device_id device);

#endif
