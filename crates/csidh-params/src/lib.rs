//! The parameter sets. Each is a data file in `sets/` and a cargo feature; the build script derives
//! the rest, and the arithmetic of every enabled set is compiled here, once.
//!
//! This crate is internal to `csidh-nike` and has no stable interface.

#![no_std]

mod features;
mod include;

use core::fmt::{self, Debug};
use core::hash::Hash;

use csidh_action::{Conversions, Engine, Operation};
use csidh_fp::Field;
use csidh_plan::{Group, KeySpace, Plan};
use zeroize::Zeroize;

// The emitted code names these through this crate, since a user's crate does not depend on them.
#[doc(hidden)]
pub use {csidh_action, csidh_fp, csidh_plan};

/// The length of the longest curve of any set, built in or not.
pub const MAX_BYTES: usize = Group::MAX_BITS.div_ceil(8) as usize;
/// The most degrees of any set, built in or not.
pub const MAX_DEGREES: usize = Plan::MAX_DEGREES;

include!(concat!(env!("OUT_DIR"), "/sets.rs"));

/// A prime, its degrees, a base curve, and all that is derived from them.
#[doc(hidden)]
pub struct Set {
    /// The name, which is also that of its data file and its feature.
    pub name: &'static str,
    /// What identifies it, in key files too. For a built-in set this is the name. Any other set adds
    /// `@` and a hash of its parameters, since two people may choose the same name.
    pub id: &'static str,
    /// The length of a curve.
    pub bytes: usize,
    /// Whether it is too small for keys.
    pub toy: bool,
    /// The curve that public keys start from.
    pub base: &'static [u8],
    /// Whether that curve is its own twist, as those with j = 1728 are.
    pub base_is_its_twist: bool,
    /// The factors of p + 1.
    pub group: Group<'static>,
    /// The key spaces, the default first.
    pub key_spaces: &'static [PlannedKeySpace],
    /// The plan of `vartime` for any exponents.
    pub unbounded: Plan<'static>,
    /// One engine for each representation of its field, integer limbs first.
    pub engines: &'static [&'static dyn Engine],
    /// The other forms of its curves.
    pub conversions: &'static dyn Conversions,
    /// The study evaluators that take a point, if any of its key spaces names a study evaluator.
    #[cfg(feature = "study")]
    pub study: Option<&'static dyn csidh_action::Study>,
    /// Nothing, in a build without study evaluators.
    #[cfg(not(feature = "study"))]
    pub study: (),
    /// The size of a stack that holds an action with any key of this set, on any engine.
    pub stack_bytes: usize,
}

impl Set {
    /// The engine for a call that starts now.
    pub fn engine(&self) -> &'static dyn Engine {
        <dyn Engine>::choose(self.engines)
    }

    /// The engine on integer limbs. Only this one counts its operations and runs study evaluators.
    pub fn integer_engine(&self) -> &'static dyn Engine {
        self.engines[0]
    }

    /// The engine for an action that starts now and follows this plan.
    pub fn engine_for(&self, plan: &Plan<'_>) -> &'static dyn Engine {
        if plan.needs_study() { self.integer_engine() } else { self.engine() }
    }

    /// Replaces a valid curve by its image, on the engine that suits the plan.
    pub fn act(&self, plan: &Plan<'_>, curve: &mut [u8], exponents: &[i16], fresh: &[u8]) {
        self.engine_for(plan).act(plan, curve, exponents, fresh);
    }

    /// Performs a field operation of one of [`SETS`] this many times, on the field of its engine.
    /// No trait object leads here, so a program that times nothing does not link this code.
    pub fn repeat(&self, operation: Operation, times: u32) {
        struct Repeat<'a>(&'a Set, Operation, u32);
        impl Visitor for Repeat<'_> {
            fn visit<F: Field>(&mut self, set: &'static Set) {
                if set.id == self.0.id && F::backend() == set.engine().backend() {
                    F::enter(|| self.1.repeat::<F>(self.2));
                }
            }
        }
        assert!(SETS.iter().any(|set| set.id == self.id), "only a built-in set can be timed");
        for_each_field(&mut Repeat(self, operation, times));
    }
}

/// The largest of some sizes, for the constants of the emitted code.
#[doc(hidden)]
pub const fn largest(sizes: &[usize]) -> usize {
    match *sizes {
        [first, ref rest @ ..] if first > largest(rest) => first,
        [_, ref rest @ ..] => largest(rest),
        [] => 0,
    }
}

impl Debug for Set {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name)
    }
}

/// A key space and its plans.
#[doc(hidden)]
#[derive(Debug)]
pub struct PlannedKeySpace {
    /// The key space.
    pub space: KeySpace<'static>,
    /// One for each evaluator that runs it, the default first.
    pub plans: &'static [Plan<'static>],
}

/// A set as a type.
#[doc(hidden)]
pub trait Marker: Copy + Default + Debug + Eq + Hash + Send + Sync + 'static {
    /// The set.
    const SET: &'static Set;
    /// Its field on integer limbs.
    type Field: Field;
    /// The bytes of a curve.
    type Curve: Copy + Debug + Eq + Hash + Send + Sync + AsRef<[u8]> + AsMut<[u8]> + Zeroize;
    /// At least one exponent for each degree.
    type Exponents: Copy + Debug + Eq + Hash + Send + Sync + AsRef<[i16]> + AsMut<[i16]> + Zeroize;
    /// A curve's worth of zeros.
    const ZERO_CURVE: Self::Curve;
    /// The exponents of the idle key.
    const ZERO_EXPONENTS: Self::Exponents;

    /// Calls `visitor` on the field of each of its engines.
    fn for_each_field(visitor: &mut impl Visitor);
}

/// Code that is generic over the field, for [`for_each_set`].
#[doc(hidden)]
pub trait Visitor {
    /// Called with each set.
    fn visit<F: Field>(&mut self, set: &'static Set);
}
