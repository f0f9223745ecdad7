# shellcheck shell=bash
# Functions that install missing dependencies. Sourced by tools/bazel and tools/lint.

# shellcheck disable=SC2034  # Used by the scripts that source this file.
cache_directory=${XDG_CACHE_HOME:-$HOME/.cache}/waitfuzz

log_message() { echo "waitfuzz: $*" >&2; }

# exit_with_error MESSAGE COMMAND: prints MESSAGE and the COMMAND that fixes it, and exits with 2.
exit_with_error() {
  log_message "$1. Run this, then try again:"
  echo "  $2" >&2
  exit 2
}

# install_packages PACKAGE...: installs the missing Debian packages, as root or through sudo.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    [[ -n ${WAITFUZZ_LLVM:-} ]] && return
    exit_with_error "this system has no apt, so install the equivalents of: $*" \
      "export WAITFUZZ_LLVM=/path/to/llvm-22"
  fi
  local installed package missing=() sudo_prefix=()
  installed=$(dpkg-query -W -f '${Package} ${db:Status-Status}\n' "$@" 2>/dev/null || true)
  for package in "$@"; do
    grep -qxF "$package installed" <<<"$installed" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  local manual_command="sudo apt-get update && sudo apt-get install --no-install-recommends ${missing[*]}"
  if (($(id -u) != 0)); then
    sudo -n true 2>/dev/null || { [[ -t 0 ]] && sudo -v; } ||
      exit_with_error "installing packages requires root" "$manual_command"
    sudo_prefix=(sudo)
  fi
  log_message "installing with apt: ${missing[*]}"
  # One unreachable third-party source fails the update, even if Debian's lists were downloaded.
  "${sudo_prefix[@]}" apt-get update -qq >&2 || true
  "${sudo_prefix[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null ||
    exit_with_error "apt could not install ${missing[*]}" "$manual_command"
}

# install_conda_package PREFIX SPEC: installs SPEC from conda-forge. Fails without a conda client.
install_conda_package() {
  local client
  client=$(command -v micromamba || command -v mamba || command -v conda) || return
  log_message "installing $2 from conda-forge into $1"
  "$client" create -q -y -p "$1" --override-channels -c conda-forge "$2" >&2
}
