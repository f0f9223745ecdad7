; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1100 -O2 < %s | FileCheck %s

; HAZ-ORDERED-COUNT, this ordered count has one VGPR as source and destination, and may be replayed
; CHECK: s_mov_b32
; CHECK: a
; CHECK: ds_ordered_count
; CHECK: s_endpgm

declare i32 @llvm.amdgcn.ds.ordered.add(ptr addrspace(2), i32, i32, i32, i1, i32, i1, i1)
define amdgpu_cs void @allocate_index(i32 %step, ptr addrspace(2) inreg %counter) {
entry:
  %index = call i32 @llvm.amdgcn.ds.ordered.add(ptr addrspace(2) %counter, i32 %step, i32 0, i32 0, i1 false, i32 16777217, i1 true, i1 true)
  ret void
}
