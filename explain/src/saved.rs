//! Opens a record that was saved as JSON.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;

use crate::{Record, Site, SiteKind, Stack, VERSION};

/// Why a text is no record.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    /// It is not the JSON of one.
    #[error("it is not a record of `fanjet explain --json`: {0}")]
    Malformed(#[from] serde_json::Error),
    /// It is of a later version.
    #[error("it has version {0}, and this Fanjet knows only {VERSION}")]
    Version(u32),
    /// One of its indices names nothing.
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
}

impl Record {
    /// The record that [`Self::json`] has written, in this or any earlier Fanjet. It has no [`sources`](Self::sources).
    pub fn from_json(json: &str) -> Result<Self, OpenError> {
        #[derive(Deserialize)]
        struct Head {
            version: u32,
        }
        let Head { version } = serde_json::from_str(json)?;
        if version != VERSION {
            return Err(OpenError::Version(version));
        }
        let mut record: Self = serde_json::from_str(json)?;
        if record.stacks.is_empty() {
            record.make_stacks_of_paths();
        }
        record.check_indices().map_err(OpenError::Damaged)?;
        Ok(record)
    }

    /// The first records had only paths, which are the inner ends of stacks.
    fn make_stacks_of_paths(&mut self) {
        let mut sites = HashMap::new();
        let mut stacks = HashMap::new();
        for path in &self.paths {
            let mut parent = None;
            for frame in path.frames.iter().rev() {
                let site = Site {
                    kind: SiteKind::Script,
                    name: frame.function.clone(),
                    function_id: Some(frame.function_id),
                    place: Some(frame.place.clone()),
                    tier: Some(frame.tier),
                };
                let site = *sites.entry(site).or_insert_with_key(|site| {
                    self.sites.push(site.clone());
                    self.sites.len() as u32 - 1
                });
                parent = Some(*stacks.entry((parent, site)).or_insert_with(|| {
                    self.stacks.push(Stack { parent, site, ..Stack::default() });
                    self.stacks.len() as u32 - 1
                }));
            }
            if let Some(stack) = parent {
                self.stacks[stack as usize].time_ms += path.time_ms;
                self.stacks[stack as usize].allocated_bytes = path.allocated_bytes;
            }
        }
    }

    fn check_indices(&self) -> Result<(), &'static str> {
        let is_sound = |(index, stack): (u32, &Stack)| {
            stack.parent.is_none_or(|parent| parent < index) && (stack.site as usize) < self.sites.len()
        };
        if !(0..).zip(&self.stacks).all(is_sound) {
            return Err("a stack has no such parent or site");
        }
        if self.paths.iter().any(|path| path.frames.is_empty()) {
            return Err("a path has no frames");
        }
        let known: HashSet<u32> = self.functions.iter().map(|function| function.id).collect();
        let of_sites = self.sites.iter().filter_map(|site| site.function_id);
        let mut used = of_sites.chain(self.compilations.iter().map(|compilation| compilation.function_id));
        if used.all(|id| known.contains(&id)) { Ok(()) } else { Err("it names a function that it does not list") }
    }
}
