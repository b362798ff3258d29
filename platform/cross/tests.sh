#!/usr/bin/env bash
# What `./x test-aarch64` runs. With arguments, it is only `cargo test` with those.
set -euo pipefail
(($#)) && exec cargo test --workspace --locked "$@"
built=${CARGO_TARGET_DIR:-target}/$CARGO_BUILD_TARGET/debug

# QEMU ignores a program's limit on its addresses, and aborts if the child of a fork starts a thread.
beyond_qemu=(refused_memory_ends_the_call memory_that_the_system_refuses_is_an_error)
beyond_qemu+=(children_mark_with_helpers_of_their_own forking::time_limits_fire)
cargo test --workspace --locked --no-fail-fast -- "${beyond_qemu[@]/#/--skip=}"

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
