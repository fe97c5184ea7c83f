//! Checks and plans one `[[keyspace]]` section of a data file.

use csidh_plan::planner::{Definition, OwnedPlan, Planner};
use csidh_plan::{Evaluator, Group, Rule};
use serde::Deserialize;
use toml::Spanned;

use crate::error::{Fault, ensure};

/// The section as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Section {
    pub(crate) name: Spanned<String>,
    rule: Spanned<String>,
    sizes: Option<Spanned<Vec<u16>>>,
    bounds: Spanned<Vec<u16>>,
    radical: Option<Spanned<u32>>,
    #[serde(default)]
    study: Vec<Spanned<String>>,
}

/// A key space that has passed its checks.
#[derive(Debug)]
pub struct KeySpace {
    /// Its name, rule and batches.
    pub definition: Definition,
    /// The study evaluators that the file names for it.
    pub(crate) study: Vec<Evaluator>,
}

impl KeySpace {
    pub(crate) fn check(section: &Section, group: &Group<'_>) -> Result<Self, Fault> {
        let Section { name, rule, sizes, bounds, radical, study } = section;
        let is_plain = name.get_ref().bytes().all(|byte| byte.is_ascii_graphic());
        ensure(
            is_plain && (1..=Group::MAX_NAME).contains(&name.get_ref().len()),
            name,
            "a key space's name has 1 to 32 printable ASCII characters, and no blank",
        )?;
        let rule = (Rule::ALL.into_iter().find(|known| known.name() == rule.get_ref()))
            .ok_or_else(|| {
                Fault::at(rule, "rule must be signed, nonnegative, parity or balanced")
            })?;

        let singles = Spanned::new(bounds.span(), vec![1; bounds.get_ref().len()]);
        let sizes = sizes.as_ref().unwrap_or(&singles);
        let same_length = sizes.get_ref().len() == bounds.get_ref().len();
        ensure(same_length, sizes, "sizes and bounds differ in length")?;
        let (taken, degrees) =
            (sizes.get_ref().iter().copied().map(usize::from).sum::<usize>(), group.degrees.len());
        let cause = format_args!("the batches take {taken} degrees, and the set has {degrees}");
        ensure(taken <= degrees, sizes, cause)?;
        ensure(bounds.get_ref().iter().any(|&bound| bound > 0), bounds, "no bound is positive")?;
        let in_range = bounds.get_ref().iter().all(|&bound| bound <= csidh_plan::Batch::MAX_BOUND);
        ensure(in_range || rule == Rule::Balanced, bounds, "a bound is above 255")?;

        ensure(!sizes.get_ref().contains(&0), sizes, "a batch has no degree")?;
        if let Some(degree) = radical {
            let exists = [0, 2, 3, 5, 7].contains(degree.get_ref());
            ensure(exists, degree, "radical walks exist for the degrees 2, 3, 5 and 7")?;
        }

        let radical = radical.as_ref().map_or(0, |degree| *degree.get_ref());
        let batches = sizes.get_ref().iter().copied().zip(bounds.get_ref().iter().copied());
        let definition = Definition { radical, ..Definition::new(name.get_ref(), rule, batches) };
        definition.check(group).map_err(|cause| Fault::at(name, cause))?;
        let runs = definition.evaluators(group).into_iter().any(Evaluator::is_constant_time);
        ensure(runs, name, "no constant-time evaluator can run this key space")?;

        let evaluator = |named: &Spanned<String>| {
            let name = named.get_ref();
            let found = (Evaluator::from_name(name).filter(|evaluator| evaluator.is_study()))
                .ok_or_else(|| Fault::at(named, format_args!("`{name}` is no study evaluator")))?;
            let suits = definition.suits(found, group);
            ensure(suits, named, format_args!("{name} cannot run this key space")).map(|()| found)
        };
        let study = study.iter().map(evaluator).collect::<Result<_, _>>()?;
        Ok(Self { definition, study })
    }

    /// Its plans. The fastest constant-time one comes first, and the study evaluators come last.
    pub fn plans(&self, group: Group<'_>, planner: &Planner<'_>, study: bool) -> Vec<OwnedPlan> {
        let space = &self.definition;
        let named = self.study.iter().copied().filter(|_| study);
        let evaluators = space.evaluators(&group).into_iter().chain(named);
        let mut plans: Vec<_> =
            evaluators.map(|evaluator| planner.plan(space, evaluator)).collect();
        plans.sort_by_cached_key(|plan| {
            let plan = plan.as_plan();
            let time = planner.predict(space, &plan, planner.weights()).total;
            (plan.evaluator.is_study(), !plan.evaluator.is_constant_time(), time as u64)
        });
        plans
    }
}
