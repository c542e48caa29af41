"""What several hosts add to a download: as the stripes of a site, or as replicas."""

import os
import time
from argparse import Namespace

from harness.cases import MB
from harness.data import digest, write_noise
from harness.meters import BenchFailed, cost_of
from harness.sites import sites_on


def stripes(options: Namespace) -> None:
    """A download from a site of three hosts against one of them, and with one lost."""
    _compare(options, shared=True)


def replicas(options: Namespace) -> None:
    """A download from three replicas against one of them, and with the first lost."""
    _compare(options, shared=False)


def _compare(options: Namespace, shared: bool) -> None:
    link = f"rtt={options.rtt},rate={options.rate},host={options.host}"
    hosts = [f"h{number}" for number in range(options.hosts)]
    links, stripes = dict.fromkeys(hosts, link), {"all": hosts} if shared else None
    with sites_on(links, f"host={options.host}", options.dir, stripes) as sites:
        network = sites.network
        file = write_noise(
            sites.root("all" if shared else hosts[0]) / "file", options.megabytes * MB
        )
        if shared:
            from_all = ["all:file"]
        else:
            from_all = [*(f"--also={host}:file" for host in hosts[1:]), f"{hosts[0]}:file"]
            for host in hosts[1:]:
                os.link(file, sites.root(host) / "file")
        right = digest(file)

        def seconds(arguments: list[str], lose: bool = False) -> float:
            copy = sites.work / "copy"
            (sites.work / "client/paths.json").unlink(missing_ok=True)
            sent_before = network.sent_bytes(hosts[0])
            run = sites.egrid("cp", *arguments, copy)
            if lose:
                run.await_sent(network, hosts[0], sent_before + options.megabytes * MB // 10)
                sites.servers[hosts[0]].kill()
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
            show(f"{len(hosts)}, {queue_ms} ms queue", seconds(from_all), alone)
        show("the same, the first killed", seconds(from_all, lose=True), alone)
