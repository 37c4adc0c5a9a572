// Hone's failures, in CLBlast's terms.
#ifndef HONE_CLBLAST_STATUS_H
#define HONE_CLBLAST_STATUS_H

#include "clblast_c.h"
#include "hone.h"

// CLBlast's code for the outcome of this thread's latest call to Hone.
CLBlastStatusCode clblast_status(hone_status status);

#endif
