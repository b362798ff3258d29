//! The ways to compile a program.

/// What runs the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Setting {
    Plain,
    /// It is a sealed engine's set-up, and its phases are requests. Most are the usual one, and a few are odd.
    Sealed,
    /// `fanjet explain`, whose code has sample points. The report follows the program's output.
    Explained,
}

pub(crate) struct Mode {
    /// `SEED` becomes the program's seed.
    flags: &'static str,
    /// How many seeds in each cycle take it. LLVM and the default thresholds cost most, and so get few.
    share: usize,
    /// How many times a program must repeat its runs to get compiled.
    pub heat: u32,
    pub setting: Setting,
}

const DEFAULT_HEAT: u32 = 120;

pub(crate) const MODES: &[Mode] = &[
    Mode::new("--jit-stress --backend cranelift", 3),
    Mode::new("--jit-stress --backend cranelift --gc-stress", 4),
    Mode::new("--jit-stress --backend cranelift --inline-seed SEED", 2),
    Mode::new("--jit-stress --backend cranelift --policy source-order", 1),
    Mode::new("--jit-stress --backend cranelift --no-inline --no-escape-analysis", 1),
    Mode::new("--jit-stress --backend llvm --gc-stress", 5),
    Mode::new("--jit-stress", 1),
    Mode::new("--deopt-stress --backend cranelift --gc-stress", 2),
    Mode::new("--deopt-stress --backend llvm", 1),
    Mode { heat: 2, ..Mode::new("--slice-stress --backend cranelift --gc-stress", 3) },
    Mode { heat: 3, ..Mode::new("--slice-stress", 2) },
    Mode::new("--jit-always --backend cranelift", 1),
    Mode { heat: DEFAULT_HEAT, ..Mode::new("", 1) },
    Mode { heat: DEFAULT_HEAT, ..Mode::new("--policy v8", 1) },
    Mode { setting: Setting::Sealed, ..Mode::new("--jit-stress --backend cranelift", 2) },
    Mode { setting: Setting::Sealed, ..Mode::new("--jit-stress", 1) },
    Mode { setting: Setting::Sealed, ..Mode::new("--slice-stress --backend cranelift --gc-stress", 1) },
    Mode { setting: Setting::Explained, ..Mode::new("--jit-stress --backend cranelift --gc-stress", 1) },
    Mode { setting: Setting::Explained, ..Mode::new("--deopt-stress", 1) },
];

impl Mode {
    const fn new(flags: &'static str, share: usize) -> Self {
        Self { flags, share, heat: 1, setting: Setting::Plain }
    }

    pub fn of_seed(seed: u64) -> &'static Self {
        let cycle: Vec<&Self> = MODES.iter().flat_map(|mode| std::iter::repeat_n(mode, mode.share)).collect();
        cycle[(seed % cycle.len() as u64) as usize]
    }

    pub fn flags(&self, seed: u64) -> Vec<String> {
        self.flags.split_whitespace().map(|flag| flag.replace("SEED", &seed.to_string())).collect()
    }
}
