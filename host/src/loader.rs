//! Finds and loads modules in the file system, by Node's rules.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use fanjet::{Goal, ImportKind, LoadError, ModuleLoader, ModuleSource, Source, compile};
use oxc_resolver::{ResolveError, ResolveOptions, Resolver};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::files;

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'@');

/// Loads JavaScript, TypeScript and JSON from any file that the process can read, by Node's rules.
///
/// It names each module by its real, absolute path. CommonJS files also need [`Part::CommonJs`](crate::Part::CommonJs).
pub struct FileLoader {
    /// Made on first use, since that takes a noticeable part of a short script's time.
    resolvers: LazyLock<Resolvers>,
    /// How to read a file whose extension does not say.
    default_goal: Goal,
}

/// They share one cache.
struct Resolvers {
    imports: Resolver,
    requires: Resolver,
}

impl Resolvers {
    fn new() -> Self {
        let imports = Resolver::new(options("import"));
        let requires = imports.clone_with_options(options("require"));
        Self { imports, requires }
    }
}

/// A file whose extension and package do not say is CommonJS, unless it has `import` or `export` statements.
impl Default for FileLoader {
    fn default() -> Self {
        Self::new(Goal::CommonJsOrModule)
    }
}

impl FileLoader {
    /// A loader that compiles a file with `default_goal` if its extension and package do not say.
    pub fn new(default_goal: Goal) -> Self {
        Self { resolvers: LazyLock::new(Resolvers::new), default_goal }
    }

    /// The `type` of the package that a file is in.
    fn package_goal(&self, path: &Path) -> Option<Goal> {
        let resolution = self.resolvers.imports.resolve(path.parent()?, path.to_str()?).ok()?;
        (resolution.module_type()? == oxc_resolver::ModuleType::Module).then_some(Goal::Module)
    }
}

fn options(condition: &str) -> ResolveOptions {
    let strings = |items: &[&str]| items.iter().map(ToString::to_string).collect::<Vec<_>>();
    // TypeScript files name each other by what they would be compiled to.
    let aliases = [(".js", ".ts"), (".mjs", ".mts"), (".cjs", ".cts")];
    ResolveOptions {
        condition_names: strings(&[condition]),
        extensions: strings(&[".js", ".json", ".mjs", ".cjs", ".ts"]),
        extension_alias: aliases.map(|(compiled, source)| (compiled.into(), strings(&[compiled, source]))).into(),
        builtin_modules: true,
        module_type: true,
        ..ResolveOptions::default()
    }
}

/// Where the source called `referrer` looks for modules. The host itself has no name, and looks in the current folder.
fn folder_of(referrer: &str) -> Result<PathBuf, String> {
    if referrer.is_empty() {
        return std::env::current_dir().map_err(|error| error.to_string());
    }
    let mut path = std::path::absolute(referrer).map_err(|error| error.to_string())?;
    path.pop();
    Ok(path)
}

impl ModuleLoader for FileLoader {
    fn resolve(&mut self, specifier: &str, referrer: &str, kind: ImportKind) -> Result<Arc<str>, LoadError> {
        let resolver = if kind == ImportKind::Import { &self.resolvers.imports } else { &self.resolvers.requires };
        let folder = folder_of(referrer)?;
        let referrer = if referrer.is_empty() { "the host" } else { referrer };
        match resolver.resolve(folder, specifier) {
            Ok(resolution) => Ok(resolution.path().to_string_lossy().into()),
            Err(ResolveError::Builtin { resolved, .. }) => {
                Err(format!("Fanjet does not have Node's built-in module '{resolved}', which {referrer} needs").into())
            }
            Err(ResolveError::NotFound(_) | ResolveError::ExtensionAlias(..)) => {
                Err(format!("Cannot find module '{specifier}' from {referrer}").into())
            }
            Err(error) => Err(format!("Cannot resolve '{specifier}' from {referrer}: {error}").into()),
        }
    }

    fn load(&mut self, name: &Arc<str>) -> Result<ModuleSource, LoadError> {
        let path = Path::new(&**name);
        let text = files::read_text(path)?;
        if files::extension(path) == "json" {
            return Ok(ModuleSource::Json(text));
        }
        let goal = files::fixed_goal(path).or_else(|| self.package_goal(path)).unwrap_or(self.default_goal);
        Ok(ModuleSource::Code(compile(&Source::new(name.clone(), text), goal, files::language(path))?))
    }

    fn import_meta(&mut self, name: &str) -> Vec<(&'static str, String)> {
        let folder = Path::new(name).parent().map(|folder| folder.to_string_lossy().into_owned());
        let url = format!("file://{}", utf8_percent_encode(name, ESCAPED_IN_PATHS));
        vec![("dirname", folder.unwrap_or_default()), ("filename", name.into()), ("url", url)]
    }
}
