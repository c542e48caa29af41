"""Measures the advice service: its accuracy, its request rate, and its load at scale."""

import argparse
import selectors
import socket
import subprocess
import sys
import tempfile
import time
import xmlrpc.client
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.advice import AdviceSites
from harness.network import LAUNCHER, WAN, Network
from harness.runtime import build

CORE = LAUNCHER.parent / "enable-core"
CONNECTIONS = 16
WARM_UP_S = 8
TIMED_S = 5


@dataclass(frozen=True)
class Line:
    """A path, and the iperf3 options of the traffic that shares it."""

    rtt_ms: float
    rate_mbit: float
    host: str = "stock"
    extra: str = "queue=50"
    cross_traffic: str = ""

    @property
    def link(self) -> str:
        return f"rtt={self.rtt_ms},rate={self.rate_mbit},host={self.host},{self.extra}"


GROUPS = {
    "clean": [
        Line(5, 2, "legacy"),
        Line(300, 2),
        Line(180, 45, "legacy"),
        Line(50, 200),
        Line(5, 1000),
        Line(300, 1000, "legacy"),
        Line(80, 622, "bbr"),
    ],
    "harsh": [
        Line(50, 10, "legacy", "loss=0.1"),
        Line(300, 1000, "stock", "loss=0.1"),
        Line(5, 45, "stock", "queue=2"),
        Line(300, 45, "legacy", "queue=2"),
        Line(60, 1000, "legacy", "queue=2"),
        Line(20, 300, "stock", "queue=2,loss=0.1"),
    ],
    "shared": [
        Line(50, 100, cross_traffic="--udp --bitrate 30M"),
        Line(50, 100, cross_traffic="--udp --bitrate 70M"),
        Line(50, 100, cross_traffic="--parallel 1"),
    ],
}


@contextmanager
def sites_for(*specs: str) -> Iterator[AdviceSites]:
    with (
        tempfile.TemporaryDirectory() as work,
        Network(*specs) as network,
        closing(AdviceSites(network, Path(work))) as sites,
    ):
        yield sites


def figure(advice: dict[str, Any], name: str) -> str:
    return f"{advice[name]:.4g}" if name in advice else "unknown"


def measure(line: Line) -> str:
    """Three first questions, each from an address that neither end has seen."""
    with sites_for(f"server:host={line.host}", "plain", f"client:{line.link}") as sites:
        sites.serve()
        if line.cross_traffic:
            sites.run("client", "iperf3", "--server", "--daemon")
            flow = f"iperf3 --client client --time 60 {line.cross_traffic} > /dev/null 2>&1 &"
            sites.run("plain", "sh", "-c", f"sleep 0.3; {flow}")
            time.sleep(4)
        start = time.monotonic()
        ours = sites.egrid("client", "advise", "server")
        seconds = time.monotonic() - start
        alone = sites.egrid("client", "advise", "plain")
        sites.network.send_from("client", "10.77.3.2")
        python = sites.call("client", "getAdvice")
    cells = (
        f"{line.rtt_ms} ms, {line.rate_mbit} Mbit/s",
        f"{line.host}, {line.cross_traffic or line.extra}",
        figure(ours, "rtt_ms"),
        figure(ours, "bottleneck_mbps"),
        f"{seconds:.1f} ({2 + line.rtt_ms / 100:.1f})",
        figure(python, "bottleneck_mbps"),
        figure(alone, "bottleneck_mbps"),
    )
    return f"| {' | '.join(cells)} |"


def load(server: str) -> None:
    """Keeps one getAdvice call in flight on each connection, and prints the rate of answers."""
    body = xmlrpc.client.dumps((), "enable.getAdvice").encode()
    request = b"POST /RPC2 HTTP/1.1\r\nHost: x\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)
    with selectors.DefaultSelector() as selector, ExitStack() as stack:
        for _ in range(CONNECTIONS):
            connection = stack.enter_context(socket.create_connection((server, 7171)))
            selector.register(connection, selectors.EVENT_READ, (connection, bytearray()))
            connection.sendall(request)
        start, answers = time.monotonic() + WARM_UP_S, 0
        while (now := time.monotonic()) < start + TIMED_S:
            for key, _ in selector.select(1):
                connection, reply = key.data
                reply += connection.recv(65536)
                if reply.endswith(b"</methodResponse>"):
                    if b"window_bytes" not in reply:
                        raise AssertionError(f"not advice: {reply.decode()}")
                    answers += now >= start
                    reply.clear()
                    connection.sendall(request)
    print(f"{answers / TIMED_S:.0f} answers a second")


def requests() -> None:
    with sites_for("server", "client:rtt=1,rate=1000") as sites:
        sites.serve()
        sites.call("client", "getAdvice")
        print(sites.run("client", sys.executable, WAN.parent / "advice", "load", "server"), end="")


def run_java(main: str, *arguments: str) -> None:
    """Runs a program from enable-core's tests."""
    listing = CORE / "target" / "test-class-path"
    goals = ("test-compile", "dependency:build-classpath", f"-Dmdep.outputFile={listing}")
    subprocess.run(["mvn", "-B", "-q", "-Dquick", "-f", CORE, *goals], check=True)
    path = f"{CORE}/target/classes:{CORE}/target/test-classes:{listing.read_text()}"
    subprocess.run(["java", "-cp", path, f"org.enablegrid.{main}", *arguments], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    accuracy = commands.add_parser("accuracy", help="true against measured, as table rows")
    accuracy.add_argument("groups", nargs="+", choices=GROUPS)
    commands.add_parser("requests", help="answers a second from the real server")
    commands.add_parser("load", help="the client side of that").add_argument("server")
    commands.add_parser("cached", help="the time of a cached answer in process")
    commands.add_parser("scale", help="10,000 simulated hosts behind 200 bottlenecks, for 32 days")
    options = parser.parse_args()
    if options.command == "load":
        load(options.server)
    elif options.command == "cached":
        run_java("CachedAnswerBenchmark")
    elif options.command == "scale":
        run_java("internal.probe.ScaleSimulation", "10000", "200", "32")
    else:
        if not build():
            sys.exit(1)
        if options.command == "requests":
            requests()
        for group in getattr(options, "groups", []):
            for line in GROUPS[group]:
                print(measure(line), flush=True)
