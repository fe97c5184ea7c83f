//! Key spaces, as applications see them.

use core::fmt;

use csidh_params::PlannedKeySpace;

use crate::ParameterSet;

/// The largest absolute value that
/// [`Exponents::unbounded_vartime`](crate::hazmat::Exponents::unbounded_vartime) accepts.
///
/// It keeps an action finite in practice. A later release may raise it.
pub const MAX_EXPONENT: i16 = 1000;

/// Which exponent vectors of a parameter set are secret keys.
///
/// It is a list of batches of consecutive degrees, each with a bound, under one
/// [rule](Self::rule). Degrees after the last batch have exponent 0. A key space is stored with
/// its keys and never changes. Keys of different key spaces of one set can talk to each other.
///
/// Get one from [`ParameterSet::key_space`] or [`ParameterSet::default_key_space`].
#[derive(Clone, Copy)]
pub struct KeySpace<P> {
    pub(crate) set: P,
    pub(crate) planned: &'static PlannedKeySpace,
}

impl<P: ParameterSet> KeySpace<P> {
    /// The set that it belongs to.
    pub fn set(self) -> P {
        self.set
    }

    /// The name in key files.
    pub fn name(self) -> &'static str {
        self.planned.space.name
    }

    /// The base-2 logarithm of its number of keys.
    pub fn bits(self) -> f64 {
        self.planned.space.bits
    }

    /// What a batch's bound m means.
    ///
    /// | rule | the batch's exponents |
    /// | --- | --- |
    /// | `signed` | Their absolute values sum to at most m. |
    /// | `nonnegative` | One, from 0 to m. |
    /// | `parity` | One, from −m to m, with the parity of m. |
    /// | `balanced` | Exactly m are 1, exactly m are −1, and the others are 0. |
    pub fn rule(self) -> &'static str {
        self.planned.space.rule.name()
    }

    /// The number of degrees in each batch.
    pub fn sizes(self) -> impl ExactSizeIterator<Item = u16> {
        self.planned.space.batches.iter().map(|batch| batch.size)
    }

    /// The bound of each batch.
    pub fn bounds(self) -> impl ExactSizeIterator<Item = u16> {
        self.planned.space.batches.iter().map(|batch| batch.bound)
    }

    /// The names of the evaluators in this build that can run it.
    ///
    /// The first is the one that keys use, and is constant-time. The others are reached through
    /// [`Exponents::with_evaluator`](crate::hazmat::Exponents::with_evaluator).
    pub fn evaluators(self) -> impl ExactSizeIterator<Item = &'static str> {
        self.planned.plans.iter().map(|plan| plan.evaluator.name())
    }
}

impl<P: ParameterSet> PartialEq for KeySpace<P> {
    fn eq(&self, other: &Self) -> bool {
        self.set == other.set && self.name() == other.name()
    }
}

impl<P: ParameterSet> Eq for KeySpace<P> {}

impl<P: ParameterSet> fmt::Debug for KeySpace<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "KeySpace({}/{})", self.set.name(), self.name())
    }
}

/// The key spaces of a set, which an [`Error`](crate::Error) carries so that its message can list
/// them. A user's set could not be found again by its name.
#[derive(Clone, Copy)]
pub struct KeySpaces(&'static [PlannedKeySpace]);

impl KeySpaces {
    pub(crate) fn of(set: impl ParameterSet) -> Self {
        Self(set.data().key_spaces)
    }

    pub(crate) fn names(self) -> impl Iterator<Item = &'static str> {
        self.0.iter().map(|planned| planned.space.name)
    }

    /// The evaluators that can run the key space of that name.
    pub(crate) fn evaluators(self, name: &str) -> impl Iterator<Item = &'static str> {
        let named = self.0.iter().filter(move |planned| planned.space.name == name);
        named.flat_map(|planned| planned.plans).map(|plan| plan.evaluator.name())
    }
}

impl PartialEq for KeySpaces {
    fn eq(&self, other: &Self) -> bool {
        self.names().eq(other.names())
    }
}

impl Eq for KeySpaces {}

impl fmt::Debug for KeySpaces {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.names()).finish()
    }
}
