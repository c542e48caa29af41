"""Several egrid servers with the same files, and one client that reads from them all."""

import os
import shutil
from pathlib import Path

from harness.grid import Run, wait_until
from harness.network import LAUNCHER, Network


class Sources:
    """The site `client` knows each host by its name. Hosts that share a root are also `all`."""

    def __init__(self, network: Network, work: Path, hosts: list[str], shared: bool) -> None:
        self.network, self.work, self.hosts, self.shared = network, work, hosts, shared
        self.roots = [work / ("root" if shared else f"root-{host}") for host in hosts]
        self.local, self.client_home = work / "local", work / "client"
        self.runs: list[Run] = []
        self.servers: list[Run] = []

    def __enter__(self) -> "Sources":
        for directory in (self.local, *self.roots):
            directory.mkdir(exist_ok=True)
        try:
            for host, root in zip(self.hosts, self.roots, strict=True):
                self._serve(host, root)
                self._add_site(host, [host])
            if self.shared:
                self._add_site("all", self.hosts)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        for run in self.runs:
            run.kill()

    def all_of(self, path: str) -> list[str]:
        """The arguments with which `cp` reads a path through every host."""
        if self.shared:
            return [f"all:{path}"]
        first, *others = (f"{host}:{path}" for host in self.hosts)
        return [*(f"--also={other}" for other in others), first]

    def egrid(self, *arguments: str | Path) -> Run:
        """Starts a command at the client."""
        return self._start("client", self.client_home, *arguments)

    def await_sent(self, host: str, total_bytes: int, run: Run) -> None:
        wait_until(
            lambda: not run.running or self.network.sent_bytes(host) >= total_bytes, "sending"
        )
        if not run.running:
            raise AssertionError(f"egrid ended too early: {run.output}")

    def _serve(self, host: str, root: Path) -> None:
        home = self.work / host
        if self.shared and self.servers:
            # Stripes share a key, but each keeps its own measurements.
            own = shutil.ignore_patterns("history.db*", "address")
            shutil.copytree(self.work / self.hosts[0], home, ignore=own)
        server = self._start(host, home, "serve", "--root", root)
        self.servers.append(server)
        listening = ("ss", "-Hltn", "sport", "7171")
        wait_until(
            lambda: not server.running or self.network.administer(host, *listening), "serving"
        )
        if not server.running:
            raise AssertionError(f"the server ended: {server.output}")

    def _add_site(self, name: str, hosts: list[str]) -> None:
        token = self.work / hosts[0] / "token"
        self.egrid("site", "add", name, ",".join(hosts), "--token-file", token).succeed()

    def _start(self, site: str, home: Path, *arguments: str | Path) -> Run:
        run = Run(
            self.network.command(site, LAUNCHER, *arguments),
            os.environ | {"EGRID_HOME": str(home)},
            self.work / f"{len(self.runs)}-{arguments[0]}.log",
        )
        self.runs.append(run)
        return run
