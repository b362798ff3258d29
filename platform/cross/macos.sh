#!/usr/bin/env bash
# Type-checks the command for macOS on Apple silicon, with the interpreter and Cranelift. Nothing is linked or run.
set -euo pipefail
target=aarch64-apple-darwin
toolchain=${XDG_CACHE_HOME:-$HOME/.cache}/fanjet/rust-apple

if [[ ! -d $(rustc --print target-libdir --target $target) ]]; then
  if [[ ! -d $toolchain/lib/rustlib/$target ]]; then
    command -v micromamba >/dev/null || { echo "Run: rustup target add $target" >&2 && exit 1; }
    echo "Installing conda-forge's Rust and its library for $target into $toolchain" >&2
    micromamba create -y -q -p "$toolchain" -c conda-forge rust=1.96 rust-std-$target=1.96 >&2
  fi
  export PATH=$toolchain/bin:$PATH
fi

# Some dependencies compile C while they are checked, which would need Apple's SDK. Empty objects do for a check.
export CC_aarch64_apple_darwin=$PWD/platform/cross/empty-cc.sh SDKROOT=/
exec cargo clippy --locked --target $target -p fanjet-driver --no-default-features --features cranelift,intl,temporal \
  "$@" -- -D warnings
