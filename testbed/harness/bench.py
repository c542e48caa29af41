"""Measures what a race does not show. See README.md."""

import argparse
import os
import signal
import sys
from collections.abc import Callable, Collection
from pathlib import Path

from harness.bench_catalogue import catalogue
from harness.bench_costs import memory, start
from harness.bench_doctor import doctor
from harness.bench_pools import replicas, stripes
from harness.bench_ranges import ranges
from harness.bench_replication import replicate, third_party
from harness.bench_soak import soak
from harness.bench_striped_writes import stripe_sites, stripe_upload
from harness.bench_sync import sync
from harness.bench_traces import trace
from harness.bench_tuning import cache, crowd, neighbour, paper, step
from harness.cases import CASES, HOSTS
from harness.chart import draw, read_rows
from harness.meters import BenchFailed
from harness.race import positive
from harness.runtime import build


def chart(_: argparse.Namespace) -> None:
    """Turns the lines of `race --json` on standard input into an SVG bar chart."""
    try:
        print(draw(read_rows(sys.stdin)))
    except ValueError as problem:
        raise BenchFailed(problem) from None


def count(text: str) -> int:
    return 0 if text == "0" else positive(text)


def cases(text: str) -> list[str]:
    names = [name.strip() for name in text.split(",")]
    if not set(names) <= set(CASES):
        raise argparse.ArgumentTypeError(f"choose from {', '.join(CASES)}")
    return names


OPTIONS: dict[str, tuple[Callable[[str], object], str]] = {
    "ailments": (str, "which faults to cause, separated by commas"),
    "cases": (cases, "the paths, separated by commas"),
    "clients": (positive, "how many copy at once"),
    "copies": (positive, "how many sites hold the files, up to 3"),
    "database": (str, "where the catalogue is kept"),
    "directories": (positive, "how many hold the files"),
    "files": (count, "how many small files; 0 leaves them out"),
    "host": (str, "the kind of both hosts"),
    "hosts": (positive, "how many hosts serve"),
    "megabytes": (count, "the size of the large file; 0 leaves it out"),
    "patience": (positive, "seconds to wait for the new rate"),
    "ranges": (positive, "how many ranges a list has"),
    "queue": (positive, "the link's queue in ms"),
    "rate": (positive, "the link's Mbit/s"),
    "rtt": (positive, "the round trip in ms"),
    "runs": (positive, "how many to take the median of"),
    "seconds": (positive, "how long data flows"),
    "settle": (count, "seconds of data before the measurement"),
    "victim": (str, "the host to kill: a1 to a3 send, b1 to b3 receive"),
}

CHOICES: dict[str, Collection[object]] = {
    "copies": (1, 2, 3),
    "database": ("sqlite", "postgresql"),
    "host": HOSTS,
}

BENCHMARKS: dict[Callable[[argparse.Namespace], None], dict[str, object]] = {
    start: {"runs": 10},
    soak: {"seconds": 1200},
    neighbour: {"seconds": 10},
    step: {"seconds": 6, "patience": 8, "rtt": 50, "host": "stock"},
    cache: {"seconds": 6, "runs": 3, "rate": 500, "rtt": 100, "host": "stock"},
    memory: {"megabytes": 2000, "files": 1_000_000},
    crowd: {"clients": 40, "settle": 15, "seconds": 10, "rate": 200, "rtt": 50},
    sync: {"files": 100_000, "directories": 100, "runs": 5, "rate": 1000, "rtt": 80},
    catalogue: {"files": 1_000_000, "copies": 3, "database": "sqlite"},
    paper: {"cases": "cern,isi,anl,ku", "settle": 3, "seconds": 3},
    trace: {"megabytes": 2000, "runs": 3},
    doctor: {"ailments": "all", "rate": 100, "rtt": 50, "seconds": 5},
    replicate: {"megabytes": 250, "rate": 100},
    third_party: {"megabytes": 2000, "rate": 1000, "rtt": 100},
    stripes: {"hosts": 3, "megabytes": 250, "rate": 100, "rtt": 50, "host": "stock"},
    replicas: {"hosts": 3, "megabytes": 250, "rate": 100, "rtt": 50, "host": "stock"},
    ranges: {
        "ranges": 1000,
        "megabytes": 500,
        "seconds": 5,
        "rate": 1000,
        "rtt": 100,
        "host": "stock",
    },
    stripe_upload: {"megabytes": 300, "rate": 100, "rtt": 50, "queue": 50, "victim": "b3"},
    stripe_sites: {"megabytes": 300, "rate": 100, "rtt": 50, "queue": 50, "victim": "b3"},
}


def argument_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="BENCHMARK")
    for benchmark, defaults in BENCHMARKS.items():
        about = benchmark.__doc__
        command = commands.add_parser(benchmark.__name__, help=about, description=about)
        command.set_defaults(run=benchmark)
        add = command.add_argument
        add("--dir", type=Path, default=Path("/dev/shm"), help="where data lives (%(default)s)")
        for name, default in defaults.items():
            kind, meaning = OPTIONS[name]
            choices = CHOICES.get(name)
            meaning += " (%(default)s)"
            add(f"--{name}", type=kind, default=default, choices=choices, help=meaning)
    commands.add_parser("chart", help=chart.__doc__).set_defaults(run=chart)
    return parser


def main() -> int:
    parser = argument_parser()
    options = parser.parse_args()
    if options.run is not chart:
        if options.run is not start and os.geteuid() != 0:
            parser.error("network namespaces need root")
        if not options.dir.is_dir():
            parser.error(f"--dir: no directory {options.dir}")
        options.dir = options.dir.resolve()
        if not build():
            return 1
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    try:
        options.run(options)
    except (BenchFailed, TimeoutError) as failure:
        print(f"bench: {failure}", file=sys.stderr)
        return 1
    return 0
