# shellcheck shell=bash disable=SC2034,SC2154
# How the trials compile for each system and run its programs. A system has the name of its C archive.

readonly ARM_ROOT=$CACHE/arm64-python WINDOWS_PYTHON=$CACHE/windows-python
export WINEPREFIX=$CACHE/wine WINEDEBUG=-all

# `use_system SYSTEM` sets the variables that the trials read. `python` is empty if there is none to run.
use_system() {
    system=$1 platform=${1%-musl} suffix='' can_run=true emulator=() python=() go_flags=()
    local processor=${1%%-*}
    export CGO_ENABLED=1 GOOS=linux GOARCH=amd64
    [[ $processor == x86_64 ]] || GOARCH=arm64 emulator=(qemu-aarch64 -L "$ARM_ROOT")
    case $1 in
    *-linux) zig_target=$processor-linux-gnu wheel_tag=manylinux_2_28_$processor ;;&
    *-musl) zig_target=$processor-linux-musl wheel_tag=musllinux_1_2_$processor ;;&
    x86_64-linux) compiler=(gcc) python=("$TOOLS/bin/python") ;;
    aarch64-linux) compiler=(aarch64-linux-gnu-gcc) python=("$ARM_ROOT/usr/bin/python3.11") ;;
    x86_64-linux-musl) compiler=(musl-gcc) ;;
    aarch64-linux-musl) compiler=("$TOOLS/bin/python-zig" cc -O2 -target "$zig_target") ;;
    *-windows)
        GOOS=windows suffix=.exe zig_target=x86_64-windows-gnu wheel_tag=win_amd64 emulator=(/usr/lib/wine/wine64)
        compiler=(x86_64-w64-mingw32-gcc) python=("$WINDOWS_PYTHON/python.exe")
        ;;
    *-macos)
        GOOS=darwin can_run=false zig_target=$processor-macos wheel_tag=macosx_11_0_${processor/aarch/arm}
        # Go names two libraries of Apple's SDK that these programs never call, so empty ones serve.
        # Without the SDK there is also no tool for debugging symbols.
        echo '!<arch>' >"$scratch/libresolv.a"
        install -D /dev/stdin "$scratch/CoreFoundation.framework/CoreFoundation.tbd" <<<$'--- !tapi-tbd\ntbd-version: 4\ntargets: [ arm64-macos ]\ninstall-name: /none\n...'
        compiler=("$TOOLS/bin/python-zig" cc -target "$zig_target")
        go_flags=(-ldflags "-w -extldflags '-L$scratch -F$scratch'")
        ;;
    esac
    [[ ! -x $CACHE/python-$1/bin/python3 ]] || python=("$CACHE/python-$1/bin/python3")
    export CC=${compiler[*]}
}

# `on_system PROGRAM ARGUMENT...`
on_system() {
    "${emulator[@]}" "$@"
}

install_system() {
    case $1 in
    aarch64-linux*)
        install_packages qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
        unpack_arm_packages "$ARM_ROOT" {lib,}python3.11-minimal libpython3.11-stdlib libc6 libgcc-s1 \
            libbz2-1.0 libexpat1 libffi8 libssl3 zlib1g musl
        ;;
    x86_64-linux-musl) install_packages musl-tools ;;
    *-windows) install_wine ;;
    esac
    # This takes minutes, so a trial of one platform does without it.
    [[ $1 != *-musl ]] || ((${#systems[@]} <= 2)) || build_musl_python "$1"
}

# `build_musl_python SYSTEM` compiles Debian's source, since neither Debian nor conda-forge has a Python for musl.
build_musl_python() (
    use_system "$1"
    ((${#python[@]})) && exit
    options=(OPT=-O0 PKG_CONFIG=false "--prefix=$CACHE/python-$1" --without-ensurepip --disable-test-modules)
    # A cross-build needs a Python of the same version that runs here, and cannot look for devices. Zig's
    # musl is newer than Debian's, which lacks two of Python's functions and one of the sanitizer's.
    [[ $1 == x86_64-* ]] || options+=(
        "--host=$1" --build=x86_64-linux-gnu --with-build-python=/usr/bin/python3.11 --disable-ipv6
        "CC=$CC -dynamic -fno-sanitize=undefined" READELF=aarch64-linux-gnu-readelf AR=aarch64-linux-gnu-ar
        ac_cv_{file__dev_ptmx,file__dev_ptc,func_preadv2,func_pwritev2}"=no"
    )
    mkdir -p "$scratch/cpython-$1/lists/partial" && cd "$scratch/cpython-$1" || exit
    sed 's/^Types: deb$/Types: deb-src/' /etc/apt/sources.list.d/debian.sources >source.sources
    apt=(apt-get -qq -o "Dir::Etc::SourceParts=$PWD" -o Dir::Etc::SourceList=- -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD"
        -o "APT::Sandbox::User=$(id -un)")
    "${apt[@]}" update
    # Only the original archive is needed, and none of Debian's changes to it.
    curl -fsS "$("${apt[@]}" source --print-uris python3.11 | grep -o "http[^']*orig\.tar\.gz'" | tr -d "'")" |
        tar -xz --strip-components 1
    # Otherwise the build would take this machine's glibc for the target.
    sed -Ei 's/self.add_(multiarch|cross_compiling)_paths\(\)/pass/; s/ --print-multiarch / --no-such-option /' setup.py configure
    { ./configure "${options[@]}" && make -j2 && make install; } &>log || fail "$(tail -n 40 log)"
)

install_wine() {
    install_packages wine wine64 gcc-mingw-w64-x86-64-win32
    [[ -f $WINDOWS_PYTHON/python.exe ]] ||
        micromamba create -q -y -p "$WINDOWS_PYTHON" -c conda-forge --platform win-64 python=3.11
    local system32=$WINEPREFIX/drive_c/windows/system32
    [[ -f $system32/bcryptprimitives.dll ]] && return
    /usr/lib/wine/wine64 wineboot --init
    # Wine 8 lacks the generator that Windows has had since version 10.
    x86_64-w64-mingw32-gcc -shared -x c - -ladvapi32 -o "$system32/bcryptprimitives.dll" <<C
unsigned char SystemFunction036(void *, unsigned long);
int ProcessPrng(void *buffer, unsigned long long len) { return SystemFunction036(buffer, len); }
C
}
