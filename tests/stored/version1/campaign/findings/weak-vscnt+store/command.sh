#!/bin/sh
cd "$(dirname "$0")" || exit
/usr/lib/llvm-22/bin/mlir-opt program.mlir --convert-amdgpu-to-rocdl=chipset=gfx1010
