//! The proof that a prime's routines are right on every input. `docs/vector-backends.md` explains it.
//!
//! It runs the very instructions that ship, on the prime's real table. The operands are variables
//! with the ranges of all possible limbs. Each result must be within those ranges again, and must have
//! the right value modulo p.

mod machine;
mod numbers;

use std::iter::repeat_n;

use num_bigint::{BigInt, BigUint};

use self::machine::{Machine, Memory};
pub(crate) use self::numbers::{Numbers, Range, Word};
use crate::instruction::Operation;
use crate::radix::Radix;
use crate::routines::{Job, Routines};
use crate::{Flaw, MAX_TERMS, Result, require};

/// What the rest of the library may assume of elements, and must keep to.
#[derive(Clone, Debug)]
pub(crate) struct Contract {
    /// The range of each limb of a carried element.
    pub(crate) carried: Vec<Range>,
    /// The same for a loose element, which may be a factor too.
    pub(crate) loose: Vec<Range>,
    /// Whether a carried sum must lie strictly between −p and p.
    pub(crate) sums_are_small: bool,
    /// No column can be larger than this. It only guides the search for the room in a sum.
    pub(crate) largest_column: i128,
}

/// Proves the routines for one number of ways. Returns how many products a sum may take between two
/// carries.
pub(crate) fn prove<O: Operation>(
    radix: &Radix,
    contract: &Contract,
    routines: &Routines<O>,
    ways: usize,
) -> Result<usize> {
    // One point misses a wrong value with a chance near 2/p + 2^−63, so a small prime needs several.
    let points = 128u64.div_ceil(radix.p.bits().min(128)).pow(2).min(64);
    (0..points).try_fold(MAX_TERMS, |room, seed| {
        let mut proof = Proof { radix, contract, machine: Machine::new(routines, seed), ways };
        proof.additions_and_moves()?;
        proof.products()?;
        Ok(room.min(proof.sums()?))
    })
}

/// The proof for one number of ways, at one random point.
struct Proof<'a, O> {
    radix: &'a Radix,
    contract: &'a Contract,
    machine: Machine<'a, O>,
    ways: usize,
}

/// The values of packed elements or columns at the random point, one for each way.
type Values = Vec<BigInt>;

fn each(a: &Values, b: &Values, operation: fn(&BigInt, &BigInt) -> BigInt) -> Values {
    a.iter().zip(b).map(|(a, b)| operation(a, b)).collect()
}

fn hull(a: &[Range], b: &[Range]) -> Vec<Range> {
    a.iter().zip(b).map(|(a, &b)| a.hull(b)).collect()
}

impl<O: Operation> Proof<'_, O> {
    /// Runs a routine, and returns its first two arguments as it leaves them.
    fn run(&mut self, job: Job, arguments: &[&[Word]]) -> Result<[Vec<Word>; 2]> {
        let mut arrays = Vec::from_iter(arguments.iter().map(|words| words.to_vec()));
        arrays.resize(arrays.len().max(3), Vec::new());
        let writable = if matches!(job, Job::Reduce | Job::Exchange) { 2 } else { 1 };
        let mut memory = Memory { arrays, writable };
        self.machine.run(self.machine.routines.code(job, self.ways), &mut memory)?;
        Ok([0, 1].map(|index| std::mem::take(&mut memory.arrays[index])))
    }

    /// Runs a routine whose first argument is the place for this many words of results.
    fn results(&mut self, job: Job, len: usize, operands: &[&[Word]]) -> Result<Vec<Word>> {
        let [results, _] =
            self.run(job, &[&[&vec![Word::Unwritten; len][..]], operands].concat())?;
        Ok(results)
    }

    /// Runs a routine on a work area that starts with these columns, and returns its columns.
    fn on_columns(
        &mut self,
        job: Job,
        columns: &[Word],
        operands: &[&[Word]],
    ) -> Result<Vec<Word>> {
        let [mut work, _] = self.run(job, &[&[&self.work_area(columns)[..]], operands].concat())?;
        work.truncate((2 * self.radix.limbs * self.ways).next_multiple_of(O::LANES));
        Ok(work)
    }

    fn work_area(&self, columns: &[Word]) -> Vec<Word> {
        let mut work = columns.to_vec();
        work.resize(self.machine.routines.work_words, Word::Unwritten);
        work
    }

    fn variables(&mut self, ranges: &[Range]) -> Vec<Word> {
        ranges.iter().map(|&range| self.machine.numbers.variable(range)).collect()
    }

    /// The ranges of packed elements with these limbs, and of their padding.
    fn packed(&self, limbs: &[Range]) -> Vec<Range> {
        let padded =
            limbs.iter().copied().chain(repeat_n(Range::ZERO, self.radix.slots() - limbs.len()));
        padded.flat_map(|range| repeat_n(range, self.ways)).collect()
    }

    fn elements(&mut self, limbs: &[Range]) -> Vec<Word> {
        self.variables(&self.packed(limbs))
    }

    /// The range and the sample of each word, all of which must be integers.
    fn integers(&self, words: &[Word]) -> Result<(Vec<Range>, Vec<BigInt>)> {
        words.iter().map(|&word| self.machine.numbers.get(word)?.in_unit(0)).collect()
    }

    fn values(&self, words: &[Word]) -> Result<Values> {
        let (_, limbs) = self.integers(words)?;
        let value = |way: usize| {
            let from_top = limbs[way..].iter().step_by(self.ways).rev();
            from_top.fold(BigInt::ZERO, |value, limb| (value << self.radix.width) + limb)
        };
        Ok((0..self.ways).map(value).collect())
    }

    /// Requires the values of these words, times `scale`, to be the expected ones modulo p.
    fn require_values(&self, words: &[Word], scale: BigUint, expected: &Values) -> Result<()> {
        let (p, scale) = (BigInt::from(self.radix.p.clone()), BigInt::from(scale));
        let is_right = |(found, expected)| (found * &scale - expected) % &p == BigInt::ZERO;
        require(self.values(words)?.into_iter().zip(expected).all(is_right), Flaw::Value)
    }

    fn require_limbs(&mut self, words: &[Word], limbs: &[Range]) -> Result<()> {
        let (packed, numbers) = (self.packed(limbs), &mut self.machine.numbers);
        for (&word, range) in words.iter().zip(packed) {
            if !range.contains(numbers.get(word)?.in_unit(0)?.0) {
                let narrowed = numbers.narrowed(word)?;
                require(range.contains(numbers.get(narrowed)?.in_unit(0)?.0), Flaw::Result)?;
            }
        }
        Ok(())
    }

    fn additions_and_moves(&mut self) -> Result<()> {
        let Contract { carried, loose, .. } = self.contract;
        let [a, b, larger, other] =
            &[carried, carried, loose, loose].map(|limbs| self.elements(limbs));
        self.exchange(larger, other)?;
        if self.ways > 1 {
            self.packing(larger)?;
            let (found, values) = (self.results(Job::LoosePairs, a.len(), &[a])?, self.values(a)?);
            let expected =
                values.chunks(2).flat_map(|pair| [&pair[0] + &pair[1], &pair[0] - &pair[1]]);
            self.require_limbs(&found, loose)?;
            return self.require_values(&found, 1u8.into(), &expected.collect());
        }
        let (x, y) = (&self.values(a)?, &self.values(b)?);
        let (sum, difference) = (&each(x, y, |x, y| x + y), &each(x, y, |x, y| x - y));
        // An addition of zero is also what carries a loose element.
        let larger_sum = &each(&self.values(larger)?, y, |x, y| x + y);
        for (job, first, limbs, expected) in [
            (Job::Add, larger, carried, &[larger_sum][..]),
            (Job::Sub, a, carried, &[difference]),
            (Job::LooseAdd, a, loose, &[sum]),
            (Job::LooseSub, a, loose, &[difference]),
            (Job::LooseBoth, a, loose, &[sum, difference]),
        ] {
            let results = self.results(job, a.len() * expected.len(), &[first, b])?;
            for (result, expected) in results.chunks(a.len()).zip(expected) {
                self.require_limbs(result, limbs)?;
                self.require_values(result, 1u8.into(), expected)?;
            }
            if job == Job::Add && self.contract.sums_are_small {
                let terms =
                    results.iter().zip(0..).map(|(&limb, i)| (limb, self.radix.weight(i).into()));
                let bounds = self.machine.numbers.bounds(terms)?;
                require(bounds.iter().all(|end| *end.magnitude() < self.radix.p), Flaw::Result)?;
            }
        }
        Ok(())
    }

    /// Each pair must be exchanged under its own mask, and only then.
    fn exchange(&mut self, a: &[Word], b: &[Word]) -> Result<()> {
        for masks in [[0, 0], [0, 1], [1, 0], [1, 1]] {
            let words = masks.map(|mask| [Word::Zero, Word::Ones][mask]);
            let found = self.run(Job::Exchange, &[a, b, &words[..self.ways.div_ceil(2)]])?;
            for (side, found) in found.iter().enumerate() {
                self.require_moved(found, |i| [a, b][side ^ masks[i % self.ways / 2]][i])?;
            }
        }
        Ok(())
    }

    fn require_moved(&self, found: &[Word], expected: impl Fn(usize) -> Word) -> Result<()> {
        let expected = Vec::from_iter((0..found.len()).map(expected));
        require(self.integers(found)? == self.integers(&expected)?, Flaw::Value)
    }

    fn packing(&mut self, packed: &[Word]) -> Result<()> {
        let (ways, slots, len) = (self.ways, self.radix.slots(), packed.len());
        let apart = Vec::from_iter((0..len).map(|i| packed[i % slots * ways + i / slots]));
        let listed = Vec::from_iter([&[][..]; 2].into_iter().chain(apart.chunks(slots)));
        let found = self.results(Job::Pack, len, &listed)?;
        self.require_moved(&found, |i| packed[i])?;
        let found = self.results(Job::Unpack, len, &[packed])?;
        self.require_moved(&found, |i| apart[i])?;
        let found = self.results(Job::Swap, len, &[packed])?;
        self.require_moved(&found, |i| packed[i ^ 1])
    }

    /// Requires these columns to reduce to carried elements with the expected values.
    fn reduction(&mut self, columns: &[Word], expected: &Values) -> Result<()> {
        let unwritten = vec![Word::Unwritten; self.ways * self.radix.slots()];
        let [_, results] = self.run(Job::Reduce, &[&self.work_area(columns), &unwritten])?;
        self.require_limbs(&results, &self.contract.carried)?;
        self.require_values(&results, self.radix.weight(self.radix.divided), expected)
    }

    fn products(&mut self) -> Result<()> {
        let [a, b] = &[(); 2].map(|()| self.elements(&self.contract.loose));
        let (x, y) = (&self.values(a)?, &self.values(b)?);
        let columns = self.on_columns(Job::Multiply, &[], &[a, b])?;
        self.reduction(&columns, &each(x, y, |x, y| x * y))?;
        let columns = self.on_columns(Job::Square, &[], &[a])?;
        self.reduction(&columns, &each(x, x, |x, y| x * y))
    }

    /// Proves every sum of up to [`MAX_TERMS`] products, and returns how many fit between two carries.
    fn sums(&mut self) -> Result<usize> {
        let [a, b] = &[(); 2].map(|()| self.elements(&self.contract.loose));
        let start = self.elements(&self.contract.carried);
        let (cleared, widened) =
            (self.on_columns(Job::Clear, &[], &[])?, self.on_columns(Job::Widen, &[], &[&start])?);
        let scale = BigInt::from(self.radix.weight(self.radix.divided));
        self.require_values(&cleared, 1u8.into(), &vec![BigInt::ZERO; self.ways])?;
        self.require_values(
            &widened,
            1u8.into(),
            &self.values(&start)?.iter().map(|x| x * &scale).collect(),
        )?;
        let start = hull(&self.integers(&cleared)?.0, &self.integers(&widened)?.0);

        let product = self.on_columns(Job::Product, &vec![Word::Zero; start.len()], &[a, b])?;
        self.require_values(
            &product,
            1u8.into(),
            &each(&self.values(a)?, &self.values(b)?, |x, y| x * y),
        )?;
        let (growth, added) = self.integers(&product)?;
        let largest = growth.iter().fold(1, |largest, range| largest.max(range.1).max(-range.0));
        let mut room = ((self.contract.largest_column / largest) as usize).clamp(1, MAX_TERMS);
        let reached = loop {
            match self.sums_with_room(&start, &growth, room) {
                Err(_) if room > 1 => room -= room.div_ceil(8),
                outcome => break outcome?,
            }
        };

        // `growth` was found on columns of zeros. A product must add the same polynomial to any columns
        // that a sum reaches, without an overflow.
        let before = self.variables(&reached);
        let after = self.on_columns(Job::Product, &before, &[a, b])?;
        let expected = each(&self.integers(&before)?.1, &added, |x, y| x + y);
        require(self.integers(&after)?.1 == expected, Flaw::Value).map(|()| room)
    }

    /// Follows the ranges of the columns through the longest sum, if each product adds `growth` to them.
    /// Proves each carry, and the reduction after any number of products. Returns the ranges that a
    /// product can start from.
    fn sums_with_room(
        &mut self,
        start: &[Range],
        growth: &[Range],
        room: usize,
    ) -> Result<Vec<Range>> {
        let (mut now, mut reached, mut ends) = (start.to_vec(), start.to_vec(), start.to_vec());
        for count in 1..=MAX_TERMS {
            reached = hull(&reached, &now);
            now =
                now.iter().zip(growth).map(|(now, &more)| now.plus(more)).collect::<Result<_>>()?;
            ends = hull(&ends, &now);
            if count % room == 0 {
                let before = self.variables(&now);
                let after = self.on_columns(Job::Carry, &before, &[])?;
                self.require_values(&after, 1u8.into(), &self.values(&before)?)?;
                now = self.integers(&after)?.0;
            }
        }
        let sum = self.variables(&ends);
        let columns = self.on_columns(Job::FinishSum, &sum, &[])?;
        self.reduction(&columns, &self.values(&sum)?).map(|()| reached)
    }
}
