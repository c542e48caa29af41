"""Downloads on an emulated path, and the means to watch them from outside."""

import json
import os
import shutil
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.cases import MB, TCP_PAYLOAD_SHARE
from harness.grid import Grid, Run, wait_until
from harness.network import Network

LONGEST_RUN_S = 900


class BenchFailed(Exception):
    """There is no figure, for the reason in the message."""


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_resident_mb: float


def payload_bytes(rate_mbit: float, seconds: float) -> int:
    """What a full link carries in that time."""
    return int(rate_mbit * MB / 8 * TCP_PAYLOAD_SHARE * seconds)


def cost_of(run: Run) -> Cost:
    """Waits for a process, which must succeed. Polling would blur a short one's time."""
    watchdog = threading.Timer(LONGEST_RUN_S, run.process.kill)
    watchdog.daemon = True
    watchdog.start()
    _, status, usage = os.wait4(run.process.pid, 0)
    seconds = time.monotonic() - run.started_at
    watchdog.cancel()
    run.process.returncode = os.waitstatus_to_exitcode(status)
    if run.process.returncode:
        raise BenchFailed(f"{run.log.stem} exited with {run.process.returncode}: {run.output}")
    return Cost(seconds, usage.ru_maxrss * 1024 / MB)


def printed_json(run: Run) -> Any:
    """The object that `--json` has printed, or None so far."""
    lines = run.output.splitlines()
    return next((json.loads(line) for line in lines if line[:1] + line[-1:] == "{}"), None)


class Download:
    """One `egrid cp` from the server, into a directory of its own."""

    def __init__(self, grid: Grid, name: str, *flags: str) -> None:
        self.directory = Path(tempfile.mkdtemp(dir=grid.local))
        self.run = grid.egrid("cp", "-r", "--json", *flags, f"far:{name}", self.directory)

    def written_bytes(self) -> int:
        """What has reached the disk of a single file that is still being copied."""
        written = 0
        for path in self.directory.iterdir():
            with suppress(FileNotFoundError):
                written += path.stat().st_blocks * 512
        if not self.run.running:
            raise BenchFailed(f"the copy ended while it was measured: {self.run.output}")
        return written

    def await_data(self) -> None:
        # The first page to appear is the journal's.
        wait_until(lambda: self.written_bytes() > 16_384, "the first block", timeout_s=180)

    def discard(self) -> None:
        """A signal that can be caught, so that the server frees the session's share at once."""
        self.run.process.terminate()
        self.run.wait()
        shutil.rmtree(self.directory)


def rates_mbit(downloads: list[Download], seconds: float) -> list[float]:
    """Each one's rate of payload over the coming interval."""
    start, before = time.monotonic(), [download.written_bytes() for download in downloads]
    time.sleep(seconds)
    elapsed, after = time.monotonic() - start, [download.written_bytes() for download in downloads]
    return [(end - begin) * 8 / MB / elapsed for begin, end in zip(before, after, strict=True)]


def tcp_counters(network: Network, site: str) -> dict[str, int]:
    lines = network.administer(site, "cat", "/proc/net/snmp").splitlines()
    names, values = (line.split()[1:] for line in lines if line.startswith("Tcp:"))
    return dict(zip(names, map(int, values), strict=True))


@contextmanager
def grid_on(link: str, host: str, directory: Path) -> Iterator[Grid]:
    """A server and a client, both of that kind of host, with the link on the client's side."""
    with (
        tempfile.TemporaryDirectory(prefix="bench", dir=directory) as work,
        Network(f"server:host={host}", f"client:{link},host={host}") as network,
    ):
        grid = Grid(network, Path(work))
        try:
            yield grid
        finally:
            for run in grid.runs:
                run.kill()
