//! The `type` of the package that a file is in.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use fanjet::{Goal, LoadError};
use serde::Deserialize;

use crate::files;

#[derive(Deserialize)]
struct Manifest {
    #[serde(default)]
    r#type: serde_json::Value,
}

/// What is known of the files in each folder.
#[derive(Default)]
pub(super) struct Packages(HashMap<PathBuf, Option<Goal>>);

impl Packages {
    /// `path` is absolute. Under `commonjs`, a file with `import` statements is still a module, as TypeScript's are.
    pub fn goal_of(&mut self, path: &Path) -> Result<Option<Goal>, LoadError> {
        let Some(folder) = path.parent().filter(|folder| !folder.ends_with("node_modules")) else { return Ok(None) };
        if let Some(&goal) = self.0.get(folder) {
            return Ok(goal);
        }
        let manifest = folder.join("package.json");
        let goal = if manifest.is_file() { read_goal(&manifest)? } else { self.goal_of(folder)? };
        self.0.insert(folder.into(), goal);
        Ok(goal)
    }
}

fn read_goal(path: &Path) -> Result<Option<Goal>, LoadError> {
    let manifest: Manifest = serde_json::from_str(&files::read_text(path)?).map_err(|error| LoadError::Coded {
        code: "ERR_INVALID_PACKAGE_CONFIG",
        message: format!("Invalid package config {}: {error}", path.display()),
    })?;
    Ok(match manifest.r#type.as_str() {
        Some("module") => Some(Goal::Module),
        Some("commonjs") => Some(Goal::CommonJsOrModule),
        _ => None,
    })
}
