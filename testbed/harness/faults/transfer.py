"""One kind of transfer laid out on a lane: its files, its command, and the invariant."""

import re
import shutil
from pathlib import Path
from random import Random

from harness.faults import trees
from harness.faults.commands import Command
from harness.faults.kinds import Kind
from harness.faults.lane import Lane, address_of
from harness.faults.trees import Tree

SOURCE_TIME_S = 1_700_000_000
HOUR_S = 3600


class Violation(Exception):
    """The product broke its promise."""


class Transfer:
    def __init__(self, lane: Lane, kind: Kind, name: str, random: Random) -> None:
        self.lane, self.kind, self.name = lane, kind, name
        self.source = trees.draw(random, many=kind.tree, links=kind.links)
        self.old = trees.variant(self.source, random, share=random.choice((0, 0.5, 1)))
        if kind.deletes:
            self.old |= {"extra": b"extra", "gone/extra": b"extra"}
        # What else a file may hold after a success, as another version was copied meanwhile.
        self.other_versions: list[Tree] = []
        self.write_source("src", self.source, SOURCE_TIME_S)
        for host in kind.destinations:
            self.directory(host, "dst").mkdir(parents=True)
            trees.write(self.old, self.data(host, "dst"), SOURCE_TIME_S - HOUR_S)
            if host == "peer":
                trees.give_to_nobody(self.directory(host, "dst"))

    def directory(self, host: str, role: str) -> Path:
        return self.lane.root(host) / self.name / role

    def data(self, host: str, role: str) -> Path:
        return self.directory(host, role) / "data"

    def write_source(self, role: str, tree: Tree, modified_s: int) -> None:
        for host in self.kind.sources:
            trees.write(tree, self.data(host, role), modified_s)

    def words(self, retry_for_s: int, source: str = "src") -> list[str]:
        def locate(place: re.Match[str]) -> str:
            return self._location(place[1], source if place[2] == "src" else place[2])

        words = [re.sub(r"{(.+):(\w+)}", locate, word) for word in self.kind.command.split()]
        return [*words, f"--retry-for={retry_for_s}s"] if words[0] == "egrid" else words

    def _location(self, place: str, role: str) -> str:
        if place == "client":
            return str(self.directory(place, role))
        if place in ("ssh", "sftp", "ftp"):
            return f"{place}://peer{':2811' * (place == 'ftp')}{self.directory('peer', role)}"
        if place == "curl":
            return str(self._curl_config())
        scheme, _, host = place.partition("-")
        if scheme in ("davs", "https"):
            return f"{scheme}://{address_of(host or 'b')}:7171/{self.name}/{role}"
        return f"{place}:{self.name}/{role}"

    def _curl_config(self) -> Path:
        file = self.lane.home("client") / "curl"
        if not file.exists():
            file.write_text(
                f"cacert {self.lane.authorities}\noauth2-bearer {self.lane.token('b')}\n"
                f'header "TransferHeaderAuthorization: Bearer {self.lane.token("a1")}"\n'
            )
        return file

    def start(self, retry_for_s: int, *, alone: bool = False, source: str = "src") -> Command:
        stdin = self.data("client", source) / "large" if self.kind.name == "pipe in" else None
        return self.lane.run(self.words(retry_for_s, source), alone=alone, stdin=stdin)

    def succeeded(self, command: Command) -> bool:
        ordered = "COPY" in self.kind.command
        return command.exit_code == 0 and (not ordered or b"success:" in command.output)

    def check(self, command: Command, own: Tree | None = None) -> None:
        """Success means identical bytes. Failure leaves the old file, the new one, or none."""
        done = self.succeeded(command)
        versions = [self.source, *self.other_versions]
        if self.kind.name == "pipe out":
            self._check_output(command.output, [tree["large"] for tree in versions], done)
            return
        for host in self.kind.destinations:
            found = trees.read(self.data(host, "dst"))
            wanted = (own or self.source).keys() if done else self.old.keys() & self.source.keys()
            if missing := wanted - found.keys():
                raise Violation(f"{host} lacks {sorted(missing)} after {_verdict(done)}")
            allowed = versions if done else [*versions, self.old]
            for path, content in found.items():
                if not trees.is_temporary(path) and all(t.get(path) != content for t in allowed):
                    raise Violation(f"{host} has a wrong '{path}' after {_verdict(done)}")
            if self.kind.moves:
                self._check_nothing_lost(found, done)

    def _check_output(self, output: bytes, versions: list[bytes | str], done: bool) -> None:
        if not any(output == (file if done else file[: len(output)]) for file in versions):
            raise Violation(f"the output is no beginning of the file, after {_verdict(done)}")

    def _check_nothing_lost(self, copies: Tree, done: bool) -> None:
        left = trees.read(self.data(self.kind.sources[0], "src"))
        if done and left:
            raise Violation(f"the sources {sorted(left)} are still there after a success")
        for path, content in self.source.items():
            if content not in (left.get(path), copies.get(path)):
                raise Violation(f"'{path}' is neither at its source nor at its destination")

    def leftovers(self) -> list[Path]:
        tops = [self.directory(host, "dst") for host in self.kind.destinations]
        return [file for top in tops for file in top.rglob(".*") if trees.is_temporary(file.name)]

    def local_bytes(self) -> int:
        return shutil.disk_usage(self.lane.root("client")).used


def _verdict(done: bool) -> str:
    return "a success" if done else "a failure"
