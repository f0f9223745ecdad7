#!/bin/sh
cd "$(dirname "$0")" || exit
clang-23 -x ir --target=amdgcn-- -mcpu=gfx1250 -nogpulib -w -S -fno-discard-value-names -fno-crash-diagnostics -Xclang -disable-llvm-passes -O2 -o - - < program.ll
