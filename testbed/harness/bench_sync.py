"""What it costs to find that nothing has changed, beside rsync."""

import os
import statistics
import subprocess
from argparse import Namespace
from pathlib import Path

from harness.contenders import SERVERS
from harness.grid import Grid, Run, wait_until
from harness.meters import BenchFailed, cost_of, grid_on, printed_json

FILE_BYTES = 100


def sync(options: Namespace) -> None:
    """`egrid sync` of an unchanged tree in each direction, beside `rsync -a` over ssh."""
    with grid_on(f"rtt={options.rtt},rate={options.rate}", "stock", options.dir) as grid:
        _write_tree(grid.root / "set", options.files, options.directories)
        subprocess.run(["cp", "-a", grid.root / "set", grid.local / "set"], check=True)
        _start_sshd(grid)
        near, far = f"{grid.local}/set/", f"server:{grid.root}/set/"
        directions = {
            "download": (("far:set", near), (far, near)),
            "upload": ((near, "far:set"), (near, far)),
        }
        for direction, (egrid_ends, rsync_ends) in directions.items():
            egrid, rsync = [], []
            for _ in range(options.runs):
                egrid.append(_egrid_seconds(grid, egrid_ends, options.files))
                rsync.append(_rsync_seconds(grid, rsync_ends))
            whole, transfer = zip(*egrid, strict=True)
            print(
                f"{direction:8} egrid {_spread(whole)}, of which the transfer {_spread(transfer)};"
                f" rsync {_spread(tuple(rsync))}"
            )


def _write_tree(top: Path, files: int, directories: int) -> None:
    for index in range(files):
        directory = top / f"run{index % directories:04}"
        if index < directories:
            directory.mkdir(parents=True)
        (directory / f"event{index:07}.dat").write_bytes(bytes(FILE_BYTES))


def _start_sshd(grid: Grid) -> None:
    """It ends with the network, as does everything that runs at a site."""
    grid.network.administer(
        "server", "env", f"WORK={grid.work}", "bash", "-ec", SERVERS["rsync"] + " >/dev/null"
    )
    wait_until(lambda: grid.network.listens("server", 22), "sshd")


def _egrid_seconds(grid: Grid, ends: tuple[str, str], files: int) -> tuple[float, float]:
    """The whole process, and the part from the request to its result, which includes connecting."""
    run = grid.egrid("sync", "--json", *ends)
    seconds = cost_of(run).seconds
    report = printed_json(run)
    if report["files_up_to_date"] != files:
        raise BenchFailed(f"not all {files} files were up to date: {run.output}")
    return seconds, report["elapsed_s"]


def _rsync_seconds(grid: Grid, ends: tuple[str, str]) -> float:
    shell = f"ssh -F {grid.work}/ssh_config"
    command = grid.network.command("client", "rsync", "-a", "-e", shell, *ends)
    return cost_of(Run(command, dict(os.environ), grid.work / "rsync.log")).seconds


def _spread(seconds: tuple[float, ...]) -> str:
    return f"{statistics.median(seconds):.2f} s ({min(seconds):.2f} to {max(seconds):.2f})"
