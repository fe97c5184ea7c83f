//! The checks that read and set the registers of x86-64.

#![allow(unsafe_code, reason = "these tests talk to the processor")]

use std::arch::asm;

use csidh_evidence::{Seeded, keys};
use csidh_fp::rows::set_squares;
use csidh_fp::{Backend, Field, FieldElement};
use csidh_params::markers::{Csidh512, Csidh1024};
use csidh_params::{Marker, Set, Visitor};

/// The fields of MXCSR, from Intel's Software Developer's Manual, volume 1, section 10.2.3.
const FLAGS: u32 = 0x3f;
const SUBNORMALS_AS_ZERO: u32 = 1 << 6 | 1 << 15;
const EXCEPTIONS_MASKED: u32 = 0x3f << 7;
const ROUNDING_SHIFT: u32 = 13;

/// Runs `work` with MXCSR set to `state`, and returns the value of MXCSR afterwards. `work` must
/// not compute with floats outside the backend.
fn in_state(state: u32, work: impl FnOnce()) -> u32 {
    let replace = |new: u32| {
        let mut old = 0u32;
        // SAFETY: this reads one word and writes one. No Rust code computes with floats until the
        // usual state is restored.
        unsafe { asm!("stmxcsr [{}]", "ldmxcsr [{}]", in(reg) &mut old, in(reg) &new) };
        old
    };
    let usual = replace(state);
    work();
    replace(usual)
}

pub(crate) fn check_guard(backend: Backend) {
    backend.force().unwrap();
    let mut check = Guard { backend, visits: 0 };
    Csidh512::for_each_field(&mut check);
    Csidh1024::for_each_field(&mut check);
    assert_eq!(check.visits, 2);
}

pub(crate) fn act_in_every_state(backend: Backend) {
    act_on(Csidh512::SET, backend);
    if backend != Backend::IfmaTwin {
        act_on(Csidh1024::SET, backend);
    }
}

fn act_on(set: &Set, backend: Backend) {
    let planned = &set.key_spaces[0];
    let key = keys::random(set, &planned.space, &mut Seeded::new(set.name));
    let act = |curve: &mut [u8]| set.act(&planned.plans[0], curve, &key, &[]);
    let mut expected = set.base.to_vec();
    Backend::Portable.force().unwrap();
    act(&mut expected);

    backend.force().unwrap();
    assert_eq!(set.engine().backend(), backend);
    for rounding in (0..4).map(|mode| mode << ROUNDING_SHIFT) {
        for others in [0, EXCEPTIONS_MASKED, EXCEPTIONS_MASKED | FLAGS | SUBNORMALS_AS_ZERO] {
            let (state, mut curve, mut verdict) = (rounding | others, set.base.to_vec(), None);
            let after = in_state(state, || {
                act(&mut curve);
                verdict = Some(set.engine().validate(&curve));
            });
            assert_eq!((curve, verdict, after), (expected.clone(), Some(Ok(())), state));
        }
    }
}

/// The low quarters of the first sixteen vector registers, whose upper parts every field routine
/// clears as it ends. With `wide`, also the whole of the other sixteen, and the masks.
#[inline(always)]
fn save_registers(registers: &mut [[u64; 8]; 40], wide: bool) {
    // SAFETY: each register goes to its own row of the array, and `wide` is set only with AVX-512.
    unsafe {
        asm!(
            ".irp i, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15",
            "movdqu [{0} + 64 * \\i], xmm\\i",
            ".endr",
            "test {1:e}, {1:e}",
            "jz 2f",
            ".irp i, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31",
            "vmovdqu64 [{0} + 64 * \\i], zmm\\i",
            ".endr",
            ".irp i, 0, 1, 2, 3, 4, 5, 6, 7",
            "kmovw [{0} + 64 * (32 + \\i)], k\\i",
            ".endr",
            "2:",
            in(reg) registers, in(reg) u32::from(wide),
        );
    }
}

/// Checks what `Field::enter` does on the field of one backend.
struct Guard {
    backend: Backend,
    visits: usize,
}

impl Visitor for Guard {
    fn visit<F: Field>(&mut self, set: &'static Set) {
        if F::backend() != self.backend {
            return;
        }
        self.visits += 1;
        let mut inside = 0u32;
        // SAFETY: this writes one word.
        F::enter(|| unsafe { asm!("stmxcsr [{}]", in(reg) &mut inside) });
        let flags = if self.backend == Backend::Fma { 0 } else { FLAGS };
        assert_eq!(inside, EXCEPTIONS_MASKED | flags);

        let x = std::hint::black_box(FieldElement::<F>::from_u64(2).invert());
        // Four ways need the most registers.
        let square = || set_squares(std::hint::black_box(&mut [x; 4]), |_| &x);
        let ([without_guard, with_guard], wide) =
            (&mut [[[0; 8]; 40]; 2], self.backend == Backend::Ifma);
        square();
        save_registers(without_guard, wide);
        F::enter(square);
        save_registers(with_guard, wide);
        let watched = if wide { 16..32 } else { 0..16 };
        assert!(without_guard[watched].iter().any(|row| *row != [0; 8]), "{}", set.name);
        // The Windows ABI makes a function restore ten of these registers, so they need not be zero.
        assert!(cfg!(windows) || *with_guard == [[0; 8]; 40], "{}", set.name);
    }
}
