//! Files of built-ins that are written in JavaScript.
//!
//! A file is never parsed whole. A function's text is cut out of it while the Rust that names it is compiled, and is
//! parsed at the built-in's first use.

/// A `.js` file of built-ins. Each begins a line with `export function NAME(` or `export async function NAME(`, and
/// ends at the next line that begins with `}`.
#[derive(Clone, Copy, Debug)]
pub struct ScriptFile(&'static str);

/// One function of a [`ScriptFile`].
#[derive(Clone, Copy, Debug)]
pub struct ScriptFunction {
    pub(crate) text: &'static str,
    pub(crate) switches: Switches,
}

/// Names such as `$fromEnd`, each with the constant that it stands for.
pub(crate) type Switches = &'static [(&'static str, bool)];

impl ScriptFile {
    /// The file with this text, which is usually an `include_str!`.
    pub const fn new(text: &'static str) -> Self {
        Self(text)
    }

    /// The function `name`. In a constant, a name that the file lacks fails the build:
    ///
    /// ```
    /// # use fanjet_bytecode::{ScriptFile, ScriptFunction};
    /// const FOUND: ScriptFunction = ScriptFile::new("export function every() {\n}").function("every");
    /// ```
    ///
    /// ```compile_fail,E0080
    /// # use fanjet_bytecode::{ScriptFile, ScriptFunction};
    /// const MISSING: ScriptFunction = ScriptFile::new("export function every() {\n}").function("ever");
    /// ```
    pub const fn function(self, name: &str) -> ScriptFunction {
        let mut rest = self.0;
        while !rest.is_empty() {
            if let Some(declaration) = strip_prefix(rest, "export ")
                && declares(declaration, name)
            {
                return ScriptFunction { text: through_closing_brace(declaration), switches: &[] };
            }
            rest = after_line(rest);
        }
        panic!("the file exports no function of this name")
    }
}

impl ScriptFunction {
    /// The same function, in which each of these names is a constant. An `if` or `?:` that tests just such a name is
    /// replaced by one of its arms before there is any bytecode, so one function serves several built-ins at no cost.
    pub const fn with(self, switches: &'static [(&'static str, bool)]) -> Self {
        Self { switches, ..self }
    }
}

const fn declares(text: &str, name: &str) -> bool {
    let text = if let Some(rest) = strip_prefix(text, "async ") { rest } else { text };
    let Some(text) = strip_prefix(text, "function ") else { return false };
    let Some(text) = strip_prefix(text, name) else { return false };
    strip_prefix(text, "(").is_some()
}

const fn through_closing_brace(text: &str) -> &str {
    let mut rest = text;
    while !rest.is_empty() {
        if let Some(after) = strip_prefix(rest, "}") {
            return text.split_at(text.len() - after.len()).0;
        }
        rest = after_line(rest);
    }
    panic!("the function must end with a line that begins with its closing brace")
}

// The methods of `str` that search are not `const`.

const fn strip_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let Some((start, rest)) = text.split_at_checked(prefix.len()) else { return None };
    let mut index = 0;
    while index < prefix.len() {
        if start.as_bytes()[index] != prefix.as_bytes()[index] {
            return None;
        }
        index += 1;
    }
    Some(rest)
}

const fn after_line(text: &str) -> &str {
    let mut bytes = text.as_bytes();
    while let [byte, rest @ ..] = bytes {
        bytes = rest;
        if *byte == b'\n' {
            break;
        }
    }
    text.split_at(text.len() - bytes.len()).1
}
