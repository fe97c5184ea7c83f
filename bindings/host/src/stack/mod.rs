//! The stacks that calls move to: one that is mapped for each call, and one that is reserved.

#![allow(unsafe_code, reason = "this module hands raw memory to the processor as a stack")]

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use core::mem::MaybeUninit;
use core::num::NonZeroUsize;
use core::slice;
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::{Acquire, Release};

use corosensei::stack::valgrind::ValgrindStackRegistration;
use zeroize::Zeroize;

use crate::{FRAME_GROWTH, NoStack};

/// Runs `work` on a new stack of at least this size.
pub(crate) fn on_mapped(bytes: usize, work: &mut dyn FnMut()) -> Result<(), NoStack> {
    let page = system::page_size();
    let len = page + bytes.next_multiple_of(page);
    // The pages are writable from the start, because the BSDs do not let a stack become so later.
    let start = system::map(len).ok_or(NoStack)?;
    // SAFETY: only this call knows the mapping, and it is freed after its last use.
    unsafe {
        let is_guarded = system::set_access(start, page, false);
        if is_guarded {
            Stack { start, len }.run(work);
        }
        system::unmap(start, len);
        if is_guarded { Ok(()) } else { Err(NoStack) }
    }
}

/// Runs `work` on the one reserved stack, as soon as no other thread is using it.
pub(crate) fn on_reserved(bytes: usize, work: &mut dyn FnMut()) -> Result<(), NoStack> {
    /// This holds an action of 2048 bits, a guard page of up to 64 KiB, and its alignment.
    const LEN: usize = FRAME_GROWTH * (1024 << 10);
    static mut RESERVED: MaybeUninit<[u8; LEN]> = MaybeUninit::uninit();
    static IN_USE: AtomicBool = AtomicBool::new(false);

    let (page, reserved) = (system::page_size(), (&raw mut RESERVED).cast::<u8>());
    let (padding, len) = (reserved.align_offset(page), page + bytes.next_multiple_of(page));
    if padding + len > LEN || !system::ANY_MEMORY_IS_A_STACK {
        return Err(NoStack);
    }
    while IN_USE.swap(true, Acquire) {
        system::sleep_briefly();
    }
    // SAFETY: these pages lie within the array, and the flag gives them to this thread alone.
    unsafe {
        let start = reserved.add(padding);
        // A system that is short of memory may refuse the guard page too. The work fits without it.
        system::set_access(start, page, false);
        Stack { start, len }.run(work);
        system::set_access(start, page, true);
        // A profiler's signal saves registers deeper than the frames that the work itself wipes.
        slice::from_raw_parts_mut(start.cast::<MaybeUninit<u8>>(), len).zeroize();
    }
    IN_USE.store(false, Release);
    Ok(())
}

/// Whole pages, of which the lowest is the guard and the others are writable.
struct Stack {
    start: *mut u8,
    len: usize,
}

impl Stack {
    /// # Safety
    ///
    /// Nothing else may use the pages until this returns.
    unsafe fn run(self, work: &mut dyn FnMut()) {
        let _known_to_valgrind = ValgrindStackRegistration::new(self.start, self.len);
        corosensei::on_stack(self, work);
    }

    fn address(&self, offset: usize) -> NonZeroUsize {
        NonZeroUsize::new(self.start.expose_provenance() + offset).expect("no stack is at zero")
    }
}

// SAFETY: both ends are aligned to pages, the lowest page is the guard, and there are many others.
unsafe impl corosensei::stack::Stack for Stack {
    fn base(&self) -> NonZeroUsize {
        self.address(self.len)
    }

    fn limit(&self) -> NonZeroUsize {
        self.address(0)
    }

    /// Every page is committed already, so Windows never has to grow this stack.
    #[cfg(windows)]
    fn teb_fields(&self) -> corosensei::stack::StackTebFields {
        corosensei::stack::StackTebFields {
            StackBase: self.base().get(),
            StackLimit: self.address(system::page_size()).get(),
            DeallocationStack: self.limit().get(),
            GuaranteedStackBytes: 0,
        }
    }

    #[cfg(windows)]
    fn update_teb_fields(&mut self, _: usize, _: usize) {}
}
