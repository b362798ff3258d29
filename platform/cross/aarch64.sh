#!/usr/bin/env bash
# Runs a command, usually cargo, so that it builds for AArch64 Linux and can start what it has built.
# It needs x86-64 Debian 12 and Linux 6.7.
set -euo pipefail
cache=${XDG_CACHE_HOME:-$HOME/.cache}/fanjet/aarch64
llvm=$cache/usr/lib/llvm-22
# Debian's standard library fits only Debian's compiler.
packages=(rustc-web cargo-web libstd-rust-web-dev:arm64 g++-aarch64-linux-gnu qemu-user)
packages+=({libzstd,zlib1g,libxml2,libffi,libz3}-dev:arm64)

install_packages() {
  dpkg -s "${packages[@]}" &>/dev/null && return
  local sudo=()
  ((EUID == 0)) || sudo=(sudo)
  echo "Adding the architecture arm64 to dpkg, and installing with apt-get: ${packages[*]}"
  "${sudo[@]}" dpkg --add-architecture arm64
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" apt-get install -y -qq --no-install-recommends "${packages[@]}"
}

# Installing these would remove the machine's own LLVM.
unpack_llvm() {
  [[ -x $llvm/bin/llvm-config ]] && return
  local archives package
  archives=$(mktemp -d)
  echo "Unpacking LLVM for arm64 into $cache"
  mkdir -p "$cache"
  # The last has llvm-config, so a run that is cut short starts again.
  for package in llvm-22-dev libpolly-22-dev llvm-22; do
    (cd "$archives" && apt-get download -qq "$package:arm64" && dpkg -x "$package"_*.deb "$cache")
  done
  rm -r "$archives"
}

# Tests start the programs that they test, so the kernel must know to hand those to QEMU.
register_emulator() {
  local rules=/proc/sys/fs/binfmt_misc
  # The start of an ELF file: 64 bits, little-endian, an executable or a shared object, machine 183.
  local header='\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\xb7\x00'
  local mask='\xff\xff\xff\xff\xff\xff\xff\x00\xff\xff\xff\xff\xff\xff\xff\xff\xfe\xff\xff\xff'
  mount -t binfmt_misc none $rules
  echo ":aarch64:M::$header:$mask:$(command -v qemu-aarch64):" >$rules/register
}

# The rule holds only in a namespace of this run's own, and leaves the machine's as they are.
if [[ -z ${FANJET_EMULATED:-} ]]; then
  install_packages >&2
  unpack_llvm >&2
  FANJET_EMULATED=1 exec unshare --user --map-root-user --mount "$0" "$@"
fi
register_emulator

export RUSTC=/usr/bin/rustc RUSTDOC=/usr/bin/rustdoc RUSTFLAGS=
export CARGO_BUILD_TARGET=aarch64-unknown-linux-gnu CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export LLVM_SYS_221_PREFIX=$llvm
# QEMU's default processor signs pointers, which is slow to emulate.
export QEMU_CPU=${QEMU_CPU:-neoverse-n1}
exec "$@"
