//! Puts one function's sections into the region for code.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;

use fanjet_platform::code::{ExecutablePages, WritablePages};
use fanjet_platform::system::LLVM_STACK_MAP_SECTION;
use inkwell::memory_manager::McjitMemoryManager;

/// Room after the code for its constants, so that most functions need one run of pages.
const SLACK: usize = 512;

/// The sections of one compilation.
#[derive(Debug, Default)]
pub(crate) struct Sections {
    pages: Vec<WritablePages>,
    used: usize,
    pub code_size: usize,
    /// In words, for their alignment. It is only read once, so it gets no page.
    stack_map: Vec<u64>,
    /// LLVM aborts on a null section, so after a failure it fills these instead and the code is thrown away.
    spare: Vec<Vec<u128>>,
    failure: Option<io::Error>,
}

impl Sections {
    fn allocate(&mut self, size: usize, alignment: usize) -> *mut u8 {
        let mut start = self.used.next_multiple_of(alignment.max(1));
        if self.pages.last().is_none_or(|page| start + size > page.size()) {
            match WritablePages::staggered(size + SLACK) {
                Ok(page) => self.pages.push(page),
                Err(error) => {
                    self.failure = Some(error);
                    return self.spare.push_mut(vec![0; size / 16 + 1]).as_mut_ptr().cast();
                }
            }
            start = 0;
        }
        self.used = start + size;
        self.pages.last_mut().map_or(std::ptr::null_mut(), |page| page.start().wrapping_add(start))
    }

    /// The stack map section, which is empty if the code has no exit.
    pub fn stack_map(&self) -> Vec<u8> {
        self.stack_map.iter().flat_map(|word| word.to_ne_bytes()).collect()
    }

    /// Makes the pages executable and read-only.
    pub fn seal(self) -> io::Result<Vec<ExecutablePages>> {
        match self.failure {
            Some(error) => Err(error),
            None => self.pages.into_iter().map(WritablePages::seal).collect(),
        }
    }
}

/// MCJIT's view of [`Sections`].
#[derive(Debug)]
pub(crate) struct Manager(pub Rc<RefCell<Sections>>);

impl McjitMemoryManager for Manager {
    fn allocate_code_section(&mut self, size: usize, alignment: u32, _: u32, _: &str) -> *mut u8 {
        let mut sections = self.0.borrow_mut();
        sections.code_size += size;
        sections.allocate(size, alignment as usize)
    }

    fn allocate_data_section(&mut self, size: usize, alignment: u32, _: u32, name: &str, _: bool) -> *mut u8 {
        let mut sections = self.0.borrow_mut();
        if name != LLVM_STACK_MAP_SECTION {
            return sections.allocate(size, alignment as usize);
        }
        sections.stack_map = vec![0; size.div_ceil(8)];
        sections.stack_map.as_mut_ptr().cast()
    }

    /// LLVM ignores a failure here, so the pages are sealed later, where one can be reported.
    fn finalize_memory(&mut self) -> Result<(), String> {
        Ok(())
    }

    fn destroy(&mut self) {}
}
