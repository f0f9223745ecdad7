	.amdgcn_target "amdgcn-amd-amdpal--gfx1030"
	.text
	.globl	reload_element                  ; -- Begin function reload_element
	.p2align	8
	.type	reload_element,@function
reload_element:                         ; @reload_element
; %bb.0:                                ; %entry
	global_load_dword v3, v[0:1], off
	v_mov_b32_e32 v4, 0
	global_store_dword v[0:1], v4, off
	exp mrt0 v2, v2, v2, v2 vm
	exp mrt1 v2, v2, v2, v2 done vm
	s_waitcnt vmcnt(0)
	v_mov_b32_e32 v0, v3
	s_waitcnt expcnt(0)
	; return to shader part epilog
.Lfunc_end0:
	.size	reload_element, .Lfunc_end0-reload_element
                                        ; -- End function
	.set reload_element.num_vgpr, 5
	.set reload_element.num_agpr, 0
	.set reload_element.numbered_sgpr, 0
	.set reload_element.num_named_barrier, 0
	.set reload_element.private_seg_size, 0
	.set reload_element.uses_vcc, 0
	.set reload_element.uses_flat_scratch, 0
	.set reload_element.has_dyn_sized_stack, 0
	.set reload_element.has_recursion, 0
	.set reload_element.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 48
; TotalNumSgprs: 0
; NumVgprs: 5
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 0
; LDSByteSize: 0 bytes/workgroup (compile time only)
; SGPRBlocks: 0
; VGPRBlocks: 0
; NumSGPRsForWavesPerEU: 1
; NumVGPRsForWavesPerEU: 5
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
	.p2alignl 6, 3214868480
	.fill 48, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 0
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 0
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.amd_amdgpu_isa "amdgcn-amd-amdpal--gfx1030"
	.amdgpu_pal_metadata
---
amdpal.pipelines:
  - .hardware_stages:
      .ps:
        .entry_point:    _amdgpu_ps_main
        .entry_point_symbol: reload_element
        .scratch_memory_size: 0
        .sgpr_count:     0x1
        .vgpr_count:     0x5
    .registers:
      '0x2c0a (SPI_SHADER_PGM_RSRC1_PS)': 0x22f0000
      '0x2c0b (SPI_SHADER_PGM_RSRC2_PS)': 0
      '0xa1b3 (SPI_PS_INPUT_ENA)': 0x3
      '0xa1b4 (SPI_PS_INPUT_ADDR)': 0x3
      '0xa1b6 (SPI_PS_IN_CONTROL)': 0x8000
...
	.end_amdgpu_pal_metadata
