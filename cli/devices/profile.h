// Shows a device's profile.
#ifndef HONE_CLI_DEVICES_PROFILE_H
#define HONE_CLI_DEVICES_PROFILE_H

#include "json.h"

// Each line has `indent` spaces, then a label that is padded to `width`.
void cli_print_profile(const hn_profile *profile, int indent, int width);

json_t *cli_json_profile(const hn_profile *profile);

#endif
