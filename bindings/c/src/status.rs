//! The numbers that functions return. They stay the same in every release.
//!
//! Those below 1000 are the numbers of `csidh_nike::Error::code` that a C program can meet.

/// The call succeeded.
pub const CSIDH_OK: i32 = 0;
/// An encoding has the wrong length.
pub const CSIDH_ERROR_LENGTH: i32 = 1;
/// A curve's coefficient is not below the prime.
pub const CSIDH_ERROR_NOT_REDUCED: i32 = 2;
/// The curve is singular.
pub const CSIDH_ERROR_SINGULAR: i32 = 3;
/// The curve is not supersingular.
pub const CSIDH_ERROR_ORDINARY: i32 = 4;
/// The curve lies on the floor, and the set uses the surface.
pub const CSIDH_ERROR_FLOOR: i32 = 5;
/// The curve lies in the surface's other orbit.
pub const CSIDH_ERROR_OTHER_ORBIT: i32 = 6;
/// A public key would be the base curve, or a secret is all zero.
pub const CSIDH_ERROR_BASE_CURVE: i32 = 7;
/// The bytes are a key in highctidh's encoding, and ours was expected.
pub const CSIDH_ERROR_MONTGOMERY_FORM: i32 = 8;
/// The bytes are a key in our encoding, and highctidh's was expected.
pub const CSIDH_ERROR_NOT_MONTGOMERY_FORM: i32 = 9;
/// This build has no parameter set of that name.
pub const CSIDH_ERROR_UNKNOWN_SET: i32 = 10;
/// The set has no key space of that name.
pub const CSIDH_ERROR_UNKNOWN_KEY_SPACE: i32 = 11;
/// Two keys belong to different parameter sets.
pub const CSIDH_ERROR_WRONG_SET: i32 = 13;
/// Toy sets make no keys.
pub const CSIDH_ERROR_TOY_SET: i32 = 14;
/// A secret lies outside its key space, or outside the bounds of its size of highctidh.
pub const CSIDH_ERROR_OUT_OF_BOUNDS: i32 = 15;
/// The text is not one well-formed PEM block.
pub const CSIDH_ERROR_PEM: i32 = 19;
/// The PEM block holds something else.
pub const CSIDH_ERROR_PEM_LABEL: i32 = 20;
/// A key file holds a public key in place of a secret key, or the reverse.
pub const CSIDH_ERROR_WRONG_KIND: i32 = 21;
/// A key file is in a later format.
pub const CSIDH_ERROR_VERSION: i32 = 22;
/// A key file is damaged.
pub const CSIDH_ERROR_CHECKSUM: i32 = 23;
/// A byte stream yields no key, so it cannot be random.
pub const CSIDH_ERROR_STREAM_NOT_RANDOM: i32 = 27;
/// A plain key was expected, and this is a hybrid key.
pub const CSIDH_ERROR_HYBRID_KEY: i32 = 29;
/// A hybrid key was expected, and this is a plain key.
pub const CSIDH_ERROR_PLAIN_KEY: i32 = 30;
/// The X25519 part of a hybrid public key has small order.
pub const CSIDH_ERROR_SMALL_ORDER: i32 = 31;
/// A hybrid secret key holds an X25519 public key that is not its own.
pub const CSIDH_ERROR_INCONSISTENT: i32 = 32;
/// The curve is not on the floor, which the set uses.
pub const CSIDH_ERROR_SURFACE: i32 = 37;
/// A pointer is null.
pub const CSIDH_ERROR_NULL: i32 = 1001;
/// An argument has a value that the function does not take.
pub const CSIDH_ERROR_ARGUMENT: i32 = 1002;
/// An output buffer is too short.
pub const CSIDH_ERROR_SHORT_BUFFER: i32 = 1003;
/// An object was never filled, was wiped, or is of another type.
pub const CSIDH_ERROR_EMPTY: i32 = 1004;
/// The source of random bytes failed.
pub const CSIDH_ERROR_RANDOM: i32 = 1005;
/// The library has a bug. Please report it.
pub const CSIDH_ERROR_PANIC: i32 = 1006;
/// The system refused the memory for the stack that a validation or a group action runs on.
pub const CSIDH_ERROR_MEMORY: i32 = 1007;
