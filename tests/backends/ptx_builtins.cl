// The built-in functions that backends/nvidia/ calls, for a clang that has no library of them. The
// result is only assembled, never run.
#define get_local_id(dimension) ((size_t)__nvvm_read_ptx_sreg_tid_x())
#define get_group_id(dimension) ((size_t)__nvvm_read_ptx_sreg_ctaid_x())
#define get_global_offset(dimension) ((size_t)__nvvm_read_ptx_sreg_ctaid_y())
#define barrier(fence) __syncthreads()

#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define clamp(x, low, high) min(max(x, low), high)
#define fabs(x) __builtin_fabs(x)
#define erf(x) clamp(x, -1, 1)
#define exp2(x) clamp(x, 0, 1)

#define convert_uint(x) ((uint)(x))
#define convert_ushort(x) ((ushort)(x))
#define convert_float2(x) __builtin_convertvector(x, float2)
#define convert_float4(x) __builtin_convertvector(x, float4)
#define convert_double2(x) __builtin_convertvector(x, double2)

#define vload_half(index, from) ((float)((global ushort *)(from))[index])
#define vstore_half(value, index, to) (((global ushort *)(to))[index] = (ushort)(value))
