"""The WebDAV server against the clients that sites use."""

import os
import random
import shutil
import subprocess
import tempfile
import zlib
from contextlib import closing
from pathlib import Path

import pytest
from needs import require

from harness.grid import wait_until
from harness.web_servers import xrootd
from harness.webdav import DavSite

TOOLS = ("curl", "davix-get", "gfal-copy", "openssl", "rclone", "xrootd")
DATA = random.Random(6).randbytes(3_000_001)
TREE = {"empty": b"", "a b/50% #1?+&'.dat": b"odd", "a b/deep/é": b"x", "large": DATA}


@pytest.fixture(scope="module")
def site(launcher, tmp_path_factory):
    require(*TOOLS)
    with closing(DavSite(tmp_path_factory.mktemp("webdav"))) as site:
        yield site


@pytest.fixture(scope="module")
def peer(site):
    """XRootD's root and URL. It runs as nobody, who cannot enter pytest's directories."""
    with tempfile.TemporaryDirectory() as name:
        top = Path(name)
        top.chmod(0o755)
        root, work, pki = top / "root", top / "work", top / "pki"
        make(root, {"file": DATA})
        work.mkdir()
        shutil.copytree(site.ca_directory, pki / "certificates")
        shutil.copy(site.host_certificate, pki / "host.pem")
        shutil.copy(site.host_key, pki / "host.key")
        with xrootd(root, work, pki, open_for_copies=True) as url:
            yield root, url


@pytest.fixture
def file(tmp_path):
    (tmp_path / "file").write_bytes(DATA)
    return tmp_path / "file"


def run(*command, env=None, succeeds=True):
    """Without the caller's proxies and credentials."""
    bare = {"PATH": os.environ["PATH"], "HOME": "/nonexistent", "LC_ALL": "C.UTF-8"}
    done = subprocess.run(command, env=bare | (env or {}), capture_output=True, timeout=60)
    assert succeeds in (None, done.returncode == 0), done.stdout[:2000] + done.stderr
    return done.stdout if succeeds else done.stdout + done.stderr


def curl(site, *arguments, token=None, succeeds=True):
    options = ("-sS", "--fail-with-body", "--oauth2-bearer", token or site.token)
    return run("curl", *options, "--cacert", site.ca, *arguments, succeeds=succeeds)


def gfal(site, tool, *arguments, token=None, succeeds=True):
    env = {
        "BEARER_TOKEN": token or site.token,
        "X509_CERT_DIR": str(site.ca_directory),
        "GFAL_PYTHONBIN": "/usr/bin/python3",
    }
    return run(f"gfal-{tool}", *arguments, env=env, succeeds=succeeds)


def make(top, tree):
    for name, content in tree.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_bytes(content)
    return top


def read(top):
    files = (path for path in top.rglob("*") if path.is_file())
    return {str(path.relative_to(top)): path.read_bytes() for path in files}


def test_curl_uploads_resumes_and_asks_for_a_digest(site, file, tmp_path):
    url = site.url("curl/file")
    curl(site, "-T", file, url)
    (tmp_path / "part").write_bytes(DATA[:1000])
    curl(site, "-C", "-", "-o", tmp_path / "part", url)

    assert (tmp_path / "part").read_bytes() == DATA
    digest = f"Digest: adler32={zlib.adler32(DATA):08x}"
    assert digest in curl(site, "-I", "-H", "Want-Digest: adler32", url).decode()
    assert b"not an Enable token" in curl(site, url, token="wrong", succeeds=False)


def test_the_public_certificate_goes_to_those_who_ask_for_its_name(site):
    url = site.url("health", host="localhost")

    assert run("curl", "-4sS", "--cacert", site.public_ca, url) == b"ok\n"
    assert b"certificate" in run("curl", "-4sS", "--cacert", site.ca, url, succeeds=False)


def test_wlcg_tokens_are_held_to_their_scopes(site, file):
    url = site.url("vo/run/file")
    create, reader = (site.issuer.token(f"storage.{verb}:/run") for verb in ("create", "read"))
    curl(site, "-T", file, url, token=create)

    assert curl(site, url, token=reader) == DATA
    assert b"may not overwrite" in curl(site, "-T", file, url, token=create, succeeds=False)
    outside = site.url("run/file")
    assert b"may not create" in curl(site, "-T", file, outside, token=create, succeeds=False)
    stale = site.issuer.token("storage.read:/", lifetime_s=-5)
    assert b"expired at" in curl(site, url, token=stale, succeeds=False)


def test_davix_copies_lists_moves_and_removes(site, file, tmp_path):
    def davix(tool, *arguments, succeeds=True):
        options = ("--capath", site.ca_directory, "-H", f"Authorization: Bearer {site.token}")
        return run(f"davix-{tool}", *options, *arguments, succeeds=succeeds).decode()

    top = site.url("davix", "davs")
    davix("mkdir", top)
    davix("put", file, f"{top}/old")
    # davix-mv exits with 255 whatever happens, and shows a failure only by printing it.
    assert davix("mv", f"{top}/old", f"{top}/new", succeeds=None) == ""
    davix("get", f"{top}/new", tmp_path / "back")

    assert (tmp_path / "back").read_bytes() == DATA
    listed = davix("ls", "-l", top).split()
    assert (listed[2], listed[-1]) == (str(len(DATA)), "new")
    davix("rm", top)
    assert not (site.root / "davix").exists()


def test_rclone_copies_a_tree_both_ways_with_its_times(site, tmp_path):
    def rclone(*arguments):
        env = {
            "RCLONE_WEBDAV_URL": site.url(""),
            "RCLONE_WEBDAV_BEARER_TOKEN": site.token,
            "RCLONE_WEBDAV_VENDOR": "owncloud",
        }
        return run("rclone", "--config=", "--retries=1", "--ca-cert", site.ca, *arguments, env=env)

    tree = make(tmp_path / "tree", TREE)
    os.utime(tree / "large", (1e9, 1e9))
    rclone("copy", tree, ":webdav:rclone/up")
    rclone("moveto", ":webdav:rclone/up", ":webdav:rclone/moved")
    rclone("copy", ":webdav:rclone/moved", tmp_path / "back")

    assert read(site.root / "rclone/moved") == read(tmp_path / "back") == TREE
    assert (tmp_path / "back/large").stat().st_mtime == 1e9
    rclone("purge", ":webdav:rclone")
    assert not (site.root / "rclone").exists()


def test_gfal2_copies_a_tree_with_checksums_under_a_wlcg_token(site, tmp_path):
    token = site.issuer.token("storage.read:/gfal storage.modify:/gfal")
    plain = {"empty": b"", "a/b/large": DATA}
    top = site.url("vo/gfal", "davs")
    gfal(site, "copy", "-rK", "ADLER32", make(tmp_path / "tree", plain), top, token=token)
    gfal(site, "copy", "-rK", "MD5", top, tmp_path / "back", token=token)

    assert read(site.root / "vo/gfal") == read(tmp_path / "back") == plain
    gfal(site, "rename", f"{top}/a", f"{top}/c", token=token)
    assert sorted(gfal(site, "ls", top, token=token).split()) == [b"c", b"empty"]
    gfal(site, "rm", "-r", top, token=token)
    assert not (site.root / "vo/gfal").exists()


def test_egrid_is_a_webdav_client_of_its_own_server(site, launcher, tmp_path):
    env = {
        **os.environ,
        "EGRID_HOME": str(tmp_path / "home"),
        "SSL_CERT_FILE": str(site.ca),
        "BEARER_TOKEN": site.token,
    }
    run(launcher, "cp", "-r", make(tmp_path / "tree", TREE), site.url("own", "davs"), env=env)
    run(launcher, "cp", "-r", site.url("own/tree", "davs"), tmp_path / "back", env=env)

    assert read(site.root / "own/tree") == read(tmp_path / "back/tree") == TREE


def test_a_token_that_only_creates_leaves_no_temporary_file(site, launcher, file, tmp_path):
    env = {
        **os.environ,
        "EGRID_HOME": str(tmp_path / "home"),
        "SSL_CERT_FILE": str(site.ca),
        "BEARER_TOKEN": site.issuer.token("storage.create:/once"),
    }
    once = make(site.root / "vo/once", {"old": b"old"})

    run(launcher, "cp", file, site.url("vo/once/new"), env=env)
    refusal = run(launcher, "cp", file, site.url("vo/once/old"), env=env, succeeds=False)

    assert b"storage.modify" in refusal
    assert read(once) == {"old": b"old", "new": DATA}


@pytest.mark.parametrize("mode", ["pull", "push"])
def test_gfal2_orders_third_party_copies_to_and_from_xrootd(site, peer, mode):
    """One of the two copies is run by Enable, and the other by XRootD."""
    root, url = peer
    ours = site.url(f"vo/{mode}/file", "davs")
    token = site.issuer.token(f"storage.read:/{mode} storage.modify:/{mode}")
    options = ("--copy-mode", mode, "-K", "ADLER32", "-D", "HTTP PLUGIN:ENABLE_STREAM_COPY=false")
    gfal(site, "copy", *options, f"{url}/file", ours, token=token)
    gfal(site, "copy", *options, ours, f"{url}/{mode}", token=token)

    assert (site.root / "vo" / mode / "file").read_bytes() == (root / mode).read_bytes() == DATA
    logged = f'path="vo/{mode}/file" remote="https://'
    wait_until(lambda: logged in site.server.output, "logging")
    assert site.server.output.count(logged) == 1


def test_a_failed_third_party_copy_says_why_and_leaves_nothing(site, peer):
    reply = curl(site, "-X", "COPY", "-H", f"Source: {peer[1]}/absent", site.url("absent"))

    assert reply.splitlines()[-1].startswith(b"failure: ")
    assert b"does not exist" in reply
    assert not (site.root / "absent").exists()
