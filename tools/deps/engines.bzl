"""The fuzzing engines that the fuzz targets link."""

_BUILD = """
load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

cc_library(name = "libfuzzer", linkopts = {libfuzzer})

cc_library(name = "afl", linkopts = {afl})
"""

def _engines_repository_impl(ctx):
    # -fsanitize=fuzzer would add hooks on memcmp, which slow LLVM and give no useful feedback.
    driver_output = ctx.execute(["clang-22", "-###", "-fsanitize=fuzzer", "/dev/null"]).stderr
    libfuzzer = [arg for arg in driver_output.split('"') if "libclang_rt.fuzzer" in arg and "interceptors" not in arg]
    afl = []
    for directory in ["/usr/lib/afl", "/usr/local/lib/afl"]:
        if ctx.path(directory + "/libAFLDriver.a").exists:
            afl = [directory + "/libAFLDriver.a", directory + "/afl-compiler-rt.o"]
    ctx.file("BUILD.bazel", _BUILD.format(libfuzzer = libfuzzer + ["-pthread"], afl = afl))
    ctx.file("defs.bzl", "HAS_AFL = %s\n" % bool(afl))

engines_repository = repository_rule(
    implementation = _engines_repository_impl,
    local = True,
    doc = "Exposes clang's libFuzzer as :libfuzzer, and AFL++, if it is installed, as :afl.",
)
