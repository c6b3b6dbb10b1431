# Sourced by the scripts that need PyTorch: tools/setup.sh, and an environment with both frameworks.
# shellcheck shell=bash

# shellcheck source=tools/setup.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/setup.sh"

# Makes .venv-frameworks, with PyTorch, JAX and this checkout, and sets `python`.
use_frameworks() {
    local folder=$root/.venv-frameworks
    # The same mark as use_environment leaves, so that it takes this environment as its own.
    if command -v micromamba >/dev/null && [[ $(cat "$folder/made-in" 2>/dev/null) != "$root" ]]; then
        say "Making .venv-frameworks, with conda-forge's CPU build of PyTorch"
        rm -rf "$folder"
        quietly micromamba create --yes --prefix "$folder" --override-channels \
            --channel conda-forge python=3.11 pip pytorch-cpu || fail "micromamba could not make it"
        printf '%s\n' "$root" >"$folder/made-in"
    fi
    use_environment .venv-frameworks
    export PIP_ROOT_USER_ACTION=ignore
    if ! "$python" -m pip show --quiet torch 2>/dev/null; then
        say "Installing PyTorch with pip. Its usual Linux build brings several GB of CUDA libraries;"
        say "to avoid them, install micromamba, or set PIP_EXTRA_INDEX_URL to PyTorch's CPU index"
        pip_install torch
    fi
    say "Installing JAX and this checkout in .venv-frameworks"
    pip_install jax
    install_package
}
