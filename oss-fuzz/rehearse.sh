#!/usr/bin/env bash
# Usage: oss-fuzz/rehearse.sh libfuzzer|afl address|undefined DIRECTORY [SECONDS]
# Runs build.sh without Docker, with the variables of OSS-Fuzz's builder. Then moves $OUT to
# DIRECTORY/out, and runs check.sh on it.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=tools/setup.sh
source "$root/tools/setup.sh"
# shellcheck source=tools/compilers.sh
source "$root/tools/compilers.sh"
[[ $# -ge 3 && "$1 $2" =~ ^(libfuzzer|afl)\ (address|undefined)$ ]] || { sed -n '2s/^# //p' "$0" >&2 && exit 2; }
install_packages afl++ clang-22 libc6-dev libclang-rt-22-dev libmlir-22-dev libzstd-dev lld-22 \
  llvm-22-dev unzip zip zlib1g-dev

directory=$(realpath -m "$3")
[[ ! -e $directory/out ]] || { log_message "$directory/out already exists" && exit 2; }
export FUZZING_ENGINE=$1 SANITIZER=$2 SRC=$directory/src WORK=$directory/work OUT=$directory/built
mkdir -p "$SRC" "$WORK" "$OUT"
ln -sfn "$root" "$SRC/waitfuzz"

CFLAGS="-O1 -fno-omit-frame-pointer -gline-tables-only -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION"
if [[ $SANITIZER == address ]]; then
  CFLAGS+=" -fsanitize=address -fsanitize-address-use-after-scope"
else
  checks=array-bounds,bool,builtin,enum,function,integer-divide-by-zero,null,object-size,return
  checks+=,returns-nonnull-attribute,shift,signed-integer-overflow,unreachable,vla-bound,vptr
  CFLAGS+=" -fsanitize=$checks,unsigned-integer-overflow -fno-sanitize-recover=$checks"
fi
if [[ $FUZZING_ENGINE == libfuzzer ]]; then
  CFLAGS+=" -fsanitize=fuzzer-no-link"
  LIB_FUZZING_ENGINE=-fsanitize=fuzzer
else
  # Replaces afl-clang-fast, which Debian builds for a clang that is too old.
  CFLAGS+=" -fsanitize-coverage=trace-pc-guard"
  LIB_FUZZING_ENGINE="/usr/lib/afl/libAFLDriver.a /usr/lib/afl/afl-compiler-rt.o"
fi
gcc=$(find_gcc)
CXXFLAGS="$CFLAGS -stdlib=libc++ --gcc-install-dir=$(get_gcc_directory "$gcc")"
export CC=clang-22 CXX=clang++-22 CFLAGS CXXFLAGS LIB_FUZZING_ENGINE

bash -eu "$root/oss-fuzz/build.sh"
mv "$OUT" "$directory/out"
exec "$root/oss-fuzz/check.sh" "$FUZZING_ENGINE" "$SANITIZER" "$directory/out" "${4:-10}"
