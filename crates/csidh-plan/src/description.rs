//! The properties that an evaluator can have.

use crate::Group;

/// All that distinguishes one evaluator from the others.
#[derive(Clone, Copy, Debug)]
pub struct Description {
    /// The name that users choose it by. It contains `vartime` unless the evaluator is constant-time.
    pub name: &'static str,
    /// Whether its time is independent of the key.
    pub is_constant_time: bool,
    /// Whether it exists only for comparison, behind the `study` feature.
    pub is_study: bool,
    /// The key spaces that it can run.
    pub keys: Keys,
    /// The degrees that it takes by radical walks, before the rounds.
    pub radicals: Radicals,
    /// How it arranges its rounds.
    pub rounds: Rounds,
    /// How each round treats its points and its steps.
    pub style: Style,
    /// Its formula for the codomain of an isogeny.
    pub codomain: Codomain,
}

/// The key spaces that an evaluator can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keys {
    /// Every key space.
    Any,
    /// Odd degrees under the rule `nonnegative`.
    Nonnegative,
    /// Odd degrees under the rule `parity`.
    Parity,
    /// Odd degrees with signed exponents, each with a bound of its own.
    Signed,
    /// As [`Self::Signed`], with no bound above 1.
    SignedUnit,
    /// Odd degrees with signed exponents, of which some share a bound.
    Batched,
    /// Odd degrees under the rule `balanced`.
    Balanced,
    /// Signed exponents on the surface.
    Surface,
    /// Signed exponents, in a key space that assigns some degrees to radical walks.
    Radical,
    /// As [`Self::Radical`], in a set that has the cube roots needed to convert back from Tate
    /// normal form.
    RadicalWithCubeRoots,
    /// Odd degrees, on curves with three rational points of order 2.
    FullTwoTorsion,
}

/// The degrees that an evaluator takes by radical walks. Degree 2 is always one of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Radicals {
    /// Degree 2 alone, one step at a time.
    OnlyTwo,
    /// The degrees that the key space names, all on Montgomery form.
    Montgomery,
    /// The degrees that the key space names, with 5 and 7 on Tate normal form.
    Tate,
}

/// The formula of one radical walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RadicalFormula {
    /// One step of degree 2 for each square root.
    Two,
    /// Two steps of degree 2 for each fourth root.
    Four,
    /// One step of degree 3, 5 or 7 for each root, on Montgomery form.
    Odd,
    /// Two steps of degree 3 for each ninth root.
    Nine,
    /// One step of degree 5 or 7 for each root, on Tate normal form.
    Tate,
}

impl Radicals {
    /// The formula for a radical walk of this degree.
    pub fn formula(self, degree: u32, group: &Group<'_>) -> RadicalFormula {
        match (degree, self) {
            (2, Self::OnlyTwo) => RadicalFormula::Two,
            (2, Self::Montgomery | Self::Tate) => RadicalFormula::Four,
            (3, Self::Montgomery) if group.has_order_nine() => RadicalFormula::Nine,
            (5 | 7, Self::Tate) => RadicalFormula::Tate,
            _ => RadicalFormula::Odd,
        }
    }
}

/// How an evaluator arranges its rounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounds {
    /// Each round tries every batch that has steps left, by an optimal strategy.
    Optimal,
    /// SIMBA-σ-κ, by multiplicative strategies.
    Simba {
        /// σ, the number of groups of degrees.
        groups: usize,
        /// κ, the number of passes before the groups are merged.
        passes: usize,
    },
    /// One round from two points of full order. Finding them takes variable time, so the starting
    /// curve must be public.
    FullTorsion,
    /// A fixed number of rounds, each with one point and a ladder for every degree.
    Fixed,
}

/// Which points a round uses, and what it does with spare steps: those that the bound requires but
/// the key does not need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// One point on the curve; spare steps are dummies.
    OnePoint,
    /// A point on the curve and one on the twist; spare steps are dummies.
    TwoPoints,
    /// A point on the curve and one on the twist; spare steps cancel in pairs, forwards and back.
    DummyFree,
    /// One point, on the curve or on the twist, whichever has steps left; there are no spare steps.
    Vartime,
    /// One point, on the curve for all steps forwards and then on the twist for all steps backwards.
    /// Their numbers are public, so there are no spare steps.
    Balanced,
}

impl Style {
    /// Whether a round carries a point on the twist beside the one on the curve.
    pub const fn has_two_points(self) -> bool {
        matches!(self, Self::TwoPoints | Self::DummyFree)
    }

    /// Whether a step may be a dummy.
    pub const fn has_dummies(self) -> bool {
        matches!(self, Self::OnePoint | Self::TwoPoints)
    }
}

/// The formula for an isogeny's image curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Codomain {
    /// Meyer and Reith's formula, which goes through the twisted Edwards form.
    Edwards,
    /// The formula of the original CSIDH paper. It needs [`Split::velu`](crate::Split::velu).
    Original,
    /// Heo et al.'s formula, which uses the image of a 2-torsion point.
    TwoTorsion,
}
