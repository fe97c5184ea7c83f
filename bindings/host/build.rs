//! Says what the target's operating system lets this crate do.

use std::env;

fn main() {
    let target = |key| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    let has_system = env::var_os("CARGO_FEATURE_SYSTEM").is_some();
    let [unix, windows] =
        ["UNIX", "WINDOWS"].map(|name| env::var_os(format!("CARGO_CFG_{name}")).is_some());
    let apple = target("VENDOR") == "apple";
    // Cargo.toml has the same list.
    let switches_stacks = match target("ARCH").as_str() {
        "x86" | "x86_64" => unix || windows,
        "aarch64" | "riscv64" | "loongarch64" => unix,
        "arm" => unix && !apple,
        _ => unix && target("ABI") == "elfv2",
    };
    for (name, holds) in [
        ("switches_stacks", switches_stacks),
        ("has_signals", unix && target("OS") != "emscripten"),
        ("has_cancellation", target("OS") == "linux" || target("OS").ends_with("bsd") || apple),
    ] {
        println!("cargo::rustc-check-cfg=cfg({name})");
        if has_system && holds {
            println!("cargo::rustc-cfg={name}");
        }
    }
    println!("cargo::rerun-if-changed=build.rs");
}
