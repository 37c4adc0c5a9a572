// Row exchanges by pivots that lie on the device.
#ifndef HONE_LAPACK_EXCHANGES_H
#define HONE_LAPACK_EXCHANGES_H

#include "plan/plan.h"

typedef enum hn_direction { HN_FORWARD, HN_BACKWARD } hn_direction;

// Makes in `matrix` the exchanges of `count` pivots of the problem's b, from `first` on.
hone_status hn_exchange_rows(hn_plan *plan, const hn_problem *problem, int64_t first, int64_t count,
                             hn_operand matrix, hn_direction direction);

// The same in all columns of the problem's c but the panel's own, which start at `first` too.
hone_status hn_exchange_beside_panel(hn_plan *plan, const hn_problem *problem, int64_t first,
                                     int64_t count);

#endif
