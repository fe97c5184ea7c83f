//! Pages of memory on Windows. `unix.rs` describes each item.

use windows_sys::Win32::System::Memory::{
    MEM_COMMIT, MEM_RELEASE, MEM_RESERVE, PAGE_NOACCESS, PAGE_READWRITE, VirtualAlloc, VirtualFree,
    VirtualProtect,
};
use windows_sys::Win32::System::Threading::Sleep;

pub(super) const ANY_MEMORY_IS_A_STACK: bool = true;

/// Stacks are switched only on x86 and x86-64, where pages have this size.
pub(super) fn page_size() -> usize {
    4096
}

pub(super) fn map(len: usize) -> Option<*mut u8> {
    // SAFETY: the system chooses an address that is not in use.
    let start =
        unsafe { VirtualAlloc(core::ptr::null(), len, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE) };
    (!start.is_null()).then_some(start.cast())
}

pub(super) unsafe fn unmap(start: *mut u8, _: usize) {
    // SAFETY: the caller owns the pages.
    unsafe { VirtualFree(start.cast(), 0, MEM_RELEASE) };
}

pub(super) unsafe fn set_access(start: *mut u8, len: usize, allowed: bool) -> bool {
    let protection = if allowed { PAGE_READWRITE } else { PAGE_NOACCESS };
    // SAFETY: the caller owns the pages, and the last pointer is to an integer.
    unsafe { VirtualProtect(start.cast(), len, protection, &mut 0) != 0 }
}

pub(super) fn sleep_briefly() {
    // SAFETY: this takes no pointer.
    unsafe { Sleep(1) }
}
