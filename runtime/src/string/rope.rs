//! Concatenation. Long results are ropes, which are flattened when their code units are first wanted.
//!
//! An exit from native code can also make a rope that is short, or has an empty half.

use smallvec::SmallVec;

use super::{Chars, GROWABLE, JsString, MIN_LINKED_LENGTH, StringCell, TWO_BYTE, WORD};
use crate::{Array, CellKind, JsResult, Vm};

/// Shorter ropes are cheap to copy whole, each time that they are flattened.
const MIN_GROWABLE_LENGTH: usize = 1 << 10;
/// Among several pieces, a longer one is linked to. Shorter ones are copied together, which saves a link for each.
const MAX_COPIED_PIECE: usize = 48;

impl JsString {
    #[cold]
    pub(super) fn flatten<'a>(self, vm: &mut Vm) -> Chars<'a> {
        let flat = self.flatten_after_start(vm);
        let flat = flat.unwrap_or_else(|| vm.join_pieces(self.len(), self.is_two_byte(), || self.pieces_reversed()));
        let [owner, right] = self.links().expect("a string with no data is a rope");
        owner.set(Some(flat));
        right.set(None);
        self.fields().data.set(flat.tail());
        vm.write_barrier(self.0);
        flat.unbounded_chars().expect("the pieces were joined")
    }

    /// Flattens a rope that adds a little to one that was flattened before, without copying that one each time. This
    /// keeps a loop linear that appends to a string and reads it. Gives the cell that holds the code units.
    fn flatten_after_start(self, vm: &mut Vm) -> Option<Self> {
        if self.len() < MIN_GROWABLE_LENGTH {
            return None;
        }
        let mut start = self;
        while start.flat_chars().is_none() {
            start = start.links()?[0].get()?;
            if start.len() < self.len() / 4 * 3 {
                return None;
            }
        }
        let owner = start.links()?[0].get()?;
        // No string may have the units after those of `start`.
        if owner.len() != start.len() {
            return None;
        }
        let width = self.flags() & TWO_BYTE;
        let size = |length: usize| size_of::<StringCell>() + (length << usize::from(self.is_two_byte()));
        if owner.flags() & (GROWABLE | TWO_BYTE) == GROWABLE | width && size(self.len()) <= owner.0.size() {
            owner.fill(start.len()..self.len(), self.pieces_reversed());
            return Some(owner);
        }
        let roomy = size(self.len() + self.len() / 4);
        if !vm.heap.has_room_for(roomy) {
            return None;
        }
        let larger = Self(vm.allocate(roomy, CellKind::String, GROWABLE | width));
        larger.fill(0..self.len(), self.pieces_reversed());
        Some(larger)
    }

    /// The flat pieces from last to first: ropes mostly lean left, so this order needs the least stack.
    #[inline(always)]
    pub(super) fn pieces_reversed<'a>(self) -> impl Iterator<Item = Chars<'a>> {
        let mut next = Some(self);
        let mut pending: SmallVec<[Self; 16]> = SmallVec::new();
        std::iter::from_fn(move || {
            let mut string = next.take().or_else(|| pending.pop())?;
            loop {
                if let Some(chars) = string.unbounded_chars() {
                    return Some(chars);
                }
                let [left, right] = string.links()?;
                if let Some(further_left) = next {
                    pending.push(further_left);
                }
                next = left.get();
                string = right.get()?;
            }
        })
    }

    /// Copies `piece`, which may be a rope, into an inline string that is being made from left to right. Gives where it
    /// ends.
    #[inline(always)]
    fn write_string(self, start: usize, piece: Self) -> usize {
        match piece.unbounded_chars() {
            // The later pieces overwrite the rest of the word.
            Some(_) if piece.is_word() && !self.is_two_byte() && start + WORD <= self.len() => {
                // SAFETY: the word is inside this new cell. A piece that fits a word has a tail of at least one.
                unsafe { self.tail().add(start).copy_from_nonoverlapping(piece.fields().data.get(), WORD) };
            }
            Some(chars) => self.write(start, chars),
            None => self.write_rope(start, piece),
        }
        start + piece.len()
    }

    #[inline(never)]
    fn write_rope(self, start: usize, rope: Self) {
        let mut end = start + rope.len();
        for piece in rope.pieces_reversed() {
            end -= piece.len();
            self.write(end, piece);
        }
    }

    /// This string followed by `right`.
    #[inline]
    pub fn concat(self, vm: &mut Vm, right: Self) -> JsResult<Self> {
        vm.check_string_length(self.len() + right.len())?;
        Ok(self.concat_within_limit(vm, right))
    }

    /// As [`Self::concat`], once the length has been checked.
    #[inline]
    pub(crate) fn concat_within_limit(self, vm: &mut Vm, right: Self) -> Self {
        if self.is_empty() || right.is_empty() {
            return if self.is_empty() { right } else { self };
        }
        let length = self.len() + right.len();
        let width = (self.flags() | right.flags()) & TWO_BYTE;
        if length >= MIN_LINKED_LENGTH {
            return vm.linked_string(length, width, [Some(self), Some(right)]);
        }
        if length <= WORD && self.is_word() && right.is_word() {
            let word = self.word_at(0..self.len()) | right.word_at(0..right.len()) << (8 * self.len());
            return vm.string_from_word(word, length);
        }
        let both = vm.join_pieces(length, width != 0, std::iter::empty);
        let middle = both.write_string(0, self);
        both.write_string(middle, right);
        both
    }
}

impl Vm {
    /// The strings `pieces` in a row, once their total length has been checked.
    pub(crate) fn concat_all(&mut self, mut pieces: &[JsString]) -> JsString {
        let mut result = self.empty_string();
        while let Some(&first) = pieces.first() {
            let mut count = 0;
            let mut length = 0;
            let mut flags = 0;
            for piece in pieces.iter().take_while(|piece| piece.len() <= MAX_COPIED_PIECE) {
                count += 1;
                length += piece.len();
                flags |= piece.flags();
            }
            let mut next = first;
            if length > first.len() {
                next = self.join_pieces(length, flags & TWO_BYTE != 0, std::iter::empty);
                let mut end = 0;
                for &piece in &pieces[..count] {
                    end = next.write_string(end, piece);
                }
            }
            result = result.concat_within_limit(self, next);
            pieces = &pieces[count.max(1)..];
        }
        result
    }
}

impl Array {
    /// The elements with `separator` between them, if they are dense and all are strings.
    pub fn join_strings(self, vm: &mut Vm, separator: JsString) -> JsResult<Option<JsString>> {
        if !self.has_fast_elements() {
            return Ok(None);
        }
        let mut length = (self.len() as usize).saturating_sub(1) * separator.len();
        let mut flags = separator.flags();
        for element in self.elements(vm) {
            let Some(string) = element.as_string() else { return Ok(None) };
            length += string.len();
            flags |= string.flags();
        }
        match *self.elements(vm) {
            [only] => return Ok(only.as_string()),
            _ if length == 0 => return Ok(Some(vm.empty_string())),
            _ => {}
        }
        let is_two_byte = flags & TWO_BYTE != 0;
        vm.check_string_length(length)?;
        vm.ensure_room(length << usize::from(is_two_byte))?;
        separator.chars(vm);
        let joined = vm.join_pieces(length, is_two_byte, std::iter::empty);
        let mut end = 0;
        for (index, string) in self.elements(vm).iter().filter_map(|element| element.as_string()).enumerate() {
            if index > 0 {
                end = joined.write_string(end, separator);
            }
            end = joined.write_string(end, string);
        }
        Ok(Some(joined))
    }
}
