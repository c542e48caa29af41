"""Copies across paths that are long or awkward, but do not fail."""

import os
import shutil
import stat
import subprocess
from pathlib import Path

import pytest

from harness.cases import MB
from harness.data import digest, write_noise
from harness.meters import printed_json


def describe_tree(root):
    def describe(path):
        if path.is_symlink():
            return os.readlink(path)
        status = path.stat()
        return stat.filemode(status.st_mode), status.st_mtime_ns, path.is_file() and digest(path)

    return {path.relative_to(root): describe(path) for path in root.rglob("*")}


def test_jdk_crosses_a_long_path_both_ways(grid):
    grid.network.wan("set", "client", "rtt=80")
    jdk = Path(shutil.which("java")).resolve().parent.parent

    grid.egrid("cp", "-r", jdk, "far:").succeed()
    grid.egrid("cp", "-r", f"far:{jdk.name}", grid.local).succeed()

    original = describe_tree(jdk)
    assert describe_tree(grid.root / jdk.name) == original
    assert describe_tree(grid.local / jdk.name) == original


@pytest.mark.parametrize(("size_bytes", "upload"), [(2**31 + 1, True), (2**32 + 1, False)])
def test_sizes_past_32_bits(grid, size_bytes, upload):
    grid.network.wan("set", "client", "rtt=0,rate=40000")
    source, copy = grid.local / "huge", grid.root / "huge"
    if not upload:
        source, copy = copy, source
    with source.open("wb") as file:
        for offset in range(0, size_bytes - 8, 2**24):
            file.seek(offset)
            file.write(offset.to_bytes(8))
        file.seek(size_bytes - 1)
        file.write(b"!")

    run = grid.egrid("cp", "--json", *((source, "far:") if upload else ("far:huge", copy)))
    run.succeed()

    assert subprocess.call(["cmp", source, copy]) == 0
    assert printed_json(run)["bytes_found"] == printed_json(run)["bytes_moved"] == size_bytes


def test_client_behind_nat_with_one_port_open(grid):
    grid.network.wan("host", "client", "inner")
    grid.client_site = "inner"
    grid.network.firewall("client", "postrouting", "oifname wan0 masquerade", kind="nat")
    grid.network.firewall(
        "server",
        "input",
        "iifname wan0 tcp dport 7171 ip saddr 10.77.2.1 accept; iifname wan0 drop",
    )
    source = write_noise(grid.local / "file", 50 * MB)

    grid.egrid("cp", source, "far:").succeed()
    grid.egrid("cp", "--no-encrypt", "far:file", grid.local / "back").succeed()

    assert digest(grid.local / "back") == digest(source)


def test_name_whose_ipv6_address_drops_packets(grid):
    grid.network.add_name("dual", "fd77:1::1", "10.77.1.1")
    grid.network.firewall("server", "input", "meta nfproto ipv6 tcp dport 7171 counter drop")
    grid.env["EGRID_JAVA_OPTS"] = "-Djava.net.preferIPv6Addresses=true"
    grid.add_site("dual", "dual")
    source = write_noise(grid.root / "file", 10 * MB)

    grid.egrid("cp", "--retry-for", "0s", "dual:file", grid.local).succeed()

    assert digest(grid.local / "file") == digest(source)
    assert "packets 0 " not in grid.network.administer("server", "nft", "list", "ruleset")


def test_ipv6_alone(grid):
    grid.add_site("six", "[fd77:1::1]:7171")
    source = write_noise(grid.root / "file", 10 * MB)

    grid.egrid("cp", "six:file", grid.local).succeed()

    assert digest(grid.local / "file") == digest(source)


def test_read_only_home(grid, mount):
    mount(grid.client_home, "--bind", "--read-only", grid.client_home)
    source = write_noise(grid.root / "file", 10 * MB)

    grid.egrid("cp", "far:file", grid.local).succeed()

    assert digest(grid.local / "file") == digest(source)
