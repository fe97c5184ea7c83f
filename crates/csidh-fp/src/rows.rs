//! Rows of independent products and sums of products, which use as many ways as the field has.

use core::mem::MaybeUninit;
use core::ops::Range;

use crate::backend::in_place::{loose_sub_into, mul_into, square_into, values, values_mut};
use crate::element::Element;
use crate::field::{MAX_TERMS, ways_for};
use crate::{Field, FieldElement, Operand};

/// Cuts `0..count` into the ranges that one routine takes.
#[inline(always)]
fn for_each_call<F: Field>(count: usize, mut work: impl FnMut(Range<usize>)) {
    let mut first = 0;
    while first < count {
        let end = first + ways_for::<F>(count - first);
        work(first..end);
        first = end;
    }
}

/// Collects one operand for each index of a range. Entries beyond its length are never read.
#[inline(always)]
fn operands<'a, F: Field>(
    indices: &Range<usize>,
    operand: impl Fn(usize) -> &'a Operand<F>,
) -> [&'a Operand<F>; 4] {
    let mut operands = [operand(indices.start); 4];
    if const { F::WAYS > 1 } {
        for way in 1..indices.len() {
            operands[way] = operand(indices.start + way);
        }
    }
    operands
}

/// Sets element i of `row` to `a(i)` · `b(i)`. 1M each.
#[inline(always)]
pub fn set_products<'a, F: Field, S>(
    row: &mut [Element<F, S>],
    a: impl Fn(usize) -> &'a Operand<F>,
    b: impl Fn(usize) -> &'a Operand<F>,
) {
    for_each_call::<F>(row.len(), |indices| {
        mul_into(&mut row[indices.clone()], &operands(&indices, &a), &operands(&indices, &b));
    });
}

/// Sets element i of `row` to `a(i)`². 1S each.
#[inline(always)]
pub fn set_squares<'a, F: Field, S>(
    row: &mut [Element<F, S>],
    a: impl Fn(usize) -> &'a Operand<F>,
) {
    for_each_call::<F>(row.len(), |indices| {
        square_into(&mut row[indices.clone()], &operands(&indices, &a))
    });
}

/// A term of a sum. It costs half a multiplication, because only the whole sum is reduced.
#[derive(Debug)]
pub enum Term<'a, F: Field> {
    /// a · b.
    Product(&'a Operand<F>, &'a Operand<F>),
    /// (a − b)(c − d), of [a, b] and [c, d].
    Differences([&'a FieldElement<F>; 2], [&'a FieldElement<F>; 2]),
}

/// Sets element i of `row` to the sum of `term(i, j)` for j below `len(i)`.
#[inline(always)]
pub fn set_sums<'a, F: Field>(
    row: &mut [FieldElement<F>],
    len: impl Fn(usize) -> usize,
    term: impl Fn(usize, usize) -> Term<'a, F>,
) {
    sums(row, true, len, term);
}

/// Adds to element i of `row` the sum of `term(i, j)` for j below `len(i)`.
#[inline(always)]
pub fn add_sums<'a, F: Field>(
    row: &mut [FieldElement<F>],
    len: impl Fn(usize) -> usize,
    term: impl Fn(usize, usize) -> Term<'a, F>,
) {
    sums(row, false, len, term);
}

/// Sums that share a call of a routine all take as long as the longest. The shorter ones are padded
/// with zero terms.
#[inline(always)]
fn sums<'a, F: Field>(
    row: &mut [FieldElement<F>],
    from_zero: bool,
    len: impl Fn(usize) -> usize,
    term: impl Fn(usize, usize) -> Term<'a, F>,
) {
    let zero = &Operand::<F>::ZERO;
    for_each_call::<F>(row.len(), |indices| {
        let width = indices.len().min(F::WAYS);
        let (mut lens, mut longest) = ([0; 4], 0);
        for way in 0..width {
            lens[way] = len(indices.start + way);
            longest = longest.max(lens[way]);
        }
        assert!(longest <= MAX_TERMS, "a sum has too many terms");
        F::sum_products(values_mut(&mut row[indices.clone()]), from_zero, |sums| {
            for j in 0..longest {
                let (mut a, mut b, mut room) =
                    ([zero; 4], [zero; 4], [[MaybeUninit::uninit(); 2]; 4]);
                for (way, [first, second]) in room[..width].iter_mut().enumerate() {
                    if j < lens[way] {
                        (a[way], b[way]) = match term(indices.start + way, j) {
                            Term::Product(x, y) => (x, y),
                            Term::Differences([s, t], [u, v]) => {
                                (loose_sub_into(first, s, t), loose_sub_into(second, u, v))
                            }
                        };
                    }
                }
                F::add_products(sums, values(&a), values(&b));
            }
        });
    });
}
