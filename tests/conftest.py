import os

# Tests that import Kivy must not let it take over pytest's logging and arguments.
os.environ.update(KIVY_LOG_MODE="PYTHON", KIVY_NO_ARGS="1")
