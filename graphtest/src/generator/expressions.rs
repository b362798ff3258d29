//! Arithmetic, comparisons and conversions.

use fanjet_graph::{Condition, Conversion, FloatOp, FloatUnary, IntOp, NodeId, Op, Rep, TypeBits};

use super::{Generator, Kind, VARIABLES};
use crate::language;
use crate::world::inputs;

const WRAPPING: [IntOp; 11] = [
    IntOp::Add,
    IntOp::Sub,
    IntOp::Mul,
    IntOp::MulHigh,
    IntOp::MulHighUnsigned,
    IntOp::And,
    IntOp::Or,
    IntOp::Xor,
    IntOp::ShiftLeft,
    IntOp::ShiftRight,
    IntOp::ShiftRightUnsigned,
];

impl Generator<'_, '_> {
    pub(super) fn compute(&mut self) {
        let kind = self.pick(&[Kind::Int, Kind::Int, Kind::Int, Kind::Bit, Kind::Float, Kind::Word]);
        let depth = self.rng.u32(1..4);
        let value = self.expression(kind, depth);
        self.assign(kind, value);
    }

    pub(super) fn expression(&mut self, kind: Kind, depth: u32) -> NodeId {
        if depth == 0 || !self.percent(85) {
            return self.leaf(kind);
        }
        let inner = depth - 1;
        if self.percent(8) {
            let condition = self.expression(Kind::Bit, inner);
            let [if_true, if_false] = self.pair(kind, inner);
            return self.b.select(condition, if_true, if_false);
        }
        match kind {
            Kind::Int | Kind::Word => self.integer(kind, inner),
            Kind::Float => self.float(inner),
            Kind::Bit => self.bit(inner),
            Kind::Any | Kind::Object(_) => self.leaf(kind),
        }
    }

    /// For the first value of a variable, when only the integers have one.
    pub(super) fn expression_of_integers(&mut self, kind: Kind) -> NodeId {
        let [left, right] = self.pair(Kind::Int, 0);
        match kind {
            Kind::Bit => self.b.compare(Condition::Less, left, right),
            _ => self.b.convert(Conversion::SignExtend, Rep::Word, left),
        }
    }

    fn pair(&mut self, kind: Kind, depth: u32) -> [NodeId; 2] {
        [self.expression(kind, depth), self.expression(kind, depth)]
    }

    fn leaf(&mut self, kind: Kind) -> NodeId {
        let is_constant = self.percent(if kind == Kind::Bit { 8 } else { 35 });
        match kind {
            Kind::Int if is_constant => self.b.int32(inputs::integer(&mut self.rng)),
            Kind::Word if is_constant => {
                let shift = self.pick(&[0, 0, 23, 32]);
                self.b.word((inputs::integer(&mut self.rng) as u64) << shift)
            }
            Kind::Float if is_constant => self.b.float64(inputs::float(&mut self.rng)),
            Kind::Bit if is_constant => self.b.boolean(self.rng.bool()),
            Kind::Any => self.any_value(),
            _ => self.variable(kind),
        }
    }

    fn integer(&mut self, kind: Kind, depth: u32) -> NodeId {
        let rep = if kind == Kind::Int { Rep::Int32 } else { Rep::Word };
        let (conversion, source) = match (self.rng.u8(..15), kind) {
            (0, _) => (Conversion::ZeroExtend, Kind::Bit),
            (1, Kind::Int) => (Conversion::Truncate, Kind::Word),
            (2 | 3, Kind::Int) => (Conversion::WrapFloat, Kind::Float),
            (1 | 2, _) => (Conversion::SignExtend, Kind::Int),
            (3, _) => (Conversion::ZeroExtend, Kind::Int),
            (4, _) => return self.float_if_exact(kind, rep, depth),
            (5, _) => return self.division(kind, depth),
            (6, _) => {
                let op = self.pick(&[Op::LeadingZeros, Op::SwapBytes]);
                let value = self.expression(kind, depth);
                return self.b.add(op, rep, &[value]);
            }
            (7, _) => {
                let value = self.expression(kind, depth);
                let mask = self.pick(&[1, 3, 7, 0xFF, 0xFFFF, 0x7FFF_FFFF]);
                return self.b.int_with(IntOp::And, value, mask);
            }
            (8, Kind::Int) => return self.float32_bits(depth),
            _ => {
                let op = self.pick(&WRAPPING);
                let [left, right] = self.pair(kind, depth);
                return self.b.int(op, left, right);
            }
        };
        let value = self.expression(source, depth);
        self.b.convert(conversion, rep, value)
    }

    /// What a float that does not fit converts to is not defined, so the result counts only if it converts back.
    fn float_if_exact(&mut self, kind: Kind, rep: Rep, depth: u32) -> NodeId {
        let float = self.expression(Kind::Float, depth);
        let integer = self.b.convert(Conversion::FloatToSigned, rep, float);
        let back = self.b.convert(Conversion::SignedToFloat, Rep::Float64, integer);
        let is_same = self.b.compare(Condition::Equal, back, float);
        // The largest word converts back to a float that does not fit.
        let magnitude = self.b.float_unary(FloatUnary::Abs, float);
        let limit = self.b.float64(1e18);
        let is_small = self.b.compare(Condition::Less, magnitude, limit);
        let is_exact = self.b.int(IntOp::And, is_same, is_small);
        let otherwise = self.leaf(kind);
        self.b.select(is_exact, integer, otherwise)
    }

    /// A NaN has no particular bits.
    fn float32_bits(&mut self, depth: u32) -> NodeId {
        let float = self.expression(Kind::Float, depth);
        let bits = self.b.convert(Conversion::ToFloat32Bits, Rep::Int32, float);
        let is_number = self.b.compare(Condition::Equal, float, float);
        let otherwise = self.leaf(Kind::Int);
        self.b.select(is_number, bits, otherwise)
    }

    fn division(&mut self, kind: Kind, depth: u32) -> NodeId {
        let op = self.pick(&[IntOp::Div, IntOp::Rem, IntOp::DivUnsigned, IntOp::RemUnsigned]);
        let [dividend, divisor] = self.pair(kind, depth);
        // Only 0 and -1 can trap.
        let shifted = self.b.int_with(IntOp::Add, divisor, 1);
        let traps = self.b.compare_with(Condition::Below, shifted, 2);
        let hint = fanjet_graph::BranchHint::None;
        self.b.choose(traps, hint, |_| dividend, |b| b.int(op, dividend, divisor))
    }

    fn float(&mut self, depth: u32) -> NodeId {
        match self.rng.u8(..9) {
            0..3 => {
                let conversion =
                    self.pick(&[Conversion::SignedToFloat, Conversion::SignedToFloat, Conversion::UnsignedToFloat]);
                let kind = self.pick(&[Kind::Int, Kind::Int, Kind::Int, Kind::Word]);
                let integer = self.expression(kind, depth);
                self.b.convert(conversion, Rep::Float64, integer)
            }
            3 => {
                let op = self.pick(&FloatUnary::ALL);
                let value = self.expression(Kind::Float, depth);
                self.b.float_unary(op, value)
            }
            8 => {
                let bits = self.expression(Kind::Int, depth);
                self.b.convert(Conversion::FromFloat32Bits, Rep::Float64, bits)
            }
            choice => {
                let op = self.pick(&FloatOp::ALL);
                let [left, right] = if choice == 4 {
                    self.pair(Kind::Float, depth)
                } else {
                    self.pair(Kind::Int, depth).map(|int| self.b.convert(Conversion::SignedToFloat, Rep::Float64, int))
                };
                self.b.float(op, left, right)
            }
        }
    }

    fn bit(&mut self, depth: u32) -> NodeId {
        match self.rng.u8(..14) {
            0 => {
                let bit = self.expression(Kind::Bit, depth + 1);
                self.b.not(bit)
            }
            1 | 2 => {
                let op = self.pick(&[IntOp::And, IntOp::Or, IntOp::Xor]);
                let [left, right] = self.pair(Kind::Bit, depth + 1);
                self.b.int(op, left, right)
            }
            3 => {
                let value = self.any_value();
                self.b.has_type(value, TypeBits(self.rng.u16(1..15)))
            }
            4 | 5 => {
                let kind = self.pick(&[Kind::Any, Kind::Bit, Kind::Object(language::Shape::Small)]);
                let [left, right] = self.pair(kind, depth);
                self.b.compare(Condition::Equal, left, right)
            }
            6 => {
                let integer = self.expression(Kind::Int, depth);
                self.b.convert(Conversion::Truncate, Rep::Bool, integer)
            }
            _ => {
                let condition = self.pick(&Condition::ALL);
                let kind = self.pick(&[Kind::Int, Kind::Int, Kind::Int, Kind::Int, Kind::Float, Kind::Word]);
                let [left, right] = self.pair(kind, depth);
                self.b.compare(condition, left, right)
            }
        }
    }

    pub(super) fn checked(&mut self, op: IntOp, left: NodeId, right: NodeId) -> NodeId {
        let state = self.state();
        let speculation = self.speculation();
        self.b.add_speculative(Op::Checked(op), Rep::Int32, &[left, right, state], speculation)
    }

    /// A few steps, each on the last result, and perhaps under a test that rules out an overflow.
    pub(super) fn checked_arithmetic(&mut self) {
        self.attempt(|generator, otherwise| {
            let mut value = generator.variable(Kind::Int);
            if generator.rng.bool() {
                let mut sides = [value, generator.leaf(Kind::Int)];
                generator.rng.shuffle(&mut sides);
                let condition = generator.pick(&Condition::ALL);
                let holds = generator.b.compare(condition, sides[0], sides[1]);
                generator.b.goto_unless(holds, fanjet_graph::BranchHint::None, otherwise, &generator.variables);
            }
            for _ in 0..generator.rng.u8(1..4) {
                let op = generator.pick(&[IntOp::Add, IntOp::Add, IntOp::Sub, IntOp::Mul]);
                let operand = if generator.rng.bool() { generator.b.int32(1) } else { generator.leaf(Kind::Int) };
                let mut sides = [value, operand];
                if generator.percent(20) {
                    sides.reverse();
                }
                value = generator.checked(op, sides[0], sides[1]);
            }
            generator.assign(Kind::Int, value);
        });
    }

    pub(super) fn any_value(&mut self) -> NodeId {
        match self.rng.u8(..12) {
            0 => self.b.constant(Rep::Tagged, 0),
            1 => {
                let bits = self.pick(&[self.toy.small_constant, self.toy.wide_constant, language::tag(1)]);
                self.b.constant(Rep::Tagged, bits)
            }
            2 | 3 => {
                let integer = self.variable(Kind::Int);
                self.b.custom(&language::BOX, 0, &[integer])
            }
            _ => {
                let is_tagged = |kind: &Kind| matches!(kind, Kind::Any | Kind::Object(_));
                let kinds: Vec<Kind> = VARIABLES.into_iter().filter(is_tagged).collect();
                let kind = self.pick(&kinds);
                self.variable(kind)
            }
        }
    }

    /// Keeps a value that can be anything. It is sometimes taken for a record.
    pub(super) fn assign_value(&mut self, value: NodeId) {
        use language::Shape::{Small, Wide};
        let kind = self.pick(&[Kind::Any, Kind::Any, Kind::Any, Kind::Object(Small), Kind::Object(Wide)]);
        self.assign(kind, value);
    }

    /// An integer that depends on `value`. None for a tagged value, which would have to escape.
    pub(super) fn summary(&mut self, kind: Kind, value: NodeId) -> Option<NodeId> {
        Some(match kind {
            Kind::Int => value,
            Kind::Bit => self.b.convert(Conversion::ZeroExtend, Rep::Int32, value),
            Kind::Word => {
                let folded = self.b.int_with(IntOp::RemUnsigned, value, 0x7FFF_FFFF);
                self.b.convert(Conversion::Truncate, Rep::Int32, folded)
            }
            Kind::Float => {
                // The reciprocal shows the sign of a zero.
                let one = self.b.float64(1.0);
                let reciprocal = self.b.float(FloatOp::Div, one, value);
                let is_low = self.b.compare(Condition::Less, reciprocal, one);
                let sign = self.b.convert(Conversion::ZeroExtend, Rep::Int32, is_low);
                let scale = self.b.float64(1001.0);
                let scaled = self.b.float(FloatOp::Mul, value, scale);
                let low_bits = self.b.convert(Conversion::WrapFloat, Rep::Int32, scaled);
                self.b.int(IntOp::Add, low_bits, sign)
            }
            Kind::Any | Kind::Object(_) => return None,
        })
    }
}
