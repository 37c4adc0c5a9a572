// The values of OPERATION: hn_operation, in src/plan/problem.h.
#pragma once

#define AXPBY 1
#define SCAL 2
#define HAD 3
#define SWAP 4
#define ROT 5
#define ROTM 6
#define DOT 7
#define NRM2 8
#define ASUM 9
#define SUM 10
#define IAMAX 11
#define IAMIN 12
#define IMAX 13
#define IMIN 14
#define RANK_1 15
#define RANK_2 16
#define DIV 17
#define DIV_NO_NAN 18
#define DETERMINANT 19
#define SIGN 20
#define LOG_ABS 21
#define ARGMAX 22
