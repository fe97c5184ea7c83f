package csidh

// This file says where libcsidh is. scripts/release replaces it.
//
// Rust's runtime needs an unwinder. It is linked statically, so that a program runs without libgcc_s.

// #cgo pkg-config: csidh-static
// #cgo linux LDFLAGS: -static-libgcc
import "C"

// moreSets ends the message about a set that is not linked.
const moreSets = "; libcsidh's Cargo features choose the sets"
