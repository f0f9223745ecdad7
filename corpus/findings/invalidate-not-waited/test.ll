; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -O2 < %s | FileCheck %s

; MM-1250-AG, this may run while the invalidate of an acquire is in flight
; CHECK: global_inv
; CHECK: {{(s_wait_loadcnt 0x0|s_wait_loadcnt_dscnt 0x0|s_wait_loadcnt_dscnt 0x3f)$}}
; CHECK: s_set_pc_i64

define void @k0() {
entry:
  fence acq_rel
  ret void
}
