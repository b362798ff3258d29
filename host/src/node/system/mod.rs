//! The modules that have to do with the event loop, the engine itself, or the world outside it.

mod scheduling;

use crate::library::{Catalog, Global, Native, texts};

pub(super) static CATALOG: Catalog = Catalog {
    texts: texts!["timers", "timers/promises"],
    natives: &[Native { name: "native/scheduling", define: scheduling::define }],
    globals: &[
        Global::export_of("native/scheduling", "queueMicrotask"),
        Global::export_of("timers", "clearImmediate"),
        Global::export_of("timers", "clearInterval"),
        Global::export_of("timers", "clearTimeout"),
        Global::export_of("timers", "setImmediate"),
        Global::export_of("timers", "setInterval"),
        Global::export_of("timers", "setTimeout"),
    ],
};
