//! Programs that get hot and then break an assumption give the same output in every tier.
#![cfg(feature = "jit")]

use std::fs;
use std::path::Path;
use std::process::Command;

use fanjet_difftest::{Engines, Tally};

const FANJET: &str = env!("CARGO_BIN_EXE_fanjet");

fn check_cases(flags: &[&str]) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/cases");
    let scripts: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|end| end == "js"))
        .collect();
    assert!(scripts.len() >= 48);
    for script in scripts {
        let output = Command::new(FANJET).arg("run").args(flags).arg(&script).output().unwrap();
        assert!(output.status.success(), "{}: {}", script.display(), String::from_utf8_lossy(&output.stderr));
        assert_eq!(
            String::from_utf8_lossy(&output.stdout),
            fs::read_to_string(script.with_extension("out")).unwrap(),
            "{}",
            script.display()
        );
    }
}

#[test]
fn cases_by_default() {
    check_cases(&[]);
}

#[test]
fn cases_in_the_interpreter() {
    check_cases(&["--no-jit"]);
}

#[test]
fn cases_compiled_early() {
    check_cases(&["--jit-stress"]);
}

#[test]
fn cases_with_needless_exits() {
    check_cases(&["--deopt-stress"]);
}

#[test]
fn cases_with_constant_collection() {
    check_cases(&["--gc-stress", "--jit-stress"]);
}

#[test]
fn generated_programs() {
    let (engines, mut tally) = (Engines { fanjet: FANJET.into(), node: None, all_modes: false }, Tally::default());
    for seed in 0..120 {
        if let Some(finding) = engines.check(seed, &mut tally).unwrap().map(|finding| engines.shrink(finding)) {
            panic!("seed {seed} differs under {:?}:\n{}", finding.command, finding.program.body());
        }
    }
    assert!(tally.reached_native_code >= 96 && tally.inlined_a_closure >= 48 && tally.deoptimized >= 48, "{tally}");
}
