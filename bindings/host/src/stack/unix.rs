//! Pages of memory on POSIX systems.

use libc::{MAP_ANON, MAP_FAILED, MAP_PRIVATE, PROT_NONE, PROT_READ, PROT_WRITE};

/// OpenBSD ends a process whose stack pointer lies in memory that was mapped without this flag.
#[cfg(target_os = "openbsd")]
const AS_STACK: libc::c_int = libc::MAP_STACK;
#[cfg(not(target_os = "openbsd"))]
const AS_STACK: libc::c_int = 0;

/// Whether an array in the program's own data may serve as a stack.
pub(super) const ANY_MEMORY_IS_A_STACK: bool = AS_STACK == 0;

pub(super) fn page_size() -> usize {
    // SAFETY: this only reads a setting.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

/// Maps new writable pages.
pub(super) fn map(len: usize) -> Option<*mut u8> {
    let (anywhere, flags) = (core::ptr::null_mut(), MAP_PRIVATE | MAP_ANON | AS_STACK);
    // SAFETY: the system chooses an address that is not in use.
    let start = unsafe { libc::mmap(anywhere, len, PROT_READ | PROT_WRITE, flags, -1, 0) };
    (start != MAP_FAILED).then_some(start.cast())
}

/// Frees what [`map`] returned, which must no longer be in use.
pub(super) unsafe fn unmap(start: *mut u8, len: usize) {
    // SAFETY: the caller owns the pages.
    unsafe { libc::munmap(start.cast(), len) };
}

/// Allows or forbids every access to pages that the caller owns. Returns whether it could.
pub(super) unsafe fn set_access(start: *mut u8, len: usize, allowed: bool) -> bool {
    let protection = if allowed { PROT_READ | PROT_WRITE } else { PROT_NONE };
    // SAFETY: the caller owns the pages.
    unsafe { libc::mprotect(start.cast(), len, protection) == 0 }
}

pub(super) fn sleep_briefly() {
    // SAFETY: this takes no pointer.
    unsafe { libc::usleep(1000) };
}
