//! Reading and testing the subject's code units.

use fanjet_graph::{BranchHint, Condition, Field, IntOp, Label, NodeId, Region, Storage};

use super::Compiler;
use crate::Width;
use crate::native::GAVE_UP;
use crate::program::{BUCKETS, END, bucket};
use crate::syntax::Assertion;
use crate::unicode::case::Folding;

pub(super) const BYTE: Field = Field::new("byte", 0, Storage::Uint8, Region(1));
pub(super) const FIRST_LEAD: u32 = 0xD800;
pub(super) const FIRST_TRAIL: u32 = 0xDC00;
/// How many surrogates there are of either kind.
pub(super) const SURROGATES: u32 = 0x400;

impl Compiler<'_> {
    /// The unit at `position + offset`, which is inside the subject.
    pub(super) fn unit(&mut self, position: NodeId, offset: u32) -> NodeId {
        let text = self.b.parameter(0);
        let storage = if self.width == Width::Latin1 { Storage::Uint8 } else { Storage::Uint16 };
        self.b.load_element(Field { storage, ..BYTE }.at(offset), text, position)
    }

    /// The address of a copy of `table`.
    pub(super) fn table(&mut self, table: &[u8]) -> NodeId {
        let address = match self.tables.iter().find(|known| ***known == *table) {
            Some(known) => known.as_ptr(),
            None => self.tables.push_mut(table.into()).as_ptr(),
        };
        self.b.word(address as u64)
    }

    pub(super) fn look_up(&mut self, bucket: NodeId, entry: impl FnMut(usize) -> u8) -> NodeId {
        let address = self.table(&std::array::from_fn::<_, BUCKETS, _>(entry));
        self.b.load_element(BYTE, address, bucket)
    }

    /// Whether `unit` is one of the `count` from `first` on.
    pub(super) fn is_among(&mut self, unit: NodeId, first: u32, count: u32) -> NodeId {
        let offset = self.b.int_with(IntOp::Sub, unit, first.into());
        self.b.compare_with(Condition::Below, offset, count.into())
    }

    /// Whether `position` lies between the halves of a surrogate pair that must stay whole.
    pub(super) fn splits_pair(&mut self, position: NodeId) -> NodeId {
        let no = self.b.boolean(false);
        if !self.keeps_pairs {
            return no;
        }
        let mut done = Label::default();
        let after = self.unit_or(position, 0, |_, unit| unit);
        let is_trail = self.is_among(after, FIRST_TRAIL, SURROGATES);
        self.b.goto_unless(is_trail, BranchHint::Unlikely, &mut done, &[no]);
        let previous = self.b.int_with(IntOp::Sub, position, 1);
        let before = self.unit_or(previous, 0, |_, unit| unit);
        let is_lead = self.is_among(before, FIRST_LEAD, SURROGATES);
        self.b.goto(&mut done, &[is_lead]);
        self.b.bind_value(done)
    }

    /// The unit at `position`, or `outside` if that is before the start or past the end.
    pub(super) fn unit_or(
        &mut self,
        position: NodeId,
        outside: i32,
        convert: impl FnOnce(&mut Self, NodeId) -> NodeId,
    ) -> NodeId {
        let length = self.b.parameter(1);
        let outside = self.b.int32(outside);
        let mut done = Label::default();
        let is_inside = self.b.compare(Condition::Below, position, length);
        self.b.goto_unless(is_inside, BranchHint::Likely, &mut done, &[outside]);
        let unit = self.unit(position, 0);
        let unit = convert(self, unit);
        self.b.goto(&mut done, &[unit]);
        self.b.bind_value(done)
    }

    fn bucket_of(&mut self, unit: NodeId) -> NodeId {
        if self.width == Width::Latin1 {
            return unit;
        }
        let wide = self.b.int32(bucket(u32::MAX) as i32);
        let is_latin1 = self.b.compare(Condition::Below, unit, wide);
        self.b.select(is_latin1, unit, wide)
    }

    /// What `entry` gives for the bucket at the position.
    pub(super) fn look_up_next(&mut self, entry: impl FnMut(usize) -> u8) -> NodeId {
        let bucket = self.unit_or(self.position, END as i32, Self::bucket_of);
        self.look_up(bucket, entry)
    }

    /// Consumes another copy of what `group` has matched, which is nothing if it took no part.
    pub(super) fn backreference(&mut self, group: u32, folding: Folding, backward: bool) {
        let first = self.get(2 * group);
        let end = self.get(2 * group + 1);
        let zero = self.b.int32(0);
        let either = self.b.int(IntOp::Or, first, end);
        let is_unset = self.b.compare(Condition::Less, either, zero);
        let distance = self.b.int(IntOp::Sub, end, first);
        let count = self.b.select(is_unset, zero, distance);
        let length = self.b.parameter(1);
        let room = if backward { self.position } else { self.b.int(IntOp::Sub, length, self.position) };
        let is_too_long = self.b.compare(Condition::Below, room, count);
        let fits = self.b.not(is_too_long);
        self.require(fits);
        self.charge(count);

        let far_end = self.b.int(if backward { IntOp::Sub } else { IntOp::Add }, self.position, count);
        let start = if backward { far_end } else { self.position };
        let mut done = Label::default();
        let header = self.b.begin_loop(&[zero]);
        let offset = header.phis[0];
        let has_more = self.b.compare(Condition::Below, offset, count);
        self.b.goto_unless(has_more, BranchHint::None, &mut done, &[]);
        let [expected, found] = [first, start].map(|base| {
            let position = self.b.int(IntOp::Add, base, offset);
            self.unit(position, 0)
        });
        self.require_alike(expected, found, folding);
        let next = self.b.int_with(IntOp::Add, offset, 1);
        self.b.end_loop(header, &[next]);
        self.b.bind(done);

        let splits_pair = self.splits_pair(far_end);
        let is_whole = self.b.not(splits_pair);
        self.require(is_whole);
        self.position = far_end;
    }

    /// Only the interpreter knows the cases of what is not ASCII.
    fn require_alike(&mut self, left: NodeId, right: NodeId, folding: Folding) {
        let is_same = self.b.compare(Condition::Equal, left, right);
        if folding == Folding::Exact {
            return self.require(is_same);
        }
        let mut alike = Label::default();
        self.b.goto_if(is_same, BranchHint::None, &mut alike, &[]);
        let either = self.b.int(IntOp::Or, left, right);
        let are_ascii = self.b.compare_with(Condition::Below, either, 0x80);
        let needs_tables = self.b.not(are_ascii);
        self.finish_if(needs_tables, BranchHint::Unlikely, GAVE_UP);
        let [left, right] = [left, right].map(|unit| self.look_up(unit, |byte| (byte as u8).to_ascii_lowercase()));
        let is_same_letter = self.b.compare(Condition::Equal, left, right);
        self.require(is_same_letter);
        self.b.goto(&mut alike, &[]);
        self.b.bind(alike);
    }

    pub(super) fn holds(&mut self, assertion: Assertion) -> Option<NodeId> {
        let here = self.position;
        let before = self.b.int_with(IntOp::Sub, self.position, 1);
        Some(match assertion {
            Assertion::Start => self.b.is(here, 0),
            Assertion::End => {
                let length = self.b.parameter(1);
                self.b.compare(Condition::Equal, here, length)
            }
            Assertion::LineStart | Assertion::LineEnd => {
                let position = if matches!(assertion, Assertion::LineStart) { before } else { here };
                let unit = self.unit_or(position, b'\n'.into(), |_, unit| unit);
                let tests = [0x0A, 0x0D, 0x2028, 0x2029].map(|terminator| self.b.is(unit, terminator));
                tests.into_iter().reduce(|any, test| self.b.int(IntOp::Or, any, test))?
            }
            Assertion::WordBoundary { negated, folding } => {
                let [left, right] = [before, here].map(|position| self.word_flag(position, folding));
                let is_same = self.b.compare(Condition::Equal, left, right);
                if negated { is_same } else { self.b.not(is_same) }
            }
        })
    }

    /// 1 if a word character stands at `position`, and else 0.
    fn word_flag(&mut self, position: NodeId, folding: Folding) -> NodeId {
        let is_word = |bucket| u8::try_from(bucket).is_ok_and(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        self.unit_or(position, 0, |this, unit| {
            let bucket = this.bucket_of(unit);
            let flag = this.look_up(bucket, |bucket| is_word(bucket).into());
            if folding != Folding::Unicode {
                return flag;
            }
            // The long s and the Kelvin sign fold to ASCII letters.
            let [is_long_s, is_kelvin] = [0x17F, 0x212A].map(|letter| this.b.is(unit, letter));
            let is_either = this.b.int(IntOp::Or, is_long_s, is_kelvin);
            let one = this.b.int32(1);
            this.b.select(is_either, one, flag)
        })
    }
}
