//! Runs the small graphs in `graphs/`, each through one pass or through the verifier.
//!
//! ```text
//! passes: Reduce              for all cases of the file
//! === what the case shows
//! passes: Redundancy, Hoist   optional. `plain` gives a language that allows no speculation
//! a graph
//! ---
//! the graph afterwards, or `unchanged`, or `error: ` and the verifier's complaint
//! ```
//!
//! Every graph can use the parameters in [`PARAMETERS`] and the state `s`. One with no blocks of its own is put in one.
//! With `UPDATE_GRAPHS=1` the results are written into the files. Read them before you commit them.

use std::fs;
use std::path::Path;

use fanjet_graph::{Builder, Graph, Language, PlainLanguage, Printer, parse, verify};
use fanjet_graphtest::Pass;
use fanjet_graphtest::language::{Toy, with_vocabulary};

const PARAMETERS: &str = "
    world: Word = Parameter[0]
    x: Int32 = Parameter[1]
    y: Int32 = Parameter[2]
    f: Float64 = Parameter[3]
    a = Parameter[4]
    b = Parameter[5]
    p: Bool = Parameter[6]
    q: Bool = Parameter[7]
    w: Word = Parameter[8]
    s = FrameState[0@0] _
";
const TOY: Toy = Toy { small_constant: 0x100, wide_constant: 0x200 };

fn whole_text(graph: &str) -> String {
    match graph.split_once("b0:\n") {
        Some((_, blocks)) => format!("b0:{PARAMETERS}{blocks}"),
        None => format!("b0:{PARAMETERS}{graph}\nReturn #0x0"),
    }
}

/// Calls the parameters by their names, and leaves out what the case has not written itself.
fn show(graph: &Graph, is_one_block: bool) -> String {
    let mut lines: Vec<String> = Printer::new(graph, &|_| None).text().lines().map(String::from).collect();
    for (name, definition) in PARAMETERS.lines().filter_map(|line| line.trim().split_once(" = ")) {
        let Some(index) = lines.iter().position(|line| line.ends_with(&format!(" = {definition}"))) else { continue };
        let printed = first_word(&lines.remove(index)).to_owned();
        for line in &mut lines {
            let words = line.split(' ').map(|word| match word.strip_prefix(&printed) {
                Some(rest @ ("" | ",")) => format!("{}{rest}", first_word(name)),
                _ => word.to_owned(),
            });
            *line = words.collect::<Vec<_>>().join(" ");
        }
    }
    if is_one_block {
        lines.retain(|line| line != "b0:" && line != "  Return #0x0");
    }
    lines.join("\n")
}

fn first_word(line: &str) -> &str {
    line.trim().split([' ', ':']).next().unwrap_or_default()
}

fn outcome(passes: &str, text: &str) -> String {
    let language: &dyn Language = if passes.contains("plain") { &PlainLanguage } else { &TOY };
    let mut graph = match with_vocabulary(|vocabulary| parse(&whole_text(text), vocabulary, language)) {
        Ok(graph) => graph,
        Err(error) => return format!("error: {}", error.problem),
    };
    if let Err(error) = verify(&graph) {
        return format!("error: {}", error.problem);
    }
    let is_one_block = !text.contains("b0:");
    let before = show(&graph, is_one_block);
    for name in passes.split(',').map(str::trim).filter(|name| !["plain", "none"].contains(name)) {
        let pass = Pass::ALL.into_iter().find(|pass| format!("{pass:?}") == name).unwrap();
        pass.run(&mut Builder::new(&mut graph, language));
        verify(&graph).unwrap_or_else(|error| panic!("{name} breaks this graph: {error}\n{text}"));
    }
    let after = show(&graph, is_one_block);
    if after == before && passes != "none" { "unchanged".into() } else { after }
}

fn check(name: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/graphs/{name}.graph"));
    let file = fs::read_to_string(&path).unwrap();
    let (header, cases) = file.split_once("=== ").unwrap();
    let passes_in = |text: &'_ str| text.lines().find_map(|line| Some(line.strip_prefix("passes: ")?.to_owned()));
    let mut updated = header.trim_end().to_owned() + "\n";
    let mut failures = Vec::new();
    for case in cases.split("\n=== ") {
        let (written, expected) = case.split_once("\n---").unwrap();
        let (title, graph) = written.split_once('\n').unwrap();
        let passes = passes_in(graph).or_else(|| passes_in(header)).unwrap();
        let graph: Vec<&str> = graph.lines().filter(|line| !line.starts_with("passes: ")).collect();
        let found = outcome(&passes, &graph.join("\n"));
        if found.trim() != expected.trim() {
            failures.push(format!("=== {title}\n{found}"));
        }
        updated += &format!("\n=== {written}\n---\n{found}\n");
    }
    if std::env::var_os("UPDATE_GRAPHS").is_some() {
        fs::write(path, updated).unwrap();
    } else {
        assert!(failures.is_empty(), "these cases now give:\n{}", failures.join("\n"));
    }
}

macro_rules! files {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            check(stringify!($name));
        }
    )*};
}

files!(parser verifier reducers types dead_code redundancy duplicate escape hoist predicate switches);
