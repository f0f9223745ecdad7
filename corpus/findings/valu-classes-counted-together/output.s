	.amdgcn_target "amdgcn-amd-amdpal--gfx1250"
	.text
	.globl	store_sum                       ; -- Begin function store_sum
	.p2align	8
	.type	store_sum,@function
store_sum:                              ; @store_sum
; %bb.0:
	s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 2
	s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 25, 1), 1
	v_fmac_f64_e32 v[6:7], v[2:3], v[4:5]
	v_mov_b32_e32 v2, 0
	s_wait_alu depctr_va_vdst(1)
	global_store_b64 v[0:1], v[6:7], off
	s_wait_alu depctr_va_vdst(0)
	global_store_b32 v[8:9], v2, off
	s_endpgm
.Lfunc_end0:
	.size	store_sum, .Lfunc_end0-store_sum
                                        ; -- End function
	.set store_sum.num_vgpr, 10
	.set store_sum.num_agpr, 0
	.set store_sum.numbered_sgpr, 0
	.set store_sum.num_named_barrier, 0
	.set store_sum.private_seg_size, 0
	.set store_sum.uses_vcc, 0
	.set store_sum.uses_flat_scratch, 0
	.set store_sum.has_dyn_sized_stack, 0
	.set store_sum.has_recursion, 0
	.set store_sum.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 60
; TotalNumSgprs: 0
; NumVgprs: 10
; ScratchSize: 0
; MemoryBound: 1
; FloatMode: 240
; IeeeMode: 0
; LDSByteSize: 0 bytes/workgroup (compile time only)
; SGPRBlocks: 0
; VGPRBlocks: 0
; NumSGPRsForWavesPerEU: 1
; NumVGPRsForWavesPerEU: 10
; NamedBarCnt: 0
; Occupancy: 16
; WaveLimiterHint : 1
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 0
; COMPUTE_PGM_RSRC2:USER_SGPR: 0
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 1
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
	.amd_amdgpu_isa "amdgcn-amd-amdpal--gfx1250"
	.amdgpu_pal_metadata
---
amdpal.pipelines:
  - .hardware_stages:
      .cs:
        .entry_point:    _amdgpu_cs_main
        .entry_point_symbol: store_sum
        .scratch_memory_size: 0
        .sgpr_count:     0x1
        .vgpr_count:     0xa
    .registers:
      '0x2e00 (COMPUTE_DISPATCH_INITIATOR)': 0x8000
      '0x2e12 (COMPUTE_PGM_RSRC1)': 0xc00f0000
      '0x2e13 (COMPUTE_PGM_RSRC2)': 0x380
...
	.end_amdgpu_pal_metadata
