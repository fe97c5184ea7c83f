//! How one, two or four elements share the four lanes of a vector, and where a kernel keeps them.

use std::ops::Range;

use crate::balanced;

/// The bytes of a vector.
pub(super) const VECTOR: usize = 32;

/// Which terms aᵢbⱼ a kernel computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Terms {
    /// All of them.
    Rectangle,
    /// For a square: aᵢ², and 2aᵢaⱼ for i < j.
    Triangle,
}

/// Each of `ways` elements has [`Self::span`] neighbouring lanes, which hold consecutive limbs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub(super) limbs: usize,
    pub(super) ways: usize,
    /// The high part of a product is a multiple of 2^(width + `coarseness`). Each step up doubles
    /// the room for high parts, and doubles the size of the low ones.
    pub(super) coarseness: usize,
    /// Whether the high accumulators stay in the work area until their columns are carried. Otherwise
    /// each pass adds its own to the columns. Montgomery's reduction has many short passes.
    pub(super) keeps_highs: bool,
}

impl Layout {
    /// A column takes two of the sixteen registers. A product needs two others, a reduction four.
    pub(super) const PRODUCT_COLUMNS: usize = 7;
    const FOLD_COLUMNS: usize = 6;

    /// With four elements to a vector, products of this many limbs are written out without a loop.
    const TILE: usize = 12;

    /// The most elements that share a vector. The folding table grows with their number, and must
    /// stay in the first cache. Long elements fill the lanes alone.
    pub(super) fn widest(limbs: usize) -> usize {
        match limbs {
            ..=Self::TILE => 4,
            _ if limbs > 2 * Self::TILE => 1,
            _ if limbs.is_multiple_of(2) => 4,
            _ => 2,
        }
    }

    /// The limbs of a tile: all of an element's, or half of them.
    pub(super) fn tile(self) -> usize {
        if self.limbs <= Self::TILE { self.limbs } else { self.limbs / 2 }
    }

    /// The terms of a reduction are small enough for the finest high parts.
    pub(super) fn for_reduction(self) -> Self {
        Self { coarseness: 0, ..self }
    }

    /// The limbs of one element in a vector.
    pub(super) fn span(self) -> usize {
        4 / self.ways
    }

    /// The vectors that hold this many limbs.
    pub(super) fn vectors(self, limbs: usize) -> usize {
        limbs.div_ceil(self.span())
    }

    /// The vectors of an unreduced product.
    pub(super) fn column_vectors(self) -> usize {
        self.vectors(2 * self.limbs)
    }

    /// The vectors of the first operand when it is moved up by `shift` limbs.
    pub(super) fn copy_vectors(self, shift: usize) -> usize {
        self.vectors(self.limbs + shift)
    }

    /// A reduction makes the vectors of its result in these strips.
    pub(super) fn fold_strips(self) -> Vec<Range<usize>> {
        balanced(self.vectors(self.limbs), Self::FOLD_COLUMNS)
    }

    /// The first vector that a reduction carries: the one with the lowest column that it folds.
    pub(super) fn first_folded(self) -> usize {
        self.limbs / self.span()
    }

    /// The vectors of packed elements. Each element is padded with zeros to a multiple of four limbs.
    pub(super) fn padded_vectors(self) -> usize {
        self.vectors(self.limbs.next_multiple_of(4))
    }

    // The work area holds the columns, two spare vectors, the shifted copies of the first operand,
    // the diagonal of a square, and any high accumulators. These are offsets in bytes.

    pub(super) fn column(self, vector: usize) -> usize {
        VECTOR * vector
    }

    pub(super) fn spare(self, index: usize) -> usize {
        VECTOR * (self.column_vectors() + index)
    }

    pub(super) fn copy(self, shift: usize, vector: usize) -> usize {
        let before: usize = (0..shift).map(|shift| self.copy_vectors(shift)).sum();
        self.spare(2) + VECTOR * (before + vector)
    }

    pub(super) fn diagonal(self, row: usize) -> usize {
        self.copy(self.span(), 0) + VECTOR * row
    }

    pub(super) fn high(self, vector: usize) -> usize {
        self.diagonal(if self.ways == 4 { 0 } else { self.limbs }) + VECTOR * vector
    }

    pub(super) fn work_vectors(self) -> usize {
        self.high(if self.keeps_highs { self.column_vectors() } else { 0 }) / VECTOR
    }
}
