	.amdgcn_target "amdgcn-amd-amdhsa--gfx1250"
	.amdhsa_code_object_version 6
	.text
	.globl	k0                              ; -- Begin function k0
	.p2align	2
	.type	k0,@function
k0:                                     ; @k0
; %bb.0:                                ; %entry
	s_wait_loadcnt_dscnt 0x0
	s_wait_kmcnt 0x0
	v_and_b32_e32 v6, 0x3ff, v31
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_dual_mov_b32 v5, 0 :: v_dual_lshlrev_b32 v4, 4, v6
	v_add_nc_u64_e32 v[0:1], v[0:1], v[4:5]
	v_lshlrev_b32_e32 v4, 2, v6
	global_store_b32 v[0:1], v6, off
	buffer_load_b32 v6, v4, s[0:3], null offen
	v_add_nc_u64_e32 v[0:1], v[2:3], v[4:5]
	s_wait_loadcnt 0x0
	global_store_b32 v[0:1], v6, off
	s_set_pc_i64 s[30:31]
.Lfunc_end0:
	.size	k0, .Lfunc_end0-k0
                                        ; -- End function
	.set k0.num_vgpr, 32
	.set k0.num_agpr, 0
	.set k0.numbered_sgpr, 32
	.set k0.num_named_barrier, 0
	.set k0.private_seg_size, 0
	.set k0.uses_vcc, 0
	.set k0.uses_flat_scratch, 0
	.set k0.has_dyn_sized_stack, 0
	.set k0.has_recursion, 0
	.set k0.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 84
; TotalNumSgprs: 32
; NumVgprs: 32
; ScratchSize: 0
; MemoryBound: 0
	.text
	.p2alignl 7, 3214868480
	.fill 96, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 32
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 32
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:  []
amdhsa.target:   amdgcn-amd-amdhsa--gfx1250
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
