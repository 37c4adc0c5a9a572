#include "worker/compute.h"

#include "common/routines.h"
#include "common/spectra.h"
#include "worker/transfer.h"

static hone_view conjugated_if(bool condition, hone_view view) {
  return condition && blas_is_complex(view.type) ? hone_conjugated(view) : view;
}

static hone_view applied(int trans, hone_view view) {
  view = conjugated_if(trans == 'C', view);
  return trans == 'T' || trans == 'C' ? hone_transposed(view) : view;
}

static hone_view packed_view(const blas_region *region, cl_mem buffer) {
  hone_view view = hone_matrix(buffer, region->type, HONE_COL_MAJOR, region->rows, region->cols);
  view.col_stride = blas_pitch(region);
  return view;
}

// The call's band, packed or structured matrix, from the array that holds it.
static hone_view shaped(const blas_call *call, hone_view array) {
  const bool upper = call->uplo == 'U';
  const hone_triangle triangle = upper ? HONE_UPPER : HONE_LOWER;
  const hone_structure structure = call->diag == 'U'                 ? HONE_UNIT_TRIANGULAR
                                   : call->diag                      ? HONE_TRIANGULAR
                                   : blas_has(call, BLAS_CONJUGATES) ? HONE_HERMITIAN
                                                                     : HONE_SYMMETRIC;
  if (blas_has(call, BLAS_PACKED))
    return hone_packed_matrix(array.buffer, array.type, HONE_COL_MAJOR, call->n, structure,
                              triangle);
  if (blas_has(call, BLAS_BAND))
    array = hone_band_matrix(
        array.buffer, array.type, HONE_COL_MAJOR, call->uplo ? call->n : call->m, call->n,
        upper ? 0 : call->k + call->kl, upper ? call->k : call->ku, array.col_stride);
  return call->uplo ? hone_structured(array, structure, triangle) : array;
}

// A as a product or a solve uses it.
static hone_view factor(const blas_call *call, hone_view array) {
  return applied(call->transa, conjugated_if(call->conjugated, shaped(call, array)));
}

// The views are those of the operands, in the order of blas_describe.
static hone_status enqueue(const blas_call *call, const hone_view *views, cl_uint wait_count,
                           const cl_event *wait_list, cl_event *event) {
#define V(index) views[index]
#define EVENTS wait_count, wait_list, event
  hone_handle handle = blas_opencl.handle;
  const hone_scalar alpha = blas_alpha(call), beta = blas_beta(call);
  const bool conjugates = blas_has(call, BLAS_CONJUGATES), right = call->side == 'R';
  const bool flip = call->conjugated;
  const int transa = call->transa;
  const int to_left = right ? 'T' : 'N'; // B A is the transpose of transpose(A) transpose(B)
  switch (call->routine->operation) {
  case BLAS_SWAP:
    return hone_swap(handle, V(0), V(1), EVENTS);
  case BLAS_SCAL:
    return hone_scal(handle, alpha, V(0), EVENTS);
  case BLAS_COPY:
    return hone_axpby(handle, alpha, V(0), hone_real(0), V(1), EVENTS);
  case BLAS_AXPY:
    return hone_axpby(handle, alpha, V(0), beta, V(1), EVENTS);
  case BLAS_ROT:
    return hone_rot(handle, V(0), V(1), alpha.real, beta, EVENTS);
  case BLAS_ROTM:
    return hone_rotm(handle, V(0), V(1), V(2), EVENTS);
  case BLAS_DOT:
  case BLAS_DSDOT:
    return hone_dot(handle, conjugated_if(conjugates, V(0)), V(1), V(2), EVENTS);
  case BLAS_SDSDOT:
    return hone_dot_wide(handle, alpha, V(0), V(1), V(2), EVENTS);
  case BLAS_NRM2:
    return hone_reduce(handle, HONE_NRM2, V(0), V(1), EVENTS);
  case BLAS_ASUM:
    return hone_reduce(handle, HONE_ASUM, V(0), V(1), EVENTS);
  case BLAS_IAMAX:
    return hone_reduce(handle, HONE_IAMAX, V(0), V(1), EVENTS);
  case BLAS_GEMV:
  case BLAS_SYMV:
    return hone_gemv(handle, alpha, factor(call, V(0)), V(1), beta, V(2), EVENTS);
  case BLAS_GER:
    return hone_rank_1(handle, alpha, conjugated_if(flip, V(0)),
                       conjugated_if(conjugates != flip, V(1)), V(2), EVENTS);
  case BLAS_SYR:
    return hone_rank_1(handle, alpha, conjugated_if(flip, V(0)),
                       conjugated_if(conjugates != flip, V(0)), shaped(call, V(1)), EVENTS);
  case BLAS_SYR2:
    return hone_rank_2(handle, alpha, conjugated_if(flip, V(0)), conjugated_if(flip, V(1)),
                       shaped(call, V(2)), EVENTS);
  case BLAS_GEMM:
  case BLAS_GEMMT:
    return hone_gemm(handle, alpha, applied(transa, V(0)), applied(call->transb, V(1)), beta,
                     shaped(call, V(2)), EVENTS);
  case BLAS_SYMM:
    return hone_gemm(handle, alpha, right ? V(1) : factor(call, V(0)),
                     right ? factor(call, V(0)) : V(1), beta, V(2), EVENTS);
  case BLAS_SYRK:
    return hone_gemm(handle, alpha, applied(transa, V(0)),
                     applied(blas_mirror(call), applied(transa, V(0))), beta, shaped(call, V(1)),
                     EVENTS);
  case BLAS_SYR2K:
    return hone_rank_2k(handle, alpha, applied(transa, V(0)), applied(transa, V(1)), beta,
                        shaped(call, V(2)), EVENTS);
  default:
    return (blas_solves(call) ? hone_trsm : hone_trmm)(
        handle, alpha, applied(to_left, factor(call, V(0))), applied(to_left, V(1)), EVENTS);
  }
}

static hone_transpose op_of(int trans) {
  return trans == 'C' ? HONE_CONJ_TRANS : trans == 'T' ? HONE_TRANS : HONE_NO_TRANS;
}

// C op(Q) is the transpose of transpose(op(Q)) transpose(C).
static hone_status apply_q(const blas_call *call, const hone_view *views, cl_uint wait_count,
                           const cl_event *wait_list, cl_event *event) {
  if (call->side == 'L')
    return hone_unmqr(blas_opencl.handle, op_of(call->transa), V(0), V(1), V(2), EVENTS);
  const bool adjoint = call->transa != 'N';
  return hone_unmqr(blas_opencl.handle, adjoint ? HONE_NO_TRANS : HONE_TRANS,
                    conjugated_if(adjoint, V(0)), conjugated_if(adjoint, V(1)),
                    hone_transposed(V(2)), EVENTS);
}

static hone_status find_spectrum(const blas_call *call, hone_view a, const hone_view *views,
                                 hone_view info, cl_uint wait_count, const cl_event *wait_list,
                                 cl_event *event) {
  const blas_jobs jobs = blas_jobs_of(call);
  const hone_view *left = jobs.left == 'N' ? NULL : &V(2);
  const hone_view *right = jobs.right == 'N' ? NULL : &V(left ? 3 : 2);
  return call->uplo ? hone_heev(blas_opencl.handle, a, V(1), left, info, EVENTS)
                    : hone_gesvd(blas_opencl.handle, a, V(1), left, right, info, EVENTS);
}

// One routine of LAPACK. `info` is the call's last operand, and a driver's solve is the operation
// GETRS or POTRS on the driver's own operands.
static hone_status enqueue_lapack(const blas_call *call, blas_operation operation,
                                  const hone_view *views, hone_view info, cl_uint wait_count,
                                  const cl_event *wait_list, cl_event *event) {
  hone_handle handle = blas_opencl.handle;
  hone_view a = shaped(call, V(0));
  if (a.structure == HONE_SYMMETRIC && blas_is_complex(a.type))
    a.structure = HONE_HERMITIAN;
  switch (operation) {
  case BLAS_GETRF:
  case BLAS_GESV:
    return hone_getrf(handle, a, V(1), info, EVENTS);
  case BLAS_GETRS:
    return hone_getrs(handle, op_of(call->transa), a, V(1), V(2), EVENTS);
  case BLAS_GETRI:
    return hone_getri(handle, a, V(1), info, EVENTS);
  case BLAS_POTRF:
  case BLAS_POSV:
    return hone_potrf(handle, a, info, EVENTS);
  case BLAS_POTRS:
    return hone_potrs(handle, a, V(1), EVENTS);
  case BLAS_POTRI:
    return hone_potri(handle, a, info, EVENTS);
  case BLAS_TRTRI:
    return hone_trtri(handle, a, info, EVENTS);
  case BLAS_GEQRF:
    return hone_geqrf(handle, a, V(1), EVENTS);
  case BLAS_UNMQR:
    return apply_q(call, views, EVENTS);
  case BLAS_UNGQR:
    return hone_ungqr(handle, a, V(1), EVENTS);
  case BLAS_GESVD:
  case BLAS_HEEV:
    return find_spectrum(call, a, views, info, EVENTS);
  default:
    return hone_gels(handle, op_of(call->transa), a, V(1), info, EVENTS);
  }
}

static hone_status extend_trail(const blas_command *command, cl_event event) {
  return blas_extend_trail(&blas_trails[command->flight], blas_opencl.queues[BLAS_KERNELS], event);
}

hone_status blas_compute(const blas_command *command) {
  const blas_remote_step *step = &command->step;
  blas_call call = step->call;
  call.routine = &blas_routines[step->routine];
  call.alpha = &step->alpha;
  call.beta = &step->beta;
  blas_operands operands;
  blas_describe(&call, &operands);

  hone_view views[BLAS_MOST_OPERANDS] = {0};
  cl_event waits[BLAS_MOST_OPERANDS], done = NULL;
  cl_uint wait_count = 0;
  for (int i = 0; i < operands.count; i++) {
    const blas_buffer *buffer = &blas_buffers[step->slots[i]];
    BLAS_TRY(blas_unmap(command, BLAS_KERNELS, step->slots[i]));
    views[i] = packed_view(&operands.list[i].region, buffer->memory);
    if (buffer->last_use)
      waits[wait_count++] = buffer->last_use;
  }
  const blas_operation operation = call.routine->operation;
  const hone_view info = views[operands.count - 1];
  const cl_event *wait_list = wait_count ? waits : NULL;
  BLAS_TRY(blas_from_hone(
      blas_is_lapack(call.routine)
          ? enqueue_lapack(&call, operation, views, info, wait_count, wait_list, &done)
          : enqueue(&call, views, wait_count, wait_list, &done)));
  BLAS_TRY(extend_trail(command, done));
  if (operation == BLAS_GESV || operation == BLAS_POSV) {
    const blas_operation solve = operation == BLAS_GESV ? BLAS_GETRS : BLAS_POTRS;
    BLAS_TRY(blas_from_hone(enqueue_lapack(&call, solve, views, info, 0, NULL, &done)));
    BLAS_TRY(extend_trail(command, done));
  }
  for (int i = 0; i < operands.count; i++)
    BLAS_TRY(blas_keep_event(&blas_buffers[step->slots[i]].last_use, done));
  return HONE_SUCCESS;
}
