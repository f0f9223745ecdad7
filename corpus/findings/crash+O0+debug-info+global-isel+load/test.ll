; RUN: clang -x ir --target=amdgcn-amd-amdhsa -mcpu=gfx700 -nogpulib -w -S -fno-discard-value-names -fno-crash-diagnostics -Xclang -disable-llvm-passes -O0 -mllvm -global-isel -o - - < %s | FileCheck %s

; GEN-CRASH, the compiler crashes: Segmentation fault
; CHECK: {{s_endpgm|s_set_?pc|S_ENDPGM|RETURN|_return}}

define amdgpu_kernel void @k0(ptr addrspace(1) %in, ptr addrspace(1) %out) !dbg !3 {
entry:
  %v1 = load i32, ptr addrspace(1) %in, align 4, !dbg !6
    #dbg_value(i32 %v1, !7, !DIExpression(), !6)
  %v2 = xor i32 %v1, %v1, !dbg !9
  store i32 %v2, ptr addrspace(1) %out, align 4, !dbg !10
  ret void, !dbg !11
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug)
!1 = !DIFile(filename: "k.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "k", scope: null, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !5)
!5 = !{}
!6 = !DILocation(line: 2, scope: !3)
!7 = !DILocalVariable(name: "v", scope: !3, type: !8)
!8 = !DIBasicType(name: "int", size: 32)
!9 = !DILocation(line: 3, scope: !3)
!10 = !DILocation(line: 5, scope: !3)
!11 = !DILocation(line: 6, scope: !3)
