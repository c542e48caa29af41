"""Copies under which something breaks. Each runs as a download and as an upload."""

import os
import re
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from time import sleep

import pytest

from harness.cases import MB
from harness.data import digest, write_noise
from harness.grid import Grid


@dataclass
class Job:
    grid: Grid
    upload: bool
    source: Path
    copy: Path

    @property
    def sender(self):
        return "client" if self.upload else "server"

    def start(self, *options):
        name = self.copy.relative_to(self.grid.root if self.upload else self.grid.local)
        ends = (self.source, f"far:{name}") if self.upload else ("far:file", self.copy)
        return self.grid.egrid("cp", *options, *ends)

    @contextmanager
    def under_way(self, sent_bytes, *options):
        """Gives a run that has sent so much, and that cannot end within the block."""
        with self.grid.network.rationing(self.sender, self.source.stat().st_size * 9 // 10):
            run = self.start(*options)
            run.await_sent(self.grid.network, self.sender, sent_bytes)
            yield run

    def sent_bytes(self):
        return self.grid.network.sent_bytes(self.sender)

    def assert_identical(self):
        assert digest(self.copy) == digest(self.source)
        assert os.listdir(self.copy.parent) == [self.copy.name], "something staged was left behind"


@pytest.fixture(params=["download", "upload"])
def job_of(request, grid):
    upload = request.param == "upload"
    here, there = (grid.local, grid.root) if upload else (grid.root, grid.local)
    return lambda size: Job(grid, upload, write_noise(here / "file", size), there / "file")


@pytest.mark.parametrize("victim", ["client", "server"])
def test_kill_halfway_then_resume(grid, job_of, victim):
    job = job_of(1000 * MB)
    with job.under_way(500 * MB, "--retry-for", "1s") as run:
        (run if victim == "client" else grid.server).kill()

    assert run.wait() != 0
    assert not job.copy.exists()
    if victim == "server":
        grid.serve()
    job.start().succeed()

    job.assert_identical()
    assert job.sent_bytes() <= 1150 * MB


@pytest.mark.parametrize("options", [[], ["--no-encrypt"]], ids=["tls", "clear"])
def test_bits_flip_in_flight(grid, job_of, options):
    grid.network.wan("set", "client", "corrupt=0.01")
    job = job_of(200 * MB)  # About 14 damaged packets.

    job.start(*options).succeed()

    job.assert_identical()


def test_link_drops_and_returns(grid, job_of):
    job = job_of(300 * MB)
    with job.under_way(100 * MB) as run:
        grid.network.wan("set", "client", "loss=100")

    sleep(6)
    assert run.running
    assert not job.copy.exists()
    grid.network.wan("set", "client", "loss=0")

    run.succeed()
    job.assert_identical()


def test_one_stream_stalls_with_its_socket_open(grid, job_of):
    job = job_of(300 * MB)
    with job.under_way(100 * MB, "--streams", "4") as run:
        sockets = grid.network.administer(job.sender, "ss", "-HOtni", "state", "established")
        busiest = max(
            re.findall(r"10\.77\.2\.1\]?:(\d+).* bytes_acked:(\d+)", sockets),
            key=lambda found: int(found[1]),
        )
        grid.network.firewall("server", "input", f"tcp sport {busiest[0]} drop")
        grid.network.firewall("client", "input", f"tcp dport {busiest[0]} drop")

    run.succeed()
    job.assert_identical()


def test_destination_fills_then_a_rerun_resumes(job_of, mount):
    job = job_of(300 * MB)
    disk = mount(job.copy.with_name("disk"), "-t", "tmpfs", "-o", f"size={400 * MB}", "tmpfs")
    job.copy = disk / "file"
    job.copy.write_text("old")
    job.grid.server.kill()
    job.grid.serve()  # A process at a site sees the mounts that there were when it started.

    # Fills it in mid-copy, as a disk that is too small from the start may be refused at once.
    with job.under_way(100 * MB) as run:
        subprocess.run(["dd", "if=/dev/zero", f"of={disk}/ballast", "bs=1M"], check=False)
    assert run.wait() == 1
    assert re.search("full|no space", run.output, re.IGNORECASE)
    assert job.copy.read_text() == "old"

    (disk / "ballast").unlink()
    sent_before = job.sent_bytes()
    job.start().succeed()
    job.assert_identical()
    assert job.sent_bytes() - sent_before < 270 * MB


def test_second_of_two_overlapping_runs_stops(grid, job_of):
    grid.network.wan("set", "client", "rate=20")
    job = job_of(200 * MB)
    with job.under_way(3 * MB) as first:
        second = job.start()
        assert second.wait() == 1

    assert str(first.process.pid) in second.output
    grid.network.wan("set", "client", "rate=1000")

    first.succeed()
    job.assert_identical()
