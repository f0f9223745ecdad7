#!/usr/bin/env bash
# Usage: tools/package.sh ARCHIVE COMPILER FILE...
# Lays the inputs of //:dist out as src/support/install_paths.cc expects them, and packs them.
set -euo pipefail

archive=$1
compiler=$2
shift 2
staging_directory=$(mktemp -d)
trap 'rm -rf "$staging_directory"' EXIT
root=$staging_directory/waitfuzz
common_licenses=/usr/share/common-licenses
mkdir -p "$root"/{bin,libexec,fuzzers/afl,llvm/{bin,lib,libexec,licenses}}

# print_license FILE: prints the license of the Debian package or conda prefix that owns FILE.
print_license() {
  local path=$1 package prefix=$1
  # dpkg lists some libraries under /lib, and others under /usr/lib.
  if package=$(dpkg-query -S "*${path#/usr}" 2>/dev/null); then
    cat "/usr/share/doc/${package%%[:,]*}/copyright"
    return
  fi
  while [[ -n $prefix && ! -d $prefix/conda-meta ]]; do prefix=${prefix%/*}; done
  # Only GCC comes from conda-forge, whose packages contain the exception without the GPL itself.
  cat "$prefix/share/licenses/gcc/RUNTIME.LIBRARY.EXCEPTION" "$common_licenses/GPL-3"
}

# add_license NAME FILE: stores the license of FILE, and each common license that it refers to.
add_license() {
  local license=$root/llvm/licenses/$1.txt common
  print_license "$(realpath "$2")" >"$license" || {
    echo "tools/package.sh: found no license for $2" >&2
    exit 1
  }
  for common in "$common_licenses"/*; do
    if grep -qF "$common" "$license"; then cp -L "$common" "$root/llvm/licenses/"; fi
  done
}

# add_program FILE DIRECTORY: installs FILE, and each shared library that it needs except glibc's.
add_program() {
  local name path
  install "$1" "$root/$2/"
  while read -r name _ path _; do
    [[ $path == /* && ! $name =~ ^lib(c|m|dl|rt|pthread)\.so && ! -e $root/llvm/lib/$name ]] || continue
    install -m 644 "$path" "$root/llvm/lib/$name"
    add_license "$name" "$path"
  done < <(ldd "$(realpath "$1")")
}

for file in "$@"; do
  name=${file##*/}
  case $file in
    corpus/* | docs/* | *.md | LICENSE) install -D -m 644 "$file" "$root/$file" ;;
    */waitfuzz) add_program "$file" bin ;;
    */any_*) add_program "$file" libexec ;;
    *_fuzzer.cc)
      ln -s ../libexec/any_libfuzzer "$root/fuzzers/${name%.cc}"
      ln -s ../../libexec/any_afl "$root/fuzzers/afl/${name%.cc}"
      ;;
    *)
      add_program "$file" llvm/libexec
      add_license "$name" "$file"
      llvm_prefix=$(dirname "$(dirname "$(realpath "$file")")")
      # The stock tools are not patched, so a wrapper sets LD_LIBRARY_PATH for them.
      cat >"$root/llvm/bin/$name" <<'EOF'
#!/bin/sh
case $0 in */*) llvm=${0%/*}/.. ;; *) llvm=.. ;; esac
LD_LIBRARY_PATH=$llvm/lib exec "$llvm/libexec/${0##*/}" "$@"
EOF
      ;;
  esac
done
# The libraries that are linked statically.
add_license libstdc++.a "$("$compiler" -print-file-name=libstdc++.a)"
add_license libgcc.a "$("$compiler" -print-libgcc-file-name)"
add_license libLLVM.a "$llvm_prefix/lib/libLLVMSupport.a"
add_license libMLIR.a "$llvm_prefix/lib/libMLIRIR.a"
add_license libclang_rt.fuzzer.a "$(find "$llvm_prefix/lib/clang/" -name 'libclang_rt.fuzzer*.a' -print -quit)"
if [[ -e $root/libexec/any_afl ]]; then
  add_license libAFLDriver.a /usr/lib/afl/libAFLDriver.a
else
  rm -r "$root/fuzzers/afl"
fi
chmod -R a+rX "$root"
chmod a+x "$root"/llvm/bin/*
tar -C "$staging_directory" --sort=name --owner=0 --group=0 --numeric-owner -c waitfuzz |
  gzip -n -2 >"$archive"
