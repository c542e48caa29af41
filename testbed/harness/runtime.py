"""Java programs of our own, on the jars that the launcher has built."""

import os
import subprocess
from pathlib import Path

from harness.network import LAUNCHER


def build(launcher: Path = LAUNCHER) -> bool:
    """Has the launcher build now, as Maven can reach nothing from inside a site."""
    return subprocess.call([launcher, "--help"], stdout=subprocess.DEVNULL) == 0


def tool(name: str) -> str:
    return f"{os.environ['JAVA_HOME']}/bin/{name}" if os.environ.get("JAVA_HOME") else name


def libraries() -> str:
    return f"{latest_build()}/lib/*"


def natives() -> str:
    """The launcher has taken epoll and BoringSSL out of the jars in which Maven gives them."""
    return f"-Djava.library.path={latest_build()}/native"


def latest_build() -> str:
    pointer = max((LAUNCHER.parent / ".runtime").glob("for-*"), key=lambda p: p.stat().st_mtime)
    return pointer.read_text().strip()
