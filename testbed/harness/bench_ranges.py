"""How long a list of scattered ranges takes on an open RemoteFile."""

import json
import os
import random
import subprocess
import time
import zlib
from argparse import Namespace
from pathlib import Path

from harness.cases import MB
from harness.data import write_noise
from harness.grid import Grid
from harness.meters import BenchFailed, grid_on
from harness.network import LAUNCHER
from harness.runtime import libraries, natives, tool

RANGE_BYTES = 64 << 10
CLIENT = LAUNCHER.parent / "enable-examples/src/main/java/org/enablegrid/examples"


class Reader:
    """The example ScatteredReads in a new JVM with default options, and the file open."""

    def __init__(self, grid: Grid, file: Path, classes: Path) -> None:
        self.file = file
        self.random = random.Random(0)
        main = ("-cp", f"{classes}:{libraries()}", "org.enablegrid.examples.ScatteredReads")
        where = ("server", grid.server_home / "token", file.name)
        self.process = subprocess.Popen(
            grid.network.command(grid.client_site, tool("java"), natives(), *main, *where),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        self._answer()

    def seconds_for(self, count: int) -> float:
        """Times one list, and checks its bytes."""
        last = self.file.stat().st_size - RANGE_BYTES
        offsets = [self.random.randrange(last) for _ in range(count)]
        print(*offsets, file=self.process.stdin, flush=True)
        seconds, crc_sum = self._answer().split()
        with self.file.open("rb") as file:
            right = sum(zlib.crc32(os.pread(file.fileno(), RANGE_BYTES, at)) for at in offsets)
        if int(crc_sum) != right:
            raise BenchFailed("the ranges arrived with wrong bytes")
        return float(seconds)

    def close(self) -> None:
        self.process.communicate(timeout=30)

    def _answer(self) -> str:
        line = self.process.stdout.readline() if self.process.stdout else ""
        if not line:
            raise BenchFailed(f"ScatteredReads exited with {self.process.wait()}")
        return str(line)


def ranges(options: Namespace) -> None:
    """Lists of scattered 64 KiB ranges on a RemoteFile that is fresh, busy, idle or little used."""
    link = f"rtt={options.rtt},rate={options.rate}"
    with grid_on(link, options.host, options.dir) as grid:
        file = write_noise(grid.root / "file", options.megabytes * MB)
        source = CLIENT / "ScatteredReads.java"
        subprocess.run([tool("javac"), "-cp", libraries(), "-d", grid.local, source], check=True)

        def show(state: str) -> None:
            print(f"{state:28} {reader.seconds_for(options.ranges):.2f} s", flush=True)

        reader = Reader(grid, file, grid.local)
        show("just opened, path unknown")
        show("again at once")
        time.sleep(options.seconds)
        show(f"after {options.seconds} s idle")
        reader.close()

        reader = Reader(grid, file, grid.local)
        until = time.monotonic() + options.seconds
        while time.monotonic() < until:
            reader.seconds_for(1)
        show(f"after {options.seconds} s of single reads")
        reader.close()

        reader = Reader(grid, file, grid.local)
        show("just opened, path known")
        reader.close()
        print(_remembered(grid))


def _remembered(grid: Grid) -> str:
    run = grid.egrid("advise", "--json", "far")
    run.succeed()
    advice = json.loads(run.output)
    return f"advice afterwards: {advice.get('bottleneck_mbps')} Mbit/s ({advice['source']})"
