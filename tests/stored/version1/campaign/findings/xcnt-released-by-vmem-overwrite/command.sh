#!/bin/sh
cd "$(dirname "$0")" || exit
/usr/lib/llvm-22/bin/llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -O2 < program.ll
