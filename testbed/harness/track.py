"""Times one contender's copy on one case's path."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness.cases import MB, Case
from harness.contenders import SERVERS, commands, server_for
from harness.data import digests, write_noise
from harness.network import Network

FILES_PER_DIRECTORY = 200


class CopyFailed(Exception):
    """A contender has no time, for the reason in the message."""


@dataclass(frozen=True)
class Rules:
    egrid: Path
    egrid_config: Path | None
    directory: Path
    upload: bool
    timeout_s: float


class Track:
    """The sites `server` and `client`, and the files that one of them sends to the other."""

    def __init__(self, case: Case, rules: Rules, network: Network, work: Path) -> None:
        self.case, self.rules, self.network, self.work = case, rules, network, work
        self.data, self.out = work / "data", work / "out"
        self.started: set[str] = set()
        self.last_client_host = 1
        self.cached_hosts: dict[str, int] = {}
        self.env = os.environ | {
            "WORK": str(work),
            "DATA": str(self.data),
            "OUT": str(self.out),
            "ROOT": str(self.out if rules.upload else self.data),
            "EGRID": str(rules.egrid),
        }
        for index in range(case.files):
            name = f"d{index // FILES_PER_DIRECTORY}/f{index}" if case.files > 1 else "f0"
            write_noise(self.data / "set" / name, case.file_bytes, seed=index)
        self.expected = digests(self.data)
        # A virtual machine's first touch of a page is slow; no contender should pay for it.
        shutil.copytree(self.data, self.out)
        self.out.chmod(0o777)
        self._create_home("server")

    def time(self, tool: str) -> float:
        """Whole-process seconds for one copy, which must come out identical."""
        server = server_for(tool, self.rules.upload)
        if server not in self.started:
            self._shell("server", SERVERS[server])
            self.started.add(server)
            time.sleep(1)
        if tool.endswith("-cached"):
            self._become_client(self.cached_hosts.setdefault(tool, self._new_host()))
            if tool not in self.started:
                self._copy(tool)  # Not counted: it fills the cache.
                self.started.add(tool)
        elif "$EGRID" in commands(self.case, self.rules.upload)[tool]:
            self._become_client(self._new_host())
        return self._copy(tool)

    def _new_host(self) -> int:
        self.last_client_host += 1
        return self.last_client_host

    def _copy(self, tool: str) -> float:
        self._empty_destination(keep_set=not tool.startswith("egrid"))
        command, timeout_s = commands(self.case, self.rules.upload)[tool], self.rules.timeout_s
        start = time.monotonic()
        try:
            self._shell("client", command, timeout_s)
        except subprocess.TimeoutExpired:
            written_bytes = sum(path.stat().st_blocks * 512 for path in self.out.rglob("*"))
            rate_mbit = written_bytes * 8 / MB / timeout_s
            raise CopyFailed(f"over {timeout_s:.0f} s, at most {rate_mbit:.0f} Mbit/s") from None
        seconds = time.monotonic() - start
        if digests(self.out) != self.expected:
            raise CopyFailed("the copy differs")
        return seconds

    def _empty_destination(self, keep_set: bool) -> None:
        """The directory itself stays, as a server may hold it open."""
        for entry in self.out.iterdir():
            if entry.is_dir():
                shutil.rmtree(entry)
            else:
                entry.unlink()
        if keep_set:
            (self.out / "set").mkdir()
            (self.out / "set").chmod(0o777)
        subprocess.run(["sync", "--file-system", self.out], check=True)

    def _become_client(self, host: int) -> None:
        """Each client has its own address and home, so neither end knows a new one's path."""
        address, home = f"10.77.2.{host}", self.work / f"client{host}"
        self.network.send_from("client", address)
        self.env["EGRID_HOME"] = str(home)
        if not home.exists():
            self._create_home(home.name)
        if "egrid" in self.started and not (home / "sites").exists():
            self._shell("client", '"$EGRID" site add server server --token-file $WORK/server/token')

    def _create_home(self, name: str) -> None:
        (self.work / name).mkdir()
        if self.rules.egrid_config:
            shutil.copyfile(self.rules.egrid_config, self.work / name / "config")

    def _shell(self, site: str, script: str, timeout_s: float = 60) -> None:
        with (self.work / "log").open("w") as log:
            process = subprocess.Popen(
                self.network.command(site, "bash", "-ec", script),
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        try:
            if process.wait(timeout_s) != 0:
                output = (self.work / "log").read_text(errors="replace")
                raise CopyFailed(f"failed: {output[-300:].strip()}")
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            raise


@contextmanager
def track_for(case: Case, rules: Rules) -> Iterator[Track]:
    with (
        tempfile.TemporaryDirectory(prefix="race", dir=rules.directory) as work,
        Network(f"server:host={case.host}", f"client:{case.link}") as network,
    ):
        os.chmod(work, 0o755)  # Some peers serve as nobody.
        yield Track(case, rules, network, Path(work))
