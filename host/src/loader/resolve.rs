//! Finds the file that a specifier means.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use fanjet::{ImportKind, Language, LoadError};
use oxc_resolver::{ResolveError, ResolveOptions, Resolver, TsConfig, TsconfigDiscovery};
use url::Url;

use crate::files;

/// They share one cache.
pub(super) struct Resolvers {
    imports: Resolver,
    requires: Resolver,
}

fn options(way: &str, conditions: &[&str]) -> ResolveOptions {
    let strings = |items: &[&str]| items.iter().map(ToString::to_string).collect::<Vec<_>>();
    // TypeScript files name each other by what they would be compiled to.
    let aliases: [&[&str]; 4] =
        [&[".js", ".ts", ".tsx", ".jsx"], &[".jsx", ".tsx"], &[".mjs", ".mts"], &[".cjs", ".cts"]];
    ResolveOptions {
        condition_names: strings(&[conditions, &[way]].concat()),
        extensions: strings(&[".js", ".json", ".node", ".mjs", ".cjs", ".ts", ".tsx", ".jsx"]),
        extension_alias: aliases.map(|all| (all[0].into(), strings(all))).into(),
        builtin_modules: true,
        tsconfig: Some(TsconfigDiscovery::Auto),
        ..ResolveOptions::default()
    }
}

impl Resolvers {
    pub fn new() -> Self {
        Self::with_conditions(&["module-sync"])
    }

    pub fn for_node() -> Self {
        Self::with_conditions(&["node", "module-sync"])
    }

    fn with_conditions(conditions: &[&str]) -> Self {
        let imports = Resolver::new(options("import", conditions));
        let requires = imports.clone_with_options(options("require", conditions));
        Self { imports, requires }
    }

    pub fn tsconfig_of(&self, path: &Path) -> Result<Option<Arc<TsConfig>>, String> {
        let path = std::path::absolute(path).map_err(|error| error.to_string())?;
        self.imports.find_tsconfig(&path).map_err(|error| format!("Cannot compile {}: {error}", path.display()))
    }

    /// The host itself has no name as a `referrer`, and looks in the current folder. So does a `data:` URL.
    pub fn resolve(&self, specifier: &str, referrer: &str, kind: ImportKind) -> Result<String, LoadError> {
        let has_file = !referrer.is_empty() && !referrer.starts_with("data:");
        let file = std::path::absolute(if has_file { files::split_name(referrer).0 } else { "./" });
        let file = file.map_err(|error| error.to_string())?;
        if let Some(name) = exact_file(specifier, &file, kind) {
            return Ok(name);
        }
        let found = self.search(specifier, &file, kind).or_else(|error| match error {
            // The program may have made the file since the cache was filled.
            ResolveError::NotFound(_) | ResolveError::ExtensionAlias(..) => {
                self.imports.clear_cache();
                self.search(specifier, &file, kind)
            }
            other => Err(other),
        });
        match found {
            Ok(path) => Ok(path.to_string_lossy().into()),
            Err(ResolveError::Builtin { resolved, .. }) => Ok(resolved),
            Err(error) => Err(load_error(&error, specifier, if has_file { referrer } else { "the host" }, kind)),
        }
    }

    /// As in Node, JavaScript files ignore `tsconfig.json`.
    fn search(&self, specifier: &str, file: &Path, kind: ImportKind) -> Result<PathBuf, ResolveError> {
        let resolver = if kind == ImportKind::Import { &self.imports } else { &self.requires };
        let resolution = match files::language(file) {
            Language::JavaScript => resolver.resolve(folder_of(file), specifier),
            _ => resolver.resolve_file(file, specifier),
        };
        resolution.map(oxc_resolver::Resolution::into_path_buf)
    }
}

/// A path that ends in a slash is a folder itself.
fn folder_of(file: &Path) -> &Path {
    if file.as_os_str().as_encoded_bytes().ends_with(b"/") { file } else { file.parent().unwrap_or(file) }
}

/// The name of the file that a path or URL with special characters means. For `import` they are a URL's, whose query
/// or fragment makes another instance of the module. For `require` they are a part of the file's name.
fn exact_file(specifier: &str, referrer: &Path, kind: ImportKind) -> Option<String> {
    let is_path = ["/", "./", "../", "file:"].iter().any(|start| specifier.starts_with(start));
    if !is_path || !specifier.contains(['?', '#', '%']) {
        return None;
    }
    let (path, suffix) = match kind {
        ImportKind::Require => (folder_of(referrer).join(specifier), String::new()),
        ImportKind::Import => {
            let url = Url::from_directory_path(folder_of(referrer)).ok()?.join(specifier).ok()?;
            (url.to_file_path().ok()?, url[url::Position::AfterPath..].into())
        }
    };
    let path = path.canonicalize().ok().filter(|path| path.is_file())?;
    Some(format!("{}{suffix}", path.display()))
}

fn load_error(error: &ResolveError, specifier: &str, referrer: &str, kind: ImportKind) -> LoadError {
    let code = match error {
        ResolveError::NotFound(_) | ResolveError::ExtensionAlias(..) | ResolveError::MatchedAliasNotFound(..) => {
            let code = if kind == ImportKind::Import { "ERR_MODULE_NOT_FOUND" } else { "MODULE_NOT_FOUND" };
            return LoadError::Coded { code, message: format!("Cannot find module '{specifier}' from {referrer}") };
        }
        ResolveError::PackagePathNotExported { .. } => "ERR_PACKAGE_PATH_NOT_EXPORTED",
        ResolveError::PackageImportNotDefined(..) => "ERR_PACKAGE_IMPORT_NOT_DEFINED",
        ResolveError::InvalidPackageTarget(..) => "ERR_INVALID_PACKAGE_TARGET",
        ResolveError::InvalidModuleSpecifier(..) | ResolveError::Specifier(_) => "ERR_INVALID_MODULE_SPECIFIER",
        ResolveError::Json(_)
        | ResolveError::InvalidPackageConfig(_)
        | ResolveError::InvalidPackageConfigDefault(_)
        | ResolveError::InvalidPackageConfigDirectory(_) => "ERR_INVALID_PACKAGE_CONFIG",
        _ => return LoadError::Message(format!("Cannot resolve '{specifier}' from {referrer}: {error}")),
    };
    LoadError::Coded { code, message: format!("Cannot resolve '{specifier}' from {referrer}: {error}") }
}
