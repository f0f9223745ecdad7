; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -mattr=+cumode -O2 < %s | FileCheck %s

; MM-10-WG, this may run while an access from before a release is in flight
; CHECK: s_waitcnt_vscnt null, 0x0{{$}}
; CHECK: global_store_b32

define amdgpu_kernel void @k0(ptr addrspace(1) %in, i32 %n) {
entry:
  br label %loop0
loop0:
  store atomic i32 0, ptr addrspace(1) %in syncscope("workgroup") release, align 4
  %v3 = icmp ult i32 0, %n
  br i1 %v3, label %loop0, label %loop0.exit
loop0.exit:
  ret void
}
