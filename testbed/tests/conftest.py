import os
import shutil
import subprocess
from contextlib import closing, suppress
from pathlib import Path

import pytest
from needs import give_up, require
from playwright.sync_api import expect, sync_playwright

from harness.grid import Grid
from harness.network import LAUNCHER, Network
from harness.runtime import build

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def privileges():
    if os.geteuid() != 0 or not Path("/dev/net/tun").exists():
        give_up("root and /dev/net/tun, for the emulated network")
    require("cc", "ip", "nft", "ping", "setpriv")


@pytest.fixture(scope="session")
def launcher():
    assert build()
    return LAUNCHER


@pytest.fixture
def precedence(privileges):
    """Puts a test that measures, and all that it starts, ahead of the tests beside it."""
    niceness = os.getpriority(os.PRIO_PROCESS, 0)
    with suppress(PermissionError):
        os.setpriority(os.PRIO_PROCESS, 0, -15)
    yield
    os.setpriority(os.PRIO_PROCESS, 0, niceness)


@pytest.fixture
def network(privileges):
    """Tests change the path by setting the client's link."""
    with Network("server", "client:rtt=20,rate=1000") as network:
        yield network


@pytest.fixture
def grid(network, launcher, tmp_path):
    with closing(Grid(network, tmp_path)) as grid:
        yield grid


@pytest.fixture
def mount(privileges, tmp_path):
    """Mounts a file system until the test ends."""
    mounted = []

    def mount(directory, *arguments):
        directory.mkdir(exist_ok=True)
        subprocess.run(["mount", *arguments, directory], check=True)
        mounted.append(directory)
        return directory

    yield mount
    for directory in set(mounted):
        subprocess.run(["umount", "--lazy", directory], check=True)


@pytest.fixture(scope="session")
def browser():
    """Headless Chromium, from the PATH."""
    require("chromium")
    program = shutil.which("chromium")
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
        with closing(playwright.chromium.launch(executable_path=program, args=flags)) as browser:
            yield browser


@pytest.fixture
def page(browser):
    """A tab whose test fails if a script throws, opens a dialog or breaks the page's policy."""
    faults = []

    def note_violation(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    size = {"width": 1280, "height": 800}
    with closing(browser.new_context(viewport=size, ignore_https_errors=True)) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", note_violation)
        yield page
    assert not faults
