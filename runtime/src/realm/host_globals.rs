//! The globals that a host adds. Each realm makes its own, on first use.

use std::sync::Arc;

use super::instantiate::Source;
use crate::{JsResult, PropertyDescriptor, PropertyFlags, Value, Vm};

/// Makes a global's value. It runs in the middle of a property lookup, so it may run no script and must leave the
/// global object alone.
pub type MakeGlobal = Arc<dyn Fn(&mut Vm) -> Value + Send + Sync>;

pub(super) struct HostGlobal {
    pub(super) name: Arc<str>,
    pub(super) make: MakeGlobal,
}

/// Stands for the value that a global was defined with, whatever scripts assign to it.
#[derive(Clone, Copy, Debug)]
pub struct LazyGlobal(usize);

impl Vm {
    /// Defines a global, with the attributes of the standard ones, in this realm and in those that are made later.
    pub fn define_lazy_global(&mut self, name: &str, make: MakeGlobal) -> JsResult<LazyGlobal> {
        self.realms.host_globals.push(HostGlobal { name: name.into(), make });
        let global = self.add_host_global(self.realms.host_globals.len() - 1);
        if global.is_err() {
            self.realms.host_globals.pop();
        }
        global
    }

    /// The value of `global`, which is made now if it has not been.
    pub fn lazy_global(&mut self, global: LazyGlobal) -> Value {
        self.lazy_value(global.0.into())
    }

    /// Gives a new realm the globals that have been defined so far.
    pub(super) fn add_host_globals(&mut self) {
        for index in 0..self.realms.host_globals.len() {
            // An older realm has taken it, so a new one has no reason to refuse.
            _ = self.add_host_global(index);
        }
    }

    fn add_host_global(&mut self, index: usize) -> JsResult<LazyGlobal> {
        let name = Arc::clone(&self.realms.host_globals[index].name);
        let key = self.key(&name);
        let global = self.global_object();
        let ticket = self.new_ticket(Source::Host(index));
        let shape = &self.shapes[global.shape()];
        if key.as_atom().is_some() && shape.is_extensible() && shape.find(key).is_none() {
            global.add_property(self, key, ticket.into(), PropertyFlags::HIDDEN | PropertyFlags::LAZY);
        } else {
            let value = self.lazy_value(ticket.into());
            global.define_property(self, key, PropertyDescriptor::data(value, PropertyFlags::HIDDEN))?;
        }
        Ok(LazyGlobal(ticket))
    }
}
