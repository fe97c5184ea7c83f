# shellcheck shell=bash
# The jobs for C and Kotlin, and the build of libcsidh that they share with those for Go.

readonly SETS=(csidh-512 csidh-1024 csidh-2048 csidh-4096)
readonly C=bindings/c KOTLIN=bindings/kotlin

# `build_library CARGO_ARGUMENT...`
build_library() {
    cargo build -q --locked --release -p csidh-c --no-default-features \
        --features "jni ${SETS[*]}" "$@"
}

# Builds libcsidh, and installs it in $OUT.
use_library() {
    use_scratch_folder
    install_packages pkg-config
    export PKG_CONFIG_PATH=$OUT/lib/pkgconfig LD_LIBRARY_PATH=$OUT/lib
    build_library
    $C/install "$OUT"
}

# `compile PACKAGE PROGRAM ARGUMENT...` compiles and links as pkg-config says.
compile() {
    local flags
    read -ra flags <<<"$(pkg-config --cflags --libs "$1")"
    cc -std=gnu11 -O1 -g -Wall -Wextra -Werror -I"$OUT" -o "$OUT/$2" "${@:3}" "${flags[@]}"
}

# A program that was compiled for the last release must run on this library.
run_with_the_releases_header() {
    mkdir -p "$OUT/release"
    require_last_release
    git show "$LAST_RELEASE:$C/include/csidh.h" >"$OUT/release/csidh.h"
    compile csidh boundary -I"$OUT/release" $C/tests/boundary.c -pthread
    "$OUT/boundary"
}

run_as_a_guest() {
    local check
    compile csidh guest $C/tests/guest.c -pthread -D_FORTIFY_SOURCE=2
    for check in $("$OUT/guest"); do
        "$OUT/guest" "$check"
    done
    compile csidh guest $C/tests/guest.c -pthread -DLARGE_TLS
    "$OUT/guest" threads
}

job_c() {
    local theirs size sources=("$C"/example.c "$C"/{bench,tests}/*.c .ci/trials/party/*.c)
    use_library
    install_packages cbindgen clang-format cppcheck valgrind
    $C/header | diff -u $C/include/csidh.h - || fail "csidh.h is stale; see $C/header"
    clang-format --style=file:$C/.clang-format --dry-run --Werror "${sources[@]}" $C/tests/*.h
    cppcheck -q --error-exitcode=1 --enable=warning,portability -DSIZE=512 "${sources[@]}"
    c++ -Wall -Wextra -pedantic -Werror -fsyntax-only -x c++ $C/include/csidh.h
    readelf -d "$OUT/lib/libcsidh.so" | grep -F 'soname: [libcsidh.so.0]'

    $C/tests/cases.py "${SETS[@]}" >"$OUT/cases.h"
    compile csidh example $C/example.c
    compile csidh-static vectors $C/tests/vectors.c
    compile csidh-static wiping $C/tests/wiping.c -pthread -Wl,-z,lazy
    compile csidh fresh $C/tests/fresh.c -rdynamic
    "$OUT/example"
    "$OUT/wiping"
    "$OUT/vectors"
    valgrind -q "$OUT/fresh"
    run_with_the_releases_header
    run_as_a_guest

    theirs=$(highctidh_source)
    for size in 511 512 1024 2048; do
        compile csidh highctidh-$size $C/tests/highctidh.c -DSIZE=$size -DTHEIR_HEADER \
            -idirafter "$theirs"
        "$OUT/highctidh-$size"
    done
    valgrind -q --error-exitcode=9 --leak-check=full "$OUT/highctidh-512"
    compile csidh-static their-example "$theirs/examples_static.c"
    "$OUT/their-example"
}

maven() {
    type mvn javac &>/dev/null || install_packages maven default-jdk-headless
    MAVEN_OPTS=-XX:TieredStopAtLevel=1 mvn -q -B -f $KOTLIN "-Dcsidh.library=$OUT/lib" "$@" >&2
}

job_kotlin() {
    use_library
    maven ktlint:check package
}

# Only on request, since it measures time.
job_overhead() {
    local classes
    use_library_in_go
    build_library --example library-stopwatch
    compile csidh c-stopwatch $C/bench/stopwatch.c
    go -C "$GO/csidh" build -o "$OUT/go-stopwatch" ./internal/stopwatch
    maven test-compile dependency:build-classpath "-Dmdep.outputFile=$OUT/classpath"
    classes=$KOTLIN/target/classes:$KOTLIN/target/test-classes:$(<"$OUT/classpath")
    cc -shared -fPIC -o "$OUT/same_points.so" $C/bench/same_points.c
    LD_PRELOAD=$OUT/same_points.so $C/bench/overhead.py "$TARGET/release/examples/library-stopwatch" \
        "C=$OUT/c-stopwatch" "Go=$OUT/go-stopwatch" \
        "Kotlin=java -Djava.library.path=$OUT/lib -cp $classes csidh.StopwatchKt"
}
