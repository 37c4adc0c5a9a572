// The problems that stand for each class. Where a class has several, they differ in what changes
// the kernel: transposition, whether the columns are aligned, and how short the sums are.
#include "base/integer.h"
#include "tuning/shape.h"

typedef struct sizes {
  int m, n, k, batch;
} sizes;

typedef struct probe {
  hn_family family;
  hn_class shape_class;
  const char *transposes;
  sizes gpu, cpu; // zeros where that kind of device has no such class
} probe;

static const probe all_probes[] = {
    {HN_GEMM, HN_LARGE, "nn", {4096, 4096, 2048, 1}, {1024, 1024, 512, 1}},
    {HN_GEMM, HN_LARGE, "tn", {3967, 4225, 2047, 1}, {1001, 1003, 509, 1}},
    {HN_GEMM, HN_LARGE, "nt", {6144, 6144, 192, 1}, {0}},
    {HN_GEMM, HN_MEDIUM, "nn", {1024, 1024, 1024, 1}, {256, 256, 256, 1}},
    {HN_GEMM, HN_MEDIUM, "nt", {1901, 1499, 701, 1}, {501, 403, 301, 1}},
    {HN_GEMM, HN_MEDIUM, "nn", {3001, 211, 4001, 1}, {0}},
    {HN_GEMM, HN_SMALL, "nn", {256, 256, 256, 1}, {96, 96, 96, 1}},
    {HN_GEMM, HN_SMALL, "tn", {499, 387, 451, 1}, {157, 131, 143, 1}},
    {HN_GEMM, HN_SKINNY, "tn", {8192, 16, 4096, 1}, {2048, 16, 1024, 1}},
    {HN_GEMM, HN_SKINNY, "nn", {6001, 9, 3001, 1}, {1501, 9, 1001, 1}},
    {HN_GEMM, HN_FLAT, "nn", {16, 8192, 4096, 1}, {16, 2048, 1024, 1}},
    {HN_GEMM, HN_FLAT, "nt", {9, 6001, 3001, 1}, {9, 1501, 1001, 1}},
    {HN_GEMM, HN_FLAT, "tn", {25, 1501, 2001, 1}, {0}},
    {HN_GEMM, HN_DEEP, "tn", {128, 128, 65536, 1}, {64, 64, 16384, 1}},
    {HN_GEMM, HN_DEEP, "nt", {187, 59, 40001, 1}, {93, 29, 10001, 1}},
    {HN_GEMM, HN_SHALLOW, "nt", {4096, 4096, 8, 1}, {0}},
    {HN_GEMM, HN_SHALLOW, "tn", {3001, 4003, 13, 1}, {0}},
    {HN_GEMM, HN_SHALLOW, "nn", {283, 21, 5, 1023}, {0}},
    {HN_GEMM, HN_BATCHED, "nn", {64, 64, 64, 2048}, {48, 48, 48, 256}},
    {HN_GEMM, HN_RAGGED, "nn", {23, 27, 61, 8191}, {0}},
    {HN_GEMM, HN_RAGGED, "nn", {81, 147, 19, 1023}, {0}},
    {HN_GEMM, HN_RAGGED, "nn", {101, 7, 131, 2047}, {0}},
    {HN_GEMM, HN_TINY, "nn", {8, 8, 8, 32768}, {8, 8, 8, 4096}},
    {HN_GEMM, HN_TINY, "nn", {16, 16, 16, 16384}, {16, 16, 16, 2048}},
    {HN_GEMM, HN_TINY, "nn", {43, 5, 11, 16383}, {0}},
    {HN_GEMV_N, HN_LARGE, "nn", {8192, 8192, 1, 1}, {4096, 2048, 1, 1}},
    {HN_GEMV_N, HN_LARGE, "nn", {6007, 7001, 1, 1}, {3001, 2503, 1, 1}},
    {HN_GEMV_N, HN_SMALL, "nn", {1024, 1024, 1, 1}, {256, 256, 1, 1}},
    {HN_GEMV_N, HN_SKINNY, "nn", {1 << 19, 96, 1, 1}, {1 << 16, 96, 1, 1}},
    {HN_GEMV_N, HN_FLAT, "nn", {96, 1 << 19, 1, 1}, {96, 1 << 16, 1, 1}},
    {HN_GEMV_T, HN_LARGE, "nn", {8192, 8192, 1, 1}, {4096, 2048, 1, 1}},
    {HN_GEMV_T, HN_LARGE, "nn", {6007, 7001, 1, 1}, {3001, 2503, 1, 1}},
    {HN_GEMV_T, HN_SMALL, "nn", {1024, 1024, 1, 1}, {256, 256, 1, 1}},
    {HN_GEMV_T, HN_SKINNY, "nn", {1 << 19, 96, 1, 1}, {1 << 16, 96, 1, 1}},
    {HN_GEMV_T, HN_FLAT, "nn", {96, 1 << 19, 1, 1}, {96, 1 << 16, 1, 1}},
    {HN_SYMV, HN_LARGE, "nn", {8191, 1, 1, 1}, {3001, 1, 1, 1}},
    {HN_SYMV, HN_SMALL, "nn", {2047, 1, 1, 1}, {0}},
    {HN_RANK, HN_LARGE, "nn", {8192, 8192, 1, 1}, {4096, 2048, 1, 1}},
    {HN_RANK, HN_LARGE, "nn", {6007, 7001, 1, 1}, {0}},
    {HN_RANK, HN_FLAT, "nn", {48, 1 << 19, 1, 1}, {48, 1 << 16, 1, 1}},
    {HN_RANK, HN_FLAT, "nn", {77, 50001, 1, 1}, {0}},
    {HN_SOLVE, HN_LARGE, "nn", {2048, 4096, 1, 1}, {512, 1024, 1, 1}},
    {HN_SOLVE, HN_MEDIUM, "nn", {2047, 127, 1, 1}, {0}},
    {HN_SOLVE, HN_FLAT, "nn", {47, 1 << 17, 1, 1}, {0}},
    {HN_SOLVE, HN_SKINNY, "nn", {4096, 1, 1, 1}, {2048, 1, 1, 1}},
    {HN_MAP, HN_LARGE, "nn", {1 << 26, 1, 1, 1}, {1 << 23, 1, 1, 1}},
    {HN_MAP, HN_SMALL, "nn", {1 << 18, 1, 1, 1}, {1 << 15, 1, 1, 1}},
    {HN_REDUCE, HN_LARGE, "nn", {1 << 26, 1, 1, 1}, {1 << 23, 1, 1, 1}},
    {HN_REDUCE, HN_SMALL, "nn", {1 << 18, 1, 1, 1}, {1 << 15, 1, 1, 1}},
    {HN_COPY, HN_LARGE, "nn", {8192, 8192, 1, 1}, {2048, 2048, 1, 1}},
    {HN_COPY, HN_LARGE, "nn", {6007, 7001, 1, 1}, {2003, 1801, 1, 1}},
    {HN_TRANSPOSE, HN_LARGE, "nn", {8192, 8192, 1, 1}, {2048, 2048, 1, 1}},
    {HN_TRANSPOSE, HN_LARGE, "nn", {6007, 7001, 1, 1}, {2003, 1801, 1, 1}},
};

int hn_class_probes(hn_family family, hone_type type, hn_class shape_class, hn_device_kind kind,
                    hn_shape probes[HN_MAX_PROBES]) {
  int count = 0;
  for (int i = 0; i < HN_COUNT(all_probes); i++) {
    const probe *row = &all_probes[i];
    const sizes size = kind == HN_CPU ? row->cpu : row->gpu;
    if (row->family != family || row->shape_class != shape_class || size.m == 0)
      continue;
    probes[count++] = (hn_shape){.family = family,
                                 .type = type,
                                 .m = size.m,
                                 .n = size.n,
                                 .k = size.k,
                                 .batch = size.batch,
                                 .a_transposed = row->transposes[0] == 't',
                                 .b_transposed = row->transposes[1] == 't'};
  }
  return count;
}
