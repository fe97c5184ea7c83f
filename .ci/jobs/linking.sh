# shellcheck shell=bash
# The job that checks what bindings/c/install lays out.

job_linking() {
    use_library
    local scratch=$OUT/linking
    mkdir "$scratch"
    exports_only_the_interface
    links_beside_other_rust "$scratch"
    installs_for_a_target "$scratch"
    replaces_highctidhs_libraries "$scratch"
}

exports_only_the_interface() {
    diff <(nm -j --defined-only --extern-only "$OUT/lib/libcsidh.a" | sort) \
        <(nm -j --defined-only --dynamic "$OUT/lib/libcsidh.so" | sort) ||
        fail "the static and the shared library export different symbols"
}

# `rust_archive FUNCTION FILE` builds a static library whose one function catches its own panic.
rust_archive() {
    mkdir -p "${2%/*}"
    rustc - -O --edition 2024 --crate-type staticlib -o "$2" <<RUST
#[unsafe(no_mangle)]
extern "C" fn $1() -> bool {
    std::panic::catch_unwind(|| std::panic::resume_unwind(Box::new(()))).is_err()
}
RUST
}

# No input makes libcsidh panic. So a stand-in goes through the installer too, to show that a library
# can still unwind afterwards.
links_beside_other_rust() {
    local libraries=("$1/other.a" "$1/stand-in/lib/libcsidh.a" "$OUT/lib/libcsidh.a")
    rust_archive other_catches "$1/other.a"
    rust_archive csidh_catches "$1/target/release/libcsidh.a"
    CARGO_TARGET_DIR=$1/target "$C/install" "$1/stand-in"
    cat >"$1/beside.c" <<C
#include <csidh/csidh.h>
bool other_catches(void), csidh_catches(void);
int main(void) { return !(other_catches() && csidh_catches() && csidh_params_count()); }
C
    cc -I"$OUT/include" -o "$1/beside" "$1/beside.c" "${libraries[@]}"
    "$1/beside"
    cc -I"$OUT/include" -o "$1/beside" "$1/beside.c" "${libraries[@]:1}" "${libraries[0]}"
    "$1/beside"
}

# The installer cannot tell that this archive was not built for Android, which has no libpthread.
installs_for_a_target() {
    local target
    target=$(uname -m)-linux-android
    rust_archive csidh_for_android "$1/target/$target/release/libcsidh.a"
    CARGO_TARGET_DIR=$1/target "$C/install" --target "$target" "$1/android"
    [[ $(nm "$1/android/lib/libcsidh.a") == *csidh_for_android* ]] || fail "install ignores --target"
    [[ $(PKG_CONFIG_PATH=$1/android/lib/pkgconfig pkg-config --libs csidh-static) != *pthread* ]] ||
        fail "pkg-config names Linux's libraries on Android"
}

# highctidh's two examples, with the commands of its makefile and one more -L.
replaces_highctidhs_libraries() {
    local theirs size folder=$OUT/lib/csidh-highctidh
    theirs=$(highctidh_source)
    ln -s "$theirs" "$1/libhighctidh"
    for size in 511 512 1024; do
        # `-include` shows that <csidh.h> is theirs, even where our prefix comes first.
        cc -DBITS=$size "-DNAMESPACEBITS(x)=highctidh_${size}_##x" '-DNAMESPACEGENERIC(x)=highctidh_##x' \
            -I"$OUT/include" -I"$1" -I"$theirs" -include csidh.h -o "$1/example" "$theirs/example-ctidh.c" \
            -L"$folder" -lhighctidh_$size -MD -MF "$1/headers"
        ! grep -F "$OUT/include" "$1/headers" || fail "our csidh.h hides highctidh's"
        "$1/example" >/dev/null
    done
    cc -static -o "$1/example" "$theirs/examples_static.c" -L"$folder" -l:libhighctidh.a
}
