"""Copies between sites, ordered from elsewhere."""

import time
from argparse import Namespace
from collections.abc import Sequence

from harness.cases import MB, Case
from harness.data import digest, write_noise
from harness.grid import Run, wait_until
from harness.meters import BenchFailed, cost_of, printed_json
from harness.sites import Sites, sites_on

# Each site's share of a round trip, so that they lie 20 to 180 ms apart.
RTT_SHARES_MS = {"a": 10, "b": 10, "c": 30, "d": 60, "e": 90, "f": 90}
DESTINATIONS = ("b", "c", "d", "e", "f")


def replicate(options: Namespace) -> None:
    """Five destinations against one copy to the farthest; then with a relay killed, or slow."""
    links = {site: f"rtt={rtt},rate={options.rate}" for site, rtt in RTT_SHARES_MS.items()}
    with sites_on(links, "rtt=10,rate=100", options.dir) as sites:
        size = write_noise(sites.root("a") / "file", options.megabytes * MB).stat().st_size
        targets = [f"{site}:" for site in DESTINATIONS]
        command = ["replicate", "--json", "--retry-for", "2s", "a:file", *targets]

        one_s = cost_of(sites.egrid("cp", "a:file", "f:")).seconds
        print(f"one copy to the farthest: {one_s:.1f} s")
        _check_and_remove(sites, ["f"])

        for servers in ("new servers", "again"):
            sent = sites.network.sent_bytes("a")
            all_s = cost_of(sites.egrid(*command)).seconds
            copies = (sites.network.sent_bytes("a") - sent) / size
            print(
                f"five, {servers}: {all_s:.1f} s, {all_s / one_s:.2f} times one;"
                f" the source sent {copies:.2f} copies"
            )
            _check_and_remove(sites, DESTINATIONS)

        run = sites.egrid(*command)
        sites.await_bytes(sites.root("c") / "file", size // 2, run)
        sites.servers["c"].kill()
        status, killed_s = run.wait(), time.monotonic() - run.started_at
        sites.serve("c", sites.root("c"))
        rerun = sites.egrid(*command)
        rerun.succeed()
        print(
            f"c killed halfway: exit {status} after {killed_s:.1f} s;"
            f" the rerun moved {printed_json(rerun)['bytes_moved'] / size:.2f} of a copy"
        )
        _check_and_remove(sites, DESTINATIONS)

        for slow in "cb":
            sites.network.wan("set", slow, f"rate={options.rate / 10}")
            others = [site for site in DESTINATIONS if site != slow]
            others_s = _time_until_copied(sites, sites.egrid(*command), others, 3 * one_s)
            print(f"{slow} ten times slower than remembered: the others took {others_s:.1f} s")
            _check_and_remove(sites, others)
            sites.network.wan("set", slow, f"rate={options.rate}")


def _time_until_copied(sites: Sites, run: Run, names: Sequence[str], timeout_s: float) -> float:
    files = [sites.root(name) / "file" for name in names]
    wait_until(lambda: all(file.exists() for file in files), "the fast sites' copies", timeout_s)
    seconds = time.monotonic() - run.started_at
    run.process.terminate()
    run.wait()
    return seconds


def third_party(options: Namespace) -> None:
    """A copy between two sites, ordered from a host behind 2 Mbit/s."""
    case = Case(options.rtt, options.rate, options.megabytes * MB)
    links = dict.fromkeys("ab", f"rtt={options.rtt / 2},rate={options.rate}")
    with sites_on(links, "rtt=40,rate=2", options.dir) as sites:
        write_noise(sites.root("a") / "file", case.file_bytes)
        seconds = cost_of(sites.egrid("cp", "a:file", "b:")).seconds
        _check_and_remove(sites, ["b"])
        print(
            f"{seconds:.1f} s, {case.limit_s / seconds:.0%} of the sites' limit;"
            f" the client sent {sites.network.sent_bytes('client') / 1000:.0f} kB"
        )


def _check_and_remove(sites: Sites, names: Sequence[str]) -> None:
    original = digest(sites.root("a") / "file")
    for name in names:
        copy = sites.root(name) / "file"
        if not copy.exists() or digest(copy) != original:
            raise BenchFailed(f"the copy at {name} is missing or wrong")
        copy.unlink()
