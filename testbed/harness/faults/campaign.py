"""Runs seeded trials, each a transfer under which something breaks. See docs/reliability.md."""

import argparse
import json
import os
import signal
import sys
import tempfile
import time
from collections import defaultdict, deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict
from pathlib import Path

from harness.faults.lane import Lane
from harness.faults.programs import Programs
from harness.faults.trial import Outcome, Trial
from harness.race import positive
from harness.runtime import build


@contextmanager
def lanes_in(directory: Path, count: int) -> Iterator[list[Lane]]:
    with ExitStack() as cleanup:
        work = Path(cleanup.enter_context(tempfile.TemporaryDirectory(None, "faults", directory)))
        work.chmod(0o755)  # The GridFTP server runs as nobody.
        programs = cleanup.enter_context(closing(Programs(work)))
        yield [Lane(work / f"l{number}", programs, cleanup) for number in range(count)]


def seeds(text: str) -> list[int]:
    """Numbers and ranges, as in 3,10-19."""
    ends = [part.split("-", 1) for part in text.split(",")]
    chosen = [seed for pair in ends for seed in range(int(pair[0]), int(pair[-1]) + 1)]
    if not chosen:
        raise ValueError(text)
    return chosen


def argument_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("seeds", type=seeds, help="numbers and ranges, as in 3,10-19")
    add("--lanes", type=positive, default=4, help="trials at once (%(default)s)")
    add("--seconds", type=positive, help="begins no trial after this time")
    add("--record", type=Path, help="adds outcomes to this file, and skips the seeds that it has")
    add("--plan", action="store_true", help="prints what each seed does, and runs nothing")
    add("--verbose", action="store_true", help="tells the story of trials that pass too")
    add("--dir", type=Path, default=Path("/dev/shm"), help="where state lives (%(default)s)")
    return parser


def run(due: deque[int], options: argparse.Namespace) -> list[Outcome]:
    outcomes = []
    deadline = time.monotonic() + (options.seconds or float("inf"))

    def work_through(lane: Lane) -> None:
        lane.open()
        while due and time.monotonic() < deadline:
            outcome = Trial(due.popleft()).run(lane)
            outcomes.append(outcome)
            show(outcome, options.verbose)
            if options.record:
                with options.record.open("a") as record:
                    record.write(json.dumps(asdict(outcome)) + "\n")

    count = min(options.lanes, len(due))
    with lanes_in(options.dir.resolve(), count) as lanes, ThreadPoolExecutor(count) as pool:
        try:
            for worker in as_completed([pool.submit(work_through, lane) for lane in lanes]):
                worker.result()
        finally:
            due.clear()
    return outcomes


def show(outcome: Outcome, verbose: bool) -> None:
    lines = [f"{outcome.seed:4} {outcome.seconds:5.1f} s  {outcome.plan}"]
    if outcome.violation:
        lines.append(f"FAILED: {outcome.violation}")
    if outcome.violation or verbose:
        lines += outcome.story
    print("\n".join(lines).replace("\n", "\n        "), flush=True)


def summarise(outcomes: list[Outcome]) -> None:
    """A trial with two faults counts under its first."""
    groups = defaultdict(list)
    for outcome in sorted(outcomes, key=lambda outcome: outcome.faults[0]):
        groups[outcome.faults[0]].append(outcome)
    print("\n| fault | trials | in mid-run | first run succeeded | violations |")
    print("|---|--:|--:|--:|--:|")
    for name, group in (groups | {"all": outcomes}).items():
        flags = [(one.struck, one.survived, bool(one.violation)) for one in group]
        counts = " | ".join(str(sum(column)) for column in zip(*flags, strict=True))
        print(f"| {name} | {len(group)} | {counts} |")


def main() -> int:
    parser = argument_parser()
    options = parser.parse_args()
    if options.plan:
        for seed in options.seeds:
            print(f"{seed:4}  {Trial(seed).outcome.plan}")
        return 0
    if os.geteuid() != 0:
        parser.error("network namespaces need root")
    if not options.dir.is_dir():
        parser.error(f"--dir: no directory {options.dir}")
    if not build():
        return 1
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    outcomes = []
    if options.record and options.record.exists():
        outcomes = [Outcome(**json.loads(line)) for line in options.record.read_text().splitlines()]
    if due := sorted(set(options.seeds) - {outcome.seed for outcome in outcomes}):
        outcomes += run(deque(due), options)
    summarise(outcomes)
    if failed := sorted(outcome.seed for outcome in outcomes if outcome.violation):
        print(f"\nReplay with: testbed/campaign {','.join(map(str, failed))}", file=sys.stderr)
    return 1 if failed else 0
