// The order in which the database's knowledge is offered to a device.
#ifndef HONE_TUNING_LOOKUP_H
#define HONE_TUNING_LOOKUP_H

#include "tuning/advisor.h"
#include "tuning/database.h"

// Candidates for a case, ending in the presets. Farther relatives are not asked once `enough` have
// been found. The caller frees *advice.
hone_status hn_look_up(const hn_database *database, const hn_device *device,
                       const hn_identity *identity, const hn_case *wanted, int enough,
                       hn_advice **advice);

// Only the candidates that the user has tuned for an exact shape, which may be none. Those of its
// class come after them.
hone_status hn_look_up_shape(const hn_database *database, const hn_device *device,
                             const hn_identity *identity, const hn_case *wanted,
                             hn_advice **advice);

#endif
