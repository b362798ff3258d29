//! The values that a realm's globals were defined with.
//!
//! Each global starts as a lazy property, whose record keeps the value whatever becomes of the property.

use std::ptr;

use super::Standard;
use super::instantiate::Source;
use crate::{Value, Vm};

impl Vm {
    /// What the host, or else the standard library, defined the current realm's global `name` with.
    pub(crate) fn original_global(&mut self, name: &str) -> Option<Value> {
        if let Some(index) = self.realms.host_globals.iter().rposition(|global| &*global.name == name) {
            return self.newest_lazy_value(|source| matches!(source, Source::Host(other) if other == index));
        }
        if let Some(definition) = self.definitions().find(|definition| definition.global_name == Some(name)) {
            return Some(self.standard(definition.id).into());
        }
        let parts = self.definitions().filter(|definition| definition.id == Standard::Global);
        let member = parts.flat_map(|definition| definition.members).find(|member| member.name == name)?;
        self.newest_lazy_value(|source| matches!(source, Source::Member(other) if ptr::eq(other, member)))
    }

    fn newest_lazy_value(&mut self, is_wanted: impl Fn(Source) -> bool) -> Option<Value> {
        let tickets = &self.realms.data(self.realm).tickets;
        let &ticket = tickets.iter().rfind(|&&ticket| is_wanted(self.realms.lazy[ticket].source))?;
        Some(self.lazy_value(ticket.into()))
    }
}
