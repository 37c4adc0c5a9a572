// The names that a fragment in the manual may use without declaring them. See test_manual.sh.
#include <hone_blas.h>
#include <stdio.h>
#include <stdlib.h>

extern hone_handle hone;
extern cl_command_queue queue;
extern cl_event event;
extern cl_mem a, b, c, a_buffer, b_buffer, c_buffer, pivot_buffer, info_buffer, v_buffer,
    value_buffer, file_buffer;
extern hone_view x, y, w, ratio, divisor, q, keys, s, mask, experts, tokens_of_each_expert;
extern int m, n, k, heads, sharing, k_stride, q_stride, s_stride, tensor_start;
extern double scale;
