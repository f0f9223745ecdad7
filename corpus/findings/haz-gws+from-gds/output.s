	.amdgcn_target "amdgcn-amd-amdpal--gfx1100"
	.text
	.globl	append_then_order               ; -- Begin function append_then_order
	.p2align	8
	.type	append_then_order,@function
append_then_order:                      ; @append_then_order
; %bb.0:
	s_mov_b32 m0, s0
	ds_append v3 gds
	; sched_barrier mask(0x00000000)
	flat_store_b32 v[0:1], v2
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(1)
	ds_ordered_count v0, v2 offset:772 gds
	s_waitcnt lgkmcnt(0)
	s_nop 0
	s_endpgm
.Lfunc_end0:
	.size	append_then_order, .Lfunc_end0-append_then_order
                                        ; -- End function
	.set append_then_order.num_vgpr, 4
	.set append_then_order.num_agpr, 0
	.set append_then_order.numbered_sgpr, 1
	.set append_then_order.num_named_barrier, 0
	.set append_then_order.private_seg_size, 0
	.set append_then_order.uses_vcc, 0
	.set append_then_order.uses_flat_scratch, 0
	.set append_then_order.has_dyn_sized_stack, 0
	.set append_then_order.has_recursion, 0
	.set append_then_order.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 44
; TotalNumSgprs: 1
; NumVgprs: 4
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 0
; LDSByteSize: 0 bytes/workgroup (compile time only)
; SGPRBlocks: 0
; VGPRBlocks: 0
; NumSGPRsForWavesPerEU: 1
; NumVGPRsForWavesPerEU: 4
; Occupancy: 16
; WaveLimiterHint : 0
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 0
; COMPUTE_PGM_RSRC2:USER_SGPR: 0
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 0
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 0
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 0
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 0
	.text
	.p2alignl 7, 3214868480
	.fill 96, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 0
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 0
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.amd_amdgpu_isa "amdgcn-amd-amdpal--gfx1100"
	.amdgpu_pal_metadata
---
amdpal.pipelines:
  - .hardware_stages:
      .cs:
        .entry_point:    _amdgpu_cs_main
        .entry_point_symbol: append_then_order
        .scratch_memory_size: 0
        .sgpr_count:     0x1
        .vgpr_count:     0x4
    .registers:
      '0x2e00 (COMPUTE_DISPATCH_INITIATOR)': 0x8000
      '0x2e12 (COMPUTE_PGM_RSRC1)': 0xe02f0000
      '0x2e13 (COMPUTE_PGM_RSRC2)': 0
...
	.end_amdgpu_pal_metadata
