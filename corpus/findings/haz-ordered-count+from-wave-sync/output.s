	.amdgcn_target "amdgcn-amd-amdpal--gfx1100"
	.text
	.globl	allocate_index                  ; -- Begin function allocate_index
	.p2align	8
	.type	allocate_index,@function
allocate_index:                         ; @allocate_index
; %bb.0:                                ; %entry
	s_mov_b32 m0, s0
	ds_ordered_count v0, v0 offset:772 gds
	s_waitcnt lgkmcnt(0)
	s_nop 0
	s_endpgm
.Lfunc_end0:
	.size	allocate_index, .Lfunc_end0-allocate_index
                                        ; -- End function
	.set allocate_index.num_vgpr, 1
	.set allocate_index.num_agpr, 0
	.set allocate_index.numbered_sgpr, 1
	.set allocate_index.num_named_barrier, 0
	.set allocate_index.private_seg_size, 0
	.set allocate_index.uses_vcc, 0
	.set allocate_index.uses_flat_scratch, 0
	.set allocate_index.has_dyn_sized_stack, 0
	.set allocate_index.has_recursion, 0
	.set allocate_index.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 24
; TotalNumSgprs: 1
; NumVgprs: 1
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 0
; LDSByteSize: 0 bytes/workgroup (compile time only)
; SGPRBlocks: 0
; VGPRBlocks: 0
; NumSGPRsForWavesPerEU: 1
; NumVGPRsForWavesPerEU: 1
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
        .entry_point_symbol: allocate_index
        .scratch_memory_size: 0
        .sgpr_count:     0x1
        .vgpr_count:     0x1
    .registers:
      '0x2e00 (COMPUTE_DISPATCH_INITIATOR)': 0x8000
      '0x2e12 (COMPUTE_PGM_RSRC1)': 0xe02f0000
      '0x2e13 (COMPUTE_PGM_RSRC2)': 0
...
	.end_amdgpu_pal_metadata
