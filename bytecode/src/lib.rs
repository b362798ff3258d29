//! Compiles JavaScript source to Fanjet's register bytecode.
//!
//! The result holds no heap pointers and never changes, so engines on any thread can share it.
#![forbid(unsafe_code)]

mod code;
mod disassemble;
mod eval_scope;
mod liveness;
mod module;
mod op;
mod operand;
mod runtime_fn;
mod source;
mod text;
mod views;

pub use code::{
    Constant, Declarations, Flavor, FunctionCode, FunctionKind, Handler, JumpTable, NotOptimizable, ObjectLayout,
    SourcePosition,
};
pub use eval_scope::EvalScope;
pub use liveness::Liveness;
pub use module::{ImportEntry, ImportName, IndirectExport, LocalExport, ModuleCode, ModuleRequest};
pub use op::Op;
pub use operand::{
    BinaryOp, ChildId, CompareOp, ConstantId, ErrorKind, Label, LayoutId, Literal, Mutability, NameId, Reg, Regs,
    TableId, Test, UnaryOp,
};
pub use runtime_fn::{MethodKind, ResumeMode, RuntimeFn};
pub use source::{LineColumn, Source, Span};
pub use text::Text;
pub use views::{Binary, CompareJump, RegOrInt, Unary};
