//! Frees the realms that nothing can use any more.
//!
//! No cell points to a realm. But one becomes current only through a function, whose feedback cell names it, or through
//! a standard object: its global, or one with a lazy property. So a full collection keeps a realm if it has found either.

use super::instantiate::LazyProperty;
use super::{Realm, RealmData, Realms};
use crate::{Trace, Tracer, Value, Vm};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    /// It is the first, or a part of the checkpoint.
    Permanent,
    Collectable,
    Free,
}

// SAFETY: a full collection shows the realms that this leaves out by `Vm::trace_used_realms`, or frees them.
unsafe impl Trace for Realms {
    fn trace(&self, tracer: &mut Tracer) {
        for realm in &self.all {
            if realm.standing == Standing::Permanent || (realm.standing == Standing::Collectable && !tracer.is_full()) {
                self.trace_realm(realm, tracer);
            }
        }
    }
}

impl Realms {
    pub(super) fn add(&mut self) -> Realm {
        if let Some(realm) = self.free_realms.pop() {
            self.data_mut(realm).standing = Standing::Collectable;
            return realm;
        }
        self.all.push(RealmData::new(if self.all.is_empty() { Standing::Permanent } else { Standing::Collectable }));
        Realm(self.all.len() as u32 - 1)
    }

    pub(super) fn add_ticket(&mut self, realm: Realm, property: LazyProperty) -> usize {
        let ticket = self.free_tickets.pop().unwrap_or(self.lazy.len());
        match self.lazy.get_mut(ticket) {
            Some(place) => *place = property,
            None => self.lazy.push(property),
        }
        self.data_mut(realm).tickets.push(ticket);
        ticket
    }

    /// Keeps those that exist now for good.
    pub(crate) fn make_permanent(&mut self) {
        for realm in self.all.iter_mut().filter(|realm| realm.standing == Standing::Collectable) {
            realm.standing = Standing::Permanent;
        }
    }

    pub(crate) fn is_permanent(&self, realm: Realm) -> bool {
        self.data(realm).standing == Standing::Permanent
    }

    fn trace_realm(&self, realm: &RealmData, tracer: &mut Tracer) {
        realm.trace(tracer);
        for &ticket in &realm.tickets {
            self.lazy[ticket].trace(tracer);
        }
    }

    fn free(&mut self, realm: Realm) {
        let old = std::mem::replace(self.data_mut(realm), RealmData::new(Standing::Free));
        for &ticket in &old.tickets {
            self.lazy[ticket].value = Value::HOLE;
        }
        self.free_tickets.extend(old.tickets);
        self.free_realms.push(realm);
    }
}

impl Vm {
    /// Ends the marking of a full collection. Each realm that is kept may lead to more.
    pub(crate) fn trace_used_realms(&mut self, tracer: &mut Tracer) {
        let all = (0..self.realms.all.len() as u32).map(Realm);
        let mut unused: Vec<_> =
            all.filter(|&realm| self.realms.data(realm).standing == Standing::Collectable).collect();
        loop {
            let used: Vec<_> = unused.extract_if(.., |realm| self.is_in_use(*realm, tracer)).collect();
            if used.is_empty() {
                break;
            }
            for realm in used {
                self.realms.trace_realm(self.realms.data(realm), tracer);
            }
            self.trace_to_fixpoint(tracer);
        }
        for realm in unused {
            self.realms.free(realm);
        }
    }

    fn is_in_use(&self, realm: Realm, tracer: &Tracer) -> bool {
        let mut standards = self.realms.data(realm).standards.iter().flatten();
        realm == self.realm
            || tracer.realms_of_functions.contains(&realm)
            || standards.any(|object| object.0.is_marked())
    }
}
