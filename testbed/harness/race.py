"""Races egrid against other transfer tools on emulated paths. See README.md."""

import argparse
import json
import os
import random
import shlex
import signal
import statistics
import sys
from pathlib import Path

from harness.cases import CASES, MB, Case, random_cases
from harness.contenders import commands
from harness.network import LAUNCHER
from harness.runtime import build
from harness.track import CopyFailed, Rules, Track, track_for

# A contender's times in seconds, or why it has none.
Outcome = list[float] | str


def race(track: Track, tools: list[str], runs: int) -> dict[str, Outcome]:
    """Tools take turns, so that noise hits them alike."""
    times: dict[str, list[float]] = {tool: [] for tool in tools}
    failures = {}
    for _ in range(runs):
        for tool in (tool for tool in tools if tool not in failures):
            try:
                times[tool].append(track.time(tool))
            except CopyFailed as failure:
                failures[tool] = str(failure)
    return {tool: failures.get(tool) or times[tool] for tool in tools}


def share(case: Case, outcome: Outcome) -> float:
    """The share of the limit that the median run reached. A failure counts as none."""
    return 0 if isinstance(outcome, str) else case.limit_s / statistics.median(outcome)


def describe(case: Case, outcome: Outcome) -> str:
    if isinstance(outcome, str):
        return outcome
    median_s = statistics.median(outcome)
    return (
        f"{median_s:6.1f} s {case.total_bytes * 8 / MB / median_s:6.0f} Mbit/s"
        f" {share(case, outcome):4.0%} of the limit"
        f"   runs: {' '.join(f'{seconds:.1f}' for seconds in outcome)}"
    )


def print_case(name: str, case: Case, outcomes: dict[str, Outcome], as_json: bool) -> None:
    if as_json:
        row = {"case": name, "link": case.link, "limit_s": case.limit_s, "seconds": outcomes}
        print(json.dumps(row), flush=True)
        return
    print(f"{name}: {case.link}, {case.total_bytes / MB:.0f} MB, limit {case.limit_s:.1f} s")
    for tool, outcome in outcomes.items():
        print(f"  {tool:16} {describe(case, outcome)}", flush=True)


def print_sweep(seed: int, shares: dict[str, list[float]], as_json: bool) -> None:
    for tool, reached in shares.items():
        median, worst = statistics.median(reached), min(reached)
        if as_json:
            print(json.dumps({"seed": seed, "tool": tool, "median": median, "worst": worst}))
        else:
            print(f"seed {seed}, {tool}: median {median:.0%} of the limit, worst {worst:.0%}")


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def argument_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("cases", nargs="+", choices=[*CASES, "sweep"], help="named paths, or sweep: random ones")
    add("--tools", help="comma-separated contenders; default: all, but egrid alone in a sweep")
    add("--runs", type=positive, default=1)
    add("--upload", action="store_true", help="the client sends")
    add("--dir", type=Path, default=Path("/dev/shm"), help="where data lives (%(default)s)")
    add("--egrid", type=Path, default=LAUNCHER, help="the launcher; default: this checkout's")
    add("--egrid-config", type=Path, metavar="FILE", help="the configuration of both ends")
    add("--paths", type=positive, default=12, help="how many a sweep draws (%(default)s)")
    add("--seed", type=int, default=random.randrange(1_000_000), help="default: a new one")
    add("--timeout", type=positive, default=90, help="seconds for one copy (%(default)s)")
    add("--json", action="store_true", help="one JSON line per case")
    return parser


def check_rules(rules: Rules) -> None:
    if os.geteuid() != 0:
        raise ValueError("network namespaces need root")
    if not rules.directory.is_dir() or shlex.quote(str(rules.directory)) != str(rules.directory):
        raise ValueError("--dir must be a directory whose path needs no quoting in a shell")
    if rules.egrid_config and not rules.egrid_config.is_file():
        raise ValueError(f"--egrid-config: no file {rules.egrid_config}")
    if not rules.egrid.is_file():
        raise ValueError(f"--egrid: no file {rules.egrid}")


def entrants(cases: dict[str, Case], wanted: str | None, upload: bool) -> dict[str, list[str]]:
    """The tools for each case. Not every tool has a command for every case."""
    offered = {name: list(commands(case, upload)) for name, case in cases.items()}
    known = {tool for tools in offered.values() for tool in tools}
    chosen = {tool.strip() for tool in wanted.split(",")} if wanted else known
    if unknown := sorted(chosen - known):
        raise ValueError(f"no contender {unknown[0]} here; choose from {', '.join(sorted(known))}")
    return {name: [tool for tool in tools if tool in chosen] for name, tools in offered.items()}


def main() -> int:
    """Returns 1 if any of egrid's copies failed."""
    parser = argument_parser()
    options = parser.parse_args()
    rules = Rules(
        options.egrid.absolute(),
        options.egrid_config,
        options.dir.resolve(),
        options.upload,
        options.timeout,
    )
    sweep = "sweep" in options.cases
    if sweep and len(options.cases) > 1:
        parser.error("a sweep runs alone")
    cases = (
        random_cases(options.paths, options.seed)
        if sweep
        else {name: CASES[name] for name in options.cases}
    )
    try:
        tools = entrants(cases, options.tools or ("egrid" if sweep else None), rules.upload)
        check_rules(rules)
    except ValueError as problem:
        parser.error(str(problem))
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    needs_egrid = any(
        tool.startswith(("egrid", "wrap")) for names in tools.values() for tool in names
    )
    if needs_egrid and not build(rules.egrid):
        return 1
    shares: dict[str, list[float]] = {}
    for name, case in cases.items():
        with track_for(case, rules) as track:
            outcomes = race(track, tools[name], options.runs)
        print_case(name, case, outcomes, options.json)
        for tool, outcome in outcomes.items():
            shares.setdefault(tool, []).append(share(case, outcome))
    if sweep:
        print_sweep(options.seed, shares, options.json)
    return int(any(0 in reached for tool, reached in shares.items() if tool.startswith("egrid")))
