"""What the oracles' packages have in common."""

load("@rules_cc//cc:defs.bzl", "cc_library")

# For a project that depends on the oracles, and may use an older standard.
ORACLE_COPTS = ["-std=c++23"]

def oracle_package(name, deps, visibility):
    """Declares a library of all sources in the package, and lists them for the tests."""
    cc_library(
        name = name,
        srcs = native.glob(["*.cc"]),
        hdrs = native.glob(["*.h"]),
        copts = ORACLE_COPTS,
        visibility = visibility,
        deps = deps,
    )
    native.filegroup(
        name = "sources",
        srcs = native.glob(["*"]),
        visibility = ["//oracles:__pkg__"],
    )
