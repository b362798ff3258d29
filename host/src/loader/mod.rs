//! Loads modules from the file system, by Node's rules.

mod packages;
mod resolve;
mod tsconfig;

use std::path::Path;
use std::sync::{Arc, LazyLock};

use fanjet::{Goal, ImportKind, Language, LoadError, ModuleLoader, ModuleSource, Script, Source, Translation};

use self::packages::Packages;
use self::resolve::Resolvers;
use crate::files;

/// Loads JavaScript, TypeScript, JSX and JSON from any file that the process can read, by Node's rules.
///
/// It names each module by its real, absolute path. CommonJS files also need [`Part::CommonJs`](crate::Part::CommonJs)
/// or [`Node`](crate::Node). TypeScript and JSX files follow their `tsconfig.json`.
pub struct FileLoader {
    /// Made on first use, since that takes a noticeable part of a short script's time.
    resolvers: LazyLock<Resolvers>,
    packages: Packages,
    /// How to read a file whose extension and package do not say.
    default_goal: Goal,
}

/// A file whose extension and package do not say is CommonJS, unless only a module could have its syntax.
impl Default for FileLoader {
    fn default() -> Self {
        Self::new(Goal::CommonJsOrModule)
    }
}

impl FileLoader {
    /// A loader that compiles a file with `default_goal` if its extension and package do not say.
    pub fn new(default_goal: Goal) -> Self {
        Self { resolvers: LazyLock::new(Resolvers::new), packages: Packages::default(), default_goal }
    }

    /// Takes what packages export under the condition `node`, for an engine that has [Node's library](crate::Node).
    #[must_use]
    pub fn for_node(self) -> Self {
        Self { resolvers: LazyLock::new(Resolvers::for_node), ..self }
    }

    /// The goal that the file's extension demands, or else the `type` of its package.
    pub fn goal_of(&mut self, path: &Path) -> Result<Option<Goal>, LoadError> {
        match files::fixed_goal(path) {
            Some(goal) => Ok(Some(goal)),
            None => self.packages.goal_of(path),
        }
    }

    /// Compiles the file at `path` under `name`, in the language of its extension.
    pub fn compile(&self, path: &Path, name: &str, goal: Goal) -> Result<Script, LoadError> {
        let source = Source::new(Arc::<str>::from(name), files::read_text(path)?);
        let language = files::language(path);
        let translation = match language {
            Language::JavaScript => Translation::default(),
            _ => self
                .resolvers
                .tsconfig_of(path)?
                .map(|it| tsconfig::translation_of(&it.compiler_options))
                .unwrap_or_default(),
        };
        Ok(fanjet::compile_translated(&source, goal, language, &translation)?)
    }
}

impl ModuleLoader for FileLoader {
    fn resolve(&mut self, specifier: &str, referrer: &str, kind: ImportKind) -> Result<Arc<str>, LoadError> {
        if kind == ImportKind::Import && specifier.starts_with("data:") {
            return Ok(specifier.into());
        }
        self.resolvers.resolve(specifier, referrer, kind).map(Arc::from)
    }

    fn load(&mut self, name: &Arc<str>) -> Result<ModuleSource, LoadError> {
        if name.starts_with("data:") {
            return load_data(name);
        }
        if name.starts_with("node:") {
            let message = format!("This engine does not have the built-in module '{name}'");
            return Err(LoadError::Coded { code: "ERR_UNKNOWN_BUILTIN_MODULE", message });
        }
        let path = Path::new(files::split_name(name).0);
        if files::extension(path) == "json" {
            return Ok(ModuleSource::Json(files::read_text(path)?));
        }
        let goal = self.goal_of(path)?.unwrap_or(self.default_goal);
        self.compile(path, name, goal).map(ModuleSource::Code)
    }

    fn import_meta(&mut self, name: &str) -> Vec<(&'static str, String)> {
        let url = ("url", files::url_of(name));
        if name.starts_with("data:") {
            return vec![url];
        }
        let path = files::split_name(name).0;
        let folder = Path::new(path).parent().map(|folder| folder.to_string_lossy().into_owned());
        vec![("dirname", folder.unwrap_or_default()), ("filename", path.into()), url]
    }
}

fn load_data(url: &Arc<str>) -> Result<ModuleSource, LoadError> {
    let invalid = || LoadError::Coded { code: "ERR_INVALID_URL", message: format!("Cannot read the URL {url}") };
    let (media_type, text) = files::read_data_url(url).ok_or_else(invalid)?;
    match media_type {
        "application/json" => Ok(ModuleSource::Json(text)),
        "text/javascript" | "application/javascript" => {
            Ok(fanjet::compile(&Source::new(Arc::clone(url), text), Goal::Module, Language::JavaScript)?.into())
        }
        other => Err(LoadError::Coded {
            code: "ERR_UNKNOWN_MODULE_FORMAT",
            message: format!("Unknown module format: {other}"),
        }),
    }
}
