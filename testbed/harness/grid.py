"""An egrid server and its client on two sites, for tests."""

import os
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from harness.network import LAUNCHER, Network

TIMEOUT_S = 180


def wait_until(condition: Callable[[], object], what: str, timeout_s: float = 60) -> None:
    deadline = time.monotonic() + timeout_s
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"{what} did not happen within {timeout_s} s")
        time.sleep(0.02)


class Run:
    """One egrid process, with stdout and stderr in one log."""

    def __init__(self, command: list[str], env: dict[str, str], log: Path) -> None:
        self.log = log
        self.started_at = time.monotonic()
        with log.open("w") as output:
            self.process = subprocess.Popen(
                command, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=output
            )

    @property
    def output(self) -> str:
        return self.log.read_text(errors="replace")

    @property
    def running(self) -> bool:
        return self.process.poll() is None

    def wait(self, timeout_s: float = TIMEOUT_S) -> int:
        return self.process.wait(timeout_s)

    def reach(self, condition: Callable[[], object], what: str) -> None:
        """Returns when the condition holds, with the process still running."""
        wait_until(lambda: not self.running or condition(), what)
        if not self.running:
            raise AssertionError(f"the process ended before {what}: {self.output}")

    def await_serving(self) -> None:
        """A server logs this once it has fully started, which is after its port opens."""
        self.reach(lambda: " serving " in self.output, "serving")

    def await_sent(self, network: Network, site: str, total_bytes: int) -> None:
        """The bytes are counted since the network came up."""
        self.reach(lambda: network.sent_bytes(site) >= total_bytes, "sending")

    def succeed(self) -> None:
        if status := self.wait():
            raise AssertionError(f"egrid exited with {status}: {self.output}")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


class Grid:
    """Site `server` exports `root`. Site `client` knows it as `far`, and keeps files in `local`."""

    def __init__(self, network: Network, work: Path) -> None:
        self.network, self.work = network, work
        self.root, self.local = work / "root", work / "local"
        self.client_home, self.server_home = work / "client", work / "server"
        self.client_site = "client"
        self.env = dict(os.environ)
        self.runs: list[Run] = []
        self.root.mkdir()
        self.local.mkdir()
        self.server = self.serve()
        self.add_site("far", "server")

    def serve(self) -> Run:
        self.server = self._start("server", self.server_home, "serve", "--root", self.root)
        self.server.await_serving()
        return self.server

    def add_site(self, name: str, host: str) -> None:
        self.egrid("site", "add", name, host, "--token-file", self.server_home / "token").succeed()

    def egrid(self, *arguments: str | Path) -> Run:
        """Starts a command at the client."""
        return self._start(self.client_site, self.client_home, *arguments)

    def run(self, site: str, *arguments: str | Path) -> Run:
        """Starts another program at a site."""
        log = self.work / f"{len(self.runs)}-{Path(arguments[0]).name}.log"
        self.runs.append(Run(self.network.command(site, *arguments), self.env, log))
        return self.runs[-1]

    def close(self) -> None:
        for run in self.runs:
            run.kill()
            print(f"--- {run.log.name}\n{run.output}")

    def _start(self, site: str, home: Path, *arguments: str | Path) -> Run:
        run = Run(
            self.network.command(site, LAUNCHER, *arguments),
            self.env | {"EGRID_HOME": str(home)},
            self.work / f"{len(self.runs)}-{arguments[0]}.log",
        )
        self.runs.append(run)
        return run
