// What the kernels of planes.c agree on.
#pragma once

// Each plane is scaled by this much more than the one before, since half has a short range.
#define PLANE_STEP(type) ((type) == F16 ? 0x1p11f : 1.0f)
