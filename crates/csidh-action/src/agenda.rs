//! Which steps a walk still has to take, and which of them the current round tries.
//!
//! Nothing here depends on the field, so it is compiled once for all sets.

use core::ops::Range;

use csidh_curve::OneOf;
use csidh_plan::{Factor, Group, Plan, Style, Tree};

use crate::balanced::{self, Positions};
use crate::step::Step;

/// The steps of a walk. Which leaves are open is public, and what their steps are is secret.
pub(crate) struct Agenda<'a> {
    group: &'a Group<'a>,
    plan: &'a Plan<'a>,
    /// The steps that are still to be taken at each degree.
    exponents: [i16; Plan::MAX_DEGREES],
    /// Whether a style with one point takes it on the twist.
    backwards: bool,
    /// For `balanced`, the degree of each leaf.
    positions: Positions,
    /// The number of rounds that have begun.
    rounds: usize,
    /// The number of steps left at each leaf.
    left: [u16; Plan::MAX_DEGREES],
    /// Whether the current round tries a step at each leaf.
    open: [bool; Plan::MAX_DEGREES],
}

impl<'a> Agenda<'a> {
    /// An agenda with no steps listed yet.
    #[inline(always)]
    pub(crate) fn new(group: &'a Group<'a>, plan: &'a Plan<'a>, key: &[i16]) -> Self {
        let (exponents, positions, left, open) = ([0; _], [0; _], [0; _], [false; _]);
        let mut agenda =
            Self { group, plan, exponents, backwards: false, positions, rounds: 0, left, open };
        agenda.exponents[..key.len()].copy_from_slice(key);
        agenda
    }

    /// Lists the steps of one direction. Styles that hide a step's direction take all in the first.
    pub(crate) fn list_steps(&mut self, backwards: bool) {
        let (style, sign) = (self.plan.evaluator.style(), if backwards { -1 } else { 1 });
        (self.backwards, self.rounds) = (backwards, 0);
        for (left, leaf) in self.left.iter_mut().zip(self.plan.leaves) {
            *left = match style {
                Style::OnePoint | Style::TwoPoints | Style::DummyFree if backwards => 0,
                Style::Vartime => {
                    (sign * self.exponents[usize::from(leaf.batch.first)]).max(0) as u16
                }
                // In constant time, every key takes as many steps as its bounds allow.
                _ => leaf.batch.bound,
            };
        }
        if style == Style::Balanced {
            self.positions = balanced::positions(self.plan.leaves, &self.exponents, sign);
        }
    }

    /// Begins the next round that has an open leaf, and returns its strategy.
    pub(crate) fn next_round(&mut self) -> Option<Tree<'a>> {
        let left = &self.left[..self.plan.leaves.len()];
        while left.iter().any(|&steps| steps > 0) {
            let (mut leaf, stride) = self.plan.schedule.visits(self.rounds);
            let tree = self.plan.tree(self.rounds);
            self.rounds += 1;
            self.open.fill(false);
            while leaf < left.len() {
                self.open[leaf] = left[leaf] > 0;
                leaf += stride;
            }
            if self.is_open(tree) {
                return Some(tree);
            }
        }
        None
    }

    /// Whether a style with one point takes it on the twist.
    pub(crate) fn is_backwards(&self) -> bool {
        self.backwards
    }

    /// Goes down a tree to its first fork that has open leaves on both sides, and returns those
    /// sides. If there is none, the error is the only open leaf.
    pub(crate) fn first_fork(&self, mut tree: Tree<'a>) -> Result<[Tree<'a>; 2], usize> {
        while let Some((first, second)) = tree.children() {
            match (self.is_open(first), self.is_open(second)) {
                (true, true) => return Ok([first, second]),
                (true, false) => tree = first,
                (false, _) => tree = second,
            }
        }
        Err(tree.leaves().start)
    }

    /// The next step at a leaf.
    pub(crate) fn step_at(&self, leaf: usize) -> Step<'a> {
        let batch = self.plan.leaves[leaf].batch;
        let degrees = &self.group.degrees[batch.range()];
        match self.plan.evaluator.style() {
            Style::Balanced => Step::at(
                degrees,
                self.positions[leaf].wrapping_sub(batch.first).into(),
                self.backwards,
            ),
            style => Step::next(degrees, &self.exponents[batch.range()], style),
        }
    }

    /// Takes leaves off the start of the range, up to an open one, and returns its step.
    pub(crate) fn next_step(&self, leaves: &mut Range<usize>) -> Option<Step<'a>> {
        leaves.find(|&leaf| self.open[leaf]).map(|leaf| self.step_at(leaf))
    }

    /// The step of the only open leaf in the range, if there is exactly one.
    pub(crate) fn only_step(&self, leaves: Range<usize>) -> Option<Step<'a>> {
        let mut open = self.open_leaves(leaves);
        if let (Some(leaf), None) = (open.next(), open.next()) {
            Some(self.step_at(leaf))
        } else {
            None
        }
    }

    /// Records that a step has been taken.
    pub(crate) fn tick_off(&mut self, leaf: usize, step: &Step<'_>) {
        step.subtract_from(&mut self.exponents[self.plan.leaves[leaf].batch.range()]);
        self.left[leaf] -= 1;
    }

    /// Calls `visit` on each odd prime of p + 1 that lies in no open leaf, with repeats.
    pub(crate) fn for_each_unused_prime(&self, visit: &mut dyn FnMut(&Factor)) {
        let mut in_use = [false; Plan::MAX_DEGREES];
        for leaf in self.open_leaves(0..self.plan.leaves.len()) {
            in_use[self.plan.leaves[leaf].batch.range()].fill(true);
        }
        let Group { cofactor, degrees, .. } = self.group;
        let unused = (self.group.first_odd()..degrees.len()).filter(|&i| !in_use[i]);
        cofactor.iter().chain(unused.map(|i| &degrees[i])).for_each(visit);
    }

    /// Calls `visit` on each odd prime of p + 1, with repeats, except for the degrees of this round's
    /// steps. These are the factors that a single point must lose.
    pub(crate) fn for_each_other_prime(&self, visit: &mut dyn FnMut(&OneOf<'_>)) {
        let open = self.open_leaves(0..self.plan.leaves.len());
        if self.plan.evaluator.style() == Style::Balanced {
            let steps = open.map(|leaf| (self.plan.leaves[leaf].batch, self.positions[leaf]));
            let cofactor = self.group.cofactor.iter().map(OneOf::only);
            cofactor
                .chain(balanced::other_degrees(self.group, steps))
                .for_each(|other| visit(&other));
        } else {
            self.for_each_unused_prime(&mut |prime| visit(&OneOf::only(prime)));
            open.for_each(|leaf| self.step_at(leaf).others().for_each(|other| visit(&other)));
        }
    }

    fn is_open(&self, tree: Tree<'_>) -> bool {
        self.open[tree.leaves()].contains(&true)
    }

    fn open_leaves(&self, leaves: Range<usize>) -> impl Iterator<Item = usize> + Clone {
        leaves.filter(|&leaf| self.open[leaf])
    }
}
