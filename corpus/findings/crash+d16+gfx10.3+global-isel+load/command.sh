#!/bin/sh
cd "$(dirname "$0")" || exit
clang-23 -x ir --target=amdgcn-amd-amdhsa -mcpu=gfx1030 -nogpulib -w -S -fno-discard-value-names -fno-crash-diagnostics -Xclang -disable-llvm-passes -O3 -mllvm -global-isel -o - - < program.ll
