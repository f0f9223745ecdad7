define amdgpu_kernel void @k0(ptr addrspace(1) %in, ptr addrspace(1) %out, ptr addrspace(4) %table) {
entry:
  %v101 = load i64, ptr addrspace(4) %table, align 4
  %v103 = load i32, ptr addrspace(1) %in, align 4
  %v104 = call i32 asm sideeffect "; define $0", "={v0}"()
  %v105 = bitcast i64 %v101 to <2 x i32>
  %v107 = extractelement <2 x i32> %v105, i32 1
  %v109 = add i32 %v107, %v103
  store i32 %v109, ptr addrspace(1) %out, align 4
  ret void
}
