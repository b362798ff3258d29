//! Reading and testing the subject's code units.

use fanjet_graph::{BranchHint, Condition, Field, IntOp, Label, NodeId, Region, Storage};

use super::{Compiler, Table};
use crate::Width;
use crate::program::{END, bucket};
use crate::syntax::Assertion;
use crate::unicode::case::Folding;

/// A set with more ranges beyond Latin-1 is better searched, by the interpreter.
const MAX_WIDE_RANGES: usize = 24;
const BYTE: Field = Field::new("byte", 0, Storage::Uint8, Region(1));

impl Compiler<'_> {
    /// The unit at `position + offset`, which is inside the subject.
    pub(super) fn unit(&mut self, position: NodeId, offset: u32) -> NodeId {
        let text = self.b.parameter(0);
        let storage = if self.width == Width::Latin1 { Storage::Uint8 } else { Storage::Uint16 };
        self.b.load_element(Field { storage, ..BYTE }.at(offset), text, position)
    }

    fn look_up(&mut self, bucket: NodeId, entry: impl FnMut(usize) -> u8) -> NodeId {
        let table: Table = std::array::from_fn(entry);
        let address = match self.tables.iter().find(|known| ***known == table) {
            Some(known) => known.as_ptr(),
            None => self.tables.push_mut(Box::new(table)).as_ptr(),
        };
        let address = self.b.word(address as u64);
        self.b.load_element(BYTE, address, bucket)
    }

    /// The unit at `position`, or `outside` if that is before the start or past the end.
    fn unit_or(&mut self, position: NodeId, outside: i32, convert: impl FnOnce(&mut Self, NodeId) -> NodeId) -> NodeId {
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

    /// Goes on if the unit at `position` is in the set, and else to `missing`.
    pub(super) fn test_member(
        &mut self,
        set: u32,
        position: NodeId,
        may_be_outside: bool,
        missing: &mut Label,
    ) -> Option<()> {
        let set = &self.program.sets[set as usize];
        if may_be_outside {
            let length = self.b.parameter(1);
            let is_inside = self.b.compare(Condition::Below, position, length);
            self.b.goto_unless(is_inside, BranchHint::None, missing, &[]);
        }
        let unit = self.unit(position, 0);
        let mut found = Label::default();
        if self.width == Width::Utf16 {
            let ranges: Vec<_> = set.members.ranges().iter().filter(|&&(_, last)| last > 0xFF).collect();
            if set.decodes || ranges.len() > MAX_WIDE_RANGES {
                return None;
            }
            let is_latin1 = self.b.compare_with(Condition::Below, unit, 0x100);
            let (latin1, wide) = self.b.branch(is_latin1, BranchHint::Likely);
            self.b.resume(wide);
            for &(first, last) in ranges {
                let offset = self.b.int_with(IntOp::Sub, unit, first.into());
                let is_in_range = self.b.compare_with(Condition::Below, offset, (last - first + 1).into());
                self.b.goto_if(is_in_range, BranchHint::None, &mut found, &[]);
            }
            self.b.goto(missing, &[]);
            self.b.resume(latin1);
        }
        let entry = self.look_up(unit, |bucket| set.latin1.get(bucket).is_some_and(|&member| member).into());
        let is_missing = self.b.is(entry, 0);
        self.b.goto_if(is_missing, BranchHint::None, missing, &[]);
        self.b.goto(&mut found, &[]);
        self.b.bind(found);
        Some(())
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
            Assertion::WordBoundary { folding: Folding::Unicode, .. } if self.width == Width::Utf16 => return None,
            Assertion::WordBoundary { negated, .. } => {
                let is_word =
                    |bucket| u8::try_from(bucket).is_ok_and(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
                let [left, right] = [before, here].map(|position| {
                    let bucket = self.unit_or(position, END as i32, Self::bucket_of);
                    self.look_up(bucket, |bucket| is_word(bucket).into())
                });
                let is_same = self.b.compare(Condition::Equal, left, right);
                if negated { is_same } else { self.b.not(is_same) }
            }
        })
    }
}
