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
#define fmin(a, b) min(a, b)
#define isfinite(x) __builtin_isfinite(x)
#define mul_hi(a, b) ((uint)((ulong)(a) * (b) >> 32))
#define rsqrt(x) (1 / (x))
#define erf(x) clamp(x, -1, 1)
#define exp2(x) clamp(x, 0, 1)

#define convert_uint(x) ((uint)(x))
#define convert_ushort(x) ((ushort)(x))
#define convert_uint4(x) __builtin_convertvector(x, uint4)
#define convert_ushort4(x) __builtin_convertvector(x, ushort4)
#define convert_float2(x) __builtin_convertvector(x, float2)
#define convert_float4(x) __builtin_convertvector(x, float4)
#define convert_double2(x) __builtin_convertvector(x, double2)

#define DEFINE_VLOAD_HALF(space)                                                                   \
  static float __attribute__((overloadable)) half_at(size_t index, const space half *from) {       \
    return ((const space ushort *)from)[index];                                                    \
  }
DEFINE_VLOAD_HALF(global)
DEFINE_VLOAD_HALF(private)
#define vload_half(index, from) half_at(index, from)
#define vload_half4(index, from) convert_float4(((const private ushort4 *)(from))[index])
#define vstore_half(value, index, to) (((global ushort *)(to))[index] = (ushort)(value))
