workspace(name = "waitfuzz")

load("//tools/deps:engines.bzl", "engines_repository")
load("//tools/deps:llvm.bzl", "llvm_repository")

# Everything comes from packages that tools/bazel installs, so the build itself needs no network.

local_repository(
    name = "rules_cc",
    path = "/usr/share/bazel/rules/cc",
)

local_repository(
    name = "bazel_skylib",
    path = "/usr/share/bazel/tools/skylib",
)

local_repository(
    name = "rules_python",
    path = "tools/deps/rules_python",
)

llvm_repository(name = "llvm")

engines_repository(name = "engines")
