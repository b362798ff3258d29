//! The getters of dates, as loads.

use fanjet_graph::{BranchHint, Conversion, Field, IntOp, Label, NodeId, Rep, Storage};
use fanjet_runtime::{Date, Function, Intrinsic};

use super::Site;
use super::direct::direct_forms;
use crate::fields::DATES;
use crate::values::{BOX_NUMBER, JsValues};

const TIME: Field = Field::new("time", Date::TIME_OFFSET, Storage::Float64, DATES);
/// A getter fills this in without declaring it. Code that still takes it for zero only asks again.
const LOCAL_PARTS: Field = Field::new("local parts", Date::LOCAL_PARTS_OFFSET, Storage::Word, DATES);

impl Site<'_, '_, '_> {
    /// The call of `function`, if it reads a date's time or a part of its local time.
    pub(super) fn read_date(&mut self, function: Function, this: NodeId) -> Option<NodeId> {
        let intrinsic = function.intrinsic()?;
        if !matches!(intrinsic, Intrinsic::DateTime | Intrinsic::DateLocalPart(_)) {
            return None;
        }
        let has_form = direct_forms(function).iter().all(|form| self.attempt(form.name));
        if !has_form || !self.attempt(intrinsic) {
            return None;
        }
        let shape = Date::shape(&mut self.cx.vm());
        let date = self.require_shape(this, shape);
        let Intrinsic::DateLocalPart(part) = intrinsic else {
            let time = date.load(self.b, TIME);
            return Some(self.b.custom(&BOX_NUMBER, 0, &[time]));
        };
        if !self.b.is_reachable() {
            return Some(this);
        }
        let packed = date.load(self.b, LOCAL_PARTS);
        let shifted = self.b.int_with(IntOp::ShiftRight, packed, part.shift().into());
        let low_bits = self.b.convert(Conversion::Truncate, Rep::Int32, shifted);
        let cached = self.b.int_with(IntOp::And, low_bits, part.mask().into());
        let cached = self.b.boxed(cached);
        let is_known = self.b.is_not(packed, 0);
        let mut done = Label::default();
        self.b.goto_if(is_known, BranchHint::Likely, &mut done, &[cached]);
        let computed = self.call_directly(function, this, &[]).expect("the form takes any receiver");
        self.b.goto(&mut done, &[computed]);
        Some(self.b.bind_value(done))
    }
}
