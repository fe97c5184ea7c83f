//! The proof that a prime's kernels are exact on every input.
//!
//! Each kernel is followed with a bound on the magnitude of every limb in place of its value. The
//! bounds come from an invariant that all elements satisfy, and the proof shows that no accumulator
//! leaves its range and that the results satisfy the invariant again. `docs/vector-backends.md` has the argument.

use std::collections::BTreeMap;
use std::mem::take;
use std::ops::Range;

use super::layout::{Layout, Terms};
use super::montgomery::step_grid;
use super::product::passes;
use super::radix::{Radix, power_of_two};
use crate::{Inexact, MAX_TERMS, require};

/// Every integer up to this one is a double.
const EXACT: u128 = 1 << 53;

/// The relative error of one rounding.
const EPSILON: f64 = f64::EPSILON / 2.0;

/// Covers the roundings in this file's own floating-point bounds, which are far smaller.
const MARGIN: f64 = 1.0 + 1e-9;

type Result<T> = std::result::Result<T, Inexact>;

/// What holds of every carried element.
#[derive(Clone, Copy, Debug)]
pub(super) struct Invariant {
    /// The largest magnitude of each limb but the top one.
    pub(super) limb: u128,
    /// The largest magnitude of the top limb.
    pub(super) top: u128,
    /// Whether a factor may be the sum of two such elements, without a carry.
    pub(super) loose: bool,
}

/// A layout whose kernels are exact.
#[derive(Debug)]
pub(super) struct ProvedLayout {
    pub(super) layout: Layout,
    /// How many products may be added to carried columns before they are carried or reduced.
    pub(super) products_per_carry: usize,
}

/// The choices under which all of a prime's kernels are exact.
#[derive(Debug)]
pub(super) struct Proof {
    pub(super) invariant: Invariant,
    /// One element to a vector first, then two and four.
    pub(super) layouts: Vec<ProvedLayout>,
}

impl Proof {
    /// Tries factors without a carry first, and elements below p before those below 2p or 4p.
    pub(super) fn new(radix: &Radix) -> Result<Self> {
        let half = 1 << (radix.width - 1);
        let mut outcome = Err(Inexact::Result);
        for (loose, multiple) in [true, false].into_iter().flat_map(|l| [(l, 1), (l, 2), (l, 4)]) {
            let (limb, top) = (half + (half >> 8), multiple * radix.top_of_p() + 1);
            let bounds = Bounds { radix, invariant: Invariant { limb, top, loose } };
            outcome = outcome.or_else(|_| bounds.prove());
        }
        outcome
    }
}

/// The terms of each accumulator, by its pass and its column.
type Accumulators = BTreeMap<(usize, usize), Vec<u128>>;

/// Bounds on the columns of a product, and on the high accumulators that are not yet added to them.
#[derive(Clone)]
struct Columns {
    low: Vec<u128>,
    high: Vec<u128>,
}

impl Columns {
    fn zero(layout: Layout) -> Self {
        Self { low: vec![0; 2 * layout.limbs], high: vec![0; 2 * layout.limbs] }
    }
}

/// The magnitudes that a kernel's values can reach.
struct Bounds<'a> {
    radix: &'a Radix,
    invariant: Invariant,
}

impl Bounds<'_> {
    fn prove(&self) -> Result<Proof> {
        require(self.invariant.top < self.half(), Inexact::Top)?;
        self.addition()?;
        let limbs = self.radix.limbs;
        let prove_layout = |ways| {
            let keeps_highs = self.radix.montgomery.columns > 0;
            let layout = |coarseness| self.layout(Layout { limbs, ways, coarseness, keeps_highs });
            // A product and a reduction that share their accumulators must agree on the last place.
            if keeps_highs { layout(0) } else { layout(0).or_else(|_| layout(1)) }
        };
        let all_ways = [1, 2, 4].into_iter().filter(|&ways| ways <= Layout::widest(limbs));
        let layouts = all_ways.map(prove_layout).collect::<Result<_>>()?;
        Ok(Proof { invariant: self.invariant, layouts })
    }

    /// A square must be exact, and so must a sum of any number of products up to [`MAX_TERMS`].
    fn layout(&self, layout: Layout) -> Result<ProvedLayout> {
        self.reduction(layout, self.product(layout, Terms::Triangle)?)?;
        let product = self.product(layout, Terms::Rectangle)?;
        let sum = |products_per_carry: usize| {
            let mut columns = Columns::zero(layout);
            columns.low[self.radix.montgomery.columns..][..layout.limbs]
                .copy_from_slice(&self.element(1));
            for count in 1..=MAX_TERMS {
                for (index, (&low, &high)) in product.low.iter().zip(&product.high).enumerate() {
                    columns.low[index] += low;
                    self.add_high(layout, &mut columns, index, high)?;
                }
                if count % products_per_carry == 0 || count == MAX_TERMS {
                    // The bounds only grow between two carries, so this covers the shorter sums.
                    self.reduction(layout, columns.clone())?;
                    self.settle(&mut columns, 0..2 * layout.limbs - 1);
                    self.carry(&mut columns.low, 0)?;
                }
            }
            Ok(())
        };
        sum(1)?;
        let products_per_carry =
            (2..=8).take_while(|&count| sum(count).is_ok()).last().unwrap_or(1);
        Ok(ProvedLayout { layout, products_per_carry })
    }

    fn half(&self) -> u128 {
        1 << (self.radix.width - 1)
    }

    /// The limbs of a sum of this many carried elements.
    fn element(&self, count: u128) -> Vec<u128> {
        let mut limbs = vec![count * self.invariant.limb; self.radix.limbs];
        limbs[self.radix.limbs - 1] = count * self.invariant.top;
        limbs
    }

    /// Adds to `columns` what one accumulator makes of these terms. Unless the layout keeps high
    /// parts apart, they go into the next column at once.
    fn accumulate(
        &self,
        layout: Layout,
        columns: &mut Columns,
        index: usize,
        terms: &[u128],
    ) -> Result<()> {
        let low = terms.len() as u128 * (1 << (self.radix.width + layout.coarseness - 1));
        columns.low[index] += low;
        self.add_high(layout, columns, index, terms.iter().sum::<u128>() + low)?;
        if !layout.keeps_highs {
            self.settle(columns, index..index + 1);
        }
        Ok(())
    }

    fn add_high(
        &self,
        layout: Layout,
        columns: &mut Columns,
        index: usize,
        high: u128,
    ) -> Result<()> {
        columns.high[index] += high;
        require(
            columns.high[index] < 1 << (51 + self.radix.width + layout.coarseness),
            Inexact::High,
        )
    }

    /// Moves the high parts of these columns into the next ones.
    fn settle(&self, columns: &mut Columns, range: Range<usize>) {
        range.for_each(|index| {
            columns.low[index + 1] += take(&mut columns.high[index]) >> self.radix.width
        });
    }

    /// The columns of one product of two factors. Each pass has accumulators of its own.
    fn product(&self, layout: Layout, terms: Terms) -> Result<Columns> {
        let factor = self.element(if self.invariant.loose { 2 } else { 1 });
        let (pass, mut accumulators) = (passes(layout), Accumulators::new());
        for (i, multiplier) in factor.iter().enumerate() {
            for (j, limb) in factor.iter().enumerate() {
                let term = match terms {
                    Terms::Triangle if j < i => continue,
                    Terms::Triangle if j > i => 2 * multiplier * limb,
                    _ => multiplier * limb,
                };
                accumulators.entry((pass(i, j), i + j)).or_default().push(term);
            }
        }
        let mut columns = Columns::zero(layout);
        self.accumulate_all(layout, &mut columns, accumulators)?;
        Ok(columns)
    }

    fn accumulate_all(
        &self,
        layout: Layout,
        columns: &mut Columns,
        all: Accumulators,
    ) -> Result<()> {
        all.into_iter()
            .try_for_each(|((_, index), terms)| self.accumulate(layout, columns, index, &terms))
    }

    /// The columns that the steps of Montgomery's reduction leave.
    fn montgomery(&self, layout: Layout, mut columns: Columns) -> Result<Vec<u128>> {
        let montgomery = &self.radix.montgomery;
        for step in montgomery.steps() {
            self.settle(&mut columns, step.clone());
            let mut quotient = [&columns.low[step.clone()], &[0]].concat();
            self.carry(&mut quotient, 0)?;
            columns.low[step.end] += quotient[step.len()];
            let pass = step_grid(layout, self.radix, &step, Vec::new()).passes();
            let mut accumulators = Accumulators::new();
            for (i, multiplier) in quotient[..step.len()].iter().enumerate() {
                for (j, limb) in self.radix.factor.iter().enumerate() {
                    let place = (pass(i, j), step.start + montgomery.step + i + j);
                    accumulators
                        .entry(place)
                        .or_default()
                        .push(multiplier * u128::from(limb.unsigned_abs()));
                }
            }
            self.accumulate_all(layout, &mut columns, accumulators)?;
        }
        self.settle(&mut columns, montgomery.columns..2 * layout.limbs - 1);
        Ok(columns.low.split_off(montgomery.columns))
    }

    /// Carries the limbs from `first` on. The top one must be too small to carry anything out.
    fn carry(&self, limbs: &mut [u128], first: usize) -> Result<()> {
        require(limbs.iter().all(|&limb| limb <= EXACT), Inexact::Column)?;
        let mut carried = 0;
        for limb in &mut limbs[first..] {
            (*limb, carried) =
                (self.half().min(*limb) + carried, (*limb + self.half()) >> self.radix.width);
        }
        require(carried == 0, Inexact::Top)
    }

    /// The magnitude of the estimated quotient of these limbs by p, and how far from zero the
    /// remainder can be, as a multiple of p. A term of the estimate is rounded at most `depth` times.
    fn quotient(&self, limbs: &[u128], depth: usize) -> (u128, f64) {
        let Radix { limbs: count, width, ref fractions, .. } = *self.radix;
        let estimate: f64 =
            limbs.iter().zip(fractions).map(|(&limb, f)| limb as f64 * f.abs()).sum();
        // A fraction was cut off, and then rounded.
        let last_place = power_of_two(-Radix::FRACTION_BITS);
        let cut_off = limbs.iter().sum::<u128>() as f64 * last_place;
        let rounding = (depth + 2) as f64 * EPSILON * estimate;
        // The limbs without a fraction lie below limb `count` − 2, and sum to under twice their last.
        let ignored = match count {
            ..=2 => 0.0,
            _ => {
                2.0 * EXACT as f64
                    * power_of_two(-(width as i32))
                    * (fractions[count - 2] + last_place)
            }
        };
        let remainder = (0.5 + cut_off + rounding + ignored) * MARGIN;
        ((estimate * MARGIN + remainder).ceil() as u128, remainder)
    }

    /// Shows that a result satisfies the invariant, from its limbs before their carry and from its
    /// value, which is at most `remainder` times p.
    fn result(&self, mut limbs: Vec<u128>, remainder: f64) -> Result<()> {
        limbs.push(0);
        let count = self.radix.limbs;
        let incoming =
            if count > 1 { (limbs[count - 2] + self.half()) >> self.radix.width } else { 0 };
        self.carry(&mut limbs, 0)?;
        require(
            limbs[..count - 1].iter().all(|&limb| limb <= self.invariant.limb),
            Inexact::Result,
        )?;
        // The lower limbs are together worth less than one unit of the top limb.
        let top = (remainder * self.radix.top_of_p() as f64 * MARGIN).ceil() as u128 + 1;
        require(top <= self.invariant.top, Inexact::Result)?;
        // A reduction knows the top limb only modulo 2^width, and this makes it unique. In an
        // addition it shows that nothing is carried into the padding.
        require(top + incoming < self.half(), Inexact::Top)
    }

    fn reduction(&self, layout: Layout, columns: Columns) -> Result<()> {
        let (layout, limbs) = (layout.for_reduction(), layout.limbs);
        let mut columns = self.montgomery(layout, columns)?;
        self.carry(&mut columns, layout.first_folded() * layout.span())?;
        // Two sums take the vectors in turn, and up to three additions join them.
        let depth = layout.vectors(limbs + 2).div_ceil(2) + 1 + 3;
        let (quotient, remainder) = self.quotient(&columns, depth);
        require(quotient <= EXACT, Inexact::Column)?;

        let mut multipliers = columns.split_off(limbs);
        multipliers.push(quotient);
        // A fold adds its high parts at once, in any layout.
        let layout = Layout { keeps_highs: false, ..layout };
        let mut folded = Columns::zero(layout);
        folded.low[..limbs].copy_from_slice(&columns);
        let mut terms = Vec::new();
        for index in 0..limbs {
            let entries = self.radix.rows.iter().map(|row| u128::from(row[index].unsigned_abs()));
            terms.clear();
            terms.extend(entries.zip(&multipliers).map(|(entry, multiplier)| entry * multiplier));
            self.accumulate(layout, &mut folded, index, &terms)?;
        }
        folded.low.truncate(limbs);
        self.result(folded.low, remainder)
    }

    /// A carried sum must also be strictly between −p and p, which the zero test relies on. In every
    /// layout its estimate has two terms that are not zero.
    fn addition(&self) -> Result<()> {
        let mut limbs = self.element(2);
        let (quotient, remainder) = self.quotient(&limbs, 2);
        require(remainder < 1.0, Inexact::Result)?;
        for (limb, digit) in limbs.iter_mut().zip(self.radix.minus_p()) {
            *limb += quotient * u128::from(digit.unsigned_abs());
        }
        self.result(limbs, remainder)
    }
}
