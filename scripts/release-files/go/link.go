package csidh

// This file says which of the module's archives to link. Each needs only the C library, and those for
// Linux work with glibc and with musl.

// #cgo linux,amd64,!csidh_all_sets LDFLAGS: ${SRCDIR}/libcsidh-x86_64-linux.a
// #cgo linux,arm64,!csidh_all_sets LDFLAGS: ${SRCDIR}/libcsidh-aarch64-linux.a
// #cgo linux,amd64,csidh_all_sets LDFLAGS: ${SRCDIR}/libcsidh-all-sets-x86_64-linux.a
// #cgo linux,arm64,csidh_all_sets LDFLAGS: ${SRCDIR}/libcsidh-all-sets-aarch64-linux.a
// #cgo darwin,amd64 LDFLAGS: ${SRCDIR}/libcsidh-x86_64-macos.a
// #cgo darwin,arm64 LDFLAGS: ${SRCDIR}/libcsidh-aarch64-macos.a
// #cgo windows,amd64 LDFLAGS: ${SRCDIR}/libcsidh-x86_64-windows.a
// #cgo android ios !linux,!darwin,!windows !amd64,!arm64 windows,arm64 CFLAGS: -DCSIDH_NO_ARCHIVE
//
// #ifdef CSIDH_NO_ARCHIVE
// #error "this module is for Linux and macOS on amd64 or arm64, and for Windows on amd64; elsewhere, build it from the source"
// #endif
import "C"

// moreSets ends the message about a set that is not linked.
const moreSets = "; on Linux, the build tag csidh_all_sets links every set"
