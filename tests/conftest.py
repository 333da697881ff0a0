import gc
import os
import sys

import pytest

# Kivy must not take over pytest's logging and arguments, nor make a folder in the user's home.
os.environ.update(KIVY_LOG_MODE="PYTHON", KIVY_NO_ARGS="1", KIVY_NO_CONFIG="1", KIVY_NO_FILELOG="1")

# Python's container images keep no bytecode, so every child process would compile Wayside anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

# Numpy's idle threads spin as it is imported, and only take turns with the other tests.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

# A voice or a speech model on this machine must not change what the tests hear.
os.environ["WAYSIDE_MODELS"] = "/nonexistent/models"


@pytest.hookimpl(wrapper=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since a test often waits for a frame, a sound or the disk."""
    return (yield) + 1


def pytest_collection_finish():
    """What is loaded by now stays, so the collector need not look it over again and again."""
    gc.freeze()
