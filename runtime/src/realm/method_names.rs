//! The names of built-ins, as the specification writes them.

use rustc_hash::FxHashMap;

use super::Standard;
use super::definition::{Base, Content, Definition};
use crate::{Builtin, Vm};

fn owner_name(all: &[&Definition], id: Standard) -> String {
    let definition = all.iter().find(|definition| definition.id == id && !matches!(definition.base, Base::Extension));
    match definition.map(|definition| (definition.base, definition.global_name)) {
        Some((Base::Prototype { constructor }, _)) => format!("{}.prototype", owner_name(all, constructor)),
        Some((_, Some(name))) => name.into(),
        Some((Base::Constructor { builtin, .. } | Base::Function(builtin), None)) => builtin.name.into(),
        _ => format!("{id:?}").replace("Prototype", ".prototype"),
    }
}

impl Vm {
    /// A name such as `Array.prototype.includes` for each method of the library, by the address of its [`Builtin`].
    pub fn method_names(&self) -> FxHashMap<usize, String> {
        let all: Vec<&Definition> = self.realms.library.iter().copied().flatten().collect();
        let mut names = FxHashMap::default();
        for definition in all.iter().filter(|it| !matches!(it.id, Standard::Global | Standard::Helpers)) {
            let owner = owner_name(&all, definition.id);
            let mut add = |prefix: &str, builtin: &Builtin| {
                let dot = if builtin.name.starts_with('[') { "" } else { "." };
                names.insert(std::ptr::from_ref(builtin).addr(), format!("{prefix}{owner}{dot}{}", builtin.name));
            };
            for member in definition.members {
                match &member.content {
                    Content::Function(builtin) => add("", builtin),
                    Content::Accessor { getter, setter } => {
                        add("get ", getter);
                        setter.iter().for_each(|setter| add("set ", setter));
                    }
                    _ => {}
                }
            }
        }
        names
    }
}
