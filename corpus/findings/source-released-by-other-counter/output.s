	.amdgcn_target "amdgcn-amd-amdhsa--gfx1200"
	.amdhsa_code_object_version 6
	.text
	.globl	k0                              ; -- Begin function k0
	.p2align	8
	.type	k0,@function
k0:                                     ; @k0
; %bb.0:                                ; %entry
	s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 2
	s_mov_b32 s32, 32
	s_mov_b64 s[10:11], s[6:7]
                                        ; implicit-def: $vgpr40 : SGPR spill to VGPR lane
	v_writelane_b32 v40, s10, 0
	v_writelane_b32 v40, s11, 1
	v_writelane_b32 v40, s4, 2
	v_writelane_b32 v40, s5, 3
	s_mov_b64 s[6:7], s[2:3]
	v_writelane_b32 v40, s6, 4
	v_writelane_b32 v40, s7, 5
	s_mov_b64 s[4:5], s[0:1]
	v_readlane_b32 s0, v40, 2
	v_readlane_b32 s1, v40, 3
	s_wait_alu depctr_sa_sdst(0)
	v_writelane_b32 v40, s4, 6
	v_writelane_b32 v40, s5, 7
	v_mov_b32_e32 v31, v0
	s_wait_alu depctr_va_vdst(0)
	scratch_store_b32 off, v31, off offset:12 ; 4-byte Folded Spill
	s_load_b64 s[2:3], s[0:1], 0x0
	s_wait_kmcnt 0x0
	v_writelane_b32 v40, s2, 8
	v_writelane_b32 v40, s3, 9
	s_load_b64 s[2:3], s[0:1], 0x8
	s_wait_kmcnt 0x0
	v_writelane_b32 v40, s2, 10
	v_writelane_b32 v40, s3, 11
	s_mov_b64 s[2:3], 16
	s_wait_alu depctr_sa_sdst(0)
	s_add_nc_u64 s[8:9], s[0:1], s[2:3]
	v_writelane_b32 v40, s8, 12
	v_writelane_b32 v40, s9, 13
	s_getpc_b64 s[0:1]
	s_sext_i32_i16 s1, s1
	s_add_co_u32 s0, s0, callee@gotpcrel32@lo+8
	s_add_co_ci_u32 s1, s1, callee@gotpcrel32@hi+16
	s_load_b64 s[0:1], s[0:1], 0x0
	s_wait_kmcnt 0x0
	v_writelane_b32 v40, s0, 14
	v_writelane_b32 v40, s1, 15
	v_mov_b32_e32 v0, 0
	s_wait_alu depctr_va_vdst(0)
	scratch_store_b32 off, v0, off          ; 4-byte Folded Spill
                                        ; implicit-def: $sgpr12
                                        ; implicit-def: $sgpr13
                                        ; implicit-def: $sgpr14
                                        ; implicit-def: $sgpr15
	s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 0
	s_swappc_b64 s[30:31], s[0:1]
	s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 2
	scratch_load_b32 v31, off, off offset:12 ; 4-byte Folded Reload
	v_readlane_b32 s2, v40, 8
	v_readlane_b32 s3, v40, 9
	v_readlane_b32 s4, v40, 6
	v_readlane_b32 s5, v40, 7
	v_readlane_b32 s6, v40, 4
	v_readlane_b32 s7, v40, 5
	v_readlane_b32 s8, v40, 12
	v_readlane_b32 s9, v40, 13
	v_readlane_b32 s10, v40, 0
	v_readlane_b32 s11, v40, 1
	v_readlane_b32 s0, v40, 14
	v_readlane_b32 s1, v40, 15
	v_mov_b32_e32 v1, v0
	scratch_load_b32 v0, off, off           ; 4-byte Folded Reload
	s_wait_alu depctr_va_vdst(0)
	scratch_store_b32 off, v1, off offset:4 ; 4-byte Folded Spill
	s_wait_loadcnt 0x0
	global_load_b32 v1, v0, s[2:3]
	s_wait_loadcnt 0x0
	scratch_store_b32 off, v1, off offset:8 ; 4-byte Folded Spill
                                        ; implicit-def: $sgpr12
                                        ; implicit-def: $sgpr13
                                        ; implicit-def: $sgpr14
                                        ; implicit-def: $sgpr15
	s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 0
	s_wait_alu depctr_sa_sdst(0) depctr_va_sdst(0)
	s_swappc_b64 s[30:31], s[0:1]
	s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 2
	scratch_load_b32 v2, off, off offset:8  ; 4-byte Folded Reload
	scratch_load_b32 v1, off, off offset:4  ; 4-byte Folded Reload
	v_readlane_b32 s0, v40, 10
	v_readlane_b32 s1, v40, 11
                                        ; kill: def $vgpr3 killed $vgpr0 killed $exec
	scratch_load_b32 v0, off, off           ; 4-byte Folded Reload
	s_wait_loadcnt 0x1
	v_add_nc_u32_e64 v1, v1, v2
	s_wait_loadcnt 0x0
	s_wait_alu depctr_va_vdst(0)
	global_store_b32 v0, v1, s[0:1]
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel k0
		.amdhsa_group_segment_fixed_size 0
		.amdhsa_private_segment_fixed_size 32
		.amdhsa_kernarg_size 272
		.amdhsa_user_sgpr_count 8
		.amdhsa_user_sgpr_dispatch_ptr 1
		.amdhsa_user_sgpr_queue_ptr 1
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 1
		.amdhsa_user_sgpr_private_segment_size 0
		.amdhsa_wavefront_size32 1
		.amdhsa_uses_dynamic_stack 1
		.amdhsa_enable_private_segment 1
		.amdhsa_system_sgpr_workgroup_id_x 1
		.amdhsa_system_sgpr_workgroup_id_y 1
		.amdhsa_system_sgpr_workgroup_id_z 1
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 2
		.amdhsa_next_free_vgpr max(totalnumvgprs(k0.num_agpr, k0.num_vgpr), 1, 0)
		.amdhsa_next_free_sgpr max(k0.numbered_sgpr+2, 1, 0)-2
		.amdhsa_reserve_vcc 1
		.amdhsa_float_round_mode_32 0
		.amdhsa_float_round_mode_16_64 0
		.amdhsa_float_denorm_mode_32 3
		.amdhsa_float_denorm_mode_16_64 3
		.amdhsa_fp16_overflow 0
		.amdhsa_workgroup_processor_mode 1
		.amdhsa_memory_ordered 1
		.amdhsa_forward_progress 1
		.amdhsa_inst_pref_size 5
		.amdhsa_round_robin_scheduling 0
		.amdhsa_exception_fp_ieee_invalid_op 0
		.amdhsa_exception_fp_denorm_src 0
		.amdhsa_exception_fp_ieee_div_zero 0
		.amdhsa_exception_fp_ieee_overflow 0
		.amdhsa_exception_fp_ieee_underflow 0
		.amdhsa_exception_fp_ieee_inexact 0
		.amdhsa_exception_int_div_zero 0
	.end_amdhsa_kernel
	.text
.Lfunc_end0:
	.size	k0, .Lfunc_end0-k0
                                        ; -- End function
	.set k0.num_vgpr, max(41, amdgpu.max_num_vgpr)
	.set k0.num_agpr, max(0, amdgpu.max_num_agpr)
	.set k0.numbered_sgpr, max(33, amdgpu.max_num_sgpr)
	.set k0.num_named_barrier, max(0, amdgpu.max_num_named_barrier)
	.set k0.private_seg_size, 32
	.set k0.uses_vcc, 1
	.set k0.uses_flat_scratch, 1
	.set k0.has_dyn_sized_stack, 1
	.set k0.has_recursion, 1
	.set k0.has_indirect_call, 1
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 588
; TotalNumSgprs: k0.numbered_sgpr+2
; NumVgprs: k0.num_vgpr
; ScratchSize: 32
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 0 bytes/workgroup (compile time only)
; SGPRBlocks: 0
; VGPRBlocks: (alignto(max(max(totalnumvgprs(k0.num_agpr, k0.num_vgpr), 1, 0), 1), 8)/8)-1
; NumSGPRsForWavesPerEU: max(k0.numbered_sgpr+2, 1, 0)
; NumVGPRsForWavesPerEU: max(totalnumvgprs(k0.num_agpr, k0.num_vgpr), 1, 0)
; Occupancy: occupancy(16, 24, 1536, 11, 16, max(k0.numbered_sgpr+extrasgprs(k0.uses_vcc, k0.uses_flat_scratch, 0), 1, 0), max(totalnumvgprs(k0.num_agpr, k0.num_vgpr), 1, 0))
; WaveLimiterHint : 0
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 1
; COMPUTE_PGM_RSRC2:USER_SGPR: 8
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 1
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 2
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
	.amdgpu_metadata
---
amdhsa.kernels:
  - .args:
      - .address_space:  global
        .name:           in
        .offset:         0
        .size:           8
        .value_kind:     global_buffer
      - .address_space:  global
        .name:           out
        .offset:         8
        .size:           8
        .value_kind:     global_buffer
      - .offset:         16
        .size:           4
        .value_kind:     hidden_block_count_x
      - .offset:         20
        .size:           4
        .value_kind:     hidden_block_count_y
      - .offset:         24
        .size:           4
        .value_kind:     hidden_block_count_z
      - .offset:         28
        .size:           2
        .value_kind:     hidden_group_size_x
      - .offset:         30
        .size:           2
        .value_kind:     hidden_group_size_y
      - .offset:         32
        .size:           2
        .value_kind:     hidden_group_size_z
      - .offset:         34
        .size:           2
        .value_kind:     hidden_remainder_x
      - .offset:         36
        .size:           2
        .value_kind:     hidden_remainder_y
      - .offset:         38
        .size:           2
        .value_kind:     hidden_remainder_z
      - .offset:         56
        .size:           8
        .value_kind:     hidden_global_offset_x
      - .offset:         64
        .size:           8
        .value_kind:     hidden_global_offset_y
      - .offset:         72
        .size:           8
        .value_kind:     hidden_global_offset_z
      - .offset:         80
        .size:           2
        .value_kind:     hidden_grid_dims
      - .offset:         96
        .size:           8
        .value_kind:     hidden_hostcall_buffer
      - .offset:         104
        .size:           8
        .value_kind:     hidden_multigrid_sync_arg
      - .offset:         112
        .size:           8
        .value_kind:     hidden_heap_v1
      - .offset:         120
        .size:           8
        .value_kind:     hidden_default_queue
      - .offset:         128
        .size:           8
        .value_kind:     hidden_completion_action
      - .offset:         216
        .size:           8
        .value_kind:     hidden_queue_ptr
    .group_segment_fixed_size: 0
    .kernarg_segment_align: 8
    .kernarg_segment_size: 272
    .max_flat_workgroup_size: 1024
    .name:           k0
    .private_segment_fixed_size: 32
    .sgpr_count:     35
    .sgpr_spill_count: 16
    .symbol:         k0.kd
    .uses_dynamic_stack: true
    .vgpr_count:     41
    .vgpr_spill_count: 4
    .wavefront_size: 32
    .workgroup_processor_mode: 1
amdhsa.target:   amdgcn-amd-amdhsa--gfx1200
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
