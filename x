#!/usr/bin/env bash
# Builds, runs, tests and measures Fanjet. With LLVM 22 installed, plain cargo works too.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
conda_llvm=${XDG_CACHE_HOME:-$HOME/.cache}/fanjet/llvm-22
packages=(llvm-22-dev libpolly-22-dev libzstd-dev zlib1g-dev)

usage() {
  cat <<EOF
Usage: ./x COMMAND [ARG...]
  setup            install LLVM 22 if it is missing
  build            build target/release/fanjet
  run FILE...      build, then run scripts
  test             run all tests
  test-cranelift   build with Cranelift alone, and run the cases and the tools' tests with that
  test-page        use the page of explain in Chromium, which is installed if it is missing
  test-aarch64     cross-build for AArch64 Linux, and run the tests under QEMU, also with large pages
  check-macos      type-check the interpreter and Cranelift for macOS on Apple silicon
  packages         give each npm package of tests/packages its task, and compare with Node's output
  bench [SUITE...] measure beside the installed peers (node, jsc, qjs)
  embedding [NAME] measure the embedding API, or check rewinds with real libraries; --help lists the names
  stress [NAME...] run the workloads in the stress modes; --help lists the flags
  fuzz [FLAG...]   compare the tiers on generated programs; --help lists the flags
  fuzz-graphs      hold the passes and back ends to the graph interpreter; --help lists the flags
  mutants          plant faults in the graph's passes and reducers, with cargo-mutants, and list those that no test finds
  growth           time work that must not grow much faster than its size
  coverage         show which lines of graph and optimizer the generated programs reach
  fuzz-target NAME run a coverage-guided target of fuzz/targets, with cargo-fuzz
  test262 CHECKOUT run the conformance suite
  dist             make an archive in target/dist, whose binary needs no LLVM
  lint             check formatting and run clippy
EOF
}

find_llvm() {
  [[ -n ${LLVM_SYS_221_PREFIX:-} ]] || command -v llvm-config-22 >/dev/null && return
  [[ $(llvm-config --version 2>/dev/null) == 22.* ]] && return
  [[ -x $conda_llvm/bin/llvm-config ]] || return 1
  export LLVM_SYS_221_PREFIX=$conda_llvm
  export RUSTFLAGS="${RUSTFLAGS:-} -L$conda_llvm/lib -Clink-arg=-Wl,-rpath,$conda_llvm/lib"
}

# The first argument says what the packages are.
install_from_debian() {
  local sudo=()
  ((EUID == 0)) || sudo=(sudo)
  command -v apt-get >/dev/null && command -v "${sudo[0]:-true}" >/dev/null || return 1
  echo "$1 is missing. Installing with apt-get: ${*:2}"
  "${sudo[@]}" apt-get update -qq && "${sudo[@]}" apt-get install -y -qq --no-install-recommends "${@:2}"
}

install_from_conda() {
  command -v micromamba >/dev/null || return 1
  echo "LLVM 22 is missing. Installing conda-forge's llvmdev into $conda_llvm"
  micromamba create -y -q -p "$conda_llvm" -c conda-forge 'llvmdev=22' zlib zstd libxml2-devel
}

setup() {
  find_llvm || { { install_from_debian "LLVM 22" "${packages[@]}" || install_from_conda; } >&2 && find_llvm; } || {
    echo "Fanjet needs LLVM 22. On Debian, run: sudo apt-get install ${packages[*]}" >&2
    echo "Elsewhere, install it and set LLVM_SYS_221_PREFIX to its folder." >&2
    exit 1
  }
}

in_root() { (cd "$root" && "$@"); }
build() { setup && in_root cargo build --release --locked -p fanjet-driver; }
fanjet=${CARGO_TARGET_DIR:-$root/target}/release/fanjet

run_tests() {
  cargo test --workspace --locked "$@"
  (($#)) && return
  local examples=${CARGO_TARGET_DIR:-target}/debug/examples example
  for example in engine/examples/*.rs; do
    "$examples/$(basename "$example" .rs)"
  done
  if command -v npm >/dev/null; then
    npm install --silent --ignore-scripts --prefix engine/examples/server_rendering
    "$examples/server_rendering" | grep -F '<h1>Hello, &lt;script&gt;</h1>'
  else
    echo "skipped the example server_rendering: npm is not on the PATH" >&2
  fi
}

# The rest of the workspace is selected too, so that each dependency has the features that `./x test` built it with.
test_cranelift() {
  local build=(--locked --workspace --no-default-features --features fanjet-driver/cranelift) package tree
  for package in llvm-backend graphtest snapshots; do
    build+=(--exclude "fanjet-$package")
  done
  tree=$(cargo tree "${build[@]}" --prefix none)
  if grep -E '^(inkwell|llvm-sys) ' <<<"$tree"; then
    echo "The build with Cranelift alone depends on LLVM." >&2
    exit 1
  fi
  # LLVM is not needed. Where it is installed, this keeps the compiler's flags, and so the built dependencies.
  find_llvm || true
  cargo test "${build[@]}" --test tiers --test tools "$@"
  if grep -q LLVMContextCreate "${CARGO_TARGET_DIR:-target}/debug/fanjet"; then
    echo "The command that was tested has LLVM in it." >&2
    exit 1
  fi
}

test_page() {
  command -v chromium >/dev/null || install_from_debian Chromium chromium fonts-dejavu-core >&2 || {
    echo "The page's tests need chromium on the PATH." >&2
    exit 1
  }
  cargo build --workspace --bins --locked
  npm install --silent --ignore-scripts --no-package-lock --prefix explain/browser
  FANJET=${fanjet%/release/fanjet}/debug/fanjet node --test "$@" explain/browser/page.test.js
}

bench() {
  local engines=(--engine "fanjet='$fanjet' run") peer
  for peer in node jsc qjs; do
    command -v $peer >/dev/null && engines+=(--engine "$peer=$peer")
  done
  (($#)) || set -- closures closures-es5 closure-styles functional idioms kernels octane libraries apps
  "$root/bench/compare.py" "${engines[@]}" "$@"
}

fuzz() {
  local node=()
  command -v node >/dev/null && node=(--node node)
  in_root cargo build --release --locked -p fanjet-driver -p fanjet-difftest
  "$fanjet-difftest" "$fanjet" "${node[@]}" "$@"
}

# Arguments after the name are libFuzzer's, such as -max_total_time=600.
fuzz_target() {
  local name=${1:?name a target of fuzz/targets} flags=(-timeout=60 -rss_limit_mb=2048 -len_control=0)
  [[ -f fuzz/$name.dict ]] && flags+=("-dict=fuzz/$name.dict")
  # A debug assertion of oxc's fails on a `__PURE__` comment that it reads twice, which does no harm.
  cargo fuzz run -O --sanitizer none "$name" -- "${flags[@]}" "${@:2}"
}

# It changes the sources in place, because a copy of the tree would build every dependency again.
# Its own first run would test the wrong package, so `./x test` must pass beforehand.
mutants() {
  cargo mutants --in-place --baseline skip --timeout 300 --package fanjet-graph --test-package fanjet-graphtest --no-default-features \
    --file 'graph/src/passes/**' --file 'graph/src/reducers/**' --output target "$@"
}

llvm_tool() { command -v "$1-22" || echo "${LLVM_SYS_221_PREFIX:+$LLVM_SYS_221_PREFIX/bin/}$1"; }

coverage() {
  local target=${CARGO_TARGET_DIR:-$root/target} status=0
  local folder=$target/coverage
  # With an example, cargo picks the features that the tests use, and so builds no dependency again.
  RUSTC_WORKSPACE_WRAPPER=$root/difftest/instrument.sh LLVM_PROFILE_FILE=/dev/null \
    cargo build --locked --workspace --bins --example async_host
  rm -rf "$folder"
  mkdir -p "$folder"
  mv "$target/debug/fanjet" "$folder"
  (($#)) || set -- --seed 0 --count 2000
  LLVM_PROFILE_FILE=$folder/%m%c.profraw "$target/debug/fanjet-difftest" "$folder/fanjet" --no-shrink "$@" || status=$?
  "$(llvm_tool llvm-profdata)" merge -o "$folder/counts" "$folder"/*.profraw
  local subject=("$folder/fanjet" --instr-profile "$folder/counts" --ignore-filename-regex '/(print|naming)\.rs$')
  subject+=(--sources graph/src optimizer/src)
  "$(llvm_tool llvm-cov)" show --show-instantiations=false "${subject[@]}" >"$folder/lines.txt"
  "$(llvm_tool llvm-cov)" report --show-region-summary=false --show-branch-summary=false "${subject[@]}"
  echo "Each line's count is in $folder/lines.txt"
  return $status
}

dist() {
  if ldd "$fanjet" | grep -E "libLLVM|$conda_llvm"; then
    echo "The binary needs these libraries of the build. Use an LLVM with static libraries, such as Debian's." >&2
    exit 1
  fi
  local name folder
  name=$("$fanjet" --version | tr ' ' -)-$(rustc --print host-tuple)
  folder=${fanjet%/release/fanjet}/dist
  rm -rf "${folder:?}/$name"
  mkdir -p "$folder/$name"
  strip -o "$folder/$name/fanjet" "$fanjet"
  cp -R "$root"/{LICENSE,docs} "$root"/{README,CHANGELOG}.md "$folder/$name"
  tar -C "$folder" -czf "$folder/$name.tar.gz" "$name"
  echo "$folder/$name.tar.gz"
}

command=${1:-help}
shift || true
case $command in
  setup | build) "$command" ;;
  run) build && exec "$fanjet" run "$@" ;;
  test) setup && in_root run_tests "$@" ;;
  test-cranelift) in_root test_cranelift "$@" ;;
  test-page) setup && in_root test_page "$@" ;;
  test-aarch64) in_root platform/cross/aarch64.sh platform/cross/tests.sh "$@" ;;
  check-macos) in_root platform/cross/macos.sh "$@" ;;
  packages) build && "$root/tests/check.sh" "$root/tests/packages" "$fanjet" "$@" ;;
  bench) build && bench "$@" ;;
  embedding) setup && in_root cp Cargo.lock bench/embedding && "$root/bench/embedding/run.py" "$@" ;;
  stress) build && "$root/bench/stress.py" "$fanjet" "$@" ;;
  fuzz) setup && fuzz "$@" ;;
  coverage) setup && in_root coverage "$@" ;;
  fuzz-graphs) setup && in_root cargo run --release --locked -p fanjet-graphtest -- "$@" ;;
  fuzz-target) in_root fuzz_target "$@" ;;
  mutants) in_root mutants "$@" ;;
  growth) build && "$root/bench/growth/check.sh" "$root/bench/growth" "$fanjet" run ;;
  test262) build && "$root/conformance/test262.py" --engine "'$fanjet' run --test-host" "$@" ;;
  dist) build && dist ;;
  lint) setup && in_root cargo fmt --check && in_root cargo clippy --workspace --all-targets --locked -- -D warnings ;;
  help | -h | --help) usage ;;
  *) usage >&2 && exit 2 ;;
esac
