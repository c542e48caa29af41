"""A small grid of its own, which serves one trial at a time and is kept for the next."""

import itertools
import os
import shutil
import signal
import struct
import subprocess
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from harness.faults import peer
from harness.faults.commands import Command, ResidentCommand
from harness.faults.programs import EGRID, RESIDENT_CLIENT, Programs
from harness.grid import TIMEOUT_S, wait_until
from harness.network import Network

# The emulator lives at the last, so all that runs at `peer` can be ended.
RTT_MS = {"peer": 10, "a1": 1, "a2": 30, "b": 5, "client": 10}
HOSTS = tuple(RTT_MS)
SITES = {"a": "a1,a2", "a1": "a1", "a2": "a2", "b": "b"}
DISK_OF = {"peer": "peer", "a1": "a", "a2": "a", "b": "b", "client": "client"}
DISK_BYTES = 64 << 20


def address_of(host: str) -> str:
    return f"10.77.{HOSTS.index(host) + 1}.1"


class Lane:
    """The stripes a1 and a2, a server b, a client, and other projects' servers at `peer`."""

    def __init__(self, work: Path, programs: Programs, cleanup: ExitStack) -> None:
        self.work, self.programs = work, programs
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        self.server_options: list[str] = []
        self._started: list[subprocess.Popen[bytes]] = []
        self._numbers = itertools.count()
        self._log_offsets = dict.fromkeys(HOSTS, 0)
        (work / "commands").mkdir(parents=True)
        for disk in set(DISK_OF.values()):
            root = work / f"disk-{disk}"
            root.mkdir()
            subprocess.check_call(["mount", "-t", "tmpfs", "-o", f"size={DISK_BYTES}", "x", root])
            cleanup.callback(subprocess.call, ["umount", "--lazy", root])
        for host in HOSTS:
            self.home(host).mkdir()
            (self.home(host) / "clock").write_bytes(bytes(8))
            (self.home(host) / "log").touch()
        self.authorities = work / "authorities.pem"
        self._variables = peer.configure(self.home("peer"), programs.egrid)
        self.network = Network(*(f"{host}:rtt={rtt},rate=20" for host, rtt in RTT_MS.items()))
        self.network.name += work.name
        cleanup.callback(self._reap)
        cleanup.enter_context(self.network)

    def home(self, host: str) -> Path:
        return self.work / host

    def root(self, host: str) -> Path:
        return self.work / f"disk-{DISK_OF[host]}"

    def token(self, host: str) -> str:
        return (self.home(host) / "token").read_text().strip()

    def open(self) -> None:
        """Starts the servers, and tells the client of them."""
        self.ensure("a1")
        shutil.copy(self.home("a1") / "site.key", self.home("a2"))
        shutil.copy(self.home("a1") / "ca.pem", self.authorities)
        self._variables |= {"SSL_CERT_FILE": str(self.authorities)}
        self.ensure("b")
        with self.authorities.open("a") as file:
            file.write((self.home("b") / "ca.pem").read_text())
        self._variables |= {"BEARER_TOKEN": self.token("b")}
        self.ensure("client")
        for name, hosts in SITES.items():
            token = self.home("b" if name == "b" else "a1") / "token"
            self.succeed("site", "add", name, hosts, "--token-file", str(token))

    def ensure(self, host: str) -> None:
        """Starts what belongs on a host, unless it runs."""
        if self.is_up(host):
            return
        if host == "client":
            self.start(host, self.programs.java(RESIDENT_CLIENT))
        elif host == "peer":
            for command in peer.servers(self.home(host), address_of(host)):
                self.start(host, command)
            ports = ("ss", "-Hltn")
            self._await_start(host, lambda: self.network.administer(host, *ports).count("\n") == 2)
        else:
            egrid = self.programs.java(EGRID, *self.server_options)
            self.serve(host, [*egrid, "serve", "--root", str(self.root(host))])

    def is_up(self, host: str) -> bool:
        return host in self.processes and self.processes[host].poll() is None

    def start(self, host: str, words: list[str]) -> None:
        """Starts a host's lasting process."""
        with (self.home(host) / "log").open("ab") as log:
            streams = subprocess.PIPE, log.fileno(), log.fileno()
            self.processes[host] = self._spawn(host, words, *streams)

    def serve(self, host: str, words: list[str]) -> None:
        """Starts a server, and waits until it logs that it is serving."""
        log = self.home(host) / "log"
        offset = log.stat().st_size
        self.start(host, words)
        self._await_start(host, lambda: b" serving " in log.read_bytes()[offset:])

    def _await_start(self, host: str, ready: Callable[[], bool]) -> None:
        deadline = time.monotonic() + TIMEOUT_S
        while not ready():
            if not self.is_up(host) or time.monotonic() > deadline:
                raise RuntimeError(f"{host} did not start: {self.read_log(host)}")
            time.sleep(0.2)

    def signal(self, host: str, number: signal.Signals) -> None:
        if host != "peer":
            self.processes[host].send_signal(number)
            return
        listing = ["ip", "netns", "pids", f"{self.network.name}-{host}"]
        for pid in subprocess.check_output(listing).split():
            with suppress(ProcessLookupError):
                os.kill(int(pid), number)

    def kill(self, host: str) -> None:
        if host in self.processes:
            self.signal(host, signal.SIGKILL)
            self.processes.pop(host).wait()
            while host == "peer" and self.network.administer(host, "ss", "-Hltn"):
                self.signal(host, signal.SIGKILL)

    def run(self, words: list[str], *, alone: bool = False, stdin: Path | None = None) -> Command:
        """Starts a command line at the client. egrid gets a process only if it is to be `alone`."""
        stem = self.work / "commands" / str(next(self._numbers))
        stem.with_suffix(".in").symlink_to(stdin or os.devnull)
        with (
            stem.with_suffix(".in").open("rb") as given,
            stem.with_suffix(".out").open("wb") as out,
            stem.with_suffix(".err").open("wb") as err,
        ):
            if alone or words[0] != "egrid":
                line = [str(self.programs.egrid), *words[1:]] if words[0] == "egrid" else words
                streams = given.fileno(), out.fileno(), err.fileno()
                return Command(stem, self._spawn("client", line, *streams))
        command = ResidentCommand(stem, self.processes["client"])
        command.send(*words[1:])
        return command

    def succeed(self, *arguments: str) -> None:
        command = self.run(["egrid", *arguments])
        wait_until(lambda: not command.running, arguments[0], TIMEOUT_S)
        if command.exit_code:
            raise RuntimeError(f"egrid {' '.join(arguments)} failed: {command.errors}")

    def shift_clock(self, host: str, seconds: int) -> None:
        with (self.home(host) / "clock").open("r+b") as file:
            file.write(struct.pack("=q", seconds))

    def link_bytes(self, host: str) -> int:
        """What has crossed a host's link either way; 0 while the host is down."""
        with suppress(OSError, KeyError):
            for line in Path(f"/proc/{self.processes[host].pid}/net/dev").read_text().splitlines():
                name, *counts = line.split()
                if name == "wan0:":
                    return int(counts[0]) + int(counts[8])
        return 0

    def read_log(self, host: str) -> str:
        """What the host has logged since the last call."""
        with (self.home(host) / "log").open("rb") as log:
            log.seek(self._log_offsets[host])
            text = log.read()
        self._log_offsets[host] += len(text)
        return text.decode(errors="replace")

    def clear(self) -> None:
        """Empties the disks, and has the client forget its paths."""
        (self.home("client") / "paths.json").unlink(missing_ok=True)
        for directory in {self.work / "commands", *map(self.root, HOSTS)}:
            for entry in directory.iterdir():
                if entry.is_dir():
                    shutil.rmtree(entry, ignore_errors=True)
                else:
                    entry.unlink()

    def _spawn(self, host: str, words: list[str], *streams: int) -> subprocess.Popen[bytes]:
        variables = {
            "EGRID_HOME": str(self.home(host)),
            "LD_PRELOAD": str(self.programs.clock_library),
            "CLOCK_SHIFT_FILE": str(self.home(host) / "clock"),
        }
        own = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
        stdin, stdout, stderr = streams
        process = subprocess.Popen(
            self.network.command(host, *words),
            env=own | self._variables | variables,
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
        )
        self._started = [*(old for old in self._started if old.poll() is None), process]
        return process

    def _reap(self) -> None:
        for process in self._started:
            process.kill()
            process.wait()
