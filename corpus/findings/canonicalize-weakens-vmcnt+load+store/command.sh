#!/bin/sh
cd "$(dirname "$0")" || exit
/usr/lib/llvm-22/bin/mlir-opt program.mlir --canonicalize --convert-amdgpu-to-rocdl=chipset=gfx600
