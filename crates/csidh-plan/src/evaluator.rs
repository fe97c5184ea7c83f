//! The evaluators, which are the algorithms for the group action.
//!
//! [`Evaluator::description`] states every property of every evaluator. The planner and the action
//! read those properties instead of matching on the evaluator.

use crate::description::{Codomain, Description, Keys, Radicals, Rounds, Style};

/// An algorithm for the action. All give the same curve.
///
/// Add a new one at the end, because its position is hashed into an action's random points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Evaluator {
    /// Variable time: it takes only real steps, so the exponents must be public.
    Vartime,
    /// Meyer, Campos and Reith's algorithm, with one point in each round and dummy steps.
    Mcr,
    /// Onuki, Aikawa, Yamazaki and Takagi's algorithm, with two points in each round and
    /// dummy steps.
    Oayt,
    /// Cervantes-Vázquez et al.'s algorithm, with two points in each round and no dummy steps.
    DummyFree,
    /// Banegas et al.'s CTIDH, in which a step hides which degree of its batch it has.
    Ctidh,
    /// CSURF: a radical walk of 2-isogenies, followed by rounds for the odd degrees.
    Csurf,
    /// Radical walks for the smallest degrees, followed by rounds for the others.
    Radical,
    /// [`Self::Mcr`] on SIMBA-5-11 with multiplicative strategies.
    McrSimba,
    /// [`Self::Oayt`] on SIMBA-3-8 with multiplicative strategies.
    OaytSimba,
    /// [`Self::DummyFree`] on SIMBA-5-11 with multiplicative strategies.
    DummyFreeSimba,
    /// One round from two points of full order, with no randomness.
    FullTorsion,
    /// Jalali et al.'s algorithm: a fixed number of rounds, with ladders as long as p.
    FixedRound,
    /// [`Self::FixedRound`] with ladders only as long as their scalars, which leaks those lengths.
    FixedRoundVartime,
    /// Heo, Kim and Hong's variable-time radical walks, on Tate normal form for degrees 5 and 7.
    RadicalVartime,
    /// Heo et al.'s variable-time algorithm, which gets each codomain from the image of a
    /// 2-torsion point.
    TwoTorsionVartime,
    /// One round with one point for each direction, in which every step is real and hides its degree.
    Balanced,
}

impl Evaluator {
    /// Every evaluator.
    pub const ALL: [Self; 16] = [
        Self::Mcr,
        Self::Oayt,
        Self::DummyFree,
        Self::Ctidh,
        Self::Balanced,
        Self::Csurf,
        Self::Radical,
        Self::Vartime,
        Self::McrSimba,
        Self::OaytSimba,
        Self::DummyFreeSimba,
        Self::FullTorsion,
        Self::FixedRound,
        Self::FixedRoundVartime,
        Self::RadicalVartime,
        Self::TwoTorsionVartime,
    ];

    /// Returns the evaluator's properties. No field has a default, so a new evaluator must
    /// state all.
    #[inline]
    pub const fn description(self) -> &'static Description {
        match self {
            Self::Vartime => &Description {
                name: "vartime",
                is_constant_time: false,
                is_study: false,
                keys: Keys::Any,
                radicals: Radicals::OnlyTwo,
                rounds: Rounds::Optimal,
                style: Style::Vartime,
                codomain: Codomain::Edwards,
            },
            Self::Mcr => &Description {
                name: "mcr",
                is_constant_time: true,
                is_study: false,
                keys: Keys::Nonnegative,
                radicals: Radicals::OnlyTwo,
                rounds: Rounds::Optimal,
                style: Style::OnePoint,
                codomain: Codomain::Edwards,
            },
            Self::Oayt => &Description {
                name: "oayt",
                is_constant_time: true,
                is_study: false,
                keys: Keys::Signed,
                radicals: Radicals::OnlyTwo,
                rounds: Rounds::Optimal,
                style: Style::TwoPoints,
                codomain: Codomain::Edwards,
            },
            Self::DummyFree => &Description {
                name: "dummy-free",
                is_constant_time: true,
                is_study: false,
                keys: Keys::Parity,
                radicals: Radicals::OnlyTwo,
                rounds: Rounds::Optimal,
                style: Style::DummyFree,
                codomain: Codomain::Edwards,
            },
            Self::Ctidh => &Description {
                name: "ctidh",
                is_constant_time: true,
                is_study: false,
                keys: Keys::Batched,
                radicals: Radicals::OnlyTwo,
                rounds: Rounds::Optimal,
                style: Style::TwoPoints,
                codomain: Codomain::Edwards,
            },
            Self::Balanced => &Description {
                name: "balanced",
                is_constant_time: true,
                is_study: false,
                keys: Keys::Balanced,
                radicals: Radicals::OnlyTwo,
                rounds: Rounds::Optimal,
                style: Style::Balanced,
                codomain: Codomain::Edwards,
            },
            Self::Csurf => &Description {
                name: "csurf",
                is_constant_time: true,
                is_study: false,
                keys: Keys::Surface,
                radicals: Radicals::OnlyTwo,
                rounds: Rounds::Optimal,
                style: Style::TwoPoints,
                codomain: Codomain::Edwards,
            },
            Self::Radical => &Description {
                name: "radical",
                is_constant_time: true,
                is_study: false,
                keys: Keys::Radical,
                radicals: Radicals::Montgomery,
                rounds: Rounds::Optimal,
                style: Style::TwoPoints,
                codomain: Codomain::Edwards,
            },
            Self::McrSimba => &Description {
                name: "mcr-simba",
                is_constant_time: true,
                is_study: true,
                keys: Keys::Nonnegative,
                radicals: Radicals::OnlyTwo,
                rounds: Rounds::Simba { groups: 5, passes: 11 },
                style: Style::OnePoint,
                codomain: Codomain::Edwards,
            },
            Self::OaytSimba => &Description {
                name: "oayt-simba",
                is_constant_time: true,
                is_study: true,
                keys: Keys::Signed,
                radicals: Radicals::OnlyTwo,
                rounds: Rounds::Simba { groups: 3, passes: 8 },
                style: Style::TwoPoints,
                codomain: Codomain::Edwards,
            },
            Self::DummyFreeSimba => &Description {
                name: "dummy-free-simba",
                is_constant_time: true,
                is_study: true,
                keys: Keys::Parity,
                radicals: Radicals::OnlyTwo,
                rounds: Rounds::Simba { groups: 5, passes: 11 },
                style: Style::DummyFree,
                codomain: Codomain::Edwards,
            },
            Self::FullTorsion => &Description {
                name: "full-torsion",
                is_constant_time: true,
                is_study: true,
                keys: Keys::SignedUnit,
                radicals: Radicals::OnlyTwo,
                rounds: Rounds::FullTorsion,
                style: Style::TwoPoints,
                codomain: Codomain::Edwards,
            },
            Self::FixedRound => &Description {
                name: "fixed-round",
                is_constant_time: true,
                is_study: true,
                keys: Keys::Signed,
                radicals: Radicals::OnlyTwo,
                rounds: Rounds::Fixed,
                style: Style::OnePoint,
                codomain: Codomain::Edwards,
            },
            Self::FixedRoundVartime => &Description {
                name: "fixed-round-vartime",
                is_constant_time: false,
                is_study: true,
                keys: Keys::Signed,
                radicals: Radicals::OnlyTwo,
                rounds: Rounds::Fixed,
                style: Style::OnePoint,
                codomain: Codomain::Edwards,
            },
            Self::RadicalVartime => &Description {
                name: "radical-vartime",
                is_constant_time: false,
                is_study: true,
                keys: Keys::RadicalWithCubeRoots,
                radicals: Radicals::Tate,
                rounds: Rounds::Optimal,
                style: Style::Vartime,
                codomain: Codomain::Edwards,
            },
            Self::TwoTorsionVartime => &Description {
                name: "two-torsion-vartime",
                is_constant_time: false,
                is_study: true,
                keys: Keys::FullTwoTorsion,
                radicals: Radicals::OnlyTwo,
                rounds: Rounds::Optimal,
                style: Style::Vartime,
                codomain: Codomain::TwoTorsion,
            },
        }
    }

    /// The name that users choose it by.
    pub const fn name(self) -> &'static str {
        self.description().name
    }

    /// The evaluator of that name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|known| known.name() == name)
    }

    /// Whether its time is independent of the key.
    #[inline]
    pub const fn is_constant_time(self) -> bool {
        self.description().is_constant_time
    }

    /// Whether its time depends on the curve that it starts from.
    pub const fn needs_public_curve(self) -> bool {
        matches!(self.description().rounds, Rounds::FullTorsion)
    }

    /// Whether it exists only for comparison, behind the `study` feature.
    pub const fn is_study(self) -> bool {
        self.description().is_study
    }

    /// How its rounds treat points and steps.
    #[inline]
    pub const fn style(self) -> Style {
        self.description().style
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_evaluator_that_leaks_says_so_in_its_name() {
        for evaluator in Evaluator::ALL {
            let name = evaluator.name();
            assert_eq!(Evaluator::from_name(name), Some(evaluator));
            assert_eq!(evaluator.is_constant_time(), !name.contains("vartime"), "{name}");
            assert!(!evaluator.is_constant_time() || evaluator.style() != Style::Vartime, "{name}");
        }
    }
}
