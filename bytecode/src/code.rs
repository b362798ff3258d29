//! A compiled function and the tables that its instructions index.

use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use fanjet_typefeedback::SiteTable;

use crate::deferred::Deferred;
use crate::{EvalScope, GeneratorLayout, Label, LineColumn, NameId, Op, OutOfMemory, Source, Span, Text};

/// One function, script, module body or `eval`.
///
/// Its fields are all that making a closure needs. It dereferences to its [`Bytecode`], which is generated then if it
/// was deferred.
#[derive(Debug)]
pub struct FunctionCode {
    /// The `name` property; empty if there is none.
    pub name: Text,
    /// What stack traces call a method or an assigned function, such as `Shop.buy`. No property shows it.
    pub label: Option<Text>,
    pub kind: FunctionKind,
    pub flavor: Flavor,
    pub strict: bool,
    /// A built-in written in JavaScript, which must look native.
    pub self_hosted: bool,
    /// The `length` property.
    pub length: u16,
    /// The functions of one source that have the same number here are written in the same function.
    pub enclosing: u32,
    pub source: Arc<Source>,
    /// The text that `toString` gives.
    pub span: Span,
    pub(crate) body: Body,
}

/// A function's instructions, and the tables that they index.
///
/// Only the compiler makes one, and the interpreter relies on that: every register, label and index is in range,
/// and the last instruction does not fall through.
#[derive(Debug)]
#[non_exhaustive]
pub struct Bytecode {
    /// How many registers are filled from the arguments.
    pub parameter_count: u16,
    /// How many registers a frame has, the fixed ones and the parameters included.
    pub register_count: u16,
    /// How many distinct properties the code assigns to `this`, or its class declares as fields.
    pub expected_properties: u16,
    pub not_optimizable: Option<NotOptimizable>,
    pub ops: Box<[Op]>,
    /// Property and global names.
    pub names: Box<[Text]>,
    pub constants: Box<[Constant]>,
    pub children: Box<[Arc<FunctionCode>]>,
    pub layouts: Box<[ObjectLayout]>,
    pub jump_tables: Box<[JumpTable]>,
    /// Sorted by `end`. Inner handlers come before those around them.
    pub handlers: Box<[Handler]>,
    /// Present in the body of a generator.
    pub generator: Option<Box<GeneratorLayout>>,
    pub sites: Arc<SiteTable>,
    /// Sorted by instruction.
    pub positions: Box<[SourcePosition]>,
}

/// The bytecode, or the means to generate it, or both.
pub(crate) struct Body {
    bytecode: OnceLock<Box<Bytecode>>,
    deferred: Option<Box<Deferred>>,
}

impl Body {
    pub fn generated(bytecode: Bytecode) -> Self {
        Self { bytecode: Box::new(bytecode).into(), deferred: None }
    }

    pub fn deferred(deferred: Deferred) -> Self {
        Self { bytecode: OnceLock::new(), deferred: Some(Box::new(deferred)) }
    }
}

impl fmt::Debug for Body {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.bytecode.fmt(f)
    }
}

/// Functions may nest more deeply than the stack that drops them can recurse.
impl Drop for Bytecode {
    fn drop(&mut self) {
        let mut pending = std::mem::take(&mut self.children).into_vec();
        while let Some(child) = pending.pop() {
            if let Some(mut bytecode) = Arc::into_inner(child).and_then(|child| child.body.bytecode.into_inner()) {
                pending.extend(std::mem::take(&mut bytecode.children));
            }
        }
    }
}

impl Deref for FunctionCode {
    type Target = Bytecode;

    /// # Panics
    /// If [`FunctionCode::bytecode`] fails.
    #[inline]
    fn deref(&self) -> &Bytecode {
        self.bytecode().unwrap_or_else(|error| panic!("{error}"))
    }
}

impl Bytecode {
    /// Whether it reads the global `name`, and neither declares it, assigns to it nor tests it with `typeof`.
    pub fn relies_on_global(&self, name: &str) -> bool {
        let is_it = |text: &Text| *text == *name;
        let mut is_read = false;
        for op in &self.ops {
            match *op {
                Op::LoadGlobal { for_typeof: false, name, .. } => is_read |= is_it(&self.names[name.0 as usize]),
                Op::LoadGlobal { name, .. } | Op::StoreGlobal { name, .. } if is_it(&self.names[name.0 as usize]) => {
                    return false;
                }
                _ => {}
            }
        }
        let declares_it = |all: &Declarations| {
            [&all.variables, &all.functions, &all.hoisted, &all.lets, &all.constants].into_iter().flatten().any(is_it)
        };
        is_read && !self.declarations().any(declares_it)
    }

    /// The globals that this script declares.
    pub fn declarations(&self) -> impl Iterator<Item = &Declarations> {
        self.constants.iter().filter_map(|constant| match constant {
            Constant::Declarations(all) => Some(&**all),
            _ => None,
        })
    }

    /// The handler for an exception thrown by the instruction at `pc`.
    pub fn handler_for(&self, pc: u32) -> Option<Label> {
        let unfinished = &self.handlers[self.handlers.partition_point(|handler| handler.end <= pc)..];
        unfinished.iter().find(|handler| handler.start <= pc).map(|handler| handler.target)
    }

    /// Visits the instructions that can follow the one at `pc` when it does not throw.
    pub fn for_each_successor(&self, pc: u32, mut visit: impl FnMut(Label)) {
        let op = &self.ops[pc as usize];
        if op.falls_through() {
            visit(Label(pc + 1));
        }
        match op {
            Op::Switch { table, .. } => {
                for &target in &self.jump_tables[table.index()].targets {
                    visit(target);
                }
            }
            Op::Resume { .. } => {
                for point in self.generator.iter().flat_map(|layout| &layout.points) {
                    visit(Label(point.pc));
                }
            }
            _ => {
                if let Some(target) = op.target() {
                    visit(target);
                }
            }
        }
    }

    /// The body of a generator function.
    pub fn generator_body(&self) -> Option<&Arc<FunctionCode>> {
        self.children.last().filter(|child| child.has_bytecode() && child.generator.is_some())
    }
}

impl FunctionCode {
    /// The bytecode, which is generated now if need be.
    #[inline]
    pub fn bytecode(&self) -> Result<&Bytecode, OutOfMemory> {
        match self.bytecode_if_generated() {
            Some(bytecode) => Ok(bytecode),
            None => self.generate(),
        }
    }

    /// Two threads may both generate it. So neither waits for the other, which may be slow or lost in a fork.
    #[cold]
    fn generate(&self) -> Result<&Bytecode, OutOfMemory> {
        let bytecode = self.body.deferred.as_ref().expect("only a deferred function lacks bytecode").generate(self)?;
        Ok(self.body.bytecode.get_or_init(|| bytecode))
    }

    /// The bytecode, unless it is still deferred.
    #[inline(always)]
    pub fn bytecode_if_generated(&self) -> Option<&Bytecode> {
        self.body.bytecode.get().map(Box::as_ref)
    }

    /// Whether the bytecode has been generated.
    pub fn has_bytecode(&self) -> bool {
        self.bytecode_if_generated().is_some()
    }

    pub(crate) fn into_bytecode(self) -> Box<Bytecode> {
        self.body.bytecode.into_inner().expect("it was generated, and not deferred")
    }

    /// Whether it or a function inside it has a tagged template. This generates no bytecode.
    pub fn has_tagged_template(&self) -> bool {
        let mut pending = vec![self];
        while let Some(code) = pending.pop() {
            let has_one = match &code.body.deferred {
                Some(deferred) => deferred.has_tagged_template,
                None => {
                    pending.extend(code.children.iter().map(Arc::as_ref));
                    code.constants.iter().any(|constant| matches!(constant, Constant::Template { .. }))
                }
            };
            if has_one {
                return true;
            }
        }
        false
    }

    /// The source of the instruction at `pc`.
    pub fn position(&self, pc: u32) -> SourcePosition {
        let after = self.positions.partition_point(|position| position.pc <= pc);
        let whole = SourcePosition { pc: 0, span: self.span, focus: self.span.start };
        after.checked_sub(1).map_or(whole, |index| self.positions[index])
    }

    /// The line and column that a stack trace shows for the instruction at `pc`.
    pub fn line_column(&self, pc: u32) -> LineColumn {
        self.source.shown_place(self.position(pc).focus)
    }

    /// Whether `new` may be applied to the function.
    pub fn is_constructor(&self) -> bool {
        self.kind.is_class_constructor() || (self.kind == FunctionKind::Normal && self.flavor == Flavor::Plain)
    }
}

/// What kind of code a function's body is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    /// Made with the `function` keyword.
    Normal,
    Arrow,
    /// A method, an accessor, a class's field initializer or a self-hosted built-in.
    Method,
    BaseConstructor,
    DerivedConstructor,
    Script,
    Eval,
    Module,
}

impl FunctionKind {
    /// Whether the function is a class.
    pub fn is_class_constructor(self) -> bool {
        matches!(self, Self::BaseConstructor | Self::DerivedConstructor)
    }
}

/// Whether and how a function suspends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flavor {
    Plain,
    Generator,
    Async,
    AsyncGenerator,
}

impl Flavor {
    /// The flavor of a function with these marks.
    pub fn new(is_async: bool, is_generator: bool) -> Self {
        match (is_async, is_generator) {
            (false, false) => Self::Plain,
            (false, true) => Self::Generator,
            (true, false) => Self::Async,
            (true, true) => Self::AsyncGenerator,
        }
    }

    /// Whether the body may `await`.
    pub fn is_async(self) -> bool {
        matches!(self, Self::Async | Self::AsyncGenerator)
    }

    /// Whether the body may `yield`.
    pub fn is_generator(self) -> bool {
        matches!(self, Self::Generator | Self::AsyncGenerator)
    }
}

/// Why a function stays in the interpreter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NotOptimizable {
    With,
    DirectEval,
    /// A generator's body, with too many registers to tell which of them it must save.
    TooLong,
}

impl fmt::Display for NotOptimizable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::With => "it has a `with` statement",
            Self::DirectEval => "it calls `eval` directly",
            Self::TooLong => "it is too long",
        })
    }
}

/// An entry of a function's constant table. `LoadConstant` names only the first six kinds.
#[derive(Clone, Debug)]
pub enum Constant {
    Number(f64),
    String(Text),
    /// Digits, which [`bigint_digits`](crate::bigint_digits) takes apart from their radix.
    BigInt(Box<str>),
    /// `Symbol.iterator`.
    IteratorSymbol,
    /// The native function that self-hosted code calls `$name`.
    Helper(Text),
    /// What the global of this name was defined with; see [`Source::with_original_globals`].
    OriginalGlobal(Text),
    /// The elements of an array literal, each a `Number` or a `String`.
    Array(Box<[Constant]>),
    RegExp {
        pattern: Text,
        flags: Text,
    },
    /// A tagged template's strings. A cooked one is missing if it has an invalid escape.
    Template {
        cooked: Box<[Option<Text>]>,
        raw: Box<[Text]>,
    },
    Declarations(Box<Declarations>),
    EvalScope(Arc<EvalScope>),
}

/// The global bindings that a script or an `eval` declares.
#[derive(Clone, Debug, Default)]
pub struct Declarations {
    pub variables: Vec<Text>,
    pub functions: Vec<Text>,
    /// Functions in blocks that also get a variable, if no lexical global has their name (B.3.2.2).
    pub hoisted: Vec<Text>,
    pub lets: Vec<Text>,
    pub constants: Vec<Text>,
    /// Whether `delete` can remove the variables, as it can those of an `eval`.
    pub deletable: bool,
}

/// The shape with which an object literal starts.
#[derive(Clone, Debug)]
pub struct ObjectLayout {
    /// Distinct names, none an array index.
    pub keys: Box<[NameId]>,
    /// How many properties the whole literal has; at least as many as `keys`.
    pub capacity: u32,
}

/// The targets of a `Switch` for the integers from `low` up. All lie ahead of it.
#[derive(Clone, Debug)]
pub struct JumpTable {
    pub low: i32,
    pub targets: Box<[Label]>,
}

impl JumpTable {
    /// Where `value` goes.
    #[inline]
    pub fn target(&self, value: i32) -> Option<Label> {
        self.targets.get(value.wrapping_sub(self.low) as u32 as usize).copied()
    }
}

/// Sends exceptions of the instructions `start..end` to `target`, a `Catch` or `Abandon` that lies after them.
#[derive(Clone, Copy, Debug)]
pub struct Handler {
    pub start: u32,
    pub end: u32,
    pub target: Label,
}

/// The source of the instructions from `pc` up to the next entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourcePosition {
    pub pc: u32,
    /// The expression or statement. For a call it is the callee, which an error message may quote.
    pub span: Span,
    /// The offset that a stack trace shows, such as that of the property's name in `a.b()`.
    pub focus: u32,
}
