//! `fanjet repl`: reads statements, runs them, and prints their values. Timers go on while it waits for the next.

mod completion;
mod editor;
mod input;

use std::collections::BTreeSet;
use std::io::IsTerminal;

use fanjet::{AsIs, Engine, Error, Level, Options, Value};
use fanjet_host::Program;
use futures_util::StreamExt;

use self::editor::{Editor, Event};
use self::input::Input;
use crate::output::write_line;
use crate::run::{EngineArgs, Failure, node, outcome_of};

#[derive(clap::Args)]
pub struct ReplArgs {
    /// What the input finds in Fanjet.args
    #[arg(last = true, value_name = "ARG")]
    arguments: Vec<String>,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn repl(args: &ReplArgs) -> Result<u8, Failure> {
    let options = Options { time_limit: args.engine.limits.timeout, ..args.engine.options() };
    let (mut engine, program) = args.engine.engine(&options, &node(None, &args.arguments), &args.arguments)?;
    program.add_module_globals(&mut engine, input::SOURCE_NAME)?;
    let editor = Editor::start(&mut engine)?;
    let mut session = Session { engine: &mut engine, program: &program, args, editor, words: BTreeSet::new() };
    let mut ended = session.read_and_run();
    // Input from a file is a program, whose timers must not be lost.
    if ended.is_ok() && !std::io::stdin().is_terminal() {
        ended = session.run_remaining_turns();
    }
    outcome_of(program.end(&mut engine, ended))
}

struct Session<'a> {
    engine: &'a mut Engine,
    program: &'a Program,
    args: &'a ReplArgs,
    editor: Editor,
    /// Those of all input so far. Only they can name a `let`, `const` or `class`, which no object lists.
    words: BTreeSet<String>,
}

impl Session<'_> {
    fn read_and_run(&mut self) -> fanjet::Result<()> {
        let mut text = String::new();
        loop {
            self.editor.ask(if text.is_empty() { "> " } else { "... " });
            match self.next_line()? {
                Event::Line(line) => text += &line,
                Event::Interrupted => text.clear(),
                Event::Failed(message) => return Err(Error::new(message)),
                _ => return Input::compile(&text).map(drop),
            }
            match Input::compile(&text) {
                _ if text.trim().is_empty() => text.clear(),
                Err(error) if input::is_unfinished(&error, &text) => text.push('\n'),
                compiled => {
                    self.words.extend(completion::words_of(&text));
                    self.editor.remember(std::mem::take(&mut text));
                    let outcome = compiled.and_then(|input| self.evaluate(&input));
                    self.survive(outcome)?;
                }
            }
        }
    }

    /// Runs the event loop and gives completions, until the user has done something else.
    fn next_line(&mut self) -> fanjet::Result<Event> {
        loop {
            let turn = pollster::block_on(self.engine.run_turn_or(&mut self.editor.events.next()));
            match self.survive(turn)?.flatten() {
                Some(Some(Event::Complete { path, reply })) => {
                    _ = reply.send(completion::candidates(self.engine, &path, &self.words));
                }
                Some(event) => return Ok(event.unwrap_or(Event::Ended)),
                None => {}
            }
        }
    }

    fn run_remaining_turns(&mut self) -> fanjet::Result<()> {
        loop {
            let turn = pollster::block_on(self.engine.run_turn());
            if self.survive(turn)? == Some(false) {
                return Ok(());
            }
        }
    }

    fn evaluate(&mut self, input: &Input) -> fanjet::Result<()> {
        let value = if input.awaits {
            let promise: Value = self.engine.load(&input.script)?;
            pollster::block_on(self.engine.resolve(&promise))?
        } else {
            self.engine.load::<AsIs>(&input.script)?.0
        };
        write_line(Level::Info, &self.engine.inspect(&value)?);
        // The console has shown these.
        self.engine.take_rejections();
        Ok(())
    }

    /// Shows an error, unless it ends the session.
    fn survive<T>(&mut self, outcome: fanjet::Result<T>) -> fanjet::Result<Option<T>> {
        match outcome {
            Ok(value) => Ok(Some(value)),
            Err(error) if matches!(error, Error::Fault(_)) || self.program.exit_code(self.engine).is_some() => {
                Err(error)
            }
            Err(error) => {
                let message = self.args.engine.limits.explain(error.into()).to_string();
                self.engine.log(Level::Error, &message).map(|()| None)
            }
        }
    }
}
