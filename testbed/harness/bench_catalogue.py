"""What the replica catalogue costs as it grows."""

import os
import subprocess
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from harness.cases import MB
from harness.meters import BenchFailed, cost_of, printed_json
from harness.postgres import postgres_at
from harness.sites import Sites, sites_on

FILES_PER_DIRECTORY = 1000
# Ten times the files must fit in the same heap.
HEAP = "-Xmx128m"


def catalogue(options: Namespace) -> None:
    """Registers and verifies empty files, then reconciles with nothing to do and with one loss."""
    names = "abc"[: options.copies]
    with ExitStack() as stack:
        links = dict.fromkeys(names, "rtt=0")
        room = stack.enter_context(_room_for_files(options.dir))
        sites = stack.enter_context(sites_on(links, "rtt=0", room))
        database = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "catalog.db"
        url = f"jdbc:sqlite:{database}"
        if options.database == "postgresql":
            url = stack.enter_context(postgres_at(sites.network, "client")).url("bench")
        os.environ.update(EGRID_CATALOG=url, EGRID_JAVA_OPTS=HEAP)
        _write_trees([sites.root(name) / "set" for name in names], options.files)
        rule = ("--copies", str(len(names)), "--sites", ",".join(names))
        sites.egrid("rule", "add", "a:set", *rule).succeed()

        _reconcile(sites, "register", "--scan-only", options.files)
        _reconcile(sites, "verify", "--once", options.files)
        _reconcile(sites, "nothing to do", "--once", options.files)
        if len(names) > 1:
            lost = sites.root("b") / "set" / _name(0)
            lost.unlink()
            _reconcile(sites, "one lost", "--once", options.files)
            if not lost.exists():
                raise BenchFailed("the lost file was not restored")
        if database.exists():
            print(f"the catalogue takes {database.stat().st_size / MB:.0f} MB")


@contextmanager
def _room_for_files(directory: Path) -> Iterator[Path]:
    """A tmpfs of its own, as /dev/shm allows too few names."""
    with tempfile.TemporaryDirectory(prefix="bench", dir=directory) as room:
        subprocess.run(["mount", "-t", "tmpfs", "-o", "nr_inodes=0", "bench", room], check=True)
        try:
            yield Path(room)
        finally:
            subprocess.run(["umount", "--lazy", room], check=True)


def _name(index: int) -> str:
    return f"run{index // FILES_PER_DIRECTORY:04}/event{index:07}.dat"


def _write_trees(tops: list[Path], files: int) -> None:
    """The copies are hard links, so they have the origin's times and take little room."""
    for index in range(files):
        first, *others = (f"{top}/{_name(index)}" for top in tops)
        if index % FILES_PER_DIRECTORY == 0:
            for path in (first, *others):
                Path(path).parent.mkdir(parents=True)
        os.mknod(first)
        for other in others:
            os.link(first, other)


def _reconcile(sites: Sites, title: str, flag: str, files: int) -> None:
    run = sites.egrid("reconcile", flag, "--json")
    cost = cost_of(run)
    (data_set,) = printed_json(run)["data_sets"]
    if data_set["files"] != files:
        raise BenchFailed(f"the catalogue has {data_set['files']} files: {run.output}")
    listing_s = data_set["listing_s"]
    print(
        f"{title:14}{cost.seconds:6.1f} s, {files / cost.seconds:7.0f} files/s;"
        f" {cost.seconds - listing_s:6.1f} s without the listings;"
        f" {cost.peak_resident_mb:.0f} MB resident",
        flush=True,
    )
