//! The sizes that small cells are rounded up to.

/// Small cells start and end at multiples of this.
pub(crate) const GRANULE: usize = 16;

/// Every granule up to 256 bytes, then sizes that leave little of a block unused.
const SIZES: [u16; 28] = [
    16, 32, 48, 64, 80, 96, 112, 128, 144, 160, 176, 192, 208, 224, 240, 256, 320, 384, 448, 544, 672, 816, 1088, 1360,
    1632, 2048, 2720, 4096,
];

/// The largest cell that a block holds.
pub const MAX_SMALL_SIZE: usize = SIZES[SIZES.len() - 1] as usize;

const CLASS_BY_GRANULES: [u8; MAX_SMALL_SIZE / GRANULE + 1] = {
    let mut table = [0; MAX_SMALL_SIZE / GRANULE + 1];
    let mut granules = 0;
    let mut class = 0;
    while granules < table.len() {
        if granules * GRANULE > SIZES[class] as usize {
            class += 1;
        }
        table[granules] = class as u8;
        granules += 1;
    }
    table
};

/// One of the sizes of small cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SizeClass(u8);

impl SizeClass {
    /// How many classes there are.
    pub const COUNT: usize = SIZES.len();

    /// The smallest class that holds `size` bytes, if any does.
    #[inline(always)]
    pub const fn of(size: usize) -> Option<Self> {
        if size <= MAX_SMALL_SIZE { Some(Self(CLASS_BY_GRANULES[size.div_ceil(GRANULE)])) } else { None }
    }

    /// The class numbered `index`, if there is one.
    pub const fn from_index(index: usize) -> Option<Self> {
        if index < Self::COUNT { Some(Self(index as u8)) } else { None }
    }

    /// The class's number.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The size of its cells in bytes.
    #[inline(always)]
    pub const fn size(self) -> usize {
        SIZES[self.0 as usize] as usize
    }
}
