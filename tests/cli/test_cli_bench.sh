#!/usr/bin/env bash
# hone bench, beside real peers and beside one that is wrong.
set -euo pipefail
# shellcheck source=tests/support/support.sh
source "$(dirname "$0")/../support/support.sh"
# shellcheck source=tests/support/json.sh
source "$(dirname "$0")/../support/json.sh"
hone=$build/bin/hone
quick=("$hone" bench --time 0.01)
figures='( +[0-9.]+ (s|ms|us)){2} +([0-9.]+|-) +[0-9.]+'
ratio=' +[0-9.]+x \( *[0-9.]+ (s|ms|us)\)'

every_routine=$(dirname "$0")/../data/every-routine.workload

# has_ratios NAME...: each has a row, and each of its rows was compared with the peer.
has_ratios() {
  local name
  for name in "$@"; do
    has stdout "^$name( .*)?$figures$ratio$"
    lacks stdout "^$name .* (-|failed)$"
  done
}

test_every_routine_agrees_with_openblas() {
  expect 0 "${quick[@]}" --time 0.001 --peers openblas --workload "$every_routine"
  has stdout '^device +[^ ]'
  has stdout '^peer +OpenBLAS'
  has_ratios c{gemm{,_strided_batched,_batched},{sy,he}{mm,rk,r2k},tr{mm,sm},{ge,gb,he,hb,hp}mv} \
    c{t{r,b,p}{mv,sv},ger{u,c},h{e,p}r{,2},axpy,axpby,copy,scal,swap,rot,rotg,dot{u,c},omatcopy} \
    s{sbmv,spmv,ger,spr,spr2,rotm,rotmg,dot,dsdot,cnrm2,casum} dsdot icamax isamin \
    c{potr{f,s,i},getr{f,s,i},laswp,trtri,geqrf,un{m,g}qr,gels,gelsy,heev} 'cgesvd 21 13 [sa]'
  has stdout "^cgesvd 21 13$figures$ratio$"
  has stderr 'cgesvd 21 13 ns: leaving out OpenBLAS'
  has stdout "^q4_kxhgemm .*$figures +-$"
  has stdout "^sgemm_grouped .*$figures +-$"
  has stderr 'cdet .*: leaving out OpenBLAS: it has no det$'
  has stdout '^first calls: [0-9.]+ m?s in all; longest'
  has stdout '^  complex +[0-9]{2}( +[0-9.]+){4}'
  has stdout '^  trsm +2( +[0-9.]+){4}'
}

cuda_headers=${CUDA_HOME:-/usr/local/cuda}/include
on_stand_ins=(env LD_LIBRARY_PATH="$work/cuda:$build/lib" "${quick[@]}" --time 0.001)

# build_stand_ins ARGUMENT...: one library stands in for all of NVIDIA's.
build_stand_ins() {
  local root
  root=$(configured CMAKE_HOME_DIRECTORY)
  mkdir -p "$work/cuda"
  expect 0 "$(configured CMAKE_C_COMPILER)" -shared -fPIC "$root/tests/cli/host_cublas.c" "$@" \
    -I"$root/include" -I"$cuda_headers" -I"$(configured CBLAS_INCLUDE_DIR)" -L"$build/lib" -lhone \
    "$(configured CBLAS_LIBRARY)" -lm -o "$work/cuda/libcublas.so"
  ln -sf libcublas.so "$work/cuda/libcudart.so"
  ln -sf libcublas.so "$work/cuda/libcusolver.so"
}

test_cusolver_gets_its_arguments_in_order() {
  [[ -f $cuda_headers/cusolverDn.h ]] || return 0
  local stand_in
  stand_in=$(dirname "$0")/host_cusolver.c
  build_stand_ins "$stand_in" -lopenblas
  sed -n '/^cpotrf/,$p' "$every_routine" >"$work/jobs"
  expect 0 "${on_stand_ins[@]}" --peers cusolver --workload "$work/jobs"
  has stdout '^peer +cuSOLVER, version [0-9]+\.'
  has_ratios c{potr{f,s,i},getr{f,s},laswp,trtri,geqrf,un{m,g}qr,gels,heev,gesvd}
  has stderr 'cgetri 21: leaving out cuSOLVER: it has no cgetri$'

  expect 0 "${on_stand_ins[@]}" --peers cublas,cusolver cgetrf 9 7 batch=5 cpotrs 9 3 batch=5 \
    cpotrf 21 formc=rows cgesvd 7 9 cheev 9 batch=5 stridec=10
  has stderr 'leaving out cuSOLVER: its gesvd takes no wide matrix'
  has stderr 'leaving out cuSOLVER: its batches have no gaps between their members'
  has stderr 'leaving out cuSOLVER: its batches are of square matrices'
  has stderr 'leaving out cuSOLVER: its batches have one right-hand side'
  has stderr 'leaving out cuSOLVER: its cpotrf cannot take these flags and operands'
  [[ $(grep -c 'leaving out cuBLAS: it has no factorisations' "$work/stderr") == 1 ]] ||
    fail "the reason is not told exactly once"

  build_stand_ins "$stand_in" -lopenblas -DFORGETS_TO_TRANSPOSE
  expect 4 "${on_stand_ins[@]}" --peers cusolver cgetrs 21 3 c
  has stderr 'cuSOLVER: the residual of matrix 0 is'
}

test_cublas_gets_its_arguments_in_order() {
  [[ -f $cuda_headers/cublas_v2.h ]] || return 0
  build_stand_ins
  expect 0 "${on_stand_ins[@]}" --peers cublas --workload "$every_routine"
  has_ratios {c,h}gemm{,_batched} c{gemm,gemv,trsm}_strided_batched c{symm,{sy,he}r{,2}k,tr{mm,sm}} \
    c{{ge,gb,he,hb,hp}mv,t{r,b,p}sv,gerc,h{e,p}r{,2},axpy,scal,swap,rot,rotg,dotc,omatcopy} \
    s{spr,rotm,rotmg,cnrm2} icamax
}

test_the_projects_workloads_name_valid_calls() {
  local benchmarks kind
  benchmarks=$(configured CMAKE_HOME_DIRECTORY)/benchmarks
  command -v python3 >/dev/null || return 0
  for kind in gpu cpu; do
    expect 0 python3 "$benchmarks/random_jobs.py" 1 2000 --device $kind
    cat "$work/stdout" "$benchmarks"/{"$kind"-jobs,factorisations,{,cpu-}{networks,spectra}}.txt >"$work/jobs"
    # The workload is read before the peer's name is.
    expect 2 "$hone" bench --workload "$work/jobs" --peers nonesuch
    has stderr 'is no peer'
  done
}

test_a_call_that_hone_refuses_reaches_no_peer() {
  expect 1 "${quick[@]}" --peers openblas --csv - sgemm 8 8 8 ldc=4
  has stderr 'elements of .* overlap'
  lacks stdout OpenBLAS
}

test_a_routine_that_the_peer_lacks_leaves_a_gap() {
  expect 0 "${quick[@]}" --peers openblas haxpy 1001 sscal 1001 inc=-1 strsv 37 alpha=2
  has stdout "^sscal 1001 inc=-1$figures +-$"
  has stdout "^strsv 37 alpha=2$figures +-$"
  has stdout "^haxpy 1001$figures +-$"
}

test_clblast_where_it_is_installed() {
  if ! "${quick[@]}" --peers clblast saxpy 1001 >"$work/stdout" 2>"$work/stderr"; then
    has stderr 'cannot compare with CLBlast: (libclblast.so.1 cannot be loaded|.*drop-in)'
    return
  fi
  has stdout "^saxpy 1001$figures$ratio$"
}

test_the_drop_in_is_not_taken_for_clblast() {
  expect 1 env LD_LIBRARY_PATH="$build/lib/hone" "${quick[@]}" --peers clblast saxpy 1001
  has stderr "Hone's own drop-in"
  expect 0 env LD_LIBRARY_PATH="$build/lib/hone" "${quick[@]}" saxpy 1001
  has stderr "leaving out CLBlast"
  lacks stdout CLBlast
}

test_one_wrong_element_is_a_failure() {
  cat >"$work/wrong.c" <<'END'
void saxpy_(const int *n, const float *alpha, const float *x, const int *incx, float *y) {
  for (int i = 0; i < *n - 1; i++)
    y[i] += *alpha * x[i * *incx];
}
END
  expect 0 "$(configured CMAKE_C_COMPILER)" -shared -fPIC "$work/wrong.c" -o "$work/libopenblas.so.0"
  expect 4 env LD_LIBRARY_PATH="$work" "${quick[@]}" --peers openblas saxpy 1001 saxpy 2000003
  has stdout "^saxpy 1001$figures +results differ$"
  has stdout "^saxpy 2000003$figures +results differ$"
  has stderr "saxpy 1001: the result differs from OpenBLAS's"
}

test_pins_are_timed_where_they_apply() {
  expect 0 "$hone" explain sgemm 33 20 47 tn
  local solver parameters
  solver=$(sed -n 's/^solver  *//p' "$work/stdout")
  parameters=$(sed -n 's/^parameters  *//p' "$work/stdout")
  expect 0 "${quick[@]}" --peers none --pin "$solver $parameters" --pin "${solver^^} $parameters" \
    sgemm 33 20 47 tn saxpy 1001
  has stdout "^  pinned$figures  $solver $parameters$"
  lacks stdout '^peer'
  [[ $(grep -c '^  pinned' "$work/stdout") == 2 ]] || fail "each pin must have one row"

  expect 2 "${quick[@]}" --pin "$solver no_such_parameter=1" saxpy 1001 sgemm 33 20 47
  has stderr '--pin: .*no_such_parameter'
  expect 2 "${quick[@]}" --pin "gemm:$solver" saxpy 1001
  has stderr 'none of the problems'
}

test_the_run_goes_on_after_a_problem_too_large() {
  expect 1 "${quick[@]}" --peers none saxpy 9000000000000 saxpy 1001
  has stderr 'saxpy 9000000000000: an operand needs [0-9]+ MiB'
  has stdout "^saxpy 1001$figures$"
}

test_every_precision_of_gemm_is_checked() {
  local precision
  for precision in bf16 i8 tf32 split f16acc; do
    expect 0 "${quick[@]}" --peers openblas "${precision}gemm" 33 20 47 tn
    has stdout "^${precision}gemm 33 20 47 tn$figures($ratio| +-)$"
  done
}

test_a_pin_may_name_only_a_solver() {
  expect 0 "$hone" explain saxpy 1001
  local solver parameters
  solver=$(sed -n 's/^solver  *//p' "$work/stdout")
  parameters=$(sed -n 's/^parameters  *//p' "$work/stdout")
  expect 0 "${quick[@]}" --peers none --pin "map:$solver" --csv - saxpy 1001
  has stdout ",Hone,map:$solver,$solver $parameters,right,"
}

# timed_problems ARGUMENT...: leaves the problems that were timed on one line of stdout.
timed_problems() {
  expect 0 "${quick[@]}" --peers none --csv "$work/timed.csv" "$@"
  sed 1d "$work/timed.csv" | cut -d, -f1 | paste -sd, >"$work/stdout"
}

test_ranges_and_workloads() {
  timed_problems saxpy 100..300 saxpy 10..30+10 saxpy 1..4x1.2
  has stdout '^saxpy 100,saxpy 200,saxpy 300,saxpy 10,saxpy 20,saxpy 30,saxpy 1,saxpy 2,saxpy 3,saxpy 4$'
  timed_problems scal
  has stdout '^sscal [0-9]+$'
  printf '# two sweeps\nsgemv 21..42 t\nSGEMV, 37, 21..42\n' >"$work/problems"
  timed_problems --workload "$work/problems" saxpy 1001
  has stdout '^sgemv 21 21 t,sgemv 42 42 t,sgemv 37 21,sgemv 37 42,saxpy 1001$'
}

test_bad_ranges_are_refused() {
  local range
  for range in 8..4 0..4 4.. ..4 4..8+0 4..8x1 4..8x 4..8xinf 4..8-1 4...8; do
    expect 2 "$hone" bench saxpy "$range"
    has stderr 'is no rising range'
  done
  expect 2 "$hone" bench sger 4..8 4..16
  has stderr 'one range'
  expect 2 "$hone" bench saxpy 1..1000000+1
  has stderr 'over 4096 sizes'
  expect 2 "$hone" bench sgemm 4..8 5
  has stderr 'incomplete'
}

test_saved_results_give_the_same_files() {
  expect 0 "${quick[@]}" --peers openblas --save "$work/first.json" --plots "$work/plots" \
    saxpy 1001..4004 sdot 1001
  has stdout '^memory +[0-9.]+ GB/s'
  has stdout '^vs OpenBLAS: geometric mean [0-9.]+x over 4 problems'
  has plots/saxpy-N.svg '>memory bandwidth, [0-9.]+ GB/s<'
  has plots/sdot.svg '<title>OpenBLAS, sdot 1001: '
  expect 0 "$hone" bench --from "$work/first.json" --json
  is_json hone-bench '[.results[].timings[].outcome] == [range(8) | "right"]'
  cmp "$work/stdout" "$work/first.json" || fail "the results changed when they were read back"
}

test_a_file_that_cannot_be_written_stops_the_run() {
  expect 1 "${quick[@]}" --peers none --csv "$work/absent/out.csv" saxpy 1001 saxpy 2002
  has stderr 'absent/out.csv'
  lacks stdout .
}

# earlier_run: a folder that holds only out.csv, for its owner alone.
earlier_run() {
  rm -rf "$work/saved"
  mkdir "$work/saved"
  out=$work/saved/out.csv
  echo earlier >"$out"
  chmod 600 "$out"
}

test_a_run_that_times_nothing_replaces_nothing() {
  earlier_run
  echo earlier | tee "$work"/saved/{out.json,out.html} >"$work/saved/saxpy.svg"
  expect 1 "${quick[@]}" --peers none saxpy 9000000000000 --csv "$out" --plots "$work/saved" \
    --save "$work/saved/out.json" --report "$work/saved/out.html"
  has stderr 'nothing was timed for .*out.json'
  [[ $(cat "$work"/saved/* | uniq -c | xargs) == '4 earlier' ]] || fail "a file was changed"
}

test_only_a_whole_run_gives_up_the_earlier_file() {
  earlier_run
  expect 1 "${quick[@]}" --peers none --csv "$out" saxpy 1001 saxpy 9000000000000
  has stderr 'kept in .*out.previous.csv'
  has saved/out.csv '^saxpy 1001,.*right'
  has saved/out.previous.csv '^earlier$'
  [[ $(stat -c %a "$work"/saved/* | xargs) == '600 600' ]] || fail "other files or modes are left"
  earlier_run
  expect 0 "${quick[@]}" --peers none --csv "$out" saxpy 1001 saxpy 2002
  has saved/out.csv '^saxpy 2002,'
  [[ $(ls -A "$work/saved") == out.csv ]] || fail "another file is left"
}

# stop_run SIGNAL FILE CODE: stops a long run once that file holds a timing.
stop_run() {
  last_command="bench, stopped by SIG$1"
  "${quick[@]}" --peers none --csv "$out" saxpy 1001..5000+1 >"$work/stdout" 2>"$work/stderr" &
  local run=$! code=0
  while kill -0 "$run" && ! grep -qs right "$out" "$work/saved/$2"; do sleep 0.05; done
  kill "-$1" "$run"
  wait "$run" 2>/dev/null || code=$?
  ((code == $3)) || fail "the exit code is $code, not $3"
  has "saved/$2" '^saxpy 1001,.*right'
}

test_a_stopped_run_keeps_both_results() {
  earlier_run
  stop_run KILL out.partial.csv 137
  has saved/out.csv '^earlier$'
  stop_run TERM out.partial-2.csv 130
  has stderr 'results so far are in .*out.partial-2.csv'
  has saved/out.csv '^earlier$'
  rm "$out"
  stop_run KILL out.csv 137
}

test_a_workload_is_neither_overwritten_nor_recorded_into() {
  echo 'saxpy 1001..2002' >"$work/problems"
  expect 2 "${quick[@]}" --peers none -w "$work/problems" --csv "$work/./problems"
  has stderr 'would overwrite an input'
  expect 0 env HONE_RECORD="$work/problems" "${quick[@]}" --peers none -w "$work/problems"
  expect 2 env HONE_RECORD="$work/problems" "${quick[@]}" --csv "$work/problems" saxpy 1001
  has stderr 'HONE_RECORD: .* one file'
  [[ $(<"$work/problems") == 'saxpy 1001..2002' ]] || fail "the workload was changed"
}

run_tests
