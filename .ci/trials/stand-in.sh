# shellcheck shell=bash disable=SC2154
# Follows the steps of docs/migrating.md for a package that depends on highctidh, and then upgrades it.

# `publish NAME VERSION [REQUIREMENT]` puts a wheel of one empty package into the folder `index`.
publish() {
    local info=source/$1-$2/$1-$2.dist-info
    mkdir -p "$info" "source/$1-$2/$1" index
    touch "source/$1-$2/$1/__init__.py"
    printf 'Metadata-Version: 2.1\nName: %s\nVersion: %s\n%s\n' "$1" "$2" "${3:+Requires-Dist: $3}" >"$info/METADATA"
    printf 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n' >"$info/WHEEL"
    "$TOOLS/bin/wheel" pack -d index "source/$1-$2" >/dev/null
}

publish_first_versions() {
    publish highctidh 1.0.2025051200
    publish dependent 1 'highctidh>=1.0'
}

# The later highctidh has a higher number than ours.
publish_upgrades() {
    publish highctidh 1.0.2099010100
    publish dependent 2 'highctidh>=1.0'
}

readonly IMPORTS_OURS='
import highctidh, importlib.metadata, sys
assert (highctidh.__name__, importlib.metadata.version("dependent")) == ("csidh_nike.highctidh", sys.argv[1])'

try_stand_in_with_pip() (
    mkdir pip && cd pip || exit
    python3 -m venv environment
    # shellcheck source=/dev/null
    source environment/bin/activate
    export PIP_QUIET=1
    publish_first_versions
    pip install --no-index --find-links index dependent

    pip config --site set install.constraint "$release/python/constraints.txt"
    pip install --no-index --find-links index dependent
    python -c "$IMPORTS_OURS" 1
    pip check

    publish_upgrades
    pip install --no-index --find-links index --upgrade --upgrade-strategy eager dependent highctidh
    python -c "$IMPORTS_OURS" 2
    pip check
)

try_stand_in_with_uv() (
    mkdir uv && cd uv || exit
    PATH=$TOOLS/bin:$PATH
    export UV_NO_CACHE=1 UV_PYTHON=/usr/bin/python3
    publish_first_versions
    cat >pyproject.toml <<TOML
[project]
name = "user"
version = "1"
requires-python = ">=3.10"
dependencies = ["dependent"]

[tool.uv]
no-index = true
find-links = ["index", "$release/python"]
constraint-dependencies = ["$(grep '^highctidh==' "$release/python/constraints.txt")"]
TOML
    uv -q run python -c "$IMPORTS_OURS" 1

    publish_upgrades
    uv -q lock --upgrade
    uv -q run python -c "$IMPORTS_OURS" 2
    pip --python .venv/bin/python check
)
