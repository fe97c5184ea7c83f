//! Routines for x86-64 with MULX, ADCX and ADOX. `macros.s` has the algorithms.
//!
//! Every function here needs a processor with BMI2 and ADX; that is their only safety condition.
//! They keep the contracts of their namesakes in the portable backend.

use core::arch::asm;

use super::{Out, Wide, karatsuba_pays};
use crate::modulus::{Constants, Modulus, Prime};

pub(crate) fn is_supported() -> bool {
    cpufeatures::new!(adx, "bmi2", "adx");
    // Valgrind runs these instructions, but hides them from CPUID.
    #[cfg(feature = "valgrind")]
    if crate::valgrind::is_running() {
        return true;
    }
    adx::get()
}

/// Assembles `$code` for `N` limbs. The macros are purged again because the assembler's names
/// outlive the block.
macro_rules! routine {
    ([$($code:literal),+ $(,)?], $($operands:tt)*) => {
        asm!(
            ".set .LN, {limbs}",
            include_str!("../strips.s"),
            include_str!("macros.s"),
            $($code,)+
            ".irp name, begin, finish, gather, scatter, stream, strips, limbs, cell, cells, row, \
             strip_row, absorb, product_strip, triangle_strip, diagonal, carry_into, \
             distance, karatsuba, quotient_row, reduce_strip, reduction, \
             correct, difference",
            ".purgem \\name",
            ".endr",
            limbs = const N,
            $($operands)*
            out("rax") _, out("r8") _, out("r9") _, out("r10") _, out("r11") _,
            out("r12") _, out("r13") _, out("r14") _, out("r15") _,
        )
    };
}

#[inline(always)]
pub(super) unsafe fn add<const N: usize>(
    sum: &mut Out<[u64; N]>,
    a: &[u64; N],
    b: &[u64; N],
    p: &Modulus<N>,
) {
    // SAFETY: reads N limbs of `a`, `b` and `p`, and writes N limbs of `sum`.
    unsafe {
        routine!(
            [
                "xor eax, eax",
                ".if .LN > 8",
                "    stream adc, rsi, rdi, rdx",
                "    difference rsi, rcx",
                ".else",
                "    gather mov, .LN, rdi",
                "    gather adc, .LN, rdx",
                "    correct sbb, cmovc",
                ".endif",
            ],
            in("rsi") sum, in("rdi") a, in("rdx") b, in("rcx") p,
        );
    }
}

#[inline(always)]
pub(super) unsafe fn sub<const N: usize>(
    difference: &mut Out<[u64; N]>,
    a: &[u64; N],
    b: &[u64; N],
    p: &Modulus<N>,
) {
    // SAFETY: reads N limbs of `a`, `b` and `p`, and writes N limbs of `difference`.
    unsafe {
        routine!(
            [
                ".if .LN > 8",
                "    difference rdi, rdx",
                ".else",
                "    xor eax, eax",
                "    gather mov, .LN, rdi",
                "    gather sbb, .LN, rdx",
                // With a spare bit, adding p carries exactly when the subtraction borrowed.
                "    correct adc, cmovnc",
                ".endif",
            ],
            in("rsi") difference, in("rdi") a, in("rdx") b, in("rcx") p,
        );
    }
}

#[inline(always)]
pub(super) unsafe fn reduce_once<const N: usize>(a: &mut [u64; N], p: &Modulus<N>) {
    // SAFETY: reads N limbs of `p`, and reads and writes N limbs of `a`.
    unsafe {
        routine!(
            [
                ".if .LN > 8",
                "    difference rsi, rcx",
                ".else",
                "    xor eax, eax",
                "    gather mov, .LN, rsi",
                "    gather sbb, .LN, rcx",
                "    gather cmovc, .LN, rsi",
                "    scatter .LN, rsi",
                ".endif",
            ],
            in("rsi") a, in("rcx") p,
        );
    }
}

/// Computes a · b from three products of halves, for even N. It uses the second half of `room` as
/// scratch space.
#[inline(never)]
unsafe fn karatsuba<'a, const N: usize>(
    room: &'a mut Out<[Wide<N>; 2]>,
    a: &[u64; N],
    b: &[u64; N],
) -> &'a mut Wide<N> {
    // SAFETY: reads N limbs of `a` and `b`, and writes all 4N limbs of `room`, each before it
    // reads it. It restores rbx, rbp and the stack.
    unsafe {
        routine!(
            [".set .LN, .LN / 2", "karatsuba"],
            inout("rdi") &mut *room => _, inout("rsi") a => _, inout("rcx") b => _, out("rdx") _,
        );
        &mut room.assume_init_mut()[0]
    }
}

#[inline(always)]
pub(super) unsafe fn mul_add_wide<const N: usize>(sum: &mut Wide<N>, a: &[u64; N], b: &[u64; N]) {
    if const { karatsuba_pays(N) } {
        // SAFETY: reads the 2N limbs of the product, and reads and writes those of `sum`.
        return unsafe {
            routine!(
                [".set .LN, 2 * .LN", "xor eax, eax", "stream adc, rdi, rdi, rsi"],
                in("rdi") sum, in("rsi") karatsuba(&mut Out::uninit(), a, b),
            );
        };
    }
    // SAFETY: reads N limbs of `a` and `b`, and reads and writes the 2N limbs of `sum`.
    // `finish` restores rbx, rbp and the stack.
    unsafe {
        routine!(
            ["begin", "strips 8, product_strip 1", "finish"],
            in("rdi") sum, in("rsi") a, in("rcx") b, out("rdx") _,
        );
    }
}

#[inline(always)]
pub(super) unsafe fn reduce<P: Prime<N>, const N: usize>(
    result: &mut Out<[u64; N]>,
    wide: &mut Wide<N>,
) {
    let p = &Constants::<P, N>::MODULUS;
    // SAFETY: reads the N + 1 words of `p`, reads and writes the 2N limbs of `wide`, and writes
    // N limbs of `result`. `finish` restores rbx, rbp and the stack.
    unsafe {
        routine!(
            [
                "begin",
                "reduction {skipped}",
                ".if .LN > 8",
                "    difference rdi+8*.LN, rcx",
                ".else",
                "    correct sbb, cmovc",
                ".endif",
                "finish",
            ],
            skipped = const Constants::<P, N>::SKIPPED_LIMBS,
            in("rsi") result, in("rdi") wide, in("rcx") p, out("rdx") _,
        );
    }
}

#[inline(always)]
pub(super) unsafe fn mul<P: Prime<N>, const N: usize>(
    product: &mut Out<[u64; N]>,
    a: &[u64; N],
    b: &[u64; N],
) {
    if const { karatsuba_pays(N) } {
        // SAFETY: the caller vouches for the processor.
        return unsafe { reduce::<P, N>(product, karatsuba(&mut Out::uninit(), a, b)) };
    }
    let mut wide = Out::<Wide<N>>::uninit();
    // SAFETY: reads N limbs of `a` and `b`, and writes all 2N limbs of `wide`, each before it
    // reads it. `finish` restores rbx, rbp and the stack.
    unsafe {
        routine!(
            ["begin", "strips 8, product_strip 0", "finish"],
            in("rdi") &mut wide, in("rsi") a, in("rcx") b, out("rdx") _,
        );
        reduce::<P, N>(product, wide.assume_init_mut());
    }
}

#[inline(always)]
pub(super) unsafe fn square<P: Prime<N>, const N: usize>(square: &mut Out<[u64; N]>, a: &[u64; N]) {
    let mut wide = Out::<Wide<N>>::uninit();
    // SAFETY: as in `mul`.
    unsafe {
        routine!(
            ["begin", "strips 8, triangle_strip", "diagonal", "finish"],
            in("rdi") &mut wide, in("rsi") a, out("rdx") _,
        );
        reduce::<P, N>(square, wide.assume_init_mut());
    }
}
