//! Runs a small program in the interpreter, and shows its function `f` at a stage of the compiler.

#![forbid(unsafe_code)]

use fanjet::jit::{JitMode, JitOptions, OptimizerOptions};
use fanjet::{Engine, Inspector, Options, Script, Stage};

/// An engine that has run a program.
pub struct Subject {
    engine: Engine,
    inspector: Inspector,
}

impl Subject {
    /// Runs `source` with the usual settings.
    pub fn new(source: &str) -> Self {
        Self::with(OptimizerOptions::default(), |_| {}, source)
    }

    /// Lets `prepare` set the engine up, and then runs `source`.
    pub fn with(optimizer: OptimizerOptions, prepare: impl FnOnce(&mut Engine), source: &str) -> Self {
        let jit =
            JitOptions { optimizer: OptimizerOptions { verify: true, ..optimizer }, ..JitOptions::new(JitMode::Off) };
        let mut engine = Engine::new(&Options { jit, ..Options::default() });
        let inspector = Inspector::new(&mut engine, "f");
        prepare(&mut engine);
        let script = Script::new("subject.js", source).expect("the program compiles");
        engine.run(&script).expect("the program runs");
        Self { engine, inspector }
    }

    /// `f` at `stage`.
    pub fn show(&mut self, stage: Stage) -> String {
        self.inspector.show(&mut self.engine, &stage).expect("the stage can be shown")
    }

    /// The graph after `pass`, without the nodes that only describe exits or fetch arguments. Shapes lose their
    /// numbers, which depend on the library.
    pub fn graph(&mut self, pass: Option<&str>) -> String {
        let text = self.show(Stage::Graph(pass.map(String::from)));
        let defined = |line: &str| line.trim_start().split([':', ' ']).next().unwrap_or_default().to_owned();
        let mentions = |line: &str, name: &str| line.split([' ', ',']).skip(3).any(|word| word == name);
        let mut lines: Vec<&str> = text.lines().filter(|line| !line.starts_with("  s")).collect();
        let is_plumbing = |line: &str, lines: &[&str]| {
            let users = || lines.iter().filter(|other| **other != line && mentions(other, &defined(line)));
            line.starts_with("  v") && !line.contains("Check") && users().all(|user| user.contains("= Read"))
        };
        while let Some(index) = lines.iter().position(|line| is_plumbing(line, &lines)) {
            lines.remove(index);
        }
        let shapes: Vec<String> = lines
            .iter()
            .filter(|line| line.contains("Load[shape"))
            .map(|line| format!("Equal {},", defined(line)))
            .collect();
        let tidy = |line: &&str| match (
            shapes.iter().find_map(|test| Some(line.find(test)? + test.len())),
            line.find("= Read"),
            line.find("= Allocate"),
        ) {
            (Some(end), ..) => format!("{} <shape>", &line[..end]),
            _ if line.contains("Proof[shape]") => format!("{}, <shape>", line.split(',').next().unwrap_or_default()),
            (_, Some(start), _) => format!("{}= argument", &line[..start]),
            (.., Some(_)) => format!("{}]", line.split(']').next().unwrap_or_default()),
            _ => match line.contains("= CreateClosure") {
                true => line.split(',').next().unwrap_or_default().to_owned(),
                false => (*line).to_owned(),
            },
        };
        lines.iter().map(tidy).collect::<Vec<_>>().join("\n")
    }
}
