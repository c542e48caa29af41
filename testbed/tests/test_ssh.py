"""`ssh://` locations, against OpenSSH's own server with keys made here."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from needs import require

from harness.data import digest, write_noise
from harness.grid import Run, wait_until
from harness.meters import printed_json
from harness.network import LAUNCHER

ODD_NAME = os.fsdecode(b"-a b'\"$(touch x);\n%?#\xff")
ODD_NAME_IN_URL = "-a b'\"$(touch x);%0A%25%3F%23%FF"
# Stands in for ssh, and cuts a byte off a file before it passes each request on.
SHRINKING_SSH = """
import os, subprocess, sys
file, *command = sys.argv[1:]
ssh = subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0)
while request := os.read(0, 4096):
    os.truncate(file, os.path.getsize(file) - 1)
    ssh.stdin.write(request)
ssh.stdin.close()
sys.exit(ssh.wait())
"""


class Host:
    """Site `server` runs sshd, which site `client` knows as `far`."""

    def __init__(self, network, work):
        self.network, self.work, self.runs = network, work, []
        self.home, self.tmp = work / "home", work / "tmp"
        for directory in (self.home, self.tmp, Path("/run/sshd")):
            directory.mkdir(exist_ok=True)
        for key in ("host", "user"):
            subprocess.run(["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", work / key], check=True)
        (work / "known").write_text("server " + (work / "host.pub").read_text())
        (work / "ssh_config").write_text(
            f"Host far\nHostName server\nIdentityFile {work}/user\nIdentityAgent none\n"
            f"UserKnownHostsFile {work}/known\nStrictHostKeyChecking yes\nBatchMode yes\n"
            "RemoteCommand tmux attach\nRequestTTY yes\n"  # For logins, and not for copies.
        )
        there = {name: os.environ[name] for name in ("PATH", "JAVA_HOME") if name in os.environ}
        there |= {"HOME": self.home, "EGRID_HOME": self.home, "TMPDIR": self.tmp}
        (work / "sshd_config").write_text(
            f"HostKey {work}/host\nAuthorizedKeysFile {work}/user.pub\nStrictModes no\n"
            "PidFile none\nUsePAM yes\nPasswordAuthentication no\nKbdInteractiveAuthentication no\n"
            f"Subsystem sftp internal-sftp -d {self.home}\n"
            "SetEnv " + " ".join(f'"{name}={value}"' for name, value in there.items())
        )
        network.administer("server", shutil.which("sshd"), "-f", f"{work}/sshd_config")
        wait_until(lambda: self.ports() == 2, "sshd")
        self.env = os.environ | {
            "EGRID_HOME": str(work / "client"),
            "EGRID_SSH": f"ssh -F {work}/ssh_config",
            "EGRID_REMOTE": str(LAUNCHER),
        }

    def ports(self):
        return len(self.network.administer("server", "ss", "-Hltn").splitlines())

    def start(self, *arguments):
        command = self.network.command("client", LAUNCHER, *arguments)
        self.runs.append(Run(command, self.env, self.work / f"{len(self.runs)}.log"))
        return self.runs[-1]

    def egrid(self, *arguments):
        run = self.start(*arguments, "--json")
        run.succeed()
        return printed_json(run)


@pytest.fixture
def host(network, launcher, tmp_path):
    require("sshd")
    return Host(network, tmp_path)


@pytest.fixture(params=["one-off server", "SFTP"])
def way(request, host):
    if request.param == "SFTP":
        host.env["EGRID_REMOTE"] = "no such egrid"
    return request.param


def describe(top):
    def one(path):
        if path.is_symlink():
            return os.readlink(path)
        seen = path.stat()
        return seen.st_mode, int(seen.st_mtime), path.is_file() and digest(path)

    return {path.relative_to(top): one(path) for path in top.rglob("*")}


def test_a_tree_goes_there_and_back(host, way, tmp_path):
    tree = tmp_path / "tree"
    write_noise(tree / "a/large", 4_000_001)
    os.truncate(tree / "a/large", 5_000_000)
    write_noise(tree / ODD_NAME, 70_000).chmod(0o640)
    for index in range(210):
        write_noise(tree / f"many/{index}", index, seed=index)
    (tree / "empty").mkdir(0o750)
    (tree / "link").symlink_to("../nowhere")
    (tmp_path / "disk").mkdir()
    (host.home / "scratch").symlink_to(tmp_path / "disk")
    there, url = tmp_path / "disk" / ODD_NAME, f"ssh://root@far/~/scratch/{ODD_NAME_IN_URL}"

    sent = host.egrid("cp", "-r", tree, url)
    host.egrid("cp", "-r", f"{url}/tree", tmp_path / "back")

    assert sent["reason"].startswith("SFTP, since egrid does not start") == (way == "SFTP")
    assert describe(there / "tree") == describe(tmp_path / "back/tree") == describe(tree)

    shutil.rmtree(tree / "empty")
    (tree / "many/7").write_text("changed!")
    synced = host.egrid("sync", "--delete", tree, f"{url}/tree")

    assert synced["files_copied"] == 1
    assert describe(there / "tree") == describe(tree)
    assert (host.ports(), list(host.tmp.iterdir())) == (2, [])


def test_an_upload_outlives_its_ssh(host, way, tmp_path):
    source = write_noise(tmp_path / "file", 15_000_000)
    host.network.wan("set", "client", "rate=100")

    with host.network.rationing("client", 13_000_000):
        run = host.start("cp", source, f"ssh://far{host.home}/")
        run.await_sent(host.network, "client", 10_000_000)
        for ssh in subprocess.check_output(["pgrep", "-P", str(run.process.pid)]).split():
            os.kill(int(ssh), signal.SIGKILL)
    run.succeed()

    assert [(path.name, digest(path)) for path in host.home.iterdir()] == [("file", digest(source))]
    assert host.network.sent_bytes("client") < 23_000_000


def test_a_part_of_another_account_is_not_resumed(host, tmp_path):
    source = write_noise(tmp_path / "file", 3_000_000)
    run = host.start("cp", "--limit-rate", "1M", source, "sftp://far/~/")
    wait_until(lambda: any(host.home.glob(".*part")), "staging")
    run.kill()
    [part] = host.home.glob(".*part")
    os.chown(part, 65534, 65534)

    host.egrid("cp", source, "sftp://far/~/")

    assert (host.home / "file").stat().st_uid == os.geteuid()
    assert [(path.name, digest(path)) for path in host.home.iterdir()] == [("file", digest(source))]


def test_a_file_that_keeps_shrinking_is_not_copied(host, tmp_path):
    """So SFTP's replies end before the size that it gave."""
    source = write_noise(host.home / "file", 500_000)
    (tmp_path / "ssh.py").write_text(SHRINKING_SSH)
    host.env["EGRID_SSH"] = f"{sys.executable} {tmp_path}/ssh.py {source} {host.env['EGRID_SSH']}"

    run = host.start("cp", "sftp://far/~/file", tmp_path / "copy")

    assert run.wait() == 1
    assert "changed while it was read" in run.output
    assert not (tmp_path / "copy").exists()


def test_the_server_ends_when_the_client_is_killed(host, tmp_path):
    source = write_noise(host.home / "file", 5_000_000)
    run = host.start("cp", "--limit-rate", "1M", f"ssh://far{source}", tmp_path / "copy")
    run.await_sent(host.network, "server", 200_000)
    run.kill()

    wait_until(lambda: host.ports() == 2 and not any(host.tmp.iterdir()), "the server's end")


def test_a_closed_port_leads_to_sftp(host, tmp_path):
    source = write_noise(host.home / "file", 100_000)
    (host.home / "config").write_text("ssh-ports = 50000-50001")
    host.network.firewall("server", "input", "tcp dport 50000-50001 drop")

    result = host.egrid("cp", "ssh://far/~/file", tmp_path / "copy")

    assert "cannot be reached at 10.77.1.1:5000" in result["reason"]
    assert digest(tmp_path / "copy") == digest(source)


@pytest.fixture
def disk(mount, tmp_path):
    """Name it before `host`, whose sshd sees no later mount."""
    return mount(tmp_path / "disk", "-t", "tmpfs", "-o", "size=1m", "tmpfs")


def test_a_full_disk_keeps_the_old_file(disk, host, tmp_path):
    (disk / "file").write_text("old")

    run = host.start("cp", write_noise(tmp_path / "file", 3_000_000), f"sftp://far{disk}/")

    assert run.wait() == 1
    assert "is full" in run.output
    assert host.egrid("checksum", f"sftp://far{disk}/file")["results"][0]["checksum"] == digest(
        disk / "file"
    )
    assert (disk / "file").read_text() == "old"


@pytest.mark.parametrize(
    ("emptied", "message"), [("known", "Host key verification"), ("user.pub", "Permission denied")]
)
def test_a_refusal_is_told_and_not_retried(host, tmp_path, emptied, message):
    (tmp_path / emptied).write_text("")

    run = host.start("cp", "--retry-for", "1h", "ssh://far/~/file", tmp_path / "copy")

    assert run.wait() == 1
    assert message in run.output
    assert not (tmp_path / "copy").exists()
