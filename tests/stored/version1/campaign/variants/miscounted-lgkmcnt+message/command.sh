#!/bin/sh
cd "$(dirname "$0")" || exit
/usr/lib/llvm-22/bin/llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -x=mir -O2 -run-pass=si-insert-waitcnts -verify-machineinstrs < program.mir
