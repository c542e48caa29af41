"""egrid as a client of the real nginx and XRootD."""

import os
import select
import shutil
import socket
import socketserver
import subprocess
import tempfile
import threading
import zlib
from pathlib import Path

import pytest
from needs import require

from harness import web_servers
from harness.cases import MB
from harness.data import digests, write_noise

NAMES = ("plain", "a b", "50%", "%20", "a#b?c", "a+b&c", "it's", "-dash", "ünï", "deep/er/file")


@pytest.fixture(scope="module")
def work(launcher):
    require("nginx", "xrootd", "openssl")
    with tempfile.TemporaryDirectory(prefix="http") as name:
        os.chmod(name, 0o755)  # XRootD serves as nobody.
        for part in ("pki", "nginx/root", "xrootd/root"):
            Path(name, part).mkdir(parents=True)
        web_servers.make_authority(Path(name, "pki"))
        yield Path(name)


@pytest.fixture(scope="module")
def nginx(work):
    root = work / "nginx/root"
    write_noise(root / "file", MB, seed=1)
    write_noise(root / "scoped/file", MB, seed=1)
    with web_servers.nginx(root, work / "nginx", work / "pki") as url:
        yield url


@pytest.fixture(scope="module")
def xrootd(work):
    write_noise(work / "xrootd/root/file", MB, seed=1)
    with web_servers.xrootd(work / "xrootd/root", work / "xrootd", work / "pki") as url:
        yield url


@pytest.fixture
def egrid(launcher, work, tmp_path):
    """Runs a command that must end with `status`, and returns all that it printed."""

    def run(*arguments, status=0, **variables):
        env = {
            "PATH": os.environ["PATH"],
            "HOME": tmp_path,
            "JAVA_HOME": os.environ.get("JAVA_HOME", ""),
            "SSL_CERT_FILE": work / "pki/ca.pem",
        }
        done = subprocess.run(
            [launcher, *arguments], env=env | variables, capture_output=True, text=True, timeout=60
        )
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr

    return run


@pytest.fixture
def tree(tmp_path):
    for seed, name in enumerate(NAMES):
        write_noise(tmp_path / "tree" / name, 1000 * seed, seed)
    write_noise(tmp_path / "tree/large", 20 * MB, seed=0)
    (tmp_path / "tree/empty").mkdir()
    return tmp_path / "tree"


def test_a_tree_goes_to_nginx_and_back(egrid, nginx, work, tree, tmp_path):
    egrid("cp", "-r", tree, f"{nginx}/new/")
    egrid("cp", "-r", f"{nginx}/new/tree", tmp_path / "back")

    assert digests(work / "nginx/root/new/tree") == digests(tree)
    assert digests(tmp_path / "back/tree") == digests(tree)
    assert (tmp_path / "back/tree/empty").is_dir()
    assert "up to date" in egrid("sync", tree, f"{nginx}/new/tree")
    egrid("check", tree, f"{nginx}/new/tree")
    egrid("rm", "-r", f"{nginx}/new")
    assert not (work / "nginx/root/new").exists()


def test_a_tree_goes_to_xrootd_and_back_with_a_proxy(egrid, xrootd, work, tree, tmp_path):
    grid = {
        "X509_USER_PROXY": work / "pki/proxy.x509",
        "X509_CERT_DIR": work / "pki/certificates",
        "SSL_CERT_FILE": "",
    }
    (tree / "%20").unlink()  # XRootD escapes nothing in its listings.
    stored = work / "xrootd/root/new/tree"

    assert "question mark" in egrid("cp", "-r", tree, f"{xrootd}/new/", status=3, **grid)
    (tree / "a#b?c").unlink()
    egrid("cp", "-r", f"{xrootd}/new/tree", tmp_path / "back", **grid)
    assert digests(stored) == digests(tmp_path / "back/tree") == digests(tree)

    sums = egrid("checksum", "--algorithm", "adler32", f"{xrootd}/new/tree/large", **grid)
    assert sums.startswith(f"{zlib.adler32((tree / 'large').read_bytes()):08x} ")

    shutil.rmtree(tree / "deep")
    for name in ("plain", "a b", "ünï"):
        (tree / name).write_text("new")
    refusal = egrid("sync", tree, f"{xrootd}/new/tree", status=3, **grid)
    assert "50%25 exists, and the server will not rename" in refusal
    (tree / "50%").unlink()
    egrid("sync", "--delete", tree, f"{xrootd}/new/tree", **grid)
    assert digests(stored) == digests(tree)
    egrid("rm", "-r", f"{xrootd}/new", **grid)
    assert not stored.parent.exists()


def test_a_wrong_certificate_is_refused(egrid, nginx, work, tmp_path):
    copy, by_address = tmp_path / "copy", nginx.replace("localhost", "127.0.0.1")
    grid = {"SSL_CERT_FILE": "", "X509_CERT_DIR": work / "pki/certificates"}

    assert "not trusted" in egrid("cp", f"{nginx}/file", copy, status=1, SSL_CERT_FILE="")
    assert "not trusted" in egrid("cp", f"{by_address}/file", copy, status=1)
    assert "not trusted" in egrid("cp", f"{by_address}/file", copy, status=1, **grid)
    assert not copy.exists()


def test_an_expired_proxy_fails_only_where_it_is_asked_for(egrid, nginx, xrootd, work, tmp_path):
    copy, expired = tmp_path / "copy", {"X509_USER_PROXY": work / "pki/expired.x509"}

    assert "expired at" in egrid("cp", f"{xrootd}/file", copy, status=1, **expired)
    assert not copy.exists()
    egrid("cp", f"{nginx}/file", copy, **expired)


def test_a_token_out_of_scope_leaves_nothing(egrid, nginx, work, tmp_path):
    copy = tmp_path / "copy"

    assert "scope" in egrid("cp", f"{nginx}/scoped/file", copy, status=1, BEARER_TOKEN="wrong")
    assert not copy.exists()
    egrid("cp", f"{nginx}/scoped/file", copy, BEARER_TOKEN="right")
    assert "scope" in egrid("cp", copy, f"{nginx}/scoped/new", status=1, BEARER_TOKEN="wrong")
    assert os.listdir(work / "nginx/root/scoped") == ["file"]


def test_a_token_that_was_only_found_stays_away_from_web_servers(egrid, nginx, tmp_path):
    (tmp_path / f"bt_u{os.geteuid()}").write_text("right")
    url, found = f"{nginx}/scoped/file", {"XDG_RUNTIME_DIR": tmp_path}

    assert "EGRID_TOKEN_HOSTS" in egrid("ls", url, status=1, **found)
    egrid("ls", url, EGRID_TOKEN_HOSTS="localhost", **found)
    egrid("ls", url.replace("https", "davs"), **found)


def test_http_to_a_tls_port_suggests_https(egrid, nginx):
    assert "write https://" in egrid("ls", f"{nginx.replace('https', 'http')}/file", status=1)


def test_a_redirect_takes_no_token_along_and_stays_encrypted(egrid, nginx, tmp_path):
    egrid("cp", f"{nginx}/away/file", tmp_path / "copy", BEARER_TOKEN="right")

    assert (tmp_path / "copy").stat().st_size == MB
    assert "not encrypted" in egrid("cp", f"{nginx}/clear/file", tmp_path / "clear", status=1)


def test_https_goes_through_a_proxy(egrid, nginx, tmp_path):
    port, requests = int(nginx.rsplit(":", 1)[1]), []

    class Tunnel(socketserver.BaseRequestHandler):
        def handle(self):
            requests.append(self.request.recv(4096))
            self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            with socket.create_connection(("127.0.0.1", port)) as server:
                other = {server: self.request, self.request: server}
                while data := (end := select.select(other, [], [])[0][0]).recv(65536):
                    other[end].sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Tunnel) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        address = f"http://ada:pw@127.0.0.1:{proxy.server_address[1]}"
        egrid("cp", f"{nginx}/file", tmp_path / "copy", https_proxy=address, BEARER_TOKEN="right")
        proxy.shutdown()

    assert (tmp_path / "copy").stat().st_size == MB
    assert requests[0].startswith(f"CONNECT localhost:{port} ".encode())
    assert b"Basic YWRhOnB3" in requests[0]
    assert b"right" not in requests[0]
