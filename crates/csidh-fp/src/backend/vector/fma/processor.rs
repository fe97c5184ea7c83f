//! Whether a processor can and should run the FMA backend.

use core::arch::x86_64::__cpuid_count;
use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

cpufeatures::new!(vector_unit, "avx", "fma");

#[inline]
pub(crate) fn is_supported() -> bool {
    vector_unit::get()
}

/// Whether the core's vector unit is fast enough to beat ADX. That holds for AMD's cores from Zen 2
/// on. Intel's cores for which it holds have IFMA, which is preferred.
/// `docs/performance.md` has the measurements behind this, and `docs/platforms.md` the estimates.
pub(crate) fn suits_fma() -> bool {
    const UNKNOWN: u8 = 2;
    static ANSWER: AtomicU8 = AtomicU8::new(UNKNOWN);
    // CPUID is slow in a virtual machine, so it is asked once.
    if ANSWER.load(Relaxed) == UNKNOWN {
        ANSWER.store(Core::identify().suits_fma().into(), Relaxed);
    }
    ANSWER.load(Relaxed) == 1
}

/// What CPUID says of a processor with FMA.
struct Core {
    vendor: [u8; 4],
    family: u32,
    model: u32,
}

impl Core {
    fn identify() -> Self {
        // SAFETY: a processor with FMA has CPUID, with these two leaves.
        #[allow(unused_unsafe, reason = "the function is safe from Rust 1.94 on")]
        let [vendor, version] = [0, 1].map(|leaf| unsafe { __cpuid_count(leaf, 0) });
        let field = |shift: u32, bits: u32| version.eax >> shift & ((1 << bits) - 1);
        Self {
            vendor: vendor.ebx.to_le_bytes(),
            family: field(8, 4) + field(20, 8),
            model: field(16, 4) << 4 | field(4, 4),
        }
    }

    fn suits_fma(&self) -> bool {
        match &self.vendor {
            // These models are Zen 2. The family's others have a vector unit of half the width.
            b"Auth" if self.family == 0x17 => matches!(self.model, 0x30..0x50 | 0x60..),
            b"Auth" => self.family >= 0x19,
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Core;

    #[test]
    fn only_wide_cores_of_amd_take_fma() {
        let verdict =
            |vendor: &[u8; 4], family, model| Core { vendor: *vendor, family, model }.suits_fma();
        assert!(!verdict(b"Auth", 0x17, 0x01), "Zen");
        assert!(!verdict(b"Auth", 0x17, 0x18), "Zen+");
        assert!(!verdict(b"Auth", 0x17, 0x50), "a later model of Zen");
        assert!(verdict(b"Auth", 0x17, 0x31), "Zen 2");
        assert!(verdict(b"Auth", 0x19, 0x01), "Zen 3");
        assert!(!verdict(b"Hygo", 0x18, 0x00), "Dhyana");
        assert!(!verdict(b"Genu", 6, 0x55), "Skylake");
        assert!(!verdict(b"Genu", 6, 0x97), "Alder Lake");
    }
}
