#!/bin/sh
cd "$(dirname "$0")" || exit
clang-23 -x ir --target=amdgcn-amd-amdhsa -mcpu=gfx700 -nogpulib -w -S -fno-discard-value-names -fno-crash-diagnostics -Xclang -disable-llvm-passes -O0 -mllvm -global-isel -o - - < program.ll
