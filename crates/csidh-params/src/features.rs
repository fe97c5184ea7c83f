//! Lets emitted code ask which features this crate has. In a user's crate `cfg` would test the
//! user's own features.

/// The first expression if the feature `study` is on, and the second if it is off.
#[cfg(feature = "study")]
#[doc(hidden)]
#[macro_export]
macro_rules! if_study {
    ($on:expr, $off:expr) => {
        $on
    };
}

#[cfg(not(feature = "study"))]
#[doc(hidden)]
#[macro_export]
macro_rules! if_study {
    ($on:expr, $off:expr) => {
        $off
    };
}
