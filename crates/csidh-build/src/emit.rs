//! Plans each set and writes it as Rust. The `Debug` form of a plan's parts is their source code.
//!
//! The same code is compiled in `csidh-params` and in a user's crate. So it reaches every crate
//! through `params`, which is `csidh-params`, and asks that crate's macros which features are on.

use csidh_plan::planner::{OwnedPlan, Planner, Prices, best_window};
use csidh_plan::{Group, Plan};
use num_bigint::BigUint;

use crate::arithmetic::has_j_1728;
use crate::{Error, KeySpace, Set, engines};

/// The code that `include_set!` includes. A user's build script cannot see the features of
/// `csidh-nike`, so it plans the study evaluators, and the emitted code chooses.
pub(crate) fn user_set(set: &Set) -> Result<String, Error> {
    Ok(module(set, "::csidh_nike::__params", true)? + &marker(set, "self"))
}

/// The code that `csidh-params` includes, with or without the study evaluators.
pub(crate) fn built_in_sets(sets: &[Set], study: bool) -> Result<String, Error> {
    let modules = sets.iter().map(|set| module(set, "crate", study));
    let modules = modules.collect::<Result<String, _>>()?;
    let each = |toy: Option<bool>, item: &dyn Fn(&Set) -> String| -> String {
        sets.iter().filter(|set| toy.is_none_or(|toy| set.toy == toy)).map(item).collect()
    };
    Ok(format!(
        "/// The enabled sets: the floor first, toys last.
        pub static SETS: &[&crate::Set] = &[{list}];
        /// Calls `visitor` on each enabled set, with its field on integer limbs.
        #[allow(unused_variables)]
        pub fn for_each_set(visitor: &mut impl crate::Visitor) {{ {sets} }}
        /// Calls `visitor` on each enabled set, once with the field of each of its engines.
        #[allow(unused_variables)]
        pub fn for_each_field(visitor: &mut impl crate::Visitor) {{ {fields} }}
        /// The enabled sets that make keys, as types.
        pub mod markers {{ {markers} }}
        /// The enabled toy sets, as types.
        pub mod toys {{ {toys} }}
        {modules}",
        list = each(None, &|set| format!("&{}::SET,", module_name(set))),
        sets =
            each(None, &|set| format!("visitor.visit::<{0}::Field>(&{0}::SET);", module_name(set))),
        fields = each(None, &|set| format!("{}::for_each_field(visitor);", module_name(set))),
        markers = each(Some(false), &|set| marker(set, "super")),
        toys = each(Some(true), &|set| marker(set, "super")),
    ))
}

/// Exponents fill whole words, since padding beside them would not be zeroized.
fn exponent_room(set: &Set) -> usize {
    set.group.as_group().degrees.len().next_multiple_of(4)
}

fn module_name(set: &Set) -> String {
    format!("csidh_set_{}", set.name.replace('-', "_"))
}

/// The type of a set whose module is in `parent`.
fn marker(set: &Set, parent: &str) -> String {
    let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..];
    format!(
        "#[doc = {doc:?}]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct {name};
        impl {module}::params::Marker for {name} {{
            const SET: &'static {module}::params::Set = &{module}::SET;
            type Field = {module}::Field;
            type Curve = [u8; {bytes}];
            type Exponents = [i16; {degrees}];
            const ZERO_CURVE: Self::Curve = [0; {bytes}];
            const ZERO_EXPONENTS: Self::Exponents = [0; {degrees}];
            fn for_each_field(visitor: &mut impl {module}::params::Visitor) {{ {module}::for_each_field(visitor) }}
        }}\n",
        doc = format!(
            "The parameter set `{}`, with {}-byte public keys.\n\n{}",
            set.name,
            set.base.len(),
            set.about
        ),
        name = set.name.split('-').map(capitalised).collect::<String>(),
        module = format_args!("{parent}::{}", module_name(set)),
        bytes = set.base.len(),
        degrees = exponent_room(set),
    )
}

fn module(set: &Set, params: &str, study: bool) -> Result<String, Error> {
    let refuse = |cause: String| Error::new(&set.path, cause);
    if set.key_spaces.is_empty() {
        let cause = "a set needs a [[keyspace]]; `csidh plan --file FILE --search` finds one";
        return Err(refuse(cause.to_owned()));
    }
    let group = set.group.as_group();
    let Group { bits, level, twos, degrees, cofactor } = group;
    let vector_engines = engines::of_target();
    let prices =
        [Prices::Integers].into_iter().chain(vector_engines.iter().map(|engine| engine.prices));
    let planners = Vec::from_iter(prices.map(|prices| Planner::at(prices, group)));
    let key_space = |space| planned(&planners, group, space, study);
    let key_spaces = set.key_spaces.iter().map(key_space).collect::<Result<String, _>>();
    let unbounded = with_variants(&Vec::from_iter(planners.iter().map(Planner::unbounded)));

    let (mut vector_fields, mut fields) = (String::new(), vec!["Field".to_owned()]);
    for engine in vector_engines {
        let field = (engine.field)(&set.p).map_err(|cause| refuse(cause.to_string()))?;
        vector_fields += &field.source(engine.module);
        fields.push(format!("{}::Field", engine.module));
    }
    // The tests try every evaluator on the toys, beyond those that their key spaces name.
    let radicals = set.toy
        || group.first_odd() == 1
        || set.key_spaces.iter().any(|space| space.definition.radical > 0);
    let engine = |position: usize, field: &str| {
        format!("&csidh_action::FieldEngine::<{field}, {radicals}>::new(&GROUP, {position})")
    };
    let engines = fields.iter().enumerate().map(|(position, field)| engine(position, field));
    let limbs = set.p.to_u64_digits();
    Ok(format!(
        "#[allow(unreachable_pub, clippy::all, clippy::pedantic)]
        mod {module} {{
            pub(crate) use {params} as params;
            use params::{{csidh_action, csidh_fp, csidh_plan}};
            use csidh_plan::*;
            #[derive(Debug)]
            pub struct P;
            impl csidh_fp::Prime<{len}> for P {{
                const LIMBS: [u64; {len}] = {limbs:?};
                const WINDOW: usize = {window};
            }}
            pub(crate) type Field = csidh_fp::Fp<P, {len}>;
            {vector_fields}
            pub(crate) fn for_each_field(visitor: &mut impl params::Visitor) {{ {visits} }}
            static GROUP: Group<'static> = Group {{
                bits: {bits}, level: Level::{level:?}, twos: {twos},
                degrees: &{degrees:?}, cofactor: &{cofactor:?},
            }};
            pub(crate) static SET: params::Set = params::Set {{
                name: {name:?}, id: {id:?}, bytes: {bytes}, toy: {toy}, base: &{base:?}, group: GROUP,
                base_is_its_twist: {base_is_its_twist},
                key_spaces: &[{key_spaces}],
                unbounded: {unbounded},
                engines: &[{engines}],
                conversions: &csidh_action::FieldConversions::<Field>::new(Level::{level:?}),
                counting: params::if_count!({counting}, ()),
            }};
        }}\n",
        module = module_name(set),
        visits = String::from_iter(fields.iter().map(|field| format!("visitor.visit::<{field}>(&SET);"))),
        engines = Vec::from_iter(engines).join(", "),
        counting = engine(0, "csidh_fp::count::Counting<Field>"),
        len = limbs.len(),
        window = best_window(bits),
        name = set.name,
        id = set.id,
        bytes = set.base.len(),
        toy = set.toy,
        base = set.base,
        base_is_its_twist = has_j_1728(&BigUint::from_bytes_le(&set.base), &set.p),
        key_spaces = key_spaces.map_err(refuse)?,
        unbounded = unbounded.map_err(refuse)?,
    ))
}

/// A key space with its plans. There is one planner for each engine.
fn planned(
    planners: &[Planner<'_>],
    group: Group<'_>,
    space: &KeySpace,
    study: bool,
) -> Result<String, String> {
    let firsts = space.plans(group, &planners[0], study);
    let (mut usual, mut study) = (String::new(), String::new());
    for first in firsts {
        let evaluator = first.as_plan().evaluator;
        let others = planners[1..].iter().map(|planner| planner.plan(&space.definition, evaluator));
        let list = if evaluator.is_study() { &mut study } else { &mut usual };
        *list += &(with_variants(&Vec::from_iter([first].into_iter().chain(others)))? + ",\n");
    }
    let plans = match study.as_str() {
        "" => format!("&[{usual}]"),
        _ => format!("params::if_study!(&[{usual}{study}], &[{usual}])"),
    };
    let csidh_plan::KeySpace { name, rule, batches, bits, radical } =
        space.definition.as_key_space();
    Ok(format!(
        "params::PlannedKeySpace {{
            space: KeySpace {{ name: {name:?}, rule: Rule::{rule:?}, batches: &{batches:?}, bits: {bits:?}, radical: {radical} }},
            plans: {plans},
        }},\n",
    ))
}

/// The first of these plans, with the others as its variants.
fn with_variants(plans: &[OwnedPlan]) -> Result<String, String> {
    let mut variants = String::new();
    for variant in &plans[1..] {
        // All draw the same points, which is safe only if they test them alike.
        assert_eq!(variant.as_plan().schedule, plans[0].as_plan().schedule);
        variants += &(plan(variant, "")? + ",");
    }
    plan(&plans[0], &variants)
}

fn plan(plan: &OwnedPlan, variants: &str) -> Result<String, String> {
    let Plan {
        evaluator, radical_walks, leaves, trees, forks, schedule, codomain, scratch, ..
    } = plan.as_plan();
    if !plan.fits() {
        let name = evaluator.name();
        return Err(format!(
            "the plan of {name} needs more memory than an action has; use smaller degrees"
        ));
    }
    Ok(format!(
        "Plan {{
            evaluator: Evaluator::{evaluator:?}, radical_walks: &{radical_walks:?}, leaves: &{leaves:?},
            trees: {trees}, forks: &{forks:?}, schedule: Schedule::{schedule:?},
            codomain: Codomain::{codomain:?}, scratch: {scratch}, variants: &[{variants}],
        }}"
    ))
}
