//! Symbols and private names.

use std::cell::Cell;
use std::fmt;

use fanjet_heap::Header;

use crate::cell::handle;
use crate::{CellKind, JsString, Vm};

const PRIVATE: u8 = 1;
const REGISTERED: u8 = 2;

#[repr(C)]
pub(crate) struct SymbolCell {
    header: Header,
    description: Cell<Option<JsString>>,
}

handle! {
    /// A symbol, or a private name. Private names are keys that reflection and proxies never see.
    pub Symbol => SymbolCell
}

impl Symbol {
    /// The text it was made with.
    pub fn description(self) -> Option<JsString> {
        self.fields().description.get()
    }

    /// Whether this is a private name.
    #[inline]
    pub fn is_private(self) -> bool {
        self.0.header().flags.get() & PRIVATE != 0
    }

    /// Whether `Symbol.for` made it.
    pub fn is_registered(self) -> bool {
        self.0.header().flags.get() & REGISTERED != 0
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let description = self.description().map(|text| text.to_string()).unwrap_or_default();
        if self.is_private() { f.write_str(&description) } else { write!(f, "Symbol({description})") }
    }
}

impl Vm {
    fn allocate_symbol(&mut self, description: Option<JsString>, flags: u8) -> Symbol {
        let symbol = Symbol(self.allocate(size_of::<SymbolCell>(), CellKind::Symbol, flags));
        symbol.fields().description.set(description);
        symbol
    }

    /// A new symbol.
    pub fn new_symbol(&mut self, description: Option<JsString>) -> Symbol {
        self.allocate_symbol(description, 0)
    }

    /// A new private name, such as `#x`.
    pub fn new_private_name(&mut self, description: JsString) -> Symbol {
        self.allocate_symbol(Some(description), PRIVATE)
    }

    /// The symbol that the global registry holds for `name`.
    pub fn registered_symbol(&mut self, name: JsString) -> Symbol {
        let name = name.intern(self);
        if let Some(&symbol) = self.symbol_registry.get(&name) {
            return symbol;
        }
        let symbol = self.allocate_symbol(Some(name), REGISTERED);
        self.heap.tenure(symbol.0);
        self.symbol_registry.insert(name, symbol);
        symbol
    }
}
