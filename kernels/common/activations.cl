// The activations of the epilogue. DEFINE_ACTIVATIONS defines each for a number or for a vector.
#pragma once
#include "common/number.cl"

// hone_activation
#define RELU 1
#define GELU 2

// In both forms of GELU, minus infinity gives zero, as its neighbours do.
#if IS_INTEGER || IS_COMPLEX
#define DEFINE_GELU(name, type)                                                                    \
  INLINE type name(type x) {                                                                       \
    return x; /* the API refuses it for these types */                                             \
  }
#elif IS_DOUBLE
#define DEFINE_GELU(name, type)                                                                    \
  INLINE type name(type x) {                                                                       \
    const type weight = (1 + erf(x * 0.70710678118654752440)) * 0.5;                               \
    return weight == 0 ? (type)0 : x * weight;                                                     \
  }
#else
// x Phi(x) = max(x, 0) - |x| Phi(-|x|). The polynomial is a minimax fit of log2 Phi(-t) up to 6,
// which gives Phi within 5e-8. It is a third as long as erf, of which a tile holds many copies.
#define DEFINE_GELU(name, type)                                                                    \
  INLINE type name(type x) {                                                                       \
    const type t = fabs(x);                                                                        \
    type p = -1.80242353e-6f * t + 2.85411115e-5f;                                                 \
    p = ((p * t - 1.41712444e-4f) * t - 2.28011573e-4f) * t + 7.16188503e-3f;                      \
    p = (((p * t - 5.25506996e-2f) * t - 0.459194541f) * t - 1.15110636f) * t - 1;                 \
    const type tail = t * exp2(p);                                                                 \
    return (x < 0 ? (type)0 : x) - (t < 6 ? tail : (type)0);                                       \
  }
#endif

#if IS_INTEGER
#define IS_NEGATIVE(x) ((x) > (uint)INT_MAX)
#else
#define IS_NEGATIVE(x) ((x) < 0)
#endif

#define DEFINE_ACTIVATIONS(suffix, type)                                                           \
  INLINE type relu##suffix(type x) {                                                               \
    return IS_NEGATIVE(x) ? (type)0 : x;                                                           \
  }                                                                                                \
  DEFINE_GELU(gelu##suffix, type)
