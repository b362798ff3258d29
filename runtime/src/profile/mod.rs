//! What a sampling profiler cannot see in the chain of frames: the built-in, pattern or operation that is running, how
//! large its operands are, and which allocations survive.
//!
//! A sample is taken in [`Tiering::service`](crate::Tiering::service). While an engine is profiled, that is called on
//! entering and leaving each such activity, so a request is served where it arrived. An engine that is not profiled
//! pays one test on the interpreter's slow paths and returns.

mod activity;
mod tally;

use std::sync::Arc;

use fanjet_heap::CellPtr;
use fanjet_regexp::Regex;

pub(crate) use self::activity::slow_path;
pub use self::activity::{Activity, Level};
pub use self::tally::{SiteTally, Tally, TallySite};
use crate::{FeedbackCell, FrameRecord, Vm};

#[derive(Default)]
pub(crate) struct Profile {
    /// Outermost first, each with the record that was on top when it began.
    running: Vec<(*const FrameRecord, Activity)>,
    /// A runtime call that has ended with a request waiting. The sample point after it serves that.
    finished: Option<(TallySite, Activity)>,
    tallies: tally::Tallies,
    /// Its description is kept, since most searches use the pattern of the one before.
    latest_pattern: Option<(Arc<Regex>, Activity)>,
    /// The length of the text that the running built-in has last searched, which need not be among its operands.
    searched_length: usize,
    /// The cell at which the latest sample of allocation was requested.
    sampled_cell: Option<CellPtr>,
    followed_cells: Vec<(CellPtr, AllocationSample)>,
    survivors: Vec<AllocationSample>,
}

/// What a profiler has charged for one sampled cell.
#[derive(Clone, Copy, Debug)]
pub struct AllocationSample {
    /// The profiler's own number for the stack.
    pub stack: u32,
    /// All that was allocated since the sample before.
    pub bytes: u64,
}

impl Vm {
    /// Starts to note activities. It collects garbage, inside [`Self::enter`]. Native code that exists has none.
    pub fn start_profile(&mut self) {
        self.stop_profile();
        let tallies = tally::Tallies::after(self.earlier_tally_sites);
        self.profile = Some(Box::new(Profile { tallies, ..Profile::default() }));
        self.all_cells().filter_map(FeedbackCell::from_value).for_each(FeedbackCell::enter_through_profile);
    }

    /// Stops that, and gives what each site has worked on.
    pub fn stop_profile(&mut self) -> Vec<SiteTally> {
        let Some(profile) = self.profile.take() else { return Vec::new() };
        self.earlier_tally_sites = profile.tallies.sites_so_far();
        profile.tallies.into_sites()
    }

    /// Whether a profile has been started.
    #[inline(always)]
    pub fn is_profiled(&self) -> bool {
        self.profile.is_some()
    }

    /// `cell` has just been allocated on the slow path.
    #[inline]
    pub(crate) fn note_sampled_cell(&mut self, cell: CellPtr) {
        if let Some(profile) = &mut self.profile
            && self.heap.has_reached_stop()
        {
            profile.sampled_cell.get_or_insert(cell);
        }
    }

    /// Has [`Self::take_survivors`] give `sample` if the cell that it was taken at survives a collection.
    pub fn follow_sampled_cell(&mut self, sample: AllocationSample) {
        if let Some(profile) = &mut self.profile {
            profile.followed_cells.extend(profile.sampled_cell.take().map(|cell| (cell, sample)));
        }
    }

    /// The samples of the followed cells that have survived since this was last called.
    pub fn take_survivors(&mut self) -> Vec<AllocationSample> {
        self.profile.as_mut().map(|profile| std::mem::take(&mut profile.survivors)).unwrap_or_default()
    }
}

impl Profile {
    /// Must follow each marking.
    pub(crate) fn sweep(&mut self) {
        self.sampled_cell.take_if(|cell| !cell.is_marked());
        let survivors = self.followed_cells.drain(..).filter(|(cell, _)| cell.is_marked());
        self.survivors.extend(survivors.map(|(_, sample)| sample));
    }
}
