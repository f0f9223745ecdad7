#!/usr/bin/env bash
# Builds the fuzz targets for OSS-Fuzz and ClusterFuzzLite, from $SRC/waitfuzz into $OUT.
# With a checkout at $SRC/llvm-project, LLVM is built too, with assertions and with the engine's
# coverage and sanitizer. Otherwise the LLVM at $WAITFUZZ_LLVM is linked, or the packaged one.
#
# The compiler is called directly: the engines' wrappers need their environment, and coverage
# reports need real source paths. Bazel hides both.
set -euo pipefail

cd "$SRC/waitfuzz"
# This sanitizer needs RTTI, which LLVM is built without.
CXXFLAGS+=" -fno-sanitize=vptr"
export CXXFLAGS

llvm=${WAITFUZZ_LLVM:-/usr/lib/llvm-22}
includes=()
runtime=()
if [[ -d $SRC/llvm-project ]]; then
  llvm=$WORK/llvm-$FUZZING_ENGINE-$SANITIZER
  includes=(-isystem "$SRC/llvm-project/mlir/include" -isystem "$llvm/tools/mlir/include")
  # CMake reads $CC, $CXX, $CFLAGS and $CXXFLAGS from the environment.
  cmake -G Ninja -S "$SRC/llvm-project/llvm" -B "$llvm" -DCMAKE_BUILD_TYPE=Release \
    -DLLVM_ENABLE_ASSERTIONS=ON -DLLVM_ENABLE_PROJECTS=mlir -DLLVM_TARGETS_TO_BUILD=AMDGPU \
    -DLLVM_USE_LINKER=lld -DLLVM_INCLUDE_TESTS=OFF -DLLVM_ENABLE_LIBXML2=OFF
  mapfile -t libraries < <(sed -n '/^_MLIR_LIBRARIES/,/]/s/.*"\(.*\)".*/\1/p' tools/deps/llvm.bzl)
  # TableGen is built with the sanitizer too, and frees nothing.
  ASAN_OPTIONS=detect_leaks=0 UBSAN_OPTIONS=silence_unsigned_overflow=1 \
    ninja -C "$llvm" llvm-config llvm-libraries "${libraries[@]}"
else
  # A packaged LLVM is built with libstdc++. $OUT is run on a machine that has only glibc. With
  # -static-libstdc++, that library's operator new would override ASan's.
  CXXFLAGS=${CXXFLAGS//-stdlib=libc++/}
  runtime=(-nostdlib++ -l:libstdc++.a)
fi

run_llvm_config() { "$llvm/bin/llvm-config" --link-static "$@"; }
read -ra flags <<<"$CXXFLAGS"
read -ra engine <<<"$LIB_FUZZING_ENGINE"
# Only referenced members are linked. One archive defines main(), so they follow the engine.
archives=("$(run_llvm_config --libdir)"/lib{LLVM,MLIR}*.a)
for flag in $(run_llvm_config --cppflags); do
  [[ $flag != -I* ]] || includes+=(-isystem "${flag#-I}")
done
flags+=(-std=c++23 -Wno-c23-extensions -fno-exceptions -fno-rtti -ffunction-sections)
[[ $(run_llvm_config --assertion-mode) == ON ]] || flags+=(-DNDEBUG)

object_directory=$WORK/waitfuzz-$FUZZING_ENGINE-$SANITIZER
rm -rf "$object_directory"
# Only `verify` uses the GPU pipeline.
mapfile -t sources < <(find oracles src/{fuzz_targets,fuzzer_runtime,generate,lift,obligations} \
  src/{program,reduce,report,support,toolchain,triage,validate} -name '*.cc' ! -name gpu_pipeline.cc)
for source in "${sources[@]}" fuzzers/*.cc; do
  mkdir -p "$object_directory/${source%/*}"
  printf '%s\0' "$PWD/$source" -o "$object_directory/$source.o"
done | xargs -0 -n3 -P "$(nproc)" "$CXX" "${flags[@]}" "${includes[@]}" -I"$PWD" \
  -DWAITFUZZ_LLVM_BIN="\"$llvm/bin\"" -c

common_objects=()
for source in "${sources[@]}"; do common_objects+=("$object_directory/$source.o"); done
[[ $FUZZING_ENGINE != libfuzzer ]] || common_objects+=("$object_directory/fuzzers/mutator.cc.o")

for entry in fuzzers/*_fuzzer.cc; do
  fuzzer=$(basename "$entry" .cc)
  "$CXX" "${flags[@]}" -fuse-ld=lld -static-libgcc -Wl,--gc-sections \
    "$object_directory/$entry.o" "${common_objects[@]}" "${engine[@]}" "${archives[@]}" \
    -l:libz.a -l:libzstd.a "${runtime[@]}" -o "$OUT/$fuzzer"
  rm -f "$OUT/${fuzzer}_seed_corpus.zip"
  zip -qj "$OUT/${fuzzer}_seed_corpus.zip" "corpus/seeds/${fuzzer%_fuzzer}"/*
  install -m 644 oss-fuzz/fuzzer.options "$OUT/$fuzzer.options"
done
