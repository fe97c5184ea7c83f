//! A routine as formulas, before it has registers.
//!
//! A [`Value`] is a vector that never changes, and one formula always gives the same value. Formulas
//! may be written in any order. The order of the instructions comes from the values that are
//! [scheduled](Program::schedule): everything else is computed just before it is first needed, or never.
//!
//! Formulas know nothing of stores. A routine that reads what it has stored must do so in values that
//! it schedules afterwards, or after a [fence](Program::fence).

use std::collections::HashMap;

use crate::instruction::{Instruction, Operation, Place, Source};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Value(pub(super) usize);

impl Value {
    pub(crate) const ZERO: Self = Self(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Formula<O> {
    Fetch(Source),
    /// Some operations read a third value, `old`, from the register that they write.
    Compute {
        operation: O,
        old: Option<Value>,
        a: Value,
        b: Value,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Step<O> {
    Compute(Value),
    Store {
        to: Place,
        from: Value,
        words: usize,
    },
    /// An instruction that needs no vector register.
    Plain(Instruction<O>),
    /// Ends a piece of the routine. Pieces that differ only in their addresses can share their code.
    EndOfPiece,
}

pub(crate) struct Program<O> {
    formulas: Vec<Formula<O>>,
    known: HashMap<Formula<O>, Value>,
    /// For each value, the time of the last scheduled value that it depends on.
    ready: Vec<usize>,
    /// What must be done, each with its time.
    steps: Vec<(usize, Step<O>)>,
    /// The number of scheduled steps.
    now: usize,
    /// The time of the last fence.
    fence: usize,
}

impl<O: Operation> Program<O> {
    pub(crate) fn new() -> Self {
        let (formulas, ready) = (vec![Formula::Fetch(Source::Zero)], vec![0]);
        Self { formulas, known: HashMap::new(), ready, steps: Vec::new(), now: 0, fence: 0 }
    }

    pub(crate) fn value(&mut self, formula: Formula<O>) -> Value {
        let known = self.known.get(&formula).copied();
        known.unwrap_or_else(|| self.distinct_value(formula))
    }

    /// A value that gets a register of its own, even if its formula is known already.
    pub(crate) fn distinct_value(&mut self, formula: Formula<O>) -> Value {
        let value = Value(self.formulas.len());
        self.formulas.push(formula);
        self.ready.push(self.ready_for(Step::Compute(value)));
        self.known.insert(formula, value);
        value
    }

    pub(crate) fn formula(&self, value: Value) -> Formula<O> {
        self.formulas[value.0]
    }

    pub(super) fn len(&self) -> usize {
        self.formulas.len()
    }

    /// The values that a step reads.
    pub(super) fn inputs(&self, step: Step<O>) -> impl Iterator<Item = Value> + use<O> {
        let inputs = match step {
            Step::Compute(value) => match self.formula(value) {
                Formula::Compute { old, a, b, .. } => [old, Some(a), Some(b)],
                Formula::Fetch(_) => [None; 3],
            },
            Step::Store { from, .. } => [Some(from), None, None],
            Step::Plain(_) | Step::EndOfPiece => [None; 3],
        };
        inputs.into_iter().flatten()
    }

    fn ready_for(&self, step: Step<O>) -> usize {
        self.inputs(step).map(|input| self.ready[input.0]).fold(self.fence, usize::max)
    }

    /// Puts a step after all that are known so far.
    pub(crate) fn schedule(&mut self, step: Step<O>) {
        self.now += 1;
        if let Step::Compute(value) = step {
            self.ready[value.0] = self.now;
        }
        self.steps.push((self.now, step));
    }

    /// Ends a piece. Every later step comes after it, and reads memory anew.
    pub(crate) fn fence(&mut self) {
        self.schedule(Step::EndOfPiece);
        self.fence = self.now;
        self.known.clear();
    }

    /// Puts each of these steps soon after the scheduled values that it depends on, and before any step
    /// that is scheduled later. They keep a `distance` from those values and from each other, so that the
    /// multiplier has work while they wait.
    pub(crate) fn hasten(&mut self, steps: impl IntoIterator<Item = Step<O>>, distance: usize) {
        let mut steps = Vec::from_iter(steps.into_iter().map(|step| (self.ready_for(step), step)));
        steps.sort_by_key(|&(ready, _)| ready);
        let mut time = 0;
        for (ready, step) in steps {
            time = (time.max(ready) + distance).min(self.now);
            self.steps.push((time, step));
        }
    }

    /// All steps in their order, with one to compute each value that is needed and cannot be fetched.
    pub(super) fn in_order(&self) -> Vec<Step<O>> {
        let mut wanted = self.steps.clone();
        wanted.sort_by_key(|&(time, _)| time);
        let (mut steps, mut is_computed) = (Vec::new(), vec![false; self.formulas.len()]);
        wanted.into_iter().for_each(|(_, step)| self.append(step, &mut steps, &mut is_computed));
        steps
    }

    fn append(&self, step: Step<O>, steps: &mut Vec<Step<O>>, is_computed: &mut [bool]) {
        if let Step::Compute(value) = step
            && (matches!(self.formula(value), Formula::Fetch(_))
                || std::mem::replace(&mut is_computed[value.0], true))
        {
            return;
        }
        for input in self.inputs(step) {
            self.append(Step::Compute(input), steps, is_computed);
        }
        steps.push(step);
    }
}
