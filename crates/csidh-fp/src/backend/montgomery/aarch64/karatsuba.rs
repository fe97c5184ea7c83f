//! One level of Karatsuba's method above the rows, for an even limb count.

use core::arch::asm;

use super::Wide;

/// a · b from three products of halves. The middle term is a0 b0 + a1 b1 + (a0 − a1)(b1 − b0).
#[inline(never)]
pub(super) fn product<const N: usize>(product: &mut Wide<N>, a: &[u64; N], b: &[u64; N]) {
    let ((a0, a1), (b0, b1)) = (a.split_at(N / 2), b.split_at(N / 2));
    let (mut distances, mut middle) = ([0; N], [0; N]);
    let (of_a, of_b) = distances.split_at_mut(N / 2);
    let negative = distance::<N>(of_a, a0, a1) ^ distance::<N>(of_b, b1, b0);

    let [low, high] = product;
    half_product(low, a0, b0);
    half_product(high, a1, b1);
    half_product(&mut middle, of_a, of_b);

    // If negative, the last product is complemented, and the first carry completes its negation.
    middle.iter_mut().for_each(|limb| *limb ^= negative);
    let mut top = negative.wrapping_add(add_to(&mut middle, low, negative & 1));
    top = top.wrapping_add(add_to(&mut middle, high, 0));

    let above = product.as_flattened_mut()[N / 2..].split_first_chunk_mut();
    let (centre, last_quarter) = above.expect("three quarters remain");
    top = top.wrapping_add(add_to(centre, &middle, 0));
    // In Rust, LLVM may turn the addition of a lone carry into a branch.
    // SAFETY: reads and writes N/2 limbs of `last_quarter`, which has at least so many.
    unsafe {
        routine!(
            [".set .LN, .LN / 2", "strips 4, ripple x3"],
            in("x0") last_quarter.as_mut_ptr(), in("x3") top,
        );
    }
}

/// Adds `term` and a carry of 0 or 1 to `sum`, and returns the carry out.
#[inline(always)]
pub(super) fn add_to<const N: usize>(sum: &mut [u64; N], term: &[u64; N], mut carry: u64) -> u64 {
    // SAFETY: reads N limbs of `term`, and reads and writes N limbs of `sum`.
    unsafe {
        routine!(
            ["cmp x3, 1", "strips 4, stream adcs, adcs, result, right", "adc x3, xzr, xzr"],
            in("x0") sum, in("x2") term, inout("x3") carry,
        );
    }
    carry
}

/// Writes |left − right| of two halves, and returns all ones if the difference is negative.
#[inline(always)]
fn distance<const N: usize>(distance: &mut [u64], left: &[u64], right: &[u64]) -> u64 {
    assert!(distance.len() == N / 2 && left.len() == N / 2 && right.len() == N / 2);
    let negative;
    // SAFETY: reads N/2 limbs of `left` and `right`, and writes N/2 limbs of `distance`.
    unsafe {
        routine!(
            [
                ".set .LN, .LN / 2",
                "strips 4, stream subs, sbcs, left, right",
                "sbc x3, xzr, xzr",
                "strips 4, negate_under x3",
            ],
            in("x0") distance.as_mut_ptr(), in("x1") left.as_ptr(), in("x2") right.as_ptr(),
            out("x3") negative,
        );
    }
    negative
}

/// The schoolbook product of two halves.
#[inline(never)]
fn half_product<const N: usize>(product: &mut [u64; N], a: &[u64], b: &[u64]) {
    assert!(a.len() == N / 2 && b.len() == N / 2);
    // SAFETY: reads N/2 limbs of `a` and `b`, and writes at most N limbs of `product`.
    unsafe {
        row_routine!(
            [".set .LN, .LN / 2", "strips 8, product_strip 0"],
            inout("x26") product => _, in("x0") a.as_ptr(), in("x3") b.as_ptr(),
        );
    }
}
