// The part of memory.cl for kernels that compute in integers: memory holds I8 or I32.
#pragma once

INLINE real load_1(int type, memory from) {
  return IS_TYPE(type, I8) ? (uint) * (global char *)from : *(global uint *)from;
}

INLINE void store_1(int type, memory to, real value) {
  if (IS_TYPE(type, I8))
    *to = (uchar)value;
  else
    *(global uint *)to = value;
}

#define DEFINE_WIDTH(n)                                                                            \
  INLINE real##n load_##n(int type, memory from) {                                                 \
    if (IS_TYPE(type, I8))                                                                         \
      return as_uint##n(convert_int##n(READ(n, char, from)));                                      \
    return READ(n, uint, from);                                                                    \
  }                                                                                                \
  INLINE void store_##n(int type, memory to, real##n value) {                                      \
    if (IS_TYPE(type, I8))                                                                         \
      WRITE(n, uchar, to, convert_uchar##n(value & 0xff));                                         \
    else                                                                                           \
      WRITE(n, uint, to, value);                                                                   \
  }

DEFINE_WIDTH(2)
DEFINE_WIDTH(4)
DEFINE_WIDTH(8)
DEFINE_WIDTH(16)
