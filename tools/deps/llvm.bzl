"""The LLVM under test: an install or build tree of release 22 with MLIR and the AMDGPU target."""

_DEFAULT_PREFIX = "/usr/lib/llvm-22"

_BUILD = """
load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "llvm",
    srcs = {archives},
    hdrs = glob(["include/*/llvm/**", "include/*/llvm-c/**"], allow_empty = True),
    defines = {defines},
    includes = {includes},
    linkopts = {linkopts},
    visibility = ["@waitfuzz//:llvm_users"],
)

cc_library(
    name = "mlir",
    srcs = {mlir_archives},
    hdrs = glob(["include/*/mlir/**", "include/*/mlir-c/**"]),
    visibility = ["@waitfuzz//:llvm_users"],
    deps = [":llvm"],
)

cc_library(
    name = "mlir_pipeline",
    srcs = {pipeline_archives},
    visibility = ["@waitfuzz//:llvm_users"],
    deps = [":mlir"],
)

filegroup(
    name = "tools",
    srcs = glob(["tools/*"]),
    visibility = ["@waitfuzz//:__pkg__"],
)
"""

_MLIR_LIBRARIES = [
    "MLIRAMDGPUToROCDL",
    "MLIRBuiltinToLLVMIRTranslation",
    "MLIRLLVMToLLVMIRTranslation",
    "MLIRParser",
    "MLIRROCDLToLLVMIRTranslation",
    "MLIRTransforms",
]

_PIPELINE_LIBRARIES = [
    "MLIRAMDGPUTransforms",
    "MLIRAffineToStandard",
    "MLIRAffineTransforms",
    "MLIRArithToAMDGPU",
    "MLIRArithToLLVM",
    "MLIRArithTransforms",
    "MLIRComplexToLLVM",
    "MLIRControlFlowToLLVM",
    "MLIRFuncToLLVM",
    "MLIRGPUToLLVMIRTranslation",
    "MLIRGPUToROCDLTransforms",
    "MLIRGPUTransforms",
    "MLIRIndexToLLVM",
    "MLIRMathToLLVM",
    "MLIRMemRefToLLVM",
    "MLIRMemRefTransforms",
    "MLIRReconcileUnrealizedCasts",
    "MLIRSCFToControlFlow",
    "MLIRUBToLLVM",
    "MLIRVectorToLLVMPass",
    "MLIRVectorToSCF",
]

def _find_mlir_archives(ctx, libraries):
    """Returns the archives of `libraries` and their dependencies, from CMake's export file: llvm-config omits MLIR."""
    dependencies = {}
    for entry in ctx.read("lib/cmake/mlir/MLIRTargets.cmake").split("set_target_properties(")[1:]:
        link_libraries = entry.partition("\n)")[0].partition('INTERFACE_LINK_LIBRARIES "')[2].partition('"')[0]
        dependencies[entry.partition(" ")[0]] = link_libraries.replace("\\$<LINK_ONLY:", "").replace(">", "").split(";")
    closure = list(libraries)
    for i in range(len(dependencies)):
        if i < len(closure):
            closure += [name for name in dependencies[closure[i]] if name in dependencies and name != "MLIR" and name not in closure]

    # Some entries are header-only.
    archives = ["lib/lib%s.a" % name for name in closure]
    return [archive for archive in archives if ctx.path(archive).exists]

def _llvm_repository_impl(ctx):
    prefix = ctx.os.environ.get("WAITFUZZ_LLVM") or _DEFAULT_PREFIX
    llvm_config = ctx.path(prefix + "/bin/llvm-config")
    if not llvm_config.exists:
        fail("%s does not exist. Set WAITFUZZ_LLVM to the absolute path of an LLVM build or install." % llvm_config)

    def run_llvm_config(*flags):
        result = ctx.execute([llvm_config, "--link-static"] + list(flags))
        if result.return_code:
            fail("%s %s: %s" % (llvm_config, " ".join(flags), result.stderr))
        return [word for word in result.stdout.strip().split(" ") if word]

    version = run_llvm_config("--version")[0]
    if not version.startswith("22."):
        fail("waitfuzz links LLVM 22, but %s is %s." % (prefix, version))
    for tool in ["llc", "llvm-mc", "mlir-opt", "mlir-translate"]:
        if not ctx.path("%s/bin/%s" % (prefix, tool)).exists:
            fail("%s/bin/%s does not exist. Findings are confirmed with it." % (prefix, tool))
        ctx.symlink("%s/bin/%s" % (prefix, tool), "tools/" + tool)

    # An install has one include directory. A build tree has LLVM's and MLIR's, in source and in build.
    cppflags = run_llvm_config("--cppflags")
    roots = [flag[2:] for flag in cppflags if flag.startswith("-I")]
    roots += [roots[0] + "/../../mlir/include", prefix + "/tools/mlir/include"]
    includes = []
    for root in roots:
        if ctx.path(root).exists:
            includes.append("include/%d" % len(includes))

            # Only these, since an install may also have libc++'s cxxabi.h, which would hide GCC's.
            for project in ["llvm", "llvm-c", "mlir", "mlir-c"]:
                if ctx.path(root).get_child(project).exists:
                    ctx.symlink(ctx.path(root).get_child(project), includes[-1] + "/" + project)

    ctx.symlink(run_llvm_config("--libdir")[0], "lib")
    mlir_archives = _find_mlir_archives(ctx, _MLIR_LIBRARIES)
    components = ["amdgpu", "coverage", "filecheck", "frontendopenmp", "mirparser"]
    ctx.file("BUILD.bazel", _BUILD.format(
        archives = ["lib/" + name for name in run_llvm_config("--libnames", *components)],
        defines = ['WAITFUZZ_LLVM_BIN=\\"%s/bin\\"' % prefix],
        includes = includes,
        mlir_archives = mlir_archives,
        pipeline_archives = [archive for archive in _find_mlir_archives(ctx, _PIPELINE_LIBRARIES) if archive not in mlir_archives],
        linkopts = ["-Wl,--as-needed"] + run_llvm_config("--system-libs", *components),
    ))

llvm_repository = repository_rule(
    implementation = _llvm_repository_impl,
    environ = ["WAITFUZZ_LLVM"],
    local = True,
    doc = "Exposes the LLVM at $WAITFUZZ_LLVM, or Debian's, as :llvm and :mlir.",
)
