@k0.lds0. = internal addrspace(3) global [1024 x i32] undef, align 16
define amdgpu_kernel void @k0(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %v0 = getelementptr inbounds <4 x i32>, ptr addrspace(1) %in, i32 %id
  store i32 %id, ptr addrspace(1) %v0, align 4
  %v2 = load i32, ptr addrspace(1) %in, align 4
  store i32 %id, ptr addrspace(1) %in, align 4
  %v12 = icmp eq i32 %n, 0
  br i1 %v12, label %if10.then, label %if10.join
if10.then:
  %v15 = addrspacecast ptr addrspace(3) @k0.lds0. to ptr
  %v16 = load i32, ptr %v15, align 4
  %v17 = mul i32 %v16, %id
  store i32 0, ptr addrspace(1) %in, align 4
  %v21 = icmp eq i32 %v2, 0
  br i1 %v21, label %if19.then, label %if19.join
if19.then:
  br label %if19.join
if19.join:
  %v22 = phi i32 [ 0, %if19.then ], [ %v17, %if10.then ]
  br label %if10.join
if10.join:
  %v24 = phi i32 [ %v22, %if19.join ], [ 0, %entry ]
  store i32 %v24, ptr addrspace(1) %out, align 4
  ret void
}
declare i32 @llvm.amdgcn.workitem.id.x()
