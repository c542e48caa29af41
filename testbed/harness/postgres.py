"""A PostgreSQL of one's own, on the loopback of a site."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness.network import Network

AS_POSTGRES = ("setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups")


def programs() -> Path | None:
    """Where Debian keeps those of the newest version."""
    found = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    return max((path.parent for path in found), key=lambda it: float(it.parent.name), default=None)


class Postgres:
    def __init__(self, network: Network, site: str, directory: Path) -> None:
        self.network, self.site, self.directory = network, site, directory

    def url(self, database: str) -> str:
        """Makes an empty database."""
        self.query("postgres", f"CREATE DATABASE {database}")
        return f"jdbc:postgresql://127.0.0.1/{database}?user=postgres"

    def query(self, database: str, statement: str) -> list[list[str]]:
        rows = self.run("psql", "-XAt", "-h", "127.0.0.1", "-d", database, "-c", statement)
        return [row.split("|") for row in rows.splitlines()]

    def start(self) -> None:
        options = "-c listen_addresses=127.0.0.1 -c unix_socket_directories="
        self.run("pg_ctl", "start", "--wait", "-D", "data", "-l", "log", "-o", options)

    def crash(self) -> None:
        """Stops it without a checkpoint, so that the next start must recover."""
        self.run("pg_ctl", "stop", "--wait", "-D", "data", "-m", "immediate")

    def run(self, program: str, *arguments: str) -> str:
        command = self.network.command(self.site, *AS_POSTGRES, f"{programs()}/{program}")
        return subprocess.check_output([*command, *arguments], cwd=self.directory, text=True)


@contextmanager
def postgres_at(network: Network, site: str) -> Iterator[Postgres]:
    # Not under the caller's directory, which the user postgres may not enter.
    with tempfile.TemporaryDirectory(prefix="postgres") as directory:
        shutil.chown(directory, "postgres")
        server = Postgres(network, site, Path(directory))
        server.run("initdb", "--no-sync", "--auth=trust", "--locale=C", "--encoding=UTF8", "data")
        server.start()
        try:
            yield server
        finally:
            if (server.directory / "data/postmaster.pid").exists():
                server.crash()
