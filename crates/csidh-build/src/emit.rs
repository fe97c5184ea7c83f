//! Writes each set as Rust.
//!
//! The same code is compiled in `csidh-params` and in a user's crate. So it reaches every crate
//! through `params`, which is `csidh-params`, and asks that crate's macros which features are on.

use csidh_plan::planner::{Prices, best_window};
use csidh_plan::{Group, Plan};
use num_bigint::BigUint;

use crate::arithmetic::has_j_1728;
use crate::plans::Plans;
use crate::{Error, Set, engines};

/// The optional parts of the emitted code.
#[derive(Clone, Copy)]
pub(crate) struct Options {
    /// The plans of the study evaluators.
    pub(crate) study: bool,
    /// Vector engines for the toys too. They are never the fastest there, so only tests want them.
    pub(crate) vector_toys: bool,
}

/// The code that `include_set!` includes. A user's build script cannot see the features of
/// `csidh-nike`, so it plans the study evaluators, and the emitted code chooses.
pub(crate) fn user_set(set: &Set) -> Result<String, Error> {
    let options = Options { study: true, vector_toys: false };
    Ok(module(set, "::csidh_nike::__params", options)? + &marker(set, "self"))
}

/// The code that `csidh-params` includes.
pub(crate) fn built_in_sets(sets: &[Set], options: Options) -> Result<String, Error> {
    let modules = sets.iter().map(|set| module(set, "crate", options));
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

fn module(set: &Set, params: &str, options: Options) -> Result<String, Error> {
    let refuse = |cause: String| Error::new(&set.path, cause);
    let vector_engines = if set.toy && !options.vector_toys { &[] } else { engines::of_target() };
    let prices = vector_engines.iter().map(|engine| engine.prices);
    let prices = Vec::from_iter([Prices::Integers].into_iter().chain(prices));
    let plans = Plans::new(set, &prices, options.study).map_err(refuse)?;

    let (mut vector_fields, mut fields) = (String::new(), vec!["Field".to_owned()]);
    for engine in vector_engines {
        let module = (engine.module)(&set.p).map_err(|cause| refuse(cause.to_string()))?;
        vector_fields += &module.source(engine.name);
        fields.push(format!("{}::Field", engine.name));
    }
    let each_field = |item: &dyn Fn(usize, &str) -> String| -> String {
        fields.iter().enumerate().map(|(position, field)| item(position, field)).collect()
    };
    let group = set.group.as_group();
    let Group { bits, level, twos, degrees, cofactor } = group;
    let limbs = set.p.to_u64_digits();
    Ok(format!(
        "#[allow(unreachable_pub, clippy::all, clippy::pedantic)]
        mod {module} {{
            pub(crate) use {params} as params;
            use params::{{csidh_action, csidh_fp, csidh_plan}};
            use csidh_action::{{FieldEngine, Scratch, stack_bytes}};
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
            {tables}
            {engines}
            pub(crate) static SET: params::Set = params::Set {{
                name: {name:?}, id: {id:?}, bytes: {bytes}, toy: {toy}, base: &{base:?}, group: GROUP,
                base_is_its_twist: {base_is_its_twist},
                key_spaces: &[{key_spaces}],
                unbounded: {unbounded},
                engines: &[{engine_list}],
                conversions: &csidh_action::FieldConversions::<Field>::new(Level::{level:?}),
                study: params::if_study!({study}, ()),
                stack_bytes: params::largest(&[{stacks}]),
            }};
        }}\n",
        module = module_name(set),
        len = limbs.len(),
        window = best_window(bits),
        visits = each_field(&|_, field| format!("visitor.visit::<{field}>(&SET);")),
        tables = plans.tables(),
        engines = each_field(&|position, field| engine(set, position, field, &plans)),
        name = set.name,
        id = set.id,
        bytes = set.base.len(),
        toy = set.toy,
        base = set.base,
        base_is_its_twist = has_j_1728(&BigUint::from_bytes_le(&set.base), &set.p),
        key_spaces = plans.key_spaces,
        unbounded = plans.unbounded,
        engine_list = each_field(&|position, _| format!("&ENGINE_{position},")),
        study = if has_study(set) { "Some(&ENGINE_0)" } else { "None" },
        stacks = each_field(&|position, field| {
            format!("stack_bytes::<{field}>({}),", plans.scratch[position].most)
        }),
    ))
}

/// Whether the set needs the code of the study evaluators. The tests try every evaluator on the
/// toys, beyond those that their key spaces name.
fn has_study(set: &Set) -> bool {
    set.toy || set.key_spaces.iter().any(|space| !space.study.is_empty())
}

/// Defines the engine at this position in the set's list.
fn engine(set: &Set, position: usize, field: &str, plans: &Plans) -> String {
    let radicals = set.toy
        || set.group.as_group().first_odd() == 1
        || set.key_spaces.iter().any(|space| space.definition.radical > 0);
    let is_on_integers = position == 0;
    let study = is_on_integers && has_study(set);
    // The limits on the stack are for the default plan, so it gets no more than it needs. The
    // benchmarks make plans of their own for integer limbs, which may need any size.
    let scratch = &plans.scratch[position];
    let mut sizes = vec![scratch.default, scratch.most];
    sizes.extend(is_on_integers.then_some(Plan::MAX_SCRATCH));
    sizes.dedup();
    let sizes = String::from_iter(sizes.iter().map(|len| format!("Scratch::of::<{len}>(),")));
    format!(
        "static ENGINE_{position}: FieldEngine<{field}, {radicals}, {study}> =
            FieldEngine {{ group: &GROUP, position: {position}, scratch: &[{sizes}] }};"
    )
}
