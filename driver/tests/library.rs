//! The programs of `tests/library`, and what the command makes of TypeScript files.

use std::path::Path;
use std::process::Command;

/// What the command prints: its output, and then its errors.
fn run_in(folder: &Path, arguments: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fanjet"));
    let output = command.current_dir(folder).env("TZ", "UTC").arg("run").args(arguments).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

fn run_files(files: &[(&str, &str)], arguments: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        std::fs::write(folder.path().join(name), content).unwrap();
    }
    run_in(folder.path(), arguments)
}

#[test]
fn the_library_programs_print_what_they_should() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/library");
    let mut count = 0;
    for entry in std::fs::read_dir(&folder).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension != "out") {
            let name = path.file_name().unwrap().to_str().unwrap();
            let expected = std::fs::read_to_string(path.with_extension("out")).unwrap();
            assert_eq!(run_in(&folder, &[name]), expected, "{name}");
            count += 1;
        }
    }
    assert!(count > 0);
}

#[test]
fn namespaces_and_enums_merge_across_scripts() {
    let files = [
        ("a.ts", "namespace N { export let a = 1 } enum E { A }"),
        ("b.ts", "namespace N { export let b = N.a + 1 } enum E { B = 1 } print(N.a, N.b, E[0], E[1])"),
    ];
    assert_eq!(run_files(&files, &["a.ts", "b.ts"]), "1 2 A B\n");
}

#[test]
fn a_module_exports_its_merged_namespaces() {
    let library = "export namespace N { export let a = 1 } export namespace N { export const next = () => ++a }
        export function f() {} export namespace f { export const b = 5 }
        declare namespace M { const c: number } namespace M { export const d = 6 } namespace Types { export type T = 1 }
        declare global { enum Elsewhere { A } } declare module 'other' { namespace N { enum E {} } }
        export import T = Types.T; export { M, Types }";
    let main = "import * as all from './b.ts'; print(all.N.next(), all.N.a, all.f.b, all.M.d, Object.keys(all))";
    assert_eq!(run_files(&[("a.ts", main), ("b.ts", library)], &["a.ts"]), "2 2 5 6 M,N,f\n");
}

#[test]
fn importing_types_does_not_make_common_js_a_module() {
    let files = [
        ("a.cjs", "print(require('./b.cts'), require('./c.ts'), require('./d.ts'))"),
        ("b.cts", "import type { T } from './types.ts'; const b: T = 1; module.exports = b"),
        ("c.ts", "import type { T } from './types.ts'; export interface I {} module.exports = 2 as T"),
        ("d.ts", "import c = require('./c.ts'); export = c + 1"),
    ];
    assert_eq!(run_files(&files, &["a.cjs"]), "1 2 3\n");
}

#[test]
fn typescript_that_cannot_be_translated_is_an_error() {
    for (name, source) in [
        ("a.mts", "export = 1"),
        ("a.mts", "import b = require('./b.cjs'); print(b)"),
        ("a.ts", "module 'name' { export const a = 1 }"),
        ("a.ts", "namespace N { import b = require('./b.cjs'); print(b) }"),
        ("a.ts", "namespace N { const a = 1; export { a } }"),
        ("a.ts", "if (1) enum E { A }"),
        ("a.ts", "declare const enum E { A } print(E.B)"),
    ] {
        let output = run_files(&[(name, source)], &[name]);
        assert!(output.starts_with("SyntaxError"), "{source}: {output}");
    }
}

#[test]
fn a_big_integer_beyond_the_limit_is_refused_before_it_is_made() {
    let source = "for (const make of [() => BigInt('9'.repeat(6e6)), () => (1n << 9_000_000n) * (1n << 9_000_000n)])
        try { make() } catch (error) { print(error) }";
    assert_eq!(run_files(&[], &["-e", source]), "RangeError: Maximum BigInt size exceeded\n".repeat(2));
}
