//! The border between secret and public values.

use subtle::Choice;

/// Makes public a value that was computed from secrets.
///
/// This is the only way across the border. Each caller says why its value tells nothing about the
/// key. With the `valgrind` feature it marks the value as defined; otherwise it does nothing.
#[inline(always)]
pub fn reveal<T: Copy>(value: T) -> T {
    #[cfg(feature = "valgrind")]
    let value = crate::valgrind::defined(value);
    value
}

/// All ones for 1 and zero for 0. The compiler cannot see that these are the only results, so it
/// cannot turn the masking back into a branch.
#[inline(always)]
#[allow(unsafe_code)]
pub(crate) fn mask(bit: u64) -> u64 {
    let mask = bit.wrapping_neg();
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    {
        let mut mask = mask;
        // SAFETY: the block is empty.
        unsafe {
            core::arch::asm!("/* {0} */", inout(reg) mask, options(pure, nomem, nostack, preserves_flags));
        }
        mask
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    core::hint::black_box(mask)
}

/// Copies the words of `other` if `choice` is set. It is compiled once for each size of element.
#[inline(never)]
pub(crate) fn assign_words<V: AsRef<[u64]> + AsMut<[u64]>>(
    value: &mut V,
    other: &V,
    choice: Choice,
) {
    let mask = mask(choice.unwrap_u8().into());
    for (word, other) in value.as_mut().iter_mut().zip(other.as_ref()) {
        *word ^= mask & (*word ^ other);
    }
}

/// Exchanges two runs of words if `mask` is all ones, and leaves them if it is zero.
#[inline(always)]
pub(crate) fn swap_words(a: &mut [u64], b: &mut [u64], mask: u64) {
    for (a, b) in a.iter_mut().zip(b) {
        let change = mask & (*a ^ *b);
        *a ^= change;
        *b ^= change;
    }
}
