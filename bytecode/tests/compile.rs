//! The compiler's limits, its errors, and the rules that its output keeps.

use std::sync::Arc;

use fanjet_bytecode::{
    Constant, Flavor, FunctionCode, Liveness, Mutability, Op, Reg, ScriptFile, Source, SyntaxError, compile_eval,
    compile_function, compile_script, compile_self_hosted,
};

fn compile(text: &str) -> Result<Arc<FunctionCode>, SyntaxError> {
    compile_script(&Source::new("test.js", text))
}

fn first_function(text: &str) -> Arc<FunctionCode> {
    compile(text).unwrap().children[0].clone()
}

/// Checks what the interpreter and the optimizer take for granted.
fn verify(code: &FunctionCode) {
    let loop_around = |pc: u32| {
        let covers = |&header: &u32| matches!(code.ops[header as usize], Op::LoopHeader { end } if pc < end);
        (0..pc).rev().find(covers)
    };
    let check_edge = |from: u32, to: u32| {
        assert!((to as usize) < code.ops.len(), "{from} leaves the code in\n{code}");
        assert!(loop_around(to).is_none_or(|header| header <= from), "{from} enters a loop in\n{code}");
    };
    for (op, pc) in code.ops.iter().zip(0..) {
        op.for_each_read(|reg| assert!(reg.0 < code.register_count));
        assert!(op.writes().is_none_or(|reg| reg.0 < code.register_count));
        assert!(op.writes().is_none_or(|reg| reg == Reg::THIS || reg >= Reg::FIRST_PARAMETER), "at {pc} in\n{code}");
        match *op {
            Op::Loop { header } => assert_eq!(code.ops[header.index()], Op::LoopHeader { end: pc + 1 }),
            Op::Resume { .. } => verify_generator(code),
            _ => code.for_each_successor(pc, |next| {
                assert!(next.0 > pc, "{pc} jumps back in\n{code}");
                check_edge(pc, next.0);
            }),
        }
    }
    let mut used = Vec::new();
    for (family, slot) in code.ops.iter().filter_map(Op::feedback_site) {
        assert!(slot.index() < code.sites.slot_count(family), "{family:?} {slot:?} is missing in\n{code}");
        assert!(!used.contains(&(family, slot)), "{family:?} {slot:?} is used twice in\n{code}");
        used.push((family, slot));
    }
    for handler in &code.handlers {
        assert!(
            handler.end <= handler.target.0
                && matches!(code.ops[handler.target.index()], Op::Catch { .. } | Op::Abandon { .. })
        );
        check_edge(handler.start, handler.target.0);
    }
    for child in &code.children {
        verify(child);
    }
}

fn verify_generator(code: &FunctionCode) {
    let layout = code.generator.as_ref().unwrap();
    assert!(matches!(code.ops[..], [Op::Resume { .. }, .., Op::Abandon { .. }]), "{code}");
    for point in &layout.points {
        assert!(matches!(code.ops[point.pc as usize], Op::JumpIfTrue { .. } | Op::JumpIfFalse { .. }), "{code}");
        let mut slots: Vec<u32> = layout.fixed.iter().chain(&*point.saved).map(|saved| saved.slot).collect();
        slots.sort_unstable();
        assert!(slots.is_sorted_by(|a, b| a < b) && slots.iter().all(|&slot| slot < layout.slot_count), "{code}");
    }
}

#[test]
fn a_generator_saves_only_what_is_live_across_a_yield() {
    let function = first_function("function* f(n, unused) { for (let i = 0; i < n; i++) { let t = i * 2; yield t } }");
    let layout = function.generator_body().unwrap().generator.as_ref().unwrap();
    // `n` never changes, and `i` is stored at each `yield`.
    assert_eq!((layout.slot_count, layout.fixed.len(), layout.points[2].saved.len()), (2, 1, 1));
}

#[test]
fn control_flow_is_structured_in_every_case() {
    let mut count = 0;
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/cases")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "js") {
            verify(&compile(&std::fs::read_to_string(path).unwrap()).unwrap());
            count += 1;
        }
    }
    assert!(count > 0);
    let tangled = "async function* f(a) { x: for await (const [b, ...c] of a) try { await using d = yield* b; \
                   if (c) continue x; return d } finally { if (b) break } }";
    verify(&compile(tangled).unwrap());
}

#[test]
fn a_counted_loop_takes_four_instructions_a_turn() {
    let code = first_function("function sum(n) { let s = 0; for (let i = 0; i < n; i++) s += i; return s }");
    let expected = "\
function sum (1 parameters, 7 registers)
    0  r5 = LoadInt value=0
    1  r6 = LoadInt value=0
    2  LoopHeader end=7
    3  JumpLess when=false r6 r4 -> 7 [0]
    4  r5 = Add r5 r6 [1]
    5  r6 = Increment r6 [2]
    6  Loop -> 2
    7  Return r5
";
    assert_eq!(code.to_string(), expected);
    assert_eq!(Liveness::new(&code).before(3).collect::<Vec<_>>(), [Reg(4), Reg(5), Reg(6)]);
    assert_eq!(Liveness::new(&code).before(7).collect::<Vec<_>>(), [Reg(5)]);
}

#[test]
fn any_assignment_makes_a_captured_variable_mutable() {
    let mutability = |body: &str| {
        let reader = first_function(&format!("function f(o) {{ g(() => x); {body} }}")).children[0].clone();
        reader
            .ops
            .iter()
            .find_map(|op| if let Op::LoadContext { mutability, .. } = op { Some(*mutability) } else { None })
    };
    assert_eq!(mutability("let x = 1"), Some(Mutability::Immutable));
    assert_eq!(mutability("var x = 1"), Some(Mutability::ImmutableVar));
    for body in [
        "let x; [x] = o",
        "let x; ({ x } = o)",
        "let x; for (x in o);",
        "let x; x++",
        "let x; () => eval(o)",
        "var x = 1; var x = 2",
        "while (o) { var x = 1 }",
        "{ function x() {} }",
    ] {
        assert_eq!(mutability(body), Some(Mutability::Mutable), "{body}");
    }
}

#[test]
fn only_uses_that_may_come_early_are_checked() {
    let is_checked = |body: &str| {
        let code = first_function(&format!("function f() {{ {body} }}"));
        code.children.iter().chain([&code]).flat_map(|c| &c.ops).any(|op| matches!(op, Op::CheckInitialized { .. }))
    };
    assert!(!is_checked("let x = 1; return () => x"));
    assert!(!is_checked("const g = () => g()"));
    assert!(is_checked("g(); let x = 1; function g() { return x }"));
    assert!(is_checked("switch (g()) { case 0: let x; case 1: x }"));
}

#[test]
fn no_jump_leaves_an_arrow() {
    let padding = "x = 1;".repeat(20);
    for (around, jump) in
        [("for (;;)", "break"), ("for (;;)", "continue"), ("a:", "break a"), ("a: for (;;)", "continue a")]
    {
        for body in [jump.to_owned(), format!("{padding} {jump}")] {
            assert!(compile(&format!("{around} {{ f(() => {{ {body} }}) }}")).is_err(), "{around} {body}");
            assert!(compile(&format!("f(() => {{ {around} {{ {body} }} }})")).is_ok(), "{around} {body}");
        }
    }
    assert!(compile("for (;;) f(() => { switch (x) { default: continue } })").is_err());
    assert!(compile("a: for (;;) f(() => { a: for (;;) switch (x) { case 1: break; default: continue a } })").is_ok());
}

#[test]
fn proposals_are_refused() {
    for source in ["@d class A {}", "class A { accessor x }", "import.defer('a')"] {
        assert!(compile(source).is_err(), "{source}");
    }
}

#[test]
fn a_dynamic_function_cannot_be_split_across_its_parts() {
    let units = |text: &str| text.encode_utf16().collect::<Vec<_>>();
    let compile =
        |parameters, body| compile_function("anonymous".into(), Flavor::Plain, &units(parameters), &units(body));
    assert_eq!(compile("a, b // c", "return a").unwrap().length, 2);
    assert!(compile("/*", "*/) {").is_err());
    assert!(compile("", "}); (function () {").is_err());
}

/// Compiles `text` as the argument of the one direct `eval` in `caller`.
fn compile_direct_eval(caller: &str, text: &str) -> Result<Arc<FunctionCode>, SyntaxError> {
    let mut pending = vec![compile(caller).unwrap()];
    while let Some(code) = pending.pop() {
        for constant in &code.constants {
            if let Constant::EvalScope(scope) = constant {
                return compile_eval(&Source::new("eval", text), Some(scope));
            }
        }
        pending.extend(code.children.iter().cloned());
    }
    panic!("{caller} has no direct eval");
}

#[test]
fn direct_eval_leaves_to_its_caller_what_only_it_knows() {
    let constructor = "class A extends B { #p; constructor() { eval(text) } }";
    for text in ["new.target", "super()", "super.x", "this.#p", "(class { m() { this.#p } })"] {
        assert_eq!(compile_direct_eval(constructor, text).err().map(|error| error.to_string()), None, "{text}");
        assert!(compile_direct_eval("eval(text)", text).is_err(), "{text}");
    }
    // No caller makes these right, though the parser's words for them are much the same.
    for text in ["({ #p: 1 })", "super.#p", "(function () { super.x })"] {
        assert!(compile_direct_eval(constructor, text).is_err(), "{text}");
    }
}

#[test]
fn a_switch_leaves_the_bytecode_of_the_arm_alone() {
    const FILE: ScriptFile = ScriptFile::new(
        "\
export function firstOrLast(list) {
  if ($fromEnd) list.check();
  else if ($logs) $log(list);
  return list.pick($fromEnd ? list.length - 1 : 0, $logs);
}
export function first(list) {
  $log(list);
  return list.pick(0, true);
}
export function last(list) {
  list.check();
  return list.pick(list.length - 1, false);
}
export function broken( {
}",
    );
    let listing = |function| compile_self_hosted("pick", &function).unwrap().to_string();
    let both = FILE.function("firstOrLast");
    assert_eq!(listing(both.with(&[("$fromEnd", false), ("$logs", true)])), listing(FILE.function("first")));
    assert_eq!(listing(both.with(&[("$fromEnd", true), ("$logs", false)])), listing(FILE.function("last")));
    assert!(compile_self_hosted("broken", &FILE.function("broken")).is_err());
}
