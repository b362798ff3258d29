//! The language-neutral crates stand alone, and the host and the command stand on the public API.

use std::process::Command;

use crate::{output, repository};

const NEUTRAL: [&str; 8] = [
    "fanjet-backend",
    "fanjet-cranelift-backend",
    "fanjet-graph",
    "fanjet-heuristic",
    "fanjet-inliner",
    "fanjet-llvm-backend",
    "fanjet-platform",
    "fanjet-typefeedback",
];

#[test]
fn the_compiler_depends_on_no_javascript_crate() {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(repository()).args(["tree", "--edges", "normal,build", "--prefix", "none"]);
    let (tree, _) = output(cargo.args(NEUTRAL.map(|name| format!("--package={name}"))));
    let names: Vec<&str> = tree.lines().filter_map(|line| line.split(' ').next()).collect();
    assert!(NEUTRAL.iter().all(|name| names.contains(name)), "{tree}");
    let knows_javascript = |name: &&str| ["fanjet", "oxc", "icu", "ryu-js"].iter().any(|start| name.starts_with(start));
    assert_eq!(names.into_iter().filter(knows_javascript).find(|name| !NEUTRAL.contains(name)), None);
}

/// The crates of this workspace that `package` itself depends on, with any features.
fn own_dependencies(package: &str) -> Vec<String> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(repository()).args(["tree", "--edges", "normal,build", "--prefix", "none", "--depth", "1"]);
    let (tree, _) = output(cargo.args(["--all-features", "--package", package]));
    let names = tree.lines().skip(1).filter_map(|line| line.split(' ').next());
    names.filter(|name| name.starts_with("fanjet")).map(String::from).collect()
}

#[test]
fn the_host_and_the_command_depend_only_on_the_public_api() {
    assert_eq!(own_dependencies("fanjet-host"), ["fanjet"]);
    assert_eq!(own_dependencies("fanjet-driver"), ["fanjet", "fanjet-host"]);
}

#[test]
fn each_back_end_builds_without_the_other() {
    for (feature, needed, absent) in [("cranelift", "cranelift-codegen", "llvm"), ("llvm", "llvm-sys", "cranelift")] {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(repository()).args(["tree", "--package", "fanjet-driver", "--prefix", "none"]);
        let (tree, _) = output(cargo.args(["--no-default-features", "--features", feature]));
        let names: Vec<&str> = tree.lines().filter_map(|line| line.split(' ').next()).collect();
        assert!(names.contains(&needed), "{tree}");
        assert_eq!(names.iter().find(|name| name.contains(absent)), None);
    }
}

#[cfg(feature = "llvm")]
#[test]
fn the_example_toolchain_builds_outside_the_workspace_and_runs() {
    let run = |arguments: &[&str]| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(repository().join("examples/toolchain"));
        cargo.env("CARGO_TARGET_DIR", std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(".."));
        output(cargo.args(["run", "--quiet"]).args(arguments)).0
    };
    assert_eq!(run(&["--example", "first_graph"]), "50\n");
    assert_eq!(run(&["--example", "loop_and_store"]), "loads of fields in the loop: 1, then 0\n[3.0, 6.0, 9.0, 8.0]\n");

    let curry = |arguments: &[&str]| run(&[&["--", "score.curry"], arguments].concat());
    let report = curry(&["42", "3", "6000"]);
    for expected in [
        "cap(limit)(x), frequency 1.00, inlined",
        "audit(x), frequency 0.00, refused: too cold",
        "42: native code gives 48, the interpreter gives 48\n3: native code gives 8, the interpreter gives 8\n",
        "exit in program(n) > compose(f)(g)(x) > cap(limit)(x): expected an arm that ran before",
        "6000: native code gives 5012, the interpreter gives 5012\n",
    ] {
        assert!(report.contains(expected), "{expected}\n{report}");
    }
    assert!(curry(&["--ir"]).contains("define i64 @program(i64"));
    assert!(curry(&["--object"]).starts_with("\x7fELF"));
}

#[test]
fn the_guide_shows_the_examples_as_they_are() {
    let read = |path: &str| std::fs::read_to_string(repository().join(path)).unwrap();
    let examples =
        ["first_graph", "loop_and_store"].map(|name| read(&format!("examples/toolchain/examples/{name}.rs")));
    let guide = read("docs/reuse.md");
    let (start, _) = guide.split_once("## A whole language").unwrap();
    let blocks: Vec<&str> = start.split("```rust\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert_eq!(blocks.len(), 3);
    for block in blocks {
        assert!(examples.iter().any(|example| example.contains(block)), "{block}");
    }
}
