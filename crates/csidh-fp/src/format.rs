//! How a representation holds an element. Tests use this to decode limbs and to reach their bounds.

/// An element x is held as limbs whose weighted sum is x · 2^`scale` modulo p.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    /// The number of limbs. Any further words are zero.
    pub limbs: usize,
    /// Limb i weighs 2^(`width` · i).
    pub width: usize,
    /// The exponent of the factor 2^`scale`. It is even, so that factor is a square.
    pub scale: usize,
    /// What a word holds.
    pub encoding: Encoding,
}

/// What the words of an element are. The bounds are those that the routines were proved for: the
/// largest magnitude of a carried element's top limb, and of each other limb.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Encoding {
    /// The digits of an integer below p.
    Reduced,
    /// Signed integers in doubles. `loose` says whether the loose additions really skip their carry.
    Doubles { limb_bound: u64, top_bound: u64, loose: bool },
    /// Unsigned integers. A loose element's are up to three times as large.
    Unsigned { limb_bound: u64, top_bound: u64 },
}
