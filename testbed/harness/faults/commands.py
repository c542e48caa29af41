"""A command under way at the client: a process, or a thread of the resident client."""

import signal
import subprocess
from pathlib import Path


class Command:
    """Its streams are the files `stem` plus .in, .out and .err."""

    def __init__(self, stem: Path, process: subprocess.Popen[bytes]) -> None:
        self.stem, self.process = stem, process

    @property
    def exit_code(self) -> int | None:
        return self.process.poll()

    @property
    def running(self) -> bool:
        return self.exit_code is None

    @property
    def output(self) -> bytes:
        return self.stem.with_suffix(".out").read_bytes()

    @property
    def errors(self) -> str:
        return self.stem.with_suffix(".err").read_text(errors="replace").strip()

    def interrupt(self) -> None:
        self.process.send_signal(signal.SIGTERM)


class ResidentCommand(Command):
    def send(self, *words: str) -> None:
        assert self.process.stdin
        self.process.stdin.write("\t".join([str(self.stem), *words]).encode() + b"\n")
        self.process.stdin.flush()

    @property
    def exit_code(self) -> int | None:
        file = self.stem.with_suffix(".exit")
        text = file.read_text() if file.exists() else ""
        return int(text) if text else self.process.poll()

    def interrupt(self) -> None:
        if self.running:
            self.send()
