//! The line editor. It blocks while it reads, so it has a thread of its own.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::mpsc;

use fanjet::Engine;
use futures_channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Context, ExternalPrinter};

use super::completion::is_in_word;
use crate::output::write_line;
use crate::run::Failure;

/// What the user has done.
pub enum Event {
    Line(String),
    Complete { path: String, reply: mpsc::Sender<Vec<String>> },
    Interrupted,
    Ended,
    Failed(String),
}

enum Order {
    Ask(&'static str),
    Remember(String),
}

pub struct Editor {
    orders: mpsc::Sender<Order>,
    pub events: UnboundedReceiver<Event>,
}

impl Editor {
    /// At a terminal, the console writes above the line that is being edited from now on.
    pub fn start(engine: &mut Engine) -> Result<Self, Failure> {
        let (orders, ordered) = mpsc::channel();
        let (sender, events) = unbounded();
        let mut editor =
            rustyline::Editor::with_config(Config::builder().completion_type(CompletionType::List).build())?;
        editor.set_helper(Some(Completion(sender.clone())));
        if let Ok(mut printer) = editor.create_external_printer() {
            engine.set_console(move |level, line| {
                if printer.print(format!("{line}\n")).is_err() {
                    write_line(level, line);
                }
            });
        }
        std::thread::Builder::new().spawn(move || serve(editor, &ordered, &sender))?;
        Ok(Self { orders, events })
    }

    /// Shows `prompt`. The answer comes as an event.
    pub fn ask(&self, prompt: &'static str) {
        _ = self.orders.send(Order::Ask(prompt));
    }

    pub fn remember(&self, input: String) {
        _ = self.orders.send(Order::Remember(input));
    }
}

/// A session works without its history, so a file that is missing or read-only is no error.
fn serve(
    mut editor: rustyline::Editor<Completion, DefaultHistory>,
    orders: &mpsc::Receiver<Order>,
    events: &UnboundedSender<Event>,
) {
    let history = history_file();
    if let Some(path) = &history {
        _ = editor.load_history(path);
    }
    for order in orders {
        match order {
            Order::Ask(prompt) => {
                _ = events.unbounded_send(match editor.readline(prompt) {
                    Ok(line) => Event::Line(line),
                    Err(ReadlineError::Interrupted) => Event::Interrupted,
                    Err(ReadlineError::Eof) => Event::Ended,
                    Err(error) => Event::Failed(error.to_string()),
                });
            }
            Order::Remember(input) => {
                _ = editor.add_history_entry(input);
                if let Some(path) = &history {
                    _ = editor.append_history(path);
                }
            }
        }
    }
}

fn history_file() -> Option<PathBuf> {
    if !std::io::stdin().is_terminal() {
        return None;
    }
    Some(std::env::home_dir()?.join(".fanjet_history"))
}

/// Asks the engine's thread.
struct Completion(UnboundedSender<Event>);

impl Completer for Completion {
    type Candidate = String;

    fn complete(&self, line: &str, position: usize, _: &Context<'_>) -> rustyline::Result<(usize, Vec<String>)> {
        let before = &line[..position];
        let path = &before[before.trim_end_matches(|character| is_in_word(character) || character == '.').len()..];
        let (reply, answer) = mpsc::channel();
        _ = self.0.unbounded_send(Event::Complete { path: path.into(), reply });
        Ok((before.trim_end_matches(is_in_word).len(), answer.recv().unwrap_or_default()))
    }
}

impl rustyline::hint::Hinter for Completion {
    type Hint = String;
}

impl rustyline::highlight::Highlighter for Completion {}
impl rustyline::validate::Validator for Completion {}
impl rustyline::Helper for Completion {}
