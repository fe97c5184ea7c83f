# shellcheck shell=bash
# The jobs that check the Rust workspace on this machine, and the linters of every language.

has_ifma() {
    grep -qw avx512ifma /proc/cpuinfo
}

job_lint() {
    use_linters
    use_python
    cargo fmt --all --check
    cargo fmt --check --manifest-path fuzz/Cargo.toml
    cargo clippy -q --locked --workspace --all-targets --all-features -- -D warnings
    cargo clippy -q --locked -p csidh-nike --all-targets -- -D warnings
    cargo clippy -q --manifest-path fuzz/Cargo.toml --target-dir "$TARGET" -- -D warnings
    RUSTDOCFLAGS=-Dwarnings cargo doc -q --locked --workspace --all-features --no-deps
    cargo deny --log-level error check licenses bans sources
    ! grep '^rustflags' .cargo/config.toml || fail "these flags would override a user's own"

    local python
    mapfile -t python < <(git ls-files '*.py' '*.pyi')
    ruff format -q --check "${python[@]}"
    ruff check -q "${python[@]}"
    mapfile -t python < <(git ls-files '*.py' '*.pyi' ':!bindings/python/tests')
    MYPYPATH=bindings/python/python mypy --strict "${python[@]}"
    git grep -lE '^(#!/bin/(ba)?sh|# shellcheck shell)' | xargs shellcheck
}

# The README's command.
job_tests() {
    cargo test
}

job_slow_tests() {
    cargo test --tests -- --ignored
}

# `tests_named BACKEND TARGET NAME...` runs some tests of one file. Cargo alone would pass if a name
# matched none.
tests_named() {
    local name log
    log=$(CSIDH_BACKEND=$1 cargo test --test "$2" -- "${@:3}" 2>&1) || fail "$log"
    for name in "${@:3}"; do
        grep -E "^test .*$name.* ok\s*$" <<<"$log" || fail "no test $name ran:"$'\n'"$log"
    done
}

# The tests above take each set's fastest backend: ADX for the toys, and IFMA or FMA for the rest. This
# repeats the vectors and fixtures on the others. Without IFMA, its twin stands in on a few vectors,
# and an emulator holds the real routines to the twin's limbs.
job_backends() {
    local backend ifma=x86_64-ifma-twin where="its twin, and its routines in Bochs"
    if has_ifma; then
        ifma=x86_64-ifma where="its real routines"
        vectors_on x86_64-fma
    else
        tests_named $ifma platform a_short_walk a_whole_key
        CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER=$PWD/.ci/emulate-ifma tests_named $ifma fields the_twin
    fi
    for backend in x86_64-fma $ifma; do
        tests_named "$backend" toys walks_the_graph
    done
    vectors_on x86_64-adx
    # These moduli have lengths that no built-in prime has.
    LIMBS=10 cargo test -q -p every-limb-count
    echo "The backends that ran are x86_64-adx, x86_64-fma, and x86_64-ifma on $where."
}

# Only on request, since it takes over ten minutes. The job `x86_64` runs a few vectors on this backend.
job_portable() {
    vectors_on portable
}

vectors_on() {
    tests_named "$1" vectors quick_actions validation
    tests_named "$1" library validation fixtures::
}

job_examples() {
    local example
    use_python
    install_packages gpg gpg-agent wireguard-tools
    cargo build -q --locked --profile test --examples --bins
    for example in exchange hybrid blinding walk; do
        "$TARGET/debug/examples/$example"
    done
    cargo run -q --locked -p csidh-example
    scripts/interop_highctidh.py --example "$TARGET/debug/examples/highctidh"
    scripts/shell_recipes.py "$TARGET/debug"
}

# `alone PACKAGE FEATURE...` checks the package with no feature, and then with each one alone.
alone() {
    local feature
    for feature in "" "${@:2}"; do
        cargo clippy -q --locked -p "$1" --no-default-features --features "$feature" -- -D warnings ||
            fail "$1 with only the feature '$feature'"
    done
}

# A set's feature only names a data file, and the program's features only turn on the library's. So
# one of each kind stands for the rest.
job_features() {
    local features
    features=$(python3 -c 'import tomllib; print(*tomllib.load(open("Cargo.toml", "rb"))["features"], sep="\n")')
    mapfile -t features < <(grep -Ev -- '-[0-9]+$|^(all-sets|default)$' <<<"$features")
    alone csidh-nike "${features[@]}" csidh-512 csurf-513 toy-419
    alone csidh-cli study toy-419 csidh-512
}

# `check_contents CRATE_FILE`: a crate carries its licences and a README, and no file of CI.
check_contents() {
    local files file
    files=$(tar -tf "$1" | cut -d/ -f2-)
    for file in LICENSE-APACHE LICENSE-MIT README.md; do
        grep -qx "$file" <<<"$files" || fail "${1##*/} lacks $file"
    done
    if grep -E '^(\.ci|\.cargo|fuzz|scripts)/|^(deny|ruff)\.toml$' <<<"$files"; then
        fail "${1##*/} ships the files above"
    fi
}

# Cargo never unpacks a version twice from one folder, so each run needs a new one. The other sets
# would only be compiled again.
job_package() {
    use_scratch_folder
    mapfile -t unpublished < <(git grep -l '^publish = false' -- '*/Cargo.toml' ':!fuzz' |
        xargs -n1 sed -n '0,/^name = "\(.*\)"/s//--exclude=\1/p')
    CARGO_PROFILE_DEV_DEBUG=false cargo package -q --locked --workspace "${unpublished[@]}" --target-dir "$OUT" \
        --no-default-features --features csidh-nike/csidh-512,csidh-cli/csidh-512
    for crate in "$OUT"/package/*.crate; do
        check_contents "$crate"
    done
}

# The limits of docs/platforms.md, on every backend that this processor has.
job_stack() {
    cargo bench -q --locked --bench stack --features all-sets
}

job_constant_time_x86_64() {
    .ci/constant-time x86_64
}

job_constant_time_aarch64() {
    .ci/constant-time aarch64
}

job_release() {
    .ci/release x86_64-linux
}
