//! The modules that have to do with the event loop, the engine itself, or the world outside it.

mod descriptors;
mod errno;
mod files;
mod guarded;
mod pipes;
mod process;
mod scheduling;
mod scripts;
mod signals;
mod terminal;

pub(super) use self::terminal::leave_raw_mode;
use crate::library::{Catalog, Global, Native, Text, texts};

pub(super) static CATALOG: Catalog = Catalog {
    texts: texts![
        "async_hooks",
        "constants",
        "fs",
        "fs/promises",
        "module",
        "os",
        "path",
        "path/posix",
        "path/win32",
        "process",
        "test",
        "timers",
        "timers/promises",
        "tty",
        "vm",
        "internal/absent",
        "internal/exit",
        "internal/fs/arguments",
        "internal/fs/constants",
        "internal/fs/contents",
        "internal/fs/copy",
        "internal/fs/descriptors",
        "internal/fs/dir",
        "internal/fs/file_handle",
        "internal/fs/glob",
        "internal/fs/later",
        "internal/fs/paths",
        "internal/fs/pipes",
        "internal/fs/stats",
        "internal/fs/streams",
        "internal/fs/temporary",
        "internal/fs/transfer",
        "internal/glob",
        "internal/http_agent",
        "internal/http_names",
        "internal/input_stream",
        "internal/machine",
        "internal/navigator",
        "internal/output_stream",
        "internal/paths",
        "internal/signals",
        "internal/standard_streams",
        "internal/test/context",
        "internal/test/mock",
        "internal/test/report",
        "internal/test/root",
        "internal/test/tree",
    ],
    natives: &[
        Native { name: "native/descriptors", define: descriptors::define },
        Native { name: "native/files", define: files::define },
        Native { name: "native/process", define: process::define },
        Native { name: "native/scheduling", define: scheduling::define },
        Native { name: "native/scripts", define: scripts::define },
        Native { name: "native/signals", define: signals::define },
        Native { name: "native/terminal", define: terminal::define },
    ],
    globals: &[
        Global { name: "process", module: "process", export: None },
        Global::export_of("internal/navigator", "Navigator"),
        Global::export_of("internal/navigator", "navigator"),
        Global::export_of("native/scheduling", "queueMicrotask"),
        Global::export_of("timers", "clearImmediate"),
        Global::export_of("timers", "clearInterval"),
        Global::export_of("timers", "clearTimeout"),
        Global::export_of("timers", "setImmediate"),
        Global::export_of("timers", "setInterval"),
        Global::export_of("timers", "setTimeout"),
    ],
};

/// The [`Text`] of each of these modules, which takes its exports from `js/internal/absent.js`.
macro_rules! absent {
    ($($name:literal),* $(,)?) => {{
        static TEXTS: [Text; [$($name),*].len()] =
            [$(Text::new($name, concat!("module.exports = require('internal/absent')('", $name, "');"))),*];
        &TEXTS
    }};
}

/// The modules that can be imported, and whose functions only say what Fanjet lacks.
pub(super) static ABSENT: Catalog = Catalog {
    texts: absent![
        "child_process",
        "cluster",
        "dgram",
        "dns",
        "dns/promises",
        "domain",
        "http",
        "http2",
        "https",
        "inspector",
        "inspector/promises",
        "net",
        "repl",
        "sea",
        "sqlite",
        "test/reporters",
        "tls",
        "trace_events",
        "v8",
        "wasi",
        "worker_threads",
    ],
    natives: &[],
    globals: &[],
};
