//! Plans a set for each of its engines, and writes the plans as Rust.

use std::collections::BTreeMap;

use csidh_plan::planner::{OwnedPlan, Planner, Prices};
use csidh_plan::{Batch, Leaf, Plan, Split};

use crate::{KeySpace, Set};

/// The source code of a set's plans.
#[derive(Default)]
pub(crate) struct Plans {
    /// The items of the list of key spaces.
    pub(crate) key_spaces: String,
    /// The plan of `vartime` for any exponents.
    pub(crate) unbounded: String,
    /// The scratch space that each engine needs.
    pub(crate) scratch: Vec<ScratchSizes>,
    /// The definition of each static table, and its number. Many plans have a table in common.
    tables: BTreeMap<String, usize>,
}

/// Sizes of scratch space, in field elements.
pub(crate) struct ScratchSizes {
    /// For the default plan of the default key space.
    pub(crate) default: usize,
    /// For every plan.
    pub(crate) most: usize,
}

impl Plans {
    /// Plans the set for engines with these prices. The first is the engine on integer limbs.
    pub(crate) fn new(set: &Set, prices: &[Prices], study: bool) -> Result<Self, String> {
        if set.key_spaces.is_empty() {
            let cause = "a set needs a [[keyspace]]; `csidh plan --file FILE --search` finds one";
            return Err(cause.to_owned());
        }
        let group = set.group.as_group();
        let planners = Vec::from_iter(prices.iter().map(|&prices| Planner::at(prices, group)));
        let mut this = Self::default();
        for space in &set.key_spaces {
            this.add_key_space(space, space.plans(group, &planners[0], study), &planners[1..])?;
        }
        let unbounded = Vec::from_iter(planners.iter().map(Planner::unbounded));
        this.unbounded = this.with_variants(&unbounded)?;
        Ok(this)
    }

    /// The static tables that the plans refer to.
    pub(crate) fn tables(&self) -> String {
        self.tables.iter().map(|(table, number)| format!("static T{number}: {table};\n")).collect()
    }

    /// Adds a key space with its plans for integer limbs, and their variants by the other planners.
    fn add_key_space(
        &mut self,
        space: &KeySpace,
        on_integers: Vec<OwnedPlan>,
        others: &[Planner<'_>],
    ) -> Result<(), String> {
        let (mut plans, mut usual) = (Vec::new(), 0);
        for plan in on_integers {
            let evaluator = plan.as_plan().evaluator;
            let mut variants = vec![plan];
            if !evaluator.is_study() {
                variants
                    .extend(others.iter().map(|other| other.plan(&space.definition, evaluator)));
                usual += 1;
            }
            plans.push(self.with_variants(&variants)?);
        }
        // The study evaluators come last, so a build without them takes only the first plans.
        let (all, table) = (plans.len(), self.table("Plan<'static>", &plans));
        let csidh_plan::KeySpace { name, rule, batches, bits, radical } =
            space.definition.as_key_space();
        self.key_spaces += &format!(
            "params::PlannedKeySpace {{
                space: KeySpace {{
                    name: {name:?}, rule: Rule::{rule:?}, batches: &{batches:?}, bits: {bits:?},
                    radical: {radical},
                }},
                plans: {table}.split_at(params::if_study!({all}, {usual})).0,
            }},\n",
        );
        Ok(())
    }

    /// Writes the first of these plans, with the others as its variants for the later engines.
    fn with_variants(&mut self, plans: &[OwnedPlan]) -> Result<String, String> {
        let mut variants = String::new();
        for (position, plan) in plans.iter().map(OwnedPlan::as_plan).enumerate() {
            // The variants of a plan share one random stream, so they must share a schedule.
            assert_eq!(plan.schedule, plans[0].as_plan().schedule);
            match self.scratch.get_mut(position) {
                Some(sizes) => sizes.most = sizes.most.max(plan.scratch),
                None => {
                    self.scratch.push(ScratchSizes { default: plan.scratch, most: plan.scratch })
                }
            }
        }
        for variant in &plans[1..] {
            variants += &(self.plan(variant, "")? + ",");
        }
        self.plan(&plans[0], &variants)
    }

    fn plan(&mut self, plan: &OwnedPlan, variants: &str) -> Result<String, String> {
        let Plan {
            evaluator,
            radical_walks,
            leaves,
            trees,
            forks,
            schedule,
            codomain,
            scratch,
            ..
        } = plan.as_plan();
        if !plan.fits() {
            let name = evaluator.name();
            return Err(format!(
                "the plan of {name} needs more memory than an action has; use smaller degrees"
            ));
        }
        let leaf = |&Leaf { batch: Batch { first, size, bound }, split }: &Leaf| {
            let Split { baby, giant, rest, paired } = split;
            format!(
                "Leaf::new([{first},{size},{bound},{baby},{giant},{rest},{}])",
                u8::from(paired)
            )
        };
        let leaves = self.table("Leaf", &Vec::from_iter(leaves.iter().map(leaf)));
        let forks = self.table("u16", &Vec::from_iter(forks.iter().map(u16::to_string)));
        Ok(format!(
            "Plan {{
                evaluator: Evaluator::{evaluator:?}, radical_walks: &{radical_walks:?},
                leaves: &{leaves}, trees: {trees}, forks: &{forks}, schedule: Schedule::{schedule:?},
                codomain: Codomain::{codomain:?}, scratch: {scratch}, variants: &[{variants}],
            }}"
        ))
    }

    /// Defines a static table, unless an equal one exists, and returns its name.
    fn table(&mut self, item_type: &str, items: &[String]) -> String {
        let definition = format!("[{item_type}; {}] = [{}]", items.len(), items.join(","));
        let next = self.tables.len();
        format!("T{}", self.tables.entry(definition).or_insert(next))
    }
}
