//! What the IFMA routines do to the limbs and the columns of one element.
//!
//! Every sum is taken modulo 2^64, as in a lane. The build proves that none is out of range when it
//! is used.

use core::ops::Range;

use super::Twin;
use crate::Field;
use crate::backend::vector::ifma::IfmaPrime;

#[inline(always)]
fn difference(a: [u64; 2], b: [u64; 2]) -> [u64; 2] {
    [a[0].wrapping_sub(b[0]), a[1].wrapping_sub(b[1])]
}

/// Adds the halves of `term(i)` to the columns i and i + 1, for each i of the range.
#[inline(always)]
fn add_terms(columns: &mut [u64], range: Range<usize>, term: impl Fn(usize) -> [u64; 2]) {
    for i in range {
        let [low, high] = term(i);
        columns[i] = columns[i].wrapping_add(low);
        columns[i + 1] = columns[i + 1].wrapping_add(high);
    }
}

/// The entries in one column of a row, and of the same row moved up by a limb.
#[inline(always)]
fn neighbours(row: &[u64], column: usize) -> [u64; 2] {
    let entry = |index: usize| row.get(index).copied().unwrap_or(0);
    [entry(column), entry(column.wrapping_sub(1))]
}

fn add_limbs(columns: &mut [u64], limbs: &[u64]) {
    columns.iter_mut().zip(limbs).for_each(|(column, &limb)| *column = column.wrapping_add(limb));
}

impl<P: IfmaPrime> Twin<P> {
    const TOP: usize = Self::LIMBS - 1;

    /// The low 52 bits of a term, and the rest in units of the next column.
    #[inline(always)]
    fn halves(a: u64, b: u64) -> [u64; 2] {
        let term = u128::from(a).wrapping_mul(b.into());
        [term as u64 & ((1 << 52) - 1), ((term >> 52) as u64) << (52 - P::WIDTH)]
    }

    /// (m + y)(n + x) − mn, which is mx + ny + xy.
    #[inline(always)]
    fn paired([m, n]: [u64; 2], [x, y]: [u64; 2]) -> [u64; 2] {
        difference(Self::halves(m.wrapping_add(y), n.wrapping_add(x)), Self::halves(m, n))
    }

    /// Adds `multiplier` times the entries of a row from `first` on.
    fn add_row(columns: &mut [u64], row: &[u64], multiplier: u64, first: usize) {
        add_terms(columns, first..row.len(), |i| Self::halves(row[i], multiplier));
    }

    /// Cuts each column of the range to the width, and adds what it cut to the next, all at once.
    pub(super) fn carry_range(columns: &mut [u64], range: Range<usize>) {
        let mut cut = 0;
        for column in &mut columns[range.clone()] {
            (*column, cut) = ((*column & P::MASK).wrapping_add(cut), *column >> P::WIDTH);
        }
        columns[range.end] = columns[range.end].wrapping_add(cut);
    }

    /// Adds the square term by term.
    pub(super) fn add_square(columns: &mut [u64], a: &P::Limbs) {
        let a = &a.as_ref()[..Self::LIMBS];
        a.iter().enumerate().for_each(|(i, &limb)| Self::add_row(&mut columns[i..], a, limb, 0));
    }

    /// Adds the product, by Karatsuba's method if the routines use it.
    pub(super) fn add_product(columns: &mut [u64], mut operands: [P::Limbs; 2]) {
        for operand in &mut operands[..P::CARRIED_OPERANDS] {
            Self::carry_range(operand.as_mut(), 0..Self::TOP);
        }
        add_limbs(columns, P::PRODUCT_BIAS);
        let [a, b] = operands.each_ref().map(|operand| operand.as_ref());
        if P::HALF == 0 {
            return Self::add_rows(columns, &a[..Self::LIMBS], &b[..Self::LIMBS]);
        }
        // If the upper half is a limb short, then a word of padding completes it.
        let [a_sum, b_sum] = operands.map(|mut sum| {
            let (low, high) = sum.as_mut().split_at_mut(P::HALF);
            add_limbs(low, high);
            Self::carry_range(low, 0..P::HALF - 1);
            sum
        });
        let parts = [[a, b], [&a[P::HALF..], &b[P::HALF..]], [a_sum.as_ref(), b_sum.as_ref()]];
        let [low, high, middle] = parts.map(|[a, b]| {
            let mut product = P::ZERO;
            Self::add_rows(product.as_mut(), &a[..P::HALF], &b[..P::HALF]);
            product
        });
        add_limbs(columns, low.as_ref());
        add_limbs(&mut columns[P::HALF..], middle.as_ref());
        add_limbs(&mut columns[2 * P::HALF..], high.as_ref());
        for (i, column) in columns[P::HALF..3 * P::HALF].iter_mut().enumerate() {
            *column = column.wrapping_sub(low.as_ref()[i]).wrapping_sub(high.as_ref()[i]);
        }
    }

    /// Adds the rows of a product, in pairs as far as the routines pair them.
    fn add_rows(columns: &mut [u64], a: &[u64], b: &[u64]) {
        for (row, &limb) in b.iter().enumerate() {
            let has_partner = row | 1 < b.len();
            let in_pairs = if has_partner { P::PAIRED_COLUMNS.saturating_sub(row) } else { 0 };
            Self::add_row(&mut columns[row..], a, limb, in_pairs);
            if row % 2 == 0 {
                add_terms(&mut columns[row..], 0..in_pairs.min(a.len() + 1), |i| {
                    let [x, y] = neighbours(a, i);
                    difference(Self::paired([limb, b[row + 1]], [x, y]), Self::halves(x, y))
                });
            }
        }
    }

    /// Folds the top limb of a sum down by its row, and carries.
    pub(super) fn carried(mut sum: P::Limbs) -> P::Limbs {
        Self::fold(&mut sum.as_mut()[..Self::LIMBS]);
        Self::carry_range(sum.as_mut(), 0..Self::TOP);
        sum
    }

    /// The columns that each stage of a reduction carries and multiplies: first Montgomery's steps from
    /// the bottom up, and then the folds from the top down.
    fn stages() -> impl Iterator<Item = Range<usize>> {
        let cut = |columns: Range<usize>, most: usize| {
            let end = columns.end;
            columns.step_by(most.max(1)).map(move |first| first..end.min(first + most))
        };
        let upper = Self::DIVIDED + Self::TOP..2 * Self::LIMBS - 1;
        // If the steps leave only the top limb, then one fold takes it.
        let lone = upper.is_empty().then(|| upper.clone());
        cut(0..Self::DIVIDED, P::STEP).chain(cut(upper, P::FOLD).rev()).chain(lone)
    }

    /// Makes columns ready for their reduction.
    pub(super) fn prepare(columns: &mut [u64]) {
        add_limbs(columns, P::REDUCTION_BIAS);
        Self::stages().take(1).for_each(|stage| Self::carry_range(columns, stage));
    }

    /// Reduces columns that are ready for it.
    pub(super) fn reduced(columns: &mut [u64]) -> P::Limbs {
        for (index, stage) in Self::stages().enumerate() {
            if index > 0 {
                Self::carry_range(columns, stage.clone());
            }
            if stage.start >= Self::DIVIDED {
                Self::fold(&mut columns[stage.start - Self::TOP..=stage.end]);
                continue;
            }
            for row in stage.step_by(2) {
                let quotients = [columns[row], columns[row + 1]];
                let term = |i| Self::paired(quotients, neighbours(P::FACTOR, i));
                add_terms(&mut columns[row + P::STEP..], 0..P::FACTOR.len() + 1, term);
            }
        }
        let mut result = P::ZERO;
        result.as_mut()[..Self::LIMBS].copy_from_slice(&columns[Self::DIVIDED..][..Self::LIMBS]);
        Self::carry_range(result.as_mut(), 0..Self::TOP);
        result
    }

    /// Replaces the top limb and each column above it by its multiple of a row. The last of these
    /// columns and the last digit of p stay out of the pairs.
    fn fold(columns: &mut [u64]) {
        let (count, top) = (columns.len() - Self::TOP, core::mem::take(&mut columns[Self::TOP]));
        let (limbs, above) = columns.split_at_mut(Self::LIMBS);
        let multiplier = |index: usize| if index == 0 { top } else { above[index - 1] };
        let last_digit = (P::Integers::BITS - 1) / P::WIDTH;
        for (index, row) in P::ROWS.chunks_exact(Self::TOP).take(count).enumerate() {
            let has_partner = index | 1 < count - 1;
            let in_pairs = if has_partner { last_digit } else { 0 };
            Self::add_row(limbs, row, multiplier(index), in_pairs);
            if index % 2 == 0 {
                add_terms(limbs, 0..in_pairs, |i| {
                    let next_row = &P::ROWS[(index + 1) * Self::TOP..];
                    Self::paired([multiplier(index), multiplier(index + 1)], [row[i], next_row[i]])
                });
            }
        }
    }
}
