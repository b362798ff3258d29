//! The whole stack of each sample, as a tree, and the sums that follow from it.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use serde::{Deserialize, Serialize};

use crate::{Frame, Path, Place, Record, Tier};

/// A [`Path`] goes this many activations out: enough to blame the caller of a helper's helper.
const ACTIVATIONS: usize = 3;

/// What a [`Site`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SiteKind {
    /// A place in a function of the program.
    Script,
    /// A built-in, or a function of the host's.
    BuiltIn,
    /// What the engine does for an operator or a statement, such as a spread.
    Operation,
    /// The search with one pattern.
    RegularExpression,
    /// The garbage collector, where a collection began.
    Collector,
    /// Parsing and building graphs, which [`Record::time_ms`] leaves out.
    Compiler,
    /// The outer frames of a stack that was too deep to keep.
    Omitted,
}

/// One frame, apart from any stack that it is on.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Site {
    /// What it stands for.
    pub kind: SiteKind,
    /// The name of the function, or of the work.
    pub name: String,
    /// For a script, its [`Function::id`](crate::Function::id).
    pub function_id: Option<u32>,
    /// For a script, where it stood.
    #[serde(flatten)]
    pub place: Option<Place>,
    /// For a script, how it ran.
    pub tier: Option<Tier>,
}

impl Site {
    /// Work that is no function of the program.
    pub fn of_work(kind: SiteKind, name: impl Into<String>) -> Self {
        Self { kind, name: name.into(), function_id: None, place: None, tier: None }
    }

    fn as_frame(&self) -> Option<Frame> {
        let place = self.place.clone()?;
        Some(Frame { function: self.name.clone(), function_id: self.function_id?, place, tier: self.tier? })
    }
}

/// One stack: that of its parent with one more frame. Its costs are those of that frame alone.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Stack {
    /// An earlier index of [`Record::stacks`], unless the frame is outermost.
    pub parent: Option<u32>,
    /// An index of [`Record::sites`].
    pub site: u32,
    /// The time there.
    pub time_ms: f64,
    /// The bytes allocated there.
    pub allocated_bytes: u64,
    /// The part of those that was still alive at the next collection.
    pub surviving_bytes: u64,
}

/// How often one place has had the engine work for it, and on how much data.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Work {
    /// Where.
    #[serde(flatten)]
    pub place: Place,
    /// How often.
    pub runs: u64,
    /// The sum of the sizes: lengths, or numbers of entries or properties.
    pub total_size: u64,
    /// The size in the first run.
    pub first_size: u64,
    /// The largest size.
    pub largest_size: u64,
    /// How many runs were given a string that had been added to since it was last read.
    pub unjoined_strings: u64,
    /// Whether only the runs in the interpreter were counted. The sizes are then the steps of a built-in's loop.
    pub is_partial: bool,
}

/// The time in one package of `node_modules`, or in Node's library.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Package {
    /// Its name.
    pub name: String,
    /// The time at its lines, with the built-ins and collections there.
    pub time_ms: f64,
    /// The lines of the program's own that led to most of that, costliest first.
    pub entries: Vec<Share>,
}

/// The part of some time that came through one place.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Share {
    /// The function there.
    pub function: String,
    /// The place.
    #[serde(flatten)]
    pub place: Place,
    /// The time.
    pub time_ms: f64,
}

/// Adds up time by the line that it came through.
#[derive(Default)]
pub(crate) struct Shares<'a>(BTreeMap<(&'a str, u32, &'a str), Share>);

impl<'a> Shares<'a> {
    pub fn add(&mut self, site: &'a Site, time_ms: f64) {
        let Some(place) = &site.place else { return };
        let new = || Share { function: site.name.clone(), place: place.clone(), time_ms: 0.0 };
        self.0.entry((&place.file, place.line, &site.name)).or_insert_with(new).time_ms += time_ms;
    }

    /// Costliest first.
    pub fn ranked(&self) -> Vec<Share> {
        let mut all: Vec<Share> = self.0.values().filter(|share| share.time_ms > 0.0).cloned().collect();
        all.sort_by(|a, b| b.time_ms.total_cmp(&a.time_ms));
        all
    }
}

impl Record {
    pub(crate) fn site_of(&self, stack: usize) -> &Site {
        &self.sites[self.stacks[stack].site as usize]
    }

    /// The indices of `stack` and its callers, innermost first.
    pub(crate) fn outwards(&self, stack: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(stack), |&stack| self.stacks[stack].parent.map(|parent| parent as usize))
    }

    /// The frames of the program on `stack`, innermost first.
    pub(crate) fn scripts_on(&self, stack: usize) -> impl Iterator<Item = &Site> {
        self.outwards(stack).map(|stack| self.site_of(stack)).filter(|site| site.kind == SiteKind::Script)
    }

    /// The stacks that have a part of the program's time or bytes, with their indices.
    pub(crate) fn costly_stacks(&self) -> impl Iterator<Item = (usize, &Stack)> {
        let has_cost = |stack: &Stack| stack.time_ms > 0.0 || stack.allocated_bytes > 0;
        let all = self.stacks.iter().enumerate();
        all.filter(move |&(index, stack)| has_cost(stack) && self.site_of(index).kind != SiteKind::Compiler)
    }

    /// For each key, the time of all stacks that have a frame with that key. Recursion counts once.
    pub(crate) fn time_under<K: Eq + Hash + Clone>(&self, key_of: impl Fn(usize) -> Option<K>) -> HashMap<K, f64> {
        let mut totals: Vec<f64> = self.stacks.iter().map(|stack| stack.time_ms).collect();
        let mut children = vec![Vec::new(); self.stacks.len()];
        let mut pending = Vec::new();
        for (index, stack) in self.stacks.iter().enumerate().rev() {
            match stack.parent {
                Some(parent) => {
                    totals[parent as usize] += totals[index];
                    children[parent as usize].push(index);
                }
                None => pending.push((index, false)),
            }
        }
        let mut times = HashMap::new();
        let mut depths: HashMap<K, u32> = HashMap::new();
        while let Some((index, is_leaving)) = pending.pop() {
            if let Some(key) = key_of(index) {
                let depth = depths.entry(key.clone()).or_default();
                if is_leaving {
                    *depth -= 1;
                    continue;
                }
                if *depth == 0 {
                    *times.entry(key).or_default() += totals[index];
                }
                *depth += 1;
                pending.push((index, true));
            }
            pending.extend(children[index].iter().map(|&child| (child, false)));
        }
        times
    }

    /// Fills in the totals, the paths, the functions' costs, the packages and the findings from [`Self::stacks`].
    pub fn summarize(&mut self) {
        self.paths = self.paths_of_stacks();
        self.time_ms = self.costly_stacks().fold(0.0, |sum, (_, stack)| sum + stack.time_ms);
        self.allocated_bytes = self.costly_stacks().map(|(_, stack)| stack.allocated_bytes).sum();
        self.charge_functions();
        self.packages = self.packages_of_stacks();
        self.rank_findings();
    }

    fn paths_of_stacks(&self) -> Vec<Path> {
        let mut costs: BTreeMap<Vec<u32>, (f64, u64)> = BTreeMap::new();
        for (index, stack) in self.costly_stacks() {
            let mut sites = Vec::new();
            let mut activations = 0;
            for outer in self.outwards(index) {
                let Some(tier) = self.site_of(outer).tier else { continue };
                sites.push(self.stacks[outer].site);
                activations += usize::from(tier != Tier::Inlined);
                if activations == ACTIVATIONS {
                    break;
                }
            }
            if !sites.is_empty() {
                let cost = costs.entry(sites).or_default();
                *cost = (cost.0 + stack.time_ms, cost.1 + stack.allocated_bytes);
            }
        }
        let path = |(sites, (time_ms, allocated_bytes)): (Vec<u32>, _)| {
            let frames = sites.iter().filter_map(|&site| self.sites[site as usize].as_frame()).collect();
            Path { frames, time_ms, allocated_bytes }
        };
        let mut paths: Vec<Path> = costs.into_iter().map(path).collect();
        paths.sort_by(|a, b| b.time_ms.total_cmp(&a.time_ms));
        paths
    }

    fn charge_functions(&mut self) {
        let totals = self.time_under(|stack| self.site_of(stack).function_id);
        let mut functions: HashMap<u32, _> =
            self.functions.iter_mut().map(|function| (function.id, function)).collect();
        for (id, function) in &mut functions {
            function.total_ms = totals.get(id).copied().unwrap_or_default();
        }
        for path in &self.paths {
            let owner = &path.frames[path.owner()];
            let mut inlined: Vec<u32> = path.frames[..path.owner()].iter().map(|frame| frame.function_id).collect();
            inlined.sort_unstable();
            inlined.dedup();
            for id in inlined.into_iter().filter(|&id| id != owner.function_id) {
                functions.entry(id).and_modify(|function| function.inlined_ms += path.time_ms);
            }
            if let Some(function) = functions.get_mut(&owner.function_id) {
                function.time_ms += path.time_ms;
                function.interpreted_ms += if owner.tier == Tier::Interpreted { path.time_ms } else { 0.0 };
                function.allocated_bytes += path.allocated_bytes;
            }
        }
        self.functions.sort_by(|a, b| b.time_ms.total_cmp(&a.time_ms).then(b.inlined_ms.total_cmp(&a.inlined_ms)));
    }

    /// The innermost frame on `stack` that is in no package.
    pub(crate) fn own_frame_on(&self, stack: usize) -> Option<&Site> {
        self.scripts_on(stack).find(|site| site.place.as_ref().is_some_and(|place| place.package().is_none()))
    }

    fn packages_of_stacks(&self) -> Vec<Package> {
        /// Enough to show where a package is used.
        const ENTRIES: usize = 10;
        let mut all: BTreeMap<&str, (f64, Shares<'_>)> = BTreeMap::new();
        for (index, stack) in self.costly_stacks() {
            let innermost = self.scripts_on(index).next().and_then(|site| site.place.as_ref());
            let Some(name) = innermost.and_then(Place::package) else { continue };
            let (time_ms, entries) = all.entry(name).or_default();
            *time_ms += stack.time_ms;
            if let Some(site) = self.own_frame_on(index) {
                entries.add(site, stack.time_ms);
            }
        }
        let package = |(name, (time_ms, entries)): (&str, (f64, Shares<'_>))| Package {
            name: name.into(),
            time_ms,
            entries: entries.ranked().into_iter().take(ENTRIES).collect(),
        };
        let mut packages: Vec<Package> = all.into_iter().map(package).collect();
        packages.sort_by(|a, b| b.time_ms.total_cmp(&a.time_ms));
        packages
    }

    /// The lines of other functions from which the time at this function's own lines came.
    pub(crate) fn callers_of(&self, function_id: u32) -> Vec<Share> {
        let mut callers = Shares::default();
        for (index, stack) in self.costly_stacks() {
            let owner = self.scripts_on(index).find(|site| site.tier != Some(Tier::Inlined));
            if owner.is_some_and(|site| site.function_id == Some(function_id)) {
                let is_other = |site: &&Site| site.function_id != Some(function_id);
                if let Some(caller) = self.scripts_on(index).skip_while(is_other).find(is_other) {
                    callers.add(caller, stack.time_ms);
                }
            }
        }
        callers.ranked()
    }
}
