//! The state of the vector unit while a backend runs on it.

use core::arch::asm;
use core::marker::PhantomData;

use crate::registers;

/// Keeps this thread's MXCSR at a backend's value. When dropped, it clears the vector registers and
/// restores the caller's control bits and sticky flags.
pub(super) struct State {
    ours: u32,
    callers: u32,
    same_thread: PhantomData<*const ()>,
}

impl State {
    /// The sticky flags for an invalid operation, a subnormal operand, a division by zero, an
    /// overflow and an underflow. The FMA routines raise only the one for an inexact result.
    const FORBIDDEN_FLAGS: u32 = 0x1f;

    /// `mxcsr` must round to nearest and mask every exception, as Rust assumes.
    pub(super) fn set(mxcsr: u32) -> Self {
        Self { ours: mxcsr, callers: replace_mxcsr(mxcsr), same_thread: PhantomData }
    }
}

impl Drop for State {
    fn drop(&mut self) {
        registers::clear();
        let raised = replace_mxcsr(self.callers) & !self.ours;
        // So every test of an action on FMA also shows that no subnormal number arose.
        debug_assert!(raised & Self::FORBIDDEN_FLAGS == 0, "a floating-point exception was raised");
    }
}

/// Sets the control and status word, and returns what it was. The fence keeps earlier and later
/// instructions from running under the other value.
fn replace_mxcsr(new: u32) -> u32 {
    let mut old = 0;
    // SAFETY: this reads one word and writes one. The new state has either the control bits that Rust
    // assumes, or those that the caller ran with.
    unsafe {
        asm!("lfence", "stmxcsr [{}]", "ldmxcsr [{}]", "lfence", in(reg) &mut old, in(reg) &new, options(nostack))
    };
    old
}

#[cfg(test)]
mod tests {
    extern crate std;

    use core::hint::black_box;

    use super::State;
    use crate::vector::fma::MXCSR;

    #[test]
    fn a_subnormal_operand_is_noticed_in_a_debug_build() {
        let is_noticed = |operand: f64| {
            let work = || {
                let _state = State::set(MXCSR);
                black_box(black_box(operand) * 3.0);
            };
            std::panic::catch_unwind(work).is_err()
        };
        assert!(!is_noticed(0.1));
        assert_eq!(is_noticed(f64::MIN_POSITIVE / 8.0), cfg!(debug_assertions));
    }
}
