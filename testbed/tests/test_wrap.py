"""`egrid wrap` with the real tools, against their real servers."""

import json
import os
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest
from needs import require

from harness.contenders import SERVERS
from harness.data import write_noise
from harness.grid import wait_until
from harness.network import Network

PROGRAMS = (
    *("globus-url-copy", "xrdcp", "ncftpget", "ncftpput", "lftp", "iperf3", "aria2c", "rclone"),
    *("globus-gridftp-server", "xrootd", "nginx"),
)
# Of GridFTP, XRootD, nginx and iperf3.
PORTS = (2811, 1094, 8443, 5201)
# Each makes $OUT/f of $ROOT/f.
COPIES = {
    "globus-url-copy": "ftp://server:2811$ROOT/f file://$OUT/f",
    "xrdcp": "-s root://server/$ROOT/f $OUT/f",
    "ncftpget": "-P 2811 server $OUT $ROOT/f",
    "ncftpput": "-P 2811 server $OUT $ROOT/f",
    "lftp": '-c "set ssl:ca-file $WORK/cert.pem; pget https://server:8443/f -o $OUT/f"',
    "aria2c": "-q --ca-certificate=$WORK/cert.pem -d $OUT https://server:8443/f",
    "rclone": "copy --ca-cert $WORK/cert.pem --http-url https://server:8443 :http:f $OUT",
}


@pytest.fixture(scope="module")
def sites(privileges, launcher):
    """Runs a script at the client of two hosts with 64 KiB windows."""
    require(*PROGRAMS)
    with (
        tempfile.TemporaryDirectory() as name,
        Network("server:host=legacy", "client:host=legacy,rtt=20,rate=200") as network,
    ):
        work = Path(name)
        work.chmod(0o755)  # The servers run as nobody.
        write_noise(work / "root/f", 5_000_000, seed=1)
        env = os.environ | {"WORK": name, "ROOT": f"{name}/root", "EGRID": str(launcher)}
        for server in (SERVERS["gridftp"], SERVERS["xrdcp"], SERVERS["https"], "iperf3 -sD"):
            subprocess.run(network.command("server", "bash", "-ec", server), env=env, check=True)
        wait_until(lambda: all(network.listens("server", port) for port in PORTS), "listening")

        def at_client(script, home="home", **variables):
            run = subprocess.run(
                network.command("client", "bash", "-ec", script),
                env=env | {"EGRID_HOME": str(work / home)} | variables,
                capture_output=True,
                text=True,
                timeout=60,
            )
            assert run.returncode == 0, run.stdout + run.stderr
            return run

        (work / "home").mkdir()
        (work / "home/config").write_text("override = 10.77.1.1 rtt=20ms bottleneck=200Mbit")
        yield work, at_client


@pytest.mark.parametrize("tool", COPIES)
def test_the_tool_takes_its_flags_and_copies(sites, tool):
    work, at_client = sites
    out = work / tool
    out.mkdir()
    out.chmod(0o777)

    run = at_client(f'"$EGRID" wrap -- {tool} {COPIES[tool]}', OUT=str(out))

    assert f"{tool} is tuned" in run.stderr
    assert (out / "f").read_bytes() == (work / "root/f").read_bytes()


def test_iperf3_opens_the_advised_streams(sites):
    _, at_client = sites
    start = json.loads(at_client('"$EGRID" wrap -- iperf3 -c server -n 1M -J').stdout)["start"]
    assert len(start["connected"]) == 3
    assert start["sock_bufsize"] == 208_334  # A third of 20 ms x 200 Mbit/s x 1.25.


def test_an_unknown_path_is_measured_without_a_server(sites):
    _, at_client = sites
    script = '"$EGRID" wrap --dry-run --json -- globus-url-copy gsiftp://server/f file:///f'
    assert json.loads(at_client(script, home="empty").stdout)["advice"]["source"] == "measured"


def test_the_tool_has_the_process_its_input_and_its_exact_words(launcher, tmp_path):
    words = [b"", b"a  b", b"it's $(exit 3) *", b"\n\xff\xc3\xa9\\", b"--json"]
    script = 'echo $$; cat; printf "%s\\0" "$@"; exit 42'
    process = subprocess.Popen(
        [launcher, "wrap", "-q", "--", "sh", "-c", script, "sh", *words],
        env=os.environ | {"EGRID_HOME": str(tmp_path), "LC_ALL": "C"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    )
    output, _ = process.communicate(b"input")

    assert output == b"%d\ninput" % process.pid + b"".join(word + b"\0" for word in words)
    assert process.returncode == 42


def test_a_signal_reaches_the_tool(launcher, tmp_path):
    with subprocess.Popen(
        [launcher, "wrap", "--", "sh", "-c", "echo ready; exec sleep 60"],
        env=os.environ | {"EGRID_HOME": str(tmp_path)},
        stdout=subprocess.PIPE,
    ) as process:
        assert process.stdout.readline() == b"ready\n"
        process.send_signal(signal.SIGUSR1)
        assert process.wait() == -signal.SIGUSR1
