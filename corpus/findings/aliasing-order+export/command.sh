#!/bin/sh
cd "$(dirname "$0")" || exit
/usr/lib/llvm-22/bin/llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030 -O2 < program.ll
