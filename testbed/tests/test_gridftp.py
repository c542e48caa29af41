"""Copies to and from Globus's GridFTP server and vsftpd."""

import json
import os
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from needs import require

from harness.authority import USER, Authority
from harness.cases import MB
from harness.data import digest, digests, write_noise
from harness.grid import Run
from harness.meters import printed_json
from harness.network import LAUNCHER, Network

GSI, STRANGER = "gsiftp://server", "gsiftp://server:2812"
OPEN, STRIPED, VSFTPD = "ftp://server:2813", "ftp://server:2814", "ftp://server"
ANONYMOUS = ("-aa", "-anonymous-user", "nobody", "-anonymous-group", "nogroup")
DATA_NODES = (6001, 6002)


class Peers:
    """The servers at one site, which all serve `root`, and egrid at another."""

    def __init__(self, network, work):
        self.network, self.work = network, work
        self.root = work / "root"
        self.root.mkdir()
        self.authority = Authority(work / "authority")
        self.env = os.environ | {
            "X509_CERT_DIR": str(self.authority.trusted),
            "X509_USER_PROXY": str(self.authority.proxy()),
            "GRIDMAP": str(work / "gridmap"),
        }
        (work / "gridmap").write_text(f'"{USER}" nobody\n')
        self.servers = []
        self.globus(2811, "-allow-disabled-login", "-encrypt-data", host="server")
        self.globus(2812, "-allow-disabled-login", host="elsewhere")
        self.globus(2813, *ANONYMOUS)
        for port in DATA_NODES:
            self.globus(port, *ANONYMOUS, "-data-node", "-ipc-auth-mode", "none")
        nodes = ",".join(f"127.0.0.1:{port}" for port in DATA_NODES)
        self.globus(2814, *ANONYMOUS, "-remote-nodes", nodes, "-ipc-auth-mode", "none")
        self.vsftpd()

    def globus(self, port, *options, host=None):
        credential = str(self.authority.host(host)) if host else ""
        env = self.env | {"X509_USER_CERT": credential, "X509_USER_KEY": credential}
        del env["X509_USER_PROXY"]
        place = ("-p", str(port), "-data-interface", "10.77.1.1")
        self.serve(port, env, "globus-gridftp-server", *place, *options)

    def vsftpd(self):
        (self.work / "empty").mkdir()
        allowed = "listen anonymous_enable write_enable anon_upload_enable anon_other_write_enable"
        settings = [f"{name}=YES" for name in (*allowed.split(), "anon_mkdir_write_enable")]
        settings += ["anon_root=/", "anon_umask=022", f"secure_chroot_dir={self.work}/empty"]
        settings += ["seccomp_sandbox=NO", "isolate=NO", "max_per_ip=6"]
        (self.work / "vsftpd.conf").write_text("\n".join(settings) + "\n")
        self.serve(21, self.env, "vsftpd", self.work / "vsftpd.conf")

    def serve(self, port, env, *command):
        server = Run(self.network.command("server", *command), env, self.work / f"{port}.log")
        self.servers.append(server)
        server.reach(lambda: self.network.listens("server", port), "serving")

    def egrid(self, *arguments, **env):
        home = Path(tempfile.mkdtemp(dir=self.work))
        command = self.network.command("client", LAUNCHER, *arguments)
        return Run(command, self.env | env | {"EGRID_HOME": str(home)}, home / "log")

    def copy(self, *arguments):
        run = self.egrid("cp", "-r", "--json", "--quiet", *arguments)
        run.succeed()
        return printed_json(run)

    @contextmanager
    def under_way(self, sender, sent_bytes, most_bytes, *ends):
        """Gives a copy that has sent so much, and within the block cannot pass `most_bytes`."""
        total_bytes = self.network.sent_bytes(sender) + sent_bytes
        with self.network.rationing(sender, most_bytes):
            run = self.egrid("cp", *ends)
            run.await_sent(self.network, sender, total_bytes)
            yield run


@pytest.fixture(scope="module")
def peers(privileges, launcher):
    require("globus-gridftp-server", "vsftpd", "openssl")
    with tempfile.TemporaryDirectory() as work, Network("server", "client") as network:
        os.chmod(work, 0o755)
        peers = Peers(network, Path(work))
        yield peers
    for server in peers.servers:
        server.kill()


@pytest.fixture
def far(peers):
    """An empty directory at the servers."""
    peers.network.wan("set", "client", "rtt=20,rate=1000")
    peers.network.administer("client", "nft", "flush ruleset")
    directory = Path(tempfile.mkdtemp(dir=peers.root))
    directory.chmod(0o777)
    return directory


def write_tree(top, server=GSI):
    write_noise(top / "large", 20 * MB)
    odd = "%41" if server in (OPEN, STRIPED) else "größe%41"
    for index, name in enumerate(["empty", " a b; c ", odd, "sub/*", "sub/deep/.hidden"]):
        write_noise(top / name, index * 70_001, seed=index)
    (top / "hollow").mkdir()
    return top


@pytest.mark.parametrize("server", [GSI, OPEN, STRIPED, VSFTPD])
def test_a_tree_goes_both_ways(peers, far, tmp_path, server):
    tree = write_tree(tmp_path / "tree", server)

    up = peers.copy(tree, f"{server}{far}/new/")
    down = peers.copy(f"{server}{far}/new/tree", tmp_path / "back")

    assert digests(far / "new/tree") == digests(tmp_path / "back/tree") == digests(tree)
    assert (tmp_path / "back/tree/hollow").is_dir()
    assert (tmp_path / "back/tree/large").stat().st_mtime == int((tree / "large").stat().st_mtime)
    for report in (up, down):
        assert report["reason"].endswith("; encrypted" if server == GSI else "; not encrypted")


@pytest.mark.parametrize("server", [OPEN, VSFTPD])
def test_sync_checksum_and_rm(peers, far, tmp_path, server):
    tree = write_tree(tmp_path / "tree", server)
    peers.copy(tree, f"{server}{far}/")
    (tree / "empty").rename(tree / "renamed")

    sync = peers.egrid("sync", "--delete", "--json", "--quiet", tree, f"{server}{far}/tree")
    sync.succeed()
    checksum = peers.egrid("checksum", f"{server}{far}/tree/large")
    checksum.succeed()

    assert json.loads(sync.output)["files_copied"] == 1
    assert digests(far / "tree") == digests(tree)
    assert checksum.output.startswith(digest(tree / "large"))
    peers.egrid("rm", "-r", f"{server}{far}/tree").succeed()
    assert not list(far.iterdir())


@pytest.mark.parametrize(("source", "destination"), [(GSI, GSI + ":2811"), (OPEN, STRIPED)])
def test_two_servers_copy_between_themselves(peers, far, source, destination):
    tree = write_tree(far / "tree", source)
    before_bytes = peers.network.sent_bytes("server")

    peers.copy(f"{source}{tree}", f"{destination}{far}/copy/")

    assert digests(far / "copy/tree") == digests(tree)
    assert peers.network.sent_bytes("server") - before_bytes < MB


def test_a_client_that_cannot_be_dialled_reads_ranges(peers, far, tmp_path):
    write_noise(far / "file", 20 * MB)
    peers.network.firewall("client", "input", "tcp flags == syn drop")

    report = peers.copy(f"{GSI}{far}/file", tmp_path)

    assert digest(tmp_path / "file") == digest(far / "file")
    assert report["streams"] > 1


@pytest.mark.parametrize("server", [OPEN, STRIPED])
def test_a_clear_download_comes_over_connections_that_the_server_dials(
    peers, far, tmp_path, server
):
    write_noise(far / "file", 3 * MB)
    peers.network.firewall("client", "output", "tcp flags == syn tcp dport != 2813-2814 reject")

    peers.copy(f"{server}{far}/file", tmp_path)

    assert digest(tmp_path / "file") == digest(far / "file")


def test_a_killed_download_resumes(peers, far, tmp_path):
    write_noise(far / "file", 40 * MB)
    peers.network.wan("set", "client", "rate=80")
    with peers.under_way("server", 25 * MB, 36 * MB, f"{OPEN}{far}/file", tmp_path) as first:
        first.kill()
    peers.network.wan("set", "client", "rate=1000")

    report = peers.copy(f"{OPEN}{far}/file", tmp_path)

    assert digest(tmp_path / "file") == digest(far / "file")
    assert report["bytes_resumed"] > 0


@pytest.mark.parametrize("server", [OPEN, VSFTPD])
def test_an_upload_outlives_its_connections(peers, far, tmp_path, server):
    file = write_noise(tmp_path / "file", 20 * MB)
    peers.network.wan("set", "client", "rate=100")
    with peers.under_way("client", 8 * MB, 18 * MB, file, f"{server}{far}/") as run:
        assert not (far / "file").exists()
        peers.network.administer("client", "ss", "--kill", "--tcp")
    peers.network.wan("set", "client", "rate=1000")

    run.succeed()
    assert digests(far) == digests(tmp_path)


def test_a_changing_file_is_not_copied(peers, far, tmp_path):
    file = write_noise(far / "file", 2 * MB)
    run = peers.egrid("cp", f"{OPEN}{file}", tmp_path)
    with file.open("ab", buffering=0) as growing:
        while run.running:
            growing.write(b"more")
            time.sleep(0.005)

    assert run.wait() == 1
    assert "changed while it was read" in run.output
    assert not list(tmp_path.iterdir())


def test_a_name_that_globus_would_shorten_is_refused(peers, far):
    (far / "keep").touch()

    run = peers.egrid("rm", f"{OPEN}{far}/keepé")

    assert run.wait() == 1
    assert "printable ASCII" in run.output
    assert (far / "keep").exists()


def test_bad_credentials_are_named(peers, far, tmp_path):
    file = write_noise(tmp_path / "file", 1000)
    expired, foreign = peers.authority.proxy(days=0), Authority(tmp_path / "ca", "Another CA")
    time.sleep(1)

    runs = {
        "its certificate is for elsewhere": peers.egrid("cp", file, f"{STRANGER}{far}/"),
        "expired at": peers.egrid("cp", file, f"{GSI}{far}/", X509_USER_PROXY=expired),
        "refused the proxy": peers.egrid(
            "cp", file, f"{GSI}{far}/", X509_USER_PROXY=foreign.proxy()
        ),
        "cannot trust": peers.egrid("cp", file, f"{GSI}{far}/", X509_CERT_DIR=foreign.trusted),
    }

    for words, run in runs.items():
        assert run.wait() == 1
        assert words in run.output
    assert not list(far.iterdir())


def test_a_server_that_cannot_encrypt_gets_no_file_unless_asked(peers, far, tmp_path):
    peers.globus(2815, "-allow-disabled-login", "-disable-command-list", "PROT", host="server")
    url, file = f"{GSI}:2815{far}", write_noise(tmp_path / "file", 1000)

    def refused(*ends):
        run = peers.egrid("cp", *ends)
        assert run.wait() == 1
        return run.output

    assert "does not speak GSI" in refused(file, f"{GSI}:21{far}/")
    assert "cannot encrypt" in refused(file, f"{url}/")
    assert not list(far.iterdir())
    peers.copy("--no-encrypt", file, f"{url}/")
    assert digest(far / "file") == digest(file)
    assert "cannot encrypt" in refused(f"{url}/file", tmp_path / "back")
    assert not (tmp_path / "back").exists()
