//! How often each place of the program has started an activity, and on how much data.

use std::sync::Arc;

use fanjet_bytecode::{FunctionCode, Op};
use fanjet_typefeedback::SlotFamily;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{FeedbackCell, FrameRecord, Value, Vm};

/// Measuring takes longer than many runs do. So later ones are mostly taken to be as large as the one before.
const RUNS_MEASURED_IN_FULL: u64 = 1024;
const RUNS_PER_MEASUREMENT: u64 = 31;
/// From this size on, a run is likely to take longer than that.
const ALWAYS_MEASURED: u32 = 256;

/// Names one instruction of the program's own code. Native code stores it in the engine before it calls out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct TallySite(pub u32);

impl TallySite {
    /// Nothing is counted.
    pub const NONE: Self = Self(0);
    /// The nearest frame of the program's own.
    const CALLER: Self = Self(u32::MAX);

    /// Whether native code is to count the runs of this instruction of the program's. The others are too quick for that.
    pub fn is_worth_counting(instruction: Op) -> bool {
        let is_call = instruction.feedback_site().is_some_and(|(family, _)| family == SlotFamily::Call);
        is_call || matches!(instruction, Op::CopyObject { .. } | Op::CopyProperties { .. } | Op::Runtime { .. })
    }

    /// The site for an instruction of a built-in that is written in JavaScript. Few do all of its work at once.
    pub fn of_builtin(instruction: Op) -> Self {
        let does_all = matches!(instruction, Op::ListProperties { .. } | Op::CopyProperties { .. });
        if does_all { Self::CALLER } else { Self::NONE }
    }
}

/// The runs of one activity. A size is the largest length, or number of entries or properties, among its operands.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// How many there were.
    pub runs: u64,
    /// The sum of their sizes.
    pub total_size: u64,
    /// The size in the first.
    pub first_size: u32,
    /// The largest size.
    pub largest_size: u32,
    /// How many had a string that was still in the pieces that it was joined from.
    pub unjoined_strings: u64,
}

impl Tally {
    #[inline]
    fn add_size(&mut self, Size { length, is_unjoined }: Size) {
        if self.runs == 1 {
            self.first_size = length;
        }
        self.total_size += u64::from(length);
        self.largest_size = self.largest_size.max(length);
        self.unjoined_strings += u64::from(is_unjoined);
    }

    fn add(&mut self, later: Self) {
        if self.runs == 0 {
            self.first_size = later.first_size;
        }
        self.runs += later.runs;
        self.total_size += later.total_size;
        self.largest_size = self.largest_size.max(later.largest_size);
        self.unjoined_strings += later.unjoined_strings;
    }
}

/// What one instruction has worked on.
pub struct SiteTally {
    /// Its function.
    pub code: Arc<FunctionCode>,
    /// Its index.
    pub pc: u32,
    /// Its main activity in the interpreter, and that in native code, together.
    pub tally: Tally,
}

struct Site {
    code: Arc<FunctionCode>,
    pc: u32,
    /// One run of the instruction may start several.
    activities: SmallVec<[Counted; 2]>,
}

struct Counted {
    is_native: bool,
    /// The address of what was called, or 0 for the interpreter's instruction itself.
    kind: usize,
    tally: Tally,
    latest: Size,
}

/// A run whose size is to be noted.
pub(super) struct Run {
    site: usize,
    activity: usize,
}

#[derive(Default)]
pub(super) struct Tallies {
    sites: Vec<Site>,
    /// By the address of the code.
    ids: FxHashMap<(usize, u32), TallySite>,
    /// How many sites earlier profiles have had. Their code may still run.
    earlier_sites: u32,
}

impl Tallies {
    pub fn after(earlier_sites: u32) -> Self {
        Self { earlier_sites, ..Self::default() }
    }

    pub fn sites_so_far(&self) -> u32 {
        self.earlier_sites + self.sites.len() as u32
    }

    pub fn into_sites(self) -> Vec<SiteTally> {
        let sum_up = |Site { code, pc, activities }| {
            let mut tally = Tally::default();
            for tier in [false, true] {
                let own = activities.iter().filter(|counted| counted.is_native == tier).map(|counted| counted.tally);
                tally.add(own.max_by_key(|tally| (tally.total_size, tally.runs)).unwrap_or_default());
            }
            SiteTally { code, pc, tally }
        };
        self.sites.into_iter().map(sum_up).filter(|site| site.tally.runs > 0).collect()
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    length: u32,
    is_unjoined: bool,
}

fn length_of(vm: &Vm, value: Value) -> usize {
    if let Some(string) = value.as_string() {
        return string.len();
    }
    let Some(object) = value.as_object().filter(|_| !value.is_callable()) else { return 0 };
    match (value.as_array(), value.view_window(), object.collection_table(vm)) {
        (Some(array), ..) => array.len() as usize,
        (_, Some((_, length)), _) => length,
        (.., Some(table)) => table.len(),
        _ => vm.shapes[object.shape()].slot_count() + object.indexed().map_or(0, |indexed| indexed.dense().len()),
    }
}

impl Size {
    pub fn of(vm: &Vm, operands: [Value; 3]) -> Self {
        let length = operands.into_iter().map(|operand| length_of(vm, operand)).max().unwrap_or(0);
        let is_unjoined = |operand: &Value| operand.as_string().is_some_and(|text| text.flat_chars().is_none());
        Self { length: length as u32, is_unjoined: operands.iter().any(is_unjoined) }
    }

    pub fn or_result(self, vm: &Vm, result: Value) -> Self {
        let length = if result == Value::EXCEPTION { 0 } else { length_of(vm, result) };
        self.at_least(length)
    }

    pub fn at_least(self, length: usize) -> Self {
        Self { length: self.length.max(length as u32), ..self }
    }
}

impl Vm {
    /// The site of instruction `pc` in `code`, if the engine is profiled.
    pub fn tally_site(&mut self, code: &Arc<FunctionCode>, pc: u32) -> TallySite {
        let Some(profile) = &mut self.profile else { return TallySite::NONE };
        let Tallies { sites, ids, earlier_sites } = &mut profile.tallies;
        *ids.entry((Arc::as_ptr(code).addr(), pc)).or_insert_with(|| {
            sites.push(Site { code: Arc::clone(code), pc, activities: SmallVec::new() });
            TallySite(*earlier_sites + sites.len() as u32)
        })
    }

    pub(super) fn is_in_native_code(&self) -> bool {
        // SAFETY: the top record is valid, as in `activations`.
        unsafe { self.top_frame.as_ref() }.is_some_and(|record| record.code & FrameRecord::NATIVE_TAG != 0)
    }

    /// The site of the top frame, whose record is linked.
    pub(super) fn calling_site(&mut self) -> TallySite {
        if self.is_in_native_code() {
            return self.tally_site;
        }
        let frame = self.frames().next().filter(|(cell, _)| cell.is_user_code());
        self.site_of(frame)
    }

    /// Counts one run of the activity that `kind` stands for, and says where its size is wanted, if it is.
    #[inline]
    pub(super) fn count_run(&mut self, mut site: TallySite, is_native: bool, kind: usize) -> Option<Run> {
        if site == TallySite::CALLER {
            site = self.nearest_own_site();
        }
        let tallies = &mut self.profile.as_mut()?.tallies;
        let site = site.0.checked_sub(tallies.earlier_sites + 1)? as usize;
        let activities = &mut tallies.sites.get_mut(site)?.activities;
        let known = activities.iter().position(|other| (other.is_native, other.kind) == (is_native, kind));
        let activity = known.unwrap_or_else(|| {
            activities.push(Counted { is_native, kind, tally: Tally::default(), latest: Size::default() });
            activities.len() - 1
        });
        let Counted { tally, latest, .. } = &mut activities[activity];
        tally.runs += 1;
        if tally.runs <= RUNS_MEASURED_IN_FULL
            || latest.length >= ALWAYS_MEASURED
            || tally.runs.is_multiple_of(RUNS_PER_MEASUREMENT)
        {
            return Some(Run { site, activity });
        }
        tally.add_size(*latest);
        None
    }

    #[cold]
    fn nearest_own_site(&mut self) -> TallySite {
        let frame = self.frames().find(|(cell, _)| cell.is_user_code());
        self.site_of(frame)
    }

    fn site_of(&mut self, frame: Option<(FeedbackCell, u32)>) -> TallySite {
        frame.and_then(|(cell, pc)| Some(self.tally_site(cell.code()?, pc))).unwrap_or_default()
    }

    pub(super) fn note_size(&mut self, Run { site, activity }: Run, size: Size) {
        if let Some(site) = self.profile.as_mut().and_then(|profile| profile.tallies.sites.get_mut(site)) {
            let counted = &mut site.activities[activity];
            counted.latest = size;
            counted.tally.add_size(size);
        }
    }
}
