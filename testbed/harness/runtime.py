"""Java programs of our own, on the jars that the launcher has built."""

import os

from harness.network import LAUNCHER


def tool(name: str) -> str:
    return f"{os.environ['JAVA_HOME']}/bin/{name}" if os.environ.get("JAVA_HOME") else name


def libraries() -> str:
    return f"{latest_build()}/lib/*"


def natives() -> str:
    """The launcher has taken epoll and BoringSSL out of the jars in which Maven gives them."""
    return f"-Djava.library.path={latest_build()}/native"


def latest_build() -> str:
    """The launcher's latest build."""
    pointer = max((LAUNCHER.parent / ".runtime").glob("for-*"), key=lambda p: p.stat().st_mtime)
    return pointer.read_text().strip()
