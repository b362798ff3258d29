//! Interns the names and strings of one compilation, so that the passes compare integers.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};
use oxc_allocator::Allocator;

use crate::Text;

/// Most compilations are of one function, and have fewer names than this.
const USUAL_COUNT: usize = 56;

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
    /// It is seeded, since the source chooses the keys.
    hasher: DefaultHashBuilder,
    /// Each name with its hash, so that neither growing the table nor a failed search reads a spelling.
    ids: HashTable<(Name, u32)>,
    spellings: Vec<(&'a str, Option<Text>)>,
}

impl<'a> Names<'a> {
    pub fn new(allocator: &'a Allocator) -> Self {
        let mut names = Self {
            allocator,
            hasher: DefaultHashBuilder::default(),
            ids: HashTable::with_capacity(USUAL_COUNT),
            spellings: Vec::with_capacity(USUAL_COUNT),
        };
        for known in KNOWN_NAMES {
            names.intern(known);
        }
        names
    }

    pub fn intern(&mut self, spelling: &'a str) -> Name {
        self.intern_with(spelling, || spelling)
    }

    pub fn intern_copy(&mut self, spelling: &str) -> Name {
        let allocator = self.allocator;
        self.intern_with(spelling, || allocator.alloc_str(spelling))
    }

    #[inline]
    fn intern_with(&mut self, spelling: &str, keep: impl FnOnce() -> &'a str) -> Name {
        // The table takes some bits from each end.
        let widen = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let hash = self.hasher.hash_one(spelling) as u32;
        let is_same = |&(name, other): &(Name, u32)| other == hash && self.spellings[name.index()].0 == spelling;
        if let Some(&(name, _)) = self.ids.find(widen(hash), is_same) {
            return name;
        }
        let name = Name(self.spellings.len() as u32);
        self.spellings.push((keep(), None));
        self.ids.insert_unique(widen(hash), (name, hash), |&(_, hash)| widen(hash));
        name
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
