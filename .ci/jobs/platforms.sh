# shellcheck shell=bash
# The jobs that build for every other platform, and run what an emulator can run. See docs/platforms.md.
# They use the oldest Rust that the crates support, so they are also the check of `rust-version`.

readonly DESKTOPS=(x86_64-pc-windows-msvc x86_64-apple-darwin aarch64-apple-darwin)
# libcsidh with one set and without the standard library.
readonly BARE_LIBRARY=(--release -p csidh-c --lib --no-default-features --features csidh-512)
# One, eight and nine limbs, on the floor and on the surface.
readonly FEW_SETS=toy-419,csidh-512,csurf-513

# Compiling takes most of the time, so only the arithmetic is optimised, and lightly. One profile
# serves every job, so that the build script's dependencies are compiled once.
readonly PROFILE=(
    --config profile.release.opt-level=1 --config 'profile.release.package."*".opt-level=0'
    --config profile.release.package.num-bigint.opt-level=1
)

use_cross_tools() {
    local packages=(
        qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
        gcc-arm-linux-gnueabihf libc6-dev-armhf-cross gcc-s390x-linux-gnu libc6-dev-s390x-cross
    )
    command -v node >/dev/null || packages+=(nodejs)
    install_packages "${packages[@]}"
    use_oldest_rust
    # shellcheck disable=SC2317,SC2329 # The jobs call it.
    cargo() { command cargo "${PROFILE[@]}" "$@"; }
}

# For targets whose standard library conda-forge lacks: `building_std CRATE CARGO_ARGUMENTS...`.
building_std() {
    RUSTC_BOOTSTRAP=1 cargo "-Zbuild-std=$1" "${@:2}"
}

# Runs a command, and fails unless a line of its output matches the pattern.
prints() {
    local output
    output=$("${@:2}") || { echo "$output"; return 1; }
    echo "$output"
    grep -Eq "$1" <<<"$output" || { echo "no line matches: $1"; return 1; }
}

job_aarch64() {
    use_cross_tools
    cargo test-aarch64 --release -p csidh-checks -p csidh-params --features all-sets \
        --test fields --test routines --test platform
    # A processor with DIT, and one without.
    QEMU_CPU=max cargo test-aarch64 --release -p csidh-fp --lib
    QEMU_CPU=cortex-a72 cargo test-aarch64 --release -p csidh-fp --lib
}

job_program() {
    use_cross_tools
    local program=(-p csidh-cli --release --no-default-features --features csidh-512)
    prints '"backend": *"aarch64"' \
        cargo run "${program[@]}" --target aarch64-unknown-linux-gnu -- speed --runs 1 --json
    cargo check "${program[@]}" --target aarch64-linux-android
}

# `run_c_tests TARGET DEBIAN_NAME EMULATOR [COMPILER_ARGUMENT...]` tests a static libcsidh.
run_c_tests() {
    local out=$CARGO_TARGET_DIR/$1/release test
    "$C"/tests/cases.py --brief csidh-512 >"$out/cases.h"
    for test in vectors highctidh; do
        "$2-gcc" -Wall -Wextra -Werror -DSIZE=512 -I"$C/include" -I"$out" "${@:4}" "$C/tests/$test.c" \
            "$out/libcsidh.a" -Wl,--gc-sections -o "$out/$test"
        "$3" -L "/usr/$2" "$out/$test"
    done
}

job_android() {
    use_cross_tools
    cargo android
    cargo rustc "${BARE_LIBRARY[@]}" --target aarch64-linux-android --crate-type staticlib \
        --config "profile.release.panic='abort'" --config profile.release.lto=true
    run_c_tests aarch64-linux-android aarch64-linux-gnu qemu-aarch64 -DWITHOUT_BIONIC
}

# `android_libraries ABIS [CARGO_ARGUMENT...]` builds the native side of the Kotlin library. In place
# of the NDK, Debian's compilers link it with Rust's lld against empty libraries.
android_libraries() {
    local ndk lld abi pair name library
    lld=$(rustc --print target-libdir)/../bin/gcc-ld
    ndk=$(realpath -m "$CARGO_TARGET_DIR/no-ndk")
    local bin=$ndk/toolchains/llvm/prebuilt/none/bin
    mkdir -p "$bin"
    for name in c dl log m unwind; do
        echo '!<arch>' >"$ndk/lib$name.a"
    done
    for pair in aarch64-linux-android:aarch64-linux-gnu armv7a-linux-androideabi:arm-linux-gnueabihf \
        x86_64-linux-android:x86_64-linux-gnu; do
        printf '#!/bin/sh\nexec %s-gcc -nostdlib -fuse-ld=lld -B"%s" -L"%s" "$@"\n' \
            "${pair#*:}" "$lld" "$ndk" | install /dev/stdin "$bin/${pair%:*}24-clang"
    done
    ANDROID_NDK_HOME=$ndk CSIDH_SETS=csidh-512 CSIDH_ABIS=$1 \
        bindings/kotlin/build jni-libs "${PROFILE[@]}" "${@:2}"
    for abi in $1; do
        library=bindings/kotlin/target/aar/jni/$abi/libcsidh.so
        prints 'soname: \[libcsidh\.so\]' readelf -d "$library"
        prints ' Java_csidh_Native_diffieHellman$' readelf -W --dyn-syms "$library"
        readelf -lW "$library" | awk '$1 == "LOAD" { print $NF }' | sort -u | diff - <(echo 0x4000)
    done
}

job_android_app() {
    use_cross_tools
    android_libraries arm64-v8a
    # Android reserves x18. lld has already refused any code that is not position-independent.
    aarch64-linux-gnu-objdump -d bindings/kotlin/target/aar/jni/arm64-v8a/libcsidh.so |
        awk '/[^0-9a-z][wx]18([^0-9]|$)/ { print; found = 1 } /umulh/ { has_products = 1 }
            END { exit found || !has_products }'
}

# Only on request, since it compiles the standard library twice. Run it without `android_app`.
job_android_abis() {
    use_cross_tools
    RUSTC_BOOTSTRAP=1 android_libraries "armeabi-v7a x86_64" -Zbuild-std
}

job_wasm() {
    use_cross_tools
    cargo rustc "${BARE_LIBRARY[@]}" --target wasm32-unknown-unknown --crate-type cdylib
    node "$C/tests/vectors.mjs" "$CARGO_TARGET_DIR/wasm32-unknown-unknown/release/csidh.wasm"
}

# Nehalem has neither FMA nor ADX, and Haswell has FMA alone. The others have both, and differ in
# which is faster.
job_x86_64() {
    use_cross_tools
    local pair
    for pair in Nehalem:portable Haswell:x86_64-fma Broadwell:x86_64-adx EPYC-Milan:x86_64-fma; do
        CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER="qemu-x86_64 -cpu ${pair%:*},check=off" \
            prints "backend: ${pair#*:}\$" cargo test --release -p csidh-params \
            --features "$FEW_SETS" --test platform -- --show-output --skip a_whole_key
    done
}

# A static library is a final artifact: rustc refuses it if anything needs an allocator.
job_thumb() {
    use_cross_tools
    building_std core rustc "${BARE_LIBRARY[@]}" --target thumbv7em-none-eabihf --crate-type staticlib
    # With `core` alone, this fails if an optional dependency needs `std` or `alloc`.
    building_std core check --release --target thumbv7em-none-eabihf -p csidh-nike \
        --features hybrid,kem,serde-secrets
}

# Only a build assembles. Apple's assembler dialect differs from that of ELF.
job_apple() {
    use_cross_tools
    cargo build --release -p csidh-params --features "$FEW_SETS" --target aarch64-apple-ios
}

# Windows and macOS. Linking the program would need their SDKs, so it is only checked.
job_desktops() {
    use_cross_tools
    local targets=("${DESKTOPS[@]/#/--target=}")
    cargo build --release -p csidh-nike --features hybrid,kem,rayon,serde-secrets "${targets[@]}"
    cargo check --release -p csidh-cli -p csidh-host --no-default-features \
        --features csidh-cli/csidh-512,csidh-host/system "${targets[@]}"
}

# `foreign TARGET DEBIAN_NAME EMULATOR`
foreign() {
    building_std core rustc "${BARE_LIBRARY[@]}" --target "$1" --crate-type staticlib \
        --config "profile.release.panic='abort'"
    run_c_tests "$@"
}

job_armv7() {
    use_cross_tools
    foreign armv7-unknown-linux-gnueabihf arm-linux-gnueabihf qemu-arm
}

job_s390x() {
    use_cross_tools
    foreign s390x-unknown-linux-gnu s390x-linux-gnu qemu-s390x
}

# Only on request, since it compiles the standard library twice.
job_foreign_fields() {
    use_cross_tools
    local alias
    for alias in test-armv7 test-s390x; do
        building_std std "$alias" --release -p csidh-checks -p csidh-params --features "$FEW_SETS" \
            --test fields --test platform
    done
}
