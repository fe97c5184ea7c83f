//! Says which assembly the target can have.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(assembly, vector_unit)");
    let target = |key: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    // The routines use all 64 bits of a register as an address, which x32 and arm64_32 do not define.
    if target("POINTER_WIDTH") == "64" && ["x86_64", "aarch64"].contains(&&*target("ARCH")) {
        println!("cargo::rustc-cfg=assembly");
    }
    if csidh_vector::target_has_vector_unit() {
        println!("cargo::rustc-cfg=vector_unit");
    }
}
