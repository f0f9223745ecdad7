# shellcheck shell=bash disable=SC2154  # tools/setup.sh sets $cache_directory.
# Selects the compilers. Sourced after tools/setup.sh.

gcc_major=16

# is_supported_gcc PROGRAM: succeeds if PROGRAM is GCC $gcc_major or later, with C++ support.
is_supported_gcc() {
  local version
  version=$("$1" -x c++ -E -P - <<<'__GNUC__ __clang__' 2>/dev/null) || return
  [[ $version =~ ([0-9]+)\ __clang__ ]] && ((BASH_REMATCH[1] >= gcc_major))
}

# find_gcc: prints the path of the installed GCC, or else installs conda-forge's.
find_gcc() {
  local prefix=$cache_directory/gcc-$gcc_major candidate
  for candidate in gcc "gcc-$gcc_major" "$prefix/gcc"; do
    is_supported_gcc "$candidate" && command -v "$candidate" && return
  done
  local package=gxx_impl_linux-64
  [[ $(uname -m) != aarch64 ]] || package=gxx_impl_linux-aarch64
  if install_conda_package "$prefix" "$package=$gcc_major"; then
    # The conda sysroot has an older glibc than Debian's LLVM needs, and none of Debian's libraries.
    printf '#!/usr/bin/env bash\nexec %q --sysroot=/ "$@"\n' \
      "$prefix/bin/$(uname -m)-conda-linux-gnu-gcc" >"$prefix/gcc"
    chmod +x "$prefix/gcc"
    is_supported_gcc "$prefix/gcc" && echo "$prefix/gcc" && return
  fi
  exit_with_error \
    "the build needs GCC $gcc_major as gcc or gcc-$gcc_major, or micromamba to install it" \
    "micromamba create -p $prefix -c conda-forge $package=$gcc_major"
}

# get_gcc_directory GCC: prints the value for clang's --gcc-install-dir, which selects libstdc++.
get_gcc_directory() { realpath "$(dirname "$("$1" -print-libgcc-file-name)")"; }
