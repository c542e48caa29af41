"""Advice servers and their clients on the emulated network."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from harness.grid import TIMEOUT_S, Run
from harness.network import LAUNCHER, Network

# Python's own client, which knows nothing of Enable.
PLAIN_CALL = """
import json, sys, xmlrpc.client
server = xmlrpc.client.ServerProxy(f"http://{sys.argv[1]}:7171/RPC2")
print(json.dumps(getattr(server.enable, sys.argv[2])(*json.loads(sys.argv[3]))))
"""


class AdviceSites:
    """Runs commands at the sites of a network, each with a home of its own."""

    def __init__(self, network: Network, work: Path) -> None:
        self.network, self.work = network, work
        self.servers: list[Run] = []

    def configure(self, site: str, text: str) -> None:
        (self.work / site).mkdir(exist_ok=True)
        (self.work / site / "config").write_text(text)

    def serve(self, site: str = "server", config: str = "") -> Run:
        self.configure(site, config)
        command = self.network.command(site, LAUNCHER, "serve")
        server = Run(command, self._env(site), self.work / f"{site}.log")
        self.servers.append(server)
        server.await_serving()
        return server

    def run(self, site: str, *arguments: str | Path) -> str:
        command = self.network.command(site, *arguments)
        return subprocess.check_output(command, env=self._env(site), text=True, timeout=TIMEOUT_S)

    def egrid(self, site: str, *arguments: str | Path) -> Any:
        return json.loads(self.run(site, LAUNCHER, *arguments, "--json"))

    def call(self, site: str, method: str, *parameters: object, server: str = "server") -> Any:
        arguments = (server, method, json.dumps(parameters))
        return json.loads(self.run(site, sys.executable, "-c", PLAIN_CALL, *arguments))

    def close(self) -> None:
        for server in self.servers:
            server.kill()

    def _env(self, site: str) -> dict[str, str]:
        return os.environ | {"EGRID_HOME": str(self.work / site)}
