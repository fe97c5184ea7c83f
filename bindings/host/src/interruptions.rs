//! Holds off the two ways in which POSIX can take a thread out of a call: signals and cancellation.
//!
//! Letting either back in may leave the function at once, by a jump or by unwinding. That is only
//! sound while no frame has a value to drop or a panic to catch, so it is not done in a destructor.

#![allow(unsafe_code, reason = "this file talks to the C library")]

use core::mem::ManuallyDrop;

/// Runs `work`, which must not panic, while signals and `pthread_cancel` wait.
pub(crate) fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let resume_signals = hold_signals();
    let resume_cancellation = hold_cancellation();
    let result = ManuallyDrop::new(work());
    // A signal's handler may not return, so signals come last.
    resume_cancellation();
    resume_signals();
    ManuallyDrop::into_inner(result)
}

/// Runs `work` while `pthread_cancel` waits. A cancellation inside Rust code aborts the process,
/// and the system's generator or a host's callback could be the place where one takes effect.
pub fn without_cancellation<T>(work: impl FnOnce() -> T) -> T {
    let resume_cancellation = hold_cancellation();
    let outcome = ManuallyDrop::new(Caught::from(work));
    resume_cancellation();
    ManuallyDrop::into_inner(outcome).resume()
}

/// Blocks every signal but a profiler's, and those that the thread's own faults raise. The result
/// undoes that.
#[cfg(has_signals)]
fn hold_signals() -> impl FnOnce() {
    use libc::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGPROF, SIGSEGV, SIGSYS, SIGTRAP};

    // SAFETY: a set of signals is plain bytes, and each pointer is null or points to one.
    unsafe {
        let [mut blocked, mut before]: [libc::sigset_t; 2] = core::mem::zeroed();
        libc::sigfillset(&mut blocked);
        for signal in [SIGPROF, SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP] {
            libc::sigdelset(&mut blocked, signal);
        }
        libc::pthread_sigmask(libc::SIG_BLOCK, &blocked, &mut before);
        move || _ = libc::pthread_sigmask(libc::SIG_SETMASK, &before, core::ptr::null_mut())
    }
}

#[cfg(not(has_signals))]
fn hold_signals() -> impl FnOnce() {
    || ()
}

/// Disables the thread's cancellation. The result undoes that.
#[cfg(has_cancellation)]
fn hold_cancellation() -> impl FnOnce() {
    use core::ffi::c_int;

    macro_rules! declare {
        ($abi:literal) => {
            unsafe extern $abi {
                fn pthread_setcancelstate(state: c_int, before: *mut c_int) -> c_int;
                fn pthread_setcanceltype(kind: c_int, before: *mut c_int) -> c_int;
            }
        };
    }
    // A cancellation unwinds out of these, which the crate `libc` would declare impossible.
    #[cfg(panic = "unwind")]
    declare!("C-unwind");
    // Where panics abort, "C-unwind" would abort too. No frame has anything to clean up there, so
    // the C library unwinds through them without running any of our code.
    #[cfg(not(panic = "unwind"))]
    declare!("C");

    const DISABLE: c_int = if cfg!(target_vendor = "apple") { 0 } else { 1 };
    const DEFERRED: c_int = if cfg!(target_vendor = "apple") { 2 } else { 0 };

    // Deferring matters for a thread that is cancelled asynchronously. If the change of state were
    // to end it, glibc 2.36 would not tell `pthread_join` that it was cancelled.
    let (mut state, mut kind) = (0, 0);
    // SAFETY: each pointer is to an integer.
    unsafe {
        pthread_setcanceltype(DEFERRED, &mut kind);
        pthread_setcancelstate(DISABLE, &mut state);
        move || {
            pthread_setcancelstate(state, &mut 0);
            pthread_setcanceltype(kind, &mut 0);
        }
    }
}

#[cfg(not(has_cancellation))]
fn hold_cancellation() -> impl FnOnce() {
    || ()
}

/// The result of some work or, where panics unwind, the panic that ended it.
#[cfg(panic = "unwind")]
pub(crate) struct Caught<T>(std::thread::Result<T>);
#[cfg(not(panic = "unwind"))]
pub(crate) struct Caught<T>(T);

impl<T> Caught<T> {
    pub(crate) fn from(work: impl FnOnce() -> T) -> Self {
        #[cfg(panic = "unwind")]
        let work = || std::panic::catch_unwind(core::panic::AssertUnwindSafe(work));
        Self(work())
    }

    /// Returns the result, or lets the panic go on.
    pub(crate) fn resume(self) -> T {
        #[cfg(panic = "unwind")]
        return self.0.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        #[cfg(not(panic = "unwind"))]
        self.0
    }
}
