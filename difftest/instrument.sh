#!/usr/bin/env bash
# Cargo's RUSTC_WORKSPACE_WRAPPER for `./x coverage`: counts the lines of the compiler's crates, and of no others.
# The inliner and the back ends hold copies of the graph's generic code, and the driver links the profiler in.
set -euo pipefail
case ${CARGO_PKG_NAME:-} in
  fanjet-graph | fanjet-optimizer | fanjet-inliner | fanjet-backend | fanjet-*-backend | fanjet-driver)
    # The counters live in a mapped file that all runs share, since fanjet ends without running exit handlers.
    exec "$@" -Cinstrument-coverage -Cllvm-args=-runtime-counter-relocation \
      -Cllvm-args=-instrprof-atomic-counter-update-all
    ;;
  *) exec "$@" ;;
esac
