// The kernel families. A new one needs a name in the enum, a record in family.c, and its solvers.
#ifndef HONE_TUNING_FAMILY_H
#define HONE_TUNING_FAMILY_H

#include "device/device.h"

// Files and hone_pin name families and classes in words, so these numbers may change.
typedef enum hn_family {
  HN_GEMM,      // matrix times matrix
  HN_FEW,       // a network's weights times a few columns
  HN_GEMV_N,    // a sum of a matrix's stored columns
  HN_GEMV_T,    // a dot product with each stored column
  HN_SYMV,      // a symmetric or Hermitian matrix times a vector
  HN_RANK,      // rank-1 and rank-2 updates
  HN_SOLVE,     // triangular solves
  HN_MAP,       // element-wise work on vectors
  HN_REDUCE,    // a vector to one value
  HN_COPY,      // copying, padding and converting matrices
  HN_TRANSPOSE, // the same, across layouts
  HN_POTRF,     // Cholesky factorisation
  HN_GETRF,     // LU with partial pivoting
  HN_GEQRF,     // Householder QR
  HN_FAMILY_COUNT
} hn_family;

typedef enum hn_class {
  HN_LARGE,
  HN_MEDIUM,
  HN_SMALL,
  HN_SKINNY,  // few columns
  HN_FLAT,    // few rows
  HN_DEEP,    // a small result of long sums
  HN_SHALLOW, // a large result of short sums
  HN_BATCHED, // many small matrices
  HN_RAGGED,  // the same, of sizes that would leave much of a large tile empty
  HN_TINY,    // many of at most 16 x 16, or on a GPU with short sums and a side of at most 8
  HN_CLASS_COUNT
} hn_class;

// kernels/common/operations.cl has the same numbers.
typedef enum hn_operation {
  HN_OP_NONE = 0,
  // map
  HN_OP_AXPBY = 1,       // c = alpha a + beta c
  HN_OP_SCAL = 2,        // c = alpha c
  HN_OP_HAD = 3,         // c = alpha a b + beta c
  HN_OP_SWAP = 4,        // of a and c
  HN_OP_ROT = 5,         // of a and c, by the cosine beta and the sine alpha
  HN_OP_ROTM = 6,        // of a and c, by the parameters in b
  HN_OP_DIV = 17,        // c = alpha a / b + beta c
  HN_OP_DIV_NO_NAN = 18, // the same, with a quotient of 0 where b is 0
  // reduce, to c
  HN_OP_DOT = 7, // of a and b, plus beta
  HN_OP_NRM2 = 8,
  HN_OP_ASUM = 9,
  HN_OP_SUM = 10,
  HN_OP_IAMAX = 11,
  HN_OP_IAMIN = 12,
  HN_OP_IMAX = 13,
  HN_OP_IMIN = 14,
  HN_OP_ARGMAX = 22,
  // rank
  HN_OP_RANK_1 = 15, // c += alpha a transpose(b)
  HN_OP_RANK_2 = 16, // and that term's transpose, conjugated if c is Hermitian
  // from LU factors, to c
  HN_OP_DETERMINANT = 19,
  HN_OP_SIGN = 20,
  HN_OP_LOG_ABS = 21
} hn_operation;

struct hn_shape;

// A family's operand, in its plainest problem.
typedef struct hn_operand_form {
  char sizes[3];            // its rows and columns, each m, n, k or 1; "" if there is none
  hone_structure structure; // a triangle is the lower one
  bool by_rows;
} hn_operand_form;

typedef struct hn_probe_sizes {
  int m, n, k, batch;
} hn_probe_sizes;

// A problem that stands for its class in tuning.
typedef struct hn_probe {
  hn_class shape_class;
  const char *transposes;  // of a and b
  hn_probe_sizes gpu, cpu; // zeros where that kind of device has no such class
} hn_probe;

typedef struct hn_family_traits {
  const char *name;

  // How a shape is written: the routine whose plainest call it is, and the sizes of that.
  const char *routine, *sizes;

  hn_operand_form a, b, c;
  hn_operation operation;  // of the plainest problem
  bool transposed;         // that call has the flag "t"
  bool updates;            // that problem reads c too
  bool is_level_3;         // with several columns, its limit is arithmetic and not bandwidth
  bool is_general_product; // it is tuned for more than the classic precisions, and a may be
                           // transposed
  bool is_factorisation;   // it lacks half precision
  char sum;                // the size that the sum of each result runs over, or 1
  double density;          // the multiply-adds for each term of such a sum

  // With no cores, the class on a device that any problem fills.
  hn_class (*classify)(const struct hn_shape *shape, hn_device_kind kind, int64_t cores);
  const double *weights; // for each class, its share of the tuner's time
  const hn_probe *probes;
  int probe_count;
  unsigned calls; // a bit for each family that its solvers hand most of the work to

  // The routines of `hone check` that run on it, in the order in which a sweep takes them.
  const char *checked_by;
} hn_family_traits;

extern const hn_family_traits hn_families[HN_FAMILY_COUNT];

static inline const char *hn_family_name(hn_family family) {
  return hn_families[family].name;
}

const char *hn_class_name(hn_class shape_class);

// These take any letter case, and return false for an unknown name.
bool hn_family_from_name(const char *name, hn_family *family);
bool hn_class_from_name(const char *name, hn_class *shape_class);

// Every family's name, each after a space, for a message.
typedef struct hn_family_list {
  char text[16 * HN_FAMILY_COUNT];
} hn_family_list;

hn_family_list hn_list_families(void);

#endif
