// Seats, by which each of a CPU's threads takes the same part of one launch after another, and so
// finds its data in its own cache. backends/cpu/parts/seats.cl tells how.
//
// Every kernel leaves the seats' tickets at zero. They therefore belong to one in-order queue.
#ifndef HONE_RUNTIME_SEATS_H
#define HONE_RUNTIME_SEATS_H

#include "device/device.h"

// NULL if the device has no use or no room for them.
cl_mem hn_create_seats(cl_context context, const hn_device *device);

#endif
