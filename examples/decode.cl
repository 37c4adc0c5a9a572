// The steps of decode.py that are not linear algebra. A work-group of GROUP threads takes each row.

// The sum of the group's values, or their maximum.
float reduce(float value, bool is_sum, local float *shared) {
  const int thread = get_local_id(0);
  barrier(CLK_LOCAL_MEM_FENCE); // the last result may still be being read
  shared[thread] = value;
  for (int step = GROUP / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (thread < step) {
      const float mine = shared[thread], other = shared[thread + step];
      shared[thread] = is_sum ? mine + other : fmax(mine, other);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return shared[0];
}

kernel void layer_norm(int length, float epsilon, global const float *weight,
                       global const float *bias, global const float *x, global float *y) {
  local float shared[GROUP];
  x += get_group_id(0) * length;
  y += get_group_id(0) * length;
  float sum = 0, squares = 0;
  for (int i = get_local_id(0); i < length; i += GROUP)
    sum += x[i];
  const float mean = reduce(sum, true, shared) / length;
  for (int i = get_local_id(0); i < length; i += GROUP)
    squares += (x[i] - mean) * (x[i] - mean);
  const float scale = rsqrt(reduce(squares, true, shared) / length + epsilon);
  for (int i = get_local_id(0); i < length; i += GROUP)
    y[i] = (x[i] - mean) * scale * weight[i] + bias[i];
}

kernel void softmax(int length, global float *x) {
  local float shared[GROUP];
  x += get_group_id(0) * length;
  float most = -INFINITY, sum = 0;
  for (int i = get_local_id(0); i < length; i += GROUP)
    most = fmax(most, x[i]);
  most = reduce(most, false, shared);
  for (int i = get_local_id(0); i < length; i += GROUP)
    sum += exp(x[i] - most);
  sum = reduce(sum, true, shared);
  for (int i = get_local_id(0); i < length; i += GROUP)
    x[i] = exp(x[i] - most) / sum;
}
