"""Whether `egrid doctor` names each fault in time, and its fixes bring the rate that it says."""

import subprocess
import sys
import time
from argparse import Namespace
from typing import Any

from harness import plain_stream
from harness.ailments import AILMENTS, apply_fixes, diagnose, named, throttle_storage
from harness.grid import Grid
from harness.meters import BenchFailed, grid_on

ENDS = {"receive": ("server", "client"), "send": ("client", "server")}


def doctor(options: Namespace) -> None:
    """The time of a diagnosis, and the rate after its fixes against the one that it predicts."""
    names = list(AILMENTS) if options.ailments == "all" else options.ailments.split(",")
    if not set(names) <= set(AILMENTS):
        raise BenchFailed(f"--ailments: choose from {', '.join(AILMENTS)}")
    for name in names:
        ailment = AILMENTS[name]
        with grid_on(f"rtt={options.rtt},rate={options.rate}", "stock", options.dir) as grid:
            ailment.cause(grid)
            start = time.monotonic()
            report = diagnose(grid)
            seconds = time.monotonic() - start
            found = ", ".join(f"{code} ({host})" for code, host in sorted(named(report)))
            surprise = "" if named(report) == ailment.findings else "; NOT AS CAUSED"
            print(f"{name}: {found or 'no finding'} in {seconds:.1f} s{surprise}", flush=True)
            apply_fixes(grid, report)
            for direction in ENDS:
                through_disks = ailment.cause is throttle_storage
                print(_outcome(grid, report, direction, through_disks, options.seconds), flush=True)


def _outcome(grid: Grid, report: Any, direction: str, through_disks: bool, seconds: int) -> str:
    verdict = report[direction]
    before = (verdict["through_disks"] if through_disks else verdict)["rate_mbps"]
    line = f"  {direction}: {verdict.get('limit')} at {before:.1f} Mbit/s"
    if "expected_mbps" not in verdict:
        return line
    if through_disks:
        grid.server.kill()
        grid.serve()
        after = diagnose(grid)[direction]["through_disks"]["rate_mbps"]
    else:
        after = _plain_mbit(grid, *ENDS[direction], seconds)
    expected = verdict["expected_mbps"]
    bound = "at least " if verdict["expected_at_least"] else ""
    return f"{line}; predicted {bound}{expected:.1f}, got {after:.1f} ({after / expected - 1:+.0%})"


def _plain_mbit(grid: Grid, sender: str, receiver: str, seconds: int) -> float:
    program = (sys.executable, plain_stream.__file__)
    receiving = grid.network.command(receiver, *program, "receive", str(seconds))
    with subprocess.Popen(receiving, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        process.stdout.readline()
        sending = grid.run(sender, *program, "send", receiver)
        rate_mbit = float(process.stdout.readline())
    sending.kill()
    return rate_mbit
