#!/bin/sh
cd "$(dirname "$0")" || exit
llc-21 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -mattr=+cumode -O2 < program.ll
