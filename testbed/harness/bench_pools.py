"""What several hosts add to a download: as the stripes of a site, or as replicas."""

import os
import tempfile
import time
from argparse import Namespace
from pathlib import Path

from harness.cases import MB
from harness.data import digest, write_noise
from harness.meters import BenchFailed, cost_of
from harness.network import Network
from harness.sources import Sources


def stripes(options: Namespace) -> None:
    """A download from a site of three hosts against one of them, and with one lost."""
    _compare(options, shared=True)


def replicas(options: Namespace) -> None:
    """A download from three replicas against one of them, and with the first lost."""
    _compare(options, shared=False)


def _compare(options: Namespace, shared: bool) -> None:
    link = f"rtt={options.rtt},rate={options.rate},host={options.host}"
    hosts = [f"h{number}" for number in range(options.hosts)]
    with (
        tempfile.TemporaryDirectory(prefix="bench", dir=options.dir) as work,
        Network(f"client:host={options.host}", *(f"{host}:{link}" for host in hosts)) as network,
        Sources(network, Path(work), hosts, shared) as sources,
    ):
        file = write_noise(sources.roots[0] / "file", options.megabytes * MB)
        for root in set(sources.roots[1:]) - {file.parent}:
            os.link(file, root / "file")
        right = digest(file)

        def seconds(arguments: list[str], lose: bool = False) -> float:
            copy = sources.local / "copy"
            (sources.client_home / "paths.json").unlink(missing_ok=True)
            sent_before = network.sent_bytes(hosts[0])
            run = sources.egrid("cp", *arguments, copy)
            if lose:
                sources.await_sent(hosts[0], sent_before + options.megabytes * MB // 10, run)
                sources.servers[0].kill()
            taken = cost_of(run).seconds
            if digest(copy) != right:
                raise BenchFailed("the copy differs from its source")
            copy.unlink()
            time.sleep(0.5)
            return taken

        def show(what: str, taken: float, alone: float) -> None:
            rate = options.megabytes * 8 / taken
            print(f"{what:28} {taken:5.1f} s {rate:4.0f} Mbit/s {alone / taken:5.2f} x", flush=True)

        for queue_ms in (50, 2):
            for host in hosts:
                network.wan("set", host, f"queue={queue_ms}")
            alone = seconds([f"{hosts[0]}:file"])
            show(f"one, {queue_ms} ms queue", alone, alone)
            show(f"{len(hosts)}, {queue_ms} ms queue", seconds(sources.all_of("file")), alone)
        show("the same, the first killed", seconds(sources.all_of("file"), lose=True), alone)
