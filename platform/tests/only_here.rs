//! No other crate's source knows the system or the processor.

use std::fs;
use std::path::{Path, PathBuf};

/// In lower case, as the lines are compared.
const SIGNS: &[&str] = &[
    "libc::",
    "use libc",
    "asm!",
    "::arch",
    "target_arch",
    "target_os",
    "target_env",
    "target_family",
    "target_feature",
    "cfg(unix",
    "os::unix",
    "/proc/",
    "x86",
    "aarch64",
    "xmm",
    "sse2",
    "avx",
];

const EXEMPT: &[&str] = &[
    // It calls into LLVM, which this crate must not link.
    "llvm-backend/src/target.rs",
];

/// The Rust files below `folder` that lie in some `src`.
fn find_sources(folder: &Path, is_source: bool, found: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(folder).unwrap() {
        let entry = entry.unwrap();
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_ours = !name.starts_with('.') && !["target", "node_modules"].contains(&&*name);
        if entry.file_type().unwrap().is_dir() && (is_ours || is_source) {
            find_sources(&entry.path(), is_source || name == "src", found);
        } else if is_source && name.ends_with(".rs") {
            found.push(entry.path());
        }
    }
}

#[test]
fn only_this_crate_names_a_system_or_processor() {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let mut sources = Vec::new();
    find_sources(repository, false, &mut sources);
    assert!(sources.contains(&repository.join("heap/src/arena.rs")));
    let mut strays = Vec::new();
    for source in &sources {
        let path = source.strip_prefix(repository).unwrap();
        if path.starts_with("platform") || EXEMPT.iter().any(|exempt| path == Path::new(exempt)) {
            continue;
        }
        for (line, number) in fs::read_to_string(source).unwrap().to_lowercase().lines().zip(1..) {
            if let Some(sign) = SIGNS.iter().find(|&sign| line.contains(sign)) {
                strays.push(format!("{}:{number}: {sign}", path.display()));
            }
        }
    }
    assert!(strays.is_empty(), "these belong in the platform crate:\n{}", strays.join("\n"));
}
