// The names that a fragment in the manual may use without declaring them. See test_manual.sh.
#include <hone_blas.h>
#include <stdio.h>
#include <stdlib.h>

extern hone_handle hone;
extern cl_command_queue queue;
extern cl_event event;
extern cl_mem a, b, c, a_buffer, b_buffer, c_buffer, pivot_buffer, info_buffer;
extern hone_view x, y, w, ratio, divisor;
extern int m, n, k;
