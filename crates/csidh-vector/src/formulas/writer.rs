//! One routine while it is written: its values, its constants and its memory.

use std::collections::HashMap;
use std::iter::{repeat, repeat_n};

use super::Backend;
use crate::compiler::{Formula, Program, Step, Value, allocate};
use crate::instruction::{Code, Operation, Place, Pointer, Source};
use crate::radix::Radix;

pub(crate) const ZERO: Value = Value::ZERO;

/// The start of an argument. The first is the work area or the results, and operands follow.
pub(crate) const fn argument(index: usize) -> Place {
    Place::array(Pointer::Argument(index), 0)
}

/// The constants of all of a prime's routines.
#[derive(Default)]
pub(super) struct Table {
    pub(super) words: Vec<u64>,
    known: HashMap<Vec<u64>, usize>,
}

impl Table {
    /// The index of these words, which are added unless they are there already.
    fn place(&mut self, words: Vec<u64>) -> usize {
        *self.known.entry(words).or_insert_with_key(|words| {
            self.words.extend(words);
            self.words.len() - words.len()
        })
    }
}

pub(crate) struct Writer<'a, B: Backend> {
    pub(crate) backend: &'a B,
    pub(crate) radix: &'a Radix,
    /// The elements that share a vector.
    pub(crate) ways: usize,
    pub(crate) program: Program<B::Operation>,
    table: &'a mut Table,
    /// The words of the work area that are in use now, and the most that have been. Spills follow those.
    pub(super) reserved: usize,
    most_reserved: usize,
}

impl<'a, B: Backend> Writer<'a, B> {
    pub(crate) const LANES: usize = B::Operation::LANES;

    pub(super) fn new(backend: &'a B, ways: usize, table: &'a mut Table) -> Self {
        let (radix, program) = (backend.radix(), Program::new());
        Self { backend, radix, ways, program, table, reserved: 0, most_reserved: 0 }
    }

    /// The pieces of the routine, and the length of its work area.
    pub(super) fn finish(self) -> (Vec<Code<B::Operation>>, usize) {
        let spills = Place::array(Pointer::Argument(0), self.most_reserved);
        let (pieces, spilled) = allocate(&self.program, spills, B::FEWEST_USES);
        (pieces, self.most_reserved + spilled)
    }

    /// The limbs of one element in a vector.
    pub(crate) fn span(&self) -> usize {
        Self::LANES / self.ways
    }

    /// The vectors that hold this many limbs.
    pub(crate) fn vectors(&self, limbs: usize) -> usize {
        limbs.div_ceil(self.span())
    }

    pub(crate) fn compute(&mut self, operation: B::Operation, a: Value, b: Value) -> Value {
        self.program.value(Formula::Compute { operation, old: None, a, b })
    }

    /// An operation that also reads a third value, from the register that it writes.
    pub(crate) fn update(
        &mut self,
        operation: B::Operation,
        old: Value,
        [a, b]: [Value; 2],
    ) -> Value {
        self.program.value(Formula::Compute { operation, old: Some(old), a, b })
    }

    pub(crate) fn plus(&mut self, a: Value, b: Value) -> Value {
        match (a, b) {
            (ZERO, other) | (other, ZERO) => other,
            _ => self.compute(B::Operation::ADD, a, b),
        }
    }

    pub(crate) fn minus(&mut self, a: Value, b: Value) -> Value {
        match b {
            ZERO => a,
            _ if a == b => ZERO,
            _ => self.compute(B::Operation::SUBTRACT, a, b),
        }
    }

    /// The vector whose lane i is lane `source(i)` of a and b. The lanes of b count on from those of a.
    pub(crate) fn shuffle(&mut self, [a, b]: [Value; 2], source: impl Fn(usize) -> usize) -> Value {
        let lanes = Vec::from_iter((0..Self::LANES).map(source));
        match [a, b][lanes[0] / Self::LANES] {
            _ if [a, b] == [ZERO; 2] => ZERO,
            same if lanes
                .iter()
                .copied()
                .eq((lanes[0] / Self::LANES * Self::LANES..).take(Self::LANES)) =>
            {
                same
            }
            _ => B::shuffle(self, [a, b], &lanes),
        }
    }

    /// The vector of the limbs from `first` on. Those outside the list are zero.
    pub(crate) fn limbs_from(&mut self, limbs: &[Value], first: isize) -> Value {
        let (span, ways) = (self.span() as isize, self.ways);
        let (vector, skipped) = (first.div_euclid(span), first.rem_euclid(span) as usize);
        let pair = [vector, vector + 1].map(|i| limbs.get(i as usize).copied().unwrap_or(ZERO));
        self.shuffle(pair, |lane| skipped * ways + lane)
    }

    /// One vector of these limbs when they are moved up by `shift`.
    pub(crate) fn moved_up(&mut self, limbs: &[Value], shift: usize, vector: usize) -> Value {
        self.limbs_from(limbs, (vector * self.span()) as isize - shift as isize)
    }

    /// The limbs of this vector that `keep` accepts, and zero elsewhere.
    pub(crate) fn keep(
        &mut self,
        limbs: Value,
        vector: usize,
        keep: impl Fn(usize) -> bool,
    ) -> Value {
        let kept = (vector * self.span()..).take(self.span()).filter(|&limb| keep(limb)).count();
        if kept == 0 || limbs == ZERO {
            return ZERO;
        } else if kept == self.span() {
            return limbs;
        }
        let mask = self.constant(vector, |limb| if keep(limb) { u64::MAX } else { 0 });
        self.compute(B::Operation::AND, limbs, mask)
    }

    /// A constant vector.
    pub(crate) fn lanes(&mut self, lane: impl Fn(usize) -> u64) -> Value {
        let words = Vec::from_iter((0..Self::LANES).map(lane));
        if words.iter().all(|&word| word == 0) {
            return ZERO;
        }
        let place = Place::array(Pointer::Table, 0).plus(self.table.place(words));
        self.load(place, Self::LANES)
    }

    /// One vector of a constant that is the same for all elements, and whose limb i is `limb(i)`.
    pub(crate) fn constant(&mut self, vector: usize, limb: impl Fn(usize) -> u64) -> Value {
        let (ways, first) = (self.ways, vector * self.span());
        self.lanes(|lane| limb(first + lane / ways))
    }

    /// One vector of a constant with these limbs, the lowest of which is in position `first`.
    pub(crate) fn constant_at(&mut self, vector: usize, limbs: &[u64], first: usize) -> Value {
        let limb = |position: usize| limbs.get(position.checked_sub(first)?).copied();
        self.constant(vector, |position| limb(position).unwrap_or(0))
    }

    /// The vectors of a constant with these limbs, as an array of its own that subroutines can walk.
    pub(crate) fn constant_array(&mut self, limbs: &[u64]) -> Vec<Value> {
        let words = Vec::from_iter(limbs.iter().flat_map(|&limb| repeat_n(limb, self.ways)));
        let place = Place::array(Pointer::Table, self.table.place(words));
        self.read(place, limbs.len() * self.ways)
    }

    pub(crate) fn fetch(&mut self, source: Source) -> Value {
        self.program.value(Formula::Fetch(source))
    }

    pub(crate) fn load(&mut self, from: Place, words: usize) -> Value {
        self.fetch(Source::Vector(from, words))
    }

    /// The vector that has, in all lanes of each element, its limb `index` of the vectors at `place`.
    pub(crate) fn broadcast(&mut self, place: Place, index: usize) -> Value {
        let (from, ways) = (place.plus(index * self.ways), self.ways);
        self.fetch(if ways == Self::LANES {
            Source::Vector(from, ways)
        } else {
            Source::Broadcast(from, ways)
        })
    }

    /// The vectors that hold so many words from `first` on. The last may be half full.
    pub(crate) fn read(&mut self, first: Place, words: usize) -> Vec<Value> {
        let starts = (0..words).step_by(Self::LANES);
        starts.map(|at| self.load(first.plus(at), Self::LANES.min(words - at))).collect()
    }

    /// The limbs of the packed elements at `first`, without any vector of padding alone.
    pub(crate) fn read_elements(&mut self, first: Place) -> Vec<Value> {
        let words = self.ways * self.radix.slots();
        let starts = (0..self.vectors(self.radix.limbs)).map(|vector| vector * Self::LANES);
        starts.map(|at| B::operand(self, first.plus(at), Self::LANES.min(words - at))).collect()
    }

    /// Stores so many words, each vector as soon as it is known. Those that are there already stay.
    pub(crate) fn write(&mut self, first: Place, words: usize, vectors: &[Value]) {
        let (old, new) = (self.read(first, words), vectors.iter().copied().chain(repeat(ZERO)));
        let all = (0..).step_by(Self::LANES).zip(old).zip(new);
        let stores = all.filter(|&((_, old), new)| new != old).map(|((at, _), from)| Step::Store {
            to: first.plus(at),
            from,
            words: Self::LANES.min(words - at),
        });
        self.program.hasten(stores, B::DISTANCE);
    }

    /// Stores packed elements, with their padding.
    pub(crate) fn write_elements(&mut self, first: Place, limbs: &[Value]) {
        self.write(first, self.ways * self.radix.slots(), limbs);
    }

    /// Reserves the next vectors of the work area.
    pub(crate) fn reserve(&mut self, vectors: usize) -> Place {
        let first = Place::array(Pointer::Argument(0), self.reserved);
        self.reserved += Self::LANES * vectors;
        self.most_reserved = self.most_reserved.max(self.reserved);
        first
    }

    /// Stores these vectors in a new array of the work area.
    pub(crate) fn stored(&mut self, vectors: &[Value]) -> Place {
        let place = self.reserve(vectors.len());
        self.write(place, Self::LANES * vectors.len(), vectors);
        place
    }
}
