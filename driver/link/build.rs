//! Links the command so that it starts quickly although LLVM is in it.
//!
//! The command works without any of these arguments, so each is given only if a trial shows that the linker takes it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=link");
    if variable("CARGO_CFG_TARGET_OS") != "linux" || env::var_os("CARGO_FEATURE_LLVM").is_none() {
        return;
    }
    let scratch = PathBuf::from(variable("OUT_DIR"));

    // LLVM's constructors take a third of the start, and touch pages all over its code.
    let script = Path::new(&variable("CARGO_MANIFEST_DIR")).join("link/constructors.ld");
    let use_script = format!("-T{}", script.display());
    if link_trial(&scratch, &use_script).is_some() {
        add_argument(&use_script);
    } else {
        println!("cargo::warning=The linker refuses {}, so the command will start more slowly.", script.display());
    }

    // The system maps code 64 kB at a time, so the quarter of LLVM's that runs would make most of it resident.
    let order = format!("-T{}", script.with_file_name("used.ld").display());
    if link_trial(&scratch, &order).is_some() {
        add_argument(&order);
    }

    // Relocating the tables of LLVM and ICU4X copies 500 pages, which is nearly half of the start.
    let fixed_address = "-no-pie";
    let has_chosen = variable("CARGO_ENCODED_RUSTFLAGS").contains("relocation-model");
    if !has_chosen && is_native() && link_trial(&scratch, fixed_address).is_some_and(|it| succeeds(Command::new(it))) {
        add_argument(fixed_address);
    }

    // Without that, the loader reads 30 kB of relocations in place of 2.6 MB. Only a run shows whether it knows the packed form.
    let pack = "-Wl,-z,pack-relative-relocs";
    if is_native() && link_trial(&scratch, pack).is_some_and(|it| succeeds(Command::new(it))) {
        add_argument(pack);
    }

    // Binding the shared C++ library takes a sixth of what is left. This folder is searched after all that the build
    // names, so it replaces only the compiler's own library, and never one that came with LLVM.
    if let Some(folder) = folder_of_static_cpp_library(&scratch) {
        add_argument(&format!("-L{}", folder.display()));
    }
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

fn is_native() -> bool {
    variable("HOST") == variable("TARGET")
}

fn add_argument(argument: &str) {
    println!("cargo::rustc-link-arg-bins={argument}");
}

fn succeeds(mut command: Command) -> bool {
    command.output().is_ok_and(|output| output.status.success())
}

/// Links a small program as the command will be linked, but with `argument` too. Gives the program.
fn link_trial(scratch: &Path, argument: &str) -> Option<PathBuf> {
    let program = scratch.join("trial");
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.args(["link/trial.rs", "-o"]).arg(&program).args(["--edition=2024", "--target", &variable("TARGET")]);
    if let Ok(linker) = env::var("RUSTC_LINKER") {
        rustc.arg(format!("-Clinker={linker}"));
    }
    rustc.args(variable("CARGO_ENCODED_RUSTFLAGS").split('\x1f').filter(|flag| !flag.is_empty()));
    rustc.arg(format!("-Clink-arg={argument}"));
    succeeds(rustc).then_some(program)
}

/// A folder with nothing but the compiler's `libstdc++.a`, if it has one. Beside the shared library it would lose.
fn folder_of_static_cpp_library(scratch: &Path) -> Option<PathBuf> {
    let is_own_compiler = is_native() && !variable("CARGO_ENCODED_RUSTFLAGS").contains("linker=");
    let compiler = match env::var("RUSTC_LINKER") {
        Ok(linker) => linker,
        Err(_) if is_own_compiler => "cc".into(),
        Err(_) => return None,
    };
    let found = Command::new(compiler).arg("-print-file-name=libstdc++.a").output().ok()?;
    let folder = scratch.join("static");
    fs::create_dir_all(&folder).ok()?;
    // A compiler that has none prints the bare name, which cannot be copied.
    fs::copy(String::from_utf8(found.stdout).ok()?.trim_end(), folder.join("libstdc++.a")).ok()?;
    Some(folder)
}
