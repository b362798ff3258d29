//! Operators, and what passes may assume of each.

use std::hash::{Hash, Hasher};

use fanjet_typefeedback::{CallFrequency, Word};

use crate::{Claim, Condition, Conversion, Field, FloatOp, FloatUnary, IntOp, LayoutId, Regions, Rep, TypeBits};

bitflags::bitflags! {
    /// What passes may assume of an operator. One with no traits is pure and floats.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Traits: u16 {
        /// It has a place in the chain of effects and control.
        const FIXED = 1;
        /// It starts a block.
        const STARTS_BLOCK = 1 | 1 << 1;
        /// It ends a block.
        const ENDS_BLOCK = 1 | 1 << 2;
        /// Its last input is a frame state, through which it can leave the compiled code.
        const EXITS = 1 | 1 << 3;
        /// It can throw: to the `Catch` that follows it, or else out of the function.
        const THROWS = 1 | 1 << 4;
        /// It does nothing new after an equal node has run.
        const REPEATABLE = 1 | 1 << 5;
        /// It is dropped if its value is unused.
        const REMOVABLE = 1 | 1 << 6;
        /// It can start a garbage collection.
        const COLLECTS = 1 | 1 << 7;
        /// It describes an exit, and makes no code.
        const STATE = 1 << 8;
        /// It reads through its first operand, so like a load it takes a [proof](Claim) as its second.
        const DEREFERENCES = 1 << 9;
        /// A test of its operands alone, which can be repeated or moved out of a loop.
        const CHECK = Self::EXITS.bits() | Self::REPEATABLE.bits();
        /// A call of unknown code.
        const CALL = Self::EXITS.bits() | Self::THROWS.bits() | Self::COLLECTS.bits();
    }
}

/// A client's operator or native function, declared once as a static. Names are unique.
#[derive(Debug)]
pub struct Operator {
    /// For printing and comparing.
    pub name: &'static str,
    /// The representation of its result.
    pub rep: Rep,
    /// The types that a tagged result can have.
    pub types: TypeBits,
    /// What passes may assume.
    pub traits: Traits,
    /// The memory it can write.
    pub writes: Regions,
    /// If it is a lookup, the field that stands for all that it reads; see [`Self::looking_in`].
    pub reads: Option<Field>,
    /// The representations of a native function's arguments, if they are declared. The verifier holds calls to them.
    pub parameters: Option<&'static [Rep]>,
}

impl Operator {
    /// An operator whose result depends only on its inputs.
    pub const fn pure(name: &'static str, rep: Rep) -> Self {
        Self::fixed(name, rep, Traits::empty(), Regions::NONE)
    }

    /// An operator with the given traits and effects.
    pub const fn fixed(name: &'static str, rep: Rep, traits: Traits, writes: Regions) -> Self {
        Self { name, rep, types: TypeBits::ANY, traits, writes, reads: None, parameters: None }
    }

    /// This native function, taking exactly `parameters`.
    pub const fn taking(self, parameters: &'static [Rep]) -> Self {
        Self { parameters: Some(parameters), ..self }
    }

    /// This operator, as a lookup of its second operand in its first. It gives the same value again until something is
    /// written in the region of `field`, as an element of that field would.
    pub const fn looking_in(self, field: Field) -> Self {
        Self { reads: Some(field), ..self }
    }

    /// This operator, giving only `types`.
    pub const fn giving(self, types: TypeBits) -> Self {
        Self { types, ..self }
    }

    /// Tells most names apart, without reading them whole.
    #[inline]
    fn initials(&self) -> usize {
        match *self.name.as_bytes() {
            [first, .., last] => self.name.len() << 16 | usize::from(first) << 8 | usize::from(last),
            _ => self.name.len(),
        }
    }
}

impl PartialEq for Operator {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (self.initials() == other.initials() && self.name == other.name)
    }
}

impl Eq for Operator {}

impl Hash for Operator {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.initials().hash(state);
    }
}

/// Which way a branch nearly always goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BranchHint {
    /// Unknown.
    None,
    /// The condition is nearly always true.
    Likely,
    /// The condition is nearly always false.
    Unlikely,
}

/// The parameters of a call or construct.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CallInfo {
    /// How often it runs for each run of the function being compiled.
    pub frequency: CallFrequency,
    /// The client's name for what it knows of this call, such as its feedback.
    pub site: u32,
}

/// Where an interpreter frame stands. All three numbers are the client's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FrameInfo {
    /// The inlined function instance.
    pub inlining: u32,
    /// The place within it.
    pub position: u32,
    /// How to go on there, such as "start this instruction" or "finish it with the callee's result".
    pub resume: u32,
}

/// What a node does. Each variant's comment lists its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// The function's entry.
    Start,
    /// `(gotos...)`
    Merge,
    /// `(entry goto, back edge goto)`
    Loop,
    /// The first successor of a `Branch` or `Catch`.
    IfTrue,
    /// The second successor of a `Branch` or `Catch`.
    IfFalse,
    /// The successor of a `Switch` whose key is this.
    Case(i32),
    /// The last successor of a `Switch`, for every other key.
    Default,
    /// An edge into a `Merge` or `Loop`.
    Goto,
    /// `(condition)`
    Branch(BranchHint),
    /// `(key)` Goes to the `Case` of a 32-bit integer, through a table. No two of its cases are equal.
    Switch,
    /// Directly follows a node that can throw, and is true if it did.
    Catch,
    /// `(value)`
    Return,
    /// Leaves the function with the pending exception.
    Unwind,
    /// `(state)` Leaves the compiled code.
    Exit,
    /// `(condition, state)` Leaves the compiled code unless the condition holds.
    Guard,
    /// `(state)` Stands before a loop, to give guards that leave the loop a state.
    Checkpoint,
    /// `(left, right, state)` A 32-bit addition, subtraction or multiplication that exits on overflow.
    Checked(IntOp),

    /// A parameter of the native function.
    Parameter(u32),
    /// These bits. A 32-bit integer is sign-extended.
    Constant(u64),
    /// No value: a missing frame state, or a result in code that cannot run.
    Nothing,
    /// A node that was removed.
    Dead,
    /// `(merge, values...)`
    Phi,
    /// `(left, right)`
    Int(IntOp),
    /// `(value)` The number of leading zero bits.
    LeadingZeros,
    /// `(value)` An integer's bytes in the opposite order.
    SwapBytes,
    /// `(left, right)`
    Float(FloatOp),
    /// `(value)`
    FloatUnary(FloatUnary),
    /// `(left, right)`
    Compare(Condition),
    /// `(value)`
    Convert(Conversion),
    /// `(bit)`
    Not,
    /// `(condition, if true, if false)`
    Select,
    /// `(value)` Whether a tagged value has one of these types. The client lowers it.
    HasType(TypeBits),

    /// `(value, constants...)` Stands where tests have shown the claim, and makes no code.
    Proof(&'static Claim),
    /// `(object)`, which stays where it is, or `(object, proof)`.
    Load(Field),
    /// `(address)` A load that floats: the address is always valid, and what is there never changes.
    Read(Field),
    /// `(object, value)`
    Store(Field),
    /// `(object, index)` The index is not negative.
    LoadElement(Field),
    /// `(object, index, value)`
    StoreElement(Field),
    /// `(owner, value, part)` Tells the collector that `owner` now refers to `value`, from `part`, which is `owner` or
    /// a buffer of it. If the owner is never allocated, the part becomes the owner. The client lowers it.
    Barrier,
    /// `(fields...)` A new object, such as a context. The client lowers it.
    Allocate(LayoutId),
    /// `(context, other fields...)` A new closure of the function whose feedback cell is given.
    CreateClosure(LayoutId, Word),
    /// The address of this many bytes in the native frame. The second number tells slots apart.
    StackSlot(u32, u32),

    /// `(target, receiver, arguments..., state before, state waiting for the result)`
    Call(CallInfo),
    /// `(target, new target, arguments..., state before, state waiting for the result)`
    Construct(CallInfo),
    /// `(address, arguments...)` A call by the C convention.
    CallNative(&'static Operator),
    /// A client's operator, with a parameter.
    Custom(&'static Operator, u64),

    /// `(caller's state or nothing, values...)`
    FrameState(FrameInfo),
    /// Stands in a state for an object that was never allocated.
    VirtualObject(u32),
    /// `(virtual object, fields...)`
    ObjectState(LayoutId),
    /// `(frame state, object states...)`
    ExitState,
}

impl Op {
    /// What passes may assume of the operator.
    #[inline]
    pub fn traits(&self) -> Traits {
        match self {
            Self::Start | Self::Merge | Self::Loop | Self::IfTrue | Self::IfFalse | Self::Case(_) | Self::Default => {
                Traits::STARTS_BLOCK
            }
            Self::Goto | Self::Branch(_) | Self::Switch | Self::Catch | Self::Return | Self::Unwind => {
                Traits::ENDS_BLOCK
            }
            Self::Exit => Traits::ENDS_BLOCK | Traits::EXITS,
            Self::Guard | Self::Checked(_) => Traits::CHECK,
            Self::Checkpoint => Traits::EXITS,
            Self::Int(op) if op.is_division() => Traits::REPEATABLE | Traits::REMOVABLE,
            Self::Proof(_) | Self::Load(_) | Self::LoadElement(_) => Traits::REMOVABLE,
            Self::Store(_) | Self::StoreElement(_) | Self::Barrier => Traits::FIXED,
            Self::Allocate(_) | Self::CreateClosure(..) => Traits::REMOVABLE | Traits::COLLECTS,
            Self::Call(_) | Self::Construct(_) => Traits::CALL,
            Self::CallNative(operator) | Self::Custom(operator, _) => operator.traits,
            Self::FrameState(_) | Self::VirtualObject(_) | Self::ObjectState(_) | Self::ExitState => Traits::STATE,
            _ => Traits::empty(),
        }
    }

    /// Whether the operator has all of `traits`.
    #[inline]
    pub fn is(&self, traits: Traits) -> bool {
        self.traits().contains(traits)
    }

    /// Whether equal nodes of this operator are one node, wherever they stand.
    #[inline]
    pub fn floats(&self) -> bool {
        !self.is(Traits::FIXED) && !matches!(self, Self::Phi | Self::Dead)
    }

    /// The memory that the operator can write, other than through a store's own field.
    #[inline]
    pub fn clobbers(&self) -> Regions {
        match self {
            Self::Call(_) | Self::Construct(_) => Regions::ALL,
            Self::CallNative(operator) | Self::Custom(operator, _) => operator.writes,
            _ => Regions::NONE,
        }
    }

    /// The layout of the object that the operator allocates.
    #[inline]
    pub fn allocates(&self) -> Option<LayoutId> {
        match self {
            Self::Allocate(layout) | Self::CreateClosure(layout, _) => Some(*layout),
            _ => None,
        }
    }
}
