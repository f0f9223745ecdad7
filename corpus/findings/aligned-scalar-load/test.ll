; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -mattr=+xnack -O2 < %s | FileCheck %s

; HAZ-SMEM-REPLAY, this scalar load of several dwords overwrites its own address, and XNACK may replay it
; CHECK-NOT: {{s_waitcnt lgkmcnt\(0\)([[:space:]]|.)*s_load_dwordx2 s\[0:1\], s\[0:1\], 0x0}}

define amdgpu_kernel void @load_pointer(ptr addrspace(4) %table) {
  %pointer = load ptr addrspace(1), ptr addrspace(4) %table, align 8
  store i32 0, ptr addrspace(1) %pointer
  ret void
}
