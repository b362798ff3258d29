//! The region for code. The process has one, so the tests take turns.
#![cfg(target_os = "linux")]

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use fanjet_platform::code::{ExecutablePages, WritablePages, live_bytes, set_limit};
use fanjet_platform::fork;
use fanjet_platform::system::{exit_now, page_size};

fn turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

fn code(size: usize, byte: u8) -> ExecutablePages {
    let mut pages = WritablePages::new(size).unwrap();
    assert!(pages.write(|bytes| bytes.iter().all(|&byte| byte == 0)));
    pages.write(|bytes| bytes.fill(byte));
    pages.seal().unwrap()
}

fn first_byte(code: &ExecutablePages) -> u8 {
    // SAFETY: the pages are readable while they live.
    unsafe { (code.addresses().start as *const u8).read_volatile() }
}

/// Such as `r-x`.
fn access(address: usize) -> String {
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    let number = |text| usize::from_str_radix(text, 16).unwrap();
    let found = maps.lines().find_map(|line| {
        let (start, rest) = line.split_once('-')?;
        let (end, rest) = rest.split_once(' ')?;
        (number(start)..number(end)).contains(&address).then_some(&rest[..3])
    });
    found.unwrap().into()
}

#[test]
fn pages_are_writable_then_executable_then_neither() {
    let _turn = turn();
    let neighbour = code(1, 7);
    let mut pages = WritablePages::new(1).unwrap();
    let address = pages.start() as usize;
    assert_eq!(address, neighbour.addresses().end);
    assert_eq!([access(address - 1), access(address)], ["r-x", "rw-"]);
    let sealed = pages.seal().unwrap();
    assert_eq!(access(address), "r-x");
    drop(sealed);
    assert_eq!([access(address - 1), access(address)], ["r-x", "---"]);
}

#[test]
fn freed_code_is_counted_and_reused_up_to_the_limit() {
    let _turn = turn();
    let page = page_size();
    set_limit(3 * page);
    let first = code(page + 1, 1);
    let second = code(1, 2);
    assert_eq!(live_bytes(), 3 * page);
    assert_eq!(WritablePages::new(1).unwrap_err().to_string(), format!("code may take only {} bytes", 3 * page));
    let addresses = first.addresses();
    drop(first);
    assert_eq!(live_bytes(), page);
    assert_eq!(code(2 * page, 3).addresses(), addresses);
    assert_eq!(first_byte(&second), 2);
    set_limit(usize::MAX);
    assert_eq!(WritablePages::new(3 << 30).unwrap_err().to_string(), "the region for code is full");
    assert!(WritablePages::new(usize::MAX).is_err());
    assert_eq!(live_bytes(), page);
}

/// Like a pool of compilers: a fork waits for its thread, which needs the region to come to rest.
struct Worker;

static WORKER: Mutex<Worker> = Mutex::new(Worker);

impl fork::Shared for Worker {
    fn hold_still() -> MutexGuard<'static, Self> {
        WORKER.lock().unwrap()
    }

    fn forget_threads(&mut self) {}
}

#[test]
fn a_child_has_its_own_code_though_other_threads_were_making_some() {
    /// A process that hangs is ended after this many seconds.
    const PATIENCE: u32 = 60;
    static IS_DONE: AtomicBool = AtomicBool::new(false);
    let _turn = turn();
    fork::protect::<Worker>();
    let counter = std::thread::spawn(|| {
        while !IS_DONE.load(Ordering::Relaxed) {
            live_bytes();
        }
    });
    let worker = std::thread::spawn(|| {
        while !IS_DONE.load(Ordering::Relaxed) {
            let busy = WORKER.lock().unwrap();
            code(1, 9);
            drop(busy);
            std::thread::sleep(std::time::Duration::from_micros(10));
        }
    });
    for _ in 0..50 {
        let inherited = code(1, 1);
        // SAFETY: the child uses only the region and the allocator, which are both made for this.
        let child = unsafe {
            libc::alarm(PATIENCE);
            libc::fork()
        };
        if child == 0 {
            // SAFETY: it has no preconditions.
            unsafe { libc::alarm(PATIENCE) };
            let before = first_byte(&inherited);
            drop(inherited);
            exit_now(before + first_byte(&code(1, 2)));
        }
        let mut status = 0;
        // SAFETY: the pointer is to a local variable.
        assert_eq!(unsafe { libc::waitpid(child, &raw mut status, 0) }, child);
        assert_eq!(libc::WEXITSTATUS(status), 3);
        assert_eq!(first_byte(&inherited), 1);
    }
    // SAFETY: it has no preconditions.
    unsafe { libc::alarm(0) };
    IS_DONE.store(true, Ordering::Relaxed);
    counter.join().unwrap();
    worker.join().unwrap();
}
