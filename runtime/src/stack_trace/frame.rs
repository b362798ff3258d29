//! One line of a stack trace, in V8's format, which packages parse.

use std::fmt;
use std::sync::Arc;

use fanjet_bytecode::{FunctionCode, Op, OriginalPlace, SourceMapReader};

/// One line of a stack trace.
#[derive(Clone, Debug)]
pub struct StackFrame {
    /// The function.
    pub code: Arc<FunctionCode>,
    /// The index of its instruction.
    pub pc: u32,
    /// How it comes to be in the trace.
    pub entrance: Entrance,
    source_map_reader: Option<SourceMapReader>,
}

/// How a function comes to be in a stack trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entrance {
    /// It was called.
    Call,
    /// It was called with `new`.
    Construct,
    /// It is suspended, and awaits the frames before it.
    Await,
}

impl StackFrame {
    pub(super) fn new(code: Arc<FunctionCode>, pc: u32, source_map_reader: Option<SourceMapReader>) -> Self {
        let entrance = if code.kind.is_class_constructor() { Entrance::Construct } else { Entrance::Call };
        Self { code, pc, entrance, source_map_reader }
    }

    /// Whether this frame is at a `new` of `callee`. Native code keeps no `new.target`, and a built-in constructor may
    /// stand unseen between the two frames, so the expression must also spell the callee's name.
    pub(super) fn constructs(&self, callee: &FunctionCode) -> bool {
        if !matches!(self.code.ops.get(self.pc as usize), Some(Op::Construct { .. } | Op::ConstructSpread { .. })) {
            return false;
        }
        let expression = self.code.source.slice(self.code.position(self.pc).span);
        let name = expression.split('(').next().and_then(|path| path.trim_end().rsplit([' ', '.']).next());
        name.is_some_and(|name| callee.name == *name)
    }

    /// Where its author wrote the code, if a source map says. The first call for a source reads its map.
    pub fn original_place(&self) -> Option<OriginalPlace> {
        self.code.source.source_map(self.source_map_reader?)?.original(self.code.line_column(self.pc))
    }

    /// The line, with the place of the code that ran whatever a source map says.
    pub fn unmapped(&self) -> Self {
        Self { source_map_reader: None, ..self.clone() }
    }
}

impl fmt::Display for StackFrame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = match self.original_place() {
            Some(OriginalPlace { file, place }) => format!("{file}:{place}"),
            None => format!("{}:{}", self.code.source.shown_name(), self.code.line_column(self.pc)),
        };
        let name = self.code.label.as_ref().unwrap_or(&self.code.name);
        match self.entrance {
            Entrance::Call if name.is_empty() => f.write_str(&place),
            Entrance::Call => write!(f, "{name} ({place})"),
            Entrance::Construct if name.is_empty() => write!(f, "new <anonymous> ({place})"),
            Entrance::Construct => write!(f, "new {name} ({place})"),
            Entrance::Await if name.is_empty() => write!(f, "async {place}"),
            Entrance::Await => write!(f, "async {name} ({place})"),
        }
    }
}
