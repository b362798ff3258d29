//! Prints bytecode for people.

use std::fmt::{self, Display};

use crate::operand::Operand;
use crate::{Constant, FunctionCode};

impl FunctionCode {
    /// The instruction at `pc`, with its names and constants spelled out.
    pub fn display_op(&self, pc: u32) -> impl Display {
        fmt::from_fn(move |f| {
            let op = &self.ops[pc as usize];
            if let Some(dst) = op.writes() {
                write!(f, "{dst} = ")?;
            }
            let mut result = f.write_str(op.name());
            op.for_each_operand(|field, operand| result = result.and_then(|()| self.write_operand(f, field, operand)));
            result
        })
    }

    /// The name to show for the function.
    pub fn display_name(&self) -> impl Display {
        fmt::from_fn(|f| if self.name.is_empty() { f.write_str("<anonymous>") } else { self.name.fmt(f) })
    }

    fn write_operand(&self, f: &mut fmt::Formatter<'_>, field: &str, operand: Operand<'_>) -> fmt::Result {
        match operand {
            Operand::Write(_) => Ok(()),
            Operand::Read(reg) => write!(f, " {reg}"),
            Operand::ReadAll(regs) => write!(f, " ({})", joined(regs.iter())),
            Operand::Label(label) => write!(f, " -> {}", label.0),
            Operand::Slot(slot) => write!(f, " [{}]", slot.index()),
            Operand::Name(name) => write!(f, " .{}", self.names[name.index()]),
            Operand::Constant(constant) => write!(f, " {}", self.constants[constant.index()]),
            Operand::Child(child) => write!(f, " {}", self.children[child.index()].display_name()),
            Operand::Layout(layout) => {
                let keys = self.layouts[layout.index()].keys.iter();
                write!(f, " {{{}}}", joined(keys.map(|key| &self.names[key.index()])))
            }
            Operand::Table(table) => {
                let table = &self.jump_tables[table.index()];
                write!(f, " from {} -> {}", table.low, joined(table.targets.iter().map(|target| target.0)))
            }
            Operand::Plain(value) => write!(f, " {field}={value:?}"),
        }
    }
}

fn joined(items: impl Iterator<Item = impl Display>) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// The function's listing, without those of its children.
impl Display for FunctionCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parameters = self.parameter_count;
        let registers = self.register_count;
        writeln!(f, "function {} ({parameters} parameters, {registers} registers)", self.display_name())?;
        for pc in 0..self.ops.len() as u32 {
            writeln!(f, "{pc:5}  {}", self.display_op(pc))?;
        }
        for handler in &self.handlers {
            writeln!(f, "  handler {}..{} -> {}", handler.start, handler.end, handler.target.0)?;
        }
        Ok(())
    }
}

impl Display for Constant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::String(text) => write!(f, "{text:?}"),
            Self::BigInt(digits) => write!(f, "{digits}n"),
            Self::IteratorSymbol => f.write_str("Symbol.iterator"),
            Self::Helper(name) => write!(f, "${name}"),
            Self::OriginalGlobal(name) => write!(f, "%{name}%"),
            Self::Array(elements) => write!(f, "[{}]", joined(elements.iter())),
            Self::RegExp { pattern, flags } => write!(f, "/{pattern}/{flags}"),
            Self::Template { .. } => f.write_str("<template>"),
            Self::Declarations(_) => f.write_str("<declarations>"),
            Self::EvalScope(_) => f.write_str("<scope>"),
        }
    }
}
