//! `fanjet run`, as a user meets it.

use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};

struct Outcome {
    stdout: String,
    stderr: String,
    code: Option<i32>,
}

fn run_in(folder: &Path, arguments: &[&str]) -> Outcome {
    let output =
        Command::new(env!("CARGO_BIN_EXE_fanjet")).current_dir(folder).arg("run").args(arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome { stdout: text(output.stdout), stderr: text(output.stderr), code: output.status.code() }
}

/// Writes the files to a new folder, and runs the first.
fn run(files: &[(&str, &[u8])]) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }
    run_in(folder.path(), &[files[0].0])
}

#[track_caller]
fn assert_prints(files: &[(&str, &[u8])], expected: &str) {
    let outcome = run(files);
    assert_eq!((outcome.stdout.as_str(), outcome.stderr.as_str(), outcome.code), (expected, "", Some(0)));
}

#[track_caller]
fn assert_fails(files: &[(&str, &[u8])], first_line: &str, place: &str) {
    let Outcome { stderr, code, .. } = run(files);
    assert_eq!(code, Some(1), "{stderr}");
    assert!(stderr.starts_with(first_line) && stderr.contains(place), "{stderr}");
}

#[test]
fn an_uncaught_error_shows_its_place_and_stack() {
    let outcome = run(&[("a.js", b"function f(o) {\n  return o.missing(1);\n}\nf({});\n")]);
    let expected = "\
TypeError: o.missing is not a function
 --> a.js:2:12
2 |   return o.missing(1);
  |            ^^^^^^^
    at f (a.js:2:12)
    at a.js:4:1
";
    assert_eq!((outcome.stderr.as_str(), outcome.code), (expected, Some(1)));
}

#[test]
fn any_thrown_value_is_reported() {
    assert_fails(&[("a.js", b"\nthrow 42")], "Uncaught: 42\n", "a.js:2:1");
    assert_fails(&[("a.js", b"function Oops() { this.message = 'm' }\nthrow new Oops")], "Oops: m\n", "a.js:2:1");
    assert_fails(&[("a.js", b"let a;\nlet a;")], "SyntaxError: ", "a.js:2:5");
    assert_fails(&[("a.js", b"Promise.reject(new RangeError('late'))")], "RangeError: late\n", "a.js:1:16");
}

#[test]
fn line_endings_and_byte_order_marks_change_no_position() {
    let clean = run(&[("a.js", b"print(1); null.a\n")]);
    assert!(clean.stderr.contains("a.js:1:16"));
    assert_eq!(run(&[("a.js", b"\xEF\xBB\xBFprint(1); null.a\r\n")]).stderr, clean.stderr);
    let second_line = run(&[("a.js", b"\nprint(`a\nb`.length); null.a\n")]);
    let marked = run(&[("a.js", b"\xEF\xBB\xBF#!/usr/bin/env fanjet\r\nprint(`a\r\nb`.length); null.a\r\n")]);
    assert_eq!((marked.stdout, marked.stderr), (second_line.stdout, second_line.stderr));
}

#[test]
fn a_file_that_is_not_utf8_is_named() {
    assert_fails(&[("a.js", b"print('\xE9')")], "Cannot read a.js: the file is not UTF-8", "");
}

#[test]
fn stack_overflow_can_be_caught() {
    let source =
        b"for (const recurse of [function f() { f() }, function g() { [...(function* () { g() })()] }, function h() { eval('h()') }])
        try { recurse() } catch (e) { print(e.name) }";
    assert_prints(&[("a.js", source)], &"RangeError\n".repeat(3));
}

#[test]
fn jobs_run_before_timers_and_timers_by_their_delays() {
    let source = b"setTimeout(print, 5, 'late'); setTimeout(() => { print('soon'); queueMicrotask(() => print('job 2')) });
        clearTimeout(setTimeout(print, 1, 'never')); Promise.resolve('job 1').then(print);
        setTimeout(() => { let n = 0; const id = setInterval(() => { print(++n); if (n == 2) clearInterval(id) }) }, 6)";
    assert_prints(&[("a.js", source)], "job 1\nsoon\njob 2\nlate\n1\n2\n");
}

#[test]
fn modules_have_cycles_live_bindings_await_and_json() {
    let main = b"import { count, bump } from './b.js'; import data from './d.json' with { type: 'json' };
        export function early() { return 'hoisted' }
        bump(); print(count, data.n, (await import('./d.json', { with: { type: 'json' } })).default === data, import.meta.url.endsWith('/a.js'))";
    let other = b"import { early } from './a.js'; await new Promise(r => setTimeout(r)); print(early());
        export let count = 1; export const bump = () => count++";
    assert_prints(&[("a.js", main), ("b.js", other), ("d.json", b"{\"n\": 7}")], "hoisted\n2 7 true true\n");
}

#[test]
fn packages_resolve_and_common_js_loads() {
    let files: &[(&str, &[u8])] = &[
        (
            "a.mjs",
            b"import old, { twice } from 'old'; import * as all from 'old'; import { kind } from 'dual';
            print(twice(2), old.kind, kind, Object.keys(all).join())",
        ),
        ("node_modules/old/index.js", b"exports.twice = require('./lib'); exports.kind = require('dual').kind"),
        ("node_modules/old/lib.js", b"module.exports = x => x * require('./two.json'); return"),
        ("node_modules/old/two.json", b"2"),
        ("node_modules/dual/package.json", br#"{"exports": {"import": "./m.mjs", "require": "./c.cjs"}}"#),
        ("node_modules/dual/m.mjs", b"export const kind = 'esm'"),
        ("node_modules/dual/c.cjs", b"exports.kind = 'cjs'"),
    ];
    assert_prints(files, "4 cjs esm default,kind,module.exports,twice\n");
}

#[test]
fn faults_in_imports_name_their_place() {
    assert_fails(
        &[("a.js", b"\nimport no from 'node:none'")],
        "Error: This engine does not have the built-in module 'node:none'",
        "a.js:2:16",
    );
    assert_fails(&[("a.js", b"import './none.js'")], "Error: Cannot find module './none.js'", "a.js:1:8");
    assert_fails(&[("a.js", b"import { x } from './b.js'"), ("b.js", b"export {}")], "SyntaxError: ", "a.js:1:10");
    assert_fails(&[("a.js", b"import './b.js'"), ("b.js", b"export {};\n1 +* 2")], "SyntaxError: ", "b.js:2:4");
    assert_fails(&[("a.mjs", b"await new Promise(() => {})")], "Error: A top-level await", "");
}

#[test]
fn typescript_runs_and_fails_at_its_own_lines() {
    let main = b"import { Point, type Shape } from './b.js';\nenum Color { Red, Blue }\ninterface Unused { a: Shape }
namespace N { export const k: number = 3 }\nprint(Color[1], new Point(N.k).x as number);\n(null as any as Shape).sides;";
    let other = b"export type Shape = { sides: number }\nexport class Point { constructor(public x: number) {} }";
    let outcome = run(&[("a.ts", main), ("b.ts", other)]);
    assert_eq!(outcome.stdout, "Blue 3\n");
    assert!(outcome.stderr.starts_with("TypeError") && outcome.stderr.contains("a.ts:6:24"), "{}", outcome.stderr);
}

/// Runs the command with `input` on its standard input. Gives its output, its errors and its exit code.
fn command(arguments: &[&str], input: &str) -> (String, String, Option<i32>) {
    let mut child = spawn(arguments);
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap(), output.status.code())
}

fn spawn(arguments: &[&str]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fanjet"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[test]
fn a_script_reaches_its_arguments_input_files_and_exit_code() {
    let code = "print(Fanjet.args, Fanjet.readStdin(), Fanjet.readText('Cargo.toml')[1], Fanjet.readBytes('Cargo.toml')[0]); Fanjet.exit(3)";
    assert_eq!(command(&["-e", code, "--", "a", "--b"], "in"), ("a,--b in p 91\n".into(), String::new(), Some(3)));
    assert_eq!(command(&["run", "-", "-e", "print(x)"], "var x = 5").0, "5\n");
    assert!(command(&["-e", "Fanjet.readText('absent')"], "").1.starts_with("Error: Cannot read absent"));
}

#[test]
fn a_limit_is_named() {
    for (code, flag, value, limit) in [
        ("for (;;);", "--timeout", "0.2", "time"),
        ("setTimeout(print, 1e7)", "--timeout", "0.2", "time"),
        ("for (const a = [];;) a.push({})", "--max-heap", "8", "heap"),
    ] {
        let message = format!("The script passed its {limit} limit ({flag} {value})\n");
        assert_eq!(command(&["run", flag, value, "-e", code], ""), (String::new(), message, Some(1)));
    }
    assert_eq!(command(&["-e", "1", "--timeout", "0"], "").2, Some(2));
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let mut child = spawn(&["-e", "for (;;) try { console.log(1) } catch {}"]);
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.stderr, output.status.code()), (Vec::new(), Some(0)));
}

#[test]
fn the_repl_takes_several_lines_and_survives_errors() {
    let input = "function f(x) {\n  return `${x}\n!`\n}\nnull.a\n1 +* 2\nfor (;;);\n{ a: f(1) }\n";
    let (output, errors, code) = command(&["repl", "--timeout", "0.5"], input);
    assert_eq!((output.as_str(), code), ("undefined\n{ a: '1\\n!' }\n", Some(0)));
    assert!(["TypeError", "SyntaxError", "(--timeout 0.5)"].iter().all(|part| errors.contains(part)), "{errors}");
}

#[cfg(target_os = "linux")]
#[test]
fn memory_that_the_system_refuses_is_an_error() {
    let script = "let list; try { for (;;) list = { list } } finally { print('caught') }";
    let limited =
        ["-c", "ulimit -v 500000 && exec \"$@\"", "sh", env!("CARGO_BIN_EXE_fanjet"), "run", "--no-jit", "-e", script];
    let output = Command::new("sh").args(limited).output().unwrap();
    assert_eq!(
        String::from_utf8_lossy(&output.stderr),
        "The engine has stopped because the system refused it memory\n"
    );
    assert_eq!((output.stdout.len(), output.status.code()), (0, Some(1)));
}
