# shellcheck shell=bash
# The jobs for Go.

readonly GO=$PWD/bindings/go
readonly HIGHCTIDH_GO=codeberg.org/vula/highctidh@v1.0.2025051200

# Go caches a package together with pkg-config's answer, and would look for libcsidh in the folder of an
# earlier run. The C flags are part of the cache's key, so a flag names this run's folder.
use_library_in_go() {
    use_library
    use_go
    export CGO_CPPFLAGS=-DCSIDH_INSTALLED_IN=$OUT
}

job_go() {
    local module
    use_library_in_go
    diff /dev/null <(gofmt -d "$GO")
    for module in "$GO" "$GO/csidh" "$GO/csidh4096"; do
        go -C "$module" vet ./...
        go -C "$module" test -count=1 ./...
    done
    run_highctidhs_go_tests
    run_hpqcs_schemes
}

# `on_replacement FOLDER` copies the programs that use hpqc, and puts our module in highctidh's place.
on_replacement() {
    rm -rf "$1"
    cp -r "$GO/hpqc" "$1"
    go -C "$1" mod edit -replace "${HIGHCTIDH_GO%@*}=$GO"
}

run_hpqcs_schemes() {
    local copy=$OUT/hpqc
    # hpqc's SPHINCS+ links OpenSSL.
    install_packages libssl-dev
    on_replacement "$copy"
    go -C "$copy" vet ./...
    go -C "$copy" build -o program ./schemes
    [[ $(readelf -d "$copy/program") != *libgcc_s* ]] || fail "a Go program needs libgcc_s"
    "$copy/program" CTIDH
}

# Its tests lie inside its packages, so they are put into a copy of ours. One of them calls the
# private function that answers the sampler, which is supplied here under its name. The tests of its
# source package include those of its older Go module, which supplies only the list of dependencies.
run_highctidhs_go_tests() {
    local module theirs package copy=$OUT/highctidh-go
    theirs=$(highctidh_source)
    module=$(go -C "$OUT" mod download -json $HIGHCTIDH_GO | sed -n 's/.*"Dir": "\(.*\)",/\1/p')
    rm -rf "$copy"
    mkdir -p "$copy/src/go-tests"
    cp -r "$GO"/{internal,src} "$copy"
    install -m 644 "$module"/go.{mod,sum} "$copy"
    go -C "$copy" mod edit -go=1.21
    for package in ctidh{511,512,1024,2048} go-tests; do
        install -m 644 "$theirs/$package"/*_test.go "$copy/src/$package"
        [[ $package == go-tests ]] || cat >"$copy/src/$package/fill_test.go" <<GO
package $package
import ("io"; "unsafe"; "codeberg.org/vula/highctidh/internal/ctidh"; "github.com/mattn/go-pointer")
func test_go_fillrandom(rng unsafe.Pointer, out []byte) { ctidh.Fill(pointer.Restore(rng).(io.Reader), out) }
GO
    done
    go -C "$copy" test -count=1 ./src/...
}

# Only on request: one program on hpqc, built on highctidh and on libcsidh. It needs Go 1.26.
job_hpqc() {
    use_library_in_go
    local copy=$OUT/hpqc ours theirs
    on_replacement "$copy"
    go -C "$GO/hpqc" build -o "$copy/theirs"
    go -C "$copy" build -o ours
    [[ $(nm "$copy/ours") == *csidh_ctidh_act* && $(nm "$copy/theirs") != *csidh_ctidh_act* ]] ||
        fail "the two builds do not use different libraries"
    ours=$("$copy/ours" exchange alice "$("$copy/theirs" public bob)")
    theirs=$("$copy/theirs" exchange bob "$("$copy/ours" public alice)")
    diff <(echo "$ours") <(echo "$theirs")
    [[ $(awk '/^blinded/ { print $3 }' <<<"$ours" | uniq -d) ]] || fail "blinding does not commute"
    echo "ok: hpqc on libcsidh agrees with hpqc on highctidh"
}
