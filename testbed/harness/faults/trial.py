"""One trial: a transfer, its faults, the invariant, and a rerun."""

import re
import shlex
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from random import Random

from harness.faults import trees
from harness.faults.commands import Command
from harness.faults.faults import FAULTS, FOLLOWING, IMPATIENT_S, PATIENT_S, Fault, Scene
from harness.faults.kinds import KINDS, Kind
from harness.faults.lane import HOSTS, Lane
from harness.faults.transfer import Transfer, Violation
from harness.grid import wait_until

HANG_S = 150
# A server takes 5 s of silence to believe that a writer has gone.
BUSY_S = 8
CRASH = re.compile(r"internal error|^\s+at [\w.$/]+\(|OutOfMemoryError|LEAK:", re.MULTILINE)


@dataclass
class Outcome:
    seed: int
    kind: str
    faults: list[str]
    plan: str
    # Whether the first fault found the run still under way, and whether that run succeeded.
    struck: bool = False
    survived: bool = False
    violation: str = ""
    seconds: float = 0
    story: list[str] = field(default_factory=list)


class Trial:
    """All is drawn from the seed. Only the threads' and the packets' timing differs in a replay."""

    def __init__(self, seed: int, kinds: list[Kind] = KINDS, faults: list[type[Fault]] = FAULTS):
        self.random = random = Random(seed)
        self.kind = kind = kinds[seed % len(kinds)]
        self.faults = [self._draw(faults)]
        if random.random() < 0.3 and not self.faults[0].lasts:
            self.faults.append(self._draw(FOLLOWING))
        # Shares of the payload. The handshakes and the commits get more than their part.
        draws = (random.uniform(0, 0.003), random.uniform(0.97, 1.03), random.random())
        self.share = random.choices(draws, weights=(1, 1, 4))[0]
        self.gap_s = random.uniform(0, 0.5)
        faults_text = ", then ".join(map(str, self.faults))
        plan = f"{kind.name}: at {self.share:.1%}, {faults_text}"
        self.outcome = Outcome(seed, kind.name, [fault.name for fault in self.faults], plan)

    def _draw(self, faults: list[type[Fault]]) -> Fault:
        fitting = [fault for fault in faults if fault.victims(self.kind)]
        return self.random.choice(fitting)(self.kind, Random(self.random.random()))

    def run(self, lane: Lane) -> Outcome:
        self._started_at = time.monotonic()
        try:
            for host in self.kind.hosts:
                lane.ensure(host)
            self._play(Transfer(lane, self.kind, f"t{self.outcome.seed}", self.random))
        except Violation as violation:
            self.outcome.violation = str(violation)
        self._read_logs(lane)
        if self.outcome.violation:
            for host in HOSTS:
                lane.kill(host)
        lane.clear()
        self.outcome.seconds = round(time.monotonic() - self._started_at, 1)
        return self.outcome

    def _play(self, transfer: Transfer) -> None:
        for fault in self.faults:
            fault.prepare(transfer)
        with ExitStack() as repairs:
            scene = self._strike(transfer, repairs)
            self._await(scene.command, "the run")
            if scene.rival:
                self._await(scene.rival[0], "the second writer")
                transfer.check(*scene.rival)
            transfer.check(scene.command)
        self.outcome.survived = transfer.succeeded(scene.command)
        if not self.outcome.survived and all(map(self._must_survive, self.faults)):
            raise Violation(f"it gave up: {scene.command.errors}")
        last = scene.command
        if not self.outcome.survived or transfer.other_versions or scene.rival:
            last = self._rerun(transfer)
        transfer.other_versions.clear()
        if self.kind.tidy:
            with suppress(TimeoutError):
                wait_until(lambda: not transfer.leftovers(), "tidying", BUSY_S)
            if left := transfer.leftovers():
                raise Violation(f"{[file.name for file in left]} stayed after a success")
        for fault in self.faults:
            fault.finish(transfer)
        transfer.check(last)

    def _must_survive(self, fault: Fault) -> bool:
        return fault.survivable and (self.kind.retries or not fault.disconnects)

    def _strike(self, transfer: Transfer, repairs: ExitStack) -> Scene:
        meters = [partial(transfer.lane.link_bytes, host) for host in self.kind.hosts]
        if self.kind.hosts == ["client"]:
            meters = [partial(transfer.local_bytes)]
        due_bytes = self.share * trees.payload_bytes(transfer.source)
        marks = [(meter, meter() + due_bytes) for meter in meters]
        retry_for_s = IMPATIENT_S if any(fault.lasts for fault in self.faults) else PATIENT_S
        self._note(shlex.join(transfer.words(retry_for_s)))
        command = transfer.start(retry_for_s, alone=any(fault.alone for fault in self.faults))
        repairs.callback(command.interrupt)
        deadline = time.monotonic() + HANG_S
        while command.running and all(meter() <= mark for meter, mark in marks):
            if time.monotonic() > deadline:
                raise Violation("the run hangs before any fault")
            time.sleep(0.04)
        self.outcome.struck = command.running
        scene = Scene(transfer, command, repairs)
        for fault in self.faults:
            self._note(str(fault))
            fault.strike(scene)
            time.sleep(self.gap_s)
        return scene

    def _rerun(self, transfer: Transfer) -> Command:
        deadline = time.monotonic() + BUSY_S
        while True:
            patient = time.monotonic() < deadline
            command = transfer.start(PATIENT_S)
            self._await(command, "the rerun")
            if transfer.succeeded(command):
                return command
            transfer.check(command)
            if not (patient and re.search("wait for that to end|error: 423", command.errors)):
                raise Violation(f"the rerun failed: {command.errors}")
            time.sleep(1)

    def _await(self, command: Command, what: str) -> None:
        deadline = time.monotonic() + HANG_S
        while command.running:
            if time.monotonic() > deadline:
                raise Violation(f"{what} hangs")
            time.sleep(0.1)
        said = command.errors
        if "COPY" in self.kind.command:
            said += command.output.decode(errors="replace").strip().rpartition("\n")[2]
        self._note(f"{what} exited with {command.exit_code}: {said}")
        if CRASH.search(command.errors):
            raise Violation(f"{what} crashed")
        if (command.exit_code or 0) > 0 and command.exit_code != 143 and not said:
            raise Violation(f"{what} failed without a word")

    def _read_logs(self, lane: Lane) -> None:
        for host in HOSTS:
            if log := lane.read_log(host).strip():
                self.outcome.story.append(f"{host} logged: {log}")
            died = host in lane.processes and not lane.is_up(host)
            if (died or CRASH.search(log)) and not self.outcome.violation:
                self.outcome.violation = f"{host} crashed"

    def _note(self, event: str) -> None:
        self.outcome.story.append(f"{time.monotonic() - self._started_at:5.1f} s  {event}")
