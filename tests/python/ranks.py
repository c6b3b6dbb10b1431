"""Starts ranks on this machine, which talk through shared memory and the loopback alone."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from command import command_line

SETTINGS = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_plm": "isolated",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_osc": "sm",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    "OMP_NUM_THREADS": "1",
}


def require_mpi():
    twin = Path(command_line()[0]).resolve().with_name("pullback-mpi")
    if not shutil.which("mpirun") or not twin.exists():
        pytest.skip("needs Open MPI, and a build with it")


def start(*groups, **settings):
    """Each group is mpirun's words for some ranks, such as ["-n", 2, program, ...]."""
    words = [str(word) for group in groups for word in (":", *group)][1:]
    return subprocess.Popen(
        ["mpirun", *words],
        env=os.environ | SETTINGS | settings,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )


def finish(process, status=0):
    """The output, and the command's own lines on standard error."""
    try:
        output, errors = process.communicate(timeout=120)
    except subprocess.TimeoutExpired:
        process.terminate()
        raise
    assert status is None or process.returncode == status, errors
    return output, [line for line in errors.splitlines() if line.startswith("pullback:")]


def pullback_on(count, *words, status=0, **settings):
    return finish(start(["-n", count, *command_line(*words)], **settings), status)


def pullback_in(folders, *words, status=0):
    """One rank in each folder, as on machines that share none."""
    groups = [["-n", 1, "-wdir", folder, *command_line(*words)] for folder in folders]
    return finish(start(*groups), status)
