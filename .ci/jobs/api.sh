# shellcheck shell=bash
# The job that fails if a library breaks the interface of the last release. It also shows that it would
# notice a break.

# Every feature of the release that adds items. A set adds only its marker type, which comes from
# another crate where this tool cannot see it, so tests/library/release.rs names the markers.
readonly API_FEATURES=count,hybrid,kem,rayon,serde-secrets,study,toy-419

# `compare_with_release PACKAGE ARGUMENT...` compares the copy of the working tree with the release. No
# version number excuses a break.
compare_with_release() {
    CARGO_TARGET_DIR=$TARGET CARGO_PROFILE_DEV_DEBUG=false cargo semver-checks --color never --package "$@" \
        --manifest-path "$OUT/current/Cargo.toml" --baseline-root "$OUT/release" \
        --release-type minor --only-explicit-features
}

job_api() {
    local report
    use_semver_checks
    use_scratch_folder
    mkdir "$OUT/release"
    require_last_release
    git archive "$LAST_RELEASE" | tar -x -C "$OUT/release"
    copy_working_tree "$OUT/current"

    compare_with_release csidh-nike --features "$API_FEATURES" || fail "csidh-nike breaks the interface of $LAST_RELEASE"
    compare_with_release csidh-build || fail "csidh-build breaks the interface of $LAST_RELEASE"

    sed -i 's/^pub fn compile(/pub fn compile_set(/' "$OUT/current/crates/csidh-build/src/lib.rs"
    if report=$(compare_with_release csidh-build 2>&1) || ! grep -q 'failure function_missing' <<<"$report"; then
        fail "a planted break went unnoticed:"$'\n'"$report"
    fi
    echo "The interface of $LAST_RELEASE is intact, and a planted break was found."
}
