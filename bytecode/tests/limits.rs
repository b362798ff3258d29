//! No source takes more stack, time or memory than its length accounts for, and long ordinary ones compile.

use fanjet_bytecode::Language::{JavaScript, TypeScript};
use fanjet_bytecode::{Goal, Language, MAX_BIGINT_BITS, MAX_DEPTH, MAX_PARAMETERS, Source, compile};

const TOO_DEEP: &str = "The source is nested too deeply";
const TOO_MUCH_WORK: &str = "The source takes too much work to parse";

/// Compiles on a thread whose own stack is too small for any of the passes, and gives the error's message.
fn refusal(text: &str, language: Language) -> Option<String> {
    let source = Source::new("test", text);
    let run = move || compile(&source, Goal::ScriptOrModule, language).err().map(|error| error.message);
    std::thread::Builder::new().stack_size(64 << 10).spawn(run).unwrap().join().unwrap()
}

#[track_caller]
fn assert_outcome(text: &str, language: Language, expected: Option<&str>) {
    assert_eq!(refusal(text, language).as_deref(), expected, "{}", &text[..text.len().min(40)]);
}

fn nested(opening: &str, middle: &str, closing: &str, count: usize) -> String {
    opening.repeat(count) + middle + &closing.repeat(count)
}

#[test]
fn deep_nesting_is_refused_however_it_is_spelled() {
    for opening in [
        "[",
        "(",
        "{",
        "function f(){",
        "!",
        "a=",
        "a=>",
        "if(a)",
        "`${",
        "a?b:",
        "a**",
        "new ",
        "if(a)b,c;else ",
        "if(0)var\nx;else ",
        "class\nA\nextends ",
        "{}/'/;{",
    ] {
        assert_outcome(&opening.repeat(600_000), JavaScript, Some(TOO_DEEP));
    }
    for (start, opening) in [("let x: ", "A<B,"), ("let x: ", "keyof "), ("let x: ", "()=>"), ("namespace ", "A.")] {
        assert_outcome(&(start.to_owned() + &opening.repeat(1_000_000)), TypeScript, Some(TOO_DEEP));
    }
}

#[test]
fn a_deep_tree_that_the_parser_builds_in_a_loop_is_refused() {
    for (start, link) in [("a", ".b"), ("a", "()"), ("a", "``"), ("a", "?.[0]"), ("/*@__PURE__*/ a", ".b")] {
        assert_outcome(&(start.to_owned() + &link.repeat(8 * MAX_DEPTH)), JavaScript, Some(TOO_DEEP));
    }
    for (start, link) in [
        ("a", "!"),
        ("a", " as T"),
        ("let x: T", "[]"),
        ("let x: A", ".B"),
        ("import x = A", ".B"),
        ("let x: import('a')", ".B"),
    ] {
        assert_outcome(&(start.to_owned() + &link.repeat(8 * MAX_DEPTH)), TypeScript, Some(TOO_DEEP));
    }
    for start in ["class C implements A", "interface I extends A"] {
        assert_outcome(&format!("{start}{} {{}}", ".B".repeat(8 * MAX_DEPTH)), TypeScript, Some(TOO_DEEP));
    }
}

#[test]
fn backtracking_is_bounded() {
    let list = format!("[{}]", "1,".repeat(10_000));
    let long = "x".repeat(100_000);
    for opening in ["(a=", "async(a="] {
        assert_outcome(&nested(opening, &list, ")", 900), JavaScript, Some(TOO_MUCH_WORK));
        assert_outcome(&nested(opening, &format!("/*{long}*/1"), ")", 900), JavaScript, Some(TOO_MUCH_WORK));
        assert_outcome(&nested(opening, &format!("/{long}/"), ")", 900), JavaScript, Some(TOO_MUCH_WORK));
        assert_outcome(&nested(opening, &format!("/{long}/"), "", 900), JavaScript, Some(TOO_MUCH_WORK));
    }
    assert_outcome(&nested("a<(x = ", "1", ")", 40), TypeScript, Some(TOO_MUCH_WORK));
}

#[test]
fn many_searches_through_deep_nesting_are_refused() {
    assert_outcome(&nested("{let a;", &"b;".repeat(100_000), "}", 5_000), JavaScript, Some(TOO_DEEP));
    let breaks = format!("for(;;){}{{{}}}", "if(a)".repeat(10_000), "break;".repeat(100_000));
    assert_outcome(&breaks, JavaScript, Some(TOO_DEEP));
}

#[test]
fn long_and_deep_sources_within_the_limits_compile() {
    let sources = [
        nested("[", "", "]", 5_000),
        nested("[", "a", "]", 5_000) + "=b",
        nested("({a:", "1", "})", 2_000),
        nested("f(", "", ")", 5_000),
        nested("function f(){", "", "}", 2_000),
        nested("(class{m(){", "", "}})", 1_000),
        nested("a=>", "1", "", 10_000),
        nested("a=", "1", "", 25_000),
        nested("!", "a", "", 60_000),
        nested("a?b:", "c", "", 25_000),
        nested("if(a)b;else ", ";", "", 25_000),
        nested("", "a", ".f()", 25_000),
        nested("", "a", "+a", 300_000),
        nested("", "a", "||a", 300_000),
        nested("", "/*#__PURE__*/ a()", "+a", 300_000),
        nested("(a=", "1", ")", 100),
        format!("/{}/", nested("(", "a", ")", 200)),
        "a = b\n".repeat(40_000),
        format!("switch (a) {{ {} }}", "case 'k':".repeat(30_000)),
    ];
    for source in &sources {
        assert_outcome(source, JavaScript, None);
        assert_outcome(source, TypeScript, None);
    }
    assert_outcome(&nested("namespace A{export ", "let a", "}", 1_000), TypeScript, None);
    assert_outcome(&format!("enum E {{ A = 1{} }}", "+1".repeat(100_000)), TypeScript, None);
}

#[test]
fn a_list_of_comparisons_is_no_list_of_type_arguments() {
    assert_outcome(&format!("[{}]", "a<a,".repeat(400)), TypeScript, None);
}

#[test]
fn enums_that_double_a_string_compile() {
    let members: String = (0..100).map(|index| format!("A{} = A{index} + `${{A{index}}}`,", index + 1)).collect();
    for kind in ["enum", "const enum", "declare const enum"] {
        assert_outcome(&format!("{kind} E {{ A0 = 'x', {members} }}"), TypeScript, None);
    }
}

#[test]
fn a_long_list_is_refused_only_as_parameters() {
    let list: String = (0..=MAX_PARAMETERS).map(|index| format!("a{index},")).collect();
    assert_outcome(&format!("({list}) => 1"), JavaScript, Some("The function has too many parameters"));
    assert_outcome(&format!("f({list}); ({list} 1)"), JavaScript, None);
}

#[test]
fn a_big_integer_literal_has_the_limit_of_any_other() {
    let digits = "f".repeat(MAX_BIGINT_BITS as usize / 4);
    assert_outcome(&format!("0x0{digits}n"), JavaScript, None);
    assert_outcome(&format!("0x1{digits}n"), JavaScript, Some("Maximum BigInt size exceeded"));
}

#[test]
fn a_wrong_pattern_is_an_early_error() {
    let message = refusal("if (false) /(/", JavaScript).unwrap();
    assert!(message.starts_with("Invalid regular expression: "), "{message}");
}
