//! One engine's side of a function's bytecode: its feedback, and its names and constants as values.

use fanjet_bytecode::{Constant, FunctionCode, Text, bigint_digits};
use fanjet_typefeedback::{FeedbackVector, ShapeId};

use super::call_tree::TreeNode;
use crate::bigint::steps;
use crate::{Chars, JsString, PropertyKey, Standard, Trace, Tracer, Value, ValueList, Vm};

/// Made on a function's first call. Its tables are indexed like the bytecode's.
pub struct Linked {
    /// The feedback.
    pub vector: FeedbackVector,
    /// The keys for the names.
    pub names: Box<[PropertyKey]>,
    /// Numbers, atoms, big integers, symbols, helpers and globals as values, and an array literal's elements as a
    /// [`List`](crate::List). The others start as holes, and their users keep what they like in the family's.
    pub constants: Box<[Value]>,
    /// The shapes of the object literals.
    pub shapes: Box<[ShapeId]>,
    pub(super) tree: Option<Box<TreeNode>>,
}

impl Linked {
    pub(super) fn new(vm: &mut Vm, code: &FunctionCode) -> Self {
        let mut names = ValueList::new();
        for name in &code.names {
            let key = vm.key_from_chars(name.into());
            names.push(vm, key.0);
        }
        let constants = link_constants(vm, &code.constants);
        let shapes = code.layouts.iter().map(|layout| {
            let keys: Vec<_> = layout.keys.iter().map(|name| PropertyKey(names[name.index()])).collect();
            vm.with_root(&keys, |vm| vm.literal_shape(&keys, layout.capacity as usize))
        });
        Self {
            shapes: shapes.collect(),
            vector: FeedbackVector::new(&code.sites),
            names: names.iter().map(|&name| PropertyKey(name)).collect(),
            constants: constants.iter().copied().collect(),
            tree: None,
        }
    }

    /// For another cell of the family. Its sites have not run, but call the same copies of built-ins.
    pub(super) fn for_relative(&self, code: &FunctionCode) -> Self {
        let mut vector = FeedbackVector::new(&code.sites);
        for (call, original) in vector.calls.iter_mut().zip(&self.vector.calls) {
            call.companion = original.companion;
        }
        // Only the family has template objects, so that a rewind can drop them.
        let mut constants = self.constants.clone();
        for (value, constant) in constants.iter_mut().zip(&code.constants) {
            if matches!(constant, Constant::Template { .. }) {
                *value = Value::HOLE;
            }
        }
        Self { vector, names: self.names.clone(), constants, shapes: self.shapes.clone(), tree: None }
    }
}

fn link_constants(vm: &mut Vm, constants: &[Constant]) -> ValueList {
    let mut values = ValueList::new();
    for constant in constants {
        let value = match constant {
            Constant::Number(number) => Value::number(*number),
            Constant::String(text) => vm.atom_from_text(text).into(),
            Constant::BigInt(literal) => {
                let (radix, digits) = bigint_digits(literal);
                // Linking cannot fail, so it does not poll.
                let value = steps::parse(digits.as_bytes(), radix, &mut || Ok(())).unwrap_or_default();
                vm.new_bigint(value).into()
            }
            Constant::IteratorSymbol => vm.symbols.iterator.0,
            Constant::Helper(name) => {
                let helpers = vm.standard(Standard::Helpers);
                let name = vm.key_from_chars(name.into());
                helpers.peek(vm, name).unwrap_or_else(|| panic!("the library defines no helper `{name}`"))
            }
            Constant::OriginalGlobal(name) => vm.original_global(&name.to_string()).unwrap_or(Value::UNDEFINED),
            Constant::Array(elements) => {
                let elements = link_constants(vm, elements);
                vm.new_list(&elements).into()
            }
            _ => Value::HOLE,
        };
        values.push(vm, value);
    }
    values
}

impl Linked {
    /// Its cell sweeps the weak words of the feedback.
    pub(super) fn trace(&self, tracer: &mut Tracer) {
        let Self { vector, names, constants, shapes, tree } = self;
        if let Some(tree) = tree {
            tree.trace(tracer);
        }
        names.trace(tracer);
        constants.trace(tracer);
        shapes.trace(tracer);
        for word in vector.strong_words() {
            Value::from_word(word).trace(tracer);
        }
    }

    pub(super) fn external_size(&self) -> usize {
        let FeedbackVector { properties, calls, operands, words, .. } = &self.vector;
        let feedback = size_of_val(&**properties) + size_of_val(&**calls) + size_of_val(&**operands);
        size_of::<Self>() + feedback + (words.len() + self.names.len() + self.constants.len()) * size_of::<Value>()
    }
}

impl<'a> From<&'a Text> for Chars<'a> {
    fn from(text: &'a Text) -> Self {
        match text {
            Text::Latin1(bytes) => Self::Latin1(bytes),
            Text::Utf16(units) => Self::Utf16(units),
        }
    }
}

impl Vm {
    /// The atom for a name or string of the bytecode.
    pub fn atom_from_text(&mut self, text: &Text) -> JsString {
        self.atom_from_chars(text.into())
    }
}
