//! Testing whether a character of the subject is in a set.

use fanjet_graph::{BranchHint, Condition, IntOp, Label, NodeId};

use super::Compiler;
use super::text::{BYTE, FIRST_LEAD, FIRST_TRAIL, SURROGATES};
use crate::Width;
use crate::char_set::{CharSet, MAX_CODE_POINT};
use crate::native::GAVE_UP;

/// A set with more ranges beyond Latin-1 is looked up in a [`Trie`].
const MAX_TESTED_RANGES: usize = 8;
/// The bytes of a bitmap for 256 code points.
const BLOCK_SIZE: usize = 32;

/// What to do at a surrogate, in a set that takes a pair for one character.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pairs {
    Decode,
    /// The caller counts on one unit for each character, so the interpreter takes the attempt over.
    GiveUp,
}

/// A set as a bitmap whose equal blocks are shared.
struct Trie {
    /// The number of the block for each 256 code points.
    index: Vec<u8>,
    blocks: Vec<[u8; BLOCK_SIZE]>,
}

impl Trie {
    /// None if it has too many different blocks.
    fn new(set: &CharSet) -> Option<Self> {
        let mut bitmap = vec![0_u8; (MAX_CODE_POINT as usize + 1) / 8];
        for &(first, last) in set.ranges() {
            for byte in first / 8..=last / 8 {
                let low = first.saturating_sub(byte * 8);
                let high = (last - byte * 8).min(7);
                bitmap[byte as usize] |= (u8::MAX << low) & (u8::MAX >> (7 - high));
            }
        }
        let mut trie = Self { index: Vec::new(), blocks: Vec::new() };
        for block in bitmap.as_chunks().0 {
            let number = trie.blocks.iter().rposition(|known| known == block).unwrap_or(trie.blocks.len());
            if number == trie.blocks.len() {
                trie.blocks.push(*block);
            }
            trie.index.push(number.try_into().ok()?);
        }
        Some(trie)
    }
}

impl Compiler<'_> {
    /// Goes on if the character at `position`, which is inside the subject, is in the set, and else to `missing`. Gives
    /// where it ends.
    pub(super) fn test_member(
        &mut self,
        set: u32,
        position: NodeId,
        pairs: Pairs,
        missing: &mut Label,
    ) -> Option<NodeId> {
        let members = &self.program.sets[set as usize];
        let unit = self.unit(position, 0);
        let next = self.b.int_with(IntOp::Add, position, 1);
        let mut found = Label::default();
        if self.width == Width::Utf16 {
            let is_latin1 = self.b.compare_with(Condition::Below, unit, 0x100);
            let (latin1, wide) = self.b.branch(is_latin1, BranchHint::Likely);
            self.b.resume(wide);
            let [character, end] = if members.decodes { self.decode(unit, next, pairs) } else { [unit, next] };
            let is_member = self.has_beyond_latin1(set, character)?;
            self.b.goto_if(is_member, BranchHint::None, &mut found, &[end]);
            self.b.goto(missing, &[]);
            self.b.resume(latin1);
        }
        let entry = self.look_up(unit, |bucket| members.latin1.get(bucket).is_some_and(|&member| member).into());
        let is_missing = self.b.is(entry, 0);
        self.b.goto_if(is_missing, BranchHint::None, missing, &[]);
        self.b.goto(&mut found, &[next]);
        Some(self.b.bind_value(found))
    }

    /// The character that has `unit`, and where it ends. `next` is the position after that unit.
    fn decode(&mut self, unit: NodeId, next: NodeId, pairs: Pairs) -> [NodeId; 2] {
        if pairs == Pairs::GiveUp {
            let is_surrogate = self.is_among(unit, FIRST_LEAD, 2 * SURROGATES);
            self.finish_if(is_surrogate, BranchHint::Unlikely, GAVE_UP);
            return [unit, next];
        }
        let mut done = Label::default();
        let is_lead = self.is_among(unit, FIRST_LEAD, SURROGATES);
        self.b.goto_unless(is_lead, BranchHint::Unlikely, &mut done, &[unit, next]);
        let second = self.unit_or(next, 0, |_, unit| unit);
        let is_trail = self.is_among(second, FIRST_TRAIL, SURROGATES);
        self.b.goto_unless(is_trail, BranchHint::Likely, &mut done, &[unit, next]);
        let shifted = self.b.int_with(IntOp::ShiftLeft, unit, 10);
        let sum = self.b.int(IntOp::Add, shifted, second);
        let character = self.b.int_with(IntOp::Sub, sum, ((FIRST_LEAD << 10) + FIRST_TRAIL - 0x1_0000).into());
        let end = self.b.int_with(IntOp::Add, next, 1);
        self.b.goto(&mut done, &[character, end]);
        // There are no values where no path leads.
        self.b.bind(done)[..].try_into().unwrap_or([unit, next])
    }

    fn has_beyond_latin1(&mut self, set: u32, character: NodeId) -> Option<NodeId> {
        let members = &self.program.sets[set as usize].members;
        let ranges = &members.ranges()[members.ranges().partition_point(|&(_, last)| last <= 0xFF)..];
        if ranges.len() <= MAX_TESTED_RANGES {
            let mut is_member = self.b.boolean(false);
            for &(first, last) in ranges {
                let is_in_range = self.is_among(character, first, last - first + 1);
                is_member = self.b.int(IntOp::Or, is_member, is_in_range);
            }
            return Some(is_member);
        }
        if !self.tries.contains_key(&set) {
            let trie = Trie::new(members)?;
            let addresses = [self.table(&trie.index), self.table(trie.blocks.as_flattened())];
            self.tries.insert(set, addresses);
        }
        let [index, blocks] = self.tries[&set];
        let b = &mut self.b;
        let high_bits = b.int_with(IntOp::ShiftRightUnsigned, character, 8);
        let number = b.load_element(BYTE, index, high_bits);
        let block = b.int_with(IntOp::Mul, number, BLOCK_SIZE as i64);
        let low_bits = b.int_with(IntOp::And, character, 0xFF);
        let within = b.int_with(IntOp::ShiftRightUnsigned, low_bits, 3);
        let place = b.int(IntOp::Add, block, within);
        let byte = b.load_element(BYTE, blocks, place);
        let shift = b.int_with(IntOp::And, character, 7);
        let shifted = b.int(IntOp::ShiftRightUnsigned, byte, shift);
        let bit = b.int_with(IntOp::And, shifted, 1);
        Some(b.is_not(bit, 0))
    }
}
