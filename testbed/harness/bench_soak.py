"""Whether a server's threads, descriptors and memory stay flat under a long mixed load."""

import itertools
import re
import subprocess
import time
from argparse import Namespace
from pathlib import Path
from statistics import median

from harness.faults import faults
from harness.faults.campaign import lanes_in, show
from harness.faults.kinds import KINDS
from harness.faults.lane import Lane, address_of
from harness.faults.programs import LIGHT_JVM
from harness.faults.trial import Trial
from harness.grid import wait_until
from harness.meters import BenchFailed
from harness.runtime import tool

SERVERS = ("a1", "a2", "b")
SAMPLES = 20
CACHED_DIRECTORIES = 64
# A server keeps the session of a client that has gone for a minute.
REST_S = 75
# All that leave the servers running.
FAULTS = [
    faults.ClientKill,
    faults.Damage,
    faults.FullDisk,
    faults.Partition,
    faults.Reset,
    faults.SecondWriter,
    faults.SourceChange,
    faults.Stall,
]
# How far the last quarter's median may lie above the second's: one pool's or one session's worth.
SLACK = {"threads": 4, "descriptors": 10, "heap MB": 2, "direct MB": 8, "resident MB": 20}

Usage = dict[str, float]


def soak(options: Namespace) -> None:
    """Threads, descriptors and memory of three servers under transfers, faults and questions."""
    kinds = [kind for kind in KINDS if "peer" not in kind.hosts and kind.hosts != ["client"]]
    history: dict[str, list[Usage]] = {host: [] for host in SERVERS}
    with lanes_in(options.dir, 1) as (lane,):
        lane.server_options = ["-XX:NativeMemoryTracking=summary"]
        lane.open()
        lane.ensure("a2")
        start, seeds = time.monotonic(), itertools.count()
        for sample in range(1, SAMPLES + 1):
            while time.monotonic() < start + options.seconds * sample / SAMPLES:
                outcome = Trial(next(seeds), kinds, FAULTS).run(lane)
                if outcome.violation:
                    show(outcome, verbose=True)
                    raise BenchFailed("a transfer went wrong")
                _ask_questions(lane, SERVERS[outcome.seed % len(SERVERS)])
            for host in SERVERS:
                history[host].append(_sample(lane, host, f"{time.monotonic() - start:.0f} s"))
        time.sleep(REST_S)
        for host in SERVERS:
            _sample(lane, host, "at rest")
    print(f"{next(seeds)} trials. Medians of the second quarter and of the last:")
    if growing := [name for host in SERVERS for name in _growing(host, history[host])]:
        raise BenchFailed(f"these grow: {', '.join(growing)}")


def _ask_questions(lane: Lane, host: str) -> None:
    (lane.root(host) / "note").write_text("note")
    lane.succeed("ls", "-r", f"{host}:")
    lane.succeed("checksum", f"{host}:note")
    lane.succeed("rm", "--force", f"{host}:note", f"{host}:missing")
    token = lane.token("b" if host == "b" else "a1")
    pages = [f"https://{address_of(host)}:7171/{page}" for page in ("metrics", "health")]
    secrets = lane.work / "commands" / "curl"
    secrets.write_text(f"cacert {lane.authorities}\noauth2-bearer {token}\n")
    curl = lane.run(["curl", "--silent", "--show-error", "--fail", "-K", str(secrets), *pages])
    wait_until(lambda: not curl.running, "curl")
    if curl.exit_code:
        raise BenchFailed(f"{host} did not give its metrics: {curl.errors}")


def _sample(lane: Lane, host: str, moment: str) -> Usage:
    """What the system sees comes first, as the collection could close what has leaked."""
    pid = lane.processes[host].pid
    status = Path(f"/proc/{pid}/status").read_text()
    descriptors = _descriptors(pid)
    report = subprocess.check_output(
        [tool("jcmd"), f"-J{LIGHT_JVM}", str(pid), "-f", "/dev/stdin"],
        input="GC.run\nGC.heap_info\nVM.native_memory summary\n",
        text=True,
    )

    def total(pattern: str, text: str) -> int:
        if not (numbers := re.findall(pattern, text)):
            raise BenchFailed(f"no '{pattern}' in: {text}")
        return sum(map(int, numbers))

    usage = {
        "threads": total(r"Threads:\s+(\d+)", status),
        "descriptors": descriptors,
        "heap MB": total(r"total \d+K, used (\d+)K", report) * 1024 / 1e6,
        "direct MB": total(r"Other \(reserved=\d+KB, committed=(\d+)KB", report) * 1024 / 1e6,
        "resident MB": total(r"VmRSS:\s+(\d+)", status) * 1024 / 1e6,
    }
    figures = ", ".join(f"{value:.4g} {name}" for name, value in usage.items())
    print(f"{moment:>8} {host:3} {figures}", flush=True)
    return usage


def _descriptors(pid: int) -> int:
    """Less those that the cache of directories may hold, as a quiet server is slow to fill it."""
    held = list(Path(f"/proc/{pid}/fd").iterdir())
    return len(held) - min(CACHED_DIRECTORIES, sum(entry.is_dir() for entry in held))


def _growing(host: str, samples: list[Usage]) -> list[str]:
    """The first quarter is left out, as classes load and caches fill in it."""
    quarter = len(samples) // 4
    growing = []
    for name, slack in SLACK.items():
        early = median(usage[name] for usage in samples[quarter : 2 * quarter])
        late = median(usage[name] for usage in samples[-quarter:])
        print(f"{host:3} {name:12} {early:6.1f} {late:6.1f}")
        if late > early + slack:
            growing.append(f"{name} at {host}")
    return growing
