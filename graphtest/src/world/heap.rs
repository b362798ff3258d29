//! Real memory, so that native code and the interpreter work on the same objects.

use fanjet_graph::{Field, Storage, TypeBits};

use crate::language::{self, DATA, ELEMENT, KIND, LENGTH, SHAPE, Shape};

/// More than the longest run allocates.
const WORDS: usize = 1 << 20;
/// What freed memory is filled with.
const POISON: u64 = 0xDBDB_DBDB_DBDB_DBDA;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Object,
    /// A buffer's bytes. A pointer to them keeps nothing alive.
    Bytes,
    Freed,
}

#[derive(Clone, Copy)]
struct Cell {
    address: u64,
    size: u64,
    used_as: Use,
}

/// An address is never given out twice in one run.
pub struct Heap {
    /// Native code writes here while the world is lent to it.
    words: Box<[std::cell::Cell<u64>]>,
    cells: Vec<Cell>,
}

impl Heap {
    pub fn new() -> Self {
        Self { words: vec![std::cell::Cell::new(0); WORDS].into(), cells: Vec::new() }
    }

    fn base(&self) -> u64 {
        self.words.as_ptr().expose_provenance() as u64
    }

    pub fn clear(&mut self) {
        self.cells.clear();
    }

    fn words_of(&self, cell: Cell) -> &[std::cell::Cell<u64>] {
        &self.words[(cell.address - self.base()) as usize / 8..][..cell.size as usize / 8]
    }

    fn add(&mut self, size: u64, used_as: Use) -> u64 {
        let address = self.cells.last().map_or(self.base(), |last| last.address + last.size);
        let cell = Cell { address, size: size.max(8), used_as };
        for word in self.words_of(cell) {
            word.set(0);
        }
        self.cells.push(cell);
        address
    }

    pub fn allocate(&mut self, size: u32) -> u64 {
        self.add(size.into(), Use::Object)
    }

    pub fn allocate_bytes(&mut self, size: u32) -> u64 {
        self.add(size.into(), Use::Bytes)
    }

    fn index_of(&self, address: u64) -> Option<usize> {
        let index = self.cells.partition_point(|cell| cell.address <= address).checked_sub(1)?;
        (address < self.cells[index].address + self.cells[index].size).then_some(index)
    }

    fn cell_at(&self, address: u64, used_as: Use) -> Option<Cell> {
        self.index_of(address)
            .map(|index| self.cells[index])
            .filter(|it| it.address == address && it.used_as == used_as)
    }

    /// None if `value` is no live object.
    pub fn shape_of(&self, value: u64) -> Option<Shape> {
        self.cell_at(value, Use::Object)?;
        Shape::ALL.into_iter().find(|&shape| shape as u64 == self.read(value, SHAPE))
    }

    pub fn type_of(&self, value: u64) -> Option<TypeBits> {
        match value {
            0 => Some(language::EMPTY),
            _ if value & 1 == 1 => Some(language::INTEGER),
            _ => self.shape_of(value).map(Shape::types),
        }
    }

    /// Whether `field` of `base` exists now.
    pub fn has(&self, base: u64, field: Field) -> bool {
        if let Some(bytes) = self.cell_at(base, Use::Bytes) {
            return u64::from(field.offset + field.storage.size()) <= bytes.size;
        }
        let Some(shape) = self.shape_of(base) else { return false };
        if field.name == ELEMENT.name {
            return shape == Shape::Array && field.offset < ELEMENT.at(self.read(base, LENGTH) as u32).offset;
        }
        [SHAPE, KIND].iter().chain(shape.fields()).any(|own| (own.name, own.offset) == (field.name, field.offset))
    }

    /// For each byte of a field, lowest first, the word that holds it and its shift there. A field can span two words.
    fn locate(&self, base: u64, field: Field) -> impl Iterator<Item = (&std::cell::Cell<u64>, u64)> {
        let start = base + u64::from(field.offset) - self.base();
        (start..start + u64::from(field.storage.size()))
            .map(|offset| (&self.words[offset as usize / 8], offset % 8 * 8))
    }

    /// What a load gives. A 32-bit integer is sign-extended.
    pub fn read(&self, base: u64, field: Field) -> u64 {
        let mut bytes = [0; 8];
        for (byte, (word, shift)) in bytes.iter_mut().zip(self.locate(base, field)) {
            *byte = (word.get() >> shift) as u8;
        }
        let bits = u64::from_le_bytes(bytes);
        match field.storage {
            Storage::Int8 => bits as i8 as u64,
            Storage::Int16 => bits as i16 as u64,
            Storage::Int32 => bits as i32 as u64,
            Storage::Float32 => f64::from(f32::from_bits(bits as u32)).to_bits(),
            _ => bits,
        }
    }

    pub fn write(&mut self, base: u64, field: Field, value: u64) {
        let bits = match field.storage {
            Storage::Float32 => (f64::from_bits(value) as f32).to_bits().into(),
            _ => value,
        };
        for (byte, (word, shift)) in u64::to_le_bytes(bits).into_iter().zip(self.locate(base, field)) {
            word.set(word.get() & !(0xFF << shift) | u64::from(byte) << shift);
        }
    }

    /// Poisons all that no word of `roots` leads to. Any word that points into an object counts.
    pub fn collect(&mut self, roots: impl IntoIterator<Item = u64>) {
        let mut is_live = vec![false; self.cells.len()];
        let mut pending: Vec<u64> = roots.into_iter().collect();
        while let Some(word) = pending.pop() {
            let Some(index) = self.index_of(word) else { continue };
            let cell = self.cells[index];
            if cell.used_as != Use::Object || std::mem::replace(&mut is_live[index], true) {
                continue;
            }
            pending.extend(self.words_of(cell).iter().map(std::cell::Cell::get));
            if self.shape_of(cell.address) == Some(Shape::Buffer)
                && let Some(bytes) = self.index_of(self.read(cell.address, DATA))
            {
                is_live[bytes] = true;
            }
        }
        for index in (0..self.cells.len()).filter(|&index| !is_live[index]) {
            for word in self.words_of(self.cells[index]) {
                word.set(POISON);
            }
            self.cells[index].used_as = Use::Freed;
        }
    }
}
