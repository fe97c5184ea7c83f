//! What the benchmarks share: the choice of sets, and seeded keys, curves and kernels.

// Each benchmark uses only a part of this module.
#![allow(dead_code)]

use std::time::Duration;
use std::{env, iter, process};

use criterion::Criterion;
use csidh_action::{Randomness, Stream, sample};
use csidh_curve::{Curve, Point};
use csidh_fp::{Field, FieldElement};
use csidh_params::{PlannedKeySpace, SETS, Set};
use csidh_plan::planner::Definition;
use csidh_plan::{Evaluator, Factor, Plan};

/// Returns the sets that `CSIDH_SETS` names, where `all` means every enabled set except the toys.
/// The default is the sets of about 512 bits, because one action on the largest sets takes seconds.
pub(crate) fn sets() -> Vec<&'static Set> {
    let real = || SETS.iter().copied().filter(|set| !set.toy);
    let named = |name: &str| {
        real().find(|set| set.name == name).unwrap_or_else(|| {
            let known: Vec<_> = real().map(|set| set.name).collect();
            eprintln!("CSIDH_SETS: this build has no set {name:?}, only {}", known.join(", "));
            process::exit(2)
        })
    };
    match env::var("CSIDH_SETS").as_deref() {
        Ok("all") => real().collect(),
        Ok(names) => names.split(',').map(named).collect(),
        Err(_) => real().filter(|set| is_small(set)).collect(),
    }
}

/// The set of that name, if it is among [`sets`].
pub(crate) fn set(name: &str) -> Option<&'static Set> {
    sets().into_iter().find(|set| set.name == name)
}

pub(crate) fn is_small(set: &Set) -> bool {
    set.group.bits <= 513
}

/// Configures Criterion for short runs, because there are many benchmarks. Flags on the command
/// line override these settings.
pub(crate) fn criterion(measurement: Duration) -> Criterion {
    Criterion::default()
        .sample_size(10)
        .nresamples(10_000)
        .warm_up_time(measurement / 5)
        .measurement_time(measurement)
        .configure_from_args()
}

/// An evaluator on a key space.
#[derive(Clone, Copy)]
pub(crate) struct Action<'a> {
    pub(crate) set: &'static Set,
    pub(crate) planned: &'static PlannedKeySpace,
    pub(crate) plan: Plan<'a>,
}

impl Action<'static> {
    /// Every evaluator on every key space of a set, defaults first.
    pub(crate) fn all(set: &'static Set) -> impl Iterator<Item = Self> {
        let each = move |planned: &'static PlannedKeySpace| {
            planned.plans.iter().map(move |&plan| Self { set, planned, plan })
        };
        set.key_spaces.iter().flat_map(each)
    }

    /// Every key space of a set with its default evaluator, the default key space first.
    pub(crate) fn defaults(set: &'static Set) -> impl Iterator<Item = Self> {
        set.key_spaces.iter().map(move |planned| Self { set, planned, plan: planned.plans[0] })
    }

    /// A key space with its default evaluator.
    pub(crate) fn on(set: &'static Set, space: &str) -> Self {
        let found = Self::defaults(set).find(|action| action.space() == space);
        found.unwrap_or_else(|| panic!("{} has no key space {space}", set.name))
    }

    /// The same key space with another of its evaluators.
    pub(crate) fn by(self, evaluator: Evaluator) -> Self {
        let plan = self.planned.plans.iter().find(|plan| plan.evaluator == evaluator);
        self.following(*plan.unwrap_or_else(|| panic!("{} has no {evaluator:?}", self.space())))
    }
}

impl Action<'_> {
    /// Keeps the key space but replaces the plan. The new plan must be one for this key space.
    pub(crate) fn following<'a>(&self, plan: Plan<'a>) -> Action<'a> {
        Action { set: self.set, planned: self.planned, plan }
    }

    pub(crate) fn space(&self) -> &'static str {
        self.planned.space.name
    }

    pub(crate) fn evaluator(&self) -> &'static str {
        self.plan.evaluator.name()
    }

    pub(crate) fn definition(&self) -> Definition {
        Definition::from(&self.planned.space)
    }

    /// Samples a uniformly random key. The same `number` gives the same key in every run.
    pub(crate) fn key(&self, number: u32) -> Vec<i16> {
        let mut seed = [0; 32];
        seed[..4].copy_from_slice(&number.to_le_bytes());
        let mut exponents = vec![0; self.set.group.degrees.len()];
        sample(self.set.name, &self.planned.space, &seed, &mut exponents);
        exponents
    }

    /// The key with every exponent at its upper bound. Each batch must hold a single degree.
    pub(crate) fn largest_key(&self) -> Vec<i16> {
        let mut exponents = vec![0; self.set.group.degrees.len()];
        for batch in self.planned.space.batches {
            exponents[batch.range()].copy_from_slice(&[batch.bound.cast_signed()]);
        }
        exponents
    }

    /// Applies `key` to the base curve and returns the result. `number` seeds the random points.
    pub(crate) fn run(&self, key: &[i16], number: u32) -> Vec<u8> {
        let mut curve = self.set.base.to_vec();
        self.set.act(&self.plan, &mut curve, key, &number.to_le_bytes());
        curve
    }
}

/// Yields valid curves, far more cheaply than key generation would. Each is one isogeny away from
/// the one before, of the set's largest degree up to 101.
pub(crate) fn curves(set: &'static Set) -> impl Iterator<Item = Vec<u8>> {
    let mut step = vec![0; set.group.degrees.len()];
    step[set.group.degrees.partition_point(|degree| degree.prime <= 101).saturating_sub(1)] = 1;
    let mut curve = set.base.to_vec();
    iter::repeat_with(move || {
        set.act(&set.unbounded, &mut curve, &step, &[]);
        curve.clone()
    })
}

pub(crate) fn base_curve<F: Field>(set: &Set) -> Curve<F> {
    Curve::from_coefficient(FieldElement::from_bytes(set.base).expect("the base is reduced"))
}

pub(crate) fn stream(number: u32) -> Stream {
    Stream::new("csidh-nike benchmark", &[&number.to_le_bytes()])
}

/// Returns two points on the base curve: a kernel point whose order is the odd prime `degree`, and
/// a random point.
pub(crate) fn kernel_and_point<F: Field>(set: &Set, degree: &Factor) -> (Point<F>, Point<F>) {
    let (curve, mut stream) = (base_curve(set), stream(degree.prime));
    loop {
        let [mut point, _] = stream.points(&curve);
        curve.remove_cofactor(&mut point, &set.group);
        let mut kernel = point;
        curve.remove_factors(
            &mut kernel,
            set.group.odd_degrees().iter().filter(|&other| other != degree),
        );
        if !bool::from(kernel.is_infinity()) {
            return (kernel, point);
        }
    }
}
