//! How values are shown.

use fanjet::{Result, Scope, Value};

use crate::library::{Catalog, Exports, Native, texts};

pub(crate) static CATALOG: Catalog =
    Catalog { texts: texts!["internal/inspect"], natives: &[Native { name: "native/inspect", define }], globals: &[] };

fn define(exports: &mut Exports<'_>) -> Result<()> {
    exports.function("inspect", |scope: &mut Scope, value: Value| scope.inspect(&value))
}
