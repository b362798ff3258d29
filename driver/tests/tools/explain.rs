//! The text and JSON reports.

use serde_json::Value;

use crate::{fanjet, list, output, record};

fn last_compilation<'a>(record: &'a Value, name: &str) -> &'a Value {
    list(record, "compilations").rfind(|compilation| compilation["function"] == name).unwrap()
}

#[test]
fn every_call_site_has_a_verdict() {
    let source = "const twice = (x) => x * 2;
        function work(x, list) {
            if (x < 0) missing(x);
            const whole = Math.floor(x);
            const text = JSON.stringify(x);
            const most = twice(...list);
            return twice(whole) + text.length + most;
        }
        for (let i = 0; i < 20; i++) work(i + 0.5, i & 1 ? [i] : [i, i]);";
    let record = record(source, &["--jit-stress"]);
    let calls = list(last_compilation(&record, "work"), "calls");
    let verdicts: Vec<String> =
        calls.map(|call| format!("{} {} {}", call["line"], call["verdict"], call["reason"])).collect();
    let expected = [
        r#"3 "refused" "it had never run""#,
        r#"4 "inlined" "a built-in, which needs no call""#,
        r#"5 "refused" "the target is native code""#,
        // Spreading an iterator would call its `next`.
        r#"6 "refused" "it had never run""#,
        r#"6 "refused" "the number of spread arguments is unknown""#,
        r#"7 "inlined" "chosen by a testing mode, with the feedback of this path""#,
    ];
    assert_eq!(verdicts, expected);
}

#[test]
fn a_deoptimization_names_what_came_or_the_write() {
    let source = "function Point() { this.x = 1; }
        Point.prototype.size = () => 1;
        const getX = (point) => point.x;
        const sizeOf = (point) => point.size();
        for (let i = 0; i < 20; i++) getX(new Point()) + sizeOf(new Point());
        getX({ y: 1, x: 2 });
        Point.prototype.size = () => 2;";
    let record = record(source, &["--jit-stress"]);
    let deopt = |name: &str| list(&record, "deopts").find(|deopt| deopt["function"] == name).unwrap();
    assert_eq!(
        (&deopt("getX")["line"], &deopt("getX")["reason"]),
        (&3.into(), &"expected Point {x}, got {y, x}".into())
    );
    assert_eq!((&deopt("sizeOf")["line"], &deopt("sizeOf")["kind"]), (&7.into(), &"invalidated".into()));
}

#[test]
fn bytes_are_charged_to_the_caller_of_a_shared_helper() {
    let source = "const kept = [0];
        const copy = (list) => { kept[0] = list.map((x) => x + 1); };
        function often(list) { for (let i = 0; i < 9; i++) copy(list); }
        function seldom(list) { copy(list); }
        const list = new Array(100).fill(1);
        for (let i = 0; i < 20000; i++) { often(list); seldom(list); }";
    let record = record(source, &[]);
    let bytes = |caller: &str| -> u64 {
        let through =
            list(&record, "paths").filter(|path| list(path, "frames").any(|frame| frame["function"] == caller));
        through.map(|path| path["allocated_bytes"].as_u64().unwrap()).sum()
    };
    assert!(bytes("often") > 4 * bytes("seldom") && bytes("seldom") > 0, "{} {}", bytes("often"), bytes("seldom"));
    assert!(list(&record, "paths").flat_map(|path| list(path, "frames")).all(|frame| frame["file"] == "main.js"));
}

#[test]
fn json_has_the_output_to_itself() {
    let (stdout, stderr) = output(fanjet("print('hello')").0.args(["explain", "--json", "--policy", "v8", "main.js"]));
    let record: Value = serde_json::from_str(&stdout).unwrap();
    assert_eq!((&record["version"], stderr.as_str()), (&1.into(), "hello\n"));
    assert!(record["policy"].as_str().unwrap().contains("approximation"));
}

#[test]
fn one_function_is_shown_in_full() {
    let source = "const apply = (f, x) => f(x);\nfunction work(x) { return apply((y) => x + y, 1); }\nfor (let i = 0; i < 20; i++) work(i);";
    let (text, _) = output(fanjet(source).0.args(["explain", "--jit-stress", "--function", "work", "main.js"]));
    assert!(text.contains("    1:25 <anonymous 2:33>, frequency "), "{text}");
    assert!(text.contains("2:33 closure removed"), "{text}");
    let unknown = fanjet(source).0.args(["explain", "--function", "nothing", "main.js"]).output().unwrap();
    assert!(
        !unknown.status.success() && String::from_utf8_lossy(&unknown.stderr).contains("No function named `nothing`")
    );
}

#[test]
fn a_program_that_throws_gets_its_report() {
    let outcome = fanjet("throw new Error('late')").0.args(["explain", "--json", "main.js"]).output().unwrap();
    assert!(!outcome.status.success() && String::from_utf8_lossy(&outcome.stderr).contains("late"));
    assert_eq!(serde_json::from_slice::<Value>(&outcome.stdout).unwrap()["version"], 1);
}
