#!/usr/bin/env bash
# Usage: oss-fuzz/check.sh libfuzzer|afl address|undefined OUT SECONDS
# Applies OSS-Fuzz's check_build conditions to each target in OUT. Then runs all targets in parallel
# for SECONDS, within ClusterFuzz's limits. Their logs and artifacts are written to OUT.runs.
set -uo pipefail

engine=$1 sanitizer=$2 out=$(realpath "$3") seconds=$4
limit_mb=2560
export ASAN_OPTIONS=detect_leaks=1:quarantine_size_mb=10:handle_abort=1
export UBSAN_OPTIONS=print_stacktrace=1:silence_unsigned_overflow=1:halt_on_error=1
if [[ $engine == afl ]]; then
  ASAN_OPTIONS=abort_on_error=1:symbolize=0:quarantine_size_mb=10
  export AFL_SKIP_CPUFREQ=1 AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1 AFL_NO_AFFINITY=1 AFL_NO_UI=1 \
    AFL_FAST_CAL=1 AFL_FORKSRV_INIT_TMOUT=30000
fi

# assert_command MESSAGE COMMAND...: prints MESSAGE and exits with 1 if COMMAND fails.
assert_command() {
  "${@:2}" && return
  echo "FAILED: $name: $1. See $PWD"
  exit 1
}

check_binary() {
  local asan_count ubsan_count
  assert_command "the binary has no entry point" grep -q LLVMFuzzerTestOneInput "$fuzzer"
  assert_command "the .options file is missing" test -s "$fuzzer.options"
  assert_command "the seed corpus is missing" unzip -qo "${fuzzer}_seed_corpus.zip" -d corpus
  assert_command "the binary needs shared libraries other than glibc's" test -z \
    "$(readelf -d "$fuzzer" | grep NEEDED | grep -vE '\[(ld-linux.*|lib(c|m|dl|rt|pthread|resolv))\.so')"
  read -r asan_count ubsan_count < <(llvm-objdump-22 -d --no-show-raw-insn "$fuzzer" |
    grep -E '<__(a|ub)san' |
    awk '/call.*<__asan/ {a++} /call.*<__ubsan/ {u++} END {print a + 0, u + 0}')
  if [[ $sanitizer == address ]]; then
    assert_command "the binary has $asan_count ASan calls and $ubsan_count UBSan calls" \
      test "$asan_count" -ge 1000 -a "$ubsan_count" -le 200
  else
    assert_command "the binary has $asan_count ASan calls and $ubsan_count UBSan calls" \
      test "$asan_count" -eq 0 -a "$ubsan_count" -ge 168
  fi
}

run_libfuzzer() {
  local command=("$fuzzer" -rss_limit_mb="$limit_mb" -timeout=25 -len_control=0 -reduce_inputs=0)
  "${command[@]}" -seed=1337 -runs=4 &>start.log
  assert_command "the fuzzer does not complete 4 runs" grep -q 'Done 4 runs' start.log
  assert_command "the binary has fewer than 100 coverage counters" \
    grep -qE 'Loaded [0-9]+ modules +\([0-9]{3,} inline' start.log
  assert_command "a seed fails" "${command[@]}" -runs=0 corpus 2>seeds.log
  assert_command "the fuzzer exited with an error" \
    "${command[@]}" -max_total_time="$seconds" -print_final_stats=1 corpus 2>run.log
  run_count=$(awk '/number_of_executed_units/ {print $2}' run.log)
  peak_mb=$(awk '/peak_rss_mb/ {print $2}' run.log)
}

run_afl() {
  afl-fuzz -i corpus -o afl -t 25000 -V "$seconds" -- "$fuzzer" &>run.log &
  peak_mb=0
  while kill -0 $! 2>/dev/null; do
    for pid in $(pgrep -xf "$fuzzer"); do
      kb=$(awk '/VmHWM/ {print $2}' "/proc/$pid/status" 2>/dev/null)
      ((${kb:-0} / 1024 <= peak_mb)) || peak_mb=$((kb / 1024))
    done
    sleep 1
  done
  assert_command "afl-fuzz cannot start the fuzzer" grep -q 'All set and ready to roll' run.log
  assert_command "a seed fails" test -z "$(grep 'results in a crash' run.log)"
  assert_command "the fuzzer crashed or hung" test -z "$(find afl/default/{crashes,hangs} -name 'id*')"
  assert_command "the peak RSS of $peak_mb MB exceeds $limit_mb MB" test "$peak_mb" -le "$limit_mb"
  run_count=$(awk '/execs_done/ {print $3}' afl/default/fuzzer_stats)
}

jobs=()
for fuzzer in "$out"/*_fuzzer; do
  name=${fuzzer##*/}
  rm -rf "$out.runs/$name"
  mkdir -p "$out.runs/$name"
  (
    cd "$out.runs/$name" || exit
    check_binary
    if [[ $engine == afl ]]; then run_afl; else run_libfuzzer; fi
    echo "passed: $name: $run_count runs, at most $peak_mb MB"
  ) &
  jobs+=($!)
done
status=0
for job in "${jobs[@]}"; do wait "$job" || status=1; done
exit "$status"
