//! The modules that only compute.

use crate::library::Catalog;

pub(super) static CATALOG: Catalog = Catalog { texts: &[], natives: &[], globals: &[] };
