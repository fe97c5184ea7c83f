//! Which backend a call runs on. All give the same results, so the choice may change at any moment.

use core::sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed};

/// An implementation of the field's arithmetic for one kind of processor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    /// Plain Rust.
    Portable,
    /// This architecture's assembly on 64-bit integers.
    Assembly,
    /// Exact products on the double-precision vector unit of x86-64.
    Fma,
    /// The 52-bit integer multiplier of AVX-512.
    Ifma,
    /// The limbs of [`Self::Ifma`], computed in plain Rust. Only the checks have it, through the
    /// feature `twin`, and it is never a default.
    IfmaTwin,
}

/// This processor cannot run the backend that was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unsupported;

/// Stands for a backend's number while none has been chosen.
const NONE: u8 = u8::MAX;

/// The backend that every prime must use, if any. It is always a supported one.
static FORCED: AtomicU8 = AtomicU8::new(NONE);
/// The backend of arithmetic on integer limbs. Each call of an integer routine reads it.
static FOR_INTEGERS: AtomicU8 = AtomicU8::new(NONE);
static AVOIDS_FMA: AtomicBool = AtomicBool::new(false);

/// Below this size a product is too short for the vector unit, even four at a time.
const FEWEST_VECTOR_BITS: u32 = 448;

impl Backend {
    /// Every backend, each preferred to those before it.
    pub const ALL: [Self; 5] =
        [Self::Portable, Self::Assembly, Self::Fma, Self::Ifma, Self::IfmaTwin];

    /// The name that `CSIDH_BACKEND` and `csidh speed` use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Assembly if cfg!(target_arch = "aarch64") => "aarch64",
            Self::Assembly => "x86_64-adx",
            Self::Fma => "x86_64-fma",
            Self::Ifma => "x86_64-ifma",
            Self::IfmaTwin => "x86_64-ifma-twin",
        }
    }

    /// Whether this build and this processor can run it.
    pub fn is_supported(self) -> bool {
        match self {
            Self::Portable => true,
            #[cfg(assembly)]
            Self::Assembly => super::montgomery::assembly::is_supported(),
            #[cfg(vector_unit)]
            Self::Fma => super::vector::fma::is_supported(),
            #[cfg(vector_unit)]
            Self::Ifma => super::vector::ifma::is_supported(),
            // The code around the twin needs AVX.
            Self::IfmaTwin => cfg!(feature = "twin") && Self::Fma.is_supported(),
            #[cfg(not(assembly))]
            Self::Assembly => false,
            #[cfg(not(vector_unit))]
            Self::Fma | Self::Ifma => false,
        }
    }

    /// Whether this backend is the default for a prime of this length, if no later one in
    /// [`Self::ALL`] is.
    fn is_default(self, bits: u32) -> bool {
        let suits_vectors = || bits >= FEWEST_VECTOR_BITS && self.is_supported();
        match self {
            Self::Portable | Self::Assembly => self == Self::for_integers(),
            #[cfg(vector_unit)]
            Self::Fma => {
                let is_faster =
                    || Self::for_integers() == Self::Portable || super::vector::fma::suits_fma();
                suits_vectors() && !AVOIDS_FMA.load(Relaxed) && is_faster()
            }
            #[cfg(not(vector_unit))]
            Self::Fma => false,
            Self::Ifma => suits_vectors(),
            Self::IfmaTwin => false,
        }
    }

    /// The backends that this processor can run, the portable one first. A twin is not among them.
    pub fn supported() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|&backend| backend != Self::IfmaTwin && backend.is_supported())
    }

    /// The supported backend of that name.
    pub fn from_name(name: &str) -> Result<Self, Unsupported> {
        Self::ALL
            .into_iter()
            .find(|backend| backend.name() == name && backend.is_supported())
            .ok_or(Unsupported)
    }

    /// The backend of a call that starts now, for a prime of this length.
    pub fn for_prime(bits: u32) -> Self {
        let forced = Self::ALL.into_iter().find(|backend| backend.is_forced());
        let default = || Self::ALL.into_iter().rfind(|backend| backend.is_default(bits));
        forced.or_else(default).unwrap_or(Self::Portable)
    }

    /// The backend of arithmetic on integer limbs.
    #[inline(always)]
    pub fn for_integers() -> Self {
        match FOR_INTEGERS.load(Relaxed) {
            number if number == Self::Assembly as u8 => Self::Assembly,
            NONE => Self::detect_integers(),
            _ => Self::Portable,
        }
    }

    #[cold]
    fn detect_integers() -> Self {
        let fastest = if Self::Assembly.is_supported() { Self::Assembly } else { Self::Portable };
        FOR_INTEGERS.store(fastest as u8, Relaxed);
        fastest
    }

    /// Makes every prime use this backend, in the whole process. A vector backend leaves its few
    /// operations on integer limbs to the backend that had them before.
    pub fn force(self) -> Result<(), Unsupported> {
        if !self.is_supported() {
            return Err(Unsupported);
        }
        if matches!(self, Self::Portable | Self::Assembly) {
            FOR_INTEGERS.store(self as u8, Relaxed);
        }
        FORCED.store(self as u8, Relaxed);
        Ok(())
    }

    /// Whether [`Self::force`] has chosen it.
    #[inline(always)]
    pub fn is_forced(self) -> bool {
        FORCED.load(Relaxed) == self as u8
    }

    /// Lets each prime use the backend that is fastest for it, as at the start.
    pub fn use_fastest() {
        FORCED.store(NONE, Relaxed);
        FOR_INTEGERS.store(NONE, Relaxed);
        AVOIDS_FMA.store(false, Relaxed);
    }

    /// Keeps the whole process off the FMA backend.
    pub fn avoid_fma() {
        AVOIDS_FMA.store(true, Relaxed);
        if Self::Fma.is_forced() {
            FORCED.store(NONE, Relaxed);
        }
    }
}
