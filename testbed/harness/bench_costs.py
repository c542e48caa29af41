"""What a copy costs in time to start and in memory, and how that grows."""

import os
import shutil
import statistics
import tempfile
from argparse import Namespace
from pathlib import Path

from harness.cases import CASES, MB
from harness.data import write_noise
from harness.grid import Grid, Run, wait_until
from harness.meters import BenchFailed, Cost, Download, cost_of, grid_on, printed_json
from harness.network import LAUNCHER
from harness.runtime import tool

FILES_PER_DIRECTORY = 1000
SMALL_FILE_BYTES = 1000


def start(options: Namespace) -> None:
    """A whole `egrid cp` of 1 KB on loopback, beside `java -version`."""
    with tempfile.TemporaryDirectory(prefix="bench", dir=options.dir) as name:
        work = Path(name)

        def run(home: str, *command: str | Path) -> Run:
            env = os.environ | {"EGRID_HOME": str(work / home)}
            return Run(list(map(str, command)), env, work / f"{home}.log")

        root = write_noise(work / "root" / "file", 1000).parent
        where = ("--bind", "127.0.0.1", "--port", "0")
        server = run("server", LAUNCHER, "serve", "--json", "--root", root, *where)
        try:
            wait_until(lambda: printed_json(server) or not server.running, "serving")
            if not server.running:
                raise BenchFailed(f"the server ended: {server.output}")
            host, token = f"127.0.0.1:{printed_json(server)['port']}", work / "server" / "token"
            cost_of(run("client", LAUNCHER, "site", "add", "far", host, "--token-file", token))
            times: dict[str, list[float]] = {"egrid cp of 1 KB": [], "java -version": []}
            for index in range(options.runs):
                copy = (LAUNCHER, "cp", "far:file", work / f"copy{index}")
                times["egrid cp of 1 KB"].append(cost_of(run("client", *copy)).seconds)
                times["java -version"].append(
                    cost_of(run("java", tool("java"), "-version")).seconds
                )
        finally:
            server.kill()
    for what, seconds in times.items():
        print(
            f"{what:17} median {statistics.median(seconds):.3f} s of {len(seconds)}"
            f" (from {min(seconds):.3f} to {max(seconds):.3f})"
        )


def memory(options: Namespace) -> None:
    """The client's peak resident size, and the time for ten times the bytes and the files."""
    ocean, small = CASES["ocean"], CASES["small"]
    if options.megabytes:
        with grid_on(ocean.link, ocean.host, options.dir) as grid:
            write_noise(grid.root / "tenth", options.megabytes * MB // 10)
            write_noise(grid.root / "whole", options.megabytes * MB)
            tenth, whole = _cost(grid, "tenth", 1), _cost(grid, "whole", 1)
        _print_growth(f"ocean, {options.megabytes} MB", tenth, whole)
    if files := options.files // 10:
        with grid_on(small.link, small.host, options.dir) as grid:
            _write_small_files(grid, files)
            tenth, whole = _cost(grid, "set/0", files), _cost(grid, "set", 10 * files)
        _print_growth(f"{10 * files} files of {SMALL_FILE_BYTES} bytes", tenth, whole)


def _write_small_files(grid: Grid, files_per_tenth: int) -> None:
    """Hard links to one directory's worth, which are quicker to make and take no room."""
    originals = [
        write_noise(grid.work / "originals" / str(index), SMALL_FILE_BYTES, seed=index)
        for index in range(min(files_per_tenth, FILES_PER_DIRECTORY))
    ]
    for tenth in range(10):
        for first in range(0, files_per_tenth, FILES_PER_DIRECTORY):
            directory = grid.root / "set" / str(tenth) / str(first)
            directory.mkdir(parents=True)
            for index, original in enumerate(originals[: files_per_tenth - first]):
                os.link(original, f"{directory}/{index}")


def _cost(grid: Grid, name: str, files: int) -> Cost:
    (grid.client_home / "paths.json").unlink(missing_ok=True)
    download = Download(grid, name)
    cost = cost_of(download.run)
    if printed_json(download.run)["files_copied"] != files:
        raise BenchFailed(f"not all {files} files were copied: {download.run.output}")
    shutil.rmtree(download.directory)
    return cost


def _print_growth(what: str, tenth: Cost, whole: Cost) -> None:
    print(
        f"{what}: {whole.peak_resident_mb:.0f} MB resident, {whole.seconds:.1f} s;"
        f" a tenth: {tenth.peak_resident_mb:.0f} MB, {tenth.seconds:.1f} s;"
        f" {whole.seconds / tenth.seconds:.1f} times as long"
    )
