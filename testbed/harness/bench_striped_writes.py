"""What three hosts gain over one when a site is written to."""

from argparse import Namespace
from pathlib import Path

from harness.cases import MB
from harness.data import digest, write_noise
from harness.meters import BenchFailed, cost_of
from harness.sites import Sites, striped_sites

WARM_UP_BYTES = 100 * MB


def stripe_upload(options: Namespace) -> None:
    """An upload to one host, to three, and to three of which one is killed halfway."""
    with striped_sites({"b": 3}, _link(options.rtt, options), options.dir) as sites:
        file = write_noise(sites.work / "file", options.megabytes * MB)
        _compare(sites, file, one=str(file), three=str(file), victim=options.victim)


def stripe_sites(options: Namespace) -> None:
    """A copy from one host to one, from three to three, and likewise with one killed halfway."""
    with striped_sites({"a": 3, "b": 3}, _link(options.rtt / 2, options), options.dir) as sites:
        file = write_noise(sites.root("a") / "file", options.megabytes * MB)
        _compare(sites, file, one="a1:file", three="a:file", victim=options.victim)


def _link(rtt_ms: float, options: Namespace) -> str:
    return f"rtt={rtt_ms},rate={options.rate},queue={options.queue}"


def _compare(sites: Sites, file: Path, one: str, three: str, victim: str) -> None:
    if victim not in sites.servers:
        raise BenchFailed(f"--victim: choose from {', '.join(sites.servers)}")
    # Each server has compiled its code by then, as one in service has.
    warm_up = write_noise(file.with_name("file-warm-up"), WARM_UP_BYTES)
    cost_of(sites.egrid("cp", f"{three}-warm-up", "b:"))
    warm_up.unlink()
    rows = (
        ("one host", one, "b1", None),
        ("three hosts", three, "b", None),
        (f"three, {victim} killed", three, "b", victim),
    )
    size_bytes, times = file.stat().st_size, []
    for label, source, site, killed in rows:
        copy = sites.root("b") / "copy"
        run = sites.egrid("cp", source, f"{site}:copy")
        if killed:
            sites.await_bytes(copy, size_bytes // 2, run)
            sites.servers[killed].kill()
        times.append(cost_of(run).seconds)
        if digest(copy) != digest(file):
            raise BenchFailed(f"{label}: the copy differs")
        copy.unlink()
        print(
            f"{label:17} {times[-1]:6.2f} s {size_bytes * 8 / MB / times[-1]:5.0f} Mbit/s"
            f" {times[0] / times[-1]:5.2f} times one",
            flush=True,
        )
        for line in run.output.splitlines()[:-1]:
            print(f"  {line}", flush=True)
