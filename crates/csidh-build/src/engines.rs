//! The list of engines that each set gets: one for each representation of its field.

use csidh_plan::planner::Prices;
use csidh_vector::{Flaw, Module};
use num_bigint::BigUint;

/// An engine beside the one on integer limbs, which every set has first.
pub(crate) struct VectorEngine {
    /// The name of the module of the emitted set that defines its field.
    pub(crate) name: &'static str,
    /// Its plans are the cheapest at these prices.
    pub(crate) prices: Prices,
    /// Writes and proves that module.
    pub(crate) module: fn(&BigUint) -> Result<Module, Flaw>,
}

/// The engines that the target of this build script has, beside the first.
pub(crate) fn of_target() -> &'static [VectorEngine] {
    const X86_64: &[VectorEngine] = &[
        VectorEngine { name: "fma", prices: Prices::Fma, module: csidh_vector::fma::module },
        VectorEngine { name: "ifma", prices: Prices::Ifma, module: csidh_vector::ifma::module },
    ];
    if csidh_vector::target_has_vector_unit() { X86_64 } else { &[] }
}
