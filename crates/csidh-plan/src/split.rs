//! How an isogeny divides its kernel between √élu and Vélu's formulas.

/// The baby and giant steps of √élu. With none, the isogeny is plain Vélu.
///
/// A kernel of degree ℓ has (ℓ − 1)/2 multiples up to sign. Each giant step covers 2 · `baby` of
/// them, and Vélu's formulas cover the rest. A split serves several candidate degrees. The giant steps
/// that do not fit the chosen one are *spare*: they are computed, and their results are masked out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Split {
    /// The number of baby steps: none, or at least two and below half of the smallest candidate.
    pub baby: u16,
    /// The number of giant steps: none, or at least two.
    pub giant: u16,
    /// The most multiples that any candidate leaves to Vélu's formulas.
    pub rest: u16,
    /// Whether two terms of a polynomial share one product, at the price of two subtractions.
    pub paired: bool,
}

impl Split {
    /// Vélu's formulas alone, for degrees up to this one.
    pub const fn velu(largest: u32) -> Self {
        Self { baby: 0, giant: 0, rest: (largest / 2) as u16, paired: false }
    }

    /// Whether it has no baby and giant steps.
    pub const fn is_velu(self) -> bool {
        self.baby == 0
    }

    /// The giant step with this index, from 0, fits every degree above the result.
    pub const fn reach(self, index: usize) -> u32 {
        4 * self.baby as u32 * (index as u32 + 1)
    }

    /// Whether a backend with four ways computes the giant steps as two interleaved
    /// progressions, each of twice the stride. That costs one more doubling, but two point
    /// additions then run at once.
    pub const fn doubles_giant_stride(self) -> bool {
        self.giant >= 8
    }

    /// How many pairs of terms share a product, in a polynomial of this degree.
    pub const fn pairs(self, degree: usize) -> usize {
        if self.paired { (degree - 1) / 2 } else { 0 }
    }

    /// The scratch space that an isogeny needs, in field elements.
    pub const fn scratch(self) -> usize {
        let (baby, giant) = (self.baby as usize, self.giant as usize);
        2 * self.rest as usize + giant * (baby + 1) + 12 * baby
    }
}
