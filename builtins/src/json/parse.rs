//! From JSON text to values.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use fanjet_runtime::{
    Backup, Chars, Gc, JsResult, JsString, KeyList, Object, PropertyKey, Shape, ShapeId, Throw, Trace, Value,
    ValueList, Vm,
};
use rustc_hash::FxHasher;

use super::check_depth;
use super::scanner::{Contents, Scanner, Unexpected};

/// Few enough that a realm's table takes half a kilobyte.
const RECENT_SHAPES: usize = 64;

/// Learns of each value once it has been parsed.
pub trait Observer {
    /// `value` came from `source`. Its `members` were the latest values to be reported, in order.
    fn parsed(
        &mut self,
        vm: &mut Vm,
        value: Value,
        source: Range<usize>,
        members: impl Iterator<Item = PropertyKey>,
    ) -> JsResult<()>;
}

impl Observer for () {
    #[inline(always)]
    fn parsed(&mut self, _: &mut Vm, _: Value, _: Range<usize>, _: impl Iterator<Item = PropertyKey>) -> JsResult<()> {
        Ok(())
    }
}

enum Failure {
    Syntax(Unexpected),
    Thrown(Throw),
}

impl From<Unexpected> for Failure {
    fn from(unexpected: Unexpected) -> Self {
        Self::Syntax(unexpected)
    }
}

impl From<Throw> for Failure {
    fn from(throw: Throw) -> Self {
        Self::Thrown(throw)
    }
}

pub fn parse(vm: &mut Vm, text: JsString, observer: &mut impl Observer) -> JsResult<Value> {
    let chars = text.chars(vm);
    let result = match chars {
        Chars::Latin1(bytes) => Parser::new(vm, chars, bytes, observer).document(vm),
        Chars::Utf16(units) => Parser::new(vm, chars, units, observer).document(vm),
    };
    result.map_err(|failure| match failure {
        Failure::Thrown(throw) => throw,
        Failure::Syntax(Unexpected { position }) if position == chars.len() => {
            vm.syntax_error("Unexpected end of JSON input")
        }
        Failure::Syntax(Unexpected { position }) => {
            let token = chars.slice(position..position + 1).to_string();
            vm.syntax_error(format!("Unexpected token '{}' in JSON at position {position}", token.escape_debug()))
        }
    })
}

struct Parser<'a, U, O> {
    chars: Chars<'a>,
    scanner: Scanner<'a, U>,
    unescaped: Vec<u16>,
    /// The members of every array and object that is still open.
    pending: ValueList,
    pending_keys: KeyList,
    records: Records,
    observer: &'a mut O,
}

impl<'a, U: Copy + Into<u16>, O: Observer> Parser<'a, U, O> {
    fn new(vm: &mut Vm, chars: Chars<'a>, units: &'a [U], observer: &'a mut O) -> Self {
        Self {
            chars,
            scanner: Scanner::new(units),
            unescaped: Vec::new(),
            pending: ValueList::new(),
            pending_keys: KeyList::default(),
            records: Records::of_realm(vm),
            observer,
        }
    }

    fn document(mut self, vm: &mut Vm) -> Result<Value, Failure> {
        let value = self.value(vm, 0)?;
        self.scanner.expect_end()?;
        Ok(value)
    }

    fn value(&mut self, vm: &mut Vm, depth: usize) -> Result<Value, Failure> {
        let first = self.scanner.next_token();
        let start = self.scanner.position;
        let value = match first {
            Some(b'{') => return self.object(vm, depth),
            Some(b'[') => return self.array(vm, depth),
            // A copy, so that a small value does not keep a large document alive.
            Some(b'"') => vm.string_from_chars(self.string()?).into(),
            Some(b't') => self.scanner.keyword("true").map(|()| Value::TRUE)?,
            Some(b'f') => self.scanner.keyword("false").map(|()| Value::FALSE)?,
            Some(b'n') => self.scanner.keyword("null").map(|()| Value::NULL)?,
            _ => Value::number(self.scanner.number()?),
        };
        self.observer.parsed(vm, value, start..self.scanner.position, std::iter::empty())?;
        Ok(value)
    }

    #[inline]
    fn string(&mut self) -> Result<Chars<'_>, Unexpected> {
        Ok(match self.scanner.string(&mut self.unescaped)? {
            Contents::Plain(range) => self.chars.slice(range),
            Contents::Unescaped => Chars::Utf16(&self.unescaped),
        })
    }

    /// Parses `member`s between brackets, and returns where in `pending` they begin.
    #[inline]
    fn members(
        &mut self,
        vm: &mut Vm,
        depth: usize,
        [open, close]: [u8; 2],
        member: impl Fn(&mut Self, &mut Vm) -> Result<Value, Failure>,
    ) -> Result<usize, Failure> {
        check_depth(vm, depth)?;
        let base = self.pending.len();
        self.scanner.expect_token(open)?;
        if self.scanner.eat_token(close) {
            return Ok(base);
        }
        loop {
            let value = member(self, vm)?;
            self.pending.push(vm, value);
            vm.poll()?;
            if !self.scanner.eat_token(b',') {
                self.scanner.expect_token(close)?;
                return Ok(base);
            }
        }
    }

    fn array(&mut self, vm: &mut Vm, depth: usize) -> Result<Value, Failure> {
        let base = self.members(vm, depth, *b"[]", |parser, vm| parser.value(vm, depth + 1))?;
        let array = vm.new_array_from(&self.pending[base..]).into();
        self.observer.parsed(vm, array, 0..0, (0..(self.pending.len() - base) as u32).map(PropertyKey::from_index))?;
        self.pending.truncate(base);
        Ok(array)
    }

    fn object(&mut self, vm: &mut Vm, depth: usize) -> Result<Value, Failure> {
        let first_key = self.pending_keys.len();
        let base = self.members(vm, depth, *b"{}", |parser, vm| {
            let key = vm.key_from_chars(parser.string()?);
            parser.pending_keys.push(vm, key);
            parser.scanner.expect_token(b':')?;
            parser.value(vm, depth + 1)
        })?;
        let keys = self.pending_keys.as_slice()[first_key..].iter().copied();
        let object = self.records.create(vm, keys.clone(), &self.pending[base..])?.into();
        self.observer.parsed(vm, object, 0..0, keys)?;
        self.pending.truncate(base);
        self.pending_keys.truncate(first_key);
        Ok(object)
    }
}

/// The shapes of objects that were parsed lately, by a hash of their keys. Documents repeat a few of them.
#[derive(Trace)]
#[trace(backup = Backup::needless)]
struct RecentShapes([Option<ShapeId>; RECENT_SHAPES]);

/// Makes ordinary objects from keys that are data, and is quick when the same keys come again.
#[derive(Clone, Copy)]
pub struct Records(Gc<RecentShapes>);

impl Records {
    /// The current realm's.
    pub fn of_realm(vm: &mut Vm) -> Self {
        Self(vm.realm_cache(|_| RecentShapes([None; RECENT_SHAPES])))
    }

    /// An object with one of `values` for each of `keys`.
    pub fn create(
        self,
        vm: &mut Vm,
        keys: impl Iterator<Item = PropertyKey> + Clone,
        values: &[Value],
    ) -> JsResult<Object> {
        let mut hasher = FxHasher::default();
        for key in keys.clone() {
            key.hash(&mut hasher);
        }
        let place = hasher.finish() as usize % RECENT_SHAPES;
        let has_keys = |shape: &Shape| {
            shape.slot_count() == values.len()
                && keys
                    .clone()
                    .enumerate()
                    .all(|(index, key)| shape.property_at(index).is_some_and(|(own, _)| own == key))
        };
        if let Some(shape) = self.0.data(vm).0[place].filter(|&shape| has_keys(vm.shape(shape))) {
            return Ok(vm.new_object_with_shape(shape, values));
        }
        let empty = vm.literal_shape(&[], values.len());
        let object = vm.new_object_with_shape(empty, &[]);
        for (key, &value) in keys.zip(values) {
            object.create_data_property(vm, key, value)?;
        }
        if object.is_plain_record(vm) {
            self.0.data_mut(vm).0[place] = Some(object.shape());
        }
        Ok(object)
    }
}
