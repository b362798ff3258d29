//! How a run can end and still have a record, and what can be done with a saved one.

use std::collections::HashMap;
use std::io::{BufRead, BufReader};
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};

use crate::{fanjet, list, output, record};

/// It has only the fields that the first release wrote.
const FIRST_RECORD: &str = include_str!("first-record.json");
/// It is an amount of work and not of time, so it gets its samples on a busy machine too.
const WORK: &str = "function spin() { for (let i = 0; i < 1e6; i++) Date.now(); }\nspin();";

#[track_caller]
fn assert_reported(outcome: &Output, code: i32, message: &str) {
    let errors = String::from_utf8_lossy(&outcome.stderr);
    assert!(outcome.status.code() == Some(code) && errors.contains(message), "{}: {errors}", outcome.status);
    let record: Value = serde_json::from_slice(&outcome.stdout).unwrap();
    assert!(list(&record, "functions").any(|function| function["name"] == "spin"));
}

#[test]
fn there_is_a_report_after_an_exit_call_or_a_timeout() {
    let endings = [
        ("try { Fanjet.exit(3) } finally { for (;;); }", "60", 3, "collections:"),
        ("process.exit(4)", "60", 4, "collections:"),
        ("for (;;);", "1", 1, "(--timeout 1)"),
        ("setInterval(() => {}, 1e6)", "1", 1, "(--timeout 1)"),
    ];
    for (ending, timeout, code, message) in endings {
        let (mut command, _folder) = fanjet(&format!("{WORK} {ending}"));
        command.args(["explain", "--json", "--stats", "--timeout", timeout, "main.js"]);
        assert_reported(&command.output().unwrap(), code, message);
    }
}

#[test]
fn there_is_a_report_after_ctrl_c() {
    let (mut command, _folder) = fanjet(&format!("{WORK} print('ready'); for (;;);"));
    command.args(["explain", "--json", "main.js"]).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    output(Command::new("sh").arg("-c").arg(format!("kill -INT {}", child.id())));
    assert_reported(&child.wait_with_output().unwrap(), 130, "interrupted");
}

#[test]
fn the_cpuprofile_has_the_records_time_in_one_tree() {
    // Nearly all the time is in one built-in, which has a frame in every tier, so samples cannot miss it.
    let source = "function spin(text) { for (let i = 0; i < 40; i++) JSON.parse(text); }
        spin(`[${'{\"a\":1},'.repeat(5e4)}1]`);";
    let (mut command, folder) = fanjet(source);
    let (json, _) = output(command.args(["explain", "--json", "--cpuprofile", "run.cpuprofile", "main.js"]));
    let record: Value = serde_json::from_str(&json).unwrap();
    let profile: Value = serde_json::from_slice(&std::fs::read(folder.path().join("run.cpuprofile")).unwrap()).unwrap();
    let nodes: HashMap<u64, &Value> =
        list(&profile, "nodes").map(|node| (node["id"].as_u64().unwrap(), node)).collect();
    let mut children: Vec<u64> =
        nodes.values().flat_map(|node| list(node, "children")).filter_map(Value::as_u64).collect();
    children.sort_unstable();
    assert_eq!(children, Vec::from_iter(2..=nodes.len() as u64));
    assert!(list(&profile, "samples").all(|id| nodes.contains_key(&id.as_u64().unwrap())));
    assert_eq!(list(&profile, "samples").count(), list(&profile, "timeDeltas").count());

    let spin = nodes.values().find(|node| node["callFrame"]["functionName"] == "spin").unwrap();
    assert_eq!((&spin["callFrame"]["url"], &spin["callFrame"]["lineNumber"]), (&"main.js".into(), &0.into()));
    assert!(list(spin, "children").any(|id| nodes[&id.as_u64().unwrap()]["callFrame"]["functionName"] == "JSON.parse"));
    let all_ms: f64 = list(&record, "stacks").map(|stack| stack["time_ms"].as_f64().unwrap()).sum();
    assert!((profile["endTime"].as_f64().unwrap() / 1e3 - all_ms).abs() < 0.01);
}

fn report(records: &[(&str, &str)], arguments: &[&str]) -> (bool, String) {
    let (mut command, folder) = fanjet("");
    for (name, json) in records {
        std::fs::write(folder.path().join(name), json).unwrap();
    }
    let outcome = command.arg("report").args(arguments).output().unwrap();
    assert!(matches!(outcome.status.code(), Some(0 | 1)), "{outcome:?}");
    (outcome.status.success(), String::from_utf8([outcome.stdout, outcome.stderr].concat()).unwrap())
}

#[test]
fn a_record_of_the_first_release_opens_in_every_form() {
    for json in [FIRST_RECORD.to_owned(), format!("\u{feff}{FIRST_RECORD}\r\n")] {
        let (is_ok, text) =
            report(&[("a é.json", &json)], &["a é.json", "--html", "a.html", "--cpuprofile", "a.cpuprofile"]);
        assert!(is_ok && text.contains("1. megamorphic.js:9:35: the load of `amount` is megamorphic"), "{text}");
    }
}

#[test]
fn a_comparison_fails_past_its_threshold() {
    let old = record(WORK, &[]);
    let mut new = old.clone();
    let slow_down = |time: &mut Value| *time = json!(time.as_f64().unwrap() * 1.5);
    slow_down(&mut new["time_ms"]);
    new["paths"].as_array_mut().unwrap().iter_mut().for_each(|path| slow_down(&mut path["time_ms"]));
    let records = [("old", &*old.to_string()), ("new", &*new.to_string()), ("first", FIRST_RECORD)];

    let (is_ok, text) = report(&records, &["new", "--baseline", "old"]);
    assert!(!is_ok && text.contains("spin in main.js") && text.contains("grown by 50.0%"), "{text}");
    assert!(report(&records, &["new", "--baseline", "old", "--threshold", "51"]).0);
    assert!(report(&records, &["old", "--baseline", "new"]).0);
    assert!(report(&records, &["old", "--baseline", "first", "--threshold", "1000"]).0);
}

#[test]
fn what_is_no_record_gets_a_message() {
    let damaged = |pointer: &str, value: Value| {
        let mut record = record(WORK, &[]);
        *record.pointer_mut(pointer).unwrap() = value;
        record.to_string()
    };
    let cases = [
        ("[1, 2".into(), "not a record"),
        (r#"{"version": 2}"#.into(), "has version 2"),
        (damaged("/stacks/0/parent", json!(0)), "damaged"),
        (damaged("/stacks/0/site", json!(9999)), "damaged"),
        (damaged("/paths/0/frames", json!([])), "damaged"),
        (damaged("/functions", json!([])), "damaged"),
    ];
    for (json, message) in cases {
        let (is_ok, text) = report(&[("bad", &json)], &["bad", "--cpuprofile", "out"]);
        assert!(!is_ok && text.starts_with("Cannot open bad: ") && text.contains(message), "{text}");
    }
}

#[test]
fn a_closed_pipe_loses_neither_the_page_nor_the_exit_code() {
    let (mut command, folder) = fanjet("Fanjet.exit(3)");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status = command.args(["explain", "--html", "page.html", "main.js"]).stdout(writer).status().unwrap();
    assert!(status.code() == Some(3) && folder.path().join("page.html").exists());
}
