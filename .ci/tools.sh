# shellcheck shell=bash
# The installers that the scripts in this folder share. They need root on Debian 12, and micromamba.
# Each is quick when it has nothing to do.

readonly CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/csidh-ci
TARGET=$(realpath -m "${CARGO_TARGET_DIR:-$(dirname "${BASH_SOURCE[0]}")/../target}")
# The oldest Rust that the crates support.
readonly RUST=1.93.1

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# `take_turn NAME` waits until no other job holds the lock of that name, and holds it until the calling
# subshell ends.
take_turn() {
    mkdir -p "$CACHE/locks"
    exec {lock}>"$CACHE/locks/$1"
    flock "$lock"
}

# `install_packages PACKAGE...` installs Debian packages.
install_packages() (
    take_turn apt
    dpkg -s "$@" &>/dev/null && exit
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >/dev/null
)

# `install_from_conda NAME PACKAGE...` adds packages of conda-forge to the environment $CACHE/NAME.
# It also completes an installation that was interrupted.
install_from_conda() (
    take_turn conda
    [[ -f $CACHE/$1/installed && $(<"$CACHE/$1/installed") == "${*:2}" ]] && exit
    verb=create
    [[ -d $CACHE/$1/conda-meta ]] && verb=install
    micromamba "$verb" -q -y -p "$CACHE/$1" -c conda-forge "${@:2}"
    echo "${*:2}" >"$CACHE/$1/installed"
)

# Puts that compiler first on the path, with every target that a job needs. It gets its own folder to
# build in, since it can reuse nothing of the usual compiler's.
use_oldest_rust() {
    local components=(
        rust rust-src rust-std-{x86_64-{pc-windows-msvc,apple-darwin},wasm32-unknown-unknown}
        rust-std-aarch64-{unknown-linux-gnu,linux-android,apple-darwin,apple-ios}
    )
    install_from_conda "rust-$RUST" "${components[@]/%/=$RUST}"
    PATH=$CACHE/rust-$RUST/bin:$PATH
    export CARGO_TARGET_DIR=$TARGET/oldest-rust
}

# `build_standard_library TARGET` gives the oldest Rust what `rustup target add` would, for a target
# that conda-forge lacks. The C runtime is left to the linker.
build_standard_library() (
    libraries=$(rustc --print target-libdir --target "$1")
    [[ -d $libraries ]] && exit
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    cd "$scratch" || exit
    cargo init -q --lib --vcs none --name empty
    export RUSTC_BOOTSTRAP=1 RUSTFLAGS="-Zforce-unstable-if-unmarked -Cembed-bitcode=yes"
    RUSTFLAGS+=" --remap-path-prefix=$(rustc --print sysroot)=rust --remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}=cargo"
    cargo build -q --release --target "$1" --target-dir built -Zbuild-std=std,panic_abort
    rm "built/$1"/release/deps/libempty-*
    mkdir lib
    cp "built/$1"/release/deps/*.rlib lib
    if [[ $1 == *-windows-gnu ]]; then
        for name in rsbegin rsend; do
            rustc --emit=obj --target "$1" -o lib/$name.o "$(rustc --print sysroot)/lib/rustlib/src/rust/library/rtstartup/$name.rs"
        done
    fi
    mkdir -p "${libraries%/*}"
    mv lib "$libraries"
)

# Puts the packages of scripts/requirements.txt first on the path.
use_python() {
    (
        take_turn python
        [[ -x $CACHE/python/bin/pip ]] || python3 -m venv "$CACHE/python"
        HIGHCTIDH_PORTABLE=0 "$CACHE/python/bin/pip" install -q -r scripts/requirements.txt
    )
    PATH=$CACHE/python/bin:$PATH
}

use_linters() {
    install_from_conda tools cargo-deny shellcheck
    PATH=$PATH:$CACHE/tools/bin
}

# Neither Debian nor conda-forge has cargo-semver-checks, so it is compiled, without optimisation
# to save time. It reads rustdoc's unstable output, so a newer Rust may need a newer version.
use_semver_checks() {
    local version=0.51.0
    local root=$CACHE/semver-checks-$version
    if [[ ! -x $root/bin/cargo-semver-checks ]]; then
        # Its own manifest would optimise every dependency, even in a debug build.
        cargo install -q --locked --debug --root "$root" "cargo-semver-checks@$version" \
            --config profile.dev.debug=false --config 'profile.dev.package."*".opt-level=0'
    fi
    PATH=$root/bin:$PATH
}

use_licence_bundler() {
    local version=5.0.0
    local root=$CACHE/bundle-licenses-$version
    [[ -x $root/bin/cargo-bundle-licenses ]] ||
        cargo install -q --locked --debug --root "$root" "cargo-bundle-licenses@$version" \
            --config profile.dev.debug=false
    PATH=$root/bin:$PATH
}

use_go() {
    command -v go >/dev/null && return
    install_from_conda go go
    PATH=$CACHE/go/bin:$PATH
    export CGO_ENABLED=1 CC=cc
}

# `unpack_arm_packages FOLDER PACKAGE...` unpacks Debian's packages for arm64, without adding that
# architecture to the system.
unpack_arm_packages() (
    [[ -e $1/complete ]] && exit
    downloads=$(mktemp -d)
    trap 'rm -rf "$downloads"' EXIT
    cd "$downloads" || exit
    mkdir -p lists/partial "$1"
    touch status
    apt=(
        apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
        -o "Dir::State::Lists=$PWD/lists" -o "Dir::State::status=$PWD/status" -o "Dir::Cache=$PWD"
        -o "APT::Sandbox::User=$(id -un)"
    )
    "${apt[@]}" update
    "${apt[@]}" download "${@:2}"
    for package in ./*.deb; do dpkg -x "$package" "$1"; done
    touch "$1/complete"
)

# Prints the folder that holds highctidh's source, from the package that the other checks use.
highctidh_source() (
    take_turn highctidh
    pin=$(grep '^highctidh==' scripts/requirements.txt)
    if [[ ! -f $CACHE/$pin/highctidh.h ]]; then
        python3 -m pip download -q --disable-pip-version-check --no-deps --no-binary highctidh \
            -d "$CACHE/$pin" "$pin" >&2
        tar -xf "$CACHE/$pin"/*.tar.gz -C "$CACHE/$pin" --strip-components 1
    fi
    echo "$CACHE/$pin"
)

# Installs Bochs, the tools that make a disc for it, and Debian's kernel in $CACHE/linux.
use_bochs() (
    install_packages bochs bochs-term bochsbios vgabios isolinux syslinux-common genisoimage \
        busybox-static cpio
    compgen -G "$CACHE/linux/boot/vmlinuz-*" >/dev/null && exit
    take_turn apt
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    cd "$scratch" || exit
    apt-get update -qq
    apt-get download -qq "$(apt-cache depends linux-image-cloud-amd64 | awk '/Depends/ { print $2 }')"
    mkdir -p "$CACHE/linux"
    dpkg -x ./*.deb "$CACHE/linux"
)
