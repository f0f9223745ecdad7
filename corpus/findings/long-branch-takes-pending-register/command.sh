#!/bin/sh
cd "$(dirname "$0")" || exit
/usr/lib/llvm-22/bin/llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -O2 -amdgpu-s-branch-bits=5 < program.ll
