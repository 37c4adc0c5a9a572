// The device that a command runs on.
#ifndef HONE_CLI_DEVICE_H
#define HONE_CLI_DEVICE_H

#include "tuning/spec.h"

// Makes a handle with a context and an in-order queue of its own. `selector` is the value of
// --device; with NULL, HONE_DEVICE or the default decides. It ignores HONE_MATH, since a problem
// names its own mode.
hone_status cli_open_handle(const char *selector, hone_handle *handle);

const hn_device *cli_device_of(hone_handle handle);

// Whether the last call failed because a kernel, which did compile, is too large for the device.
bool cli_exceeds_limits(hone_status status);

// The shape that a call's main choice is for, found without compiling. HONE_UNSUPPORTED if its
// kernel has nothing to tune.
hone_status cli_main_shape(hone_handle handle, const hn_spec *spec, hn_shape *shape);

// Gives the device the profile that the database holds now, if any.
hone_status cli_use_stored_profile(hn_device *device);

#endif
