# shellcheck shell=bash
# The compilers and linkers of scripts/release. Zig links for an old glibc, for musl and for macOS,
# with no SDK. MinGW links for Windows.

readonly GLIBC=2.28 MINGW=x86_64-w64-mingw32-gcc
export MACOSX_DEPLOYMENT_TARGET=11.0

# `check_toolchain PLATFORM...` names what is missing, before anything is built.
check_toolchain() {
    local platform targets=() programs=(python3 cargo-bundle-licenses) name
    for platform; do
        case $platform in
        *-linux) targets+=("${platform%-*}"-unknown-linux-{gnu,musl}) programs+=("$platform-gnu-gcc") ;;
        *-macos) targets+=("${platform%-*}-apple-darwin") ;;
        *-windows) targets+=("${platform%-*}-pc-windows-gnu") programs+=("$MINGW") ;;
        esac
    done
    for name in "${targets[@]}"; do
        [[ -d $(rustc --print target-libdir --target "$name") ]] || fail "run: rustup target add $name"
    done
    for name in "${programs[@]}"; do
        command -v "$name" >/dev/null || fail "$name is missing"
    done
}

set_up_tools() {
    [[ -x $WORK/tools/bin/pip ]] || python3 -m venv "$WORK/tools"
    PATH=$WORK/tools/bin:$PATH
    pip install -q --disable-pip-version-check -r "$FILES/requirements.txt"
    export CARGO_TARGET_DIR=$WORK CARGO_PROFILE_RELEASE_STRIP=symbols
}

zig_tool() {
    cargo-zigbuild zig "$1" -- "${@:2}"
}

target_objcopy() {
    # For Windows, LLVM's would write out the zeros of uninitialised data, and so would every linker then.
    if [[ $target == *-windows-* ]]; then
        "${MINGW%gcc}objcopy" "$@"
    else
        "$(rustc --print target-libdir)/../bin/rust-objcopy" "$@"
    fi
}

# `use_target TRIPLE [RUSTC_ARGUMENT...]` sets $target and $linker, and makes Cargo use them. It replaces
# the publisher's own flags, which could tie the release to one processor.
use_target() {
    local flags=("${@:2}")
    target=$1 linker=$WORK/$1-cc
    case $target in
    *-linux-gnu)
        # glibc ends a thread by unwinding it through libgcc_s. Zig would put another unwinder in that
        # library's place, and our frames would then hand the state of one unwinder to the other.
        write_linker "${target%%-*}-linux-gnu.$GLIBC" \
            "$("${target%%-*}-linux-gnu-gcc" -print-file-name=libgcc_s.so.1)"
        ;;
    *-linux-musl)
        write_linker "${target%%-*}-linux-musl"
        flags+=(-Clink-self-contained=no)
        ;;
    *-apple-darwin) write_linker "${target%%-*}-macos.$MACOSX_DEPLOYMENT_TARGET" ;;
    *-windows-gnu) linker=$MINGW ;;
    esac
    flags+=("-Clinker=$linker")
    # Atomic operations would call routines that old versions of GCC lack.
    [[ $target != aarch64-*-musl ]] || flags+=(-Ctarget-feature=-outline-atomics)
    # Messages of panics would name the publisher's folders.
    flags+=(--remap-path-prefix={"$ROOT=.","$WORK=target","${CARGO_HOME:-$HOME/.cargo}=cargo","$(rustc --print sysroot)=rust"})
    CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f' && echo "${flags[*]}")
    export CARGO_ENCODED_RUSTFLAGS
}

# `write_linker ZIG_TARGET [LIBGCC]`
write_linker() {
    install /dev/stdin "$linker" <<SH
#!/bin/bash
exec cargo-zigbuild zig cc -- -target $1 "\${@/#-lgcc_s/${2:--lgcc_s}}"
SH
}

# `link_shared_library FOLDER` makes the shared library for $target from the static one in that folder.
link_shared_library() {
    local whole=("-Wl,--whole-archive" "$1/libcsidh.a" "-Wl,--no-whole-archive")
    case $target in
    *-linux-*) "$linker" -shared -s "${whole[@]}" -Wl,-soname,libcsidh.so.0,-z,defs -o "$1/libcsidh.so" ;;
    *-apple-*) "$linker" -shared -s "${whole[@]}" -Wl,-install_name,@rpath/libcsidh.0.dylib -o "$1/libcsidh.dylib" ;;
    *-windows-*) "$linker" -shared -s "${whole[@]}" "-Wl,--out-implib,$1/libcsidh.dll.a" -o "$1/csidh.dll" ;;
    esac
}
