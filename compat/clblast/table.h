// The table of routines: the names in C and C++, the parameters, what CLBlast objects to and Hone
// would not, and the arguments of Hone's routine. entry_points.h reads it once for each precision.

// NOLINTBEGIN(bugprone-macro-parentheses,misc-definitions-in-headers)

// Most routines have the same name in both libraries, and a template over the type of an element.
#define ROUTINE_OVER(T, routine, Template, parameters, refusal, arguments)                         \
  ENTRY_POINT(THEIRS(routine), Template<T>, parameters, refusal, OURS(routine), arguments)
#define ROUTINE(routine, Template, parameters, refusal, arguments)                                 \
  ROUTINE_OVER(SCALAR, routine, Template, (parameters), refusal, arguments)

// Arguments that CLBlast refuses.
#define ONE_VECTOR check_vectors(n, x_inc, 1, 1, 1)
#define TWO_VECTORS check_vectors(n, x_inc, y_inc, 1, 1)
#define SIZE_N check_sizes(1, n, 1, 1)
#define SIZES_MN check_sizes(m, n, 1, 1)
#define SIZES_NK check_sizes(1, n, k, 1)
#define ONE_IMAGE check_window((int)mode, channels, height, width, 1, 1)

// Runs of arguments that many routines share.
#define GENERAL LAYOUT, TRANS(trans), M, N
#define SQUARE LAYOUT, UPLO, N
#define TRIANGULAR LAYOUT, UPLO, TRANS(trans), (hone_diagonal)diag, N
#define UPDATE(mirror) LAYOUT, UPLO, update_trans(TRANS(trans), mirror), N, K
#define PRODUCT LAYOUT, TRANS(transa), TRANS(transb), M, N, K
#define SIDED LAYOUT, (hone_side)side, UPLO

// Rows that differ only in their names and in a type or a flag.
#define REDUCTION(name, Template, reduction)                                                       \
  ENTRY_POINT(name, Template<SCALAR>, (HONE_CLBLAST_REDUCE), ONE_VECTOR, call_reduce,              \
              (reduction, TYPE, N, VEC(x), ARRAY(result)))
#define DOT(name, Template)                                                                        \
  ROUTINE(name, Template, HONE_CLBLAST_DOT, TWO_VECTORS, (N, VEC(x), VEC(y), ARRAY(result)))
#define GER(name, Template)                                                                        \
  ROUTINE(name, Template, HONE_CLBLAST_GER(SCALAR), SIZES_MN,                                      \
          (LAYOUT, M, N, ALPHA, VEC(x), VEC(y), MAT(a)))
#define TRMV(name, Template)                                                                       \
  ROUTINE(name, Template, HONE_CLBLAST_TRMV, SIZE_N, (TRIANGULAR, MAT(a), VEC(x)))
#define TBMV(name, Template)                                                                       \
  ROUTINE(name, Template, HONE_CLBLAST_TBMV, SIZE_N, (TRIANGULAR, K, MAT(a), VEC(x)))
#define TPMV(name, Template)                                                                       \
  ROUTINE(name, Template, HONE_CLBLAST_TPMV, SIZE_N, (TRIANGULAR, ARRAY(ap), VEC(x)))
#define TRMM(name, Template)                                                                       \
  ROUTINE(name, Template, HONE_CLBLAST_TRMM(SCALAR), SIZES_MN,                                     \
          (SIDED, TRANS(transa), (hone_diagonal)diag, M, N, ALPHA, MAT(a), MAT(b)))
#define SYMV(name, Template)                                                                       \
  ROUTINE(name, Template, HONE_CLBLAST_SYMV(SCALAR), SIZE_N,                                       \
          (SQUARE, ALPHA, MAT(a), VEC(x), BETA, VEC(y)))
#define SBMV(name, Template)                                                                       \
  ROUTINE(name, Template, HONE_CLBLAST_SBMV(SCALAR), SIZE_N,                                       \
          (SQUARE, K, ALPHA, MAT(a), VEC(x), BETA, VEC(y)))
#define SPMV(name, Template)                                                                       \
  ROUTINE(name, Template, HONE_CLBLAST_SPMV(SCALAR), SIZE_N,                                       \
          (SQUARE, ALPHA, ARRAY(ap), VEC(x), BETA, VEC(y)))
#define SYR(name, Template, Factor)                                                                \
  ROUTINE_OVER(Factor, name, Template, (HONE_CLBLAST_SYR(Factor)), SIZE_N,                         \
               (SQUARE, ALPHA, VEC(x), MAT(a)))
#define SPR(name, Template, Factor)                                                                \
  ROUTINE_OVER(Factor, name, Template, (HONE_CLBLAST_SPR(Factor)), SIZE_N,                         \
               (SQUARE, ALPHA, VEC(x), ARRAY(ap)))
#define SYR2(name, Template)                                                                       \
  ROUTINE(name, Template, HONE_CLBLAST_SYR2(SCALAR), SIZE_N,                                       \
          (SQUARE, ALPHA, VEC(x), VEC(y), MAT(a)))
#define SPR2(name, Template)                                                                       \
  ROUTINE(name, Template, HONE_CLBLAST_SPR2(SCALAR), SIZE_N,                                       \
          (SQUARE, ALPHA, VEC(x), VEC(y), ARRAY(ap)))
#define SYMM(name, Template)                                                                       \
  ROUTINE(name, Template, HONE_CLBLAST_SYMM(SCALAR), SIZES_MN,                                     \
          (SIDED, M, N, ALPHA, MAT(a), MAT(b), BETA, MAT(c)))
#define SYRK(name, Template, Factor, mirror)                                                       \
  ROUTINE_OVER(Factor, name, Template, (HONE_CLBLAST_SYRK(Factor)), SIZES_NK,                      \
               (UPDATE(mirror), ALPHA, MAT(a), BETA, MAT(c)))
#define SYR2K(name, Template, Factor, mirror)                                                      \
  ROUTINE(name, Template, HONE_CLBLAST_SYR2K(SCALAR, Factor), SIZES_NK,                            \
          (UPDATE(mirror), ALPHA, MAT(a), MAT(b), BETA, MAT(c)))

// Complex precisions only, then real ones only.
#ifdef REAL
DOT(dotu, Dotu)
DOT(dotc, Dotc)
GER(geru, Geru)
GER(gerc, Gerc)
SYMV(hemv, Hemv)
SBMV(hbmv, Hbmv)
SPMV(hpmv, Hpmv)
SYR(her, Her, REAL)
SPR(hpr, Hpr, REAL)
SYR2(her2, Her2)
SPR2(hpr2, Hpr2)
SYMM(hemm, Hemm)
SYRK(herk, Herk, REAL, HONE_CONJ_TRANS)
SYR2K(her2k, Her2k, REAL, HONE_CONJ_TRANS)
#else
#define REAL_RESULT UPPER
DOT(dot, Dot)
GER(ger, Ger)
SYMV(symv, Symv)
SBMV(sbmv, Sbmv)
SPMV(spmv, Spmv)
SYR(syr, Syr, SCALAR)
SPR(spr, Spr, SCALAR)
SYR2(syr2, Syr2)
SPR2(spr2, Spr2)
ROUTINE(convgemm, Convgemm, HONE_CLBLAST_CONVGEMM,
        check_window((int)mode, channels, height, width, kernel_count, batch_count),
        (WINDOW, to_signed(kernel_count), BATCH_COUNT, ARRAY(images), ARRAY(kernels),
         ARRAY(outputs)))
#endif

// CLBlast has no solves and no rotations in half precision.
#ifndef IS_HALF
TRMV(trsv, Trsv)
TBMV(tbsv, Tbsv)
TPMV(tpsv, Tpsv)
TRMM(trsm, Trsm)
#ifndef REAL
ROUTINE(rot, Rot, HONE_CLBLAST_ROT(SCALAR), TWO_VECTORS, (N, VEC(x), VEC(y), c, s))
ROUTINE(rotg, Rotg, HONE_CLBLAST_ROTG, CLBlastSuccess, (ARRAY(a), ARRAY(b), ARRAY(c), ARRAY(s)))
ROUTINE(rotm, Rotm, HONE_CLBLAST_ROTM, TWO_VECTORS, (N, VEC(x), VEC(y), ARRAY(param)))
ROUTINE(rotmg, Rotmg, HONE_CLBLAST_ROTMG, CLBlastSuccess,
        (ARRAY(d1), ARRAY(d2), ARRAY(x1), ARRAY(y1), ARRAY(param)))
#endif
#endif

// Level 1.
ROUTINE(swap, Swap, HONE_CLBLAST_SWAP, TWO_VECTORS, (N, VEC(x), VEC(y)))
ROUTINE(copy, Copy, HONE_CLBLAST_SWAP, TWO_VECTORS, (N, VEC(x), VEC(y)))
ROUTINE(scal, Scal, HONE_CLBLAST_SCAL(SCALAR), ONE_VECTOR, (N, ALPHA, VEC(x)))
ROUTINE(axpy, Axpy, HONE_CLBLAST_AXPY(SCALAR), TWO_VECTORS, (N, ALPHA, VEC(x), VEC(y)))
ROUTINE(had, Had, HONE_CLBLAST_HAD(SCALAR), check_vectors(n, x_inc, y_inc, z_inc, 1),
        (N, ALPHA, VEC(x), VEC(y), BETA, VEC(z)))
REDUCTION(JOIN(CLBlast, REAL_RESULT, nrm2), Nrm2, HONE_NRM2)
REDUCTION(JOIN(CLBlast, REAL_RESULT, asum), Asum, HONE_ASUM)
REDUCTION(JOIN(CLBlast, REAL_RESULT, sum), Sum, HONE_SUM)
REDUCTION(JOIN(CLBlasti, UPPER, amax), Amax, HONE_IAMAX)
REDUCTION(JOIN(CLBlasti, UPPER, amin), Amin, HONE_IAMIN)
REDUCTION(JOIN(CLBlasti, UPPER, max), Max, HONE_IMAX)
REDUCTION(JOIN(CLBlasti, UPPER, min), Min, HONE_IMIN)

// Levels 2 and 3.
ROUTINE(gemv, Gemv, HONE_CLBLAST_GEMV(SCALAR), SIZES_MN,
        (GENERAL, ALPHA, MAT(a), VEC(x), BETA, VEC(y)))
ROUTINE(gbmv, Gbmv, HONE_CLBLAST_GBMV(SCALAR), SIZES_MN,
        (GENERAL, to_signed(kl), to_signed(ku), ALPHA, MAT(a), VEC(x), BETA, VEC(y)))
TRMV(trmv, Trmv)
TBMV(tbmv, Tbmv)
TPMV(tpmv, Tpmv)
TRMM(trmm, Trmm)
SYMM(symm, Symm)
SYRK(syrk, Syrk, SCALAR, HONE_TRANS)
SYR2K(syr2k, Syr2k, SCALAR, HONE_TRANS)

// Hone keeps its own scratch memory, so it uses none that is offered.
ENTRY_POINT(THEIRS(gemmWithTempBuffer), Gemm<SCALAR>, (HONE_CLBLAST_GEMM_WITH_TEMP(SCALAR)),
            ((void)temp_buffer, check_sizes(m, n, k, 1)), OURS(gemm),
            (PRODUCT, ALPHA, MAT(a), MAT(b), BETA, MAT(c)))

// Copies and convolution.
ROUTINE(omatcopy, Omatcopy, HONE_CLBLAST_OMATCOPY(SCALAR), SIZES_MN,
        (GENERAL, ALPHA, MAT(a), MAT(b)))
ROUTINE(im2col, Im2col, HONE_CLBLAST_IM2COL, ONE_IMAGE, (WINDOW, ARRAY(image), ARRAY(patches)))
ROUTINE(col2im, Col2im, HONE_CLBLAST_COL2IM, ONE_IMAGE, (WINDOW, ARRAY(patches), ONE, ARRAY(image)))

// Batches.
ENTRY_POINT(THEIRS(axpyBatched), AxpyBatched<SCALAR>, (HONE_CLBLAST_AXPY_BATCHED(SCALAR)),
            check_vectors(n, x_inc, y_inc, 1, batch_count), OURS(axpy_batched),
            (N, FACTORS(alphas), LIST(x, x_inc), LIST(y, y_inc), BATCH_COUNT))
ENTRY_POINT(THEIRS(gemmBatched), GemmBatched<SCALAR>, (HONE_CLBLAST_GEMM_BATCHED(SCALAR)),
            check_gemm_list(LAYOUT, m, n, k, c_ld, batch_count), call_gemm_list,
            (&call, PRODUCT, FACTORS(alphas), a, a_offsets, a_ld, b, b_offsets, b_ld,
             FACTORS(betas), c, c_offsets, c_ld, batch_count))
ENTRY_POINT(THEIRS(gemmStridedBatched), GemmStridedBatched<SCALAR>,
            (HONE_CLBLAST_GEMM_STRIDED(SCALAR)), check_sizes(m, n, k, batch_count),
            OURS(gemm_strided_batched),
            (PRODUCT, ALPHA, MATS(a), MATS(b), BETA, MATS(c), BATCH_COUNT))

// In C++ the first is Gemm's default, and the second gives its answer by reference.
#ifndef __cplusplus
CLBlastStatusCode THEIRS(gemm)(HONE_CLBLAST_GEMM(SCALAR)) {
  return THEIRS(gemmWithTempBuffer)(layout, transa, transb, m, n, k, alpha, ARRAY(a), a_ld,
                                    ARRAY(b), b_ld, beta, ARRAY(c), c_ld, queue, event, NULL);
}

CLBlastStatusCode THEIRS(GemmTempBufferSize)(HONE_CLBLAST_GEMM_TEMP_SIZE) {
  (void)layout, (void)transa, (void)transb;
  (void)a_offset, (void)a_ld, (void)b_offset, (void)b_ld, (void)c_offset, (void)c_ld;
  return temp_buffer_size(queue, TYPE, m, n, k, size);
}
#endif

// NOLINTEND(bugprone-macro-parentheses,misc-definitions-in-headers)

#undef UPPER
#undef LOWER
#undef TYPE
#undef SCALAR
#undef REAL
#undef REAL_RESULT
#undef ONE
