//! `fanjet FILE`: the programs of `tests/host`, and what only a whole process shows.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

const FANJET: &str = env!("CARGO_BIN_EXE_fanjet");

struct Project(TempDir);

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::Builder::new().prefix("é and space").tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Self(folder)
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(FANJET);
        command.current_dir(self.0.path()).args(arguments).stdin(Stdio::null());
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, arguments: &[&str]) -> (String, String, Option<i32>) {
        results(self.command(arguments).output().unwrap())
    }
}

fn results(output: Output) -> (String, String, Option<i32>) {
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap(), output.status.code())
}

fn printed(text: &str) -> (String, String, Option<i32>) {
    (text.into(), String::new(), Some(0))
}

#[test]
#[cfg(all(feature = "intl", feature = "temporal"))]
fn the_host_programs_print_what_node_does() {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests");
    let output = Command::new(tests.join("check.sh")).arg(tests.join("host")).arg(FANJET).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}

#[test]
fn all_after_the_file_is_the_programs_own() {
    let project = Project::new(&[("a.js", "\u{FEFF}#!/usr/bin/env fanjet\r\nconsole.log(process.argv.slice(2))\r\n")]);
    let expected = printed("[ '--help', '--', '-e', '--timeout', 'é' ]\n");
    assert_eq!(project.run(&["--timeout", "60", "a.js", "--help", "--", "-e", "--timeout", "é"]), expected);
    assert_eq!(project.run(&["a", "--", "x"]), printed("[ '--', 'x' ]\n"));
    assert_eq!(project.run(&["a.js", "--stats"]), printed("[ '--stats' ]\n"));
    assert_eq!(project.run(&["run", "a.js", "--", "x"]), printed("[ 'x' ]\n"));
}

#[test]
fn a_linked_script_runs_by_its_first_line() {
    let script = "#!/usr/bin/env fanjet\nconsole.log(require('../package.json').name, require.main === module)";
    let project = Project::new(&[("tool/bin/tool", script), ("tool/package.json", r#"{ "name": "tool" }"#)]);
    let link = project.0.path().join("link");
    fs::set_permissions(project.0.path().join("tool/bin/tool"), fs::Permissions::from_mode(0o755)).unwrap();
    std::os::unix::fs::symlink("tool/bin/tool", &link).unwrap();
    let path = format!("{}:/usr/bin:/bin", Path::new(FANJET).parent().unwrap().display());
    // Another test's fork may still hold the file open for writing, which forbids running it for a moment.
    let shell = "for try in 1 2 3 4 5; do \"$0\" 2>/dev/null && exit; sleep 1; done; exit 1";
    let output = Command::new("sh").args(["-c", shell]).arg(&link).env("PATH", path).output().unwrap();
    assert_eq!(results(output), printed("tool true\n"));
}

#[test]
fn the_exit_code_is_nodes() {
    let cases = [
        ("process.exitCode = 4", "", 4),
        (
            "process.on('exit', code => console.log(code)); setTimeout(() => process.exit(256 + 5)); setTimeout(() => {}, 1e6)",
            "261\n",
            5,
        ),
        ("process.on('exit', code => console.log(code)); process.exitCode = 4; throw 1", "1\n", 1),
        ("process.on('exit', () => { process.exitCode = 6; setTimeout(console.log) })", "", 6),
        ("process.on('exit', () => process.exit(8)); Promise.reject(1)", "", 8),
        ("process.on('uncaughtException', () => { throw 2 }); throw 1", "", 1),
        ("await new Promise(() => {})", "", 13),
        ("(", "", 1),
    ];
    for (source, output, code) in cases {
        let (stdout, stderr, status) = Project::new(&[("a.js", source)]).run(&["a.js"]);
        assert_eq!((stdout.as_str(), status), (output, Some(code)), "{source}: {stderr}");
    }
    let (_, stderr, status) = Project::new(&[]).run(&["missing.js"]);
    assert!(status == Some(1) && stderr.contains("Cannot find module") && stderr.contains("missing.js"), "{stderr}");
}

#[test]
fn run_takes_a_file_for_a_script_unless_it_cannot_be_one() {
    let kind = "console.log(typeof module, this === globalThis)";
    let project = Project::new(&[
        ("plain.js", kind),
        ("tests.js", "if (typeof require === 'function') require('no'); console.log(this === globalThis)"),
        ("requires.js", "console.log(require('path').sep, require.main === module)"),
        ("esm/package.json", r#"{ "type": "module" }"#),
        ("esm/a.js", kind),
        ("cjs/package.json", r#"{ "type": "commonjs" }"#),
        ("cjs/a.js", kind),
    ]);
    let cases: [(&[&str], &str); 7] = [
        (&["plain.js"], "undefined true\n"),
        (&["--commonjs", "plain.js"], "object false\n"),
        (&["tests.js"], "true\n"),
        (&["requires.js"], "/ true\n"),
        (&["esm/a.js"], "undefined false\n"),
        (&["cjs/a.js"], "object false\n"),
        (&["-e", "console.log(require('./cjs/package.json').type, path.sep)"], "commonjs /\n"),
    ];
    for (arguments, output) in cases {
        assert_eq!(project.run(&[&["run"], arguments].concat()), printed(output), "{arguments:?}");
    }
}

#[test]
#[cfg(feature = "optimizer")]
fn explain_reports_on_a_program_that_exits() {
    let source = "process.stdout.write(require('path').basename(process.argv[2])); process.exit(3)";
    let (stdout, stderr, code) = Project::new(&[("a.js", source)]).run(&["explain", "--json", "a.js", "--", "x/y"]);
    assert_eq!((stderr.as_str(), code), ("y", Some(3)));
    assert!(serde_json::from_str::<serde_json::Value>(&stdout).unwrap().is_object());
}

const REPORT_OUTPUT_ERROR: &str = "
    process.stdout.on('error', error => { console.error(error.code); process.exit(9) });
    setInterval(() => process.stdout.write('line\\n'), 1)";

#[test]
fn a_closed_pipe_and_a_full_disk_are_errors_of_the_stream() {
    let project = Project::new(&[("a.js", REPORT_OUTPUT_ERROR)]);
    let mut child = project.command(&["a.js"]).spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(results(child.wait_with_output().unwrap()), (String::new(), "EPIPE\n".into(), Some(9)));
    let full = project.command(&["a.js"]).stdout(File::options().write(true).open("/dev/full").unwrap()).output();
    assert_eq!(results(full.unwrap()), (String::new(), "ENOSPC\n".into(), Some(9)));
}

#[test]
fn timers_run_while_input_is_awaited_and_a_closed_reader_lets_the_program_end() {
    let source = "
        const lines = require('readline').createInterface({ input: process.stdin });
        setTimeout(() => console.log('waiting'), 5);
        lines.once('line', line => { console.log(line); lines.close() })";
    let project = Project::new(&[("a.js", source)]);
    let mut child = project.command(&["--timeout", "60", "a.js"]).stdin(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "waiting");
    input.write_all("é\r\n".as_bytes()).unwrap();
    assert_eq!(lines.next().unwrap(), "é");
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn a_signal_that_has_lost_its_listener_ends_the_process_again() {
    let source = "
        setInterval(() => {}, 1000);
        process.once('SIGTERM', () => { console.log('once'); process.kill(process.pid) });
        process.kill(process.pid)";
    let output = Project::new(&[("a.js", source)]).command(&["--timeout", "60", "a.js"]).output().unwrap();
    assert_eq!((output.stdout.as_slice(), output.status.signal()), (&b"once\n"[..], Some(15)));
}

#[test]
fn the_console_goes_through_a_replaced_write() {
    let source = "
        const write = process.stdout.write;
        process.stdout.write = text => write.call(process.stdout, text.toUpperCase());
        console.log('a');
        console.error('b')";
    assert_eq!(Project::new(&[("a.js", source)]).run(&["a.js"]), ("A\n".into(), "b\n".into(), Some(0)));
}

#[test]
fn the_repl_awaits_and_requires_and_goes_on_while_a_timer_is_set() {
    let input = "void setInterval(() => {}, 1)\nconst n = await Promise.resolve(require('./a.js'))\nawait (n + 1)\n\
        await Promise.reject(new RangeError('no'))\nn\nprocess.exit(2)\n";
    let project = Project::new(&[("a.js", "module.exports = 41")]);
    let mut child = project.command(&[]).stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let (stdout, stderr, code) = results(child.wait_with_output().unwrap());
    assert_eq!((stdout.as_str(), code), ("undefined\nundefined\n42\n41\n", Some(2)), "{stderr}");
    assert!(stderr.starts_with("RangeError: no"), "{stderr}");
}

#[test]
fn help_keeps_the_flags_for_testing_apart() {
    let project = Project::new(&[]);
    assert!(!project.run(&["run", "-h"]).0.contains("--jit-stress"));
    let help = project.run(&["run", "--help"]).0;
    let (for_users, for_tests) = help.split_once("For testing Fanjet itself").unwrap();
    assert!(for_users.contains("--no-inline") && !for_users.contains("-stress") && for_tests.contains("--gc-stress"));
}

#[test]
fn a_stack_follows_a_source_map_in_a_file_and_survives_a_broken_one() {
    let code =
        |map: &str| format!("function f() {{\r\nthrow new Error('x') }}\r\nf()\r\n//# sourceMappingURL={map}\r\n");
    let map = r#"{ "version": 3, "sourceRoot": "../src", "sources": ["é.ts"], "names": [], "mappings": ";AAuCE" }"#;
    let project = Project::new(&[
        ("out/a.js", &code("maps/a%20b.map")),
        ("out/maps/a b.map", &format!("\u{FEFF}{map}")),
        ("broken.js", &code("broken.map")),
        ("broken.map", r#"{ "version": 3, "sources": [], "names": [], "mappings": ";AC!" }"#),
        ("missing.js", &code("missing.map")),
        ("device.js", &code("/dev/zero")),
    ]);
    let (_, stderr, _) = project.run(&["out/a.js"]);
    assert!(stderr.contains("/out/src/é.ts:40:3)") && stderr.contains("/out/a.js:3:1"), "{stderr}");
    for file in ["broken.js", "missing.js", "device.js"] {
        let (_, stderr, code) = project.run(&[file]);
        assert!(code == Some(1) && stderr.contains(&format!("/{file}:2:7)")), "{stderr}");
    }
}

#[test]
fn an_uncaught_error_shows_the_users_line_its_properties_and_its_cause() {
    let source = "try { require('fs').readFileSync('none') } catch (cause) {\n\
        throw Object.assign(new Error('no settings', { cause }), { tries: [1, 2] }) }";
    let project = Project::new(&[("a.js", source), ("b.js", "require('fs').readFileSync('none')")]);
    let (_, stderr, _) = project.run(&["a.js"]);
    for part in ["Error: no settings\n", "\n  tries: [ 1, 2 ]\n", "[cause]: Error: ENOENT", "syscall: 'open'"] {
        assert!(stderr.contains(part), "{part} in {stderr}");
    }
    let (_, stderr, _) = project.run(&["b.js"]);
    assert!(stderr.contains("1 | require('fs')") && stderr.contains("\n  code: 'ENOENT'"), "{stderr}");
}

#[test]
fn a_program_can_be_at_both_ends_of_a_named_pipe() {
    let project = Project::new(&[("a.js", include_str!("both-ends-of-a-pipe.js"))]);
    let mut command = project.command(&["--timeout", "60", "a.js"]);
    assert!(Command::new("mkfifo").arg(command.get_current_dir().unwrap().join("pipe")).status().unwrap().success());
    assert_eq!(results(command.output().unwrap()), printed("40\nabc\ndefg\n0\nAbortError\n"));
}

#[test]
fn flags_may_come_before_code() {
    let project = Project::new(&[("a.js", "console.log(process.argv.slice(2).join())")]);
    assert_eq!(project.run(&["--timeout", "60", "-e", "print(1)"]), printed("1\n"));
    assert_eq!(project.run(&["--timeout", "60", "a.js", "-e", "-"]), printed("-e,-\n"));
}
