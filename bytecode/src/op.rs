//! The instruction set.
//!
//! An instruction writes at most one register, `dst`, and only after all that can throw or call. Every other
//! register operand is read. The only backward jump is [`Op::Loop`]. Only [`Op::Resume`] writes more, and jumps into
//! loops.
//!
//! A `slot` is a property slot in loads, stores and definitions (globals, copies, listings and `In` too), a call
//! slot in calls, constructs, `NoteCallee` and `InstanceOf`, a word in `CreateClosure`, `CreateGenerator`,
//! `CreateArguments` and `CreateRest`, and an operand slot elsewhere. The last two record the number of arguments, or
//! `null` once it varies.
//! `IsFastArray` records a true result as `OBJECT` and a false one as `BOOLEAN`, both in its slot's `left`.

use fanjet_typefeedback::{Slot, SlotFamily};

use crate::RuntimeFn;
use crate::operand::{
    ArgumentsKind, AsOperand, ChildId, CompareOp, ConstantId, ErrorKind, Label, LayoutId, Literal, Mutability, NameId,
    Operand, Reg, Regs, TableId, Test,
};

macro_rules! operand {
    (dst, $value:ident) => {
        Operand::Write(*$value)
    };
    ($field:ident, $value:ident) => {
        $value.as_operand()
    };
}

macro_rules! instructions {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $type:ty),* },)*) => {
        /// One instruction. Fields are laid out in their order here, which keeps each within 16 bytes.
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[repr(u8)]
        pub enum Op {
            $($(#[$doc])* $name { $($field: $type),* },)*
        }

        impl Op {
            /// The instruction's name.
            pub fn name(&self) -> &'static str {
                match self {
                    $(Self::$name { .. } => stringify!($name),)*
                }
            }

            #[inline]
            pub(crate) fn for_each_operand(&self, mut visit: impl FnMut(&'static str, Operand<'_>)) {
                match self {
                    $(Self::$name { $($field),* } => { $(visit(stringify!($field), operand!($field, $field));)* })*
                }
            }

            pub(crate) fn target_mut(&mut self) -> Option<&mut Label> {
                match self {
                    $(Self::$name { $($field),* } => None$(.or($field.as_label_mut()))*,)*
                }
            }
        }
    };
}

instructions! {
    Move { dst: Reg, src: Reg },
    LoadInt { dst: Reg, value: i32 },
    LoadLiteral { literal: Literal, dst: Reg },
    /// Loads a number, string, big integer or helper function.
    LoadConstant { dst: Reg, constant: ConstantId },

    Add { dst: Reg, left: Reg, right: Reg, slot: Slot },
    Sub { dst: Reg, left: Reg, right: Reg, slot: Slot },
    Mul { dst: Reg, left: Reg, right: Reg, slot: Slot },
    Div { dst: Reg, left: Reg, right: Reg, slot: Slot },
    Mod { dst: Reg, left: Reg, right: Reg, slot: Slot },
    Exp { dst: Reg, left: Reg, right: Reg, slot: Slot },
    BitAnd { dst: Reg, left: Reg, right: Reg, slot: Slot },
    BitOr { dst: Reg, left: Reg, right: Reg, slot: Slot },
    BitXor { dst: Reg, left: Reg, right: Reg, slot: Slot },
    Shl { dst: Reg, left: Reg, right: Reg, slot: Slot },
    Sar { dst: Reg, left: Reg, right: Reg, slot: Slot },
    Shr { dst: Reg, left: Reg, right: Reg, slot: Slot },
    AddInt { dst: Reg, left: Reg, right: i32, slot: Slot },
    SubInt { dst: Reg, left: Reg, right: i32, slot: Slot },
    MulInt { dst: Reg, left: Reg, right: i32, slot: Slot },
    DivInt { dst: Reg, left: Reg, right: i32, slot: Slot },
    ModInt { dst: Reg, left: Reg, right: i32, slot: Slot },
    BitAndInt { dst: Reg, left: Reg, right: i32, slot: Slot },
    BitOrInt { dst: Reg, left: Reg, right: i32, slot: Slot },
    BitXorInt { dst: Reg, left: Reg, right: i32, slot: Slot },
    ShlInt { dst: Reg, left: Reg, right: i32, slot: Slot },
    SarInt { dst: Reg, left: Reg, right: i32, slot: Slot },
    ShrInt { dst: Reg, left: Reg, right: i32, slot: Slot },
    Increment { dst: Reg, src: Reg, slot: Slot },
    Decrement { dst: Reg, src: Reg, slot: Slot },
    Negate { dst: Reg, src: Reg, slot: Slot },
    BitNot { dst: Reg, src: Reg, slot: Slot },
    ToNumber { dst: Reg, src: Reg, slot: Slot },
    ToNumeric { dst: Reg, src: Reg, slot: Slot },

    /// ToString, for a template's substitution. Its feedback is that of a unary operator.
    ToString { dst: Reg, src: Reg, slot: Slot },
    /// ToPropertyKey if `src` is an object and `base` is not nullish; else `src`, which converts later with no effects.
    ToKey { dst: Reg, src: Reg, base: Reg },
    /// ToObject.
    ToObject { dst: Reg, src: Reg },
    /// The `this` of a sloppy function: the global `this` for a nullish `src`, else ToObject.
    ConvertReceiver { dst: Reg, src: Reg },
    TypeOf { dst: Reg, src: Reg },
    /// `dst = (test(src) == when)`.
    Test { test: Test, when: bool, dst: Reg, src: Reg },
    /// `dst = ((left op right) == when)`.
    Compare { op: CompareOp, when: bool, dst: Reg, left: Reg, right: Reg, slot: Slot },
    InstanceOf { dst: Reg, value: Reg, constructor: Reg, slot: Slot },
    /// `key in object`.
    In { dst: Reg, key: Reg, object: Reg, slot: Slot },
    /// Whether `src` is an ordinary array of this realm, the array iteration protocol is untouched (no `return`
    /// method either), and no prototype of arrays has indexed properties.
    IsFastArray { dst: Reg, src: Reg, slot: Slot },

    Jump { target: Label },
    /// Jumps if ToBoolean gives true.
    JumpIfTrue { src: Reg, target: Label, slot: Slot },
    /// Jumps if ToBoolean gives false.
    JumpIfFalse { src: Reg, target: Label, slot: Slot },
    /// Jumps if `test(src) == when`.
    JumpIf { test: Test, when: bool, src: Reg, target: Label, slot: Slot },
    /// Jumps if `(left == right) == when`; the comparisons that follow are alike.
    JumpEqual { when: bool, left: Reg, right: Reg, target: Label, slot: Slot },
    JumpStrictEqual { when: bool, left: Reg, right: Reg, target: Label, slot: Slot },
    JumpLess { when: bool, left: Reg, right: Reg, target: Label, slot: Slot },
    JumpLessEqual { when: bool, left: Reg, right: Reg, target: Label, slot: Slot },
    JumpGreater { when: bool, left: Reg, right: Reg, target: Label, slot: Slot },
    JumpGreaterEqual { when: bool, left: Reg, right: Reg, target: Label, slot: Slot },
    JumpEqualInt { when: bool, left: Reg, right: i32, target: Label, slot: Slot },
    JumpStrictEqualInt { when: bool, left: Reg, right: i32, target: Label, slot: Slot },
    JumpLessInt { when: bool, left: Reg, right: i32, target: Label, slot: Slot },
    JumpLessEqualInt { when: bool, left: Reg, right: i32, target: Label, slot: Slot },
    JumpGreaterInt { when: bool, left: Reg, right: i32, target: Label, slot: Slot },
    JumpGreaterEqualInt { when: bool, left: Reg, right: i32, target: Label, slot: Slot },
    /// Jumps through the table if `src` is a number that is strictly equal to one of its integers; else goes on.
    Switch { src: Reg, table: TableId },
    /// Starts a loop whose instructions end before `end`. It is where native code is entered mid-function.
    LoopHeader { end: u32 },
    /// A loop's one backward jump, and its last instruction. Polls for interrupts and spends hotness budget.
    Loop { header: Label },

    /// Loads slot `index` of the context that is `depth` parents above `context`. Slot 0 is the parent.
    LoadContext { mutability: Mutability, dst: Reg, context: Reg, depth: u16, index: u32 },
    StoreContext { mutability: Mutability, src: Reg, context: Reg, depth: u16, index: u32 },
    /// Throws a ReferenceError that names the binding if `src` is the hole.
    CheckInitialized { src: Reg, name: NameId },
    /// A missing global throws a ReferenceError, unless it is the operand of `typeof`.
    LoadGlobal { for_typeof: bool, dst: Reg, name: NameId, slot: Slot },
    StoreGlobal { strict: bool, src: Reg, name: NameId, slot: Slot },

    /// `name` is never an array index, in this or any other instruction.
    LoadNamed { dst: Reg, object: Reg, name: NameId, slot: Slot },
    StoreNamed { strict: bool, object: Reg, src: Reg, name: NameId, slot: Slot },
    /// CreateDataPropertyOrThrow.
    DefineNamed { object: Reg, src: Reg, name: NameId, slot: Slot },
    LoadKeyed { dst: Reg, object: Reg, key: Reg, slot: Slot },
    StoreKeyed { strict: bool, object: Reg, key: Reg, src: Reg, slot: Slot },
    /// CreateDataPropertyOrThrow.
    DefineKeyed { object: Reg, key: Reg, src: Reg, slot: Slot },
    /// `key` holds a private symbol. Throws a TypeError if the object does not have it.
    LoadPrivate { dst: Reg, object: Reg, key: Reg, slot: Slot },
    /// Throws a TypeError if the object does not have `key`.
    StorePrivate { object: Reg, key: Reg, src: Reg, slot: Slot },
    /// Throws a TypeError if the object has `key` already.
    DefinePrivate { object: Reg, key: Reg, src: Reg, slot: Slot },
    /// Looks `name` up from `object`, and gives getters `receiver`.
    LoadSuper { dst: Reg, object: Reg, receiver: Reg, name: NameId, slot: Slot },
    /// The prototype of a home object or class constructor, which is never a proxy.
    GetPrototype { dst: Reg, object: Reg },

    /// An ordinary object whose properties are the layout's keys, with these values.
    CreateObject { dst: Reg, values: Regs, layout: LayoutId },
    /// An ordinary object with the own enumerable properties of `src`. It `omits` the layout's keys, or else has room
    /// for them.
    CopyObject { omits: bool, dst: Reg, src: Reg, layout: LayoutId, slot: Slot },
    /// Defines or assigns in `object` the own enumerable properties of `src`, unless that is nullish.
    CopyProperties { assigns: bool, object: Reg, src: Reg, slot: Slot },
    /// An array of the own enumerable string keys of `src`, of their values, or of pairs of both.
    ListProperties { keys: bool, values: bool, dst: Reg, src: Reg, slot: Slot },
    /// An array of these values, some of which may be holes.
    CreateArray { dst: Reg, values: Regs },
    /// A copy of a [`Constant::Array`](crate::Constant::Array).
    CreateConstantArray { dst: Reg, constant: ConstantId },
    /// Adds a value or a hole to an array that a literal is still building.
    AppendElement { array: Reg, src: Reg },
    /// Each child has one such site, so `child` also identifies the feedback cell.
    CreateClosure { dst: Reg, context: Reg, child: ChildId, slot: Slot },
    /// A context of `length` slots: the parent, then holes.
    CreateContext { dst: Reg, parent: Reg, length: u32 },
    /// An `arguments` object, which is not yet mapped to any parameter.
    CreateArguments { kind: ArgumentsKind, dst: Reg, slot: Slot },
    /// An array of the arguments after the first `skip`.
    CreateRest { dst: Reg, skip: u16, slot: Slot },

    /// Records `src` as the function that the next instruction, a call of `call` or `apply`, will pass on to.
    NoteCallee { src: Reg, slot: Slot },
    /// Calls with `this` undefined.
    Call { dst: Reg, callee: Reg, args: Regs, slot: Slot },
    CallMethod { dst: Reg, callee: Reg, this: Reg, args: Regs, slot: Slot },
    /// The last of `args` is an ordinary array, whose elements (`undefined` for holes) are the remaining arguments.
    CallSpread { dst: Reg, callee: Reg, this: Reg, args: Regs, slot: Slot },
    Construct { dst: Reg, callee: Reg, new_target: Reg, args: Regs, slot: Slot },
    /// Takes `args` as `CallSpread` does.
    ConstructSpread { dst: Reg, callee: Reg, new_target: Reg, args: Regs, slot: Slot },
    /// Runs a rare operation, which sees only its arguments.
    Runtime { function: RuntimeFn, dst: Reg, args: Regs },

    /// Says that the next call is of `callee`, and that the async `call` or generator will await its result at once.
    AnnounceCall { call: Reg, callee: Reg },
    /// What `await value` gives, if `call` can go straight on with it, and else the hole. A `JumpIf` tests it next.
    SkipAwait { dst: Reg, call: Reg, value: Reg },
    /// Arranges to resume `call`, which is of `callee`, when `value` is settled. Gives its coroutine.
    Await { dst: Reg, call: Reg, value: Reg, callee: Reg },

    Return { src: Reg },
    /// A `rethrow` continues an earlier throw after a `finally` block, and keeps that throw's position.
    Throw { rethrow: bool, src: Reg },
    /// Throws a new error, whose message is a string constant.
    ThrowError { kind: ErrorKind, message: ConstantId },
    /// Starts a handler: takes the pending exception.
    Catch { dst: Reg },

    /// A generator of `callee`, which takes those of `values` that its body starts with.
    CreateGenerator { dst: Reg, callee: Reg, values: Regs, slot: Slot },
    /// The function that resumes the generator `src`. Throws a TypeError for any other value.
    GeneratorBody { dst: Reg, src: Reg },
    /// Starts a body, whose fixed registers and parameters are `incoming`. If `this` is at a resume point, it marks it
    /// as running, restores its registers and jumps there. If not, it goes on.
    Resume { incoming: Regs, slot: Slot },
    /// Leaves `generator` at a resume point, and returns `result`. The point is the next instruction, where `dst` has
    /// the value and the register after it the mode.
    Yield { dst: Reg, generator: Reg, result: Reg, point: u32 },
    /// Marks the generator as finished.
    Finish { generator: Reg },
    /// The outermost handler of a body: marks the generator as finished, and lets the pending exception go on.
    Abandon { generator: Reg },

    /// In async code, saves the registers and the next instruction's index in `generator`, and returns `value`.
    Suspend { generator: Reg, value: Reg },
    /// The [`ResumeMode`](crate::ResumeMode) with which the generator was last resumed, as an int32.
    ResumeMode { dst: Reg, generator: Reg },
    /// The value with which the generator was last resumed.
    ResumeValue { dst: Reg, generator: Reg },
}

const _: () = assert!(size_of::<Op>() == 16);

impl Op {
    /// The register that the instruction writes.
    pub fn writes(&self) -> Option<Reg> {
        self.find(|operand| if let Operand::Write(reg) = operand { Some(reg) } else { None })
    }

    /// Visits each register that the instruction reads.
    pub fn for_each_read(&self, mut visit: impl FnMut(Reg)) {
        self.for_each_operand(|_, operand| match operand {
            Operand::Read(reg) => visit(reg),
            Operand::ReadAll(regs) => {
                for reg in regs.iter() {
                    visit(reg);
                }
            }
            _ => {}
        });
    }

    /// Where a jump goes. The targets of a `Switch` are in its table.
    pub fn target(&self) -> Option<Label> {
        { *self }.target_mut().copied()
    }

    /// The instruction's feedback slot.
    pub fn slot(&self) -> Option<Slot> {
        self.find(|operand| if let Operand::Slot(slot) = operand { Some(slot) } else { None })
    }

    /// That slot, with the array of the feedback vector that it is in.
    pub fn feedback_site(&self) -> Option<(SlotFamily, Slot)> {
        let family = match self {
            Self::LoadGlobal { .. }
            | Self::StoreGlobal { .. }
            | Self::LoadNamed { .. }
            | Self::StoreNamed { .. }
            | Self::DefineNamed { .. }
            | Self::LoadKeyed { .. }
            | Self::StoreKeyed { .. }
            | Self::DefineKeyed { .. }
            | Self::LoadPrivate { .. }
            | Self::StorePrivate { .. }
            | Self::DefinePrivate { .. }
            | Self::LoadSuper { .. }
            | Self::CopyObject { .. }
            | Self::CopyProperties { .. }
            | Self::ListProperties { .. }
            | Self::In { .. } => SlotFamily::Property,
            Self::NoteCallee { .. }
            | Self::Call { .. }
            | Self::CallMethod { .. }
            | Self::CallSpread { .. }
            | Self::Construct { .. }
            | Self::ConstructSpread { .. }
            | Self::InstanceOf { .. } => SlotFamily::Call,
            Self::CreateClosure { .. }
            | Self::CreateGenerator { .. }
            | Self::CreateArguments { .. }
            | Self::CreateRest { .. } => SlotFamily::Word,
            _ => SlotFamily::Operand,
        };
        Some((family, self.slot()?))
    }

    /// Whether the next instruction can run after this one. After a `Suspend` or `Yield`, it runs in a later call.
    pub fn falls_through(&self) -> bool {
        !matches!(
            self,
            Self::Jump { .. }
                | Self::Loop { .. }
                | Self::Return { .. }
                | Self::Throw { .. }
                | Self::ThrowError { .. }
                | Self::Abandon { .. }
        )
    }

    fn find<T>(&self, pick: impl Fn(Operand<'_>) -> Option<T>) -> Option<T> {
        let mut found = None;
        self.for_each_operand(|_, operand| found = found.take().or_else(|| pick(operand)));
        found
    }
}
