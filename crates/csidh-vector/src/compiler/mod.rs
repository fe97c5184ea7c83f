//! Turns formulas into instructions. The proof checks what comes out, so nothing here must be trusted.

mod program;
mod registers;
mod subroutines;

pub(crate) use self::program::{Formula, Program, Step, Value};
pub(crate) use self::registers::allocate;
pub(crate) use self::subroutines::share_pieces;
