"""Faults to cause on the emulated network, and what `egrid doctor` should say of each."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from harness.grid import Grid, wait_until
from harness.meters import printed_json
from harness.network import WAN
from harness.runtime import libraries, natives, tool

SITES = {"local": "client", "remote": "server"}
THROTTLED_BYTES_PER_S = 2_000_000


@dataclass(frozen=True)
class Ailment:
    """`findings` are pairs of code and host; `limits` are by direction, where they are certain."""

    cause: Callable[[Grid], object]
    findings: set[tuple[str, str]]
    limits: dict[str, str] = field(default_factory=dict)


def link(site: str, settings: str) -> Callable[[Grid], object]:
    return lambda grid: grid.network.wan("set", site, settings)


def shell(site: str, line: str) -> Callable[[Grid], object]:
    return lambda grid: grid.network.administer(site, "sh", "-c", line)


def turn_off(site: str, setting: str) -> Callable[[Grid], object]:
    return shell(site, f"sysctl -w net.ipv4.{setting}=0")


def restarting(change: Callable[[Grid], object]) -> Callable[[Grid], object]:
    """A server reads its kernel's limits when it starts."""

    def cause(grid: Grid) -> None:
        change(grid)
        grid.server.kill()
        grid.serve()

    return cause


def throttle_storage(grid: Grid) -> None:
    grid.server.kill()
    source = WAN.parent / "java/ThrottledServer.java"
    java = (tool("java"), "-XX:TieredStopAtLevel=1", natives(), "-cp", libraries(), source)
    server = grid.run("server", *java, grid.root, grid.server_home, str(THROTTLED_BYTES_PER_S))
    grid.server = server
    listening = ("ss", "-Hltn", "sport", "7171")
    wait_until(lambda: grid.network.administer("server", *listening), "the throttled server")


def both(limit: str) -> dict[str, str]:
    return {"receive": limit, "send": limit}


AILMENTS = {
    "healthy": Ailment(lambda _: None, set(), both("link")),
    "local-windows": Ailment(
        link("client", "host=legacy"),
        {("buffer-cap", "local")},
        {"receive": "receive-window", "send": "send-buffer"},
    ),
    "remote-windows": Ailment(
        restarting(link("server", "host=legacy")),
        {("buffer-cap", "remote")},
        {"receive": "send-buffer", "send": "receive-window"},
    ),
    "sack": Ailment(turn_off("server", "tcp_sack"), {("sack-off", "remote")}),
    "timestamps": Ailment(turn_off("client", "tcp_timestamps"), {("timestamps-off", "local")}),
    "scaling": Ailment(
        restarting(turn_off("server", "tcp_window_scaling")),
        {("window-scaling-off", "remote")},
        both("receive-window"),
    ),
    "mtu": Ailment(shell("client", "ip link set wan0 mtu 576"), {("small-mss", "local")}),
    "loss": Ailment(link("client", "loss=0.5"), {("loss", "path")}, both("loss")),
    "queue": Ailment(link("client", "queue=2"), {("shallow-queue", "path")}),
    "storage": Ailment(throttle_storage, {("slow-disk", "remote")}, both("disk")),
    "uplink": Ailment(
        shell("client", "tc qdisc add dev wan0 root tbf rate 15mbit burst 64kb latency 50ms"),
        {("asymmetric-path", "path")},
    ),
}


def diagnose(grid: Grid, *arguments: str) -> Any:
    run = grid.egrid("doctor", "--json", "--local", grid.local, *arguments, "far")
    run.succeed()
    return printed_json(run)


def named(report: Any) -> set[tuple[str, str]]:
    return {(finding["code"], finding["host"]) for finding in report["findings"]}


def apply_fixes(grid: Grid, report: Any) -> None:
    """Runs each printed command as root, where it says to."""
    for finding in report["findings"]:
        if "command" in finding:
            shell(SITES[finding["command_host"]], finding["command"])(grid)
