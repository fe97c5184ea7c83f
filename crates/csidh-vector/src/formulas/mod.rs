//! The formulas that all backends share, and what each backend adds to them.
//!
//! One, two or four elements share each vector, limb by limb: with two, the lanes hold a₀, b₀, a₁, b₁,
//! and so on. Moving every limb up by one is then a single shift of the lanes. Elements are *packed*
//! when their vectors lie in memory in that form.

mod addition;
mod columns;
mod grid;
mod karatsuba;
mod packing;
mod product;
mod writer;

use std::ops::Range;

pub(crate) use self::columns::Sum;
pub(crate) use self::grid::{Grid, Row, even_parts};
pub(crate) use self::product::{COLUMNS, Factor};
use self::writer::Table;
pub(crate) use self::writer::{Writer, ZERO, argument};
use crate::Candidate;
use crate::Sign::{Minus, Plus};
use crate::compiler::{Value, share_pieces};
use crate::instruction::{Operation, Place};
use crate::routines::{Job, Routines};

/// One way to multiply on a vector unit, with its constants for one prime.
pub(crate) trait Backend: Candidate + Sized {
    type Operation: Operation;

    /// The most vectors of columns whose two sums fit in the registers, beside the factors of a term.
    const BLOCK: usize;
    /// How many steps a store waits after its value is computed.
    const DISTANCE: usize;
    /// A load is an instruction of its own, so it must replace at least this many operands in memory.
    const FEWEST_USES: usize;
    /// Whether the entries of rows are read from memory, so that runs of rows can be subroutines.
    const SHARES_ROWS: bool;

    /// Whether a product, or else a square, is made of three of half the length.
    fn uses_karatsuba(&self, is_square: bool) -> bool;
    /// The lowest columns of a product of so many limbs, in which its rows are added in pairs.
    fn paired_columns(&self, _limbs: usize) -> usize {
        0
    }
    /// What a job adds to its limbs or columns first, to keep them positive.
    fn bias(&self, _: Job) -> Vec<u64> {
        Vec::new()
    }

    /// The vector whose lane i is lane `lanes[i]` of a and b. The lanes of b count on from those of a.
    fn shuffle(writer: &mut Writer<'_, Self>, ab: [Value; 2], lanes: &[usize]) -> Value;
    /// So many words of an operand, which the compiler of the calling code may just have copied.
    fn operand(writer: &mut Writer<'_, Self>, from: Place, words: usize) -> Value {
        writer.load(from, words)
    }

    /// What the sum of the high parts starts at, in a product or else in a reduction.
    fn start_of_highs(_: &mut Writer<'_, Self>, _is_product: bool) -> Value {
        ZERO
    }
    /// The sum with the products of the lanes of a and b added.
    fn term(writer: &mut Writer<'_, Self>, sum: Sum, ab: [Value; 2]) -> Sum;
    /// Adds to some columns the high parts of the columns below them.
    fn add_highs(writer: &mut Writer<'_, Self>, columns: Value, highs: Value) -> Value;

    /// Cuts those limbs of a vector that are in the range to their width. Returns what stays, and what
    /// is cut off.
    fn cut(
        writer: &mut Writer<'_, Self>,
        limbs: Value,
        vector: usize,
        range: &Range<usize>,
    ) -> [Value; 2];
    /// Adds to some limbs what was cut off those below them.
    fn add_cuts(writer: &mut Writer<'_, Self>, limbs: Value, cuts: Value) -> Value;

    /// Carries those operands of a product that would be too large for it.
    fn carry_operands(_: &mut Writer<'_, Self>, _: &mut [Factor]) {}
    /// The columns of a square.
    fn square(writer: &mut Writer<'_, Self>, factor: &Factor) -> Vec<Value>;
    /// Carries one of the three products of Karatsuba's method, if the columns have no room for it otherwise.
    fn carry_part(_: &mut Writer<'_, Self>, _: &mut [Value], _columns: usize) {}
    /// Does the first step of a reduction on columns that are still in registers.
    fn begin_reduction(_: &mut Writer<'_, Self>, _: &mut [Value]) {}
    /// The carried elements that the columns in the work area reduce to.
    fn reduce(writer: &mut Writer<'_, Self>) -> Vec<Value>;

    /// Whether a sum or a difference can be a factor without a carry.
    fn has_loose_elements(&self) -> bool;
    /// Turns each pair (a, b) of a vector into (a + b, a + `bias` − b).
    fn sum_and_difference(writer: &mut Writer<'_, Self>, pairs: Value, bias: &[u64]) -> Value;
    /// Reduces and carries a sum. `everywhere(i)` gives its limb i in all lanes of each element.
    fn carry_sum(
        writer: &mut Writer<'_, Self>,
        limbs: Vec<Value>,
        everywhere: Everywhere<'_, Self>,
    ) -> Vec<Value>;
}

pub(crate) type Everywhere<'a, B> = &'a dyn Fn(&mut Writer<'_, B>, usize) -> Value;

/// Writes all routines of a backend.
pub(crate) fn routines<B: Backend>(backend: &B) -> Routines<B::Operation> {
    let jobs =
        backend.radix().all_ways().flat_map(|ways| Job::all(ways).map(move |job| (job, ways)));
    let (jobs, mut table, mut work_words) = (Vec::from_iter(jobs), Table::default(), 0);
    let write = |&(job, ways): &(Job, usize)| {
        let mut writer = Writer::new(backend, ways, &mut table);
        match job {
            Job::Add => writer.add(&[Plus], true),
            Job::Sub => writer.add(&[Minus], true),
            Job::LooseAdd => writer.add(&[Plus], false),
            Job::LooseSub => writer.add(&[Minus], false),
            Job::LooseBoth => writer.add(&[Plus, Minus], false),
            Job::LoosePairs => writer.add_pairs(),
            Job::Clear | Job::Widen => writer.start_sum(job == Job::Widen),
            Job::Product | Job::Multiply | Job::Square => writer.product(job),
            Job::Carry => writer.carry_columns(),
            Job::FinishSum => writer.finish_sum(),
            Job::Reduce => writer.reduce(),
            Job::Exchange => writer.exchange(),
            Job::Pack => writer.pack(),
            Job::Unpack => writer.unpack(),
            Job::Swap => writer.swap(),
        }
        let (pieces, words) = writer.finish();
        work_words = work_words.max(words);
        pieces
    };
    let (code, subroutines) = share_pieces(&Vec::from_iter(jobs.iter().map(write)));
    let all = jobs.into_iter().zip(code).map(|((job, ways), code)| (job, ways, code)).collect();
    Routines { all, subroutines, table: table.words, work_words }
}
