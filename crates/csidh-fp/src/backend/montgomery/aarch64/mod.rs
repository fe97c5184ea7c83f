//! Routines for aarch64. `macros.s` has the algorithms.
//!
//! They use only the base instruction set, so they have no safety condition, and are `unsafe` only
//! to share the dispatch of x86-64. They keep the contracts of their namesakes in the portable
//! backend.

use core::arch::asm;

use super::{Out, Wide, karatsuba_pays};
use crate::modulus::{Constants, Modulus, Prime};

pub(crate) fn is_supported() -> bool {
    true
}

/// Assembles `$code` for `N` limbs. The macros are purged again because the assembler's names
/// outlive the block.
macro_rules! routine {
    ([$($code:literal),+ $(,)?], $($operands:tt)*) => {
        asm!(
            ".set .LN, {limbs}",
            ".set .Lat, 0",
            ".set .Lwidth, .LN",
            include_str!("../strips.s"),
            include_str!("macros.s"),
            $($code,)+
            ".irp name, strips, limbs, pair, bank, link, chain, each, combine, \
             subtract_if_possible, stream, add_back, negate_under, ripple, difference, cells, \
             lead, low_cell, low_halves, first_low_halves, high_cell, row, factor_row, absorb_pair, \
             close_strip, product_strip, square_strip, quotient_row, reduce_strip, reduction",
            ".purgem \\name",
            ".endr",
            limbs = const N,
            $($operands)*
            out("x4") _, out("x5") _, out("x6") _, out("x7") _, out("x8") _, out("x9") _,
            out("x10") _, out("x11") _, out("x12") _, out("x13") _, out("x14") _, out("x15") _,
            out("x16") _, out("x17") _,
            options(nostack),
        )
    };
}

/// A routine made of rows, which takes every register that it may.
macro_rules! row_routine {
    ($code:tt, $($operands:tt)*) => {
        routine!(
            $code,
            $($operands)*
            out("x1") _, out("x2") _, out("x20") _, out("x21") _, out("x22") _, out("x23") _,
            out("x24") _, out("x25") _, out("x27") _, out("x28") _, out("x30") _,
        )
    };
}

// After the macros, which it uses.
mod karatsuba;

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
                ".if .LN > 8",
                "    strips 4, stream adds, adcs, left, right",
                "    difference result, modulus",
                ".else",
                "    combine adds, adcs, left, right",
                "    bank ld, u, modulus",
                "    subtract_if_possible",
                ".endif",
            ],
            in("x0") sum, inout("x1") a => _, inout("x2") b => _, in("x3") p,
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
            ["difference left, right"],
            in("x0") difference, inout("x1") a => _, inout("x2") b => _, in("x3") p,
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
                "    difference result, modulus",
                ".else",
                "    bank ld, t, result",
                "    bank ld, u, modulus",
                "    subtract_if_possible",
                ".endif",
            ],
            in("x0") a, in("x3") p, out("x1") _, out("x2") _,
        );
    }
}

#[inline(always)]
pub(super) unsafe fn mul_add_wide<const N: usize>(sum: &mut Wide<N>, a: &[u64; N], b: &[u64; N]) {
    if const { karatsuba_pays(N) } {
        let mut wide = [[0; N]; 2];
        karatsuba::product(&mut wide, a, b);
        let carry = karatsuba::add_to(&mut sum[0], &wide[0], 0);
        karatsuba::add_to(&mut sum[1], &wide[1], carry);
        return;
    }
    // SAFETY: reads N limbs of `a` and `b`, and reads and writes the 2N limbs of `sum`.
    unsafe {
        row_routine!(
            ["strips 8, product_strip 1"],
            inout("x26") sum => _, in("x0") a, in("x3") b,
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
    // N limbs of `result`.
    unsafe {
        row_routine!(
            [
                "reduction {skipped}",
                ".if .LN > 8",
                "    difference wide, modulus",
                ".else",
                "    .set .Lat, 0",
                "    subtract_if_possible",
                ".endif",
            ],
            skipped = const Constants::<P, N>::SKIPPED_LIMBS,
            in("x0") result, inout("x26") wide => _, in("x3") p,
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
        let mut wide = [[0; N]; 2];
        karatsuba::product(&mut wide, a, b);
        // SAFETY: there is no condition.
        return unsafe { reduce::<P, N>(product, &mut wide) };
    }
    let mut wide = Out::<Wide<N>>::uninit();
    // SAFETY: reads N limbs of `a` and `b`, and writes all 2N limbs of `wide`, each before it
    // reads it.
    unsafe {
        row_routine!(
            ["strips 8, product_strip 0"],
            inout("x26") &mut wide => _, in("x0") a, in("x3") b,
        );
        reduce::<P, N>(product, wide.assume_init_mut());
    }
}

#[inline(always)]
pub(super) unsafe fn square<P: Prime<N>, const N: usize>(square: &mut Out<[u64; N]>, a: &[u64; N]) {
    let mut wide = Out::<Wide<N>>::uninit();
    // SAFETY: as in `mul`.
    unsafe {
        row_routine!(
            ["strips 8, square_strip"],
            inout("x26") &mut wide => _, in("x3") a, out("x0") _,
        );
        reduce::<P, N>(square, wide.assume_init_mut());
    }
}
