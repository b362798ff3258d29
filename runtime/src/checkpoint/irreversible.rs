//! Why a rewind has failed, in words for the author of the script.

use std::fmt;

use fanjet_heap::CellPtr;

use crate::{CellKind, Object, PropertyKey, Value, Vm};

/// What has been done to a cell of the checkpoint.
#[derive(Clone, Copy)]
pub(crate) enum Damage {
    Restricted,
    Revoked,
    Resumed,
    Resized,
    /// The property has become, or has been added as, one that is not configurable.
    Permanent(PropertyKey),
    /// The property is not configurable, and one before it has gone.
    Displaced(PropertyKey),
    SlowElements,
    Initialized,
    /// Its traced data has no backup.
    InnerState,
    /// This concerns no cell in particular.
    TimeZone,
}

/// Says what a script has changed for good, such as "`config` was frozen, sealed or made non-extensible".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Irreversible(String);

impl fmt::Display for Irreversible {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Irreversible {
    pub(super) fn new(vm: &mut Vm, cell: CellPtr, damage: Damage) -> Self {
        let subject = subject(vm, cell);
        Self(match damage {
            Damage::Restricted => format!("{subject} was frozen, sealed or made non-extensible"),
            Damage::Revoked => format!("{subject} was revoked"),
            Damage::Resumed => format!("{subject} was resumed"),
            Damage::Resized => format!("{subject} was resized or detached"),
            Damage::Permanent(key) => format!("the property `{key}` of {subject} was made non-configurable"),
            Damage::Displaced(key) => {
                format!("a property of {subject} before the non-configurable `{key}` was deleted")
            }
            Damage::SlowElements => format!("an element of {subject} was changed"),
            Damage::Initialized => "a `let`, `const` or `class` that had no value yet was initialized".into(),
            Damage::InnerState => format!("the inner state of {subject} was changed"),
            Damage::TimeZone => "the time zone was changed".into(),
        })
    }
}

/// The object that `cell` is or belongs to, with a way to reach it if there is one.
fn subject(vm: &mut Vm, cell: CellPtr) -> String {
    let (holder, path) = super::census::find(vm, Value::from_cell(cell));
    let what = match holder {
        Some(object) if object.kind() == CellKind::Generator => "a generator".into(),
        Some(object) if object.kind().is_proxy() => "a proxy".into(),
        Some(object) => vm.describe(object.into()),
        None => "a built-in or a waiting function".into(),
    };
    if path.is_empty() { what } else { format!("`{path}` ({what})") }
}

impl Vm {
    pub(crate) fn note_damage(&mut self, cell: CellPtr, damage: Damage) {
        self.checkpoint().damage.get_or_insert((cell, damage));
    }

    /// Must accompany a change to `object` that nothing can undo.
    pub(crate) fn note_irreversible(&mut self, object: Object, damage: Damage) {
        if Value::from(object).outlasts_rewinds() {
            self.note_damage(object.0, damage);
        }
    }
}
