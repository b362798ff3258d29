//! Finds the places where a match could begin, without running the machine.

use memchr::memmem::Finder;

use super::landmark::Landmark;
use super::set::{few_bytes, needs_decoding};
use super::{Ahead, BUCKETS, END, bucket};
use crate::Flags;
use crate::matcher::Unit;
use crate::syntax::Node;

/// How many leading units are filtered: one bit of a mask for each.
const WINDOW: usize = u8::BITS as usize;

/// Shorter stretches are searched by the masks alone, which need no set-up.
const MIN_VECTOR_SEARCH: usize = 24;

#[derive(Debug, Default)]
pub enum Prefilter {
    /// A match may begin anywhere.
    #[default]
    None,
    /// A match can begin only where the search does.
    Sticky,
    /// A match can begin only at the start of the subject.
    Anchored,
    /// A match begins with a unit in this set, or at the end.
    First(Ahead),
    Window(Box<Window>),
    /// The start of a match is hard to find, but something near it is not.
    Landmark(Box<Landmark>),
}

/// What the first `length` units of any match are like.
#[derive(Debug)]
pub struct Window {
    /// Bit `n` of a bucket's mask says that its units may stand at offset `n`.
    masks: [u8; BUCKETS],
    length: usize,
    vector: VectorSearch,
}

/// A quicker way through Latin-1 text.
#[derive(Debug)]
enum VectorSearch {
    None,
    Literal(Box<Finder<'static>>),
    /// One of these bytes stands at `offset`.
    Bytes {
        bytes: [u8; 3],
        offset: usize,
    },
}

impl Prefilter {
    pub fn new(root: &Node, flags: Flags, first: Ahead) -> Self {
        if flags.contains(Flags::STICKY) {
            return Self::Sticky;
        }
        if root.is_anchored() {
            return Self::Anchored;
        }
        let opening = Self::for_opening(root, flags, first);
        if matches!(&opening, Self::Window(window) if window.has_vector_search()) {
            return opening;
        }
        Landmark::new(root, flags.is_unicode()).map_or(opening, |landmark| Self::Landmark(Box::new(landmark)))
    }

    fn for_opening(root: &Node, flags: Flags, first: Ahead) -> Self {
        let mut prefix = Vec::new();
        extend_prefix(root, flags.is_unicode(), &mut prefix);
        match prefix.first_mut() {
            Some(opening) => *opening = *opening & first,
            None if !first.contains(END) => prefix.push(first),
            None if first.latin1_members().count() < 256 => return Self::First(first),
            None => return Self::None,
        }
        Self::Window(Box::new(Window::new(&prefix)))
    }

    /// Whether all that it asks for is one of a whole alphabet of units.
    pub fn lets_much_pass(&self) -> bool {
        const ALPHABET: usize = 26;
        match self {
            Self::None => true,
            Self::Sticky | Self::Anchored | Self::Landmark(_) => false,
            Self::First(first) => first.latin1_members().count() >= ALPHABET,
            Self::Window(window) => {
                window.length == 1 && window.masks.iter().filter(|&&mask| mask != 0).count() >= ALPHABET
            }
        }
    }

    /// The first candidate at or after `from`, in a search that began at `start`.
    #[inline(always)]
    pub fn next<U: Unit>(&self, text: &[U], start: usize, from: usize) -> Option<usize> {
        match self {
            Self::None => Some(from),
            Self::Sticky => (from == start).then_some(from),
            Self::Anchored => (from == 0).then_some(from),
            Self::First(first) => {
                let found = text[from..].iter().position(|&unit| first.contains(bucket(unit.into())));
                Some(found.map_or(text.len(), |offset| from + offset))
            }
            Self::Window(window) => Some(from + window.find(&text[from..])?),
            Self::Landmark(landmark) => landmark.next_start(text, from),
        }
    }
}

impl Window {
    pub(super) fn new(prefix: &[Ahead]) -> Self {
        let mask = |bucket| prefix.iter().rev().fold(0, |mask, ahead| mask << 1 | u8::from(ahead.contains(bucket)));
        let few: Vec<_> = prefix.iter().map(|ahead| few_bytes(ahead.latin1_members())).collect();
        let literal: Vec<u8> = few.iter().map_while(|bytes| bytes.filter(|b| b[0] == b[2]).map(|b| b[0])).collect();
        // Stopping at each common letter would cost more than the masks do.
        let is_rare = |byte: &u8| !b" aeinorst".contains(byte);
        let rare =
            few.iter().enumerate().find_map(|(offset, bytes)| Some((offset, bytes.filter(|b| b.iter().all(is_rare))?)));
        let vector = match rare {
            _ if literal.len() > 1 => VectorSearch::Literal(Box::new(Finder::new(&literal).into_owned())),
            Some((offset, bytes)) => VectorSearch::Bytes { bytes, offset },
            None => VectorSearch::None,
        };
        Self { masks: std::array::from_fn(mask), length: prefix.len(), vector }
    }

    pub(super) fn has_vector_search(&self) -> bool {
        !matches!(self.vector, VectorSearch::None)
    }

    #[inline(never)]
    pub(super) fn find<U: Unit>(&self, text: &[U]) -> Option<usize> {
        let Some(latin1) = U::as_latin1(text).filter(|text| text.len() >= MIN_VECTOR_SEARCH) else {
            return self.find_by_masks(text);
        };
        match self.vector {
            VectorSearch::None => self.find_by_masks(text),
            VectorSearch::Literal(ref finder) => finder.find(latin1),
            VectorSearch::Bytes { bytes: [a, b, c], offset } => {
                memchr::memchr3_iter(a, b, c, &latin1[offset..]).find(|&start| self.fits(&latin1[start..]))
            }
        }
    }

    #[inline]
    fn mask_of<U: Unit>(&self, unit: U) -> u8 {
        self.masks[bucket(unit.into())]
    }

    #[inline]
    fn fits<U: Unit>(&self, text: &[U]) -> bool {
        let allowed = |(offset, &unit): (usize, &U)| self.mask_of(unit) >> offset & 1 != 0;
        text.get(..self.length).is_some_and(|window| window.iter().enumerate().all(allowed))
    }

    /// Filters eight starts at a time by their first units, with no branch for each and no wait for the one before.
    #[inline]
    fn find_by_masks<U: Unit>(&self, text: &[U]) -> Option<usize> {
        const EACH_BYTE: u64 = u64::from_le_bytes([1; 8]);
        let (chunks, rest) = text.as_chunks::<8>();
        for (index, chunk) in chunks.iter().enumerate() {
            let masks = chunk.iter().rev().fold(0, |masks, &unit| masks << 8 | u64::from(self.mask_of(unit)));
            let mut starts = masks & EACH_BYTE;
            for offset in 1..self.length.min(3) {
                // This moves bit `offset` of the mask that many units on to bit 0. Units beyond the chunk pass.
                starts &= !(!masks >> (9 * offset));
            }
            while starts != 0 {
                let start = 8 * index + starts.trailing_zeros() as usize / 8;
                if self.length == 1 || self.fits(&text[start..]) {
                    return Some(start);
                }
                starts &= starts - 1;
            }
        }
        (text.len() - rest.len()..text.len())
            .find(|&start| self.mask_of(text[start]) & 1 != 0 && self.fits(&text[start..]))
    }
}

/// Appends what is known of each unit that `node` must consume. Tells whether that is all that it consumes.
pub(super) fn extend_prefix(node: &Node, unicode: bool, prefix: &mut Vec<Ahead>) -> bool {
    if prefix.len() == WINDOW {
        return false;
    }
    match node {
        Node::Set(set) => {
            prefix.push(Ahead::of(set));
            !needs_decoding(set, unicode)
        }
        Node::Sequence(items) => items.iter().all(|item| extend_prefix(item, unicode, prefix)),
        Node::Group { body, .. } => extend_prefix(body, unicode, prefix),
        Node::Repeat(repeat) if repeat.min == 0 => false,
        Node::Repeat(repeat) => {
            let before = prefix.len();
            let whole = extend_prefix(&repeat.body, unicode, prefix);
            let once = prefix[before..].to_vec();
            let wanted = once.len().saturating_mul(repeat.min as usize - 1);
            let room = WINDOW - prefix.len();
            if whole {
                prefix.extend(once.iter().cycle().take(wanted.min(room)));
            }
            whole && wanted <= room && repeat.min == repeat.max
        }
        Node::Alternatives(choices) => {
            let mut whole = true;
            let mut common: Option<Vec<Ahead>> = None;
            for choice in choices {
                let mut own = prefix.clone();
                whole &= extend_prefix(choice, unicode, &mut own);
                if let Some(common) = &common {
                    whole &= common.len() == own.len();
                    own = common.iter().zip(own).map(|(&a, b)| a | b).collect();
                }
                common = Some(own);
            }
            *prefix = common.unwrap_or_default();
            whole
        }
        Node::Assertion(_) | Node::Look { .. } => true,
        Node::Backreference { .. } => false,
    }
}
