define void @k0(ptr addrspace(1) %in, i32 inreg %n) {
entry:
  br i1 false, label %if0.then, label %if0.join
if0.then:
  store atomic i32 %n, ptr addrspace(1) %in syncscope("workgroup") release, align 4
  br label %if0.join
if0.join:
  ret void
}
