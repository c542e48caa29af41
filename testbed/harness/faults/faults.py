"""What breaks. A fault draws its details when it is made, so that a seed fixes them."""

import os
import re
import shutil
import signal
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from random import Random

from harness.faults import trees
from harness.faults.commands import Command
from harness.faults.kinds import Kind
from harness.faults.programs import POWER_CUT_SERVER
from harness.faults.transfer import HOUR_S, SOURCE_TIME_S, Transfer

DAY_S = 24 * HOUR_S
PATIENT_S, IMPATIENT_S = 40, 2


@dataclass
class Scene:
    """The run that a fault strikes. What is put on `repairs` is done once that has ended."""

    transfer: Transfer
    command: Command
    repairs: ExitStack
    rival: tuple[Command, trees.Tree] | None = None


class Fault:
    name = ""
    # Whether a run that retries must succeed in spite of it.
    survivable = True
    # Whether it ends connections, which is the end of a run that does not retry.
    disconnects = True
    # Whether it stays until the run has given up.
    lasts = False
    # Whether the run must be a process of its own.
    alone = False

    def __init__(self, kind: Kind, random: Random) -> None:
        self.kind, self.random = kind, random
        self.victim = random.choice(self.victims(kind))
        self.details = ""

    @classmethod
    def victims(cls, kind: Kind) -> list[str]:
        """None where the fault makes no sense."""
        return kind.hosts if len(kind.hosts) > 1 else []

    def prepare(self, transfer: Transfer) -> None:
        """Before the run starts."""

    def strike(self, scene: Scene) -> None:
        raise NotImplementedError

    def finish(self, transfer: Transfer) -> None:
        """After the last run, and before the last check."""

    def __str__(self) -> str:
        return f"{self.name} at {self.victim}{self.details}"

    def _draw_seconds(self) -> float:
        """On both sides of the 5, 6 and 10 s of silence at which something is given up."""
        seconds = round(self.random.choice((1, 1, 3, 7, 12)) * self.random.uniform(0.8, 1.1), 1)
        self.details = f" for {seconds} s"
        return seconds


class ClientKill(Fault):
    name, survivable, alone = "client killed", False, True

    def __init__(self, kind: Kind, random: Random) -> None:
        super().__init__(kind, random)
        self.signal = random.choice((signal.SIGKILL, signal.SIGKILL, signal.SIGTERM))
        self.rots = random.random() < 0.5
        self.details = f" by {self.signal.name}" + ", and what it left rots" * self.rots

    @classmethod
    def victims(cls, kind: Kind) -> list[str]:
        return ["client"]

    def strike(self, scene: Scene) -> None:
        scene.command.process.send_signal(self.signal)
        # Elsewhere a server may still be writing, and cannot see what a disk does to it meanwhile.
        if self.rots and self.kind.destinations == ("client",):
            scene.repairs.callback(self._rot, scene.transfer)

    def _rot(self, transfer: Transfer) -> None:
        for file in sorted(transfer.leftovers()):
            if not file.is_symlink() and file.stat().st_size and self.random.random() < 0.7:
                with file.open("r+b") as damaged:
                    damaged.seek(self.random.randrange(file.stat().st_size))
                    damaged.write(self.random.randbytes(100))


class ServerKill(Fault):
    name = "server killed"

    def __init__(self, kind: Kind, random: Random) -> None:
        super().__init__(kind, random)
        self.lasts = random.random() < 0.3
        self.survivable = not self.lasts
        self.gentle = random.random() < 0.25 and self.victim != "peer"
        self.details = " by SIGTERM" * self.gentle + " for good" * self.lasts

    @classmethod
    def victims(cls, kind: Kind) -> list[str]:
        return [host for host in kind.hosts if host != "client"]

    def strike(self, scene: Scene) -> None:
        lane = scene.transfer.lane
        if self.gentle and lane.is_up(self.victim):
            lane.signal(self.victim, signal.SIGTERM)
            lane.processes[self.victim].wait(60)
        lane.kill(self.victim)
        scene.repairs.callback(lane.ensure, self.victim)
        if not self.lasts:
            lane.ensure(self.victim)


class PowerCut(Fault):
    """Strikes in mid-run, and again after the success, which must have lost nothing."""

    name = "power cut"

    @classmethod
    def victims(cls, kind: Kind) -> list[str]:
        stripes = kind.others if kind.destinations == ("a1",) else ()
        return [host for host in (*kind.destinations, *stripes) if host not in ("client", "peer")]

    def prepare(self, transfer: Transfer) -> None:
        lane = transfer.lane
        lane.kill(self.victim)
        own_disk = "{a:dst}" not in self.kind.command
        arguments = [str(lane.root(self.victim)), str(self.random.getrandbits(32)), str(own_disk)]
        lane.serve(self.victim, [*lane.programs.java(POWER_CUT_SERVER), *arguments])

    def strike(self, scene: Scene) -> None:
        self.finish(scene.transfer)
        self.prepare(scene.transfer)

    def finish(self, transfer: Transfer) -> None:
        server = transfer.lane.processes.pop(self.victim)
        server.communicate(timeout=60)
        if server.returncode:
            raise RuntimeError(f"the power cut failed: {transfer.lane.read_log(self.victim)}")


class Partition(Fault):
    name = "partition"

    def __init__(self, kind: Kind, random: Random) -> None:
        super().__init__(kind, random)
        self.seconds = self._draw_seconds()
        if random.random() < 0.2:
            self.lasts, self.survivable, self.details = True, False, " for good"

    def strike(self, scene: Scene) -> None:
        network = scene.transfer.lane.network
        network.wan("set", self.victim, "loss=100")
        if self.lasts:
            scene.repairs.callback(network.wan, "set", self.victim, "loss=0")
        else:
            time.sleep(self.seconds)
            network.wan("set", self.victim, "loss=0")


class Freeze(Fault):
    name = "process frozen"

    def __init__(self, kind: Kind, random: Random) -> None:
        super().__init__(kind, random)
        self.seconds = self._draw_seconds()

    def strike(self, scene: Scene) -> None:
        self._send(scene, signal.SIGSTOP)
        time.sleep(self.seconds)
        self._send(scene, signal.SIGCONT)

    def _send(self, scene: Scene, number: signal.Signals) -> None:
        if self.victim == "client":
            scene.command.process.send_signal(number)
        else:
            scene.transfer.lane.signal(self.victim, number)


class Stall(Fault):
    """One connection falls silent for good, with both its sockets open."""

    name = "connection stalled"

    def strike(self, scene: Scene) -> None:
        network = scene.transfer.lane.network
        sockets = network.administer(self.victim, "ss", "-Htn", "state", "established")
        if ports := re.findall(r":(\d+)\s+\S+:(\d+)", sockets):
            own, far = self.random.choice(ports)
            network.firewall(self.victim, "input", f"tcp sport {far} tcp dport {own} drop")
            network.firewall(self.victim, "output", f"tcp sport {own} tcp dport {far} drop")
            scene.repairs.callback(network.administer, self.victim, "nft", "flush ruleset")


class Reset(Fault):
    name = "connections reset"

    def strike(self, scene: Scene) -> None:
        network = scene.transfer.lane.network
        network.administer(self.victim, "ss", "--kill", "-Htn", "state", "established")


class Damage(Fault):
    name = "bits flipped"

    def strike(self, scene: Scene) -> None:
        network = scene.transfer.lane.network
        network.wan("set", self.victim, "corrupt=0.5")
        time.sleep(1)
        network.wan("set", self.victim, "corrupt=0")


class FullDisk(Fault):
    name, survivable = "disk full", False

    @classmethod
    def victims(cls, kind: Kind) -> list[str]:
        return [] if kind.name == "pipe out" else list(kind.destinations)

    def strike(self, scene: Scene) -> None:
        ballast = scene.transfer.lane.root(self.victim) / "ballast"
        scene.repairs.callback(ballast.unlink)
        with ballast.open("wb") as file:
            while free_bytes := shutil.disk_usage(ballast).free:
                with suppress(OSError):
                    os.posix_fallocate(file.fileno(), ballast.stat().st_size, free_bytes // 2 + 1)


class SecondWriter(Fault):
    name, survivable = "second writer", False

    def __init__(self, kind: Kind, random: Random) -> None:
        super().__init__(kind, random)
        self.same = random.random() < 0.35
        # On the client's own disk, it is the kernel's lock that must keep two processes apart.
        self.alone = self.victim == "client"
        self.details = ", the same command" if self.same else ", with other bytes"

    @classmethod
    def victims(cls, kind: Kind) -> list[str]:
        return [] if kind.moves or kind.name == "pipe out" else [kind.destinations[0]]

    def prepare(self, transfer: Transfer) -> None:
        self.tree = transfer.source
        if not self.same:
            self.tree = self.tree | trees.variant(self.tree, self.random)
            transfer.write_source("rival", self.tree, SOURCE_TIME_S + HOUR_S)
            transfer.other_versions.append(self.tree)

    def strike(self, scene: Scene) -> None:
        source = "src" if self.same else "rival"
        scene.rival = scene.transfer.start(PATIENT_S, source=source), self.tree


class ClockJump(Fault):
    name, disconnects = "clock jump", False

    def __init__(self, kind: Kind, random: Random) -> None:
        super().__init__(kind, random)
        self.seconds = random.choice((-1, 1)) * random.choice((60, HOUR_S, DAY_S, 400 * DAY_S))
        # Certificates allow for a week.
        self.survivable = abs(self.seconds) <= DAY_S
        self.details = f" by {self.seconds} s"

    @classmethod
    def victims(cls, kind: Kind) -> list[str]:
        return [host for host in kind.hosts if host != "peer"]

    def strike(self, scene: Scene) -> None:
        scene.transfer.lane.shift_clock(self.victim, self.seconds)
        scene.repairs.callback(scene.transfer.lane.shift_clock, self.victim, 0)


class SourceChange(Fault):
    name, survivable = "source changed", False

    def __init__(self, kind: Kind, random: Random) -> None:
        super().__init__(kind, random)
        self.growth = random.choice((-300_000, 0, 300_000))
        self.details = f" by {self.growth} bytes"

    @classmethod
    def victims(cls, kind: Kind) -> list[str]:
        # Whoever reads the file is then not egrid, or may have removed it.
        unread = kind.moves or kind.name in ("pipe in", "curl upload")
        return [] if unread else [kind.sources[0]]

    def strike(self, scene: Scene) -> None:
        transfer = scene.transfer
        changed = self.random.randbytes(len(transfer.source["large"]) + self.growth)
        with (transfer.data(self.victim, "src") / "large").open("r+b") as file:
            file.write(changed)
            file.truncate()
        transfer.other_versions.append(transfer.source)
        transfer.source = transfer.source | {"large": changed}


# One of these may follow any fault, in the same run.
FOLLOWING: list[type[Fault]] = [Reset, Damage, ClockJump, Partition]
FAULTS: list[type[Fault]] = [
    *FOLLOWING,
    ClientKill,
    ServerKill,
    PowerCut,
    Freeze,
    Stall,
    FullDisk,
    SecondWriter,
    SourceChange,
]
