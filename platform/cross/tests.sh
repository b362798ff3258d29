#!/usr/bin/env bash
# What `./x test-aarch64` runs. With arguments, it is only `cargo test` with those.
set -euo pipefail
(($#)) && exec cargo test --workspace --locked "$@"
built=${CARGO_TARGET_DIR:-target}/$CARGO_BUILD_TARGET/debug

cargo test --workspace --locked --no-fail-fast

for backend in cranelift llvm; do
  for stress in "" "--jit-stress --gc-stress"; do
    echo "cases with $backend $stress"
    # shellcheck disable=SC2086
    tests/check.sh tests/cases "$built/fanjet" run --backend $backend $stress
  done
done
"$built/fanjet-graphtest" --count 2000

# This processor signs return addresses.
QEMU_CPU=max cargo test --workspace --locked --lib signed_return_address

for size in 16384 65536; do
  echo "pages of $size bytes"
  QEMU_PAGESIZE=$size cargo test --workspace --locked --lib pages
  QEMU_PAGESIZE=$size cargo test --workspace --locked --test code_region --test stack
  QEMU_PAGESIZE=$size tests/check.sh tests/cases "$built/fanjet" run
done
