#include "../workload.h"
