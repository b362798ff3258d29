//! How values are shown, and what they really are.

use fanjet::{AsIs, Result, Scope};

use crate::library::{Catalog, Exports, Native, texts};

pub(crate) static CATALOG: Catalog = Catalog {
    texts: texts!["internal/inspect", "internal/types"],
    natives: &[Native { name: "native/inspect", define }],
    globals: &[],
};

fn define(exports: &mut Exports<'_>) -> Result<()> {
    exports.function("formatters", |scope: &mut Scope| scope.formatters())?;
    exports.function("brand", |scope: &mut Scope, AsIs(value): AsIs| scope.brand(&value))
}
