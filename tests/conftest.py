import fcntl
import os
from functools import cache

import pytest

import pairforge
from support import ROOT, Library, build, copy_sources, require_backend


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Compiled libraries go to a folder of this run, and not to the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PAIRFORGE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    """``library(name, backend)`` is a committed library, built once for all workers."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    @cache
    def built(name, backend="auto"):
        require_backend(backend)
        folder = shared / f"{name}-{backend}"
        with open(f"{folder}.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not folder.exists():
                copy_sources(ROOT / "generated_c" / name, folder)
            build(folder, f"lib{name.replace('-', '_')}.so", backend=backend)
        return Library(folder, pairforge.curve(name))

    return built
