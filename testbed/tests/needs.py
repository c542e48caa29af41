"""What a test needs of the machine. Without it the test is skipped, or in CI fails."""

import os
import shutil

import pytest


def give_up(needed):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"this needs {needed}")


def require(*programs):
    if missing := [program for program in programs if not shutil.which(program)]:
        give_up(", ".join(missing))
