#!/bin/sh
cd "$(dirname "$0")" || exit
llc-18 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 -O2 < program.ll
