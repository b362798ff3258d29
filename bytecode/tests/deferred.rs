//! Deferring a function changes neither its bytecode nor what is refused at load.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs, thread};

use fanjet_bytecode::{
    Compiled, Constant, Deferral, FunctionCode, Goal, Language, Source, SyntaxError, compile_script, compile_with,
};

fn compile(source: &Arc<Source>, goal: Goal, deferral: Deferral) -> Result<Arc<FunctionCode>, SyntaxError> {
    Ok(match compile_with(source, goal, Language::JavaScript, deferral)? {
        Compiled::Function(code) => code,
        Compiled::Module(module) => module.body.clone(),
    })
}

/// All of a function but its children, and the numbers of its nodes, which start anew in a deferred function.
fn describe(code: &FunctionCode) -> String {
    let FunctionCode { name, label, kind, flavor, strict, length, enclosing, span, .. } = code;
    let mut text = format!("{:?}\n{code}", (name, label, kind, flavor, strict, length, enclosing, span));
    // The scopes at an `eval` have names that are made from such numbers.
    let constants: Vec<_> = code.constants.iter().filter(|it| !matches!(it, Constant::EvalScope(_))).collect();
    let mut sites: Vec<_> = code.sites.sites().iter().map(|site| format!("{:?}", (site.kind, site.slot))).collect();
    sites.sort();
    _ = writeln!(text, "{:?}", (code.expected_properties, code.not_optimizable, &code.generator, &code.positions));
    _ = writeln!(text, "{:?}", (&code.names, constants, &code.layouts, sites, code.children.len()));
    text
}

/// Compiles the source with and without `deferral`, and gives how many functions were deferred.
fn compare(source: &Arc<Source>, goal: Goal, deferral: Deferral) -> usize {
    let name = source.name();
    let mut pending = match (compile(source, goal, Deferral::Never), compile(source, goal, deferral)) {
        (Ok(eager), Ok(lazy)) => vec![(eager, lazy)],
        (eager, lazy) => {
            let report = |error: SyntaxError| (error.message, error.span);
            assert_eq!(lazy.err().map(report), eager.err().map(report), "{name} as {goal:?}");
            return 0;
        }
    };
    let mut deferred = 0;
    while let Some((eager, lazy)) = pending.pop() {
        assert!(eager.has_bytecode());
        deferred += usize::from(!lazy.has_bytecode());
        assert_eq!(describe(&lazy), describe(&eager), "{name} as {goal:?}");
        pending.extend(eager.children.iter().cloned().zip(lazy.children.iter().cloned()));
    }
    deferred
}

fn count_deferred(text: &str, deferral: Deferral) -> usize {
    compare(&Source::new(text, text), Goal::ScriptOrModule, deferral)
}

fn find_scripts(path: &Path, found: &mut Vec<PathBuf>) {
    if path.is_dir() {
        for entry in fs::read_dir(path).unwrap() {
            find_scripts(&entry.unwrap().path(), found);
        }
    } else if path.extension().is_some_and(|extension| ["js", "mjs", "cjs"].iter().any(|known| extension == *known)) {
        found.push(path.into());
    }
}

/// `DEFERRAL_CORPUS` can name other files and folders, as `PATH` does: test262's, or the workloads of `bench`.
#[test]
fn programs_get_the_same_bytecode_and_errors() {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/cases");
    let mut scripts = Vec::new();
    for path in env::split_paths(&env::var_os("DEFERRAL_CORPUS").unwrap_or(cases.into())) {
        find_scripts(&path, &mut scripts);
    }
    let mut deferred = 0;
    for script in &scripts {
        let Ok(text) = fs::read_to_string(script) else { continue };
        let source = Source::new(script.to_string_lossy(), text);
        deferred += compare(&source, Goal::Script, Deferral::Always);
        deferred += compare(&source, Goal::Module, Deferral::Always);
        deferred += compare(&source, Goal::CommonJsOrModule, Deferral::Usual);
    }
    println!("{deferred} functions were deferred in {} files", scripts.len());
    assert!(deferred > 0);
}

#[test]
fn every_kind_of_function_can_wait() {
    for (text, count) in [
        ("function f() { f() } (function g() { g = 1 }); async function* h() { yield await 1 }", 3),
        ("({ a() { super.a }, get b() {}, set b(v) {}, async *[c]() { yield await 1 } })", 4),
        ("class A extends B() { x = () => { this; super.x }; constructor() { super(); super.y; new.target } }", 2),
        ("class A extends B { x; constructor() { eval(''); () => { super(); this; new.target; arguments } } }", 1),
        ("class A { #f; #m() {} static set #s(v) {} n() { this.#f; this.#m(); A.#s = #f in this } }", 3),
        ("{ let a = () => { a; b; c = 1 }; const b = 1; let c; x = async y => { b; await y } }", 2),
        ("with (o) { let a; with (p) f = function () { a(); b = 1 } }", 1),
        ("(function f(a) { eval(''); return function () { return f + a + b } })", 1),
        ("function f(a = function () { b }) { var b }", 1),
        ("import { a } from 'a'; export let b; export default function () { b = a + import.meta }", 1),
        ("if (a) function f() { 'use strict'; return this }", 1),
    ] {
        assert_eq!(count_deferred(text, Deferral::Always), count, "{text}");
    }
}

#[test]
fn the_scanner_is_not_misled_by_ordinary_tokens() {
    for tokens in [
        "'}\\'' + \"{\"",
        "`}${ { a: `{` } }\\`{`",
        "/[/}]\\/{/.test(a); return /'/",
        "if (a) /}/.test(b); {} /}/",
        "a++ / 2; a.in / 2; (a) / 2; a[0] / 2; 1. / 2; [.../}/.exec(a)]",
        "/* } */ // }\n",
        "a.eval; try {} catch (e) {} switch (a) {} for await (a of b) {}",
    ] {
        let text = format!("#!'\nasync function f() {{ {tokens} }}");
        assert_eq!(count_deferred(&text, Deferral::Always), 1, "{text}");
    }
}

#[test]
fn a_wrong_guess_compiles_the_source_whole() {
    for text in [
        "function f() {} g()\n{ let a = 1 }",
        "function f() { x = {} / 1 }; function g() { y = 1 / {} }",
        "function f() { a // \u{2028} } function g() { \n }",
        "class A { function\nm(a) {} }",
        "function f() { <!-- } function g() { \n }",
    ] {
        assert!(compile_script(&Source::new("test.js", text)).is_ok(), "{text}");
        assert_eq!(count_deferred(text, Deferral::Always), 0, "{text}");
    }
}

#[test]
fn early_errors_in_a_body_are_reported_at_load() {
    for text in [
        "function f() { let a; let a }",
        "function f(a) { let a }",
        "function f(a, a) { 'use strict' }",
        "'use strict'; function f(a, a) {}",
        "function f([a, a]) {}",
        "function f(a = super.b) {}",
        "class A { function\nm(a, a) {} }",
        "({ get function\na(b) {} })",
        "function eval() { 'use strict' }",
        "({ m(a = 1) { 'use strict' } })",
        "'use strict'; function f() { with (a); }",
        "class A { m() { 010 } }",
        "class A { m() { this.#a } }",
        "class A { constructor() { super() } }",
        "class A { a = () => { arguments } }",
        "class A { static { () => { arguments } } }",
        "function f() { super.a }",
        "() => { new.target }",
        "a: { (function () { break a }) }",
        "function* f() { var yield }",
        "export function f() { var await }",
        "function f() { /(/ }",
        "function f() { import.meta }",
    ] {
        assert!(compile(&Source::new(text, text), Goal::ScriptOrModule, Deferral::Always).is_err(), "{text}");
        count_deferred(text, Deferral::Always);
    }
}

#[test]
fn only_functions_that_gain_are_deferred() {
    let work = "work(); ".repeat(20);
    let many = format!("function inner() {{ {work} }}").repeat(10);
    for (text, count) in [
        (format!("function f() {{ {work} }}"), 1),
        ("function f() { work() }".into(), 0),
        (format!("(function () {{ {work} }})()"), 0),
        (format!("function f() {{ {work} eval('') }}"), 0),
        (format!("function f() {{ {work} ev\\u0061l('') }} function g() {{ {work} }}"), 1),
        (format!("function f() {{ {} }}", work.repeat(1000)), 0),
        (format!("function container() {{ {many} }}"), 10),
    ] {
        assert_eq!(count_deferred(&text, Deferral::Usual), count, "{text}");
    }
}

#[test]
fn looking_for_tagged_templates_generates_nothing() {
    for (body, has_one) in [("() => tag`a`", true), ("`a`", false)] {
        let source = Source::new("test.js", format!("function f() {{ {body} }}"));
        let script = compile(&source, Goal::Script, Deferral::Always).unwrap();
        assert_eq!(script.has_tagged_template(), has_one);
        assert!(!script.children[0].has_bytecode());
    }
}

#[test]
fn threads_with_little_stack_share_one_bytecode() {
    let source = Source::new("test.js", format!("function f() {{ {}1{} }}", "[".repeat(400), "]".repeat(400)));
    let function = compile(&source, Goal::Script, Deferral::Usual).unwrap().children[0].clone();
    assert!(!function.has_bytecode());
    let address = || function.ops.as_ptr().addr();
    thread::scope(|scope| {
        let threads = [(); 4].map(|()| thread::Builder::new().stack_size(32 << 10).spawn_scoped(scope, address));
        for thread in threads {
            assert_eq!(thread.unwrap().join().unwrap(), address());
        }
    });
}
