//! What a parameter set computes on one representation of its field, behind a trait object.
//!
//! A curve is its coefficient in little-endian bytes, and there is one exponent for each degree.
//! Unless a method returns an error, its curve must be valid and its exponents must lie in the plan's
//! key space. It panics on a coefficient of p or more.

#[cfg(feature = "study")]
mod study;

use csidh_curve::{Curve, Invalid, validate};
use csidh_fp::{Backend, Field, FieldElement};
use csidh_plan::{Group, Plan};

#[cfg(feature = "study")]
pub use self::study::Study;
use crate::bytes::{checked_element, read_curve};
use crate::radical_walks::radical_walks;
use crate::wipe::wiping_stack;
use crate::{Scratch, Stream, Task};

/// Validates the curves of one set, and acts on them.
pub trait Engine: Sync {
    /// The factors of p + 1.
    fn group(&self) -> &'static Group<'static>;

    /// The backend that a call would run on now.
    fn backend(&self) -> Backend;

    /// The variant of a plan that this engine follows.
    fn variant<'p>(&self, plan: &'p Plan<'p>) -> &'p Plan<'p>;

    /// Tests that a curve belongs to the set, or says why it does not. Only that verdict is revealed,
    /// so the curve may be secret.
    fn validate(&self, curve: &[u8]) -> Result<(), Invalid>;

    /// Does what `act` does, as if p + 1 had the factors of `group`.
    fn act_in(
        &self,
        group: &Group<'_>,
        plan: &Plan<'_>,
        curve: &mut [u8],
        exponents: &[i16],
        fresh: &[u8],
    );
}

impl dyn Engine {
    /// Chooses from a set's engines the one whose backend suits this processor and the user's
    /// choice. The list starts with the engine on integer limbs, which every processor can run.
    pub fn choose(list: &[&'static Self]) -> &'static Self {
        let wanted = Backend::for_prime(list[0].group().bits);
        list.iter().copied().find(|engine| engine.backend() == wanted).unwrap_or(list[0])
    }

    /// Replaces a curve by its image, which is still secret. The random points depend on the
    /// exponents, the curve and the `fresh` bytes, if any.
    pub fn act(&self, plan: &Plan<'_>, curve: &mut [u8], exponents: &[i16], fresh: &[u8]) {
        self.act_in(self.group(), plan, curve, exponents, fresh);
    }
}

/// Takes a curve through the rounds of an action.
type Rounds<'a, F> = &'a mut dyn FnMut(Task<'_, F>, &Curve<F>) -> Curve<F>;

/// The [`Engine`] on the field `F`.
///
/// It has the code of radical walks only with `RADICALS`, and that of the study evaluators only
/// with `STUDY` and the feature `study`. It panics on a plan whose code it lacks.
#[derive(Debug)]
pub struct FieldEngine<F: Field, const RADICALS: bool, const STUDY: bool> {
    /// The factors of p + 1.
    pub group: &'static Group<'static>,
    /// Its position in its set's list.
    pub position: usize,
    /// The sizes of scratch space that it can take, ascending.
    pub scratch: &'static [Scratch<F>],
}

impl<F: Field, const RADICALS: bool, const STUDY: bool> FieldEngine<F, RADICALS, STUDY> {
    /// Replaces a curve by its image under the plan's radical walks and then `rounds`. Afterwards it
    /// wipes all the stack that was used.
    fn act_by(
        &self,
        (group, plan): (&Group<'_>, &Plan<'_>),
        bytes: &mut [u8],
        exponents: &[i16],
        fresh: &[u8],
        rounds: Rounds<'_, F>,
    ) {
        let plan = self.variant(plan);
        let act = &mut || {
            let randomness = &mut Stream::for_points(plan, exponents, bytes, fresh);
            let mut curve = read_curve(bytes);
            if const { RADICALS } {
                radical_walks::<F, STUDY>(group, plan, &mut curve, exponents, randomness);
            } else {
                assert!(plan.radical_walks.is_empty(), "this set has no radical walks");
            }
            Scratch::lend_at_least(self.scratch, plan.scratch, &mut |scratch| {
                curve = rounds(Task { group, plan, exponents, randomness, scratch }, &curve);
            });
            curve.to_coefficient().write_bytes(bytes);
        };
        F::enter(|| wiping_stack::<F>(act));
    }
}

impl<F: Field, const RADICALS: bool, const STUDY: bool> Engine for FieldEngine<F, RADICALS, STUDY> {
    fn group(&self) -> &'static Group<'static> {
        self.group
    }

    fn backend(&self) -> Backend {
        F::backend()
    }

    fn variant<'p>(&self, plan: &'p Plan<'p>) -> &'p Plan<'p> {
        plan.for_engine(self.position)
    }

    fn validate(&self, curve: &[u8]) -> Result<(), Invalid> {
        let mut verdict = Ok(());
        let test = &mut || {
            // The points are hashed from the curve, so whoever chooses it cannot choose them.
            let mut stream = Stream::new("csidh-nike validation", &[curve]);
            let random_x = &mut || FieldElement::random(&mut || stream.next_u64());
            verdict = checked_element::<F>(curve)
                .and_then(|a| validate(&Curve::from_coefficient(a), self.group, random_x));
        };
        F::enter(|| wiping_stack::<F>(test));
        verdict
    }

    fn act_in(
        &self,
        group: &Group<'_>,
        plan: &Plan<'_>,
        curve: &mut [u8],
        exponents: &[i16],
        fresh: &[u8],
    ) {
        self.act_by((group, plan), curve, exponents, fresh, &mut |task, curve| {
            #[cfg(feature = "study")]
            if const { STUDY } {
                return crate::study::any_rounds(task, curve);
            }
            assert!(!task.plan.needs_study(), "this engine has no study evaluators");
            task.rounds(curve)
        });
    }
}
