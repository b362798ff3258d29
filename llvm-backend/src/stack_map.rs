//! Reads LLVM's stack map section (version 3), which says where each exit's live values are.

pub use fanjet_backend::Location;

/// One patch point.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// The id that the IR gave it. Copies of one patch point share it.
    pub id: u64,
    /// Its distance from the start of the function.
    pub offset: u32,
    /// Its live values, in the IR's order.
    pub locations: Vec<Location>,
}

/// The section is not a stack map that this reader knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("malformed stack map: {0}")]
pub struct Malformed(&'static str);

struct Reader<'a> {
    section: &'a [u8],
    at: usize,
}

impl Reader<'_> {
    fn bytes<const N: usize>(&mut self) -> Result<[u8; N], Malformed> {
        let bytes = self.section.get(self.at..).and_then(<[u8]>::first_chunk).ok_or(Malformed("it ends early"))?;
        self.at += N;
        Ok(*bytes)
    }

    fn u16(&mut self) -> Result<u16, Malformed> {
        self.bytes().map(u16::from_le_bytes)
    }

    fn u32(&mut self) -> Result<u32, Malformed> {
        self.bytes().map(u32::from_le_bytes)
    }

    fn u64(&mut self) -> Result<u64, Malformed> {
        self.bytes().map(u64::from_le_bytes)
    }

    fn record(&mut self, constants: &[u64]) -> Result<Record, Malformed> {
        let id = self.u64()?;
        let offset = self.u32()?;
        let _reserved = self.u16()?;
        let count = self.u16()?;
        let locations = (0..count).map(|_| self.location(constants)).collect::<Result<_, _>>()?;
        self.at = self.at.next_multiple_of(8);
        let _padding = self.u16()?;
        let live_out_count = self.u16()?;
        self.at = (self.at + 4 * usize::from(live_out_count)).next_multiple_of(8);
        Ok(Record { id, offset, locations })
    }

    fn location(&mut self, constants: &[u64]) -> Result<Location, Malformed> {
        let [kind, _] = self.bytes()?;
        let size = self.u16()?;
        let register = self.u16()?;
        let _reserved = self.u16()?;
        let number = self.u32()? as i32;
        match kind {
            1 => Ok(Location::Register(register)),
            2 => Ok(Location::Address(register, number)),
            // A float can be spilled with its whole vector register.
            3 => Ok(Location::Memory(register, number, size.min(8))),
            4 => Ok(Location::Constant(number as u64)),
            5 => constants
                .get(number as usize)
                .map(|&bits| Location::Constant(bits))
                .ok_or(Malformed("no such constant")),
            _ => Err(Malformed("unknown kind of location")),
        }
    }
}

/// The records of `section`.
pub fn parse(section: &[u8]) -> Result<Vec<Record>, Malformed> {
    let mut reader = Reader { section, at: 0 };
    if reader.bytes::<4>()?[0] != 3 {
        return Err(Malformed("unknown version"));
    }
    let function_count = reader.u32()?;
    let constant_count = reader.u32()?;
    let record_count = reader.u32()?;
    reader.at += 24 * function_count as usize;
    let constants = (0..constant_count).map(|_| reader.u64()).collect::<Result<Vec<_>, _>>()?;
    (0..record_count).map(|_| reader.record(&constants)).collect()
}
