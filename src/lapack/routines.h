// LAPACK's routines, made of the BLAS routines and of the three families of factorisations. Each
// takes a valid call. One with an `info` sets it even if its matrix is empty.
#ifndef HONE_LAPACK_ROUTINES_H
#define HONE_LAPACK_ROUTINES_H

#include "plan/plan.h"

// c becomes its factors, and b gets the pivots or tau.
hone_status hn_plan_potrf(hn_plan *plan, const hn_problem *problem);
hone_status hn_plan_getrf(hn_plan *plan, const hn_problem *problem);
hone_status hn_plan_geqrf(hn_plan *plan, const hn_problem *problem);

// c = inverse(A) c, where a has A's factors and b its pivots.
hone_status hn_plan_potrs(hn_plan *plan, const hn_problem *problem);
hone_status hn_plan_getrs(hn_plan *plan, const hn_problem *problem);

// The triangle or the factors in c become the inverse. b has the pivots.
hone_status hn_plan_trtri(hn_plan *plan, const hn_problem *problem);
hone_status hn_plan_potri(hn_plan *plan, const hn_problem *problem);
hone_status hn_plan_getri(hn_plan *plan, const hn_problem *problem);

// c = the problem's operation on the LU factors in a, with the pivots in b.
hone_status hn_plan_det(hn_plan *plan, const hn_problem *problem);

// c = P c, for the pivots in b.
hone_status hn_plan_laswp(hn_plan *plan, const hn_problem *problem);

// c = Q c, for the reflectors in a with tau in b.
hone_status hn_plan_unmqr(hn_plan *plan, const hn_problem *problem);

// The reflectors in c, with tau in b, become Q.
hone_status hn_plan_ungqr(hn_plan *plan, const hn_problem *problem);

// The solution takes the place of the right-hand sides in c, and a is overwritten. In GELSY, alpha
// is rcond and `info` gets the rank.
hone_status hn_plan_gels(hn_plan *plan, const hn_problem *problem);
hone_status hn_plan_gelsy(hn_plan *plan, const hn_problem *problem);

// c gets the values of a, and `vectors` those that it has. An SVD's right ones are VH.
hone_status hn_plan_heev(hn_plan *plan, const hn_problem *problem);
hone_status hn_plan_gesvd(hn_plan *plan, const hn_problem *problem);

#endif
