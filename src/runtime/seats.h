// Seats, by which each of a CPU's threads takes the same part of one launch after another, and so
// finds its data in its own cache. backends/cpu/parts/seats.cl tells how.
//
// Every kernel leaves the seats' tickets at zero. They therefore belong to one in-order queue.
#ifndef HONE_RUNTIME_SEATS_H
#define HONE_RUNTIME_SEATS_H

#include "device/device.h"

// `*seats` is NULL if the device has no use for them.
hone_status hn_create_seats(cl_context context, const hn_device *device, cl_mem *seats);

#endif
