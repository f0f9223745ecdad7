#!/bin/sh
cd "$(dirname "$0")" || exit
/usr/lib/llvm-22/bin/mlir-opt program.mlir --convert-amdgpu-to-rocdl=chipset=gfx600 | /usr/lib/llvm-22/bin/mlir-translate --mlir-to-llvmir | /usr/lib/llvm-22/bin/llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx600 -O2
