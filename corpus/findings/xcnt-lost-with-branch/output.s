	.section	.AMDGPU.config,"",@progbits
	.long	45096
	.long	0
	.long	165608
	.long	0
	.long	45100
	.long	0
	.long	165580
	.long	3
	.long	165584
	.long	3
	.long	4
	.long	0
	.long	8
	.long	0
	.text
	.globl	patch                           ; -- Begin function patch
	.p2align	8
	.type	patch,@function
patch:                                  ; @patch
; %bb.0:                                ; %entry
	global_wb
	v_nop
	s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 25, 1), 1 ;  msbs: dst=0 src0=0 src1=0 src2=0
	s_load_b32 s0, s[2:3], 0x0
	s_mov_b32 s1, exec_lo
	v_cmpx_eq_u32_e32 0, v1
; %bb.1:                                ; %then
	s_mul_i32 s2, s4, s4
	s_delay_alu instid0(SALU_CYCLE_1)
	v_mov_b32_e32 v0, s2
; %bb.2:                                ; %out
	s_or_b32 exec_lo, exec_lo, s1
	s_wait_kmcnt 0x0
	s_delay_alu instid0(VALU_DEP_1)
	v_add_f32_e32 v0, s0, v0
	; return to shader part epilog
.Lfunc_end0:
	.size	patch, .Lfunc_end0-patch
                                        ; -- End function
	.set .Lpatch.num_vgpr, 2
	.set .Lpatch.num_agpr, 0
	.set .Lpatch.numbered_sgpr, 5
	.set .Lpatch.num_named_barrier, 0
	.set .Lpatch.private_seg_size, 0
	.set .Lpatch.uses_vcc, 0
	.set .Lpatch.uses_flat_scratch, 0
	.set .Lpatch.has_dyn_sized_stack, 0
	.set .Lpatch.has_recursion, 0
	.set .Lpatch.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 68
; TotalNumSgprs: 5
; NumVgprs: 2
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 0
; LDSByteSize: 0 bytes/workgroup (compile time only)
; SGPRBlocks: 0
; VGPRBlocks: 0
; NumSGPRsForWavesPerEU: 5
; NumVGPRsForWavesPerEU: 2
; NamedBarCnt: 0
; Occupancy: 16
; WaveLimiterHint : 0
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 0
; COMPUTE_PGM_RSRC2:USER_SGPR: 0
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 0
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 0
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 0
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 0
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 0
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 0
	.set amdgpu.max_num_named_barrier, 0
	.section	.AMDGPU.csdata,"",@progbits
	.section	".note.GNU-stack","",@progbits
	.addrsig
	.amd_amdgpu_isa "amdgcn-unknown-unknown-unknown-gfx1250"
