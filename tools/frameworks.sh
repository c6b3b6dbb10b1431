# Sourced by the scripts that need PyTorch: tools/setup.sh, and environments that have it.
# shellcheck shell=bash

# shellcheck source=tools/setup.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/setup.sh"

# Makes the environment FOLDER, with PyTorch, and sets `python`.
use_torch() {
    local folder=$root/$1
    # The same mark as use_environment leaves, so that it takes this environment as its own.
    if command -v micromamba >/dev/null && [[ $(cat "$folder/made-in" 2>/dev/null) != "$root" ]]; then
        say "Making $1, with conda-forge's CPU build of PyTorch"
        rm -rf "$folder"
        quietly micromamba create --yes --prefix "$folder" --override-channels \
            --channel conda-forge python=3.11 pip pytorch-cpu || fail "micromamba could not make it"
        printf '%s\n' "$root" >"$folder/made-in"
    fi
    use_environment "$1"
    export PIP_ROOT_USER_ACTION=ignore
    if ! "$python" -m pip show --quiet torch 2>/dev/null; then
        say "Installing PyTorch with pip. Its usual Linux build brings several GB of CUDA libraries;"
        say "to avoid them, install micromamba, or set PIP_EXTRA_INDEX_URL to PyTorch's CPU index"
        pip_install torch
    fi
}

# Makes .venv-frameworks, with PyTorch, JAX and this checkout, and sets `python`.
use_frameworks() {
    use_torch .venv-frameworks
    say "Installing JAX and this checkout in .venv-frameworks"
    pip_install jax
    install_package
}
