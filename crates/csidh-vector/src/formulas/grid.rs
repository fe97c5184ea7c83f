//! Rows of terms that are added to columns, if possible two at a time with half the multiplications.
//!
//! Let two rows have the multipliers m and n, and in some column the entries x and y. Then
//!
//! ```text
//! mx + ny = (m + y)(n + x) − mn − xy
//! ```
//!
//! (Winograd, *A new algorithm for inner product*). That trades a multiplication for two additions,
//! which run on other ports. The corrections cost little, because many columns share them: mn is the
//! same in every column, and xy is either a constant or the same for many pairs of rows.

use std::mem::take;
use std::ops::Range;

use super::{Backend, Sum, Writer, ZERO};
use crate::compiler::{Formula, Step, Value};
use crate::instruction::Operation;

/// The number of rows in one shared subroutine.
const RUN: usize = 4;

/// Cuts a range into as few parts of at most `most` as possible, of nearly equal lengths.
pub(crate) fn even_parts(range: Range<usize>, most: usize) -> impl Iterator<Item = Range<usize>> {
    let parts = range.len().div_ceil(most);
    let border = move |part: usize| range.start + (part * range.len()).div_ceil(parts);
    (0..parts).map(move |part| border(part)..border(part + 1))
}

pub(crate) struct Row {
    pub(crate) multiplier: Value,
    /// The vector of columns in which it starts.
    pub(crate) first: usize,
    /// Its entries from there on. All others are zero.
    pub(crate) entries: Vec<Value>,
}

impl Row {
    fn end(&self) -> usize {
        self.first + self.entries.len()
    }

    fn entry(&self, vector: usize) -> Value {
        self.entries.get(vector.wrapping_sub(self.first)).copied().unwrap_or(ZERO)
    }
}

/// Rows, none of which starts or ends below the one before.
pub(crate) struct Grid {
    pub(crate) rows: Vec<Row>,
    /// Rows that are this far apart have the same entries, one vector further up.
    pub(crate) period: usize,
    /// How many pairs the first rows form. Any later row is added term by term.
    pub(crate) pairs: usize,
    /// The lowest columns, in which the pairs are used. The vectors above them are added term by
    /// term. If they end within a vector, the rest of it must have no entries.
    pub(crate) paired_columns: usize,
    /// Whether the entries are constants. The caller's bias then makes up for every xy.
    pub(crate) is_constant: bool,
}

impl Grid {
    /// Rows that are added term by term.
    pub(crate) fn of(rows: Vec<Row>) -> Self {
        Self { rows, period: 1, pairs: 0, paired_columns: 0, is_constant: false }
    }

    /// The vectors that the rows reach, in two lists. More and more pairs reach a vector on the way up
    /// to the middle, and also on the way down to it. So each side can keep a running sum of corrections.
    fn sides(&self) -> [Vec<usize>; 2] {
        let (first, last) = (&self.rows[0], &self.rows[self.rows.len() - 1]);
        let has_middle = self.pairs > 0 && first.first < last.first;
        let middle = if has_middle { last.first + 1 } else { last.end() };
        [(first.first..middle).collect(), (middle..last.end()).rev().collect()]
    }

    /// The pairs and the single rows, in an order that keeps those with the same entries together.
    fn groups(&self) -> Vec<&[Row]> {
        let (paired, single) = self.rows.split_at(2 * self.pairs);
        let mut groups: Vec<_> = (0..).step_by(2).zip(paired.chunks(2)).collect();
        groups.extend((paired.len()..).zip(single.chunks(1)));
        groups.sort_by_key(|(index, _)| index % self.period);
        groups.into_iter().map(|(_, rows)| rows).collect()
    }

    /// The factors of every mn and xy that must be subtracted from a vector.
    fn corrections(&self, vector: usize) -> Vec<[Value; 2]> {
        let mut factors = Vec::new();
        for [first, second] in self.rows[..2 * self.pairs].as_chunks().0 {
            let entries = [first.entry(vector), second.entry(vector)];
            if (first.first..second.end()).contains(&vector) {
                factors.push([first.multiplier, second.multiplier]);
            }
            if !self.is_constant && !entries.contains(&ZERO) {
                factors.push(entries);
            }
        }
        factors
    }
}

/// A running sum of corrections, and the factors of its terms.
struct Corrections {
    sum: Sum,
    terms: Vec<[Value; 2]>,
}

/// A link in a chain of dependent instructions. Such links are spread among the rows of a block, so
/// that the multiplier never waits for one.
#[derive(Clone, Copy)]
enum Link {
    Compute(Sum),
    /// Adds a term to this vector.
    Add(usize, [Value; 2]),
    /// Subtracts the corrections from this vector.
    Subtract(usize, Sum),
}

impl<B: Backend> Writer<'_, B> {
    /// Adds the terms of a grid to its sums, a block of vectors at a time. With pairs a column can become
    /// negative, unless it started from a [bias](Backend::bias). `aside` is a chain of sums, each of which
    /// needs the one before. It is computed during the first block.
    pub(crate) fn add_grid(&mut self, grid: &Grid, sums: &mut [Sum], aside: &[Sum]) {
        let (mut groups, paired) = (grid.groups(), self.vectors(grid.paired_columns));
        let mut aside = Vec::from_iter(aside.iter().copied().map(Link::Compute));
        // A vector takes two registers, and two more if the next rows use its entries again.
        let most = if grid.period > 1 { B::BLOCK / 2 } else { B::BLOCK };
        for side in grid.sides() {
            let mut corrections = Corrections { sum: Sum::starting_at(ZERO), terms: Vec::new() };
            for block in even_parts(0..side.len(), most).map(|block| &side[block]) {
                if B::SHARES_ROWS {
                    self.add_rows(&grid.rows, block[0]..block[0] + block.len(), sums);
                    continue;
                }
                let in_pairs = block.iter().filter(|&&vector| vector < paired);
                let links =
                    in_pairs.flat_map(|&vector| self.correct(grid, vector, &mut corrections));
                let chains = [links.collect(), take(&mut aside)];

                let cells =
                    groups.iter().flat_map(|&rows| block.iter().map(move |&vector| (rows, vector)));
                let is_reached = |(rows, vector): &(&[Row], usize)| {
                    (rows[0].first..rows[rows.len() - 1].end()).contains(vector)
                };
                let cells: Vec<_> = cells.filter(is_reached).collect();
                for (index, &(rows, vector)) in cells.iter().enumerate() {
                    self.add_cell(grid, rows, vector, &mut sums[vector]);
                    for chain in &chains {
                        let [first, end] =
                            [index, index + 1].map(|i| i * chain.len() / cells.len());
                        chain[first..end].iter().for_each(|&link| self.take_link(link, sums));
                    }
                }
            }
            groups.reverse();
        }
    }

    /// Adds rows to one block, term by term. Each run of rows that reaches across the whole block is a
    /// piece of its own. All such runs have the same instructions, so they become one subroutine.
    pub(crate) fn add_rows(&mut self, rows: &[Row], block: Range<usize>, sums: &mut [Sum]) {
        let is_full = |row: &Row| block.clone().all(|vector| row.entry(vector) != ZERO);
        let is_run = |rows: &[Row]| rows.len() == RUN && rows.iter().all(is_full);
        let groups = Vec::from_iter(rows.chunks(RUN));
        for groups in groups.chunk_by(|a, b| !is_run(a) && !is_run(b)) {
            let is_run = is_run(groups[0]);
            if is_run {
                self.end_piece_with(&mut sums[block.clone()]);
            }
            // Long and short rows take turns, since a short one would wait for the one before it.
            for row in
                (0..RUN).flat_map(|index| groups.iter().filter_map(move |rows| rows.get(index)))
            {
                for vector in block.clone().filter(|&vector| row.entry(vector) != ZERO) {
                    sums[vector] = B::term(self, sums[vector], [row.multiplier, row.entry(vector)]);
                    self.schedule(sums[vector]);
                }
            }
            if is_run {
                self.end_piece_with(&mut sums[block.clone()]);
            }
        }
        self.program.schedule(Step::EndOfPiece);
    }

    /// Ends a piece, with each part of these sums in a register of its own.
    pub(crate) fn end_piece_with(&mut self, sums: &mut [Sum]) {
        for sum in sums.iter_mut().filter(|sum| sum.high == sum.start) {
            [sum.low, sum.high] = [sum.low, sum.high].map(|a| {
                self.program.distinct_value(Formula::Compute {
                    operation: B::Operation::COPY,
                    old: None,
                    a,
                    b: a,
                })
            });
            self.schedule(*sum);
        }
        self.program.schedule(Step::EndOfPiece);
        // Whatever is hastened after one of these sums then stays out of the run.
        sums.iter().for_each(|&sum| self.schedule(sum));
    }

    /// Adds the terms of one row or one pair to one vector.
    fn add_cell(&mut self, grid: &Grid, rows: &[Row], vector: usize, sum: &mut Sum) {
        let terms = match rows {
            [first, second] if vector < self.vectors(grid.paired_columns) => {
                let left = self.plus(first.multiplier, second.entry(vector));
                let right = self.plus(second.multiplier, first.entry(vector));
                vec![[self.paired_lanes(grid, left, vector), right]]
            }
            _ => rows.iter().map(|row| [row.multiplier, row.entry(vector)]).collect(),
        };
        for factors in terms.into_iter().filter(|factors| !factors.contains(&ZERO)) {
            *sum = B::term(self, *sum, factors);
            self.schedule(*sum);
        }
    }

    /// Plans the correction of a vector. The running sum gets each term that it lacks. One that it
    /// has and the vector does not need is added to the vector, so that the subtraction cancels it.
    fn correct(&mut self, grid: &Grid, vector: usize, corrections: &mut Corrections) -> Vec<Link> {
        let (needed, Corrections { sum, terms }) = (grid.corrections(vector), corrections);
        let surplus = terms.iter().filter(|factors| !needed.contains(factors));
        let cancel =
            |&[a, b]: &[Value; 2]| Link::Add(vector, [self.paired_lanes(grid, a, vector), b]);
        let mut links: Vec<_> = surplus.map(cancel).collect();
        for factors in needed {
            if !terms.contains(&factors) {
                terms.push(factors);
                *sum = B::term(self, *sum, factors);
                links.push(Link::Compute(*sum));
            }
        }
        let [low, high] = [sum.low, sum.high].map(|half| self.paired_lanes(grid, half, vector));
        links.push(Link::Subtract(vector, Sum { low, high, ..*sum }));
        links
    }

    /// The lanes of a vector that are paired columns, and zero in the others.
    fn paired_lanes(&mut self, grid: &Grid, lanes: Value, vector: usize) -> Value {
        self.keep(lanes, vector, |column| column < grid.paired_columns)
    }

    fn take_link(&mut self, link: Link, sums: &mut [Sum]) {
        let (vector, sum) = match link {
            Link::Compute(sum) => return self.schedule(sum),
            Link::Add(vector, factors) => (vector, B::term(self, sums[vector], factors)),
            Link::Subtract(vector, less) => {
                let Sum { low, high, start } = sums[vector];
                (
                    vector,
                    Sum {
                        low: self.minus(low, less.low),
                        high: self.minus(high, less.high),
                        start,
                    },
                )
            }
        };
        sums[vector] = sum;
        self.schedule(sum);
    }
}
