#include "api/view_checks.h"

#include "api/overlap.h"
#include "api/pointer.h"
#include "api/quantised.h"
#include "base/text.h"

static bool is_empty(const hone_view *view) {
  return view->rows == 0 || view->cols == 0 || view->batch == 0;
}

// Whether a floating-point routine converts the view as it reads, or rounds to it as it writes.
static bool is_converted(const hone_view *view, unsigned usage) {
  return ((usage & HN_DECODED) && hn_is_coded(view->type)) ||
         ((usage & HN_OR_FP8) && hn_is_fp8(view->type)) ||
         ((usage & HN_WIDENED) && view->type == HONE_I32);
}

hone_type hn_counted_type(const hone_view *view, unsigned usage) {
  return is_converted(view, usage) ? HONE_F32 : view->type;
}

static hone_status check_integers(const hn_call *call, const hone_view *view, unsigned usage) {
  const char *name = view->name;
  const char *type = hn_type_name(view->type);
  if (!(usage & (HN_OR_I8 | HN_OR_I32)))
    return hn_fail(HONE_INVALID_ARGUMENT, name,
                   "%s is %s, and only GEMM and hone_copy take integers", name, type);
  if (call->first_name && hn_is_integer(view->type) != call->has_integers)
    return hn_fail(HONE_INVALID_ARGUMENT, name,
                   "%s is %s and %s is %s: both must be integers, or neither", name, type,
                   call->first_name, hn_type_name(call->first_type));
  if (!(usage & (view->type == HONE_I8 ? HN_OR_I8 : HN_OR_I32)))
    return hn_fail(HONE_INVALID_ARGUMENT, name, "%s is %s, and among these integers it must be %s",
                   name, type, hn_type_name(usage & HN_OR_I8 ? HONE_I8 : HONE_I32));
  return HONE_SUCCESS;
}

static hone_status check_type(const hn_call *call, const hone_view *view, unsigned usage) {
  const char *name = view->name;
  if (usage & HN_INDEX) {
    if (hn_traits_of(view->type)->kind == HN_KIND_INDEX)
      return HONE_SUCCESS;
    return hn_fail(HONE_INVALID_ARGUMENT, name,
                   "%s gets an index, so it must be HONE_U32 or HONE_U64", name);
  }
  if (usage & HN_COUNTS) {
    if (view->type == HONE_I32 || view->type == HONE_U32)
      return HONE_SUCCESS;
    return hn_fail(HONE_INVALID_ARGUMENT, name, "%s must be HONE_I32 or HONE_U32", name);
  }
  const hone_type type = hn_counted_type(view, usage);
  if (hn_is_integer(type) || (call->has_integers && hn_is_floating(type)))
    return check_integers(call, view, usage);
  if (hn_is_coded(type))
    return hn_fail(HONE_INVALID_ARGUMENT, name,
                   "%s is %s, which only a floating-point product and hone_copy %s", name,
                   hn_type_name(type), usage & HN_OUTPUT ? "read" : "take");
  if (!hn_is_floating(type))
    return hn_fail(HONE_INVALID_ARGUMENT, name, "%s has type %d, which is no floating-point type",
                   name, (int)view->type);
  if (call->first_name && !(usage & HN_ANY_DOMAIN) &&
      hn_is_complex(view->type) != hn_is_complex(call->first_type))
    return hn_fail(HONE_INVALID_ARGUMENT, name,
                   "%s is %s and %s is %s: both must be real, or complex", name,
                   hn_type_name(view->type), call->first_name, hn_type_name(call->first_type));
  return HONE_SUCCESS;
}

static const char *memory_fault(const hone_view *view) {
  if ((unsigned)view->memory > HONE_USM)
    return "has an unknown kind of memory";
  if (view->buffer && view->pointer)
    return "has both a buffer and a pointer";
  if (view->memory == HONE_BUFFER && (view->pointer || view->bytes))
    return "has a pointer or its size, so its memory must be HONE_SVM or HONE_USM";
  if (view->memory != HONE_BUFFER && view->buffer)
    return "has a buffer, so its memory must be HONE_BUFFER";
  return NULL;
}

static const char *flag_fault(const hone_view *view, unsigned usage) {
  const bool structured = view->structure != HONE_GENERAL;
  if (hn_outer_batch_of(view) != 1 && !(usage & HN_TWO_AXES))
    return "has an outer batch, which only GEMM, GEMV and hone_copy take";
  if (hn_outer_batch_of(view) != 1 && view->storage != HONE_DENSE)
    return "has an outer batch, so it must have dense storage";
  if ((unsigned)view->storage > HONE_PACKED)
    return "has an unknown layout or storage";
  if ((unsigned)view->structure > HONE_UNIT_TRIANGULAR)
    return "has an unknown structure";
  if (structured && view->triangle != HONE_UPPER && view->triangle != HONE_LOWER)
    return "is structured, and its triangle is neither HONE_UPPER nor HONE_LOWER";
  const bool is_decoded = (usage & HN_DECODED) && hn_is_coded(view->type);
  if (structured && (!(usage & HN_STRUCTURED) || is_decoded))
    return "must be a general matrix here";
  if (view->storage != HONE_DENSE && (!(usage & HN_ANY_STORAGE) || is_decoded))
    return "must have dense storage here";
  if (view->storage == HONE_PACKED && !structured)
    return "is packed, so it must be structured";
  if (view->storage == HONE_PACKED && (view->row_stride != 1 || view->col_stride != 0) &&
      (view->row_stride != 0 || view->col_stride != 1))
    return "is packed, so its strides must be (1, 0) or (0, 1)";
  if ((usage & HN_OUTPUT) && view->conjugate && hn_is_complex(view->type))
    return "is an output, so it cannot be conjugated";
  if ((usage & HN_OUTPUT) && !(usage & HN_MAY_BE_UNIT) && view->structure == HONE_UNIT_TRIANGULAR)
    return "is an output, so it cannot have a unit diagonal";
  return memory_fault(view);
}

static hone_status check_sizes(const hn_call *call, const hone_view *view, unsigned usage) {
  const char *name = view->name;
  const long long rows = view->rows;
  const long long cols = view->cols;
  if (rows < 0 || cols < 0 || view->batch < 0)
    return hn_fail(HONE_INVALID_SIZE, name,
                   "%s has a negative size: %lld x %lld, in a batch of %lld", name, rows, cols,
                   (long long)view->batch);
  if ((usage & HN_VECTOR) && cols != 1)
    return hn_fail(HONE_INVALID_SIZE, name, "%s must be a vector, and has %lld columns", name,
                   cols);
  if (view->structure != HONE_GENERAL && rows != cols)
    return hn_fail(HONE_INVALID_SIZE, name,
                   "%s is structured, so it must be square, not %lld x %lld", name, rows, cols);
  if (view->storage == HONE_BAND && (view->lower_bands < 0 || view->upper_bands < 0))
    return hn_fail(HONE_INVALID_SIZE, name, "%s has %lld lower and %lld upper bands", name,
                   (long long)view->lower_bands, (long long)view->upper_bands);
  if ((usage & HN_ONE_MATRIX) && view->batch != 1)
    return hn_fail(HONE_INVALID_SIZE, name, "%s is a batch of %lld, and must be one matrix", name,
                   (long long)view->batch);
  const bool may_be_shared = !(usage & HN_OUTPUT) || (usage & HN_ONE_MATRIX);
  if (view->batch != call->inner_batch && (view->batch != 1 || !may_be_shared))
    return hn_fail(HONE_INVALID_SIZE, name, "%s is a batch of %lld, and the output one of %lld",
                   name, (long long)view->batch, (long long)call->inner_batch);
  if (hn_outer_batch_of(view) != call->outer_batch && hn_outer_batch_of(view) != 1)
    return hn_fail(HONE_INVALID_SIZE, name,
                   "%s has an outer batch of %lld, and the output one of %lld", name,
                   (long long)view->outer_batch, (long long)call->outer_batch);
  return HONE_SUCCESS;
}

// A stride that is never taken may be anything, and one that is too long fails the extent's check.
static int64_t sane_stride(int64_t stride, int64_t count) {
  const int64_t held = hn_clamp(stride, -HN_HUGE, HN_HUGE);
  return count > 1 || hn_abs(held) <= INT32_MAX ? held : 0;
}

// Upper by columns, column j starts at j (j + 1) / 2; lower, at j (n - 1) - j (j - 1) / 2.
static void lay_out_packed(const hone_view *view, hn_layout *at) {
  const bool by_columns = view->row_stride == 1;
  const bool growing = by_columns == (view->triangle == HONE_UPPER);
  *(by_columns ? &at->col_stride : &at->row_stride) = growing ? 1 : hn_min(view->rows, HN_HUGE) - 1;
  *(by_columns ? &at->col_growth : &at->row_growth) = growing ? 1 : -1;
}

// Fills the operand where it lies, since copying one costs as much as checking it.
static void fill_plain_operand(const hone_view *view, hn_operand *operand) {
  operand->type = view->type;
  operand->rows = view->rows;
  operand->cols = view->cols;
  operand->at = (hn_layout){.offset = (int64_t)view->offset,
                            .row_stride = view->row_stride,
                            .col_stride = view->col_stride,
                            .first_diagonal = -HN_HUGE,
                            .last_diagonal = HN_HUGE};
}

// The same for any view. Its numbers are held to a range in which their sums cannot overflow.
static void fill_operand(const hone_view *view, hn_operand *operand) {
  fill_plain_operand(view, operand);
  operand->rows = hn_min(view->rows, HN_HUGE);
  operand->cols = hn_min(view->cols, HN_HUGE);
  hn_layout *at = &operand->at;
  at->offset = view->offset < (uint64_t)HN_HUGE ? (int64_t)view->offset : HN_HUGE;
  at->row_stride = sane_stride(view->row_stride, view->rows);
  at->col_stride = sane_stride(view->col_stride, view->cols);
  at->batch_stride = view->batch > 1 ? sane_stride(view->batch_stride, view->batch) : 0;
  at->conjugate = view->conjugate && hn_is_complex(view->type);
  at->unit_diagonal = view->structure == HONE_UNIT_TRIANGULAR;
  at->hermitian = view->structure == HONE_HERMITIAN && hn_is_complex(view->type);
  at->mirrored = hn_is_mirrored(view->structure);
  if (view->storage == HONE_PACKED)
    lay_out_packed(view, at);
  if (view->storage == HONE_BAND) {
    at->first_diagonal = -hn_min(view->lower_bands, operand->rows - 1);
    at->last_diagonal = hn_min(view->upper_bands, operand->cols - 1);
  }
  if (view->structure != HONE_GENERAL)
    *(view->triangle == HONE_UPPER ? &at->first_diagonal : &at->last_diagonal) = 0;
}

// Gives the operand a second axis, unless one stride serves both. Returns how many matrices that
// makes, or 1 if all are the same.
static int64_t add_outer_axis(const hn_call *call, const hone_view *view, hn_layout *at) {
  if (call->outer_batch == 1)
    return hn_min(view->batch, HN_HUGE);
  const int64_t stride = view->outer_batch > 1 ? sane_stride(view->outer_stride, 2) : 0;
  if (call->inner_batch == 1)
    at->batch_stride = stride;
  else if (stride != hn_product(call->inner_batch, at->batch_stride))
    at->outer = (hn_outer_axis){stride, (cl_uint)call->inner_batch, 0};
  return view->batch > 1 || view->outer_batch > 1 ? call->problem.batch : 1;
}

static hone_status check_buffer(const hn_call *call, const hone_view *view, unsigned usage,
                                hn_buffer *buffer) {
  if (call->handle->explanation) {
    *buffer = (hn_buffer){.object = view->buffer, .parent = view->buffer, .bytes = HN_HUGE};
    return HONE_SUCCESS;
  }
  if (view->memory != HONE_BUFFER)
    return hn_describe_pointer(call->handle, view, usage & HN_OUTPUT, buffer);
  return hn_describe_buffer(view->buffer, call->handle->planner->context, view->name,
                            usage & HN_OUTPUT, buffer);
}

static hone_status check_memory(const hn_call *call, const hone_view *view, unsigned usage,
                                const char *units, hn_operand *operand, hn_call_memory *memory) {
  const char *name = view->name;
  hn_buffer *buffer = &memory->buffer;
  const int64_t batch = memory->batch;
  int64_t lowest = 0;
  int64_t highest = 0;
  HN_TRY(check_buffer(call, view, usage, buffer));
  operand->place.skew =
      (int)((uintptr_t)view->pointer / hone_type_size(view->type) % HN_WIDEST_ALIGNMENT);
  const int64_t held = hn_elements_in(view->type, (int64_t)buffer->bytes);
  const char *holder = buffer->is_pointer ? "memory" : "buffer";
  hn_extent(operand, batch, &lowest, &highest);
  if (highest >= HN_HUGE / 4 || lowest <= -HN_HUGE / 4)
    return hn_fail(
        HONE_BUFFER_TOO_SMALL, name,
        "%s overflows: it is %lld x %lld at offset %llu with strides %lld and %lld, in a "
        "batch of %lld with stride %lld, and its %s holds %lld %s",
        name, (long long)view->rows, (long long)view->cols, (unsigned long long)view->offset,
        (long long)view->row_stride, (long long)view->col_stride, (long long)view->batch,
        (long long)view->batch_stride, holder, (long long)held, units);
  if (lowest < 0)
    return hn_fail(HONE_BUFFER_TOO_SMALL, name, "%s starts %lld %s before its %s", name,
                   (long long)-lowest, units, buffer->is_pointer ? "pointer" : "buffer");
  if (highest >= held)
    return hn_fail(HONE_BUFFER_TOO_SMALL, name, "%s needs %lld %s, its %s holds %lld", name,
                   (long long)highest + 1, units, holder, (long long)held);
  // Strides of zero let an input be far larger than its buffer.
  if (operand->rows >= HN_HUGE >> 12 || operand->cols >= HN_HUGE >> 12)
    return hn_fail(HONE_INVALID_SIZE, name, "%s is %lld x %lld, and a size must be under 2^48",
                   name, (long long)view->rows, (long long)view->cols);
  if (!(usage & HN_OUTPUT) || !hn_overlaps_itself(operand, batch))
    return HONE_SUCCESS;
  char outer[96] = "";
  if (view->outer_batch > 1)
    hn_append(outer, sizeof outer, ", and an outer batch of %lld with stride %lld",
              (long long)view->outer_batch, (long long)view->outer_stride);
  return hn_fail(HONE_OVERLAPPING_OUTPUT, name,
                 "elements of %s overlap: it is %lld x %lld with strides %lld and %lld, in a batch "
                 "of %lld with stride %lld%s",
                 name, (long long)view->rows, (long long)view->cols, (long long)view->row_stride,
                 (long long)view->col_stride, (long long)view->batch, (long long)view->batch_stride,
                 outer);
}

static hone_status check_in_full(const hn_call *call, const hone_view *given, unsigned usage,
                                 hn_operand *operand, hn_call_memory *memory) {
  HN_TRY(check_type(call, given, usage));
  hone_view view = *given;
  if (hn_is_quantised(given->type))
    HN_TRY(hn_bytes_of_view(given, &view));
  const char *fault = flag_fault(given, usage);
  if (fault)
    return hn_fail(HONE_INVALID_ARGUMENT, view.name, "%s %s", view.name, fault);
  HN_TRY(check_sizes(call, given, usage));
  fill_operand(&view, operand);
  memory->rows = view.rows;
  memory->cols = view.cols;
  memory->batch = add_outer_axis(call, &view, &operand->at);
  if (!is_empty(&view) && (call->problem.batch > 0 || (usage & HN_ONE_MATRIX)))
    HN_TRY(check_memory(call, &view, usage, view.type == given->type ? "elements" : "bytes",
                        operand, memory));
  if (hn_is_quantised(given->type))
    hn_restore_blocks(given, operand);
  return HONE_SUCCESS;
}

// Whether the view is one general matrix of the call's type in a buffer, with modest sizes and with
// its columns or its rows apart. Every routine takes that, if the buffer holds it.
static bool is_ordinary(const hn_call *call, const hone_view *view, unsigned usage) {
  const int64_t flags = (int32_t)view->structure | (int32_t)view->storage | view->conjugate |
                        (int32_t)view->memory | view->outer_batch;
  const uint64_t sizes = ((uint64_t)view->rows - 1) | ((uint64_t)view->cols - 1) | view->offset |
                         (uint64_t)view->row_stride | (uint64_t)view->col_stride;
  if (flags || ((uintptr_t)view->pointer | view->bytes) || sizes >= 1 << 29 || view->batch != 1 ||
      call->problem.batch != 1 || !hn_is_floating(view->type) ||
      (call->first_name && view->type != call->first_type) || (usage & (HN_INDEX | HN_COUNTS)))
    return false;
  if (view->cols == 1)
    return view->row_stride > 0;
  return !(usage & HN_VECTOR) && ((view->row_stride == 1 && view->col_stride >= view->rows) ||
                                  (view->col_stride == 1 && view->row_stride >= view->cols));
}

// Ordinary views skip the other checks, on which a short call would spend much of its time.
hone_status hn_check_view(const hn_call *call, const hone_view *view, unsigned usage,
                          hn_operand *operand, hn_call_memory *memory) {
  hn_buffer *buffer = &memory->buffer;
  if (is_ordinary(call, view, usage) && !call->handle->explanation) {
    HN_TRY(hn_describe_buffer(view->buffer, call->handle->planner->context, view->name,
                              usage & HN_OUTPUT, buffer));
    const int64_t reach = (view->rows - 1) * view->row_stride + (view->cols - 1) * view->col_stride;
    if ((view->offset + (uint64_t)reach + 1) * (uint64_t)hn_size(view->type) <= buffer->bytes) {
      fill_plain_operand(view, operand);
      memory->rows = view->rows;
      memory->cols = view->cols;
      memory->batch = 1;
      return HONE_SUCCESS;
    }
  }
  return check_in_full(call, view, usage, operand, memory);
}
