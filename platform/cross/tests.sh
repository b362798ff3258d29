#!/usr/bin/env bash
# What `./x test-aarch64` runs. With arguments, it is only `cargo test` with those.
set -euo pipefail
(($#)) && exec cargo test --workspace --locked "$@"
built=${CARGO_TARGET_DIR:-target}/$CARGO_BUILD_TARGET/debug
status=0

# QEMU cannot limit a program's addresses, and aborts if the child of a fork starts a thread.
skipped=(refused_memory_ends_the_call memory_that_the_system_refuses_is_an_error)
skipped+=(children_mark_with_helpers_of_their_own forking::time_limits_fire)
# These judge by measured time, which an emulator distorts.
skipped+=(findings::)
# The cases run below, in the modes that are worth an emulator's time.
skipped+=(cases_by_ cases_in_ cases_compiled_ cases_with_ cases_that_)
cargo test --workspace --locked --no-fail-fast -- "${skipped[@]/#/--skip=}" || status=1

# This processor signs return addresses.
QEMU_CPU=max cargo test --workspace --locked --lib signed_return_address || status=1
for size in 16384 65536; do
  QEMU_PAGESIZE=$size cargo test --workspace --locked --lib page || status=1
  QEMU_PAGESIZE=$size cargo test --workspace --locked --test code_region --test stack || status=1
done

# The longest come first.
check="tests/check.sh tests/cases $built/fanjet run"
jobs=("$check --backend "{llvm,cranelift}" --jit-stress --gc-stress" "$built/fanjet-graphtest --count 2000")
jobs+=("$check --backend "{llvm,cranelift} "QEMU_PAGESIZE="{16384,65536}" $check")
# shellcheck disable=SC2016
run_job='output=$(JOB); code=$?; echo "JOB: $output"; exit $code'
printf '%s\n' "${jobs[@]}" | LIMIT=3000 xargs -P "$(nproc)" -I JOB bash -c "$run_job" || status=1
exit $status
