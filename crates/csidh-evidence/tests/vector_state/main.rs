//! The vector backends under a caller's floating-point state, and what they leave in the registers.
//!
//! Each check is a test for each backend, and is reported as skipped where that backend cannot run.

#[cfg(all(target_arch = "x86_64", target_pointer_width = "64"))]
mod x86_64;

use std::process::ExitCode;

use csidh_fp::Backend;
use libtest_mimic::{Arguments, Completion, Trial};

type Check = fn(Backend);

const CHECKS: &[(&str, Check)] = &[
    #[cfg(all(target_arch = "x86_64", target_pointer_width = "64"))]
    ("each_call_sets_its_own_state_and_clears_the_registers", x86_64::check_guard),
    #[cfg(all(target_arch = "x86_64", target_pointer_width = "64"))]
    ("results_are_right_in_any_state_and_the_state_is_kept", x86_64::act_in_every_state),
    ("disable_fma_leaves_only_that_backend", disable_fma),
];

fn main() -> ExitCode {
    let trial = |(name, check): (&str, Check), backend: Backend| {
        Trial::ignorable_test(format!("{name}::{}", backend.name()), move || {
            if !backend.is_supported() {
                return Ok(Completion::ignored_with("this build or processor lacks the backend"));
            }
            check(backend);
            Ok(Completion::Completed)
        })
    };
    let backends = [Backend::Fma, Backend::Ifma, Backend::IfmaTwin];
    let trials = CHECKS.iter().flat_map(|&check| backends.map(|backend| trial(check, backend)));
    // The choice of backend is global, so the tests take turns.
    let arguments = Arguments { test_threads: Some(1), ..Arguments::from_args() };
    libtest_mimic::run(&arguments, trials.collect()).exit_code()
}

fn disable_fma(backend: Backend) {
    backend.force().unwrap();
    csidh_nike::disable_fma();
    let expected = match backend {
        Backend::Fma if Backend::Ifma.is_supported() => Backend::Ifma,
        Backend::Fma => Backend::for_integers(),
        other => other,
    };
    assert_eq!(Backend::for_prime(512), expected);
    Backend::use_fastest();
}
