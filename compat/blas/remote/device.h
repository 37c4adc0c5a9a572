// The process's one device. One call at a time holds it, and with it the connection, the slots and
// the threads that copy.
#ifndef HONE_BLAS_DEVICE_H
#define HONE_BLAS_DEVICE_H

#include "remote/connection.h"

// As the library loads.
void blas_prepare_device(void);

// Waits for the device. False, and not held, if it is lost. A signal handler may have left the
// holder's call for good, so false also if this thread is the holder, or, unless the caller has
// no other way, if the holder shows no pulse.
bool blas_hold_device(bool has_another_way);
void blas_release_device(void);

// The first starts the driver, and the second goes on to make queues. Each works once. If it
// cannot, the device is lost.
bool blas_find_device(void);
bool blas_open_device(void);

// Ends the worker, with the last trouble as the reason. After this, nobody can hold the device.
void blas_lose_device(void);

// Any thread may ask.
bool blas_device_is_lost(void);

#endif
