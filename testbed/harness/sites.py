"""Several sites, each host behind a link of its own, and a client that knows them."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from harness.grid import Run
from harness.network import LAUNCHER, Network


class Sites:
    """The hosts of a site share `root(site)` and one key."""

    def __init__(self, network: Network, work: Path) -> None:
        self.network, self.work = network, work
        self.servers: dict[str, Run] = {}
        self.runs: list[Run] = []

    def root(self, site: str) -> Path:
        return self.work / f"root-{site}"

    def add_site(self, site: str, hosts: list[str]) -> None:
        """The client also knows the first of several hosts as a site of its own."""
        self.root(site).mkdir()
        first_home = self.work / hosts[0]
        for host in hosts:
            if host != hosts[0]:
                (self.work / host).mkdir()
                shutil.copy(first_home / "site.key", self.work / host)
            self.serve(host, self.root(site))
        for name, members in {hosts[0]: hosts[:1], site: hosts}.items():
            token = ("--token-file", first_home / "token")
            self.egrid("site", "add", name, ",".join(members), *token).succeed()

    def egrid(self, *arguments: str | Path) -> Run:
        """Starts a command at the client."""
        return self._start("client", *arguments)

    def await_bytes(self, path: Path, size_bytes: int, run: Run) -> None:
        """Returns when so much of a copy is on its disk, with `run` unfinished."""
        part = path.with_name(f".{path.name}.egrid-part")
        run.reach(lambda: part.exists() and part.stat().st_blocks * 512 > size_bytes, "writing")

    def serve(self, host: str, root: Path) -> None:
        self.servers[host] = self._start(host, "serve", "--root", root)
        self.servers[host].await_serving()

    def _start(self, host: str, *arguments: str | Path) -> Run:
        run = Run(
            self.network.command(host, LAUNCHER, *arguments),
            os.environ | {"EGRID_HOME": str(self.work / host)},
            self.work / f"{len(self.runs)}-{host}.log",
        )
        self.runs.append(run)
        return run


@contextmanager
def sites_on(
    links: Mapping[str, str],
    client_link: str,
    directory: Path,
    stripes: Mapping[str, list[str]] | None = None,
) -> Iterator[Sites]:
    """A server behind each link. Each is a site, unless `stripes` gives the hosts of each site."""
    with (
        tempfile.TemporaryDirectory(prefix="sites", dir=directory) as work,
        Network(f"client:{client_link}", *(f"{h}:{link}" for h, link in links.items())) as network,
    ):
        sites = Sites(network, Path(work))
        try:
            for site, hosts in (stripes or {host: [host] for host in links}).items():
                sites.add_site(site, hosts)
            yield sites
        finally:
            for run in sites.runs:
                run.kill()


def striped_sites(
    sizes: Mapping[str, int], link: str, directory: Path
) -> AbstractContextManager[Sites]:
    """Hosts `a1`, `a2`... make the site `a`, each behind that link. The client's is no limit."""
    stripes = {site: [f"{site}{n + 1}" for n in range(size)] for site, size in sizes.items()}
    links = {host: link for hosts in stripes.values() for host in hosts}
    return sites_on(links, "rtt=0", directory, stripes)
