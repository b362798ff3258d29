//! Interns the names and strings of one compilation, so that the passes compare integers.

use hashbrown::HashMap;
use oxc_allocator::Allocator;

use crate::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Name(u32);

macro_rules! known_names {
    ($($constant:ident = $text:literal,)*) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "spelled as the constants are")]
        enum Known { $($constant,)* }

        impl Name {
            $(pub const $constant: Self = Self(Known::$constant as u32);)*
        }

        const KNOWN_NAMES: &[&str] = &[$($text,)*];
    };
}

// Bindings that the compiler makes up have names that no identifier can spell.
known_names! {
    THIS = "this",
    NEW_TARGET = "new.target",
    ACTIVE_FUNCTION = "<function>",
    DYNAMIC_OBJECT = "<object>",
    DEFAULT_EXPORT = "<default>",
    ARGUMENTS = "arguments",
    UNDEFINED = "undefined",
    NAN = "NaN",
    INFINITY = "Infinity",
    LENGTH = "length",
    NEXT = "next",
    DONE = "done",
    VALUE = "value",
    RETURN = "return",
    THROW = "throw",
    PROTO = "__proto__",
}

impl Name {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub(crate) struct Names<'a> {
    allocator: &'a Allocator,
    /// Its hash is seeded, since the source chooses the keys.
    ids: HashMap<&'a str, Name>,
    spellings: Vec<(&'a str, Option<Text>)>,
}

impl<'a> Names<'a> {
    pub fn new(allocator: &'a Allocator) -> Self {
        let mut names = Self { allocator, ids: HashMap::default(), spellings: Vec::new() };
        for known in KNOWN_NAMES {
            names.intern(known);
        }
        names
    }

    pub fn intern(&mut self, spelling: &'a str) -> Name {
        *self.ids.entry(spelling).or_insert_with(|| {
            self.spellings.push((spelling, None));
            Name(self.spellings.len() as u32 - 1)
        })
    }

    pub fn intern_copy(&mut self, spelling: &str) -> Name {
        self.ids.get(spelling).copied().unwrap_or_else(|| self.intern(self.allocator.alloc_str(spelling)))
    }

    /// The binding of `#name`.
    pub fn private(&mut self, name: &str) -> Name {
        self.intern_copy(&format!("#{name}"))
    }

    /// The binding that holds the setter of a private accessor.
    pub fn setter_of(&mut self, private: Name) -> Name {
        self.intern_copy(&format!("set {}", self.spelling(private)))
    }

    /// A made-up binding, with a number that sets it apart from those of enclosing scopes.
    pub fn internal(&mut self, purpose: &str, number: u32) -> Name {
        self.intern_copy(&format!("<{purpose} {number}>"))
    }

    pub fn spelling(&self, name: Name) -> &'a str {
        self.spellings[name.index()].0
    }

    pub fn text(&mut self, name: Name) -> Text {
        let (spelling, text) = &mut self.spellings[name.index()];
        text.get_or_insert_with(|| Text::from(*spelling)).clone()
    }
}
