//! The ways to compile a program.

pub(crate) struct Mode {
    /// `SEED` becomes the program's seed.
    flags: &'static str,
    /// How many seeds in each cycle take it. LLVM and the default thresholds cost most, and so get few.
    share: usize,
    /// How many times a program must repeat its runs to get compiled.
    pub heat: u32,
}

const DEFAULT_HEAT: u32 = 120;

pub(crate) const MODES: &[Mode] = &[
    Mode { flags: "--jit-stress --backend cranelift", share: 3, heat: 1 },
    Mode { flags: "--jit-stress --backend cranelift --gc-stress", share: 4, heat: 1 },
    Mode { flags: "--jit-stress --backend cranelift --inline-seed SEED", share: 2, heat: 1 },
    Mode { flags: "--jit-stress --backend cranelift --policy source-order", share: 1, heat: 1 },
    Mode { flags: "--jit-stress --backend cranelift --no-inline --no-escape-analysis", share: 1, heat: 1 },
    Mode { flags: "--jit-stress --backend llvm --gc-stress", share: 5, heat: 1 },
    Mode { flags: "--jit-stress", share: 1, heat: 1 },
    Mode { flags: "--deopt-stress --backend cranelift --gc-stress", share: 2, heat: 1 },
    Mode { flags: "--deopt-stress --backend llvm", share: 1, heat: 1 },
    Mode { flags: "--slice-stress --backend cranelift --gc-stress", share: 3, heat: 2 },
    Mode { flags: "--slice-stress", share: 2, heat: 3 },
    Mode { flags: "--jit-always --backend cranelift", share: 1, heat: 1 },
    Mode { flags: "", share: 1, heat: DEFAULT_HEAT },
    Mode { flags: "--policy v8", share: 1, heat: DEFAULT_HEAT },
];

impl Mode {
    pub fn of_seed(seed: u64) -> &'static Self {
        let cycle: Vec<&Self> = MODES.iter().flat_map(|mode| std::iter::repeat_n(mode, mode.share)).collect();
        cycle[(seed % cycle.len() as u64) as usize]
    }

    pub fn flags(&self, seed: u64) -> Vec<String> {
        self.flags.split_whitespace().map(|flag| flag.replace("SEED", &seed.to_string())).collect()
    }
}
