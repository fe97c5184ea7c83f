//! What each piece of an action costs.
//!
//! The formulas follow the code in `csidh-curve` and `csidh-isogeny`, and tests check their numbers
//! of multiplications and squarings against the counted ones. Additions, exponentiations and the
//! steps of odd radical walks are approximate.
//!
//! A *row* is a list of independent products. A backend with several ways computes a row in as few
//! calls as it can, so a row is priced by those calls. A call costs the same whether or not one of
//! its ways is idle.

use std::ops::Range;

use crate::{Codomain, Factor, Group, Split};

/// The prices of field operations.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weights {
    /// A multiplication.
    pub mul: f64,
    /// A squaring.
    pub sqr: f64,
    /// An addition or subtraction.
    pub add: f64,
    /// A product that is added to a sum unreduced.
    pub product: f64,
    /// The reduction of such a sum.
    pub reduction: f64,
    /// A Legendre symbol.
    pub legendre: f64,
    /// The prices of a call of the backend on two ways and on four, relative to a call on one.
    /// With only two ways, the second price is twice the first. `None` means that products are
    /// computed one at a time.
    pub wide_calls: Option<[f64; 2]>,
}

impl Weights {
    /// Weights that count multiplications and squarings (M + S), as the papers do.
    pub const COUNT: Self = Self {
        mul: 1.0,
        sqr: 1.0,
        add: 0.0,
        product: 1.0,
        reduction: 0.0,
        legendre: 0.0,
        wide_calls: None,
    };

    /// Splits a row of `count` products into calls of the backend. Yields each call's indices and
    /// its price.
    fn calls(&self, count: usize) -> impl Iterator<Item = (Range<usize>, f64)> {
        let mut first = 0;
        std::iter::from_fn(move || {
            let (ways, price) = match (count - first, self.wide_calls) {
                (0, _) => return None,
                (4.., Some([_, four])) => (4, four),
                (2.., Some([two, _])) => (2, two),
                _ => (1, 1.0),
            };
            first += ways;
            Some((first - ways..first, price))
        })
    }

    /// The cost of a row of `count` products, relative to a single product.
    fn row(&self, count: usize) -> f64 {
        let [two, four] = self.wide_calls.unwrap_or([2.0, 4.0]);
        (count / 4) as f64 * four + (count / 2 % 2) as f64 * two + (count % 2) as f64
    }

    /// The cost of multiplications, squarings and additions that are computed one at a time.
    fn of(&self, mul: usize, sqr: usize, add: usize) -> f64 {
        mul as f64 * self.mul + sqr as f64 * self.sqr + add as f64 * self.add
    }

    /// The cost of `mul` pairs of multiplications and `sqr` pairs of squarings, one pair at a time.
    fn pairs(&self, mul: usize, sqr: usize) -> f64 {
        self.row(2) * self.of(mul, sqr, 0)
    }

    /// The cost of a row of sums of products, where sum i has `terms(i)` terms. Sums that share a
    /// call of the backend take as long as the longest of them.
    fn sums(&self, count: usize, terms: impl Fn(usize) -> usize) -> f64 {
        let call = |(places, price): (Range<usize>, f64)| {
            price * (places.map(&terms).fold(0, usize::max) as f64 * self.product + self.reduction)
        };
        self.calls(count).map(call).sum()
    }

    /// The cost of a row of `count` sums that have `terms` products each.
    fn equal_sums(&self, count: usize, terms: usize) -> f64 {
        self.row(count) * (terms as f64 * self.product + self.reduction)
    }

    /// The cost of `count` differential additions or doublings, one after the other.
    pub fn curve_steps(&self, count: usize) -> f64 {
        self.pairs(2 * count, count) + self.of(0, 0, 4 * count)
    }

    /// The cost of `count` differential additions or doublings, computed two at a time.
    fn paired_steps(&self, count: usize) -> f64 {
        self.row(2 * count) * self.of(2, 1, 0) + self.of(0, 0, 4 * count)
    }

    /// The fraction of a chain's cost that is saved when it runs in parallel with another chain.
    pub(super) fn overlap(&self) -> f64 {
        2.0 - self.paired_steps(2) / self.curve_steps(1)
    }

    /// The cost of multiplying a point by one of these primes, without revealing which.
    pub fn chain(&self, candidates: &[Factor]) -> f64 {
        let longest = candidates.iter().map(|factor| factor.chain.len).max().unwrap_or(0) as usize;
        // If the prime is secret, each step of the chain conditionally swaps two points, which
        // takes about as long as two field additions.
        let swaps = if candidates.len() > 1 { 2 * longest } else { 0 };
        self.curve_steps(longest + 2) + self.of(0, 0, 4 + swaps)
    }

    /// The cost of multiplying a point by each of these public primes in turn.
    pub fn chains(&self, factors: &[Factor]) -> f64 {
        factors.chunks(1).map(|factor| self.chain(factor)).sum()
    }

    /// The cost of multiplying a point by p + 1.
    pub fn whole_order(&self, group: &Group<'_>) -> f64 {
        self.doublings(group.twos) + self.chains(group.cofactor) + self.chains(group.odd_degrees())
    }

    /// The cost of `count` doublings of one point in a row, without their [`Self::doubling_setup`].
    pub fn doublings(&self, count: u32) -> f64 {
        match count {
            Group::LONG_RUN.. => f64::from(count) * (self.pairs(1, 1) + self.of(1, 0, 4)),
            _ => self.curve_steps(count as usize),
        }
    }

    /// The cost that all points share in such a run: a long one makes the curve affine.
    pub fn doubling_setup(&self, count: u32) -> f64 {
        if count >= Group::LONG_RUN { self.inversion() + self.mul } else { 0.0 }
    }

    /// The cost of an inversion, which is a GCD like a Legendre symbol's with two more integers.
    pub fn inversion(&self) -> f64 {
        self.of(2, 0, 0) + 2.5 * self.legendre
    }

    /// The cost of drawing a point on the curve and one on the twist with Elligator.
    pub fn elligator(&self) -> f64 {
        self.of(10, 3, 12) + self.legendre
    }

    /// The cost of an exponentiation whose exponent has `bits` bits.
    pub fn power(&self, bits: u32) -> f64 {
        self.windowed_power(bits, best_window(bits))
    }

    fn windowed_power(&self, bits: u32, window: usize) -> f64 {
        let windows = f64::from(bits) / (window + 1) as f64;
        self.of((1 << (window - 1)) - 1, bits as usize, 0) + windows * self.mul
    }

    /// The cost of a radical step of this degree, not counting its exponentiation.
    pub fn radical_step(&self, degree: u32) -> f64 {
        match degree {
            2 => self.of(2, 1, 3),
            3 => self.of(7, 3, 20),
            4 => self.of(2, 6, 6),
            5 => self.of(32, 9, 35),
            7 => self.of(50, 10, 70),
            _ => self.of(76, 10, 100),
        }
    }

    fn product_tree(&self, count: usize, len: usize) -> f64 {
        if count == 1 {
            return 0.0;
        }
        let (larger, smaller) = (count - count / 2, count / 2);
        let (n, m) = (larger * (len - 1) + 1, smaller * (len - 1) + 1);
        let terms = |index: usize| {
            let (k, first) = (index + 1, (index + 2).saturating_sub(m));
            (first..k.div_ceil(2)).len() + (first.max(m)..n.min(k + 1)).len()
        };
        self.product_tree(larger, len)
            + self.product_tree(smaller, len)
            + self.row(m) * self.mul
            + self.of(0, 0, m * (m - 1) + 2 * m)
            + self.sums(n + m - 2 - usize::from(n == m), terms)
    }

    /// The cost of evaluating a polynomial of this degree at every giant step.
    fn evaluation(&self, split: Split, degree: usize) -> f64 {
        let (giants, pairs) = (split.giant.into(), split.pairs(degree));
        let preparation =
            if pairs > 0 { self.equal_sums(1, pairs) + self.of(0, 0, 4) } else { 0.0 };
        preparation + self.equal_sums(giants, degree - pairs) + self.of(0, 0, 2 * pairs * giants)
    }

    /// The cost of multiplying `count` pairs of elements componentwise. There are two running
    /// products, which start from the first two pairs and are joined at the end.
    fn product_of_pairs(&self, count: usize) -> f64 {
        match count {
            ..=1 => 0.0,
            _ => self.row(2 * (count - 2)) * self.mul + self.pairs(1, 0),
        }
    }

    /// The cost of setting up an isogeny: the multiples of its kernel point and, for √élu, its tables.
    pub fn isogeny_setup(&self, split: Split) -> f64 {
        let (b, g, rest) = step_counts(split);
        let velu = self.curve_steps(rest.saturating_sub(1).min(3))
            + self.paired_steps(rest.saturating_sub(4))
            + self.of(0, 0, rest);
        if b == 0 {
            return velu;
        }
        let has_four_ways = self.row(4) < 2.0 * self.row(2);
        let giants = match has_four_ways && split.doubles_giant_stride() {
            true => self.curve_steps(3) + self.paired_steps(g - 2),
            false => self.curve_steps(g),
        };
        let denominators = (self.row(4 * (g - 2)) + self.row(3)) * self.mul;
        let powers = self.row(g) * self.of((b - 1) / 2, 1 + b / 2, 0);
        let quadratics = b as f64 * (self.pairs(0, 1) + self.row(5) * self.mul + self.of(0, 0, 2));
        velu + self.curve_steps(b + 1)
            + giants
            + denominators
            + powers
            + quadratics
            + self.of(2, 1, 0)
    }

    /// The cost of pushing one point through the isogeny.
    pub fn push(&self, split: Split) -> f64 {
        let (b, g, rest) = step_counts(split);
        let products = self.row(2 * rest) * self.mul
            + self.product_of_pairs(rest + g)
            + self.pairs(1, 1)
            + self.of(0, 0, 2 + 2 * (rest + g));
        if b == 0 {
            return products;
        }
        let quadratics =
            self.pairs(0, 1) + self.of(2, 0, 0) + self.sums(3 * b, |i| [2, 1, 2][i % 3]);
        let values =
            self.evaluation(split, b) + self.evaluation(split, b - 1) + self.row(g) * self.mul;
        products + quadratics + self.product_tree(b, 3) + values
    }

    /// The cost of computing the isogeny's codomain.
    pub fn codomain(&self, candidates: &[Factor], split: Split, formula: Codomain) -> f64 {
        let (b, g, rest) = step_counts(split);
        match formula {
            Codomain::TwoTorsion => self.push(split) + self.of(0, 2, 3),
            Codomain::Original => self.of(6 * rest + 1, 2, 4 * rest + 10),
            Codomain::Edwards => {
                let bits = candidates.iter().fold(0, |bits, factor| bits | factor.prime);
                let top = bits.ilog2().max(3);
                let power = self.pairs(1 + (bits % (1 << top)).count_ones() as usize, top as usize);
                let bulk =
                    if b == 0 { 0.0 } else { self.product_tree(b, 2) + self.evaluation(split, b) };
                power + 2.0 * (bulk + self.add) + self.product_of_pairs(rest + g)
            }
        }
    }
}

/// Returns the numbers of baby steps, of giant steps, and of multiples left to Vélu's formulas.
fn step_counts(split: Split) -> (usize, usize, usize) {
    (split.baby.into(), split.giant.into(), split.rest.into())
}

/// The cheapest width of a sliding window for exponents of this length.
pub fn best_window(bits: u32) -> usize {
    let cost = |window| Weights::COUNT.windowed_power(bits, window);
    (1..=7).min_by(|&a, &b| cost(a).total_cmp(&cost(b))).unwrap_or(1)
}
