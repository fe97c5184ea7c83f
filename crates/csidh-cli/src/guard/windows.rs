//! On Windows a file inherits its folder's access list, which the program does not examine.

use std::fs::File;
use std::io;
use std::path::Path;

pub(crate) fn everyone_can_read(_: &File) -> bool {
    false
}

pub(crate) fn refuse_planted(_: &Path) -> io::Result<()> {
    Ok(())
}

pub(crate) fn make_private(_: &File) -> io::Result<()> {
    Ok(())
}

pub(crate) use {make_private as prepare, refuse_planted as make_pipe_private};
