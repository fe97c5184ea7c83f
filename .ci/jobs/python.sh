# shellcheck shell=bash
# The job that builds the Python package as its users do, and runs its tests and those of highctidh's
# callers. The job `lint` covers its Rust, and runs ruff and mypy on its Python.

readonly PACKAGE=$PWD/bindings/python PYTHON_TOOLS=$CACHE/python-binding

# `install_wheel NAME SOURCE PYTHON` builds a wheel, installs it in the empty environment NAME, and does an
# exchange there.
install_wheel() {
    "$3" -m pip wheel -q --no-cache-dir --no-deps --wheel-dir "$1-wheel" "$2"
    "$3" -m venv --without-pip "$1"
    "$3" -m pip --python "$1/bin/python" install -q --no-index "$1-wheel"/*.whl
    "$1/bin/python" -I -c '
from csidh_nike import SecretKey
a, b = SecretKey.generate("csidh-512"), SecretKey.generate("csidh-512")
assert a.diffie_hellman(b.public_key()) == b.diffie_hellman(a.public_key())'
    echo "The $1 wheel works, at $SECONDS s."
}

# `pinned NAME` prints a package's line in tests/requirements.txt.
pinned() {
    grep "^$1==" "$PACKAGE/tests/requirements.txt"
}

# `unpack NAME` unpacks the source of such a package, for its tests.
unpack() {
    local pin
    pin=$(pinned "$1")
    [[ -f $PYTHON_TOOLS/sources/${pin/==/-}.tar.gz ]] ||
        pip download -q --no-deps --no-binary "$1" --dest "$PYTHON_TOOLS/sources" "$pin"
    mkdir "$1"
    tar -xf "$PYTHON_TOOLS/sources/${pin/==/-}.tar.gz" -C "$1" --strip-components 1
}

# `on_ours FOLDER ARGUMENT...` runs another package's tests with ours in highctidh's place.
on_ours() (
    cd "$1" || exit
    python -c 'import highctidh; assert highctidh.__name__ == "csidh_nike.highctidh"'
    python -m pytest -q -o addopts= "${@:2}"
)

job_python() {
    use_scratch_folder
    copy_working_tree "$OUT/repository"
    cd "$OUT" || exit
    export CARGO_TARGET_DIR=$TARGET/python PIP_DISABLE_PIP_VERSION_CHECK=1 PYTHONDONTWRITEBYTECODE=1
    # Each set costs compile time, so only the four that every package has are built.
    export MATURIN_PEP517_ARGS="--no-default-features --features csidh-512,csidh-1024,csidh-2048,csidh-4096"
    [[ -x $PYTHON_TOOLS/bin/pip ]] || python3 -m venv "$PYTHON_TOOLS"
    PATH=$PYTHON_TOOLS/bin:$PATH
    pip install -q -r "$PACKAGE/tests/requirements.txt"
    mypy --strict --python-version 3.10 "$PACKAGE/python"

    # Both sources are the working tree as it is now, so the sets need to be compiled only once.
    mkdir unpacked
    git -C repository init -q
    git -C repository add -A
    git -C repository -c user.name=ci -c user.email= commit -q -m "The working tree"
    maturin sdist -m repository/bindings/python/Cargo.toml --out . &>sdist.log || fail "$(<sdist.log)"
    install_wheel git "git+file://$OUT/repository#subdirectory=bindings/python" python

    # With old dates, cargo only checks that the sdist has each file that it read. It sees the sets' data
    # as one folder, so that is compared here.
    tar -xf csidh_nike-*.tar.gz -C unpacked --strip-components 1
    find unpacked -exec touch -d 2000-01-01 {} +
    diff -r {repository,unpacked}/crates/csidh-params/sets
    install_wheel sdist ./unpacked python
    compgen -G 'sdist-wheel/*-cp310-abi3-*' >/dev/null || fail "the wheel is not for the stable ABI"

    install_from_conda python-free-threaded python-freethreading=3.14 pip
    local free_threaded=$CACHE/python-free-threaded/bin/python
    install_wheel free-threaded ./unpacked "$free_threaded"
    "$free_threaded" -m pip --python free-threaded/bin/python install -q "$(pinned pytest)"
    free-threaded/bin/python -m pytest -q -p no:cacheprovider "$PACKAGE"/tests/test_{hosts,threads}.py

    PYTHONPATH=$(echo "$OUT"/sdist/lib/python*/site-packages)
    export PYTHONPATH
    python -m mypy.stubtest csidh_nike._native
    python -m pytest -q -p no:cacheprovider "$PACKAGE/tests"

    # As the manual says, the real package wins while it is installed beside csidh-nike-highctidh.
    pip --python sdist/bin/python install -q --no-deps "$PACKAGE/stand-in" "$(pinned highctidh)"
    python -c 'import highctidh; assert highctidh.__name__ == "highctidh"'
    pip --python sdist/bin/python uninstall -q -y highctidh

    unpack highctidh
    unpack rendez
    unpack hpqc
    rm -r highctidh/highctidh
    # The tests of serialization call C functions through the private attribute `_lib`.
    on_ours highctidh tests -k 'not public_key_serialization'
    # That test expects a fault that pymonocypher no longer has, and fails on highctidh too.
    on_ours rendez test -k 'not argon_single_char_memory_corruption' --disable-warnings
    # Its other test of the KEM needs a file that its package lacks.
    on_ours hpqc tests/nike tests/kem/test_mkem.py
}
