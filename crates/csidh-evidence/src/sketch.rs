//! An action cut down to a few steps of each kind.
//!
//! Which instructions handle a secret, and how much stack they use, does not depend on whether the
//! values are mathematically right. So a sketch keeps a plan's radical walks and four of its
//! leaves, and pretends that p + 1 has almost no other factor. It runs the same machine code as a
//! real action on the set, but its result is meaningless.

use csidh_params::Set;
use csidh_plan::{Batch, Evaluator, Factor, Group, Leaf, Plan, Schedule};

/// This many steps make every radical walk compute at least one root, even the walk of 9-isogenies.
const RADICAL_BOUND: u16 = 3;

/// Which √élu isogeny a sketch keeps.
#[derive(Clone, Copy, Debug)]
pub enum Reach {
    /// The one that costs least, among those with a spare giant step if there are any.
    Cheapest,
    /// The one whose product tree recurses furthest.
    Deepest,
}

/// A short plan, and the short list of degrees that it refers to.
#[derive(Debug)]
pub struct Sketch {
    set: &'static Set,
    whole: &'static Plan<'static>,
    degrees: Vec<Factor>,
    radical_walks: Vec<Batch>,
    leaves: Vec<Leaf>,
}

impl Sketch {
    /// Sketches a plan of a set that is not a toy, for the backend that is in use.
    pub fn new(set: &'static Set, whole: &'static Plan<'static>, reach: Reach) -> Self {
        let whole = set.engine_for(whole).variant(whole);
        let mut leaves = whole.leaves.to_vec();
        leaves.sort_by_key(|leaf| leaf.batch.first);
        let with_sqrt_velu = leaves[3..].iter().filter(|leaf| !leaf.split.is_velu());
        let last = match reach {
            Reach::Cheapest => with_sqrt_velu.min_by_key(|Leaf { batch, split }| {
                let smallest = set.group.degrees[usize::from(batch.first)].prime;
                (smallest > split.reach(usize::from(split.giant) - 1), batch.first)
            }),
            Reach::Deepest => with_sqrt_velu.max_by_key(|leaf| leaf.split.baby),
        };
        // The smallest degrees may each be alone in their batch, so look for a batch of several.
        let before_last = leaves[2..].iter().take_while(|&leaf| Some(leaf) != last);
        let third = before_last.clone().find(|leaf| leaf.batch.size > 1).unwrap_or(&leaves[2]);
        let kept = [&leaves[0], &leaves[1], third, last.unwrap_or(&leaves[leaves.len() - 1])];

        let mut degrees = Vec::new();
        let mut renumber = |batch: Batch, bound: u16| {
            let first = degrees.len() as u16;
            degrees.extend_from_slice(&set.group.degrees[batch.range()]);
            Batch { first, size: batch.size, bound }
        };
        let walk = |&batch: &Batch| {
            let is_two = set.group.degrees[usize::from(batch.first)].prime == 2;
            renumber(batch, if is_two { 1 } else { RADICAL_BOUND })
        };
        let radical_walks = whole.radical_walks.iter().map(walk).collect();
        let leaves = kept.map(|leaf| Leaf { batch: renumber(leaf.batch, 1), ..*leaf }).into();
        // Add a degree that no leaf uses, so that the code that removes such degrees runs too.
        degrees.extend(set.group.degrees.last());
        Self { set, whole, degrees, radical_walks, leaves }
    }

    /// One plan of a set for each of its constant-time evaluators.
    ///
    /// Among an evaluator's plans, this picks the one with the most radical walks, and then with
    /// the largest batch. That plan takes every code path that the others take.
    pub fn plans(set: &'static Set) -> Vec<&'static Plan<'static>> {
        let all = || set.key_spaces.iter().flat_map(|planned| planned.plans);
        let variety = |plan: &&Plan<'_>| {
            (plan.radical_walks.len(), plan.leaves.iter().map(|leaf| leaf.batch.size).max())
        };
        let mut plans: Vec<&Plan<'_>> = Vec::new();
        for evaluator in all().map(|plan| plan.evaluator) {
            if evaluator.is_constant_time() && plans.iter().all(|p| p.evaluator != evaluator) {
                plans.extend(all().filter(|plan| plan.evaluator == evaluator).max_by_key(variety));
            }
        }
        plans
    }

    /// One of two keys. The first has no step, and the second has one at each radical walk and leaf.
    /// A balanced key must step both ways at each leaf, so there the second negates the first.
    pub fn key(&self, second: bool) -> Vec<i16> {
        let mut key = vec![0; self.degrees.len()];
        for batch in self.radical_walks.iter().chain(self.leaves.iter().map(|leaf| &leaf.batch)) {
            let exponents = &mut key[batch.range()];
            if self.whole.evaluator == Evaluator::Balanced {
                let sign = if second { -1 } else { 1 };
                (exponents[0], exponents[exponents.len() - 1]) = (sign, -sign);
            } else {
                exponents[0] = second.into();
            }
        }
        key
    }

    /// Runs the sketched action on the set's engine.
    pub fn act(&self, curve: &mut [u8], key: &[i16], fresh: &[u8]) {
        let plan = Plan {
            radical_walks: &self.radical_walks,
            leaves: &self.leaves,
            // In this balanced tree, both a pair of points and a single point wait at a fork.
            trees: 1,
            forks: &[2, 1, 3],
            schedule: match self.whole.schedule {
                Schedule::Fixed { .. } => Schedule::Fixed { rounds: 1 },
                other => other,
            },
            variants: &[],
            ..*self.whole
        };
        // A long run of doublings stays long enough to take its own path.
        let twos = self.set.group.twos.min(Group::LONG_RUN);
        let group = Group { degrees: &self.degrees, twos, ..self.set.group };
        self.set.engine_for(&plan).act_in(&group, &plan, curve, key, fresh);
    }
}
