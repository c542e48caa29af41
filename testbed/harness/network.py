"""The `wan` script, from Python."""

import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

WAN = Path(__file__).resolve().parent.parent / "wan"
LAUNCHER = WAN.parent.parent / "egrid"
# Without this capability no tool can lift the limits that an ordinary user has.
UNPRIVILEGED = ["setpriv", "--bounding-set=-net_admin", "--inh-caps=-net_admin"]


class Network:
    """Sites such as `cern:rtt=180,rate=45`, which exist within a `with` block."""

    def __init__(self, *sites: str) -> None:
        self.name = f"{os.environ.get('WAN_NAME', 'wan')}{os.getpid()}"
        self.sites = sites

    def __enter__(self) -> "Network":
        try:
            self.wan("up", *self.sites)
        except BaseException:
            self.wan("down")
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.wan("down")

    def wan(self, *arguments: str) -> None:
        subprocess.run([WAN, *arguments], env=os.environ | {"WAN_NAME": self.name}, check=True)

    def command(self, site: str, *arguments: str | Path) -> list[str]:
        """The command line that becomes a program at a site, with an ordinary user's sockets."""
        return [*self._enter(site), *UNPRIVILEGED, *map(str, arguments)]

    def administer(self, site: str, *arguments: str) -> str:
        """Runs a command at a site with every privilege, and returns its output."""
        return subprocess.check_output([*self._enter(site), *arguments], text=True)

    def send_from(self, site: str, address: str) -> None:
        """Gives the site another address, which its new connections then use."""
        self.administer(site, "ip", "address", "replace", address, "dev", "wan0")
        self.administer(
            site, "ip", "route", "replace", "10.77.0.0/16", "dev", "wan0", "src", address
        )

    def add_name(self, name: str, *addresses: str) -> None:
        with Path(f"/etc/netns/{self.name}.hosts").open("a") as hosts:
            hosts.writelines(f"{address} {name}\n" for address in addresses)

    def sent_bytes(self, site: str) -> int:
        """All that a site has put on its link, headers and retransmissions included."""
        (link,) = json.loads(self.administer(site, "ip", "-json", "-stats", "link", "show", "wan0"))
        return int(link["stats64"]["tx"]["bytes"])

    def listens(self, site: str, port: int) -> bool:
        return bool(self.administer(site, "ss", "-Hltn", "sport", str(port)))

    def firewall(
        self, site: str, hook: str, rules: str, kind: str = "filter", table: str = "test"
    ) -> None:
        """Adds nftables rules on one of a site's hooks."""
        chain = f"chain {hook} {{ type {kind} hook {hook} priority 0; {rules}; }}"
        self.administer(site, "nft", f"table inet {table} {{ {chain}; }}")

    @contextmanager
    def rationing(self, site: str, most_bytes: int) -> Iterator[None]:
        """Lets a site send only so much data, so that a copy cannot end before a fault strikes."""
        rule = f"meta length > 1000 quota over {most_bytes} bytes drop"
        self.firewall(site, "output", rule, table="ration")
        try:
            yield
        finally:
            self.administer(site, "nft", "delete table inet ration")

    def _enter(self, site: str) -> list[str]:
        return ["ip", "netns", "exec", f"{self.name}-{site}"]
