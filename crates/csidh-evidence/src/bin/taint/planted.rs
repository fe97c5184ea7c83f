//! Code that does leak, to show that the checks can fail.

use std::hint::black_box;

use csidh_nike::Csidh512;
use csidh_params::Marker;

use crate::{actions, case, secret};

/// Runs the planted leaks. Memcheck must report each of them, except for the division.
pub(crate) fn all() {
    let set = Csidh512::SET;
    let plans = set.key_spaces.iter().flat_map(|planned| planned.plans);
    // `fixed-round-vartime` differs from `fixed-round` only in the length of its ladders.
    for name in ["vartime", "fixed-round-vartime"] {
        actions::sketch(set, plans.clone().find(|plan| plan.evaluator.name() == name).unwrap());
    }
    case("a table of hex digits", || {
        [black_box(b"0123456789abcdef")[usize::from(secret(0xa7_u8) & 15)]]
    });
    black_box(division(black_box(1000), secret(7)));
    #[cfg(target_arch = "x86_64")]
    black_box(
        [ifma::branch, ifma::address, ifma::call, ifma::gather] as [unsafe extern "sysv64" fn(); 4]
    );
}

/// Divides by a secret. Memcheck cannot detect this, so the search of the disassembly must find it.
#[inline(never)]
fn division(dividend: u64, divisor: u64) -> u64 {
    dividend / (divisor | 1)
}

/// Field routines that never run. The audit of the IFMA backend's machine code must refuse each.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code, reason = "this is machine code")]
mod ifma {
    use std::arch::naked_asm;

    /// Branches on a limb.
    #[unsafe(naked)]
    pub(super) unsafe extern "sysv64" fn branch() {
        naked_asm!("vptest ymm0, [rdi]", "jz 2f", "vpaddq zmm0, zmm0, zmm0", "2:", "ret");
    }

    /// Takes a word of an operand for an address.
    #[unsafe(naked)]
    pub(super) unsafe extern "sysv64" fn address() {
        naked_asm!("mov r8, [rdx]", "vmovdqu64 zmm0, [r8]", "ret");
    }

    /// Calls code that is not audited.
    #[unsafe(naked)]
    pub(super) unsafe extern "sysv64" fn call() {
        naked_asm!("call {}", "ret", sym super::division);
    }

    /// Looks limbs up in the table.
    #[unsafe(naked)]
    pub(super) unsafe extern "sysv64" fn gather() {
        naked_asm!("vpgatherqq zmm1 {{k1}}, [rcx + 8 * zmm0]", "ret");
    }
}
