# Sourced by the project's scripts: the system packages, the build and virtual environments.
# shellcheck shell=bash disable=SC2034

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)

build_packages=(
    gcc libc6-dev binutils meson ninja-build pkg-config
    libopenblas-openmp-dev liblapacke-dev libxml2-dev libzip-dev
    libassimp-dev libpng-dev libqhull-dev libnlopt-dev zlib1g-dev libsuitesparse-dev
    libfftw3-dev
)
python_packages=(python3-dev python3-venv)

say() {
    printf '== %s\n' "$*" >&2
}

fail() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

# Runs a command, and shows what it printed only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        printf '%s\n' "$output" >&2
        return 1
    }
}

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]
}

# Installs those of the Debian packages given that are missing.
need_packages() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        say "This system has no apt. It needs its own equivalents of these Debian packages:"
        printf '     %s\n' "$@" >&2
        return
    fi
    local package missing=() as_root=()
    for package; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    say "Installing missing packages: ${missing[*]}"
    if (($(id -u) != 0)); then
        command -v sudo >/dev/null || fail "no sudo; as root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    # One unreachable source fails the update, though the others may have all that is needed.
    "${as_root[@]}" apt-get -qq update || say "apt-get update failed; trying to install anyway"
    quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install --yes \
        --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}" ||
        fail "could not install: ${missing[*]}"
}

# configure FOLDER [MESON OPTION...]
# A folder that cannot be reconfigured, because the checkout moved or Meson changed, starts anew.
configure() {
    local folder=$root/$1
    shift
    command -v meson >/dev/null || fail "meson is not installed"
    if [[ -d $folder/meson-private ]]; then
        meson setup --reconfigure "$@" "$folder" "$root" &>/dev/null && return
        rm -rf "$folder"
    fi
    quietly meson setup "$@" "$folder" "$root" || fail "Meson could not configure the build"
}

# build FOLDER [TARGET...]
build() {
    local folder=$1
    shift
    say "Building in $folder"
    if [[ -t 1 ]]; then
        ninja -C "$root/$folder" "$@"
    else
        quietly ninja -C "$root/$folder" "$@"
    fi
}

# Makes the virtual environment FOLDER, unless it is there and has not moved, and sets `python`.
use_environment() {
    local folder=$root/$1
    python=$folder/bin/python
    if [[ $(cat "$folder/made-in" 2>/dev/null) != "$root" ]] || ! "$python" -c '' 2>/dev/null; then
        say "Making the virtual environment $1"
        python3 -m venv --clear "$folder" || fail "could not make a virtual environment"
        printf '%s\n' "$root" >"$folder/made-in"
    fi
}

pip_install() {
    "$python" -m pip install --quiet --disable-pip-version-check "$@"
}

# Installs this checkout into the environment in use. Without isolation the build folder stays
# valid, and a second run compiles only what changed. That folder lies beside `build`, so that with
# the same options ccache has its objects already. Arguments go to `meson setup`.
# shellcheck disable=SC2120
install_package() {
    local folder=${python%/bin/python}
    pip_install meson-python cffi numpy
    PATH=$folder/bin:$PATH pip_install --no-build-isolation --no-deps --force-reinstall \
        --config-settings=build-dir="$root/build-${folder##*/.}" \
        "${@/#/--config-settings=setup-args=}" "$root"
}
