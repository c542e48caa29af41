"""The XML-RPC calls, with failover."""

import http.client
import os
import xmlrpc.client
from contextlib import closing
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

from . import trust

DEFAULT_PORT = 7171
CONNECT_TIMEOUT_S = 2.0
MAX_REPLY_BYTES = 16 << 20


class EnableError(Exception):
    """No server answered, or one refused the call. The message says which, and why."""


class Client:
    """Asks the first of several servers at one site that answers. Safe to share between threads.

    A server is HOST, HOST:PORT or [IPV6]:PORT. With the site's token, calls use TLS, may name
    another host, and may report transfers. `timeout_s` is allowed to each server.
    """

    def __init__(self, *servers: str, token: str | None = None, timeout_s: float = 20) -> None:
        if not servers:
            raise ValueError("name at least one Enable server")
        self._servers = [_split(server) for server in servers]
        self._token = None if token is None else trust.Token(token)
        self._timeout_s = timeout_s

    def get_buffer_size(self, **options: Any) -> int:
        """RTT x bottleneck in bytes, or 4 MiB if the server cannot tell."""
        return int(self._ask("getBufferSize", options))

    def get_advice(self, **options: Any) -> dict[str, Any]:
        """Buffer, streams and their grounds. Options: direction, wanted_mbps, refresh, host."""
        return dict(self._ask("getAdvice", options))

    def get_net_info(self, **options: Any) -> dict[str, Any]:
        """The advice, with each test's latest result under "results"."""
        return dict(self._ask("getNetInfo", options))

    def report(self, size_bytes: int, seconds: float, **figures: Any) -> None:
        """Tells of a transfer. Figures: direction, rtt_ms, bottleneck_mbps, loss_rate, streams."""
        self._call("report", {"bytes": float(size_bytes), "seconds": seconds, **figures})

    def _ask(self, method: str, options: dict[str, Any]) -> Any:
        defaults: dict[str, Any] = {"wait_s": 0.75 * self._timeout_s}
        if "host" not in options and (kernel := _kernel()):
            defaults["kernel"] = kernel
        return self._call(method, defaults | options)

    def _call(self, method: str, options: dict[str, Any]) -> Any:
        request = xmlrpc.client.dumps((options,), f"enable.{method}").encode()
        failures = []
        for host, port in self._servers:
            try:
                return xmlrpc.client.loads(self._post(host, port, request))[0][0]
            except xmlrpc.client.Fault as fault:
                raise EnableError(f"{host} refused: {fault.faultString}") from None
            except (OSError, http.client.HTTPException, xmlrpc.client.Error, ExpatError) as problem:
                failures.append(f"{host} port {port}: {problem}")
        raise EnableError(f"no Enable server answered ({'; '.join(failures)})")

    def _post(self, host: str, port: int, request: bytes) -> str:
        headers = {"Content-Type": "text/xml"}
        connect_timeout_s = min(CONNECT_TIMEOUT_S, self._timeout_s)
        if self._token is None:
            connection = http.client.HTTPConnection(host, port, timeout=connect_timeout_s)
        else:
            context = self._token.context_for(host, port, connect_timeout_s)
            connection = http.client.HTTPSConnection(
                host, port, timeout=connect_timeout_s, context=context
            )
            headers["Authorization"] = f"Bearer {self._token.secret}"
        with closing(connection):
            connection.connect()
            connection.sock.settimeout(self._timeout_s)
            connection.request("POST", "/RPC2", request, headers)
            response = connection.getresponse()
            reply = response.read(MAX_REPLY_BYTES).decode(errors="replace")
        if response.status != 200 or "<!DOCTYPE" in reply:
            raise OSError("this is not an Enable server")
        return reply


def get_buffer_size(server: str) -> int:
    """RTT x bottleneck in bytes for receiving from a host that runs an Enable server."""
    return Client(server).get_buffer_size()


def get_advice(server: str, **options: Any) -> dict[str, Any]:
    """As `Client.get_advice`, for one server."""
    return Client(server).get_advice(**options)


def get_net_info(server: str, **options: Any) -> dict[str, Any]:
    """As `Client.get_net_info`, for one server."""
    return Client(server).get_net_info(**options)


def _split(server: str) -> tuple[str, int]:
    server = server.strip()
    host, _, port = server.rpartition(":")
    if server.count(":") != 1 and "]:" not in server:
        host, port = server, str(DEFAULT_PORT)
    if not host or not port.isdecimal() or not 0 < int(port) < 65536:
        raise ValueError(f"{server!r} is not HOST, HOST:PORT or [IPV6]:PORT")
    return host.strip("[]"), int(port)


def _kernel() -> dict[str, Any]:
    """What this host's TCP grants. Where that is hidden, the server assumes a stock Linux."""

    def words(name: str) -> list[str]:
        return Path("/proc/sys/net", name).read_text().split()

    try:
        sizes = ("ipv4/tcp_rmem", "ipv4/tcp_wmem", "core/rmem_max", "core/wmem_max")
        return {Path(name).name: float(words(name)[-1]) for name in sizes} | {
            "congestion": words("ipv4/tcp_congestion_control")[0],
            "cores": os.cpu_count() or 1,
        }
    except (OSError, ValueError, IndexError):
        return {}
