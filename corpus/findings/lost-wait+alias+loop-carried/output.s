	.amdgcn_target "amdgcn-amd-amdhsa--gfx90a"
	.amdhsa_code_object_version 6
	.text
	.globl	k0                              ; -- Begin function k0
	.p2align	2
	.type	k0,@function
k0:                                     ; @k0
; %bb.0:                                ; %entry
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_cmp_eq_u32 s16, 0
	s_cselect_b64 s[4:5], -1, 0
	v_cndmask_b32_e64 v5, 0, 1, s[4:5]
	v_mov_b32_e32 v4, s17
	v_cmp_ne_u32_e64 s[4:5], 1, v5
.LBB0_1:                                ; %loop0
                                        ; =>This Inner Loop Header: Depth=1
	s_mov_b32 m0, s17
	s_waitcnt lgkmcnt(1)
	ds_read_b32 v5, v4
	global_load_dword v[0:1], off lds
	s_and_b64 vcc, exec, s[4:5]
	s_cbranch_vccnz .LBB0_1
; %bb.2:                                ; %loop0.exit
	s_waitcnt lgkmcnt(1)
	global_store_dword v[2:3], v5, off
	s_waitcnt vmcnt(0) lgkmcnt(0)
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	k0, .Lfunc_end0-k0
                                        ; -- End function
	.set k0.num_vgpr, 6
	.set k0.num_agpr, 0
	.set k0.numbered_sgpr, 32
	.set k0.num_named_barrier, 0
	.set k0.private_seg_size, 0
	.set k0.uses_vcc, 1
	.set k0.uses_flat_scratch, 0
	.set k0.has_dyn_sized_stack, 0
	.set k0.has_recursion, 0
	.set k0.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 84
; TotalNumSgprs: 36
; NumVgprs: 6
; NumAgprs: 0
; TotalNumVgprs: 6
; ScratchSize: 0
; MemoryBound: 0
	.text
	.p2alignl 6, 3212836864
	.fill 256, 4, 3212836864
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 6
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 32
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:  []
amdhsa.target:   amdgcn-amd-amdhsa--gfx90a
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
