//! What `explain` finds in slow programs, and whom it charges.

use std::collections::HashMap;

use fanjet::explain::{FindingKind, Record};
use serde_json::Value;

use crate::{fanjet, list, output, record, repository};

fn time_at_line(record: &Value, line: &Value) -> f64 {
    let there = list(record, "paths").filter(|path| path["frames"][0]["line"] == *line);
    there.map(|path| path["time_ms"].as_f64().unwrap()).sum()
}

fn source_of(example: &str) -> String {
    std::fs::read_to_string(repository().join("examples/explain").join(example)).unwrap()
}

#[track_caller]
fn assert_top_finding(example: &str, kind: &str, evidence: &str) {
    let run = |suffix| {
        let source = source_of(&format!("{example}{suffix}"));
        let (json, printed) = output(fanjet(&source).0.args(["explain", "--json", "main.js"]));
        (serde_json::from_str::<Value>(&json).unwrap(), printed, source)
    };
    let (slow, printed, source) = run(".js");
    let line = source.lines().position(|line| line.ends_with("// the problem")).unwrap() + 1;
    let top = &slow["findings"][0];
    let has_evidence = |finding: &Value| format!("{} {}", finding["title"], finding["details"]).contains(evidence);
    assert!(top["kind"] == kind && top["line"] == line && has_evidence(top) && top["advice"] != "", "{top}");
    for finding in list(&slow, "findings").filter(|finding| finding["scope"] == "line") {
        assert!(
            (finding["cost_ms"].as_f64().unwrap() - time_at_line(&slow, &finding["line"])).abs() < 1e-6,
            "{finding}"
        );
    }
    let (fixed, printed_when_fixed, _) = run(".fixed.js");
    assert_eq!(printed, printed_when_fixed);
    let cost = |finding: &Value| finding["cost_ms"].as_f64().unwrap();
    let remains = |finding: &Value| finding["kind"] == kind && has_evidence(finding) && cost(finding) > cost(top) / 2.0;
    assert!(!list(&fixed, "findings").any(remains));
}

macro_rules! examples {
    ($($name:ident: $kind:literal, $evidence:literal;)*) => {$(
        #[test]
        fn $name() {
            assert_top_finding(&stringify!($name).replace('_', "-"), $kind, $evidence);
        }
    )*};
}

examples! {
    concat_in_loop: "copying", "26,997 at most";
    deoptimization: "deoptimization", "expected int32, got string";
    errors_as_results: "remaking", "an error is made";
    escaping_closure: "escape", "is stored in the heap";
    function_in_loop: "remaking", "compiled from text";
    join_by_find: "linear-work", "`find` searches";
    kept_snapshots: "survival", "survived a collection";
    keys_in_loop: "linear-work", "it ran 5,000 times";
    large_callee: "not-inlined", "too large";
    locale_in_loop: "remaking", "Intl.NumberFormat";
    megamorphic: "megamorphic", "{source";
    nested_repetition: "backtracking", "/^([a-z]+";
    pattern_in_loop: "remaking", "a regular expression is built";
    settings_in_loop: "remaking", "on 4,512 characters";
    slice_in_recursion: "copying", "3,000 at most";
    sort_in_loop: "linear-work", "`sort` sorts";
    splice_in_loop: "linear-work", "120,000 at most";
}

/// The record of `example`, as if `line` had got twenty times the samples of each other line.
fn skewed(example: &str, line: u32) -> Record {
    let mut record = Record::from_json(&record(&source_of(example), &[]).to_string()).unwrap();
    let mut lines: Vec<u32> = Vec::new();
    for stack in &record.stacks {
        let own = record.sites[stack.site as usize].place.as_ref().map(|place| place.line);
        lines.push(own.or(stack.parent.map(|parent| lines[parent as usize])).unwrap_or_default());
    }
    let mut measured: HashMap<u32, f64> = HashMap::new();
    for (stack, at) in record.stacks.iter().zip(&lines) {
        *measured.entry(*at).or_default() += stack.time_ms;
    }
    for (stack, at) in record.stacks.iter_mut().zip(lines).filter(|(stack, _)| stack.time_ms > 0.0) {
        stack.time_ms *= if at == line { 100.0 } else { 5.0 } / measured[&at];
    }
    record
}

fn top_of(mut record: Record) -> (FindingKind, u32) {
    record.summarize();
    (record.findings[0].kind, record.findings[0].place.line)
}

#[test]
fn a_cause_ranks_before_what_follows_from_it_wherever_samples_fall() {
    assert_eq!(top_of(skewed("escaping-closure.js", 4)), (FindingKind::Escape, 5));
    let mut record = skewed("large-callee.js", 3);
    assert_eq!(top_of(record.clone()), (FindingKind::NotInlined, 25));

    // In a callee with a loop, the line's time may be that of the loop.
    assert!(record.functions.iter().any(|function| function.name == "revenue" && !function.is_loop_free));
    record.functions.iter_mut().for_each(|function| function.is_loop_free = false);
    assert_eq!(top_of(record), (FindingKind::HotLine, 3));
}

const SEARCH: &str = "const seen = Array.from({ length: 20000 }, (_, i) => 'n' + i);
    for (let i = 0; i < 5000; i++) seen.includes('m');";
const SPREAD: &str = "let all = {};
    for (let i = 0; i < 1500; i++) all = { ...all, ['k' + i]: i };";
const JSON_COPY: &str = "let state = Array.from({ length: 2000 }, (_, id) => ({ id }));
    for (let i = 0; i < 400; i++) state = JSON.parse(JSON.stringify(state));";

#[test]
fn a_cause_is_found_in_any_tier() {
    for (source, evidence) in [(SEARCH, "on 20,000 elements"), (SPREAD, "1,499 at most"), (JSON_COPY, "400 times")] {
        for flags in [&["--no-jit"][..], &[], &["--jit-stress"]] {
            let top = &record(source, flags)["findings"][0];
            assert!(
                top["line"] == 2 && top["advice"] != "" && top["details"].to_string().contains(evidence),
                "{flags:?}: {top}"
            );
        }
    }
}

#[test]
fn time_is_not_left_to_the_loop_around_it() {
    let inner_loop =
        "const a = Array.from({ length: 20000 }, (_, i) => i); let n = 0; for (let i = 0; i < a.length; i++)
        for (let j = 0; j < i; j++) if (a[i] === a[j]) n++;";
    assert_eq!(record(inner_loop, &[])["findings"][0]["line"], 2);
    let joining = "let log = '', n = 0; for (let i = 0; i < 15000; i++) { log = 'line' + i + log;
        n += log.charCodeAt(9) }";
    let top = &record(joining, &[])["findings"][0];
    assert!(top["line"] == 2 && top["kind"] == "copying", "{top}");
}

#[test]
fn a_line_with_no_known_cause_gets_no_advice() {
    let source =
        "function mix(x) {\n  return (x * 31 + 7) % 1009 + x / 3 - x * x;\n}\nfor (let i = 0; i < 3e6; i++) mix(i);";
    let record = record(source, &["--no-jit"]);
    let finding = list(&record, "findings").find(|finding| finding["line"] == 2).unwrap();
    assert!(finding["kind"] == "hot-line" && finding["advice"] == "", "{finding}");
}

#[test]
fn a_cost_in_a_package_leads_to_the_programs_own_line() {
    let (mut command, folder) = fanjet(
        "const { has } = require('@shop/lists');\nconst all = Array(30000).fill('a');\n\nfor (let i = 0; i < 3000; i++) has(all, 'b');",
    );
    let package = folder.path().join("node_modules/@shop/lists");
    std::fs::create_dir_all(&package).unwrap();
    std::fs::write(package.join("index.js"), "exports.has = function (list, x) { return list.includes(x) }").unwrap();
    let record: Value = serde_json::from_str(&output(command.args(["explain", "--json", "main.js"])).0).unwrap();
    let top = &record["findings"][0];
    assert!(
        top["file"].as_str().unwrap().ends_with("index.js") && top["reached_from"]["line"] == 4 && top["advice"] == "",
        "{top}"
    );
    let package = &record["packages"][0];
    assert!(package["name"] == "@shop/lists" && package["entries"][0]["line"] == 4, "{package}");
    assert!(list(&record, "functions").any(|function| function["name"] == "exports.has"));
}

#[test]
fn places_follow_a_source_map() {
    let (mut command, folder) = fanjet(&format!("{SEARCH}\n//# sourceMappingURL=main.js.map"));
    // The second line is the fourth of the original.
    let map = r#"{"version":3,"sources":["app.ts"],"sourcesContent":["one\ntwo\nthree\nsearch(all)"],"names":[],"mappings":"AAAA;AAGA"}"#;
    std::fs::write(folder.path().join("main.js.map"), map).unwrap();
    let record: Value = serde_json::from_str(&output(command.args(["explain", "--json", "main.js"])).0).unwrap();
    let top = &record["findings"][0];
    assert!(
        top["file"].as_str().unwrap().ends_with("app.ts") && top["line"] == 4 && top["excerpt"] == "search(all)",
        "{top}"
    );
}

#[test]
fn large_data_alone_is_no_cause() {
    let sources = [
        "const all = Array(1e5).fill(1); for (let i = 0; i < 1e6; i++) globalThis.part = all.slice(i % 99, i % 99 + 20)",
        "const all = Array(1e6).fill(1); for (let i = 0; i < 5e5; i++) all.splice(-1, 1, i)",
        "const text = ('ab '.repeat(9000) + 'a1b').repeat(70); for (let i = 0; i < 20; i++) for (const _ of text.matchAll(/[a-z][0-9][a-z]/g));",
    ];
    for source in sources {
        let record = record(source, &[]);
        let is_false =
            |finding: &&Value| ["copying", "linear-work", "backtracking"].map(Value::from).contains(&finding["kind"]);
        assert_eq!(list(&record, "findings").find(is_false), None);
    }
}

#[test]
fn no_time_is_lost_between_scripts_or_outside_them() {
    let time_in = |record: &Value, name: &str| -> f64 {
        let there = list(record, "stacks")
            .filter(|stack| record["sites"][stack["site"].as_u64().unwrap() as usize]["name"] == name);
        there.map(|stack| stack["time_ms"].as_f64().unwrap()).sum()
    };
    let scripts = "const vm = require('vm'), all = Array(4e5).fill(0.5);
        for (let i = 0; i < 1500; i++) { all.indexOf(1); vm.runInThisContext('1 + ' + i) }";
    let between = record(scripts, &[]);
    assert!(time_in(&between, "Array.prototype.indexOf") > time_in(&between, "parsing"));
    let jobs = "const text = `[${'{\"a\":1},'.repeat(1e5)}1]`; for (let i = 0; i < 9; i++) Promise.resolve(text).then(JSON.parse)";
    let outside = record(jobs, &[]);
    assert!(outside["time_ms"].as_f64().unwrap() >= time_in(&outside, "JSON.parse"));
}

#[test]
fn a_sample_below_a_nameless_built_in_allocates_nothing() {
    let source = "let kept; const fill = () => { for (let i = 0; i < 3000; i++) kept = { i, kept: i % 9 ? kept : 0 } };
        const thenable = { get then() { fill() } };
        for (let i = 0; i < 900; i++) Promise.withResolvers().resolve(thenable);";
    assert!(list(&record(source, &["--jit-stress"]), "paths").any(|path| path["frames"][0]["function"] == "fill"));
}
