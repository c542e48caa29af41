"""What tracing costs."""

import shutil
import statistics
from argparse import Namespace

from harness.cases import CASES, MB
from harness.data import write_noise
from harness.meters import Download, cost_of, grid_on


def trace(options: Namespace) -> None:
    """The time of a whole `egrid cp` on the path of `ocean`, with `--trace` and without."""
    ocean = CASES["ocean"]
    seconds: dict[bool, list[float]] = {False: [], True: []}
    with grid_on(ocean.link, ocean.host, options.dir) as grid:
        write_noise(grid.root / "file", options.megabytes * MB)
        trace_file = grid.work / "trace.jsonl"

        def copy(traced: bool) -> float:
            (grid.client_home / "paths.json").unlink(missing_ok=True)
            download = Download(grid, "file", *(("--trace", str(trace_file)) if traced else ()))
            cost = cost_of(download.run)
            shutil.rmtree(download.directory)
            print(f"{'traced' if traced else 'plain':6} {cost.seconds:.2f} s", flush=True)
            return cost.seconds

        copy(traced=True)  # Warms the server up.
        for run in range(options.runs):
            for traced in (False, True) if run % 2 else (True, False):
                seconds[traced].append(copy(traced))
        trace_mb = trace_file.stat().st_size / MB
    for traced, times in seconds.items():
        print(
            f"{'traced' if traced else 'plain':6} median {statistics.median(times):.2f} s"
            f" of {len(times)} (from {min(times):.2f} to {max(times):.2f})"
        )
    share = statistics.median(seconds[True]) / statistics.median(seconds[False]) - 1
    print(f"tracing costs {share:+.1%}, and writes {trace_mb:.1f} MB")
