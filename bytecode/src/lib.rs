//! Compiles JavaScript source to Fanjet's register bytecode.
//!
//! The result holds no heap pointers and changes only by gaining the bytecode of a deferred function, so engines on
//! any thread can share it.
#![deny(unsafe_code)]

mod code;
mod codegen;
mod compile;
mod deferred;
mod disassemble;
mod error;
mod generator;
mod language;
mod liveness;
mod module;
mod op;
mod operand;
mod origin;
mod parse;
mod runtime_fn;
mod scope;
mod self_hosted;
mod source;
mod text;
mod views;

pub use code::{
    Bytecode, Constant, Declarations, Flavor, FunctionCode, FunctionKind, Handler, JumpTable, NotOptimizable,
    ObjectLayout, SourcePosition,
};
pub use compile::{
    Compiled, Goal, compile, compile_eval, compile_function, compile_script, compile_self_hosted, compile_translated,
    compile_with,
};
pub use deferred::{Deferral, OutOfMemory};
pub use error::SyntaxError;
pub use generator::{GeneratorLayout, ResumePoint, SavedRegister};
pub use language::{Decorators, Jsx, Language, Translation};
pub use liveness::Liveness;
pub use module::{ImportEntry, ImportName, IndirectExport, LocalExport, ModuleCode, ModuleRequest};
pub use op::Op;
pub use operand::{
    ArgumentsKind, BinaryOp, ChildId, CompareOp, ConstantId, ErrorKind, Label, LayoutId, Literal, Mutability, NameId,
    Reg, Regs, TableId, Test, UnaryOp,
};
pub use origin::{OriginalPlace, SourceMap, SourceMapReader};
pub use parse::{MAX_BIGINT_BITS, MAX_DEPTH, MAX_PARAMETERS, bigint_digits};
pub use runtime_fn::{MethodKind, ResumeMode, RuntimeFn};
pub use scope::EvalScope;
pub use self_hosted::{ScriptFile, ScriptFunction};
pub use source::{LineColumn, Source, Span};
pub use text::Text;
pub use views::{Binary, CompareJump, RegOrInt, Unary};
