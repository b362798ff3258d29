//! Compiles what the user has typed.

use fanjet::{Error, Goal, Language, Result, Script};

pub const SOURCE_NAME: &str = "[repl]";

pub struct Input {
    pub script: Script,
    /// Whether it gives a promise of its value.
    pub awaits: bool,
}

impl Input {
    /// Input in braces is an object if it can be, and else a block.
    pub fn compile(text: &str) -> Result<Self> {
        if text.trim_start().starts_with('{')
            && let Ok(object) = Self::compile_as_it_is(&format!("({text})"))
        {
            return Ok(object);
        }
        Self::compile_as_it_is(text)
    }

    /// A script would take `await (x)` for a call.
    fn compile_as_it_is(text: &str) -> Result<Self> {
        let compile = |goal| Script::compile(SOURCE_NAME, text, goal, Language::JavaScript);
        let plain = compile(Goal::Script);
        if text.contains("await") && !plain.as_ref().is_ok_and(|script| !script.relies_on_global("await")) {
            return Ok(Self { script: compile(Goal::AsyncScript)?, awaits: true });
        }
        Ok(Self { script: plain?, awaits: false })
    }
}

/// Whether more lines could mend the error: it is at the very end, or in a template or comment that is still open.
pub fn is_unfinished(error: &Error, text: &str) -> bool {
    let Some(report) = error.report() else { return false };
    let Some(location) = &report.location else { return false };
    let rest = text.get(location.span.start as usize..).unwrap_or_default();
    rest.trim().is_empty()
        || (report.message.starts_with("Unterminated") && !rest.starts_with(['"', '\'', '/']))
        || rest.starts_with("/*")
}
