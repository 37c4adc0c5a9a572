// The table of routines: a name, its parameters, what CLBlast objects to and Hone would not, and
// the arguments of Hone's routine. entry_points.c reads it once for each precision.

// Most routines have the same name in both libraries.
#define ROUTINE(routine, parameters, objection, arguments)                                         \
  ENTRY_POINT(THEIRS(routine), (parameters), objection, OURS(routine), arguments)

// Objections.
#define ONE_VECTOR check_vectors(n, x_inc, 1, 1, 1)
#define TWO_VECTORS check_vectors(n, x_inc, y_inc, 1, 1)
#define SIZE_N check_sizes(1, n, 1, 1)
#define SIZES_MN check_sizes(m, n, 1, 1)
#define SIZES_NK check_sizes(1, n, k, 1)
#define ONE_IMAGE check_window(mode, channels, height, width, 1, 1)

// Runs of arguments that many routines share.
#define GENERAL LAYOUT, TRANS(trans), M, N
#define SQUARE LAYOUT, UPLO, N
#define TRIANGULAR LAYOUT, UPLO, TRANS(trans), (hone_diagonal)diag, N
#define OUTER LAYOUT, M, N, ALPHA, VEC(x), VEC(y), MAT(a)
#define PRODUCT LAYOUT, TRANS(transa), TRANS(transb), M, N, K
#define SIDED LAYOUT, (hone_side)side, UPLO

// Rows that differ only in their names and in a type or a flag.
#define REDUCTION(name, reduction)                                                                 \
  ENTRY_POINT(name, (CLBLAST_REDUCE), ONE_VECTOR, reduce,                                          \
              (reduction, TYPE, N, VEC(x), ARRAY(result)))

#define DOT(name) ROUTINE(name, CLBLAST_DOT, TWO_VECTORS, (N, VEC(x), VEC(y), ARRAY(result)))

#define TRIANGULAR_ROUTINES(dense, band, packed, level3)                                           \
  ROUTINE(dense, CLBLAST_TRMV, SIZE_N, (TRIANGULAR, MAT(a), VEC(x)))                               \
  ROUTINE(band, CLBLAST_TBMV, SIZE_N, (TRIANGULAR, K, MAT(a), VEC(x)))                             \
  ROUTINE(packed, CLBLAST_TPMV, SIZE_N, (TRIANGULAR, ARRAY(ap), VEC(x)))                           \
  ROUTINE(level3, CLBLAST_TRMM(SCALAR), SIZES_MN,                                                  \
          (SIDED, TRANS(transa), (hone_diagonal)diag, M, N, ALPHA, MAT(a), MAT(b)))

#define MIRRORED_LEVEL2(mv, bmv, pmv, r, pr, r2, pr2, Factor)                                      \
  ROUTINE(mv, CLBLAST_SYMV(SCALAR), SIZE_N, (SQUARE, ALPHA, MAT(a), VEC(x), BETA, VEC(y)))         \
  ROUTINE(bmv, CLBLAST_SBMV(SCALAR), SIZE_N, (SQUARE, K, ALPHA, MAT(a), VEC(x), BETA, VEC(y)))     \
  ROUTINE(pmv, CLBLAST_SPMV(SCALAR), SIZE_N, (SQUARE, ALPHA, ARRAY(ap), VEC(x), BETA, VEC(y)))     \
  ROUTINE(r, CLBLAST_SYR(Factor), SIZE_N, (SQUARE, ALPHA, VEC(x), MAT(a)))                         \
  ROUTINE(pr, CLBLAST_SPR(Factor), SIZE_N, (SQUARE, ALPHA, VEC(x), ARRAY(ap)))                     \
  ROUTINE(r2, CLBLAST_SYR2(SCALAR), SIZE_N, (SQUARE, ALPHA, VEC(x), VEC(y), MAT(a)))               \
  ROUTINE(pr2, CLBLAST_SPR2(SCALAR), SIZE_N, (SQUARE, ALPHA, VEC(x), VEC(y), ARRAY(ap)))

#define MIRRORED_LEVEL3(mm, rank_k, rank_2k, mirror, Factor)                                       \
  ROUTINE(mm, CLBLAST_SYMM(SCALAR), SIZES_MN, (SIDED, M, N, ALPHA, MAT(a), MAT(b), BETA, MAT(c)))  \
  ROUTINE(rank_k, CLBLAST_SYRK(Factor), SIZES_NK,                                                  \
          (LAYOUT, UPLO, update_trans(trans, mirror), N, K, ALPHA, MAT(a), BETA, MAT(c)))          \
  ROUTINE(rank_2k, CLBLAST_SYR2K(SCALAR, Factor), SIZES_NK,                                        \
          (LAYOUT, UPLO, update_trans(trans, mirror), N, K, ALPHA, MAT(a), MAT(b), BETA, MAT(c)))

// Complex precisions only, then real ones only.
#ifdef REAL
#define ONE ((SCALAR){{1, 0}})
DOT(dotu)
DOT(dotc)
ROUTINE(geru, CLBLAST_GER(SCALAR), SIZES_MN, (OUTER))
ROUTINE(gerc, CLBLAST_GER(SCALAR), SIZES_MN, (OUTER))
MIRRORED_LEVEL2(hemv, hbmv, hpmv, her, hpr, her2, hpr2, REAL)
MIRRORED_LEVEL3(hemm, herk, her2k, HONE_CONJ_TRANS, REAL)
#else
#define ONE 1
#define REAL_RESULT UPPER
DOT(dot)
ROUTINE(ger, CLBLAST_GER(SCALAR), SIZES_MN, (OUTER))
MIRRORED_LEVEL2(symv, sbmv, spmv, syr, spr, syr2, spr2, SCALAR)
ROUTINE(convgemm, CLBLAST_CONVGEMM,
        check_window(mode, channels, height, width, kernel_count, batch_count),
        (WINDOW, to_signed(kernel_count), BATCH_COUNT, ARRAY(images), ARRAY(kernels),
         ARRAY(outputs)))
#endif

// CLBlast has no solves and no rotations in half precision.
#ifndef IS_HALF
TRIANGULAR_ROUTINES(trsv, tbsv, tpsv, trsm)
#ifndef REAL
ROUTINE(rot, CLBLAST_ROT(SCALAR), TWO_VECTORS, (N, VEC(x), VEC(y), c, s))
ROUTINE(rotg, CLBLAST_ROTG, CLBlastSuccess, (ARRAY(a), ARRAY(b), ARRAY(c), ARRAY(s)))
ROUTINE(rotm, CLBLAST_ROTM, TWO_VECTORS, (N, VEC(x), VEC(y), ARRAY(param)))
ROUTINE(rotmg, CLBLAST_ROTMG, CLBlastSuccess,
        (ARRAY(d1), ARRAY(d2), ARRAY(x1), ARRAY(y1), ARRAY(param)))
#endif
#endif

// Level 1.
ROUTINE(swap, CLBLAST_SWAP, TWO_VECTORS, (N, VEC(x), VEC(y)))
ROUTINE(copy, CLBLAST_SWAP, TWO_VECTORS, (N, VEC(x), VEC(y)))
ROUTINE(scal, CLBLAST_SCAL(SCALAR), ONE_VECTOR, (N, ALPHA, VEC(x)))
ROUTINE(axpy, CLBLAST_AXPY(SCALAR), TWO_VECTORS, (N, ALPHA, VEC(x), VEC(y)))
ROUTINE(had, CLBLAST_HAD(SCALAR), check_vectors(n, x_inc, y_inc, z_inc, 1),
        (N, ALPHA, VEC(x), VEC(y), BETA, VEC(z)))
REDUCTION(JOIN(CLBlast, REAL_RESULT, nrm2), HONE_NRM2)
REDUCTION(JOIN(CLBlast, REAL_RESULT, asum), HONE_ASUM)
REDUCTION(JOIN(CLBlast, REAL_RESULT, sum), HONE_SUM)
REDUCTION(JOIN(CLBlasti, UPPER, amax), HONE_IAMAX)
REDUCTION(JOIN(CLBlasti, UPPER, amin), HONE_IAMIN)
REDUCTION(JOIN(CLBlasti, UPPER, max), HONE_IMAX)
REDUCTION(JOIN(CLBlasti, UPPER, min), HONE_IMIN)

// Levels 2 and 3.
ROUTINE(gemv, CLBLAST_GEMV(SCALAR), SIZES_MN, (GENERAL, ALPHA, MAT(a), VEC(x), BETA, VEC(y)))
ROUTINE(gbmv, CLBLAST_GBMV(SCALAR), SIZES_MN,
        (GENERAL, to_signed(kl), to_signed(ku), ALPHA, MAT(a), VEC(x), BETA, VEC(y)))
ROUTINE(gemm, CLBLAST_GEMM(SCALAR), check_sizes(m, n, k, 1),
        (PRODUCT, ALPHA, MAT(a), MAT(b), BETA, MAT(c)))
MIRRORED_LEVEL3(symm, syrk, syr2k, HONE_TRANS, SCALAR)
TRIANGULAR_ROUTINES(trmv, tbmv, tpmv, trmm)

// Copies and convolution.
ROUTINE(omatcopy, CLBLAST_OMATCOPY(SCALAR), SIZES_MN, (GENERAL, ALPHA, MAT(a), MAT(b)))
ROUTINE(im2col, CLBLAST_IM2COL, ONE_IMAGE, (WINDOW, ARRAY(image), ARRAY(patches)))
ROUTINE(col2im, CLBLAST_COL2IM, ONE_IMAGE, (WINDOW, ARRAY(patches), ONE, ARRAY(image)))

// Batches.
ENTRY_POINT(THEIRS(axpyBatched), (CLBLAST_AXPY_BATCHED(SCALAR)),
            check_vectors(n, x_inc, y_inc, 1, batch_count), OURS(axpy_batched),
            (N, FACTORS(alphas), LIST(x, x_inc), LIST(y, y_inc), BATCH_COUNT))
ENTRY_POINT(THEIRS(gemmBatched), (CLBLAST_GEMM_BATCHED(SCALAR)), check_sizes(m, n, k, batch_count),
            OURS(gemm_batched),
            (PRODUCT, FACTORS(alphas), LIST(a, a_ld), LIST(b, b_ld), FACTORS(betas), LIST(c, c_ld),
             BATCH_COUNT))
ENTRY_POINT(THEIRS(gemmStridedBatched), (CLBLAST_GEMM_STRIDED(SCALAR)),
            check_sizes(m, n, k, batch_count), OURS(gemm_strided_batched),
            (PRODUCT, ALPHA, MATS(a), MATS(b), BETA, MATS(c), BATCH_COUNT))

// Hone keeps its own scratch memory, so it asks for none and uses none that is offered.
CLBlastStatusCode THEIRS(GemmTempBufferSize)(CLBLAST_GEMM_TEMP_SIZE) {
  (void)layout, (void)transa, (void)transb, (void)m, (void)n, (void)k;
  (void)a_offset, (void)a_ld, (void)b_offset, (void)b_ld, (void)c_offset, (void)c_ld;
  return no_temp_buffer(queue, size);
}

CLBlastStatusCode THEIRS(gemmWithTempBuffer)(CLBLAST_GEMM_WITH_TEMP(SCALAR)) {
  (void)temp_buffer;
  return THEIRS(gemm)(layout, transa, transb, m, n, k, alpha, ARRAY(a), a_ld, ARRAY(b), b_ld, beta,
                      ARRAY(c), c_ld, queue, event);
}

#undef UPPER
#undef LOWER
#undef TYPE
#undef SCALAR
#undef REAL
#undef REAL_RESULT
#undef ONE
