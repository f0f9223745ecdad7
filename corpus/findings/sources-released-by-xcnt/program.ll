define amdgpu_kernel void @k0(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n) #0 {
entry:
  %v102 = icmp eq i32 %n, 0
  br i1 %v102, label %if0.then, label %if0.join
if0.then:
  store atomic i32 0, ptr addrspace(1) %in syncscope("workgroup") release, align 4
  br label %if0.join
if0.join:
  store i32 0, ptr addrspace(1) %out, align 4
  ret void
}
attributes #0 = { "amdgpu-expand-waitcnt-profiling"="true" }
