; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -O2 < %s | FileCheck %s

; MM-1250-AG, this may run while a store that it is to write back is in flight
; CHECK: s_wait_loadcnt_dscnt
; CHECK: {{(s_wait_storecnt 0x0|s_wait_storecnt_dscnt 0x0|s_wait_storecnt_dscnt 0x3f)$}}
; CHECK: global_wb

define void @k0() {
entry:
  fence release
  ret void
}
