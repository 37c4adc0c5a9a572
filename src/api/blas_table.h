// The table of routines: a name, its parameters, the function that does the work, and that
// function's arguments. blas_entry_points.c reads it once for each precision.

// Runs of parameters that many routines share.
#define GENERAL hone_layout layout, hone_transpose trans, int64_t m, int64_t n
#define SQUARE hone_layout layout, hone_triangle uplo, int64_t n
#define TRIANGULAR                                                                                 \
  hone_layout layout, hone_triangle uplo, hone_transpose trans, hone_diagonal diag, int64_t n
#define OUTER                                                                                      \
  hone_layout layout, int64_t m, int64_t n, SCALAR alpha, VECTOR(x), VECTOR(y), MATRIX(a)
#define PRODUCT                                                                                    \
  hone_layout layout, hone_transpose transa, hone_transpose transb, int64_t m, int64_t n, int64_t k
#define SIDED hone_layout layout, hone_side side, hone_triangle uplo
#define SIDED_TRIANGULAR SIDED, hone_transpose transa, hone_diagonal diag, int64_t m, int64_t n
#define UPDATE hone_layout layout, hone_triangle uplo, hone_transpose trans, int64_t n, int64_t k

// Rows that differ only in their names and in one argument.
#define REDUCTION(name, reduction, result_type)                                                    \
  ENTRY_POINT(name, (int64_t n, VECTOR(x), BUFFER(result)), hn_blas_reduce,                        \
              (reduction, n, VEC(x), TYPED(result, result_type)))

#define DOT(name, first)                                                                           \
  ROUTINE(name, (int64_t n, VECTOR(x), VECTOR(y), BUFFER(result)), hn_blas_dot,                    \
          (n, first, VEC(y), ARRAY(result)))

#define TRIANGULAR_ROUTINES(dense, band, packed, level3, routine)                                  \
  ROUTINE(dense, (TRIANGULAR, MATRIX(a), VECTOR(x)), hn_blas_trxv,                                 \
          (routine, layout, uplo, trans, diag, n, A, VEC(x)))                                      \
  ROUTINE(band, (TRIANGULAR, int64_t k, MATRIX(a), VECTOR(x)), hn_blas_trxv,                       \
          (routine, layout, uplo, trans, diag, n, BAND(.k = k), VEC(x)))                           \
  ROUTINE(packed, (TRIANGULAR, BUFFER(ap), VECTOR(x)), hn_blas_trxv,                               \
          (routine, layout, uplo, trans, diag, n, AP, VEC(x)))                                     \
  ROUTINE(level3, (SIDED_TRIANGULAR, SCALAR alpha, MATRIX(a), MATRIX(b)), hn_blas_trxm,            \
          (routine, layout, side, uplo, transa, diag, m, n, ALPHA, A, B, 1))

#define MIRRORED_PRODUCTS(dense, band, packed, level3, structure)                                  \
  ROUTINE(dense, (SQUARE, SCALAR alpha, MATRIX(a), VECTOR(x), SCALAR beta, VECTOR(y)),             \
          hn_blas_symv, (structure, layout, uplo, n, ALPHA, A, VEC(x), BETA, VEC(y)))              \
  ROUTINE(band, (SQUARE, int64_t k, SCALAR alpha, MATRIX(a), VECTOR(x), SCALAR beta, VECTOR(y)),   \
          hn_blas_symv, (structure, layout, uplo, n, ALPHA, BAND(.k = k), VEC(x), BETA, VEC(y)))   \
  ROUTINE(packed, (SQUARE, SCALAR alpha, BUFFER(ap), VECTOR(x), SCALAR beta, VECTOR(y)),           \
          hn_blas_symv, (structure, layout, uplo, n, ALPHA, AP, VEC(x), BETA, VEC(y)))             \
  ROUTINE(                                                                                         \
      level3,                                                                                      \
      (SIDED, int64_t m, int64_t n, SCALAR alpha, MATRIX(a), MATRIX(b), SCALAR beta, MATRIX(c)),   \
      hn_blas_symm, (structure, layout, side, uplo, m, n, ALPHA, A, B, BETA, C))

// `Factor` is the type of the scalars that must be real if the matrix is to stay Hermitian.
#define MIRRORED_UPDATES(dense, packed, dense2, packed2, rank_k, rank_2k, structure, Factor)       \
  ROUTINE(dense, (SQUARE, Factor alpha, VECTOR(x), MATRIX(a)), hn_blas_syr,                        \
          (structure, layout, uplo, n, ALPHA, VEC(x), A))                                          \
  ROUTINE(packed, (SQUARE, Factor alpha, VECTOR(x), BUFFER(ap)), hn_blas_syr,                      \
          (structure, layout, uplo, n, ALPHA, VEC(x), AP))                                         \
  ROUTINE(dense2, (SQUARE, SCALAR alpha, VECTOR(x), VECTOR(y), MATRIX(a)), hn_blas_syr2,           \
          (structure, layout, uplo, n, ALPHA, VEC(x), VEC(y), A))                                  \
  ROUTINE(packed2, (SQUARE, SCALAR alpha, VECTOR(x), VECTOR(y), BUFFER(ap)), hn_blas_syr2,         \
          (structure, layout, uplo, n, ALPHA, VEC(x), VEC(y), AP))                                 \
  ROUTINE(rank_k, (UPDATE, Factor alpha, MATRIX(a), Factor beta, MATRIX(c)), hn_blas_rank_k,       \
          (structure, layout, uplo, trans, n, k, ALPHA, A, NULL, BETA, C))                         \
  ROUTINE(rank_2k, (UPDATE, SCALAR alpha, MATRIX(a), MATRIX(b), Factor beta, MATRIX(c)),           \
          hn_blas_rank_k, (structure, layout, uplo, trans, n, k, ALPHA, A, &B, BETA, C))

// Real precisions only, then complex ones only.
#ifndef PART_LETTER
#define PART_LETTER
DOT(dot, VEC(x))
ROUTINE(rotm, (int64_t n, VECTOR(x), VECTOR(y), BUFFER(param)), hn_blas_rotm,
        (n, VEC(x), VEC(y), ARRAY(param)))
ROUTINE(rotmg, (BUFFER(d1), BUFFER(d2), BUFFER(x1), BUFFER(y1), BUFFER(param)), hn_blas_rotmg,
        (ARRAY(d1), ARRAY(d2), ARRAY(x1), ARRAY(y1), ARRAY(param)))
ROUTINE(ger, (OUTER), hn_blas_ger, (layout, m, n, ALPHA, VEC(x), VEC(y), A))
#else
DOT(dotu, VEC(x))
DOT(dotc, CONJUGATED(x))
ENTRY_POINT(NAME(LETTER, PART_LETTER, scal), (int64_t n, REAL alpha, VECTOR(x)), hn_blas_scal,
            (n, ALPHA, VEC(x)))
ENTRY_POINT(NAME(LETTER, PART_LETTER, rot), (int64_t n, VECTOR(x), VECTOR(y), REAL c, REAL s),
            hn_blas_rot, (n, VEC(x), VEC(y), c, FACTOR(s)))
ROUTINE(geru, (OUTER), hn_blas_ger, (layout, m, n, ALPHA, VEC(x), VEC(y), A))
ROUTINE(gerc, (OUTER), hn_blas_ger, (layout, m, n, ALPHA, VEC(x), CONJUGATED(y), A))
MIRRORED_PRODUCTS(hemv, hbmv, hpmv, hemm, HONE_HERMITIAN)
MIRRORED_UPDATES(her, hpr, her2, hpr2, herk, her2k, HONE_HERMITIAN, REAL)
#endif

// Level 1.
ROUTINE(swap, (int64_t n, VECTOR(x), VECTOR(y)), hn_blas_swap, (n, VEC(x), VEC(y)))
ROUTINE(scal, (int64_t n, SCALAR alpha, VECTOR(x)), hn_blas_scal, (n, ALPHA, VEC(x)))
ROUTINE(copy, (int64_t n, VECTOR(x), VECTOR(y)), hn_blas_axpby,
        (n, HN_ONE, VEC(x), HN_ZERO, VEC(y)))
ROUTINE(axpy, (int64_t n, SCALAR alpha, VECTOR(x), VECTOR(y)), hn_blas_axpby,
        (n, ALPHA, VEC(x), HN_ONE, VEC(y)))
ROUTINE(axpby, (int64_t n, SCALAR alpha, VECTOR(x), SCALAR beta, VECTOR(y)), hn_blas_axpby,
        (n, ALPHA, VEC(x), BETA, VEC(y)))
ROUTINE(had, (int64_t n, SCALAR alpha, VECTOR(x), VECTOR(y), SCALAR beta, VECTOR(z)), hn_blas_had,
        (n, ALPHA, VEC(x), VEC(y), BETA, VEC(z)))
ROUTINE(rot, (int64_t n, VECTOR(x), VECTOR(y), REAL c, SCALAR s), hn_blas_rot,
        (n, VEC(x), VEC(y), c, FACTOR(s)))
ROUTINE(rotg, (BUFFER(a), BUFFER(b), BUFFER(c), BUFFER(s)), hn_blas_rotg,
        (ARRAY(a), ARRAY(b), TYPED(c, hn_real_type(TYPE)), ARRAY(s)))
REDUCTION(NAME(PART_LETTER, LETTER, nrm2), HONE_NRM2, hn_real_type(TYPE))
REDUCTION(NAME(PART_LETTER, LETTER, asum), HONE_ASUM, hn_real_type(TYPE))
REDUCTION(NAME(PART_LETTER, LETTER, sum), HONE_SUM, hn_real_type(TYPE))
REDUCTION(NAME(i, LETTER, amax), HONE_IAMAX, HONE_U64)
REDUCTION(NAME(i, LETTER, amin), HONE_IAMIN, HONE_U64)
REDUCTION(NAME(i, LETTER, max), HONE_IMAX, HONE_U64)
REDUCTION(NAME(i, LETTER, min), HONE_IMIN, HONE_U64)

// Levels 2 and 3.
ROUTINE(gemv, (GENERAL, SCALAR alpha, MATRIX(a), VECTOR(x), SCALAR beta, VECTOR(y)), hn_blas_gemv,
        (layout, trans, m, n, ALPHA, A, VEC(x), BETA, VEC(y), 1))
ROUTINE(gbmv,
        (GENERAL, int64_t kl, int64_t ku, SCALAR alpha, MATRIX(a), VECTOR(x), SCALAR beta,
         VECTOR(y)),
        hn_blas_gemv,
        (layout, trans, m, n, ALPHA, BAND(.kl = kl, .ku = ku), VEC(x), BETA, VEC(y), 1))
ROUTINE(gemm, (PRODUCT, SCALAR alpha, MATRIX(a), MATRIX(b), SCALAR beta, MATRIX(c)), hn_blas_gemm,
        (layout, transa, transb, m, n, k, ALPHA, A, B, BETA, C, 1))
ROUTINE(gemmt,
        (hone_layout layout, hone_triangle uplo, hone_transpose transa, hone_transpose transb,
         int64_t n, int64_t k, SCALAR alpha, MATRIX(a), MATRIX(b), SCALAR beta, MATRIX(c)),
        hn_blas_gemmt, (layout, uplo, transa, transb, n, k, ALPHA, A, B, BETA, C))
MIRRORED_PRODUCTS(symv, sbmv, spmv, symm, HONE_SYMMETRIC)
MIRRORED_UPDATES(syr, spr, syr2, spr2, syrk, syr2k, HONE_SYMMETRIC, SCALAR)
TRIANGULAR_ROUTINES(trmv, tbmv, tpmv, trmm, hone_trmm)
TRIANGULAR_ROUTINES(trsv, tbsv, tpsv, trsm, hone_trsm)

// Copies and convolution.
ROUTINE(omatcopy, (GENERAL, SCALAR alpha, MATRIX(a), MATRIX(b)), hn_blas_omatcopy,
        (layout, trans, m, n, ALPHA, A, B))
ROUTINE(padcopy, (GENERAL, int64_t b_rows, int64_t b_cols, SCALAR alpha, MATRIX(a), MATRIX(b)),
        hn_blas_padcopy, (layout, trans, m, n, b_rows, b_cols, ALPHA, A, B))
ROUTINE(im2col, (const hone_window *window, BUFFER(image), BUFFER(patches)), hn_blas_im2col,
        (window, ARRAY(image), ARRAY(patches)))
ROUTINE(col2im, (const hone_window *window, BUFFER(patches), SCALAR beta, BUFFER(image)),
        hn_blas_col2im, (window, ARRAY(patches), BETA, ARRAY(image)))
ROUTINE(convgemm,
        (const hone_window *window, int64_t kernel_count, int64_t batch_count, BUFFER(images),
         BUFFER(kernels), BUFFER(outputs)),
        hn_blas_convgemm,
        (window, kernel_count, batch_count, ARRAY(images), ARRAY(kernels), ARRAY(outputs)))

// Batches.
ROUTINE(axpy_batched,
        (int64_t n, const SCALAR *alphas, LIST(x), int64_t incx, LIST(y), int64_t incy,
         int64_t batch_count),
        hn_blas_axpy_list, (n, alphas, VEC_LIST(x), VEC_LIST(y), batch_count))
ROUTINE(gemm_batched,
        (PRODUCT, const SCALAR *alphas, LIST(a), int64_t lda, LIST(b), int64_t ldb,
         const SCALAR *betas, LIST(c), int64_t ldc, int64_t batch_count),
        hn_blas_gemm_list,
        (layout, transa, transb, m, n, k, alphas, MAT_LIST(a, "A"), MAT_LIST(b, "B"), betas,
         MAT_LIST(c, "C"), batch_count))
ROUTINE(gemv_strided_batched,
        (GENERAL, SCALAR alpha, MATRICES(a), VECTORS(x), SCALAR beta, VECTORS(y),
         int64_t batch_count),
        hn_blas_gemv,
        (layout, trans, m, n, ALPHA, MATS(a, "A"), VECS(x), BETA, VECS(y), batch_count))
ROUTINE(gemm_strided_batched,
        (PRODUCT, SCALAR alpha, MATRICES(a), MATRICES(b), SCALAR beta, MATRICES(c),
         int64_t batch_count),
        hn_blas_gemm,
        (layout, transa, transb, m, n, k, ALPHA, MATS(a, "A"), MATS(b, "B"), BETA, MATS(c, "C"),
         batch_count))
ROUTINE(trsm_strided_batched,
        (SIDED_TRIANGULAR, SCALAR alpha, MATRICES(a), MATRICES(b), int64_t batch_count),
        hn_blas_trxm,
        (hone_trsm, layout, side, uplo, transa, diag, m, n, ALPHA, MATS(a, "A"), MATS(b, "B"),
         batch_count))

#undef LETTER
#undef PART_LETTER
#undef TYPE
#undef SCALAR
#undef REAL
