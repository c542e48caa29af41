"""File systems that lack locks or have default ACLs, and what transfers have abandoned on one."""

import errno
import os
import struct
import subprocess

import pytest
from needs import give_up

from harness.cases import MB
from harness.data import digests, write_noise
from harness.grid import wait_until
from harness.network import WAN

NO_LOCK_DAEMON = """
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>
int refusing(int file, int command, void *argument) {
  if (command != F_SETLK && command != F_SETLKW) return syscall(SYS_fcntl, file, command, argument);
  close(creat(REFUSED, 0600));
  errno = ENOLCK;
  return -1;
}
int fcntl(int, int, ...) __attribute__((alias("refusing")));
int fcntl64(int, int, ...) __attribute__((alias("refusing")));
"""
DAY_S = 86_400


def write_tree(top):
    write_noise(top / "large", 2 * MB)
    write_noise(top / "sub/small", 100)
    return top


def test_home_and_destination_without_locks(grid, tmp_path):
    library, refused = tmp_path / "nolocks.so", tmp_path / "refused"
    build = ["cc", "-w", "-shared", "-fPIC", f'-DREFUSED="{refused}"', "-o", library, "-xc", "-"]
    subprocess.run(build, input=NO_LOCK_DAEMON, text=True, check=True)
    grid.env["LD_PRELOAD"] = str(library)
    source = write_tree(grid.root / "tree")

    grid.egrid("cp", "-r", "far:tree", grid.local).succeed()

    assert refused.exists()
    assert digests(grid.local / "tree") == digests(source)


def test_copies_inherit_a_default_acl(launcher, tmp_path):
    # From linux/posix_acl_xattr.h: a version, then each entry's tag, rights and id.
    def entry(tag, rights, whom=-1):
        return struct.pack("<HHi", tag, rights, whom)

    project, mask = entry(8, 7, 4242), 0x10
    acl = b"".join([struct.pack("<I", 2), entry(1, 7), entry(4, 5), project, entry(mask, 7)])
    shared = tmp_path / "shared"
    shared.mkdir()
    try:
        os.setxattr(shared, "system.posix_acl_default", acl + entry(0x20, 0))
    except OSError as refusal:
        if refusal.errno != errno.EOPNOTSUPP:
            raise
        give_up("a file system with ACLs")
    source = write_tree(tmp_path / "tree")

    copy = [launcher, "cp", "-r", "--chmod", "D770,F660", source, shared]
    subprocess.run(copy, env=os.environ | {"EGRID_HOME": str(tmp_path / "home")}, check=True)

    for name, rights in {"large": 6, "sub/small": 6, "sub": 7}.items():
        inherited = os.getxattr(shared / "tree" / name, "system.posix_acl_access")
        assert project in inherited
        assert entry(mask, rights) in inherited


@pytest.mark.parametrize(("days_later", "kept"), [(6, True), (8, False)])
def test_a_copy_removes_what_was_abandoned_a_week_before(
    privileges, launcher, tmp_path, days_later, kept
):
    library, shift = tmp_path / "clockshift.so", tmp_path / "shift"
    subprocess.check_call(["cc", "-shared", "-fPIC", "-o", library, WAN.with_name("clockshift.c")])
    shift.write_bytes(struct.pack("=q", days_later * DAY_S))
    later = {"LD_PRELOAD": library, "CLOCK_SHIFT_FILE": shift, "EGRID_HOME": tmp_path / "home"}
    part = write_noise(tmp_path / "to/.other.egrid-part", 100)

    copy = [launcher, "cp", write_noise(tmp_path / "file", 100), tmp_path / "to"]
    subprocess.run(copy, env=os.environ | later, check=True)

    assert part.exists() == kept


def test_a_server_removes_an_abandoned_part_and_spares_an_idle_writers(grid):
    grid.server.kill()
    (grid.server_home / "config").write_text("keep-abandoned = 1s\n")
    grid.serve()
    source = write_noise(grid.local / "file", 3 * MB)
    upload = grid.egrid("cp", "--limit-rate", "1M", source, "far:deep/er/")
    part = grid.root / "deep/er/.file.egrid-part"
    wait_until(part.exists, "the upload")
    grid.network.wan("set", "client", "loss=100")

    bait = write_noise(part.with_name(".bait.egrid-part"), 1)
    wait_until(lambda: not bait.exists(), "a sweep")
    assert part.exists()

    grid.network.wan("set", "client", "loss=0")
    upload.succeed()
    assert digests(part.parent) == digests(source.parent)
